// Borůvka's algorithm on a k-d tree (March, Ram and Gray 2010), under the mutual reachability distance
// max(core(a), core(b), distance(a, b)). All lengths are squared until the result is built.
import { allocateOutput, defineBlockTask } from "../kernels/block-tasks.ts";
import { computeSquaredDistance } from "../math/dense-matrix.ts";
import { type KdTree, reduceNodes } from "./kd-tree.ts";
import { countLeafBlocks, type LeafVisitor, type QueryLeaf, searchBlocks } from "./leaf-search.ts";
import { type EdgeList, sortEdges } from "./merge-tree.ts";
import { type CoreNeighborhoods, findCoreNeighborhoods } from "./nearest-neighbors.ts";
import { UnionFind } from "./union-find.ts";

/** A minimum spanning tree over input indices, with its edges in ascending order of length. */
export interface SpanningTree extends EdgeList {
  /** For each row, the radius of the smallest ball around it that holds a weight of `minSamples`. */
  coreDistances: Float64Array;
  weights?: Float64Array;
}

/** The state of one round. Rows are in tree order. */
interface BoruvkaRound {
  squaredCores: Float64Array;
  components: Int32Array;
  /** For each node, the component of all its rows, or -1 if they differ. */
  nodeComponents: Int32Array;
  /** For each node, the minimum of `squaredCores`. */
  nodeCores: Float64Array;
  /** For each component, the length of the shortest outgoing edge known before the search. */
  upperBounds: Float64Array;
  /** For each row, a lower bound on its outgoing edges. Components only grow, so it holds in later rounds. */
  lowerBounds: Float64Array;
  /** For each row, the other end of the shortest outgoing edge found so far, or -1. */
  targets: Int32Array;
  targetLengths: Float64Array;
}

/** Updates `lowerBounds`, `targets` and `targetLengths` for a block's rows, and reads them for no others. */
const runSearchBlocks = /* @__PURE__ */ defineBlockTask<{ tree: KdTree; round: BoruvkaRound }>(
  "boruvka-round",
  ({ tree, round }, blocks) => {
    for (const block of blocks) searchBlocks(tree, [block], (leaf) => createOutgoingEdgeVisitor(leaf, round));
  },
);

/** `minSamples` counts the row itself, in units of weight. Without weights, 1 gives the Euclidean tree. */
export function buildSpanningTree(tree: KdTree, minSamples: number): SpanningTree {
  const { rowCount, order } = tree;
  const neighborhoods = findCoreNeighborhoods(tree, minSamples);
  const round = createFirstRound(tree, neighborhoods.squaredRadii);
  const { components, targets, targetLengths } = round;
  const edges = {
    from: new Int32Array(rowCount - 1),
    to: new Int32Array(rowCount - 1),
    lengths: new Float64Array(rowCount - 1),
  };
  const sets = new UnionFind(rowCount);
  for (let edgeCount = 0; edgeCount < rowCount - 1;) {
    const componentCount = sets.labelSets(components);
    prepareRound(tree, round, neighborhoods, componentCount);
    runSearchBlocks({ tree, round }, countLeafBlocks(tree));
    // Tied edges may close a cycle. All its edges are then equally long, so any one of them can be left out.
    for (const row of selectShortestEdges(round)) {
      if (row < 0 || sets.mergeSets(row, targets[row]) < 0) continue;
      edges.from[edgeCount] = order[row];
      edges.to[edgeCount] = order[targets[row]];
      edges.lengths[edgeCount++] = Math.sqrt(targetLengths[row]);
    }
  }
  const coreDistances = new Float64Array(rowCount);
  const weights = tree.weights && new Float64Array(rowCount);
  for (let row = 0; row < rowCount; row++) {
    coreDistances[order[row]] = Math.sqrt(round.squaredCores[row]);
    if (weights && tree.weights) weights[order[row]] = tree.weights[row];
  }
  return { ...sortEdges(edges), coreDistances, weights };
}

function createFirstRound(tree: KdTree, squaredCores: Float64Array): BoruvkaRound {
  const { rowCount, leafCount } = tree;
  const findMinCore = (start: number, end: number): number => {
    let min = squaredCores[start];
    for (let row = start + 1; row < end; row++) min = Math.min(min, squaredCores[row]);
    return min;
  };
  const lowerBounds = allocateOutput<Float64Array>(Float64Array, rowCount);
  lowerBounds.set(squaredCores);
  return {
    squaredCores,
    nodeCores: reduceNodes(
      tree,
      allocateOutput<Float64Array>(Float64Array, 2 * leafCount - 1),
      findMinCore,
      Math.min,
    ),
    components: allocateOutput<Int32Array>(Int32Array, rowCount),
    nodeComponents: allocateOutput<Int32Array>(Int32Array, 2 * leafCount - 1),
    upperBounds: allocateOutput<Float64Array>(Float64Array, rowCount),
    lowerBounds,
    targets: allocateOutput<Int32Array>(Int32Array, rowCount).fill(-1),
    targetLengths: allocateOutput<Float64Array>(Float64Array, rowCount),
  };
}

/** Bounds each component by the edges that need no search: earlier targets, core neighbors and adjacent rows. */
function prepareRound(
  tree: KdTree,
  round: BoruvkaRound,
  { indices, count }: CoreNeighborhoods,
  componentCount: number,
): void {
  const { values, rowCount, columnCount } = tree;
  const { squaredCores, components, lowerBounds, targets, targetLengths } = round;
  const upperBounds = round.upperBounds.subarray(0, componentCount).fill(Number.POSITIVE_INFINITY);
  round.upperBounds = upperBounds;
  for (let row = 0; row < rowCount; row++) {
    const component = components[row];
    let target = targets[row];
    if (target >= 0 && components[target] === component) target = -1;
    let length = target < 0 ? Number.POSITIVE_INFINITY : targetLengths[row];
    if (lowerBounds[row] < upperBounds[component]) {
      let isInterior = true;
      for (let index = row * count; index < (row + 1) * count && indices[index] >= 0; index++) {
        const other = indices[index];
        if (components[other] === component) continue;
        isInterior = false;
        const reachability = Math.max(squaredCores[row], squaredCores[other]);
        if (reachability >= length) continue;
        length = reachability;
        target = other;
      }
      // Neighbors never leave the component again, so later rounds can skip the list.
      if (isInterior && count > 0) indices[row * count] = -1;
    }
    for (let other = Math.max(row - 1, 0); target < 0 && other <= Math.min(row + 1, rowCount - 1); other++) {
      if (components[other] === component || upperBounds[component] < Number.POSITIVE_INFINITY) continue;
      const squaredDistance = computeSquaredDistance(values, row, values, other, columnCount);
      length = Math.max(squaredDistance, squaredCores[row], squaredCores[other]);
      target = other;
    }
    targets[row] = target;
    targetLengths[row] = length;
    if (length < upperBounds[component]) upperBounds[component] = length;
  }
  // The largest component is the most expensive to search, and the others supply enough edges.
  const sizes = new Int32Array(componentCount);
  let largest = 0;
  for (let row = 0; row < rowCount; row++)
    if (++sizes[components[row]] > sizes[largest]) largest = components[row];
  upperBounds[largest] = 0;
  const findCommonComponent = (start: number, end: number): number => {
    for (let row = start + 1; row < end; row++) if (components[row] !== components[start]) return -1;
    return components[start];
  };
  reduceNodes(tree, round.nodeComponents, findCommonComponent, (left, right) => (left === right ? left : -1));
}

/** For each component, the row with its shortest outgoing edge. */
function selectShortestEdges({ components, upperBounds, targetLengths }: BoruvkaRound): Int32Array {
  const rows = new Int32Array(upperBounds.length).fill(-1);
  for (let row = 0; row < components.length; row++) {
    const component = components[row];
    if (targetLengths[row] > upperBounds[component]) continue;
    upperBounds[component] = targetLengths[row];
    rows[component] = row;
  }
  return rows;
}

function createOutgoingEdgeVisitor(leaf: QueryLeaf, round: BoruvkaRound): LeafVisitor {
  const { squaredCores, components, nodeComponents, nodeCores, lowerBounds, targets, targetLengths } = round;
  const { radii } = leaf;
  // The block's own copy, which tightens as it finds edges.
  const upperBounds = round.upperBounds.slice();
  const updateRadius = (row: number): void => {
    const bound = upperBounds[components[row]];
    radii[row - leaf.firstRow] = lowerBounds[row] < bound ? bound : 0;
  };
  return {
    labels: components,
    startQuery: updateRadius,
    enterNode: (node) => nodeComponents[node] < 0 || nodeComponents[node] !== nodeComponents[leaf.node],
    skipsNode: (row, node) =>
      nodeComponents[node] === components[row] || nodeCores[node] >= radii[row - leaf.firstRow],
    visitPair(row, other) {
      const { firstRow } = leaf;
      const component = components[row];
      if (components[other] === component || squaredCores[other] >= radii[row - firstRow]) return;
      targets[row] = other;
      targetLengths[row] = Math.max(leaf.squaredDistance, squaredCores[row], squaredCores[other]);
      upperBounds[component] = targetLengths[row];
      const endRow = Math.min(firstRow + radii.length, components.length);
      for (let query = firstRow; query < endRow; query++)
        if (components[query] === component) updateRadius(query);
    },
    finishQuery(row) {
      lowerBounds[row] = Math.max(lowerBounds[row], upperBounds[components[row]]);
    },
  };
}
