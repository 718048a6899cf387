import { expect } from "vitest";
import { clusterSQL, toSQL } from "../../../src/backends/sql/index.ts";
import { cluster, predict } from "../../../src/index.ts";

/** A standard normal, from two of a generated table's uniform columns. */
export const buildNormalVariate = (radius, angle) => `sqrt(-2 * ln(${radius})) * cos(2 * pi() * ${angle})`;

/** Expects nested numbers to agree within `tolerance` times their magnitude, or times `minScale` if that is larger. */
export function expectClose(actual, expected, tolerance = 1e-9, minScale = 0) {
  const [actualValues, expectedValues] = [actual, expected].map((value) => [value].flat(3));
  const snapped = actualValues.map((value, index) =>
    Math.abs(value - expectedValues[index]) <= tolerance * Math.max(Math.abs(expectedValues[index]), minScale)
      ? expectedValues[index]
      : value,
  );
  expect(snapped).toEqual(expectedValues);
}

/** Fits the table and its data in memory, and expects the same result.  */
export async function expectSameAsInMemory(engine, { from, data }, options, minScale = 1e-3) {
  const fit = await clusterSQL(engine, { from, ...options });
  const { labels, ...memory } = cluster(data, options);
  expect(Object.keys(fit).sort()).toEqual(Object.keys(memory).sort());
  for (const field of ["method", "k", "sizes", "missing", "noise", "notes", "ranges"])
    expect(fit[field], field).toEqual(memory[field]);
  for (const field of [
    "cuts",
    "centers",
    "sds",
    "weights",
    "axis",
    "withinSS",
    "explained",
    "logLikelihood",
    "bic",
  ])
    expectClose(fit[field], memory[field], 1e-8, minScale);
  return fit;
}

/** Expects the model's expression to label each row of the table as `predict` does. Returns the clusters' sizes. */
export async function expectSameLabelsAsPredict({ engine, queryNumbers }, from, model) {
  const { columns } = model;
  const expression = toSQL(JSON.parse(JSON.stringify(model)), { dialect: engine.dialect });
  const labeledRows = await queryNumbers(`SELECT ${columns.join(", ")}, ${expression} FROM ${from}`);
  const predicted = predict(
    model,
    Object.fromEntries(columns.map((name, index) => [name, labeledRows.map((row) => row[index])])),
  );
  const mismatches = labeledRows.filter(
    (row, index) => row.at(-1) !== (predicted[index] === -1 ? null : predicted[index]),
  );
  expect(labeledRows.length).toBeGreaterThan(0);
  expect(mismatches.slice(0, 3)).toEqual([]);
  return Array.from(
    { length: model.k },
    (_, label) => labeledRows.filter((row) => row.at(-1) === label).length,
  );
}
