import { cluster } from "../../src/index.ts";
import { listMethodNames, METHODS } from "../../src/methods/registry.ts";
import { getVariant } from "../../src/methods/resolve-options.ts";
import { createSamplers, shuffleValues } from "../support/data.ts";

/** Options that select another algorithm, with the tags that they change. */
const EXTRA_CASES = {
  "kmeans from random rows": [{ method: "kmeans", init: "random" }, { dependsOnRowOrder: true }],
  "kmeans from k-means++": [{ method: "kmeans", init: "kmeans++" }, { dependsOnRowOrder: true }],
};
const EXTRA_UNIVARIATE_CASES = {
  "lognormal mixture": [{ method: "mixture", family: "lognormal" }, { dependsOnOrigin: true }],
  "uniform mixture": [{ method: "mixture", family: "uniform" }],
  "rounded kmeans": [{ method: "kmeans", round: true }],
  "kmeans with minSize": [{ method: "kmeans", minSize: 2 }],
};

export const CASES = [1, 3].flatMap((columnCount) => {
  const plain = Object.fromEntries(listMethodNames(columnCount).map((method) => [method, [{ method }]]));
  return Object.entries({ ...plain, ...EXTRA_CASES, ...(columnCount === 1 && EXTRA_UNIVARIATE_CASES) }).map(
    ([name, [options, extraTags]]) => {
      const tags = { ...getVariant(METHODS[options.method], columnCount).tags, ...extraTags };
      return { name, columnCount, tags, methodOptions: options };
    },
  );
});

/** Three positive groups of unequal size and spread, with ties. */
function createRows(columnCount, seed) {
  const { normal } = createSamplers(seed);
  const createGroup = (size, center, sd) =>
    Array.from({ length: size }, () =>
      Array.from(
        { length: columnCount },
        (_, index) => Math.round(8 * (center * (1 + index) + sd * normal())) / 8,
      ),
    );
  const rows = [...createGroup(60, 20, 1.5), ...createGroup(40, 41, 2), ...createGroup(30, 67, 3)];
  return shuffleValues([...rows, ...rows.slice(55, 65)], seed);
}

export const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);
export const mapCells = (rows, map) => rows.map((row) => row.map(map));

/** The data and the fitting function of one case. */
export function createFixture({ columnCount, tags, methodOptions }) {
  const toData = (rows) => (columnCount === 1 ? rows.map(([value]) => value) : rows);
  const addK = (k) => (tags.clusterCount === "inferred" ? methodOptions : { k, ...methodOptions });
  const fitRows = (rows, options, k = 3) => cluster(toData(rows), { ...addK(k), ...options });
  const repeatColumns = (values) => values.map((value) => new Array(columnCount).fill(value));
  const rows = createRows(columnCount, 1);
  const samples = [rows, createRows(columnCount, 2), createRows(columnCount, 3).slice(0, 12)];
  return { toData, addK, fitRows, repeatColumns, rows, samples };
}
