// Seeded data sets on which k-means has poor local optima.

import { generateCurves } from "../../support/curves.ts";
import { createBlobs, createSamplers } from "../../support/data.ts";
import { DATASETS, defineDataset } from "./mixture/datasets.ts";

const createArray = (length, create) => Array.from({ length }, (_, index) => create(index));

/** An object of columns as rows. */
export function toRowArrays(columns) {
  const lists = Object.values(columns);
  return Array.from(lists[0], (_, row) => lists.map((list) => list[row]));
}

const defineBlobs = (job) => (seed) => ({
  rows: toRowArrays(createBlobs({ ...job, seed }).columns),
  k: job.k,
});

const defineCells = (n, d, k, cell) => (seed) => {
  const source = createSamplers(seed);
  return { rows: createArray(n, () => createArray(d, () => cell(source))), k };
};

const defineSizes = (sizes, d, spread) =>
  defineDataset(sizes, (_, { normal }) => {
    const center = createArray(d, () => spread * normal());
    return () => center.map((value) => value + normal());
  });

/** Each gives `rows` and `k` for a seed. */
export const LOCAL_OPTIMUM_CASES = {
  "30 blobs": defineBlobs({ n: 3000, d: 2, k: 30, spread: 20 }),
  "touching blobs": defineBlobs({ n: 2000, d: 4, k: 10, spread: 1.5 }),
  "wide blobs": defineBlobs({ n: 400, d: 50, k: 8, spread: 0.5 }),
  "many rows": defineBlobs({ n: 20_000, d: 3, k: 12, spread: 3 }),
  "too few centers": (seed) => ({ ...LOCAL_OPTIMUM_CASES["30 blobs"](seed), k: 7 }),
  "too many centers": (seed) => ({ ...defineBlobs({ n: 1000, d: 3, k: 4, spread: 5 })(seed), k: 9 }),
  "unequal sizes": defineSizes([12_000, 3000, 500, 100, 30, 10], 4, 6),
  "no structure": defineCells(1000, 5, 6, ({ normal }) => normal()),
  "a square": defineCells(12_000, 2, 7, ({ uniform }) => uniform()),
  "heavy tails": defineCells(15_000, 3, 6, ({ normal }) => Math.exp(1.5 * normal())),
  ratings: defineCells(2000, 4, 5, ({ uniform }) => Math.ceil(5 * uniform() ** 2)),
  "few rows": defineCells(40, 3, 6, ({ normal }) => normal()),
  spirals: (seed) => ({
    rows: toRowArrays(generateCurves("spirals", { n: 1000, noise: 0.03, seed }).columns),
    k: 5,
  }),
  lines: DATASETS.lines,
  skewed: DATASETS.skewed,
};
