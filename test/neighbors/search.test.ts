import { minIndex, range } from "d3-array";
import { describe, expect, onTestFinished, test } from "vitest";
import { runBlocks, setBlockExecutor } from "../../src/kernels/block-tasks.ts";
import { computeSquaredDistance } from "../../src/math/dense-matrix.ts";
import { cutSpanningTree } from "../../src/neighbors/cut-spanning-tree.ts";
import { buildKdTree } from "../../src/neighbors/kd-tree.ts";
import { findNearestNeighbors } from "../../src/neighbors/nearest-neighbors.ts";
import { createNearestPointFinder } from "../../src/neighbors/nearest-points.ts";
import { buildSpanningTree } from "../../src/neighbors/spanning-tree.ts";
import { createSamplers } from "../support/data.ts";

const GENERATORS = {
  clusters: ({ normal }, row) => normal() + 12 * (row % 3),
  ties: ({ uniform }) => Math.floor(3 * uniform()),
  "far offsets": ({ normal }, row) => normal() + 1e9 * (row % 2),
  "values beyond f32": ({ normal }, row) => normal() * [1e-40, 1, 1e60][row % 3],
};

function createMatrix(kind, rowCount, columnCount) {
  const samplers = createSamplers(rowCount + columnCount);
  const values = new Float64Array(rowCount * columnCount).map((_, index) =>
    GENERATORS[kind](samplers, Math.floor(index / columnCount)),
  );
  return { values, rowCount, columnCount };
}

function computeDistanceMatrix({ values, rowCount, columnCount }) {
  return Array.from({ length: rowCount }, (_, row) =>
    new Float64Array(rowCount).map((_, other) =>
      computeSquaredDistance(values, row, values, other, columnCount),
    ),
  );
}

function computeCoreDistances(distances, weights, minSamples) {
  return distances.map((row) => {
    let weight = 0;
    const order = [...row.keys()].sort((a, b) => row[a] - row[b]);
    for (const other of order) {
      weight += weights?.[other] ?? 1;
      if (weight >= minSamples) return row[other];
    }
    return row[order.at(-1)];
  });
}

function runPrim(rowCount, getLength) {
  const gaps = new Map(Array.from({ length: rowCount - 1 }, (_, row) => [row + 1, Number.POSITIVE_INFINITY]));
  const lengths = [];
  for (let added = 0; gaps.size > 0; gaps.delete(added)) {
    for (const [row, gap] of gaps) gaps.set(row, Math.min(gap, getLength(added, row)));
    added = [...gaps].reduce((best, entry) => (entry[1] < best[1] ? entry : best))[0];
    lengths.push(gaps.get(added));
  }
  return lengths.sort((a, b) => a - b);
}

describe.each(Object.keys(GENERATORS))("on %s", (kind) => {
  describe.each([
    [1, 2],
    [2, 1],
    [130, 1],
    [201, 2],
    [150, 3],
    [150, 7],
    [140, 40],
  ])("of %i x %i", (rowCount, columnCount) => {
    const matrix = createMatrix(kind, rowCount, columnCount);
    const distances = computeDistanceMatrix(matrix);

    test("findNearestNeighbors equals brute force", () => {
      const { count, indices, squaredDistances } = findNearestNeighbors(buildKdTree(matrix), 20);
      const expected = distances.flatMap((row) => [...row.toSorted().subarray(1, 21)]);
      expect([...squaredDistances]).toEqual(expected);
      expect(Array.from(indices, (other, index) => distances[Math.floor(index / count)][other])).toEqual(
        expected,
      );
      expect(indices.some((other, index) => other === Math.floor(index / count))).toBe(false);
    });

    test.each([
      [1, false],
      [5, false],
      [18, true],
    ])(
      "buildSpanningTree equals Prim's algorithm at minSamples %i (weighted: %s)",
      (minSamples, isWeighted) => {
        const weights = isWeighted
          ? new Float64Array(rowCount).map((_, row) => [0.25, 1, 2, 0.5, 30][row % 5])
          : undefined;
        const cores = computeCoreDistances(distances, weights, minSamples);
        const getLength = (a, b) => Math.sqrt(Math.max(distances[a][b], cores[a], cores[b]));
        const tree = buildSpanningTree(buildKdTree({ ...matrix, weights }), minSamples);
        expect([...tree.coreDistances]).toEqual(cores.map(Math.sqrt));
        expect([...tree.lengths]).toEqual(runPrim(rowCount, getLength));
        expect(Array.from(tree.from, (row, edge) => getLength(row, tree.to[edge]))).toEqual([
          ...tree.lengths,
        ]);
      },
    );
  });
});

test("searches give identical results if blocks run in reverse order on cloned input", () => {
  const runSearches = () => {
    const tree = buildKdTree(createMatrix("clusters", 3500, 2));
    return [findNearestNeighbors(tree, 3).indices, buildSpanningTree(tree, 4).to].map(String);
  };
  const expected = runSearches();
  onTestFinished(() => setBlockExecutor(undefined));
  setBlockExecutor((name, input, blockCount) => {
    for (let block = blockCount - 1; block >= 0; block--) runBlocks(name, structuredClone(input), [block]);
  });
  expect(runSearches()).toEqual(expected);
});

test("buildSpanningTree joins consecutive values across blocks of one sorted column", () => {
  const values = createMatrix("clusters", 5000, 1).values.sort();
  const { lengths } = buildSpanningTree(buildKdTree({ values, rowCount: 5000, columnCount: 1 }), 1);
  expect(lengths).toEqual(
    values
      .slice(1)
      .map((value, row) => value - values[row])
      .sort(),
  );
});

test("cutSpanningTree skips edges that isolate less than minSize", () => {
  const values = Float64Array.of(-900, -890, 0, 1, 2, 3, 4, 20, 21, 22, 23, 50, 51, 52, 53, 54);
  const tree = buildSpanningTree(buildKdTree({ values, rowCount: values.length, columnCount: 1 }), 1);
  expect(cutSpanningTree(tree, 2, 4).labels.join("")).toBe("0000000000011111");
  expect(cutSpanningTree(tree, 9, 4)).toMatchObject({ k: 3, labels: Int32Array.from("0000000111122222") });
});

test("findNearestPoints returns the first of the nearest points, with a k-d tree as with a scan", () => {
  const { uniform } = createSamplers(1);
  const drawValues = (length) => new Float64Array(length).map(() => Math.floor(60 * uniform()));
  const queries = { values: drawValues(400), rowCount: 200, columnCount: 2 };
  for (const rowCount of [100, 2000]) {
    const values = drawValues(2 * rowCount);
    const expected = Int32Array.from({ length: 200 }, (_, row) =>
      minIndex(range(rowCount), (point) => computeSquaredDistance(queries.values, row, values, point, 2)),
    );
    expect(createNearestPointFinder(queries)({ values, rowCount, columnCount: 2 })).toEqual(expected);
  }
});
