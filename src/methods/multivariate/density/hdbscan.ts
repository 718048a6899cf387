import { createDiagnostic, option } from "../../../diagnostics/diagnostic.ts";
import {
  condenseTree,
  type StableClusters,
  selectStableClusters,
} from "../../../neighbors/condensed-tree.ts";
import { cutSpanningTree } from "../../../neighbors/cut-spanning-tree.ts";
import { buildKdTree } from "../../../neighbors/kd-tree.ts";
import { buildMergeTree } from "../../../neighbors/merge-tree.ts";
import { buildSpanningTree, type SpanningTree } from "../../../neighbors/spanning-tree.ts";
import { UnionFind } from "../../../neighbors/union-find.ts";
import { createIntegerSpec } from "../../../options/spec.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { fromScaledDistance } from "../../../preprocessing/metric.ts";
import type { MultivariateFit, MultivariateMethod } from "../../method.ts";
import {
  buildExactFit,
  collectDistinctRows,
  EXACT_LABEL_TAGS,
  validateSearchSize,
} from "../landmarks/distinct-rows.ts";
import {
  findMinWeight,
  getDefaultMinSamples,
  MIN_SAMPLES_OPTION,
  toWeight,
  validateMinSamples,
} from "./options.ts";

export interface HdbscanOptions {
  /** The minimum number of rows in a cluster. Default: the square root of the row count. */
  minSize?: number;
  /** The rows in the neighborhood that defines a row's density, itself included. Default: `minSize` if that is given. */
  minSamples?: number;
}

type SizedClusters = StableClusters & { minSize: number };

const fitHdbscan: MultivariateFit<HdbscanOptions> = (features, options, context) => {
  const points = collectDistinctRows(features);
  const { minSamples = options.minSize ?? getDefaultMinSamples(points) } = options;
  validateSearchSize(points, "hdbscan");
  validateMinSamples(points, minSamples);
  context.reportProgress("building the spanning tree", 0.05);
  const tree = buildSpanningTree(buildKdTree(points), minSamples);

  context.reportProgress("selecting clusters", 0.8);
  // Clusters of random fluctuations grow with n, but more slowly than its square root.
  const defaultMinSize = toWeight(points, Math.max(Math.floor(Math.sqrt(points.rowCount)), 2));
  let clusters = findStableClusters(features, tree, options.minSize ?? defaultMinSize);
  if (options.minK === options.k) {
    const minSize = options.minSize ?? selectMinSize(features, tree, clusters, options.k);
    clusters = cutIntoClusters(tree, options.k, minSize, options.minSize === undefined);
  }
  if (clusters.k === 0) {
    context.addDiagnostic(
      createDiagnostic(
        "NO_CLUSTERS",
      )`No two dense regions of at least ${option("minSize", clusters.minSize)} were found. Lower ${option("minSize")}, or set ${option("k")}.`,
    );
    // With `minSize`, every row is noise, as in scikit-learn.
    if (options.minSize === undefined) clusters = cutIntoClusters(tree, 1, clusters.minSize, false);
  }
  const margins = new Float64Array(clusters.k);
  clusters.labels.forEach((label, row) => {
    if (label >= 0) margins[label] = Math.max(margins[label], tree.coreDistances[row] / 2);
  });
  const fit = buildExactFit(features, points, { ...clusters, margins }, context);
  return { ...fit, parameters: { minSize: clusters.minSize, minSamples } };
};

export const hdbscanMethod: MultivariateMethod<HdbscanOptions> = {
  description: "dense regions of any shape and density, with noise",
  multivariate: {
    options: {
      minSize: createIntegerSpec(2, "the minimum number of rows in a cluster"),
      minSamples: MIN_SAMPLES_OPTION,
    },
    tags: {
      ...EXACT_LABEL_TAGS,
      clusterCount: "optional",
      emitsNoise: true,
      requiresContinuousFeatures: true,
    },
    fit: fitHdbscan,
  },
};

function findStableClusters(features: FeatureMatrix, tree: SpanningTree, minSize: number): SizedClusters {
  // Stability integrates 1 / distance, so it depends on the metric and not only on the order of the edges.
  const toMetric = (lengths: Float64Array): Float64Array =>
    features.metric === "euclidean" ? lengths : lengths.map((length) => fromScaledDistance(features, length));
  const { weights } = tree;
  const merges = buildMergeTree({ ...tree, lengths: toMetric(tree.lengths) }, weights);
  const condensed = condenseTree(merges, minSize, { weights, coreDistances: toMetric(tree.coreDistances) });
  return { ...selectStableClusters(condensed), minSize };
}

/** A quarter of the mean cluster size, or half of the smallest stable cluster if there are k and that is less. */
function selectMinSize(
  features: FeatureMatrix,
  { weights }: SpanningTree,
  stable: StableClusters,
  k: number,
): number {
  const minSize = features.weight / k / 4;
  if (stable.k !== k) return minSize;
  const sizes = new Float64Array(k);
  stable.labels.forEach((label, row) => {
    if (label >= 0) sizes[label] += weights ? weights[row] : 1;
  });
  return Math.min(minSize, findMinWeight(sizes) / 2);
}

/**
 * Removes k - 1 edges; with `canHalve`, the minimum size is halved until that many qualify. Noise is what only longer
 * edges attach to the clusters: the rows on which single linkage would spend clusters.
 */
function cutIntoClusters(
  tree: SpanningTree,
  k: number,
  initialMinSize: number,
  canHalve: boolean,
): SizedClusters {
  let minSize = initialMinSize;
  let cut = cutSpanningTree(tree, k, minSize);
  const minWeight = findMinWeight(tree.weights);
  while (cut.k < k && canHalve && minSize > minWeight) {
    minSize = Math.max(minSize / 2, minWeight);
    cut = cutSpanningTree(tree, k, minSize);
  }
  const { labels, cutEdges } = cut;
  const { from, to, lengths, coreDistances, weights } = tree;
  // In each cluster, only the heaviest component under the edges up to the longest removed one is kept.
  const maxLength = cutEdges.length > 0 ? lengths[cutEdges[0]] : Number.POSITIVE_INFINITY;
  const sets = new UnionFind(labels.length);
  for (let edge = 0; edge < lengths.length && lengths[edge] <= maxLength; edge++)
    if (labels[from[edge]] === labels[to[edge]]) sets.mergeSets(from[edge], to[edge]);
  const componentWeights = new Float64Array(labels.length);
  const mainRoots = new Int32Array(cut.k).fill(-1);
  const minCores = new Float64Array(cut.k).fill(Number.POSITIVE_INFINITY);
  labels.forEach((label, row) => {
    const root = sets.findRoot(row);
    componentWeights[root] += weights ? weights[row] : 1;
    if (!(componentWeights[root] <= componentWeights[mainRoots[label]])) mainRoots[label] = root;
    minCores[label] = Math.min(minCores[label], coreDistances[row]);
  });
  const strengths = new Float64Array(labels.length);
  labels.forEach((label, row) => {
    if (sets.findRoot(row) !== mainRoots[label]) labels[row] = -1;
    else strengths[row] = coreDistances[row] > minCores[label] ? minCores[label] / coreDistances[row] : 1;
  });
  return { k: cut.k, labels, strengths, minSize: Math.ceil(minSize) };
}
