import { expect, test } from "vitest";
import { executeOnColumn, MEMORY_BUDGET } from "../../../src/backends/memory/column.ts";
import { cluster, evaluate } from "../../../src/index.ts";
import { sumBy } from "../../../src/math/arrays.ts";
import { fitUnivariateAuto } from "../../../src/methods/auto/univariate.ts";
import { findCuts } from "../../../src/pipeline/find-cuts.ts";
import { listCodes } from "../../support/codes.ts";
import { createColumn, SHAPES, THREE_GROUPS } from "../../support/data.ts";
import {
  createEqualGroups,
  createUniformSampler,
  DATASETS,
  drawLabeledValues,
} from "../../support/mixtures.ts";

const SEEDS = [1, 2, 3, 4, 5, 6];
const GENERATING_METHODS = {
  "adjacent uniforms": { method: "uniform" },
  "equal normals": { method: "mixture", variances: "tied" },
  "unequal spreads": { method: "mixture", variances: "free" },
  "unequal sizes": { method: "mixture", variances: "tied" },
  lognormals: { method: "mixture", family: "lognormal", variances: "tied" },
  "unequal uniforms": { method: "mixture", family: "uniform" },
};

function computeMeanOverlap(kind, options, map = Number) {
  const computeOverlap = (seed) => {
    const { values, truth } = drawLabeledValues(DATASETS[kind], seed);
    return evaluate(cluster(values.map(map), { k: 3, ...options }).labels, truth).overlap;
  };
  return sumBy(SEEDS, computeOverlap) / SEEDS.length;
}

test.each(Object.keys(DATASETS))(
  "is within 1 percentage point of the true model on %s, also rounded",
  (kind) => {
    for (const map of [Number, Math.round])
      expect(computeMeanOverlap(kind, {}, map)).toBeLessThan(
        computeMeanOverlap(kind, GENERATING_METHODS[kind], map) + 0.01,
      );
  },
);

test("has under a fifth of k-means' overlap", () => {
  const computeTotal = (options) => sumBy(Object.keys(DATASETS), (kind) => computeMeanOverlap(kind, options));
  expect(computeTotal({})).toBeLessThan(computeTotal({ method: "kmeans" }) / 5);
});

test("selects uniform for rounded uniform data, whose extreme values have half the frequency", () => {
  const { values } = drawLabeledValues(
    createEqualGroups(createUniformSampler(0, 4), createUniformSampler(4, 8), createUniformSampler(8, 12)),
    1,
    50,
  );
  expect(cluster(values.map(Math.round), { k: 3 })).toMatchObject({ method: "uniform", cuts: [4, 8] });
});

test("lists the candidates by BIC, and marks the result", () => {
  const { candidates, bic, logLikelihood } = cluster(drawLabeledValues(DATASETS.lognormals).values, { k: 3 });
  const ofThree = candidates.filter(({ k }) => k === 3);
  expect(ofThree.map(({ name }) => name).sort()).toEqual([
    "lognormal mixture, free variances",
    "lognormal mixture, tied variances",
    "normal mixture, free variances",
    "normal mixture, tied variances",
    "uniform",
    "uniform mixture",
  ]);
  expect(candidates).toEqual(candidates.toSorted((a, b) => a.bic - b.bic));
  expect(candidates.filter(({ chosen }) => chosen)).toEqual([
    {
      id: "lognormal-mixture-tied",
      name: "lognormal mixture, tied variances",
      method: "mixture",
      k: 3,
      bic,
      logLikelihood,
      chosen: true,
    },
  ]);
});

test.each(Object.keys(SHAPES))("fills k classes of %s values", (shape) => {
  for (const n of [12, 2000]) {
    for (const k of [2, 5, 12]) {
      const values = createColumn(shape, n, k);
      const filled = cluster(values, { k }).sizes.filter((size) => size > 0);
      expect(filled).toHaveLength(Math.min(k, new Set(values).size));
    }
  }
});

test("fills k classes where nearly all values tie", () => {
  const values = [...new Array(5000).fill(0), ...THREE_GROUPS];
  expect(cluster(values, { k: 9 }).sizes).toEqual([5000, ...THREE_GROUPS.map(() => 1)]);
});

test("reports WEAK_CLUSTERS if one distribution has a lower BIC", () => {
  expect(listCodes(cluster(createColumn("normal", 500), { k: 3 }))).toContain("WEAK_CLUSTERS");
  expect(cluster(drawLabeledValues(DATASETS["equal normals"]).values, { k: 3 }).notes).toEqual([]);
});

test("falls back to kmeans for k > 100", () => {
  const values = createColumn("normal", 500);
  const { method, cuts, diagnostics } = cluster(values, { k: 101 });
  expect({ method, cuts }).toEqual({
    method: "kmeans",
    cuts: cluster(values, { method: "kmeans", k: 101 }).cuts,
  });
  expect(diagnostics).toMatchObject([{ code: "METHOD_FALLBACK" }]);
});

test.each([
  ["normal", [], 2],
  ["pareto", [], 3],
  ["normal", [-3.4e38], 4],
])("bounds the pass count on %s values and %j", (shape, sentinels, max) => {
  let passes = 0;
  function* countPasses(generator) {
    let step = generator.next();
    for (; !step.done; passes++) step = generator.next(yield step.value);
  }
  const values = Float64Array.from([...createColumn(shape, 50_000), ...sentinels]);
  executeOnColumn(
    countPasses(findCuts(fitUnivariateAuto, { minK: 1, k: 9, closed: "left" }, MEMORY_BUDGET)),
    {
      values,
    },
  );
  expect(passes).toBeLessThanOrEqual(max);
});
