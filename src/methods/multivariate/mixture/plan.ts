// The covariance models that a search compares, and its sample sizes.
import { createInputError, formatQuantity, option, value } from "../../../diagnostics/diagnostic.ts";
import { clamp } from "../../../math/floats.ts";
import { getTriangleSize } from "../../../math/packed-matrix.ts";
import type { Random } from "../../../math/random.ts";
import { COVARIANCE_MODELS, type CovarianceModel, PROPORTIONAL_DIAGONAL } from "./covariance-models.ts";
import type { DenseSample } from "./rows.ts";

export interface MixtureSearch {
  rows: DenseSample;
  /** The covariance models to compare for `k` components. */
  listModels(k: number): CovarianceModel[];
  minK: number;
  maxK: number;
  /** The approximate limit on multiplications. The minimal search may exceed it. */
  budget: number;
  random: Random;
  /** Called with the fraction of the search that is complete. */
  reportProgress(done: number): void;
}

/** The options that determine a search. */
export interface MixtureRequest {
  minK: number;
  k: number;
  covariance?: "spherical" | "diagonal" | "tied" | "full";
  family?: "normal" | "lognormal" | "uniform";
  noise?: boolean;
}

/** The feature count above which the search omits dense models. */
const MAX_DENSE_FEATURES = 100;
/** The low-rank search runs above the first feature count, and up to the second. */
export const MAX_FULL_RANK_FEATURES = 32;
const MAX_LOW_RANK_FEATURES = 500;
/** Limits on the entries of all covariances together, and on the size of one that is factorized. */
const MAX_COVARIANCE_ENTRIES = 5e6;
const MAX_CHOLESKY_FEATURES = 1000;

/** The minimum row count of the search, and the maximum value count of a sample. */
const MIN_SEARCH_ROWS = 3000;
const MAX_SAMPLE_VALUES = 4e6;

/** Rejects options that a multivariate mixture does not support. */
export function validateMixtureOptions(
  { family = "normal", covariance, k }: MixtureRequest,
  featureCount: number,
): void {
  if (family !== "normal") {
    throw createInputError(
      "INVALID_OPTION",
    )`${option("family")} must be "normal" on several columns; received ${value(family)}. Omit it, or select one column.`;
  }
  if (covariance !== "tied" && covariance !== "full") return;
  if (featureCount <= MAX_CHOLESKY_FEATURES && k * getTriangleSize(featureCount) <= MAX_COVARIANCE_ENTRIES)
    return;
  const maxFeatures = Math.min(
    MAX_CHOLESKY_FEATURES,
    Math.floor((Math.sqrt(1 + (8 * MAX_COVARIANCE_ENTRIES) / k) - 1) / 2),
  );
  throw createInputError(
    "TOO_MANY_COLUMNS",
  )`${option("covariance", covariance)} with ${formatQuantity(k, "cluster")} supports at most ${formatQuantity(maxFeatures, "column")}; received ${featureCount}. Use ${option("covariance", "diagonal")}, or select fewer columns.`;
}

/** The requested covariance model, or else all that `distinctCount` rows can estimate. */
export function listCovarianceModels(
  { covariance }: MixtureRequest,
  k: number,
  featureCount: number,
  distinctCount: number,
): CovarianceModel[] {
  if (covariance) return COVARIANCE_MODELS.filter(({ name }) => name === covariance);
  const isAffordable = ({ isDense, maxFeatures = featureCount }: CovarianceModel): boolean =>
    featureCount <= maxFeatures &&
    (!isDense ||
      (featureCount <= MAX_DENSE_FEATURES && k * getTriangleSize(featureCount) <= MAX_COVARIANCE_ENTRIES));
  // With one component or one feature, the other models are equivalent to these.
  const distinctNames =
    k === 1
      ? ["spherical", "diagonal", "full"].slice(0, featureCount > 1 ? 3 : 1)
      : featureCount === 1
        ? ["tied spherical", "spherical"]
        : undefined;
  return COVARIANCE_MODELS.filter(({ name }) => distinctNames?.includes(name) ?? true).filter(
    (covarianceModel, index) =>
      index === 0 ||
      (isAffordable(covarianceModel) && hasEnoughRows(covarianceModel, k, featureCount, distinctCount)),
  );
}

/** Whether the rows provide two values per covariance parameter. */
export function hasEnoughRows(
  covarianceModel: CovarianceModel,
  k: number,
  featureCount: number,
  distinctCount: number,
): boolean {
  return 2 * covarianceModel.countParameters(k, featureCount) <= (distinctCount - k) * featureCount;
}

/** Whether the search also runs in the principal subspace. */
export function usesLowRankSearch({ covariance, k }: MixtureRequest, featureCount: number): boolean {
  return (
    !covariance &&
    featureCount > MAX_FULL_RANK_FEATURES &&
    featureCount <= MAX_LOW_RANK_FEATURES &&
    k * getTriangleSize(featureCount) <= MAX_COVARIANCE_ENTRIES
  );
}

/** Cheaper models that are fitted only to initialize the requested one. */
export function listWarmStartModels({ covariance, minK, k }: MixtureRequest): CovarianceModel[] {
  return covariance === "full" && minK === k ? [PROPORTIONAL_DIAGONAL] : [];
}

/** The sample size of the search: enough rows to estimate each component's covariance. */
export function getSearchSampleSize(k: number, featureCount: number): number {
  return clamp(
    Math.max(MIN_SEARCH_ROWS, k * (40 + 4 * Math.min(featureCount, 64))),
    4 * k,
    Math.max(4 * k, Math.floor(MAX_SAMPLE_VALUES / featureCount)),
  );
}

/** The size of the sample on which the search's best fits are compared. */
export function getRefitSampleSize(searchSize: number, featureCount: number): number {
  return Math.max(searchSize, Math.min(32_768, Math.floor(MAX_SAMPLE_VALUES / featureCount)));
}
