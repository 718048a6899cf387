import { createInputError, formatQuantity, option, value } from "../../../diagnostics/diagnostic.ts";
import { type DenseMatrix, sumValues } from "../../../math/dense-matrix.ts";
import { WEIGHT_TOLERANCE } from "../../../neighbors/nearest-neighbors.ts";
import { createIntegerSpec, type OptionSpec } from "../../../options/spec.ts";

export const MIN_SAMPLES_OPTION: OptionSpec<number> = createIntegerSpec(
  1,
  "the number of rows, itself included, in the neighborhood that defines a row's density",
);

/** The limit on rows * neighbors per row: a few minutes. */
const MAX_NEIGHBOR_COUNT = 2e9;

/** The default `minSamples`. It grows with log n, as the connectivity of a neighbor graph requires (Penrose 1999). */
export function getDefaultMinSamples(points: DenseMatrix): number {
  return toWeight(points, Math.max(Math.round(Math.log2(points.rowCount)) - 3, 2));
}

/**
 * The mean weight of `rowCount` distinct rows, so that defaults depend on neither duplicates nor the weights' scale.
 * It is rounded to a multiple of the minimum weight.
 */
export function toWeight({ weights }: DenseMatrix, rowCount: number): number {
  if (!weights) return rowCount;
  const weight = (rowCount * sumValues(weights)) / weights.length;
  const unit = Math.max(findMinWeight(weights), weight * Number.EPSILON);
  return Math.round(weight / unit + WEIGHT_TOLERANCE) * unit;
}

export function findMinWeight(weights: Float64Array | undefined): number {
  return weights?.reduce((min, weight) => Math.min(min, weight)) ?? 1;
}

/** Throws INVALID_OPTION if the neighborhoods of all rows would take too long to search. */
export function validateMinSamples(points: DenseMatrix, minSamples: number): void {
  const limit = toWeight(points, Math.floor(MAX_NEIGHBOR_COUNT / points.rowCount));
  if (Math.min(minSamples, toWeight(points, points.rowCount)) <= limit) return;
  throw createInputError(
    "INVALID_OPTION",
  )`${option("minSamples")} must be at most ${value(limit)} for ${formatQuantity(points.rowCount, "distinct row")}; received ${value(minSamples)}. Lower it, or use ${option("method", "kmeans")}.`;
}
