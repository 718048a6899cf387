// Expectation-maximization for a Gaussian mixture.

import { type PackedGaussian, runExpectationPass } from "../../../kernels/gaussians/passes.ts";
import { sumBy } from "../../../math/arrays.ts";
import {
  type CholeskyFactor,
  factorizeCovariance,
  getDiagonal,
  getDiagonalIndex,
  getTriangleSize,
} from "../../../math/packed-matrix.ts";
import { appendBackground } from "../../../models/gaussians.ts";
import { computeBic } from "../../../statistics/bic.ts";
import { type CovarianceModel, countMixtureParameters } from "./covariance-models.ts";
import {
  type ClusterMoments,
  computePooledCovariance,
  normalizeMoments,
  shrinkCovariance,
} from "./moments.ts";
import type { EmRows, Regularization } from "./rows.ts";
import { computeDiscretizationPenalty } from "./variance-floor.ts";

export interface MixtureComponent extends PackedGaussian {
  /** The mixing proportion. */
  weight: number;
}

export interface Mixture {
  covarianceModel: CovarianceModel;
  components: MixtureComponent[];
  /** Whether a variance was raised to its floor. */
  isFloored: boolean;
  scales?: number[][];
  /** The log of the uniform background's weight times its density, if there is a background. */
  noiseScore?: number;
}

/** A mixture with its E step on some rows. */
export interface MixtureFit extends Mixture {
  /** The responsibility-weighted moments of each component. */
  moments: ClusterMoments[];
  logLikelihood: number;
  /** Infinity if a component has the highest score for no row. */
  bic: number;
  /** The increase in log-likelihood per row in the last iteration. */
  gain: number;
}

/** A fit is pruned if this many iterations at its last gain cannot give it the lowest BIC. */
const LOOKAHEAD_ITERATIONS = 30;
/** The initial weight of a uniform background. */
const INITIAL_BACKGROUND_FRACTION = 0.1;
const LOG_TWO_PI = Math.log(2 * Math.PI);

/** One iteration from a partition. Its moments must be dense if `covarianceModel` is. */
export function initializeFit(
  rows: EmRows,
  covarianceModel: CovarianceModel,
  clusters: ClusterMoments[],
): MixtureFit {
  const featureCount = rows.varianceFloors.length;
  const initialMoments = covarianceModel.isDense
    ? clusters
    : clusters.map((cluster) => ({ ...cluster, covariance: getDiagonal(cluster.covariance, featureCount) }));
  const mixture = runMStep(covarianceModel, initialMoments, rows);
  if (rows.logVolume !== undefined)
    mixture.noiseScore = Math.log(INITIAL_BACKGROUND_FRACTION) - rows.logVolume;
  return runEStep(rows, mixture);
}

/** Runs up to `iterationCount` iterations, until the gain per row is below `tolerance`. */
export function runEm(
  rows: EmRows,
  start: MixtureFit,
  iterationCount: number,
  tolerance: number,
): MixtureFit {
  let fit = start;
  for (let iteration = 0; iteration < iterationCount && Math.abs(fit.gain) > tolerance; iteration++) {
    const next = runEStep(rows, runMStep(fit.covarianceModel, fit.moments, rows, fit.scales));
    if (next.bic === Number.POSITIVE_INFINITY && fit.bic < next.bic) return { ...fit, gain: 0 };
    next.gain = (next.logLikelihood - fit.logLikelihood) / rows.sampleSize;
    fit = next;
  }
  return fit;
}

/** Iterates each fit while it can still reach the lowest BIC of `starts` and `incumbent`. Sorts by BIC. */
export function runEmWithPruning(
  rows: EmRows,
  starts: MixtureFit[],
  iterationCount: number,
  tolerance: number,
  incumbent?: MixtureFit,
): MixtureFit[] {
  let fits = starts;
  for (let iteration = 0; iteration < iterationCount; iteration++) {
    const minBic = fits.reduce((minimum, { bic }) => Math.min(minimum, bic), (incumbent ?? fits[0]).bic);
    const isCompetitive = ({ covarianceModel, components, logLikelihood, gain }: MixtureFit): boolean =>
      computeMixtureBic(
        rows,
        covarianceModel,
        components.length,
        logLikelihood + LOOKAHEAD_ITERATIONS * Math.abs(gain) * rows.sampleSize,
      ) <= minBic;
    fits = fits.map((fit) => (isCompetitive(fit) ? runEm(rows, fit, 1, tolerance) : fit));
  }
  return sortByBic(fits);
}

/** Ascending BIC. Fits that differ only by rounding, as several models do for k = 1, keep their order. */
export function sortByBic(fits: MixtureFit[]): MixtureFit[] {
  return fits.toSorted(
    (first, second) => Number(hasLowerBic(second, first)) - Number(hasLowerBic(first, second)),
  );
}

export function hasLowerBic(first: MixtureFit, second: MixtureFit): boolean {
  return first.bic + 1e-10 * Math.abs(first.bic) < second.bic;
}

/** The E step. The moments include cross products if `isDense`. */
export function runEStep(
  rows: EmRows,
  { covarianceModel, components, isFloored, scales, noiseScore }: Mixture,
  isDense = covarianceModel.isDense,
): MixtureFit {
  const { logLikelihood, moments, isUsed } = runExpectationPass(
    rows.source,
    appendBackground(components, noiseScore),
    isDense,
  );
  const clusters = components.map(({ mean }, j) => normalizeMoments(moments[j], mean));
  const hasEmpty = components.some((_, j) => !isUsed[j]);
  const bic =
    hasEmpty || Number.isNaN(logLikelihood)
      ? Number.POSITIVE_INFINITY
      : computeMixtureBic(rows, covarianceModel, components.length, logLikelihood);
  return {
    covarianceModel,
    components,
    isFloored,
    scales,
    noiseScore,
    moments: clusters,
    logLikelihood,
    bic,
    gain: Number.POSITIVE_INFINITY,
  };
}

export function computeMixtureBic(
  { varianceFloors, sampleSize }: EmRows,
  covarianceModel: CovarianceModel,
  k: number,
  logLikelihood: number,
): number {
  return computeBic(
    logLikelihood,
    countMixtureParameters(covarianceModel, k, varianceFloors.length),
    sampleSize,
  );
}

/** The fit's moments with cross products, which a diagonal model does not accumulate. */
export function computeDenseMoments(rows: EmRows, fit: MixtureFit): ClusterMoments[] {
  return (fit.covarianceModel.isDense ? fit : runEStep(rows, fit, true)).moments;
}

/** The approximate multiplications per iteration. Budgets count these, since elapsed time is not reproducible. */
export function estimateIterationCost(
  { source, varianceFloors }: EmRows,
  covarianceModel: CovarianceModel,
  k: number,
): number {
  const featureCount = varianceFloors.length;
  const entryCount = covarianceModel.isDense ? getTriangleSize(featureCount) : featureCount;
  const factorizationCost = 2000 + entryCount * (covarianceModel.isDense ? 10 * featureCount : 100);
  return (
    k *
    (source.rowCount * (entryCount + 2 * featureCount + 20) +
      factorizationCost * (covarianceModel.isRotated ? 20 : 1))
  );
}

/** The M step. */
export function runMStep(
  covarianceModel: CovarianceModel,
  clusters: ClusterMoments[],
  regularization: Regularization & Partial<EmRows>,
  previous?: number[][],
): Mixture {
  const { varianceFloors, logVolume, sampleSize = 0 } = regularization;
  const clusterWeight = sumBy(clusters, (cluster) => cluster.weight);
  // The background keeps a weight of at least one row, so that a distant new row is still noise.
  const backgroundWeight = logVolume === undefined ? 0 : Math.max(sampleSize - clusterWeight, 1);
  const totalWeight = clusterWeight + backgroundWeight;
  const { covariances, scales } = covarianceModel.estimate(
    regularizeMoments(covarianceModel, clusters, regularization),
    varianceFloors,
    previous,
  );
  let factor: CholeskyFactor;
  let isFloored = false;
  const components = clusters.map(({ weight, mean, covariance }, j): MixtureComponent => {
    if (covariances[j] !== covariances[j - 1]) factor = factorizeCovariance(covariances[j], varianceFloors);
    isFloored ||= factor.isFloored;
    const logNormalizer = -(factor.logDeterminant + varianceFloors.length * LOG_TWO_PI) / 2;
    const constant =
      Math.log(weight / totalWeight) +
      logNormalizer -
      computeDiscretizationPenalty(covariance, factor.whitening, varianceFloors);
    return { weight: weight / totalWeight, mean, whitening: factor.whitening, constant };
  });
  const noiseScore =
    logVolume === undefined ? undefined : Math.log(backgroundWeight / totalWeight) - logVolume;
  return { covarianceModel, components, isFloored, scales, noiseScore };
}

/**
 * The likelihood is unbounded as a component collapses onto a few rows. A component with fewer than `getMinRows` rows
 * is shrunk toward the pooled covariance by the difference.
 */
function regularizeMoments(
  covarianceModel: CovarianceModel,
  clusters: ClusterMoments[],
  { varianceFloors, weightPerObservation = 1 }: Regularization,
): ClusterMoments[] {
  const minRows = covarianceModel.getMinRows(varianceFloors.length);
  if (minRows === 0) return clusters;
  const pooled =
    clusters.some(({ weight }) => weight < minRows * weightPerObservation) &&
    computePooledCovariance(clusters);
  return clusters.map((cluster) => {
    const priorRows = minRows - cluster.weight / weightPerObservation;
    const covariance =
      pooled && priorRows > 0 ? shrinkCovariance(cluster, pooled, priorRows) : [...cluster.covariance];
    for (let i = 0; i < varianceFloors.length; i++) {
      const index = getDiagonalIndex(covariance, varianceFloors.length, i);
      covariance[index] = Math.max(covariance[index], varianceFloors[i]);
    }
    return { weight: cluster.weight, mean: cluster.mean, covariance };
  });
}
