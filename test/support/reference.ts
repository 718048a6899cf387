// Real data with answers from R and Python packages. The answers for examples/ are committed. More data sets, which may
// not be redistributed, are read from DISTCUT_REFERENCE if that directory exists.
import { existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";

const COMMITTED_DIRECTORY = resolve(import.meta.dirname, "../fixtures/reference");
export const EXTERNAL_DIRECTORY =
  process.env.DISTCUT_REFERENCE ?? resolve(import.meta.dirname, "../../../shared/reference");

/** Whether the external data sets are present. A test that needs one must use `skipIf`, so that the skip is reported. */
export const hasReference = existsSync(resolve(EXTERNAL_DIRECTORY, "breaks.json"));

/** "breaks" or "clusters": the committed data sets, and the external ones if present. */
export function readReferenceAnswers(name) {
  const committed = readJson(resolve(COMMITTED_DIRECTORY, `${name}.json`));
  if (!hasReference) return committed;
  const external = readJson(resolve(EXTERNAL_DIRECTORY, `${name}.json`));
  return { ...external, datasets: { ...external.datasets, ...committed.datasets } };
}

/** A reference data set's columns by name. The true classes are the text column `label`. */
export function readReferenceColumns({ file, example }) {
  if (file) return readColumns(resolve(EXTERNAL_DIRECTORY, file));
  const { species, ...columns } = readExampleColumns(example);
  return species ? { ...columns, label: species } : columns;
}

/** The columns of a file in examples/. */
export function readExampleColumns(name) {
  return readColumns(resolve(import.meta.dirname, "../../examples", `${name}.csv`));
}

function readJson(path) {
  const revive = (_key, value) => (value === "Infinity" || value === "-Infinity" ? Number(value) : value);
  return JSON.parse(readFileSync(path, "utf8"), revive);
}

function readColumns(path) {
  const lines = readFileSync(path, "utf8").trim().split("\n");
  const [names, ...rows] = lines.map((line) => line.split(","));
  const isText = (name) => name === "label" || name === "species";
  return Object.fromEntries(
    names.map((name, index) => [name, rows.map((row) => (isText(name) ? row[index] : Number(row[index])))]),
  );
}
