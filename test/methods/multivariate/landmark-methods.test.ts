import { describe, expect, test } from "vitest";
import { cluster, evaluate, parseModel, predict, probabilities, separability } from "../../../src/index.ts";
import { decomposeSymmetric } from "../../../src/math/matrix.ts";
import { buildAffinityGraph } from "../../../src/neighbors/affinity-graph.ts";
import { computeSmallestEigenpairs } from "../../../src/neighbors/eigenpairs.ts";
import { buildNeighborIndex, listNeighbors } from "../../../src/neighbors/neighbor-index.ts";
import { generateCurves } from "../../support/curves.ts";
import { createBlobs, createSamplers, THREE_GROUPS, THREE_GROUPS_LABELS } from "../../support/data.ts";
import { readExampleColumns } from "../../support/reference.ts";

const computeAri = ({ columns, truth }, options) => evaluate(cluster(columns, options).labels, truth).ari;
const toRows = (columns) => [...columns.x].map((x, row) => [x, columns.y[row]]);

describe.each(["kernel", "spectral"])("%s", (method) => {
  test.each([
    ["rings", { n: 100, noise: 0.02, even: true }],
    ["rings", { n: 500, noise: 0.05 }],
    ["rings", { n: 600, noise: 0.06, k: 3, inner: 0.3 }],
    ["moons", { n: 300, noise: 0.06 }],
    ["moons", { n: 3000, noise: 0.1 }],
    ["spirals", { n: 600, noise: 0.01 }],
  ])("separates %s of %j", (shape, options) => {
    expect(
      computeAri(generateCurves(shape, { ...options, seed: 101 }), { method, k: options.k ?? 2 }),
    ).toBeGreaterThan(0.95);
  });

  test("separates convex clusters", () => {
    expect([...cluster(THREE_GROUPS, { method, k: 3 }).labels]).toEqual(THREE_GROUPS_LABELS);
    expect(computeAri(createBlobs({ n: 400, d: 12, k: 7, spread: 3 }), { method, k: 7 })).toBeGreaterThan(
      0.99,
    );
  });

  test("matches the accuracy of k-means on iris", () => {
    const { species, ...columns } = readExampleColumns("iris");
    expect(computeAri({ columns, truth: species }, { method, k: 3 })).toBeGreaterThan(0.6);
  });

  test("separates rings with weights, missing rows and ties, where one has far fewer rows", () => {
    const { columns, truth } = generateCurves("rings", { n: 4000, noise: 0.04, inner: 0.4 });
    const x = columns.x.map((value, row) =>
      truth[row] === 1 && row > 600 ? Number.NaN : Math.round(50 * value),
    );
    const y = columns.y.map((value) => Math.round(50 * value));
    const weights = Array.from(truth, (_, row) => row % 3);
    const { labels, missing } = cluster({ x, y }, { method, k: 2, weights });
    expect(missing).toBe(1700);
    expect(evaluate(labels.subarray(0, 600), truth.subarray(0, 600)).ari).toBe(1);
  });

  test("merges the nearest components if there are more than k", () => {
    const values = [0, 100, 200, 5000, 5100].flatMap((start) =>
      Array.from({ length: 40 }, (_, i) => start + i / 40),
    );
    expect(cluster(values, { method, k: 2 }).sizes).toEqual([120, 80]);
  });

  test("labels new rows from a saved model whose size does not grow with the data", () => {
    const { columns } = generateCurves("rings", { n: 40_000, noise: 0.05 });
    const fit = cluster(columns, { method, k: 2 });
    const saved = JSON.stringify(fit.model);
    expect(saved.length).toBeLessThan(50_000);
    const model = parseModel(saved);
    expect(predict(model, columns)).toEqual(fit.labels);

    const fresh = generateCurves("rings", { n: 500, noise: 0.05, seed: 2 });
    const labels = predict(model, fresh.columns);
    expect(evaluate(labels, fresh.truth).ari).toBeGreaterThan(0.99);
    const posteriors = probabilities(model, fresh.columns);
    expect(labels.every((label, row) => posteriors[2 * row + label] > 0.5)).toBe(true);
  });

  test("finds rare values that its sample misses", () => {
    const values = new Float64Array(300_000);
    values.set([5, 9], 777);
    expect(cluster(values, { method, k: 4 })).toMatchObject({
      sizes: [299_998, 1, 1],
      diagnostics: [{ code: "K_REDUCED" }],
    });
  });

  test("returns intervals and their cuts on one column", () => {
    const { normal } = createSamplers(5);
    for (const k of [2, 5, 12, 30]) {
      const values = Array.from(
        { length: 300 },
        () => Math.round(10 * Math.exp(2 * normal())) * Math.sign(normal()),
      );
      const { cuts, ranges, labels } = cluster(values, { method, k });
      expect(ranges).toHaveLength(k);
      expect([...labels]).toEqual(values.map((value) => cuts.filter((cut) => cut <= value).length));
    }
  });

  test("rejects k above 100", () => {
    const values = Array.from({ length: 200 }, (_, row) => row);
    for (const k of [101, 1000])
      expect(() => cluster(values, { method, k })).toThrow(expect.objectContaining({ code: "INVALID_K" }));
  });
});

test.each([
  { k: 2 },
  { k: 4 },
  { clusters: [0, 1] },
  { landmarks: [[0], [1], [2]] },
  { sd: 0 },
  { radii: [1] },
  { radii: [1, 1, -1] },
  { strengths: [1, 1, 2] },
])("parseModel rejects a landmarks model with %j", (change) => {
  const { model } = cluster(
    THREE_GROUPS.map((x) => [x, x]),
    { method: "spectral", k: 3 },
  );
  expect(parseModel(model).landmarks).toHaveLength(3);
  expect(() => parseModel({ ...model, ...change })).toThrow(
    expect.objectContaining({ code: "INVALID_MODEL" }),
  );
});

test.each(["fuzzy", "kernel", "spectral"])(
  "%s excludes a constant column, and reports increasing progress",
  (method) => {
    const { columns } = generateCurves("moons", { n: 200, noise: 0.05 });
    const fractions = [];
    const onProgress = ({ done }) => fractions.push(done);
    const fit = cluster({ same: new Array(200).fill(7), ...columns }, { method, k: 2, onProgress });
    expect(fit.labels).toEqual(cluster(columns, { method, k: 2 }).labels);
    expect(fit.diagnostics).toMatchObject([{ code: "CONSTANT_COLUMNS" }]);
    expect(new Set(fractions).size).toBeGreaterThan(3);
    expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  },
);

test.each(["fuzzy", "kernel", "spectral"])("%s measures one column in the data's units", (method) => {
  expect(cluster(THREE_GROUPS, { method, k: 3 }).withinSS).toBeCloseTo(4.5, 12);
});

test("listNeighbors includes the neighbors that tie with the last requested one", () => {
  const values = new Float64Array(200).map(
    (_, index) => 0.1 * (index % 2 ? (index >> 1) % 10 : Math.floor(index / 20)),
  );
  const index = buildNeighborIndex({ values, rowCount: 100, columnCount: 2, weights: new Float64Array(100) });
  expect([1, 4, 5, 13].map((count) => listNeighbors(index, 55, count).indices.length)).toEqual([4, 4, 8, 20]);
});

test.each([undefined, 40, 900])(
  "kernel leaves each row nearest to its own mean in feature space, at bandwidth %s",
  (bandwidth) => {
    const rows = toRows(generateCurves("rings", { n: 120, noise: 0.04, even: true }).columns).map((row) =>
      row.map((x) => 100 * x),
    );
    const { labels, parameters } = cluster(rows, { method: "kernel", k: 2, standardize: false, bandwidth });
    expect(parameters.bandwidth).toBe(bandwidth ?? parameters.bandwidth);
    const computeKernel = ([x, y], [u, v]) =>
      Math.exp(-((x - u) ** 2 + (y - v) ** 2) / 2 / parameters.bandwidth ** 2);
    const computeMean = (items, term) => items.reduce((sum, item) => sum + term(item), 0) / items.length;
    const distances = [0, 1].map((label) => {
      const members = rows.filter((_, row) => labels[row] === label);
      const computeMeanKernel = (row) => computeMean(members, (member) => computeKernel(row, member));
      const squared = computeMean(members, computeMeanKernel);
      return rows.map((row) => squared - 2 * computeMeanKernel(row));
    });
    expect(rows.map((_, row) => Number(distances[1][row] < distances[0][row]))).toEqual([...labels]);
  },
);

test.each([1e6, 1e300])("kernel at the bandwidth %s has a linear boundary, as k-means does", (bandwidth) => {
  const { columns } = generateCurves("rings", { n: 200, noise: 0.03 });
  const { labels } = cluster(columns, { method: "kernel", k: 2, bandwidth });
  expect(separability(columns, labels).separable).toBe(true);
});

test("spectral uses the option neighbors", () => {
  const rings = generateCurves("rings", { n: 400, noise: 0.06, even: true });
  expect(computeAri(rings, { method: "spectral", k: 2, neighbors: 8 })).toBe(1);
  expect(computeAri(rings, { method: "spectral", k: 2, neighbors: 150 })).toBeLessThan(0.5);
  expect(cluster(THREE_GROUPS, { method: "spectral", k: 2, neighbors: 50 }).parameters).toEqual({
    neighbors: 7,
  });
});

test("the sparse solver finds the smallest eigenvalues of the dense Laplacian", () => {
  const count = 90;
  const values = new Float64Array(toRows(generateCurves("moons", { n: count, noise: 0.1 }).columns).flat());
  const weights = new Float64Array(count).map(createSamplers(3).uniform);
  const graph = buildAffinityGraph(buildNeighborIndex({ values, rowCount: count, columnCount: 2, weights }), {
    neighbors: 8,
  });
  const dense = new Float64Array(count * count).map((_, index) => Number(index % (count + 1) === 0));
  for (const { from, to, weight } of graph.edges)
    dense[Math.max(from, to) * count + Math.min(from, to)] -=
      weight / Math.sqrt(graph.degrees[from] * graph.degrees[to]);
  const expected = decomposeSymmetric(dense, count).values.toReversed().slice(0, 4);
  const actual = computeSmallestEigenpairs(graph, 4, createSamplers(4).uniform).values.slice(0, 4);
  expect(actual).toEqual(expected.map((value) => expect.closeTo(value, 7)));
});
