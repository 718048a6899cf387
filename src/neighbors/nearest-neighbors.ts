import { allocateOutput, defineBlockTask, shareInput } from "../kernels/block-tasks.ts";
import type { KdTree } from "./kd-tree.ts";
import { countLeafBlocks, type LeafVisitor, type QueryLeaf, searchBlocks } from "./leaf-search.ts";

/** For each row, its `count` nearest other rows, nearest first. Ties are broken arbitrarily. */
export interface NearestNeighbors {
  count: number;
  indices: Int32Array;
  squaredDistances: Float64Array;
}

/** The smallest ball around each row that holds a given weight, the row's own included. Rows are in tree order. */
export interface CoreNeighborhoods {
  squaredRadii: Float64Array;
  /** For each row, up to `count` other rows in its ball, in no order, padded with -1. */
  indices: Int32Array;
  count: number;
}

/** Bounds the memory of `CoreNeighborhoods` for any `minSamples`. */
const MAX_STORED_NEIGHBORS = 12;
/** Sums of fractional weights within this relative error of a threshold reach it. */
export const WEIGHT_TOLERANCE = 1e-9;

interface NeighborTask extends NearestNeighbors {
  tree: KdTree;
  /** For each row in tree order, its position in the output, or -1 to skip it. */
  positions: Int32Array;
}

const runNeighborBlocks = /* @__PURE__ */ defineBlockTask<NeighborTask>(
  "nearest-neighbors",
  ({ tree, positions, count, indices, squaredDistances }, blocks) => {
    const writeNeighbors = (row: number, heap: NeighborHeap): void => {
      for (const offset = positions[row] * count; heap.size > 0; heap.removeFarthest()) {
        indices[offset + heap.size - 1] = tree.order[heap.rows[0]];
        squaredDistances[offset + heap.size - 1] = heap.distances[0];
      }
    };
    searchBlocks(tree, blocks, (leaf) => {
      const visitor = createNeighborVisitor(leaf, undefined, count + 1, writeNeighbors);
      const startQuery = (row: number): void => {
        if (positions[row] < 0) leaf.radii[row - leaf.firstRow] = 0;
        else visitor.startQuery(row);
      };
      return { ...visitor, startQuery };
    });
  },
);

const runCoreBlocks = /* @__PURE__ */ defineBlockTask<
  { tree: KdTree; minSamples: number } & CoreNeighborhoods
>("core-neighborhoods", ({ tree, minSamples, squaredRadii, indices, count }, blocks) => {
  const writeNeighborhood = (row: number, { size, rows, distances }: NeighborHeap): void => {
    if (size > 0) squaredRadii[row] = distances[0];
    const storedCount = Math.min(size, count);
    for (let index = 0; index < storedCount; index++) indices[row * count + index] = rows[size - 1 - index];
  };
  searchBlocks(tree, blocks, (leaf) =>
    createNeighborVisitor(leaf, tree.weights, minSamples, writeNeighborhood),
  );
});

/**
 * The exact nearest neighbors of every row, or of the distinct `queryRows`, by input index. Weights are ignored, and
 * `count` is limited to `rowCount - 1`.
 */
export function findNearestNeighbors(
  tree: KdTree,
  requestedCount: number,
  queryRows?: readonly number[],
): NearestNeighbors {
  const count = Math.min(requestedCount, tree.rowCount - 1);
  let positions = tree.order;
  if (queryRows) {
    const inputPositions = new Int32Array(tree.rowCount).fill(-1);
    for (const [position, row] of queryRows.entries()) inputPositions[row] = position;
    positions = shareInput(tree.order.map((row) => inputPositions[row]));
  }
  const indices = allocateOutput<Int32Array>(Int32Array, (queryRows?.length ?? tree.rowCount) * count);
  const squaredDistances = allocateOutput<Float64Array>(Float64Array, indices.length);
  runNeighborBlocks({ tree, positions, count, indices, squaredDistances }, countLeafBlocks(tree));
  return { count, indices, squaredDistances };
}

/** A ball that cannot hold `minSamples` extends to the farthest row. */
export function findCoreNeighborhoods(tree: KdTree, minSamples: number): CoreNeighborhoods {
  const count = tree.weights
    ? MAX_STORED_NEIGHBORS
    : Math.min(Math.ceil(minSamples) - 1, MAX_STORED_NEIGHBORS);
  const squaredRadii = allocateOutput<Float64Array>(Float64Array, tree.rowCount);
  const indices = allocateOutput<Int32Array>(Int32Array, tree.rowCount * count).fill(-1);
  runCoreBlocks({ tree, minSamples, squaredRadii, indices, count }, countLeafBlocks(tree));
  return { squaredRadii, indices, count };
}

/** A binary max-heap of rows by squared distance. */
class NeighborHeap {
  rows = new Int32Array(16);
  distances = new Float64Array(16);
  size = 0;

  add(row: number, distance: number): void {
    if (this.size === this.rows.length) {
      this.rows = new Int32Array(this.rows.buffer.transfer(8 * this.size));
      this.distances = new Float64Array(this.distances.buffer.transfer(16 * this.size));
    }
    const { rows, distances } = this;
    let index = this.size++;
    for (
      let parent = (index - 1) >> 1;
      index > 0 && distances[parent] < distance;
      parent = (index - 1) >> 1
    ) {
      rows[index] = rows[parent];
      distances[index] = distances[parent];
      index = parent;
    }
    rows[index] = row;
    distances[index] = distance;
  }

  replaceFarthest(row: number, distance: number): void {
    const { rows, distances, size } = this;
    let index = 0;
    for (let child = 1; child < size; child = 2 * index + 1) {
      if (child + 1 < size) child += +(distances[child + 1] > distances[child]);
      if (distances[child] <= distance) break;
      rows[index] = rows[child];
      distances[index] = distances[child];
      index = child;
    }
    rows[index] = row;
    distances[index] = distance;
  }

  removeFarthest(): void {
    this.size--;
    this.replaceFarthest(this.rows[this.size], this.distances[this.size]);
  }
}

/** Collects the fewest nearest rows that, with the query, weigh at least `minWeight`. */
function createNeighborVisitor(
  leaf: QueryLeaf,
  weights: Float64Array | undefined,
  minWeight: number,
  onResult: (row: number, heap: NeighborHeap) => void,
): LeafVisitor {
  const { radii } = leaf;
  const heaps = Array.from(radii, () => new NeighborHeap());
  // The weight of each query and its heap, less `minWeight`.
  const surpluses = new Float64Array(radii.length);
  // Capped, since a weight far above `minWeight` would round the others out of the running sum.
  const getWeight = (row: number): number => (weights ? Math.min(weights[row], 2 * minWeight) : 1);
  return {
    startQuery(row) {
      const query = row - leaf.firstRow;
      heaps[query].size = 0;
      surpluses[query] = getWeight(row) - minWeight * (1 - WEIGHT_TOLERANCE);
      radii[query] = surpluses[query] < 0 ? Number.POSITIVE_INFINITY : 0;
    },
    visitPair(row, other) {
      if (row === other) return;
      const query = row - leaf.firstRow;
      const heap = heaps[query];
      if (!weights && surpluses[query] >= 0) heap.replaceFarthest(other, leaf.squaredDistance);
      else {
        heap.add(other, leaf.squaredDistance);
        surpluses[query] += getWeight(other);
        for (; surpluses[query] >= getWeight(heap.rows[0]); heap.removeFarthest())
          surpluses[query] -= getWeight(heap.rows[0]);
      }
      if (surpluses[query] >= 0) radii[query] = heap.distances[0];
    },
    finishQuery: (row) => onResult(row, heaps[row - leaf.firstRow]),
  };
}
