import { createDiagnostic, formatQuantity, option } from "../../../diagnostics/diagnostic.ts";
import { findIndices } from "../../../math/arrays.ts";
import { type DenseMatrix, selectRows } from "../../../math/dense-matrix.ts";
import type { Random } from "../../../math/random.ts";
import { predictCutLabels } from "../../../models/cuts.ts";
import { buildKdTree } from "../../../neighbors/kd-tree.ts";
import { buildMergeTree, cutMergeTree, type EdgeList } from "../../../neighbors/merge-tree.ts";
import { findNearestPoints } from "../../../neighbors/nearest-points.ts";
import { buildSpanningTree } from "../../../neighbors/spanning-tree.ts";
import { createEnumSpec } from "../../../options/spec.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { fromScaledDistance } from "../../../preprocessing/metric.ts";
import { sampleRows } from "../../../statistics/sampling.ts";
import type { MultivariateFit, MultivariateMethod } from "../../method.ts";
import {
  buildExactFit,
  collectDistinctRows,
  type DistinctRows,
  EXACT_LABEL_TAGS,
  validateSearchSize,
} from "../landmarks/distinct-rows.ts";
import { buildCutsFit } from "../landmarks/fit.ts";
import { quantizeRows } from "../landmarks/quantize.ts";
import { linkByDistanceMatrix, linkByWard } from "./neighbor-chain.ts";

const LINKAGES = ["ward", "average", "complete", "single"] as const;
type Linkage = (typeof LINKAGES)[number];

export interface HierarchicalOptions {
  /** The distance between two clusters. Default "ward". */
  linkage?: Linkage;
}

/** The weighted points that are linked, and the leaf of each row of the data. */
interface Leaves {
  points: DenseMatrix;
  rowLeaves: Int32Array;
}

/** Time is quadratic, and the distance matrix of average and complete linkage takes 1.6 GB at this size. */
const MAX_EXACT_ROWS = 20_000;
const LANDMARK_COUNT = 4000;
const SAMPLE_ROWS_PER_LANDMARK = 10;

const fitHierarchical: MultivariateFit<HierarchicalOptions> = (features, options, context) => {
  const { linkage = "ward" } = options;
  const distinct = collectDistinctRows(features);
  if (linkage === "single") validateSearchSize(distinct, "hierarchical");
  const isExact = linkage === "single" || distinct.rowCount <= MAX_EXACT_ROWS;
  const { points, rowLeaves } = isExact
    ? { points: distinct, rowLeaves: assignExactLeaves(features, distinct) }
    : quantizeLeaves(features, distinct, context.random);
  if (!isExact) {
    context.addDiagnostic(
      createDiagnostic(
        "LANDMARK_FIT",
      )`The data has more than ${formatQuantity(MAX_EXACT_ROWS, "distinct row")}, so ${option("linkage", linkage)} merged ${formatQuantity(points.rowCount, "weighted landmark")}. Each row has the cluster of its nearest landmark.`,
    );
  }
  context.reportProgress("merging clusters", 0.1);
  const merges = buildMergeTree(linkPoints(features, points, linkage), points.weights);
  const k = Math.min(options.k, points.rowCount);
  const leafLabels = cutMergeTree(merges, k);
  const labels = new Int32Array(distinct.rowCount);
  distinct.indices.forEach((index, row) => {
    if (index >= 0) labels[index] = leafLabels[rowLeaves[row]];
  });
  const tree = { ...merges, leaves: rowLeaves };
  if (features.data.columns.length === 1) {
    const cutsFit = buildCutsFit(features, listGaps(distinct.values, labels, k));
    return {
      ...cutsFit,
      labels: predictCutLabels(cutsFit.model, features.data.columns[0]),
      agreement: 1,
      tree,
    };
  }
  const fit = { ...buildExactFit(features, distinct, { k, labels }, context), tree };
  if (!features.data.hasZeroWeights) return fit;
  // Rows of weight 0 were labeled by the model, but must follow their leaves, as in `cutTree`.
  let [labeledCount, changedCount] = [0, 0];
  rowLeaves.forEach((leaf, row) => {
    if (leaf < 0) return;
    labeledCount++;
    if (fit.labels[row] !== leafLabels[leaf]) changedCount++;
    fit.labels[row] = leafLabels[leaf];
  });
  return { ...fit, agreement: fit.agreement - changedCount / labeledCount };
};

export const hierarchicalMethod: MultivariateMethod<HierarchicalOptions> = {
  description: "agglomerative clustering, with its merge tree",
  multivariate: {
    options: { linkage: createEnumSpec(LINKAGES, "the distance between two clusters (default ward)") },
    tags: { ...EXACT_LABEL_TAGS, clusterCount: "fixed" },
    fit: fitHierarchical,
  },
};

/** The merges, with lengths in the units of the metric. Ward's are Euclidean, between unit vectors under other metrics. */
function linkPoints(features: FeatureMatrix, points: DenseMatrix, linkage: Linkage): EdgeList {
  const toMetric = (length: number): number => fromScaledDistance(features, length);
  if (linkage === "average" || linkage === "complete") return linkByDistanceMatrix(points, linkage, toMetric);
  const isWard = linkage === "ward";
  const edges = isWard
    ? linkByWard(points)
    : buildSpanningTree(buildKdTree({ ...points, weights: undefined }), 1);
  return { ...edges, lengths: edges.lengths.map(isWard ? (length) => length * features.unit : toMetric) };
}

/** The gaps between the clusters of one column, which are intervals under every linkage. */
function listGaps(values: Float64Array, labels: Int32Array, k: number): number[][] {
  const minima = new Float64Array(k).fill(Number.POSITIVE_INFINITY);
  const maxima = new Float64Array(k).fill(Number.NEGATIVE_INFINITY);
  labels.forEach((label, row) => {
    minima[label] = Math.min(minima[label], values[row]);
    maxima[label] = Math.max(maxima[label], values[row]);
  });
  maxima.sort();
  return Array.from(minima.sort().subarray(1), (high, index) => [maxima[index], high]);
}

function assignExactLeaves({ scaling, data }: FeatureMatrix, distinct: DistinctRows): Int32Array {
  if (!data.hasZeroWeights) return distinct.indices;
  const nearest = findNearestPoints(scaling, data, distinct);
  return distinct.indices.map((index, row) => (index >= 0 ? index : nearest[row]));
}

/** Assigns all rows to the cells of a sample, and returns the mean and weight of each cell that has any. */
function quantizeLeaves(features: FeatureMatrix, distinct: DistinctRows, random: Random): Leaves {
  const sample = sampleRows(features, SAMPLE_ROWS_PER_LANDMARK * LANDMARK_COUNT, random);
  // A sample of mostly equal rows has too few distinct ones.
  const source =
    sample.rowCount > LANDMARK_COUNT
      ? sample
      : { ...distinct, weights: distinct.weights ?? new Float64Array(distinct.rowCount).fill(1) };
  const cells = quantizeRows(source, LANDMARK_COUNT, random);
  const { columnCount } = cells;
  const rowCells = findNearestPoints(features.scaling, features.data, cells);
  const sums = new Float64Array(cells.values.length);
  const weights = new Float64Array(cells.rowCount);
  distinct.indices.forEach((index, row) => {
    if (index < 0) return;
    const weight = features.data.weights?.[row] ?? 1;
    weights[rowCells[row]] += weight;
    for (let column = 0; column < columnCount; column++)
      sums[rowCells[row] * columnCount + column] += weight * distinct.values[index * columnCount + column];
  });
  const kept = findIndices(weights, (weight) => weight > 0);
  const values = sums.map((sum, index) => sum / weights[Math.floor(index / columnCount)]);
  const points = selectRows({ ...cells, values, weights }, kept);
  if (kept.length === cells.rowCount) return { points, rowLeaves: rowCells };
  return { points, rowLeaves: findNearestPoints(features.scaling, features.data, selectRows(cells, kept)) };
}
