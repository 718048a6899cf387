import { describe, expect, test } from "vitest";
import { cluster, evaluate } from "../../../src/index.ts";
import { countModes } from "../../../src/methods/univariate/modality/index.ts";
import { listCodes } from "../../support/codes.ts";
import { createSamplers, THREE_GROUPS, THREE_GROUPS_LABELS } from "../../support/data.ts";
import {
  computeLogLikelihood,
  createEqualGroups,
  createLognormalSampler,
  createNormalSampler,
  DATASETS,
  drawLabeledValues,
  SEPARATED_GROUPS,
  UNIMODAL_SAMPLERS,
} from "../../support/mixtures.ts";
import { hasReference, readExampleColumns, readReferenceColumns } from "../../support/reference.ts";

const drawValues = (draw, n, seed = 1) => drawLabeledValues([[n, draw]], seed).values;

test.each(Object.keys(UNIMODAL_SAMPLERS))("selects k = 1 for unimodal data: %s", (name) => {
  for (const n of [50, 200, 3000]) expect(cluster(drawValues(UNIMODAL_SAMPLERS[name], n)).sizes).toEqual([n]);
});

describe.each(["auto", "mixture", "kmeans"])("%s", (method) => {
  const run = (values, k = "auto") => cluster(values, { method, k });
  const twoModes = createEqualGroups(createNormalSampler(20, 2), createNormalSampler(30, 2));

  test.each([200])("distinguishes 2 modes from 1 in %i values", (n) => {
    expect(run(drawLabeledValues(twoModes, 1, n / 400).values).k).toBe(2);
    for (const draw of [UNIMODAL_SAMPLERS.normal, UNIMODAL_SAMPLERS.lognormal]) {
      const { k, diagnostics } = run(drawValues(draw, n, 2));
      expect(k).toBe(1);
      expect(diagnostics).toMatchObject([{ code: "NO_CLUSTERS" }]);
    }
  });

  test("selects k within a range", () => {
    const { values } = drawLabeledValues(
      createEqualGroups(...[0, 10, 20, 30].map((mean) => createNormalSampler(mean, 1))),
    );
    expect([run(values).k, run(values, [2, 3]).k, run(values, [3, 12]).k, run(values, [6, 8]).k]).toEqual([
      4, 3, 4, 6,
    ]);
    expect(listCodes(run(drawValues(UNIMODAL_SAMPLERS.normal, 300), [2, 5]))).toContain("NO_CLUSTERS");
    expect(listCodes(run([4, 4, 9], [3, 5]))).toContain("K_REDUCED");
  });

  test("finds the groups of a few values, when replicated and next to a sentinel value", () => {
    expect([...run(THREE_GROUPS).labels]).toEqual(THREE_GROUPS_LABELS);
    expect(run(new Array(1000).fill(THREE_GROUPS).flat()).sizes).toEqual([3000, 3000, 2000]);
    for (const sentinel of [-999999999, -Number.MAX_VALUE])
      expect(run([sentinel, ...THREE_GROUPS]).sizes).toEqual([1, 3, 3, 2]);
  });

  test("does not merge 2 modes to isolate an outlier", () => {
    const { values, truth } = drawLabeledValues(twoModes);
    expect(evaluate(run([...values, 400]).labels, [...truth, 1]).overlap).toBeLessThan(0.02);
  });
});

test.each([
  [[[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]]],
  [[[1, 2, 4, 8, 16, 32, 64, 128]]],
  [[[3, 7, 8, 12, 15, 21, 22, 30]]],
  [[[1, 2, 3, 4], [100]]],
  [[[1, 2, 3], [10, 11, 12], [30]]],
  [[new Array(7).fill(0), [3, 8, 20]]],
  [[new Array(70).fill(0), new Array(30).fill(1)]],
  [[0, 10, 20, 30, 40].map((tens) => [tens + 1, tens + 2, tens + 3])],
])("groups a few values as %j", (groups) => {
  expect(cluster(groups.flat()).sizes).toEqual(groups.map((group) => group.length));
});

test.each(SEPARATED_GROUPS)("separates the groups of %s", (_name, groups, overlap) => {
  const { values, truth } = drawLabeledValues(groups);
  const { k, labels, candidates } = cluster(values);
  expect(k).toBe(groups.length);
  expect(evaluate(labels, truth).overlap).toBeLessThanOrEqual(overlap);
  expect(candidates.filter(({ chosen }) => chosen)).toMatchObject([{ k }]);
});

test.each([
  [5, 1],
  [4, 0.5],
])("finds integer modes %i apart with sd %d", (spacing, sd) => {
  const groups = createEqualGroups(...[0, 1, 2, 3, 4].map((j) => createNormalSampler(spacing * j, sd)));
  for (const sizeFactor of [5, 100])
    expect(cluster(drawLabeledValues(groups, 1, sizeFactor).values.map(Math.round)).k).toBe(5);
});

test("counts a small distant cluster as a mode, but not 100 ties inside a mode", () => {
  const mode = drawValues(createNormalSampler(0, 1), 50_000);
  const source = createSamplers(2);
  const far = Array.from({ length: 100 }, () => createNormalSampler(9, 0.3)(source));
  expect(cluster([...mode, ...far]).sizes).toEqual([50_000, 100]);
  expect(cluster([...mode, ...new Array(100).fill(1.5)]).k).toBe(1);
});

test.each([
  ["iris", "petal_length", [50, 100]],
  ["iris", "sepal_width", [150]],
  ["penguins", "flipper_length_mm", [209, 133]],
  ["country_populations", "population", [187]],
  ["county_unemployment", "rate", [3218]],
])("finds the modes of the example %s, %s", (file, name, sizes) => {
  expect(cluster(readExampleColumns(file)[name]).sizes).toEqual(sizes);
});

test.skipIf(!hasReference).each([
  ["seattle_precipitation", "mm", 2],
  ["seeds", "groove_length", 2],
  ["earthquake_times", "epoch_ms", 1],
  ["calemp", "density", 1],
])("counts the modes of %s, %s", (file, name, k) => {
  expect(cluster(readReferenceColumns({ file: `data/${file}.csv` })[name]).k).toBe(k);
});

test.each([
  ["populations", (source) => Math.round(createLognormalSampler(10, 1.4)(source))],
  ["copies", () => 100],
])("does not treat %s as independent draws", (_name, drawWeight) => {
  const weights = drawValues(drawWeight, 400, 2);
  const twoModes = drawLabeledValues(
    createEqualGroups(createNormalSampler(20, 2), createNormalSampler(35, 2)),
  ).values;
  for (const map of [Number, Math.round]) {
    expect(cluster(drawValues(UNIMODAL_SAMPLERS.normal, 400).map(map), { weights }).k).toBe(1);
    expect(cluster(twoModes.map(map), { weights }).k).toBe(2);
  }
});

test("selects the same classes for integer weights as for duplicate rows, at any scale", () => {
  const { values } = drawLabeledValues(DATASETS["unequal spreads"], 1, 2);
  const weights = values.map((_, row) => 1 + (row % 3));
  const copies = [...values].flatMap((value, row) => new Array(weights[row]).fill(value * 1e-100));
  expect(cluster(values, { weights })).toMatchObject({ k: 3, weights: cluster(copies).sizes });
});

test.skipIf(!hasReference)("ignores a 20-unit antimode in diamond prices", () => {
  // No diamond costs about 1500, and few about 3500. The dip at 1030 is only 20 wide.
  const { cuts } = cluster(readReferenceColumns({ file: "data/diamond_prices.csv" }).price);
  expect(cuts.map((cut) => 500 * Math.round(cut / 500))).toEqual([1500, 3500]);
});

test("fits a lognormal to the positive part of a zero-inflated column", () => {
  const { values } = drawLabeledValues(
    createEqualGroups(() => 0, createLognormalSampler(1, 1.2)),
    1,
    10,
  );
  const { model, logLikelihood } = cluster(values);
  expect(model.densities[1]).toEqual({
    family: "lognormal",
    weight: expect.closeTo(0.5, 9),
    location: expect.closeTo(1, 1),
    scale: expect.closeTo(1.2, 1),
  });
  const [zeros, rest] = [values.subarray(0, 2000), values.subarray(2000)];
  const direct =
    computeLogLikelihood([model.densities[0]], zeros) + computeLogLikelihood(model.densities, rest);
  expect(logLikelihood).toBeCloseTo(direct, 0);
});

test("countModes returns ascending cuts, at most maxModes, and ignores zero-weight rows", () => {
  const { values } = drawLabeledValues(
    createEqualGroups(...[0, 10, 30].map((mean) => createNormalSampler(mean, 1))),
  );
  expect(countModes(values)).toEqual({ count: 3, cuts: [expect.closeTo(5, -0.5), expect.closeTo(20, -1)] });
  expect(countModes(values, { maxModes: 2 }).count).toBe(2);
  expect(countModes(values, { weights: values.map((_, row) => Number(row < 200)) }).count).toBe(1);
  expect(countModes([4, 4, Number.NaN])).toEqual({ count: 1, cuts: [] });
});
