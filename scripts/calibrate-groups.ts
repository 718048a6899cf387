// node scripts/calibrate-groups.ts [SEED_COUNT]
// The two error rates that the thresholds in src/methods/multivariate/groups/ trade off: how often a single population
// is split, and how well planted groups are recovered. Run it before and after changing a threshold.
import { cluster } from "../src/index.ts";
import { computeInlierAri, DESIGNS, drawPopulation, POPULATIONS } from "../test/methods/auto/datasets.ts";

const ROW_COUNTS = [100, 400, 3000, 100_000];
const COLUMN_COUNTS = [2, 5, 20];
const seeds = Array.from({ length: Number(process.argv[2] ?? 3) }, (_, index) => index + 1);
const computeMean = (values: number[]): number => values.reduce((sum, value) => sum + value) / values.length;
const printRow = (name: string, values: number[]): void =>
  console.log(name.padEnd(36) + values.map((value) => value.toFixed(3).padStart(8)).join(""));

console.log(`Fraction of single populations with k = 1, at ${ROW_COUNTS.join(", ")} rows`);
const rates = Object.keys(POPULATIONS).flatMap((name) => {
  const fractions = ROW_COUNTS.map((n) =>
    computeMean(
      COLUMN_COUNTS.flatMap((d) =>
        seeds.map((seed) => Number(cluster(drawPopulation(name, n, d, seed + n + d)).k === 1)),
      ),
    ),
  );
  printRow(name, fractions);
  return fractions;
});
printRow("mean", [computeMean(rates)]);

console.log("\nAdjusted Rand index of planted groups, without and with k");
const scores = Object.entries(DESIGNS).map(([name, draw]) => {
  const datasets = seeds.map(draw);
  const means = [false, true].map((isKGiven) =>
    computeMean(
      datasets.map(({ rows, truth, k }) =>
        computeInlierAri(cluster(rows, isKGiven ? { k } : {}).labels, truth),
      ),
    ),
  );
  printRow(name, means);
  return means;
});
printRow(
  "mean",
  [0, 1].map((index) => computeMean(scores.map((means) => means[index]))),
);
