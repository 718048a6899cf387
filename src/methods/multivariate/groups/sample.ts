// The sample in which groups are found: without gross outliers, discreteness or irrelevant columns.
import { findIndices } from "../../../math/arrays.ts";
import {
  computeSquaredDistance,
  type DenseMatrix,
  extractColumn,
  selectRows,
  sumValues,
} from "../../../math/dense-matrix.ts";
import { clamp } from "../../../math/floats.ts";
import { computeNormalQuantile } from "../../../math/probit.ts";
import type { Random } from "../../../math/random.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { getFeatureColumns } from "../../../preprocessing/scaling.ts";
import { sampleRows } from "../../../statistics/sampling.ts";
import { computeClusterMoments } from "../mixture/moments.ts";
import { createDenseSample } from "../mixture/rows.ts";
import { findRelevantColumns } from "./relevance.ts";

type WeightedRows = Required<DenseMatrix>;

interface ScaledSample {
  /** The features under the scaling of `points`. */
  features: FeatureMatrix;
  /** Their weights sum to the effective sample size. */
  points: WeightedRows;
}

/** In its scaling, an irrelevant column has factor 0. */
export interface GroupSample extends ScaledSample {
  /** The same rows with all columns. */
  unscreened: ScaledSample;
  /** The number of sampled rows that were removed as outliers. */
  outlierCount: number;
  /** The weight of the smallest group. */
  minGroupWeight: number;
  /** False if no column may separate groups. All columns are then kept. */
  hasRelevantColumns: boolean;
}

/** The sample has about this many values, within the limits on its rows. */
const SAMPLE_VALUES = 20_000;
const MIN_SAMPLE_ROWS = 3000;
const MAX_SAMPLE_ROWS = 10_000;
/** A smaller set of rows is outliers, unless it is a tenth of the sample. */
const MIN_GROUP_ROWS = 8;
/** With fewer rows per distinct value, the gaps between the values cannot be significant antimodes. */
const MIN_TIE_COUNT = 8;
/** A row is distant if it is twice as far from the median as this quantile of the rows. */
const INLIER_QUANTILE = 0.9;

export function drawGroupSample(features: FeatureMatrix, standardize: boolean, random: Random): GroupSample {
  const maxRows = Math.round(clamp(SAMPLE_VALUES / features.featureCount, MIN_SAMPLE_ROWS, MAX_SAMPLE_ROWS));
  const { points: sampled, sampleSize } = createDenseSample(
    sampleRows(features, maxRows, random),
    Math.min(features.sampleSize, maxRows),
  );
  const minGroupWeight = clamp(sampleSize / 10, 2, MIN_GROUP_ROWS);
  const inliers = selectRows(sampled, findInliers(sampled, minGroupWeight)) as WeightedRows;
  const outlierCount = sampled.rowCount - inliers.rowCount;
  const featureColumns = getFeatureColumns(features.scaling);
  const isIndicator = featureColumns.map((column) => !!features.columns[column].isIndicator);
  const points = dequantizeRows(inliers, isIndicator, random);

  // Outliers inflate the standard deviations that the features were divided by.
  const [{ covariance }] = computeClusterMoments(inliers, [[...inliers.weights.keys()]], false);
  const multipliers = covariance.map((variance, column) =>
    standardize && outlierCount > 0 && variance > 0 && !isIndicator[column] ? variance ** -0.5 : 1,
  );
  const unscreened = rescaleSample({ features, points }, multipliers);
  const relevant =
    features.metric === "euclidean" ? findRelevantColumns(points, random) : [...featureColumns.keys()];
  const hasRelevantColumns = relevant.length > 0;
  const mask = multipliers.map((_, column) => Number(!hasRelevantColumns || relevant.includes(column)));
  return { ...rescaleSample(unscreened, mask), unscreened, outlierCount, minGroupWeight, hasRelevantColumns };
}

function rescaleSample(sample: ScaledSample, multipliers: number[]): ScaledSample {
  if (multipliers.every((multiplier) => multiplier === 1)) return sample;
  const { features } = sample;
  const factors = [...features.scaling.factors];
  getFeatureColumns(features.scaling).forEach((column, index) => {
    factors[column] = Math.min(factors[column] * multipliers[index], Number.MAX_VALUE);
  });
  const points = rescaleColumns(sample.points, multipliers);
  return {
    features: { ...features, scaling: { ...features.scaling, factors }, featureCount: points.columnCount },
    points,
  };
}

/** Multiplies each column by its multiplier, and drops it if that is 0. */
export function rescaleColumns(points: WeightedRows, multipliers: number[]): WeightedRows {
  const kept = findIndices(multipliers, (multiplier) => multiplier > 0);
  const values = new Float64Array(points.rowCount * kept.length);
  for (let row = 0, index = 0; row < points.rowCount; row++)
    for (const column of kept)
      values[index++] = points.values[row * points.columnCount + column] * multipliers[column];
  return { ...points, values, columnCount: kept.length };
}

/** The indices of all rows but the distant ones that have less than `minWeight` within a quarter of their distance. */
function findInliers(points: WeightedRows, minWeight: number): number[] {
  const { rowCount, columnCount, weights } = points;
  const values = points.values.slice();
  const tailCount = Math.floor(((1 - INLIER_QUANTILE) / 2) * rowCount);
  for (let column = 0; column < columnCount; column++) {
    const sorted = extractColumn(points, column).sort();
    const range =
      sorted[rowCount - 1 - tailCount] - sorted[tailCount] || sorted[rowCount - 1] - sorted[0] || 1;
    for (let index = column; index < values.length; index += columnCount)
      values[index] = (values[index] - sorted[rowCount >> 1]) / range;
  }
  const origin = new Float64Array(columnCount);
  const squares = weights.map((_, row) => computeSquaredDistance(values, row, origin, 0, columnCount));
  const threshold = 4 * squares.toSorted()[Math.ceil(INLIER_QUANTILE * (rowCount - 1))];
  const distantRows = findIndices(squares, (square) => square > threshold);
  return findIndices(squares, (square, row) => {
    if (!(square > threshold)) return true;
    let weight = 0;
    for (const other of distantRows)
      if (16 * computeSquaredDistance(values, row, values, other, columnCount) <= square)
        weight += weights[other];
    return weight >= minWeight;
  });
}

/**
 * Adds Gaussian noise to the columns with many ties. Its standard deviation is half the local step, the least at
 * which two adjacent values form one mode. Two categories differ in two indicators, which therefore need √2 times more.
 */
function dequantizeRows(points: WeightedRows, isIndicator: boolean[], random: Random): WeightedRows {
  const { columnCount, weights } = points;
  const sampleSize = sumValues(weights);
  const distinctValues = isIndicator.map((_, column) =>
    Float64Array.from(new Set(extractColumn(points, column))).sort(),
  );
  const maxDistinctCount = Math.min(0.75 * sampleSize, Math.max(sampleSize / MIN_TIE_COUNT, MIN_TIE_COUNT));
  const discreteColumns = findIndices(
    distinctValues,
    ({ length }) => length > 1 && length <= maxDistinctCount,
  );
  if (discreteColumns.length === 0) return points;
  // Each copy of a duplicated row gets its own noise.
  const copyCounts = Array.from(weights, (weight) => Math.max(Math.round(weight), 1));
  const sourceRows = copyCounts.flatMap((count, row) => new Array<number>(count).fill(row));
  const { values, rowCount } = selectRows(points, sourceRows);
  for (const column of discreteColumns) {
    const steps = computeLocalSteps(distinctValues[column]);
    const fraction = isIndicator[column] ? Math.SQRT1_2 : 0.5;
    for (let index = column; index < values.length; index += columnCount)
      values[index] +=
        fraction * Number(steps.get(values[index])) * computeNormalQuantile(clamp(random(), 1e-9, 1 - 1e-9));
  }
  return {
    values,
    rowCount,
    columnCount,
    weights: Float64Array.from(sourceRows, (row) => weights[row] / copyCounts[row]),
  };
}

/** The larger gap beside each value, limited to twice the other so that a gap between groups is not a step. */
function computeLocalSteps(sorted: Float64Array): Map<number, number> {
  const gaps = sorted.subarray(1).map((value, index) => value - sorted[index]);
  return new Map(
    Array.from(sorted, (value, index) => {
      const start = clamp(index - 1, 0, Math.max(gaps.length - 2, 0));
      const [left, right = left] = gaps.subarray(start, start + 2);
      return [value, Math.min(Math.max(left, right), 2 * Math.min(left, right))];
    }),
  );
}
