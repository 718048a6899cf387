import { kmeans as mlKMeans } from "ml-kmeans";
import { describe, expect, test } from "vitest";
import { cluster, evaluate, predict, probabilities } from "../../../src/index.ts";
import { createBlobs, createSamplers } from "../../support/data.ts";
import { readReferenceAnswers, readReferenceColumns } from "../../support/reference.ts";
import { LOCAL_OPTIMUM_CASES, toRowArrays } from "./kmeans-data.ts";

const fitKMeans = (data, k, options = {}) =>
  cluster(data, { method: "kmeans", k, standardize: false, ...options });
const computeSquaredDistance = (first, second) =>
  first.reduce((sum, value, index) => sum + (value - second[index]) ** 2, 0);

function findNearestCenter(row, centers) {
  const squares = centers.map((center) => computeSquaredDistance(row, center));
  return squares.indexOf(Math.min(...squares));
}

/** The sum of squares of a labeling, from the distances within each group. */
function computeWithinSS(rows, labels, weights) {
  let sum = 0;
  rows.forEach((row, first) => {
    const members = [...rows.keys()].filter((second) => labels[second] === labels[first]);
    const total = members.reduce((weight, second) => weight + weights[second], 0);
    for (const second of members)
      sum += (weights[first] * weights[second] * computeSquaredDistance(row, rows[second])) / total / 2;
  });
  return sum;
}

describe("the search", () => {
  const sets = Object.entries(readReferenceAnswers("clusters").datasets);
  test("is within 0.1% of scikit-learn's best of 100 starts", () => {
    for (const [name, set] of sets) {
      const { label, ...data } = readReferenceColumns(set);
      const standardized = cluster(data, { method: "kmeans", k: set.k });
      expect(fitKMeans(data, set.k).withinSS / set.raw.kmeans.bestInertia, name).toBeLessThan(1.001);
      expect(standardized.withinSS / set.zscored.kmeans.bestInertia, name).toBeLessThan(1.001);
    }
  });

  test("finds the best of all partitions of a few weighted rows", () => {
    for (let seed = 1; seed <= 10; seed++) {
      const { normal, uniform } = createSamplers(seed);
      const rows = Array.from({ length: 7 }, () => [normal(), normal(), normal()]);
      const weights = rows.map(() => 0.1 + uniform());
      const all = Array.from({ length: 3 ** 6 }, (_, code) =>
        computeWithinSS(rows, code.toString(3).padStart(7, "0"), weights),
      );
      expect(fitKMeans(rows, 3, { weights }).withinSS).toBeCloseTo(Math.min(...all), 9);
    }
  });

  test.each(Object.keys(LOCAL_OPTIMUM_CASES))("on %s, ends with each row at its nearest mean", (name) => {
    const { rows, k } = LOCAL_OPTIMUM_CASES[name](1);
    const { labels, centers, model, notes } = fitKMeans(rows, k);
    expect(labels).toEqual(Int32Array.from(rows, (row) => findNearestCenter(row, centers)));
    expect(predict(model, rows)).toEqual(labels);
    expect(centers).toHaveLength(k);
    expect(centers).toEqual(centers.toSorted((a, b) => a[0] - b[0]));
    expect(notes).toEqual([]);
  });

  test("gives each of 100 separate blobs its own center", () => {
    const { columns, truth } = createBlobs({ n: 30_000, d: 5, k: 100, spread: 20 });
    expect(evaluate(fitKMeans(columns, 100).labels, truth).overlap).toBe(0);
  });

  test("finds a cluster of 20 outliers in 1M rows", () => {
    const { columns } = createBlobs({ n: 1e6, d: 2, k: 3, spread: 10 });
    const outlierRows = Array.from({ length: 20 }, (_, index) => 17 + 49_999 * index);
    for (const row of outlierRows) columns.x0[row] += 1000;
    const { labels, sizes } = cluster(columns, { method: "kmeans", k: 4 });
    expect(sizes[3]).toBe(20);
    expect(outlierRows.map((row) => labels[row])).toEqual(new Array(20).fill(3));
  });

  test("finds a 5-row cluster masked by a more distant outlier cluster", () => {
    const { columns } = createBlobs({ n: 200_000, d: 2, k: 2, spread: 10 });
    columns.x0.fill(1e3, 100, 105).fill(1e9, 5000, 5003);
    expect(fitKMeans(columns, 4).sizes.slice(2)).toEqual([5, 3]);
  });

  test("finds a unique row among 100,000 copies of two others", () => {
    const x = new Uint8Array(100_000).map((_, row) => row % 2).fill(2, 70_000, 70_001);
    expect(fitKMeans({ x, y: x }, 5)).toMatchObject({ sizes: [49_999, 50_000, 1], withinSS: 0 });
  });

  test("treats weights as copies and skips missing rows when it samples", () => {
    const rows = toRowArrays(createBlobs({ n: 20_000, d: 3, k: 5, spread: 3 }).columns);
    const weights = rows.map(([x], index) => (x > 0 ? 3 : index % 2));
    const copies = rows.flatMap((row, index) => new Array(weights[index]).fill(row));
    const weighted = fitKMeans([[null, 1, 1], ...rows, [1, 1, Number.NaN]], 5, {
      weights: [1e9, ...weights, 1],
    });
    expect(weighted.withinSS / fitKMeans(copies, 5).withinSS).toBeCloseTo(1, 5);
    expect([...weighted.labels]).toEqual([
      -1,
      ...rows.map((row) => findNearestCenter(row, weighted.centers)),
      -1,
    ]);
  });

  test.each([
    [1, 2],
    [4, 3],
    [7, 40],
  ])("selects k for %i blobs in %i columns", (k, d) => {
    expect(fitKMeans(createBlobs({ n: 1000, d, k, spread: 10 }).columns, "auto").k).toBe(k);
  });

  test("selects one cluster for a skewed population, and 30 for 30 separated blobs", () => {
    const { columns } = createBlobs({ n: 1000, d: 3, k: 1, spread: 0 });
    const skewed = Object.fromEntries(
      Object.entries(columns).map(([name, values]) => [name, values.map(Math.exp)]),
    );
    expect(cluster(skewed, { method: "kmeans" }).k).toBe(1);
    expect(cluster(createBlobs({ n: 3000, d: 4, k: 30, spread: 30 }).columns, { method: "kmeans" }).k).toBe(
      30,
    );
  });

  test("lists candidates around the selected k, with the classification likelihood", () => {
    const { candidates, withinSS, sizes } = fitKMeans(
      createBlobs({ n: 600, d: 2, k: 3, spread: 30 }).columns,
      [2, 5],
    );
    expect(candidates.map(({ k }) => k).toSorted()).toEqual([2, 3, 4, 5]);
    expect(candidates[0]).toMatchObject({ k: 3, chosen: true });
    const labelTerm = sizes.reduce((sum, size) => sum + size * Math.log(size / 600), 0);
    expect(candidates[0].logLikelihood).toBeCloseTo(
      labelTerm - 600 * (Math.log((2 * Math.PI * withinSS) / 1200) + 1),
      6,
    );
  });

  test("reports a k at either end of the range", () => {
    const getCodes = (spread) =>
      fitKMeans(createBlobs({ n: 300, d: 3, k: 6, spread }).columns, [1, 3]).diagnostics.map(
        ({ code }) => code,
      );
    expect(getCodes(0)).toEqual(["NO_CLUSTERS"]);
    expect(getCodes(30)).toEqual(["K_AT_LIMIT"]);
  });
});

describe("init", () => {
  test("gives the labels of unaccelerated Lloyd's algorithm after more than 20 iterations", () => {
    const rows = toRowArrays(createBlobs({ n: 3000, d: 3, k: 1, spread: 0 }).columns);
    const init = rows.slice(0, 7);
    const expected = mlKMeans(rows, 7, {
      initialization: structuredClone(init),
      tolerance: 0,
      maxIterations: 500,
    });
    expect(expected.iterations).toBeGreaterThan(20);
    expect(evaluate(fitKMeans(rows, 7, { init }).labels, expected.clusters).overlap).toBe(0);
  });

  test("labels equal predict for values from 1e-300 to 1e300", () => {
    for (let seed = 1; seed <= 50; seed++) {
      const { normal, uniform } = createSamplers(seed);
      const rows = Array.from({ length: 100 }, () =>
        [0, 1].map(() => normal() * 10 ** (600 * uniform() - 300)),
      );
      const { model, labels } = fitKMeans(rows, 12, { init: "random" });
      expect(predict(model, rows)).toEqual(labels);
    }
  });

  test("reseeds an empty cluster, and does not modify its input", () => {
    const freezeRows = (rows) => Object.freeze(rows.map(Object.freeze));
    const [low, high] = [50, 60].map((value) => [value, value]);
    expect(fitKMeans(freezeRows([low, low, high]), 2, { init: freezeRows([low, low]) }).centers).toEqual([
      low,
      high,
    ]);
  });

  test("needs a number for every column", () => {
    expect(() => fitKMeans({ x: [1, 2], y: [3, 5] }, 1, { init: [[1, 2, 3]] })).toThrow(
      expect.objectContaining({ code: "INVALID_OPTION" }),
    );
  });
});

describe("the data", () => {
  const { columns, truth } = createBlobs({ n: 300, d: 3, k: 3, spread: 10 });
  const rows = toRowArrays(columns);

  test("may be columns, rows or objects", () => {
    const { model, ...fit } = fitKMeans(columns, 3);
    const objects = rows.map(([x0, x1, x2]) => ({ x2, name: "text", x1, x0 }));
    expect(fitKMeans(rows, 3)).toMatchObject(fit);
    expect(fitKMeans(objects, 3, { columns: ["x0", "x1", "x2"] })).toEqual({ ...fit, model });
    expect(predict(model, objects)).toEqual(fit.labels);
  });

  test("is standardized by default, and centers keep its units", () => {
    const fit = cluster(columns, { method: "kmeans", k: 3 });
    const rescaled = cluster({ ...columns, x1: columns.x1.map((x) => 1e9 * x) }, { method: "kmeans", k: 3 });
    expect(rescaled.labels).toEqual(fit.labels);
    expect(rescaled.centers[0][1] / fit.centers[0][1] / 1e9).toBeCloseTo(1, 12);
    expect(cluster(columns, { method: "kmeans", k: 1 }).withinSS).toBeCloseTo(3 * 299, 9);
  });

  test("excludes a constant column from the fit, but not from the missing-row check", () => {
    const fit = fitKMeans({ year: [null, ...new Array(299).fill(2020)], ...columns }, 3);
    expect(fit.diagnostics).toMatchObject([
      { code: "CONSTANT_COLUMNS", parts: expect.arrayContaining([{ column: "year" }]) },
      { code: "IMPUTABLE_ROWS" },
    ]);
    expect(fit.labels).toEqual(fitKMeans(columns, 3).labels.fill(-1, 0, 1));
    expect(fit.centers.map(([year]) => year)).toEqual([2020, 2020, 2020]);
  });

  test.each([-999_999_999, -3.4e38, -Number.MAX_VALUE])(
    "keeps its clusters next to the sentinel value %d",
    (sentinel) => {
      const fit = fitKMeans([[sentinel, sentinel, sentinel], ...rows], 4);
      expect(fit.centers[0]).toEqual([sentinel, sentinel, sentinel]);
      expect(evaluate(fit.labels, [3, ...truth]).overlap).toBe(0);
      expect(fit.withinSS / fitKMeans(rows, 3).withinSS).toBeCloseTo(1, 9);
    },
  );

  test("is rejected above the column and center limits", () => {
    const createTwoRows = (columnCount) => [
      new Float64Array(columnCount),
      new Float64Array(columnCount).fill(1),
    ];
    expect(() => fitKMeans(createTwoRows(10_001), 2)).toThrow(
      expect.objectContaining({ code: "TOO_MANY_COLUMNS" }),
    );
    expect(() => fitKMeans(createTwoRows(10_000), 201)).toThrow(
      expect.objectContaining({ code: "INVALID_K" }),
    );
  });
});

test("probabilities are those of normals with a shared variance", () => {
  const { model } = fitKMeans({ x: [-3, -1, 1, 3], y: [1, -1, -1, 1] }, 2);
  // The centers are (-2, 0) and (2, 0), and the variance is 1.
  expect(probabilities(model, { x: [0.25], y: [7] })[1]).toBeCloseTo(1 / (1 + Math.exp(-1)), 12);
});

test("progress is monotonic, and its callback can call cluster", () => {
  const { rows, k } = LOCAL_OPTIMUM_CASES["many rows"](1);
  const fractions = [];
  const onProgress = ({ done }) => {
    fractions.push(done);
    fitKMeans(rows.slice(0, 20), 2);
  };
  expect(fitKMeans(rows, k, { onProgress })).toEqual(fitKMeans(rows, k));
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.length).toBeGreaterThan(2);
});
