// The adjusted Rand index of `auto` on several columns, with and without k: on planted designs, on the labeled
// reference tables, and on the clustering benchmark of Gagolewski et al. if the reference directory has it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { csvParse } from "d3-dsv";
import { cluster } from "distcut";
import { computeInlierAri, DESIGNS } from "../test/methods/auto/datasets.ts";
import { EXTERNAL_DIRECTORY, readReferenceAnswers, readReferenceColumns } from "../test/support/reference.ts";
import { isSelected } from "./harness.ts";

/** Not a seed of the tests or of the calibration. */
const SEED = 77;
const SHAPES_DIRECTORY = join(EXTERNAL_DIRECTORY, "shapes");

/** `truths` are the accepted partitions, with -1 for noise. The score is that of the best matching one. */
interface LabeledSet {
  name: string;
  data: unknown;
  truths: number[][];
  peerScores?: Record<string, number>;
}

function printScores(title: string, readSets: () => LabeledSet[]): void {
  if (!isSelected(title)) return;
  const sets = readSets();
  const headers = ["with k", "without k", ...Object.keys(sets[0].peerScores ?? {})];
  const printRow = (name: string, cells: string[]): void =>
    console.log(name.padEnd(36) + cells.map((cell) => cell.padStart(17)).join(""));
  printRow(title, headers);
  const totals = headers.map(() => 0);
  for (const { name, data, truths, peerScores = {} } of sets) {
    const { labels } = cluster(data);
    const scores = [
      Math.max(
        ...truths.map((truth) =>
          computeInlierAri(cluster(data, { k: Math.max(...truth) + 1 }).labels, truth),
        ),
      ),
      Math.max(...truths.map((truth) => computeInlierAri(labels, truth))),
      ...Object.values(peerScores),
    ];
    for (const [index, score] of scores.entries()) totals[index] += score;
    printRow(
      `  ${name}`,
      scores.map((score) => score.toFixed(3)),
    );
  }
  printRow(
    "  mean",
    totals.map((total) => (total / sets.length).toFixed(3)),
  );
}

printScores("planted", () =>
  Object.entries(DESIGNS).map(([name, draw]) => {
    const { rows, truth } = draw(SEED);
    return { name, data: rows, truths: [truth] };
  }),
);

printScores("reference", () =>
  Object.entries(readReferenceAnswers("clusters").datasets).map(([name, set]) => {
    const { label, ...data } = readReferenceColumns(set);
    const classes = [...new Set(label)];
    return {
      name,
      data,
      truths: [Array.from(label, (value) => classes.indexOf(value))],
      peerScores: { mclust: set.zscored.mclust.ari },
    };
  }),
);

if (!existsSync(SHAPES_DIRECTORY)) console.log(`shapes: skipped, since ${SHAPES_DIRECTORY} does not exist`);
else {
  printScores("shapes", () =>
    Object.entries(JSON.parse(readFileSync(join(SHAPES_DIRECTORY, "peers.json"), "utf8"))).map(
      ([name, peerScores]) => {
        const rows = csvParse(readFileSync(join(SHAPES_DIRECTORY, `${name}.csv`), "utf8"));
        const selectColumns = (prefix: string): string[] =>
          rows.columns.filter((column) => column.startsWith(prefix));
        return {
          name,
          data: rows.map((row) => selectColumns("x").map((column) => Number(row[column]))),
          truths: selectColumns("label").map((column) => rows.map((row) => row[column] - 1)),
          peerScores,
        };
      },
    ),
  );
}
