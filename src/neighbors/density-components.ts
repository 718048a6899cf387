// DBSCAN (Ester, Kriegel, Sander and Xu 1996) as three range searches that stop early and store no neighbor list,
// so that memory is linear, and time nearly so, at any radius.
import { allocateOutput, defineBlockTask } from "../kernels/block-tasks.ts";
import { sumValues } from "../math/dense-matrix.ts";
import { type KdTree, reduceNodes } from "./kd-tree.ts";
import { countLeafBlocks, type LeafVisitor, type QueryLeaf, searchBlocks } from "./leaf-search.ts";
import { WEIGHT_TOLERANCE } from "./nearest-neighbors.ts";
import { UnionFind } from "./union-find.ts";

/** Each row's cluster, by input index, or -1 for noise. */
export interface DensityComponents {
  k: number;
  labels: Int32Array;
}

/** The state of the searches. Rows are in tree order. */
interface DensityState {
  tree: KdTree;
  /** Exclusive, and squared. */
  radius: number;
  minWeight: number;
  /** For a core row, itself; for a border row, its nearest core row; otherwise -1. */
  cores: Int32Array;
  /** For each node, one of its core rows, or -1. */
  nodeCores: Int32Array;
}

const runCoreBlocks = /* @__PURE__ */ defineBlockTask<DensityState>("dbscan-cores", (state, blocks) =>
  searchBlocks(state.tree, blocks, (leaf) => createCoreVisitor(leaf, state)),
);

const runBorderBlocks = /* @__PURE__ */ defineBlockTask<DensityState>("dbscan-borders", (state, blocks) =>
  searchBlocks(state.tree, blocks, (leaf) => createBorderVisitor(leaf, state)),
);

/**
 * A core row has a weight of at least `minSamples` within `epsilon`, its own included. Core rows within `epsilon`
 * of each other share a cluster. Any other row joins the nearest core row within `epsilon`, or is noise.
 */
export function findDensityComponents(tree: KdTree, epsilon: number, minSamples: number): DensityComponents {
  const { rowCount, order } = tree;
  const cores = allocateOutput<Int32Array>(Int32Array, rowCount).fill(-1);
  const nodeCores = allocateOutput<Int32Array>(Int32Array, 2 * tree.leafCount - 1);
  // The margin keeps a distance of exactly `epsilon` inside after the rounding of scaled coordinates.
  const radius = Math.max(epsilon * epsilon * (1 + 1e-11), Number.MIN_VALUE);
  const state = { tree, radius, minWeight: minSamples * (1 - WEIGHT_TOLERANCE), cores, nodeCores };
  const blockCount = countLeafBlocks(tree);
  const sets = new UnionFind(rowCount);
  connectDenseLeaves(state, sets, 0, 0, tree.leafCount);
  runCoreBlocks(state, blockCount);
  const findCore = (start: number, end: number): number => {
    for (let row = start; row < end; row++) if (cores[row] >= 0) return row;
    return -1;
  };
  reduceNodes(tree, nodeCores, findCore, Math.max);
  searchBlocks(tree, new Array(blockCount).keys(), (leaf) => createConnectionVisitor(leaf, state, sets));
  runBorderBlocks(state, blockCount);

  const labels = new Int32Array(rowCount).fill(-1);
  const rootLabels = new Int32Array(rowCount).fill(-1);
  let k = 0;
  for (let row = 0; row < rowCount; row++) {
    if (cores[row] < 0) continue;
    const root = sets.findRoot(cores[row]);
    if (rootLabels[root] < 0) rootLabels[root] = k++;
    labels[order[row]] = rootLabels[root];
  }
  return { k, labels };
}

/** The rows of a leaf whose diameter is within the radius need no search if together they are heavy enough. */
function connectDenseLeaves(
  state: DensityState,
  sets: UnionFind,
  node: number,
  firstLeaf: number,
  leafCount: number,
): void {
  if (leafCount > 1) {
    const half = leafCount >> 1;
    connectDenseLeaves(state, sets, node + 1, firstLeaf, half);
    connectDenseLeaves(state, sets, node + 2 * half, firstLeaf + half, leafCount - half);
    return;
  }
  const { boxes, columnCount, leafSize, rowCount, weights } = state.tree;
  let squaredDiameter = 0;
  for (let index = 2 * node * columnCount; index < 2 * (node + 1) * columnCount; index += 2)
    squaredDiameter += (boxes[index + 1] - boxes[index]) ** 2;
  const start = firstLeaf * leafSize;
  const end = Math.min(start + leafSize, rowCount);
  if (squaredDiameter >= state.radius) return;
  if ((weights ? sumValues(weights.subarray(start, end)) : end - start) < state.minWeight) return;
  for (let row = start; row < end; row++) {
    state.cores[row] = row;
    sets.mergeSets(start, row);
  }
}

/** Marks the other core rows. */
function createCoreVisitor(leaf: QueryLeaf, { tree, radius, minWeight, cores }: DensityState): LeafVisitor {
  const { weights } = tree;
  // The weight that each query still lacks.
  const deficits = new Float64Array(tree.leafSize);
  return {
    startQuery(row) {
      deficits[row - leaf.firstRow] = minWeight;
      leaf.radii[row - leaf.firstRow] = cores[row] < 0 ? radius : 0;
    },
    visitPair(row, other) {
      const query = row - leaf.firstRow;
      deficits[query] -= weights ? weights[other] : 1;
      if (deficits[query] > 0) return;
      cores[row] = row;
      leaf.radii[query] = 0;
    },
  };
}

/** Merges each core row with the earlier ones in its radius. It skips the nodes that are in the query's set already. */
function createConnectionVisitor(leaf: QueryLeaf, state: DensityState, sets: UnionFind): LeafVisitor {
  const { tree, radius, cores, nodeCores } = state;
  // Whether all core rows of a node are known to be in one set.
  const isConnected = new Uint8Array(nodeCores.length).map((_, node) => Number(nodeCores[node] < 0));
  const areConnected = (row: number, other: number): boolean =>
    row < 0 || other < 0 || sets.findRoot(row) === sets.findRoot(other);
  const testNode = (node: number, start: number, leafCount: number): boolean => {
    if (leafCount > 1) {
      const right = node + 2 * (leafCount >> 1);
      return (
        isConnected[node + 1] + isConnected[right] === 2 &&
        areConnected(nodeCores[node + 1], nodeCores[right])
      );
    }
    const end = Math.min(start + tree.leafSize, cores.length);
    for (let row = start; row < end; row++) if (!areConnected(cores[row], nodeCores[node])) return false;
    return true;
  };
  const skipsNode = (row: number, node: number): boolean =>
    isConnected[node] === 1 && areConnected(row, nodeCores[node]);
  return {
    startQuery(row) {
      leaf.radii[row - leaf.firstRow] = cores[row] < 0 ? 0 : radius;
    },
    enterNode(node, firstLeaf, leafCount) {
      const start = firstLeaf * tree.leafSize;
      if (start > leaf.firstRow || nodeCores[node] < 0) return false;
      isConnected[node] ||= Number(testNode(node, start, leafCount));
      return !(isConnected[leaf.node] && skipsNode(nodeCores[leaf.node], node));
    },
    skipsNode,
    visitPair(row, other) {
      if (other < row && cores[other] >= 0) sets.mergeSets(row, other);
    },
  };
}

/** Links each other row to its nearest core row. The test for a core row is unaffected by what other blocks write. */
function createBorderVisitor(leaf: QueryLeaf, { radius, cores, nodeCores }: DensityState): LeafVisitor {
  return {
    startQuery(row) {
      leaf.radii[row - leaf.firstRow] = cores[row] < 0 ? radius : 0;
    },
    enterNode: (node) => nodeCores[node] >= 0,
    visitPair(row, other) {
      if (cores[other] !== other) return;
      cores[row] = other;
      leaf.radii[row - leaf.firstRow] = leaf.squaredDistance;
    },
  };
}
