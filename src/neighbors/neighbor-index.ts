import { computeSquaredDistance, type DenseMatrix } from "../math/dense-matrix.ts";
import { buildKdTree } from "./kd-tree.ts";
import type { EdgeList } from "./merge-tree.ts";
import { findNearestNeighbors, type NearestNeighbors } from "./nearest-neighbors.ts";
import { buildSpanningTree } from "./spanning-tree.ts";

/** What the affinity graphs of some weighted points are built from. */
export interface NeighborIndex {
  points: Required<DenseMatrix>;
  neighbors: NearestNeighbors;
  /** The Euclidean minimum spanning tree. */
  tree: EdgeList;
}

/** A point's density is compared with that of this many neighbors. No default graph links more. */
export const DENSITY_NEIGHBORS = 24;
/** Additional neighbors, which may tie with the last requested one. A square grid has up to 8 at one distance. */
const TIE_NEIGHBORS = 9;
/** Squared distances within this ratio differ only by rounding. */
const TIE_RATIO = 1 + 1e-9;

/** An index of at least two points, for the default graphs and those of up to `neighborCount` neighbors. */
export function buildNeighborIndex(points: Required<DenseMatrix>, neighborCount = 0): NeighborIndex {
  const kdTree = buildKdTree({ ...points, weights: undefined });
  const neighbors = findNearestNeighbors(kdTree, Math.max(neighborCount, DENSITY_NEIGHBORS) + TIE_NEIGHBORS);
  return { points, neighbors, tree: buildSpanningTree(kdTree, 1) };
}

/** The `requestedCount` nearest neighbors of a point and those that tie with the last, with their squared distances. */
export function listNeighbors(
  { neighbors: { count, indices, squaredDistances } }: NeighborIndex,
  point: number,
  requestedCount: number,
): { indices: Int32Array; squaredDistances: Float64Array; nextSquaredDistance: number } {
  const [start, last] = [point * count, (point + 1) * count - 1];
  let end = start + Math.min(requestedCount, count);
  const limit = TIE_RATIO * squaredDistances[end - 1];
  while (end <= last && squaredDistances[end] <= limit) end++;
  return {
    indices: indices.subarray(start, end),
    squaredDistances: squaredDistances.subarray(start, end),
    nextSquaredDistance: Math.max(squaredDistances[Math.min(end, last)], 1e-300),
  };
}

/** The squared distance between two points of the index. */
export function measurePair({ points }: NeighborIndex, first: number, second: number): number {
  return computeSquaredDistance(points.values, first, points.values, second, points.columnCount);
}
