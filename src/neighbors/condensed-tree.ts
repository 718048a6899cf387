// The cluster hierarchy of HDBSCAN (Campello, Moulavi and Sander 2013). A density level is 1 / merge height.
import { getNodeSize, type MergeTree } from "./merge-tree.ts";
import { WEIGHT_TOLERANCE } from "./nearest-neighbors.ts";

/** The merges that join two sides of at least `minSize`. Cluster 0 is the root; parents precede their children. */
export interface CondensedTree {
  /** -1 for the root. */
  parents: number[];
  /** For each cluster, the sum over its rows of weight * (level at which the row leaves - level of its birth). */
  stabilities: number[];
  /** For each cluster, the level at which it splits or vanishes. */
  deathLevels: number[];
  /** The last cluster that holds each row, and the level at which the row leaves it. */
  rowClusters: Int32Array;
  rowLevels: Float64Array;
}

/** Flat clusters. Noise has a label of -1 and a strength of 0. */
export interface StableClusters {
  k: number;
  labels: Int32Array;
  /** The level at which a row leaves its cluster, relative to the cluster's last level: 0 to 1. */
  strengths: Float64Array;
}

/** A row that reaches `minSize` alone stands for that many copies, which separate at its entry of `coreDistances`. */
export function condenseTree(
  tree: MergeTree,
  minSize: number,
  { weights, coreDistances }: { weights?: Float64Array; coreDistances: Float64Array },
): CondensedTree {
  const { left, right, heights, sizes } = tree;
  const rowCount = heights.length + 1;
  const threshold = minSize * (1 - WEIGHT_TOLERANCE);
  const parents = [-1];
  const stabilities = [0];
  const birthLevels = [0];
  const deathLevels = [0];
  const nodeClusters = new Int32Array(2 * rowCount - 1);
  // The level at which a node left its cluster, or -1 while it is part of it.
  const nodeLevels = new Float64Array(2 * rowCount - 1).fill(-1);
  const removeWeight = (cluster: number, weight: number, level: number): void => {
    // Levels that differ only by rounding are tied.
    if (level > birthLevels[cluster] * (1 + 1e-9))
      stabilities[cluster] += weight * (level - birthLevels[cluster]);
    deathLevels[cluster] = level;
  };
  const addCluster = (parent: number, level: number): number => {
    stabilities.push(0);
    birthLevels.push(level);
    deathLevels.push(level);
    return parents.push(parent) - 1;
  };
  for (let merge = heights.length - 1; merge >= 0; merge--) {
    const cluster = nodeClusters[rowCount + merge];
    const first = left[merge];
    const second = right[merge];
    nodeClusters[first] = nodeClusters[second] = cluster;
    if (nodeLevels[rowCount + merge] >= 0) {
      nodeLevels[first] = nodeLevels[second] = nodeLevels[rowCount + merge];
      continue;
    }
    const level = 1 / heights[merge];
    const firstSize = getNodeSize(tree, first, weights);
    const secondSize = getNodeSize(tree, second, weights);
    if (firstSize >= threshold && secondSize >= threshold) {
      removeWeight(cluster, sizes[merge], level);
      nodeClusters[first] = addCluster(cluster, level);
      nodeClusters[second] = addCluster(cluster, level);
      continue;
    }
    if (firstSize < threshold) {
      nodeLevels[first] = level;
      removeWeight(cluster, firstSize, level);
    }
    if (secondSize < threshold) {
      nodeLevels[second] = level;
      removeWeight(cluster, secondSize, level);
    }
  }
  for (let row = 0; row < rowCount; row++) {
    if (nodeLevels[row] >= 0) continue;
    nodeLevels[row] = 1 / coreDistances[row];
    removeWeight(nodeClusters[row], getNodeSize(tree, row, weights), nodeLevels[row]);
  }
  return {
    parents,
    stabilities,
    deathLevels,
    rowClusters: nodeClusters.subarray(0, rowCount),
    rowLevels: nodeLevels.subarray(0, rowCount),
  };
}

/**
 * The disjoint clusters of the largest total stability ("excess of mass").
 * Neither the root nor a cluster without stability, which is an artifact of tied edges, is selected.
 */
export function selectStableClusters(tree: CondensedTree): StableClusters {
  const { parents, stabilities, deathLevels, rowClusters, rowLevels } = tree;
  const descendantStabilities = new Float64Array(parents.length);
  for (let cluster = parents.length - 1; cluster > 0; cluster--)
    descendantStabilities[parents[cluster]] += Math.max(stabilities[cluster], descendantStabilities[cluster]);
  const clusterLabels = new Int32Array(parents.length).fill(-1);
  const lastLevels: number[] = [];
  for (let cluster = 1; cluster < parents.length; cluster++) {
    clusterLabels[cluster] = clusterLabels[parents[cluster]];
    const stability = stabilities[cluster];
    if (clusterLabels[cluster] < 0 && stability > 0 && stability >= descendantStabilities[cluster])
      clusterLabels[cluster] = lastLevels.push(deathLevels[cluster]) - 1;
  }
  const labels = new Int32Array(rowClusters.length);
  const strengths = new Float64Array(rowClusters.length);
  for (let row = 0; row < labels.length; row++) {
    const label = clusterLabels[rowClusters[row]];
    labels[row] = label;
    if (label >= 0)
      strengths[row] = rowLevels[row] < lastLevels[label] ? rowLevels[row] / lastLevels[label] : 1;
  }
  return { k: lastLevels.length, labels, strengths };
}
