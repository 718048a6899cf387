// How atypical a row is under each kind of model. Only the order of the values matters.

import type { Dataset } from "../data/dataset.ts";
import { assignNearestCenters } from "../kernels/centers/passes.ts";
import { forEachBlock } from "../kernels/row-blocks.ts";
import { findFirstIndex } from "../math/arrays.ts";
import { computeSquaredDistance } from "../math/dense-matrix.ts";
import { applySteps } from "../preprocessing/registry.ts";
import { type Scaling, scalePoint } from "../preprocessing/scaling.ts";
import { computeGaussianScores } from "./gaussians.ts";
import type { LandmarksModel } from "./landmarks.ts";
import { getModelKind, type Model } from "./registry.ts";
import { ATYPICALITY_PROBABILITIES, type TrainingSummary } from "./training.ts";

type Normals = Pick<TrainingSummary, "fractions" | "normals">;

/** The landmarks are split into this many interleaved subsets. */
const LANDMARK_SUBSET_COUNT = 3;

/** A cluster with hardly more rows than columns has leverages near 1, at which the correction is unbounded. */
const MAX_LEVERAGE = 0.9;

const ATYPICALITY_BY_KIND: {
  [Kind in Model["kind"]]: (
    model: Extract<Model, { kind: Kind }>,
    data: Dataset,
    training: Normals,
  ) => Float64Array;
} = {
  cuts: computeNormalAtypicality,
  axis: computeNormalAtypicality,
  centers: ({ scaling, centers }, data) => computeNearestDistances(scaling, centers, data),
  fuzzy: ({ scaling, centers }, data) =>
    computeNearestDistances(
      scaling,
      centers.map((center) => scalePoint(scaling, center)),
      data,
    ),
  gaussians: (model, data) => computeGaussianScores(model, data).map((score) => -score),
  landmarks: computeLandmarkAtypicality,
};

/** Whether the atypicality under `model` needs `training.normals`. */
export function requiresNormals({ kind }: Model): boolean {
  return ATYPICALITY_BY_KIND[kind] === computeNormalAtypicality;
}

/** A value for each preprocessed row that increases as the row gets less typical; NaN for a missing row. */
function computeAtypicality(model: Model, data: Dataset, training: Normals): Float64Array {
  return ATYPICALITY_BY_KIND[model.kind](model as never, data, training);
}

/**
 * `computeAtypicality` for training rows, as if each had been excluded from the fit. That matters only under full
 * covariances, where the squared distance D of one of m rows becomes D / (1 - D / m), by the Sherman-Morrison formula.
 */
export function computeTrainingAtypicality(
  model: Model,
  data: Dataset,
  training: Normals,
  rowCount: number,
): Float64Array {
  const values = computeAtypicality(model, data, training);
  if (model.kind !== "gaussians" || model.covariance !== "full" || model.clusters) return values;
  const labels = getModelKind(model).predictLabels(model, data);
  return values.map((value, row) => {
    if (labels[row] < 0) return value;
    const { constant, weight } = model.components[labels[row]];
    const leverage = Math.min((2 * (value + constant)) / (weight * rowCount), MAX_LEVERAGE);
    return (value + constant) / (1 - leverage) - constant;
  });
}

/** For each raw row, the estimated fraction of the training rows that are more typical. */
export function computeOutlierScores(model: Model, training: TrainingSummary, raw: Dataset): Float64Array {
  const outOfRange = new Uint8Array(raw.rowCount);
  let data = raw;
  const markOutOfRange = (column: number, { low, high }: { low: number; high: number }): void =>
    data.columns[column]?.forEach((value, row) => {
      if (value < low || value > high) outOfRange[row] = 1;
    });
  for (const step of model.preprocessing ?? []) {
    // A rank hides how extreme a value is.
    if (step.type === "rank")
      markOutOfRange(step.column, computeFence(step.knots[0], step.knots[step.knots.length - 1]));
    data = applySteps([step], data);
  }
  for (const fence of training.fences ?? []) markOutOfRange(fence.column, fence);
  const scores = computeAtypicality(model, data, training);
  for (let row = 0; row < scores.length; row++)
    if (!Number.isNaN(scores[row])) scores[row] = outOfRange[row] ? 1 : toOutlierScore(training, scores[row]);
  return scores;
}

/** The interval that extends the training range by its own width on each side. A value outside it scores 1. */
export function computeFence(min: number, max: number): { low: number; high: number } {
  const width = max - min;
  return {
    low: Math.max(min - width, -Number.MAX_VALUE) + 0,
    high: Math.min(max + width, Number.MAX_VALUE) + 0,
  };
}

function toOutlierScore({ atypicality: quantiles, sampleSize }: TrainingSummary, value: number): number {
  const last = quantiles.length - 1;
  // A new row exceeds the maximum of n rows with probability 1 / (n + 1).
  const maxScore = sampleSize / (sampleSize + 1);
  const upper = findFirstIndex(quantiles.length, (index) => quantiles[index] >= value);
  if (upper === 0) return 0;
  if (upper > last) {
    const excess = (value - quantiles[last]) / (quantiles[last] - quantiles[0]);
    return 1 - (1 - maxScore) / (1 + (excess >= 0 ? excess : Number.POSITIVE_INFINITY));
  }
  const fraction = (value - quantiles[upper - 1]) / (quantiles[upper] - quantiles[upper - 1]);
  const [low, high] = [ATYPICALITY_PROBABILITIES[upper - 1], ATYPICALITY_PROBABILITIES[upper]];
  return maxScore * (low + (fraction || 0) * (high - low));
}

/** The negative log density under the normals of a row's class and of its two neighbors. */
function computeNormalAtypicality(
  model: Model,
  data: Dataset,
  { fractions, normals = [] }: Normals,
): Float64Array {
  const { columns, rowCount } = data;
  const labels = getModelKind(model).predictLabels(model, data);
  const logWeights = normals.map(({ sds }, label) =>
    sds.reduce((sum, sd) => sum - Math.log(sd), Math.log(fractions[label])),
  );
  const result = new Float64Array(rowCount).fill(Number.NaN);
  for (let row = 0; row < rowCount; row++) {
    if (labels[row] < 0) continue;
    let logDensity = Number.NEGATIVE_INFINITY;
    for (
      let label = Math.max(labels[row] - 1, 0);
      label < Math.min(labels[row] + 2, normals.length);
      label++
    ) {
      const { means, sds } = normals[label];
      let term = logWeights[label];
      for (let j = 0; j < means.length; j++) term -= ((columns[j][row] - means[j]) / sds[j]) ** 2 / 2;
      const gap = Math.abs(term - logDensity);
      // Beyond this gap the smaller term changes the sum by less than 0.001.
      logDensity = Math.max(term, logDensity) + (gap < 7 ? Math.log1p(Math.exp(-gap)) : 0);
    }
    result[row] = -logDensity;
  }
  return result;
}

/**
 * The largest, over disjoint subsets of the landmarks, of the distance to the nearest one. A training row is unusually
 * near the landmark that it is part of, so the plain nearest distance would make every new row seem atypical.
 */
function computeLandmarkAtypicality({ scaling, landmarks, k }: LandmarksModel, data: Dataset): Float64Array {
  // Without a landmark, the distance is to the center of the data.
  if (landmarks.length === 0)
    return computeNearestDistances(scaling, [scalePoint(scaling, scaling.origins)], data);
  const subsetCount = landmarks.length >= 2 * LANDMARK_SUBSET_COUNT * k ? LANDMARK_SUBSET_COUNT : 1;
  return Array.from({ length: subsetCount }, (_, subset) =>
    computeNearestDistances(
      scaling,
      landmarks.filter((_, index) => index % subsetCount === subset),
      data,
    ),
  ).reduce((largest, distances) => largest.map((distance, row) => Math.max(distance, distances[row])));
}

/** Each row's distance to the nearest of `points`, in scaled coordinates. */
function computeNearestDistances(scaling: Scaling, points: number[][], data: Dataset): Float64Array {
  const packed = new Float64Array(points.flat());
  const nearest = points.length > 1 ? assignNearestCenters(scaling, data, packed) : undefined;
  const result = new Float64Array(data.rowCount).fill(Number.NaN);
  forEachBlock(scaling, data, ({ values, rowCount, columnCount, rows }) => {
    for (let i = 0; i < rowCount; i++)
      result[rows[i]] = Math.sqrt(
        computeSquaredDistance(values, i, packed, nearest?.[rows[i]] ?? 0, columnCount),
      );
  });
  return result;
}
