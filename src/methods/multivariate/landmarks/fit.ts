// What kernel k-means and spectral clustering share: both partition at most 1,000 weighted points.
import { minIndex } from "d3-array";
import { createInputError, option, value } from "../../../diagnostics/diagnostic.ts";
import { selectRows } from "../../../math/dense-matrix.ts";
import type { Random } from "../../../math/random.ts";
import type { Cuts } from "../../../models/fields.ts";
import { createNearestPointFinder } from "../../../neighbors/nearest-points.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { sampleRows, type WeightedSample } from "../../../statistics/sampling.ts";
import type { FitContext, MethodTags, ModelFit } from "../../method.ts";
import { approximateLabels } from "./approximate.ts";
import { quantizeRows } from "./quantize.ts";

/** Distinct points in scaled coordinates, in lexicographic order. Their weights sum to 1. */
export type GraphPoints = Omit<WeightedSample, "isComplete">;

/** Partitions points into k clusters, where k is at least 2 and less than their number. */
type PartitionPoints = (
  points: GraphPoints,
  k: number,
) => { labels: Int32Array } & Pick<ModelFit, "parameters">;

const MAX_POINTS = 1000;
const SAMPLE_SIZE = 30_000;
/** It leaves 10 points per cluster. */
const MAX_CLUSTERS = 100;

export const GRAPH_METHOD_TAGS: MethodTags = {
  clusterCount: "fixed",
  metrics: ["cosine", "haversine"],
  requiresContinuousFeatures: true,
  maxColumns: 2000,
  maxRowsInCompare: 100_000,
};

/** Partitions representative points, and returns cuts on one column or otherwise a landmarks model. */
export function fitOnPoints(
  features: FeatureMatrix,
  requestedK: number,
  context: FitContext,
  partitionPoints: PartitionPoints,
): ModelFit {
  context.reportProgress("selecting points", 0);
  const sample = sampleDistinctRows(features, context.random);
  const points = normalizePoints(quantizeRows(sample, MAX_POINTS, context.random), features.weight);
  const k = Math.min(requestedK, points.rowCount);
  if (k > MAX_CLUSTERS) {
    throw createInputError(
      "INVALID_K",
    )`${option("k")} must be at most ${MAX_CLUSTERS} for this method; received ${value(requestedK)}. Lower it, or use ${option("method", "kmeans")}.`;
  }

  context.reportProgress("partitioning the points", 0.3);
  const { labels, ...details } =
    k === 1 || k === points.rowCount
      ? { labels: new Int32Array(points.rowCount).map((_, point) => point % k) }
      : partitionPoints(points, k);

  context.reportProgress("building the model", 0.8);
  const { scaling } = features;
  if (points.columnCount === 1) {
    const starts = mergeIntoIntervals(points, labels, k);
    const gaps = starts.slice(1).map((start) => [points.values[start - 1], points.values[start]]);
    if (features.data.columns.length === 1) return { ...details, ...buildCutsFit(features, gaps) };
    for (const [label, start] of starts.entries()) labels.fill(label, start);
  }
  const isQuantized = sample.rowCount > MAX_POINTS;
  const rowLabels = isQuantized
    ? createNearestPointFinder(sample)(points).map((point) => labels[point])
    : labels;
  const { parameters } = approximateLabels(isQuantized ? sample : points, rowLabels, k);
  return { ...details, model: { ...parameters, scaling }, isOrderInvariant: true };
}

function sampleDistinctRows(features: FeatureMatrix, random: Random): WeightedSample {
  const sample = sampleRows(features, SAMPLE_SIZE, random);
  // A sample of mostly equal rows may have missed the rare ones.
  return sample.isComplete || sample.rowCount >= MAX_POINTS
    ? sample
    : sampleRows(features, features.count, random);
}

/** Sorting makes the result independent of the order of the rows. */
function normalizePoints(points: GraphPoints, totalWeight: number): GraphPoints {
  const { values, columnCount } = points;
  const order = [...points.weights.keys()].sort((a, b) => {
    let column = 0;
    while (column < columnCount - 1 && values[a * columnCount + column] === values[b * columnCount + column])
      column++;
    return values[a * columnCount + column] - values[b * columnCount + column];
  });
  const sorted = selectRows(points, order);
  return { ...sorted, weights: sorted.weights.map((weight) => Math.max(weight / totalWeight, 1e-100)) };
}

/** The first point of each of k intervals. While runs of one label outnumber k, the lightest joins its nearer neighbor. */
function mergeIntoIntervals({ values, weights }: GraphPoints, labels: Int32Array, k: number): number[] {
  const runs: { start: number; label: number; weight: number }[] = [];
  labels.forEach((label, point) => {
    if (label !== labels[point - 1]) runs.push({ start: point, label, weight: 0 });
    runs[runs.length - 1].weight += weights[point];
  });
  const getGapBefore = (run: number): number =>
    run > 0 && run < runs.length
      ? values[runs[run].start] - values[runs[run].start - 1]
      : Number.POSITIVE_INFINITY;
  const mergeWithPrevious = (run: number): void => {
    const [first, second] = runs.slice(run - 1, run + 1);
    const { label } = first.weight >= second.weight ? first : second;
    runs.splice(run - 1, 2, { start: first.start, label, weight: first.weight + second.weight });
  };
  while (runs.length > k) {
    const repeated = runs.findIndex(({ label }, run) => label === runs[run - 1]?.label);
    const lightest = minIndex(runs, ({ weight }) => weight);
    mergeWithPrevious(
      repeated > 0 ? repeated : lightest + Number(getGapBefore(lightest + 1) < getGapBefore(lightest)),
    );
  }
  return runs.map(({ start }) => start);
}

/** The fit of one column that is cut in the middle of each of the ascending `[low, high]` gaps, in scaled coordinates. */
export function buildCutsFit(
  { scaling, steps }: FeatureMatrix,
  gaps: number[][],
): ModelFit & { model: Cuts } {
  // Halving first keeps the sum finite beside the largest doubles.
  const midpoints = gaps.map(
    ([low, high]) => 2 * (scaling.origins[0] / 2 + (low + high) / 4 / scaling.factors[0]),
  );
  const cuts = [...new Set(midpoints)];
  return {
    model: { kind: "cuts", k: cuts.length + 1, cuts, closed: "left" },
    ...(steps.length === 0 && { cuts }),
  };
}
