import { WEIGHT_TOLERANCE } from "./nearest-neighbors.ts";
import type { SpanningTree } from "./spanning-tree.ts";
import { UnionFind } from "./union-find.ts";

/** The components that remain after some edges of a spanning tree are removed. */
export interface SpanningTreeCut {
  labels: Int32Array;
  k: number;
  /** The indices of the k - 1 removed edges, longest first. The first j of them give the cut into j + 1. */
  cutEdges: number[];
}

/**
 * Removes the longest edges that leave a weight of at least `minSize` on each side, until there are `maxK`
 * components or no such edge (Gagolewski's Lumbermark). Leaves of the tree, which are typically outliers, count
 * only if they reach `minSize` alone.
 */
export function cutSpanningTree(tree: SpanningTree, maxK: number, minSize: number): SpanningTreeCut {
  const minWeight = minSize * (1 - WEIGHT_TOLERANCE);
  const { from, to } = tree;
  const { parents, order, subtreeWeights } = rootTree(tree, minWeight);
  // The root of each row's component. Its subtree weight is the component's weight.
  const roots = new Int32Array(order.length).fill(order[order.length - 1]);
  const cutEdges: number[] = [];
  for (let edge = from.length - 1; edge >= 0 && cutEdges.length + 1 < maxK; edge--) {
    const child = parents[from[edge]] === to[edge] ? from[edge] : to[edge];
    const weight = subtreeWeights[child];
    if (weight < minWeight || subtreeWeights[roots[child]] - weight < minWeight) continue;
    cutEdges.push(edge);
    for (let row = parents[child]; row >= 0; row = parents[row]) subtreeWeights[row] -= weight;
    parents[child] = -1;
    for (let index = order.length - 1; index >= 0; index--) {
      const row = order[index];
      roots[row] = parents[row] < 0 ? row : roots[parents[row]];
    }
  }
  return { labels: labelComponents(tree, cutEdges), k: cutEdges.length + 1, cutEdges };
}

/** Each row's component after the removal of `cutEdges`. */
export function labelComponents({ from, to }: SpanningTree, cutEdges: readonly number[]): Int32Array {
  const isCut = new Uint8Array(from.length);
  for (const edge of cutEdges) isCut[edge] = 1;
  const labels = new Int32Array(from.length + 1);
  const sets = new UnionFind(labels.length);
  for (let edge = 0; edge < from.length; edge++) if (!isCut[edge]) sets.mergeSets(from[edge], to[edge]);
  sets.labelSets(labels);
  return labels;
}

/** Roots the tree by removing leaves. `order` lists children before their parents. */
function rootTree(
  { from, to, weights }: SpanningTree,
  minWeight: number,
): { parents: Int32Array; order: Int32Array; subtreeWeights: Float64Array } {
  const rowCount = from.length + 1;
  const degrees = new Int32Array(rowCount);
  // The XOR of a row's remaining neighbors, which is its parent once only one is left.
  const parents = new Int32Array(rowCount);
  for (let edge = 0; edge < from.length; edge++) {
    degrees[from[edge]]++;
    degrees[to[edge]]++;
    parents[from[edge]] ^= to[edge];
    parents[to[edge]] ^= from[edge];
  }
  const order = new Int32Array(rowCount);
  const subtreeWeights = weights ? weights.slice() : new Float64Array(rowCount).fill(1);
  let count = 0;
  for (let row = 0; row < rowCount; row++) {
    if (degrees[row] > 1) continue;
    order[count++] = row;
    if (subtreeWeights[row] < minWeight) subtreeWeights[row] = 0;
  }
  for (let index = 0; index < rowCount - 1; index++) {
    const row = order[index];
    const parent = parents[row];
    parents[parent] ^= row;
    subtreeWeights[parent] += subtreeWeights[row];
    if (--degrees[parent] === 1) order[count++] = parent;
  }
  parents[order[rowCount - 1]] = -1;
  return { parents, order, subtreeWeights };
}
