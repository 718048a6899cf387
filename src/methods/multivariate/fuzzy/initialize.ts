// c-means starts from k-means, which gives every group a center, and first iterates on a summary of the rows.
import { executeOnColumn, MEMORY_BUDGET } from "../../../backends/memory/column.ts";
import { findIndices } from "../../../math/arrays.ts";
import type { DenseMatrix } from "../../../math/dense-matrix.ts";
import { getClassEdges, getSampleSd, type IntervalStatistics } from "../../../math/interval-statistics.ts";
import type { Random } from "../../../math/random.ts";
import type { FitOptions } from "../../../options/fit-options.ts";
import { requestClasses, requestSummary } from "../../../passes/class-statistics.ts";
import { buildInitialHistogram, refineUntilResolved } from "../../../passes/histogram.ts";
import type { PassGenerator } from "../../../passes/request.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { scalePoint } from "../../../preprocessing/scaling.ts";
import { createSensitivitySampler } from "../../../statistics/sensitivity.ts";
import { fitExactKMeansCuts } from "../../univariate/kmeans/exact.ts";
import { fitKMeans } from "../kmeans/index.ts";

/** The k-means centers, and weighted points that represent the rows. Both are in scaled coordinates. */
export interface FuzzyInitialization {
  centers: Float64Array;
  points: DenseMatrix;
  /** Whether the points are only a sample, so that the fit must end on all rows. */
  isSample: boolean;
}

const MIN_DRAWS = 4096;
const DRAWS_PER_CLUSTER = 20;

const INITIAL_BIN_COUNT = 4096;
/** A bin is split while its squared width times its weight exceeds this fraction of the k-means sum of squares. */
const MAX_BIN_ERROR = 1e-7;

/** On one column: exact k-means, and the means of narrow bins. */
export function initializeUnivariate(
  { data, scaling }: FeatureMatrix,
  options: FitOptions,
): FuzzyInitialization {
  const { classes, bins } = executeOnColumn(requestClassesAndBins(options), {
    ...data,
    values: data.columns[0],
  });
  const scaleMeans = (intervals: IntervalStatistics[]): Float64Array =>
    Float64Array.from(intervals, ({ mean }) => scalePoint(scaling, [mean])[0]);
  const weights = Float64Array.from(bins, ({ weight }) => weight);
  return {
    centers: scaleMeans(classes),
    points: { values: scaleMeans(bins), rowCount: bins.length, columnCount: 1, weights },
    isSample: false,
  };
}

/** On many columns: k-means, and a sample with equally many draws from each cluster. */
export function initializeMultivariate(
  features: FeatureMatrix,
  { k }: FitOptions,
  random: Random,
): FuzzyInitialization {
  const { centers } = fitKMeans(features, { k }, random);
  const reference = { centers, outlierThreshold: Number.POSITIVE_INFINITY, outlierDrawRatio: 0 };
  const points = createSensitivitySampler(
    features,
    random,
    reference,
  )(Math.max(MIN_DRAWS, DRAWS_PER_CLUSTER * k));
  return { centers, points, isSample: !points.isComplete };
}

function* requestClassesAndBins(
  options: FitOptions,
): PassGenerator<{ classes: IntervalStatistics[]; bins: IntervalStatistics[] }> {
  const column = yield* requestSummary(MEMORY_BUDGET);
  const { cuts } = yield* fitExactKMeansCuts(column, options);
  const classes = yield* requestClasses(column, getClassEdges(cuts, options.closed));
  // Square roots, since the sums of squares themselves may overflow.
  const weighLength = (length: number, weight: number): number => length * Math.sqrt(weight / column.weight);
  const pooledSd = Math.hypot(
    ...classes.map((interval) => weighLength(getSampleSd(interval), interval.weight)),
  );
  const isTooWide = ({ min, max, weight }: IntervalStatistics): boolean =>
    weighLength(max - min, weight) >= Math.sqrt(MAX_BIN_ERROR) * pooledSd;
  const histogram = yield* buildInitialHistogram(column, INITIAL_BIN_COUNT);
  return {
    classes,
    bins: yield* refineUntilResolved(column, histogram, (bins) => findIndices(bins, isTooWide)),
  };
}
