// The density cluster tree of a sample, which follows curved and nested shapes more closely than a mixture does.
import { findIndices } from "../../../math/arrays.ts";
import { type DenseMatrix, selectRows, sumValues } from "../../../math/dense-matrix.ts";
import { clamp } from "../../../math/floats.ts";
import { type CondensedTree, condenseTree, selectStableClusters } from "../../../neighbors/condensed-tree.ts";
import { cutSpanningTree } from "../../../neighbors/cut-spanning-tree.ts";
import { buildKdTree, type KdTree } from "../../../neighbors/kd-tree.ts";
import { buildMergeTree } from "../../../neighbors/merge-tree.ts";
import { findNearestNeighbors, type NearestNeighbors } from "../../../neighbors/nearest-neighbors.ts";
import { createNearestPointFinder } from "../../../neighbors/nearest-points.ts";
import { buildSpanningTree, type SpanningTree } from "../../../neighbors/spanning-tree.ts";

/** Density is estimated from √n / 4 neighbors, within these limits. */
const MIN_NEIGHBORS = 6;
const MAX_NEIGHBORS = 15;
/** A branch has at least √n / 2 rows, and at least this many. */
const MIN_BRANCH_ROWS = 12;
/** Local dimension estimates above this are due to noise around a lower-dimensional shape. */
export const MAX_SHAPE_DIMENSION = 3;
/**
 * The log density estimate has the standard error 1 / √neighbors. A significant branch exceeds its saddle by this many,
 * plus a term for its size. scripts/calibrate-groups.ts measures the resulting error rates.
 */
const CONTRAST_STANDARD_ERRORS = 1.6;
const SMALL_BRANCH_STANDARD_ERRORS = 2.5;
/** The score of a split is a weighted geometric mean of its two sides' scores. The higher one has this weight, and this limit. */
const DENSER_SIDE_WEIGHT = 0.25;
const MAX_DENSER_SIDE_SCORE = 3;

/**
 * A cut is also significant if few pairs of rows across it are among each other's nearest neighbors. A cut of a uniform
 * curve has about (20 / 2)² / 2 = 50 such links, and one at its widest random gap more than 15.
 */
const DISCONNECTION_NEIGHBORS = 20;
const MIN_CONNECTING_LINKS = 8;
const MIN_DISCONNECTED_FRACTION = 0.1;

/** A partition of all rows. */
export interface DensityClusters {
  k: number;
  labels: Int32Array;
}

/**
 * Returns a function that gives HDBSCAN's clusters without the splits whose score is below `minScore`. A score of 1 is
 * the limit of sampling noise. Every row joins the nearest cluster.
 */
export function createDensityClusterer(points: Required<DenseMatrix>): (minScore: number) => DensityClusters {
  const { rowCount, weights } = points;
  const single = { k: 1, labels: new Int32Array(rowCount) };
  if (rowCount < 2 * MIN_BRANCH_ROWS) return () => single;
  const sampleSize = sumValues(weights);
  const neighborCount = Math.round(clamp(Math.sqrt(sampleSize) / 4, MIN_NEIGHBORS, MAX_NEIGHBORS));
  const kdTree = buildKdTree(points);
  const spanningTree = buildSpanningTree(kdTree, neighborCount);
  const minSize = Math.max(MIN_BRANCH_ROWS, Math.sqrt(sampleSize) / 2);
  const tree = condenseTree(buildMergeTree(spanningTree, weights), minSize, spanningTree);
  const scores = scoreSplits(tree, weights, findNearestNeighbors(kdTree, neighborCount));
  return (minScore) => {
    const { k, labels } = selectStableClusters(
      pruneTree(
        tree,
        scores.map((score) => score > minScore),
      ),
    );
    if (k < 2) return findDisconnection(kdTree, spanningTree, sampleSize) ?? single;
    const memberRows = findIndices(labels, (label) => label >= 0);
    const nearest = createNearestPointFinder(points)(selectRows(points, memberRows));
    return { k, labels: nearest.map((index) => labels[memberRows[index]]) };
  };
}

/** Separates a sparse group from a dense one, if the gap between them is wide only on the scale of the dense one. */
function findDisconnection(
  kdTree: KdTree,
  spanningTree: SpanningTree,
  sampleSize: number,
): DensityClusters | undefined {
  const cut = cutSpanningTree(
    spanningTree,
    2,
    Math.max(MIN_DISCONNECTED_FRACTION * sampleSize, DISCONNECTION_NEIGHBORS),
  );
  if (cut.k < 2) return undefined;
  const { count, indices } = findNearestNeighbors(kdTree, DISCONNECTION_NEIGHBORS);
  const links = indices.filter((neighbor, index) => {
    const row = Math.floor(index / count);
    return (
      cut.labels[row] !== cut.labels[neighbor] &&
      indices.subarray(neighbor * count, (neighbor + 1) * count).includes(row)
    );
  });
  return links.length / 2 < MIN_CONNECTING_LINKS ? cut : undefined;
}

/**
 * The score of each cluster's split. A branch's contrast is the mean log ratio of its rows' density to the
 * density at its birth. Its score is that as a multiple of the critical value, or the best score among its descendants.
 */
function scoreSplits(tree: CondensedTree, weights: Float64Array, neighbors: NearestNeighbors): number[] {
  const { parents, deathLevels, rowClusters, rowLevels } = tree;
  const branches = parents.map(() => ({
    weight: 0,
    logLevel: 0,
    inverseDimension: 0,
    childScores: [] as number[],
  }));
  rowClusters.forEach((cluster, row) => {
    branches[cluster].weight += weights[row];
    branches[cluster].logLevel += weights[row] * Math.log(rowLevels[row]);
    branches[cluster].inverseDimension += weights[row] * estimateInverseDimension(neighbors, row);
  });
  for (let cluster = parents.length - 1; cluster > 0; cluster--) {
    const { weight, logLevel, inverseDimension, childScores } = branches[cluster];
    const dimension = clamp(weight / inverseDimension, 1, MAX_SHAPE_DIMENSION);
    const contrast = dimension * (logLevel / weight - Math.log(deathLevels[parents[cluster]]));
    const criticalValue =
      CONTRAST_STANDARD_ERRORS / Math.sqrt(neighbors.count) +
      SMALL_BRANCH_STANDARD_ERRORS / Math.sqrt(weight);
    const parent = branches[parents[cluster]];
    parent.childScores.push(Math.max(contrast / criticalValue || 0, 0, ...childScores));
    parent.weight += weight;
    parent.logLevel += logLevel;
    parent.inverseDimension += inverseDimension;
  }
  return branches.map(({ childScores }) => {
    const denserScore = Math.min(Math.max(0, ...childScores), MAX_DENSER_SIDE_SCORE);
    return Math.min(...childScores) ** (1 - DENSER_SIDE_WEIGHT) * denserScore ** DENSER_SIDE_WEIGHT;
  });
}

/** The reciprocal of the maximum-likelihood estimate of the local dimension (Levina and Bickel, 2004). */
function estimateInverseDimension({ count, squaredDistances }: NearestNeighbors, row: number): number {
  let sum = 0;
  const last = (row + 1) * count - 1;
  for (let index = row * count; index < last; index++)
    if (squaredDistances[index] > 0) sum += Math.log(squaredDistances[last] / squaredDistances[index]) / 2;
  return sum / (count - 1);
}

/** Absorbs the children of each insignificant split into their parent. */
function pruneTree(tree: CondensedTree, isSignificant: boolean[]): CondensedTree {
  const pruned = { parents: [-1], stabilities: [0], deathLevels: [tree.deathLevels[0]] };
  const targets = new Int32Array(tree.parents.length);
  for (let cluster = 1; cluster < targets.length; cluster++) {
    const parent = tree.parents[cluster];
    const target = isSignificant[parent] ? pruned.parents.push(targets[parent]) - 1 : targets[parent];
    targets[cluster] = target;
    pruned.stabilities[target] = (pruned.stabilities[target] ?? 0) + tree.stabilities[cluster];
    pruned.deathLevels[target] = tree.deathLevels[cluster];
  }
  return {
    ...pruned,
    rowClusters: tree.rowClusters.map((cluster) => targets[cluster]),
    rowLevels: tree.rowLevels,
  };
}
