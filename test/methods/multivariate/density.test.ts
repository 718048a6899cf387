import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  cluster,
  cutTree,
  evaluate,
  NOISE_LABEL,
  parseModel,
  predict,
  probabilities,
} from "../../../src/index.ts";
import { catchInputError, listCodes } from "../../api/assertions.ts";
import { createNoisyBlobs, generateCurves } from "../../support/curves.ts";
import { createSamplers } from "../../support/data.ts";
import { readExampleColumns } from "../../support/reference.ts";

const { cases } = JSON.parse(
  readFileSync(new URL("../../fixtures/reference/density.json", import.meta.url), "utf8"),
);

/** Noise counts as a class of its own. */
const compareLabels = (...labelings) =>
  evaluate(...labelings.map((labels) => Array.from(labels, (label) => label + 2)));
const computeAri = (labels, expected) => compareLabels(labels, expected).ari;
const toRows = (columns) =>
  Array.from(Object.values(columns)[0], (_, row) => Object.values(columns).map((column) => column[row]));
const measureDistance = (a, b) =>
  Math.sqrt(a.reduce((sum, value, index) => sum + (value - b[index]) ** 2, 0));

test.each(cases)(
  "$options on $example matches scikit-learn and SciPy",
  ({ example, options, ...expected }) => {
    const { species, ...columns } = readExampleColumns(example);
    const { labels, strengths, tree, k } = cluster(columns, options);
    // At minSamples > 1, the row that joins two clusters at its core distance is tied between them, as a border row is.
    const maxTiedRows = options.minSamples > 1 || options.method === "dbscan" ? k : 0;
    expect(k).toBe(new Set(expected.labels.filter((label) => label >= 0)).size);
    expect(Math.round(compareLabels(labels, expected.labels).overlap * labels.length)).toBeLessThanOrEqual(
      maxTiedRows,
    );
    if (expected.heights)
      expect([...tree.heights.slice(-20)]).toEqual(
        expected.heights.map((height) => expect.closeTo(height, 9)),
      );
    if (expected.strengths) {
      const differing = strengths.filter(
        (strength, row) => Math.abs(strength - expected.strengths[row]) > 1e-3,
      );
      expect(differing.length).toBeLessThanOrEqual(maxTiedRows);
    }
  },
);

describe("dbscan", () => {
  function runBruteForce(rows, weights, epsilon, minSamples) {
    const distances = rows.map((row) => rows.map((other) => measureDistance(row, other)));
    const neighbors = distances.map((row) => [...row.keys()].filter((other) => row[other] <= epsilon));
    const isCore = neighbors.map((list) => list.reduce((sum, row) => sum + weights[row], 0) >= minSamples);
    const labels = rows.map(() => NOISE_LABEL);
    for (const start of rows.keys()) {
      if (!isCore[start] || labels[start] >= 0) continue;
      const reached = new Set([start]);
      for (const row of reached) {
        labels[row] = start;
        for (const other of neighbors[row]) if (isCore[other]) reached.add(other);
      }
    }
    return neighbors.map((list, row) => {
      const cores = list
        .filter((other) => isCore[other])
        .sort((a, b) => distances[row][a] - distances[row][b]);
      return labels[cores[0]] ?? NOISE_LABEL;
    });
  }

  test.each([
    [1, 0.1, 6],
    [2, 0.5, 5],
    [2, 4, 60],
    [2, 0.3, 1],
    [3, 1.2, 12],
    [9, 2.8, 8],
  ])(
    "equals brute force on %i weighted columns at epsilon %d and minSamples %i",
    (columnCount, epsilon, minSamples) => {
      const rows = toRows(createNoisyBlobs({ rowCount: 500, columnCount, k: 4, noiseFraction: 0.2 }).columns);
      const weights = rows.map((_, row) => [1, 0.5, 2][row % 3]);
      const expected = runBruteForce(rows, weights, epsilon, minSamples);
      const { labels, k } = cluster(rows, { method: "dbscan", epsilon, minSamples, weights });
      expect(k).toBeGreaterThan(1);
      expect(computeAri(labels, expected)).toBe(1);
      expect([...labels].map((label) => label < 0)).toEqual(expected.map((label) => label < 0));
    },
  );

  test("includes a row at exactly epsilon", () => {
    const { labels } = cluster([0, 3, 6, 10, 13, 30], { method: "dbscan", epsilon: 3, minSamples: 2 });
    expect([...labels]).toEqual([0, 0, 0, 1, 1, NOISE_LABEL]);
  });

  test("reports an estimated epsilon that reproduces its labels", () => {
    const { columns, truth } = createNoisyBlobs({ rowCount: 2000, columnCount: 3, k: 5 });
    const fit = cluster(columns, { method: "dbscan" });
    expect(listCodes(fit)).toEqual(["EPSILON_ESTIMATED"]);
    expect(computeAri(fit.labels, truth)).toBeGreaterThan(0.97);
    expect(cluster(columns, { method: "dbscan", ...fit.parameters }).labels).toEqual(fit.labels);
  });

  test("returns no cluster and a model that saves, if every row is noise", () => {
    const fit = cluster(
      [
        [0, 0],
        [5, 1],
        [9, 9],
        [null, 1],
      ],
      { method: "dbscan", epsilon: 1 },
    );
    expect(fit).toMatchObject({ k: 0, noise: 3, missing: 1 });
    expect(listCodes(fit)).toContain("ALL_NOISE");
    expect([
      ...predict(parseModel(JSON.stringify(fit.model)), [
        [0, 0],
        [null, 0],
      ]),
    ]).toEqual([NOISE_LABEL, -1]);
  });
});

describe.each([
  { method: "dbscan", epsilon: 150 },
  { method: "hdbscan", minSize: 20 },
  { method: "hierarchical", linkage: "average", k: 3 },
])("$method with metric haversine", (options) => {
  test("joins rows across the antimeridian and around a pole", () => {
    const { normal, uniform } = createSamplers(2);
    const generators = [
      () => [((360 + 0.4 * normal()) % 360) - 180, 0.4 * normal()],
      () => [360 * uniform() - 180, 90 - 0.8 * uniform()],
      () => [0.4 * normal(), 0.4 * normal()],
    ];
    const truth = Array.from({ length: 300 }, (_, row) => row % 3);
    const { labels } = cluster(
      truth.map((group) => generators[group]()),
      { ...options, metric: "haversine" },
    );
    expect(computeAri(labels, truth)).toBe(1);
  });
});

describe("hdbscan", () => {
  test.each([50, 500, 5000])("finds 4 clusters among %i rows with default options", (rowCount) => {
    const { columns, truth } = createNoisyBlobs({ rowCount, columnCount: 4, k: 4 });
    const fit = cluster(columns, { method: "hdbscan" });
    expect(fit.k).toBe(4);
    expect(computeAri(fit.labels, truth)).toBeGreaterThan(0.9);
  });

  test("with k, labels distant outliers as noise and spends no cluster on them", () => {
    const { columns, truth } = generateCurves("moons", { n: 400, noise: 0.05 });
    const outliers = [
      [40, 40],
      [40, 41],
      [41, 40],
      [-30, 5],
    ];
    const fit = cluster([...toRows(columns), ...outliers], { method: "hdbscan", k: 2, standardize: false });
    expect(computeAri(fit.labels, [...truth, ...outliers.map(() => NOISE_LABEL)])).toBe(1);
  });

  test("returns one cluster by default, but only noise with minSize, if the tree never splits", () => {
    const values = Array.from({ length: 60 }, (_, row) => row ** 2);
    const diagnostics = [{ code: "NO_CLUSTERS" }];
    expect(cluster(values, { method: "hdbscan" })).toMatchObject({ k: 1, noise: 0, diagnostics });
    expect(cluster(values, { method: "hdbscan", minSize: 5 })).toMatchObject({
      k: 0,
      noise: 60,
      diagnostics,
    });
  });

  test("finds no cluster in the tied distances of a regular grid", () => {
    const rows = Array.from({ length: 900 }, (_, row) => [row % 30, Math.floor(row / 30)]);
    expect(cluster(rows, { method: "hdbscan" }).k).toBe(1);
  });

  test("probabilities are membership strengths, which decrease toward the edge and are 0 for noise", () => {
    const { normal } = createSamplers(3);
    const rows = Array.from({ length: 2000 }, (_, row) => [20 * (row % 2) + normal(), normal()]);
    const { model } = cluster(rows, { method: "hdbscan", standardize: false });
    const [center, other, edge, , ...noise] = probabilities(model, [
      [0, 0],
      [2, 0],
      [10, 50],
    ]);
    expect([center > 0.9, edge > 0, edge < 0.7, other, ...noise]).toEqual([true, true, true, 0, 0, 0]);
  });

  test("treats weights as copies in minSize and minSamples", () => {
    const rows = toRows(
      createNoisyBlobs({ rowCount: 200, columnCount: 2, k: 4, noiseFraction: 0.3 }).columns,
    );
    const options = { method: "hdbscan", standardize: false };
    const weighted = cluster(rows, { ...options, minSize: 30, minSamples: 12, weights: rows.map(() => 3) });
    expect(weighted.labels).toEqual(cluster(rows, { ...options, minSize: 10, minSamples: 4 }).labels);
  });
});

describe("hierarchical", () => {
  const rows = toRows(createNoisyBlobs({ rowCount: 30, columnCount: 3, k: 3, noiseFraction: 0.5 }).columns);
  const weights = rows.map((_, row) => 1 + (row % 3));
  const copies = rows.flatMap((row, index) => new Array(weights[index]).fill(row));
  const listDistances = (a, b) => a.flatMap((row) => b.map((other) => measureDistance(row, other)));
  const computeMean = (group) =>
    group[0].map((_, j) => group.reduce((sum, row) => sum + row[j], 0) / group.length);
  const LINKAGES = {
    single: (a, b) => Math.min(...listDistances(a, b)),
    complete: (a, b) => Math.max(...listDistances(a, b)),
    average: (a, b) => listDistances(a, b).reduce((sum, distance) => sum + distance) / a.length / b.length,
    ward: (a, b) =>
      Math.sqrt((2 * a.length * b.length) / (a.length + b.length)) *
      measureDistance(computeMean(a), computeMean(b)),
  };

  test.each(Object.keys(LINKAGES))("%s linkage with weights equals its definition on copies", (linkage) => {
    const groups = [...Map.groupBy(copies, (row) => row).values()];
    const expected = [];
    while (groups.length > 1) {
      const [height, first, second] = groups
        .flatMap((a, i) => groups.slice(0, i).map((b, j) => [LINKAGES[linkage](a, b), j, i]))
        .reduce((best, pair) => (pair[0] < best[0] ? pair : best));
      groups[first].push(...groups.splice(second, 1)[0]);
      expected.push([expect.closeTo(height, 9), groups[first].length]);
    }
    const { tree } = cluster(rows, { method: "hierarchical", linkage, weights, standardize: false });
    expect(Array.from(tree.heights, (height, merge) => [height, tree.sizes[merge]])).toEqual(expected);
  });

  test("cutTree gives the partition of a new fit, by k or by height", () => {
    const data = [...rows, [null, 0, 0], rows[0], [1, 2, 3]];
    const options = { method: "hierarchical", weights: [...weights, 1, 1, 0] };
    const { tree } = cluster(data, { ...options, k: 2 });
    const labels = cutTree(tree, { k: 9 });
    expect(computeAri(labels, cluster(data, { ...options, k: 9 }).labels)).toBe(1);
    expect([labels[0], labels[30], labels[31]]).toEqual([0, -1, 0]);
    expect(cutTree(tree, { height: tree.heights.at(-9) })).toEqual(labels);
    expect(Math.max(...cutTree(tree, { k: 500 }))).toBe(29);
  });

  test.each(Object.keys(LINKAGES))(
    "%s linkage on one column cuts between the clusters of its tree",
    (linkage) => {
      const values = rows.map(([value]) => value);
      const { cuts, labels, tree } = cluster(values, { method: "hierarchical", linkage, k: 6 });
      expect([...labels]).toEqual(values.map((value) => cuts.filter((cut) => cut <= value).length));
      expect(computeAri(labels, cutTree(tree, { k: 6 }))).toBe(1);
    },
  );

  test("cutTree rejects a missing tree and ambiguous options", () => {
    const { tree } = cluster(rows, { method: "hierarchical" });
    expect(catchInputError(() => cutTree(cluster(rows, { method: "kmeans" }).tree, { k: 2 })).code).toBe(
      "INVALID_TREE",
    );
    for (const options of [{}, { k: 2, height: 1 }, { k: 0 }])
      expect(catchInputError(() => cutTree(tree, options)).code).toBe("INVALID_OPTION");
  });
});

describe.each([
  { method: "hdbscan", minSize: 5 },
  { method: "dbscan" },
  { method: "hierarchical", k: 12 },
  { method: "spectral", k: 3 },
  { method: "kernel", k: 3 },
])("the model of $method", (options) => {
  const { species, ...penguins } = readExampleColumns("penguins");
  const uniform = createNoisyBlobs({ rowCount: 500, columnCount: 2, k: 1, noiseFraction: 1 }).columns;

  test.each([
    ["penguins", penguins],
    ["uniform noise", uniform],
  ])("of %s holds no row, and predicts at least 0.97 of the labels", (_, columns) => {
    const { model, labels, sizes } = cluster(columns, options);
    const { origins, factors } = model.scaling;
    const rows = toRows(columns).map((row) => row.map((value, j) => (value - origins[j]) * factors[j]));
    const landmarks = model.landmarks.filter((_, index) => sizes[model.clusters[index]] > 1);
    expect(landmarks.filter((landmark) => rows.some((row) => measureDistance(row, landmark) < 1e-9))).toEqual(
      [],
    );
    expect(landmarks.length).toBeLessThanOrEqual(rows.length / 3);
    const matches = predict(model, columns).filter((label, row) => label === labels[row]);
    expect(matches.length / labels.length).toBeGreaterThanOrEqual(0.97);
  });
});
