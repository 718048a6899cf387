// The sufficient statistics of clusters: the output of an E step and the input of an M step.
import {
  type ColumnSource,
  copyLabels,
  type PackedGaussian,
  type RawMoments,
  runScorePass,
} from "../../../kernels/gaussians/passes.ts";
import { sumBy } from "../../../math/arrays.ts";
import type { DenseMatrix } from "../../../math/dense-matrix.ts";
import {
  addOuterProduct,
  combineMatrices,
  createZeros,
  factorizeCovariance,
  getDiagonalIndex,
  getTriangleSize,
  type PackedMatrix,
} from "../../../math/packed-matrix.ts";

export interface ClusterMoments {
  /** In rows. Always positive. */
  weight: number;
  mean: number[];
  covariance: PackedMatrix;
}

/** The weight of a cluster without rows. */
const EMPTY_CLUSTER_WEIGHT = 1e-100;

/** Converts sums about `origin` to a mean and covariance. */
export function normalizeMoments({ weight, sums, products }: RawMoments, origin: number[]): ClusterMoments {
  const divisor = Math.max(weight, EMPTY_CLUSTER_WEIGHT);
  const shift = sums.map((sum) => sum / divisor);
  const covariance = products.map((product) => product / divisor);
  addOuterProduct(covariance, shift, -1);
  return { weight: divisor, mean: origin.map((value, index) => value + shift[index]), covariance };
}

/** The moments of each nonempty list of row indices. */
export function computeClusterMoments(
  points: Required<DenseMatrix>,
  members: number[][],
  isDense: boolean,
): ClusterMoments[] {
  const { values, columnCount: featureCount, weights } = points;
  const offsets = createZeros(featureCount);
  return members.map((rows) => {
    const origin = Array.from(values.subarray(rows[0] * featureCount, (rows[0] + 1) * featureCount));
    const moments = {
      weight: 0,
      sums: createZeros(featureCount),
      products: createZeros(isDense ? getTriangleSize(featureCount) : featureCount),
    };
    for (const row of rows) {
      for (let i = 0; i < featureCount; i++) {
        offsets[i] = values[row * featureCount + i] - origin[i];
        moments.sums[i] += weights[row] * offsets[i];
      }
      moments.weight += weights[row];
      addOuterProduct(moments.products, offsets, weights[row]);
    }
    return normalizeMoments(moments, origin);
  });
}

/** The row indices of each of `k` labels. */
export function groupRowsByLabel(labels: ArrayLike<number>, k: number): number[][] {
  const members = Array.from({ length: k }, (): number[] => []);
  for (let row = 0; row < labels.length; row++) members[labels[row]].push(row);
  return members;
}

/** The row indices for which each component has the highest score. */
export function groupRowsByComponent(components: PackedGaussian[], source: ColumnSource): number[][] {
  const labels = new Int32Array(source.rowCount);
  runScorePass(source, components, (chunk) => copyLabels(chunk, labels));
  return groupRowsByLabel(labels, components.length);
}

export function mergeMoments(first: ClusterMoments, second: ClusterMoments): ClusterMoments {
  const weight = first.weight + second.weight;
  const fractions = [first.weight / weight, second.weight / weight];
  const difference = second.mean.map((value, index) => value - first.mean[index]);
  const covariance = combineMatrices([first.covariance, second.covariance], fractions);
  addOuterProduct(covariance, difference, fractions[0] * fractions[1]);
  return {
    weight,
    mean: first.mean.map((value, index) => value + fractions[1] * difference[index]),
    covariance,
  };
}

/** The within-cluster covariance. With fewer rows than features, correlations are shrunk toward 0. */
export function computePooledCovariance(clusters: ClusterMoments[]): PackedMatrix {
  const featureCount = clusters[0].mean.length;
  const weight = sumBy(clusters, (cluster) => cluster.weight);
  const pooled = combineMatrices(
    clusters.map((cluster) => cluster.covariance),
    clusters.map((cluster) => cluster.weight / weight),
  );
  const shrinkage = Math.max(weight - clusters.length, 0) / featureCount;
  if (shrinkage >= 1 - 1e-9) return pooled;
  const shrunk = combineMatrices([pooled], [shrinkage]);
  for (let i = 0; i < featureCount; i++)
    shrunk[getDiagonalIndex(pooled, featureCount, i)] = pooled[getDiagonalIndex(pooled, featureCount, i)];
  return shrunk;
}

/** The cluster's covariance after adding `rows` prior rows with covariance `pooled`. */
export function shrinkCovariance(
  { weight, covariance }: ClusterMoments,
  pooled: PackedMatrix,
  rows: number,
): PackedMatrix {
  return combineMatrices([covariance, pooled], [weight / (weight + rows), rows / (weight + rows)]);
}

/**
 * Returns the negative classification log-likelihood of a cluster under one Gaussian, up to a constant per row. One
 * prior row with the pooled covariance of `clusters` regularizes small clusters.
 */
export function createCostFunction(
  clusters: ClusterMoments[],
  varianceFloors: number[],
): (cluster: ClusterMoments) => number {
  const pooled = computePooledCovariance(clusters);
  return (cluster) => {
    const { logDeterminant } = factorizeCovariance(shrinkCovariance(cluster, pooled, 1), varianceFloors);
    return cluster.weight * (logDeterminant / 2 - Math.log(cluster.weight));
  };
}
