// Model-based agglomeration (Fraley, 1998).
import { type ClusterMoments, createCostFunction, mergeMoments } from "./moments.ts";

/** The indices of two clusters, and the classification log-likelihood lost by merging them. */
export interface Merge {
  first: number;
  second: number;
  loss: number;
}

/** Every pair, in ascending order of loss. */
export function rankMerges(clusters: ClusterMoments[], varianceFloors: number[]): Merge[] {
  const computeCost = createCostFunction(clusters, varianceFloors);
  const costs = clusters.map(computeCost);
  return clusters
    .flatMap((cluster, first) =>
      clusters.slice(0, first).map((neighbor, second) => ({
        first,
        second,
        loss: computeCost(mergeMoments(cluster, neighbor)) - costs[first] - costs[second],
      })),
    )
    .sort((a, b) => a.loss - b.loss);
}

export function applyMerge(clusters: ClusterMoments[], { first, second }: Merge): ClusterMoments[] {
  return [
    ...clusters.filter((_, j) => j !== first && j !== second),
    mergeMoments(clusters[first], clusters[second]),
  ];
}

/**
 * The partitions from `leaves` to a single cluster, indexed by cluster count. A cluster is compared only with the
 * `neighborCount` clusters whose means are nearest.
 */
export function agglomerateClusters(
  leaves: ClusterMoments[],
  varianceFloors: number[],
  neighborCount = leaves.length,
): ClusterMoments[][] {
  const computeCost = createCostFunction(leaves, varianceFloors);
  const costs = new Map(leaves.map((leaf) => [leaf, computeCost(leaf)]));
  const listPairs = (first: ClusterMoments, others: ClusterMoments[]) =>
    selectNearest(first, others, neighborCount).map((second) => ({
      first,
      second,
      loss: computeCost(mergeMoments(first, second)) - Number(costs.get(first)) - Number(costs.get(second)),
    }));
  const isExhaustive = neighborCount >= leaves.length;
  let pairs = leaves.flatMap((leaf, index) =>
    listPairs(leaf, isExhaustive ? leaves.slice(0, index) : leaves.toSpliced(index, 1)),
  );

  const levels: ClusterMoments[][] = [];
  for (;;) {
    levels[costs.size] = [...costs.keys()];
    if (costs.size === 1) return levels;
    const { first, second } = pairs.reduce((minimum, pair) => (pair.loss < minimum.loss ? pair : minimum));
    costs.delete(first);
    costs.delete(second);
    const merged = mergeMoments(first, second);
    const others = [...costs.keys()];
    costs.set(merged, computeCost(merged));
    pairs = pairs
      .filter(
        (pair) =>
          pair.first !== first && pair.first !== second && pair.second !== first && pair.second !== second,
      )
      .concat(listPairs(merged, others));
  }
}

function selectNearest({ mean }: ClusterMoments, others: ClusterMoments[], count: number): ClusterMoments[] {
  if (others.length <= count) return others;
  const squares = new Float64Array(others.length);
  for (let index = 0; index < others.length; index++)
    for (let i = 0; i < mean.length; i++) squares[index] += (others[index].mean[i] - mean[i]) ** 2;
  const threshold = squares.toSorted()[count - 1];
  return others.filter((_, index) => !(squares[index] > threshold));
}
