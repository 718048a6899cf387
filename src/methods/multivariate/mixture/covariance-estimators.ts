// The M steps of the covariance models (Celeux and Govaert, 1995).
import { sumBy } from "../../../math/arrays.ts";
import { decomposeSymmetric } from "../../../math/matrix.ts";
import {
  addOuterProduct,
  combineMatrices,
  computeProductTrace,
  createZeros,
  getDiagonal,
  getTriangleSize,
  invertCovariance,
  type PackedMatrix,
  unpackLowerTriangle,
} from "../../../math/packed-matrix.ts";
import { type ClusterMoments, computePooledCovariance } from "./moments.ts";

export interface CovarianceEstimate {
  covariances: PackedMatrix[];
  /** For an M step without a closed form, the scales from which the next iteration continues. */
  scales?: number[][];
}

export type CovarianceEstimator = (
  clusters: ClusterMoments[],
  varianceFloors: number[],
  scales?: number[][],
) => CovarianceEstimate;

/** One covariance per cluster. */
export const estimateSeparate: CovarianceEstimator = (clusters) => ({
  covariances: clusters.map(({ covariance }) => covariance),
});

/** One covariance for all clusters. */
export const estimateTied: CovarianceEstimator = (clusters) => ({
  covariances: new Array(clusters.length).fill(computePooledCovariance(clusters)),
});

/** One covariance, times a scalar per cluster. */
export const estimateProportional: CovarianceEstimator = (clusters, varianceFloors, scales) => {
  let volumes = scales?.map(([volume]) => volume) ?? clusters.map(() => 1);
  let common: PackedMatrix = [];
  for (let iteration = scales ? 1 : 3; iteration > 0; iteration--) {
    const previous = volumes;
    common = computePooledCovariance(
      clusters.map((cluster, j) => ({
        ...cluster,
        covariance: combineMatrices([cluster.covariance], [1 / previous[j]]),
      })),
    );
    const inverse = invertCovariance(common, varianceFloors);
    volumes = clusters.map(({ covariance }) =>
      Math.max(
        computeProductTrace(inverse, covariance, varianceFloors.length) / varianceFloors.length,
        1e-30,
      ),
    );
  }
  return {
    covariances: volumes.map((volume) => combineMatrices([common], [volume])),
    scales: volumes.map((volume) => [volume]),
  };
};

/** Variances per cluster, and one correlation matrix. */
export const estimateCommonCorrelation: CovarianceEstimator = (clusters, varianceFloors, scales) => {
  const featureCount = varianceFloors.length;
  const previous =
    scales ??
    clusters.map(({ covariance }) =>
      getDiagonal(covariance, featureCount).map((variance) => variance ** -0.5),
    );
  const common = computePooledCovariance(
    clusters.map((cluster, j) => ({
      ...cluster,
      covariance: rescaleCovariance(cluster.covariance, previous[j]),
    })),
  );
  const minVariance = varianceFloors.map(
    (floor, i) => floor * Math.min(...previous.map((factors) => factors[i])) ** 2,
  );
  const inverse = invertCovariance(common, minVariance);
  const updated = clusters.map(({ covariance }, j) => updateScaleFactors(inverse, covariance, previous[j]));
  return {
    covariances: updated.map((factors) =>
      rescaleCovariance(
        common,
        factors.map((factor) => 1 / factor),
      ),
    ),
    scales: updated,
  };
};

/** Applies `estimator` to each cluster's mean variance. */
export function constrainToSpherical(estimator: CovarianceEstimator): CovarianceEstimator {
  const averageVariances = (cluster: ClusterMoments): ClusterMoments => {
    const variance = sumBy(cluster.covariance, (entry) => entry) / cluster.mean.length;
    return { ...cluster, covariance: cluster.mean.map(() => variance) };
  };
  return (clusters, varianceFloors) => estimator(clusters.map(averageVariances), varianceFloors);
}

/** Applies `estimator` to each cluster's eigenvalues, in descending order. */
export function applyInEigenbasis(estimator: CovarianceEstimator): CovarianceEstimator {
  return (clusters, varianceFloors, scales) => {
    const featureCount = varianceFloors.length;
    const minVariance = Math.min(...varianceFloors);
    const decompositions = clusters.map(({ covariance }) =>
      decomposeSymmetric(unpackLowerTriangle(covariance, featureCount), featureCount),
    );
    const diagonalized = clusters.map((cluster, j) => ({
      ...cluster,
      covariance: decompositions[j].values.map((variance) => Math.max(variance, minVariance)),
    }));
    const estimate = estimator(
      diagonalized,
      varianceFloors.map(() => minVariance),
      scales,
    );
    const covariances = estimate.covariances.map((variances, j) => {
      const covariance = createZeros(getTriangleSize(featureCount));
      for (let axis = 0; axis < featureCount; axis++)
        addOuterProduct(covariance, decompositions[j].vectors[axis], variances[axis]);
      return covariance;
    });
    return { covariances, scales: estimate.scales };
  };
}

/** The covariance after each column is multiplied by its factor. */
function rescaleCovariance(covariance: PackedMatrix, factors: number[]): PackedMatrix {
  const scaled = createZeros(covariance.length);
  for (let i = 0, index = 0; i < factors.length; i++) {
    for (let j = 0; j <= i; j++, index++) scaled[index] = covariance[index] * factors[i] * factors[j];
  }
  return scaled;
}

/** One cycle of coordinate ascent on the likelihood. Each update is the root of a quadratic. */
function updateScaleFactors(inverse: PackedMatrix, covariance: PackedMatrix, start: number[]): number[] {
  const factors = [...start];
  for (let i = 0; i < factors.length; i++) {
    let linear = 0;
    for (let j = 0; j < factors.length; j++) {
      const index = getTriangleSize(Math.max(i, j)) + Math.min(i, j);
      if (j !== i) linear += inverse[index] * covariance[index] * factors[j];
    }
    const square = inverse[getTriangleSize(i) + i] * covariance[getTriangleSize(i) + i];
    const root = Math.sqrt(linear * linear + 4 * square);
    factors[i] = linear > 0 ? 2 / (linear + root) : (root - linear) / (2 * square);
  }
  return factors;
}
