// Cluster recovery on generated data, and on real data against mclust and scikit-learn.
import { describe, expect, test } from "vitest";
import { cluster, evaluate, predict, probabilities } from "../../../../src/index.ts";
import { sumBy } from "../../../../src/math/arrays.ts";
import { createBlobs, createSamplers } from "../../../support/data.ts";
import {
  hasReference,
  readExampleColumns,
  readReferenceAnswers,
  readReferenceColumns,
} from "../../../support/reference.ts";
import { DATASETS, defineFactorDataset } from "./datasets.ts";

const fitMixture = (data, options) => cluster(data, { method: "mixture", ...options });
const getCodes = (fit) => fit.diagnostics.map(({ code }) => code);
const computeAri = (fit, truth) => evaluate(fit.labels, truth).ari;

describe("without k", () => {
  test.each(["parallel", "parallel in noise"])(
    "separates elongated clusters, where k-means fails: %s",
    (kind) => {
      const { rows, truth } = DATASETS[kind](1);
      expect(computeAri(fitMixture(rows), truth)).toBeGreaterThan(0.99);
      expect(computeAri(fitMixture(rows, { method: "kmeans", k: 3 }), truth)).toBeLessThan(0.5);
    },
  );

  test.each([
    ["correlated", DATASETS.correlated],
    ["unequal", DATASETS.unequal],
    ["more columns than rows", defineFactorDataset(30, 120)],
    ["wide", defineFactorDataset(150, 50)],
  ])("finds k and the clusters: %s", (_, draw) => {
    const { rows, truth, k } = draw(1);
    const fit = fitMixture(rows);
    expect(fit.k).toBe(k);
    expect(computeAri(fit, truth)).toBeGreaterThan(0.95);
  });

  test.each([2, 40])("one normal in %i columns is one cluster", (d) => {
    expect(fitMixture(createBlobs({ n: 300, d, k: 1, spread: 1 }).columns).k).toBe(1);
  });

  test("the chosen candidate has the lowest BIC, and is the result", () => {
    const { species, ...iris } = readExampleColumns("iris");
    const { candidates, k, bic } = fitMixture(iris);
    expect(candidates.filter(({ chosen }) => chosen)).toMatchObject([{ k, bic }]);
    expect(Math.min(...candidates.map((candidate) => candidate.bic))).toBe(bic);
  });
});

describe("ties and large weights", () => {
  const drawBlobs = (n, d) => createBlobs({ n, d, k: 3, spread: 5, seed: 3 });
  const mapCells = (columns, mapCell) =>
    Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values.map(mapCell)]));

  test("rounding adds no component", () => {
    expect(fitMixture(mapCells(drawBlobs(20_000, 2).columns, Math.round)).k).toBe(3);
  });

  test.each([0.2, 0.5])("a binary column with mean %f adds no component", (fraction) => {
    const { columns } = drawBlobs(8000, 3);
    const { uniform } = createSamplers(9);
    expect(fitMixture({ ...columns, answer: columns.x0.map(() => Number(uniform() < fraction)) }).k).toBe(3);
  });

  test("population weights add no component", () => {
    const { columns, truth } = drawBlobs(500, 3);
    const { normal } = createSamplers(9);
    const fit = fitMixture(columns, {
      weights: Array.from(truth, () => Math.round(1e4 * Math.exp(normal()))),
    });
    expect(fit.k).toBe(3);
    expect(getCodes(fit)).toContain("EFFECTIVE_SAMPLE_SIZE");
  });

  test("a point mass at zero is a cluster", () => {
    const { columns, truth } = drawBlobs(600, 3);
    const fit = fitMixture(mapCells(columns, (value, row) => (truth[row] === 0 ? 0 : value)));
    expect(computeAri(fit, truth)).toBeGreaterThan(0.98);
  });

  test("clusters are found in binary columns alone", () => {
    const { columns, truth } = createBlobs({ n: 500, d: 20, k: 3, spread: 1.5 });
    expect(computeAri(fitMixture(mapCells(columns, (value) => Number(value > 0))), truth)).toBeGreaterThan(
      0.95,
    );
  });
});

test("reports k at the limit of its range, and finds k in a larger range", () => {
  const { columns } = createBlobs({ n: 480, d: 3, k: 12, spread: 30 });
  expect(getCodes(fitMixture(columns))).toContain("K_AT_LIMIT");
  expect(fitMixture(columns, { k: [1, 40] }).k).toBe(12);
});

describe("with more rows than the search sample", () => {
  const n = 100_000;

  test("finds a distant cluster of ten rows, and reports its progress", () => {
    const { columns, truth } = createBlobs({ n, d: 2, k: 2, spread: 8 });
    for (let row = 0; row < n; row += n / 10) {
      columns.x1[row] += 200;
      columns.x0[row] = row / n;
      truth[row] = 2;
    }
    const progress = [];
    const fit = fitMixture(columns, { k: 3, onProgress: ({ done }) => progress.push(done) });
    expect(evaluate(fit.labels, truth).overlap).toBeLessThan(5 / n);
    expect(predict(fit.model, columns)).toEqual(fit.labels);
    expect(progress.length).toBeGreaterThan(3);
    expect(progress).toEqual(progress.toSorted((a, b) => a - b));
  });

  test("fits all complete rows by weight", () => {
    const { columns, truth } = createBlobs({ n, d: 2, k: 2, spread: 8 });
    columns.x1.fill(Number.NaN, 300, 900);
    const weights = Array.from(truth, (label) => 1 + 2 * label);
    const fit = fitMixture(columns, { method: "mixture", covariance: "full", k: 2, weights });
    const totals = [0, 1].map((label) =>
      sumBy(weights, (weight, row) => (fit.labels[row] === label ? weight : 0)),
    );
    expect(fit.missing).toBe(600);
    expect(fit.model.components[0].weight).toBeCloseTo(totals[0] / (totals[0] + totals[1]), 5);
  });
});

test.skipIf(!hasReference)(
  "with the true k, the mean ARI on real data exceeds mclust's, and none is 0.1 lower",
  () => {
    const differences = Object.entries(readReferenceAnswers("clusters").datasets).map(([name, set]) => {
      const { label, ...columns } = readReferenceColumns(set);
      const difference =
        computeAri(fitMixture(columns, { k: set.k }), label) -
        Math.max(set.raw.mclust.ari, set.zscored.mclust.ari);
      expect(difference, name).toBeGreaterThan(-0.1);
      return difference;
    });
    expect(sumBy(differences, Number)).toBeGreaterThan(0);
  },
);

test("a full mixture reaches scikit-learn's median likelihood on real data", () => {
  for (const [name, set] of Object.entries(readReferenceAnswers("clusters").datasets)) {
    const { label, ...columns } = readReferenceColumns(set);
    const { logLikelihood } = fitMixture(columns, { method: "mixture", covariance: "full", k: set.k });
    expect.soft(logLikelihood, name).toBeGreaterThan(set.zscored.gmm.defaultMedianLogLikelihood - 0.01);
  }
});

test("noise: true labels a uniform background as noise, and recovers the clusters", () => {
  const { rows, truth } = DATASETS.parallel(1);
  const { uniform } = createSamplers(4);
  const background = Array.from({ length: 60 }, () => [400 * uniform() - 200, 400 * uniform() - 200]);
  const data = [...rows, ...background];
  const fit = fitMixture(data, { k: 3, noise: true });
  expect(evaluate(fit.labels.slice(0, rows.length), truth).ari).toBeGreaterThan(0.98);
  expect(fit.labels.slice(rows.length).filter((label) => label === -2).length).toBeGreaterThan(54);
  expect(predict(fit.model, data)).toEqual(fit.labels);
  expect([...probabilities(fit.model, [[190, -190]])]).toEqual([0, 0, 0]);
});
