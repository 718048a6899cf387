// `auto` on several columns. The seeds here are not those of scripts/calibrate-groups.ts.
import { describe, expect, test } from "vitest";
import { cluster, evaluate, NOISE_LABEL, parseModel, predict, probabilities } from "../../../src/index.ts";
import { BIN_COUNT, computeAntimodeEvidence } from "../../../src/methods/multivariate/groups/antimode.ts";
import { createBlobs, createSamplers } from "../../support/data.ts";
import { readReferenceAnswers, readReferenceColumns } from "../../support/reference.ts";
import { computeInlierAri, DESIGNS, drawPopulation } from "./datasets.ts";

const SEED = 41;
const getCodes = (fit) => fit.diagnostics.map(({ code }) => code);

describe("computeAntimodeEvidence", () => {
  const createHistogram = (getCount) => new Float64Array(BIN_COUNT).map((_, bin) => getCount(bin));

  test("is 0 for flat, monotonic and unimodal counts, and for a dip of 10% at any size", () => {
    const shapes = [
      () => 50,
      (bin) => bin,
      (bin) => 400 - (bin - 20) ** 2,
      (bin) => (bin === 20 ? 9e5 : 1e6),
    ];
    expect(shapes.map((shape) => computeAntimodeEvidence(createHistogram(shape)))).toEqual([0, 0, 0, 0]);
  });

  test("is the binomial log-likelihood ratio of the smaller side, less the scale penalty", () => {
    // 16 bins of 2, an empty window of 8 bins, and 16 bins of 5.
    const counts = createHistogram((bin) => (bin < 16 ? 2 : bin < 24 ? 0 : 5));
    expect(computeAntimodeEvidence(counts)).toBeCloseTo(
      32 * Math.log(1 + (0.85 * 8) / 16) - Math.log(38 / 8),
      10,
    );
  });
});

test.each(["lognormal", "uniform", "exponential", "Student-t", "parabola", "counts"])(
  "a %s population is one cluster",
  (name) => {
    const fit = cluster(drawPopulation(name, 300, 3, SEED));
    expect(fit.k).toBe(1);
    expect(getCodes(fit)).toContain("NO_CLUSTERS");
  },
);

test.each([
  "two rings",
  "two crescents",
  "30 blobs",
  "gross outliers",
  "Student-t in 8 columns",
  "parallel in 25 noise columns",
])("recovers %s without k, with a model that reproduces the labels", (name) => {
  const { rows, truth, k } = DESIGNS[name](SEED);
  const fit = cluster(rows);
  expect(fit.k).toBe(k);
  expect(computeInlierAri(fit.labels, truth)).toBeGreaterThan(0.9);
  expect(getCodes(fit)).toContain("AUTO_SELECTED");
  const model = parseModel(JSON.stringify(fit.model));
  expect(predict(model, rows)).toEqual(fit.labels);
  const posterior = [...probabilities(model, rows.slice(0, 1))];
  expect(posterior.indexOf(Math.max(...posterior))).toBe(fit.labels[0]);
});

test.each(["grouped outliers", "crossing lines", "small crescents"])("recovers %s with k", (name) => {
  const { rows, truth, k } = DESIGNS[name](SEED);
  expect(computeInlierAri(cluster(rows, { k }).labels, truth)).toBeGreaterThan(0.85);
});

test("the penguins are three clusters", () => {
  const { label, ...columns } = readReferenceColumns(readReferenceAnswers("clusters").datasets.penguins);
  const fit = cluster(columns);
  expect(fit.k).toBe(3);
  expect(evaluate(fit.labels, label).ari).toBeGreaterThan(0.9);
});

test.each([0.2, 0.5])("finds overlapping clusters beside a yes/no column with mean %f", (fraction) => {
  const { columns } = createBlobs({ n: 8000, d: 2, k: 3, spread: 5, seed: 3 });
  const { uniform } = createSamplers(9);
  const fit = cluster({ ...columns, answer: columns.x0.map(() => Number(uniform() < fraction)) });
  expect(fit.k).toBe(3);
  expect(getCodes(fit)).toContain("IRRELEVANT_COLUMNS");
});

test("skewed columns are clustered on a log scale, and centers stay in the data's units", () => {
  const { rows, truth } = DESIGNS["lognormal clusters"](SEED);
  const fit = cluster(rows);
  expect(getCodes(fit)).toContain("LOG_TRANSFORMED");
  expect(computeInlierAri(fit.labels, truth)).toBeGreaterThan(0.95);
  const members = rows.filter((_, row) => fit.labels[row] === 0);
  expect(fit.centers[0][1]).toBeCloseTo(members.reduce((sum, row) => sum + row[1], 0) / members.length, 6);
  expect(getCodes(cluster(rows, { transform: "none" }))).not.toContain("LOG_TRANSFORMED");
});

test("k segments of one heavy-tailed population are compact and of similar sizes", () => {
  const rows = drawPopulation("Student-t", 600, 3, SEED);
  const fit = cluster(rows, { k: 4 });
  expect(fit.method).toBe("kmeans");
  expect(Math.min(...fit.sizes)).toBeGreaterThan(rows.length / 10);
});

test("noise: true labels the outliers as noise, and few other rows", () => {
  const { rows, truth } = DESIGNS["blobs in noise"](SEED);
  const fit = cluster(rows, { noise: true });
  const countNoise = (isOutlier) =>
    truth.filter((label, row) => label < 0 === isOutlier && fit.labels[row] === NOISE_LABEL).length;
  expect(fit.k).toBe(4);
  expect(countNoise(true)).toBeGreaterThan(85);
  expect(countNoise(false)).toBeLessThan(20);
  expect(predict(fit.model, rows)).toEqual(fit.labels);
  expect(cluster(rows).noise).toBe(0);
});

test("tied integers are not split into one cluster per value", () => {
  expect(cluster([1, 2, 3, 2, 1, 2, 3, 50, 51, 52, 51, 50, 1e4], { noise: true }).sizes).toEqual([7, 5]);
});

test("population weights add no cluster", () => {
  const { columns, truth } = createBlobs({ n: 500, d: 3, k: 3, spread: 5, seed: 3 });
  const { normal } = createSamplers(9);
  expect(cluster(columns, { weights: Array.from(truth, () => Math.round(1e4 * Math.exp(normal()))) }).k).toBe(
    3,
  );
});
