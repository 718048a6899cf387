// Divisive initialization: a cluster is split where it is least Gaussian. Unlike k-means, this separates parallel
// elongated clusters, because the rows are whitened first.
import { decomposeSymmetric } from "../../../math/matrix.ts";
import {
  addOuterProduct,
  createZeros,
  getTriangleSize,
  unpackLowerTriangle,
} from "../../../math/packed-matrix.ts";
import { computeDotProduct } from "../../../math/vectors.ts";
import { type ClusterMoments, computeClusterMoments } from "./moments.ts";
import type { DenseSample } from "./rows.ts";

/** The rows on each side of a split, and the estimated log-likelihood gain. */
export interface Split {
  members: number[][];
  gain: number;
}

/** A cluster's rows with mean 0 and unit covariance, in its principal axes. */
interface WhitenedRows {
  points: number[][];
  weights: number[];
}

interface ThresholdSplit {
  direction: number[];
  threshold: number;
  gain: number;
}

const BIN_COUNT = 48;
/** The bins span this many standard deviations on each side of the mean. */
const HALF_RANGE_SDS = 4;
const MAX_DIRECTION_UPDATES = 4;

/** The best split found, or undefined if the rows are identical. */
export function findSplit({ points, varianceFloors }: DenseSample, members: number[]): Split | undefined {
  if (members.length < 2) return undefined;
  const [cluster] = computeClusterMoments(points, [members], true);
  const whitened = whitenRows(points, members, cluster, Math.min(...varianceFloors));
  const axes = varianceFloors.map((_, axis) => varianceFloors.map((_, index) => Number(index === axis)));
  const selectBest = (cuts: ThresholdSplit[]): ThresholdSplit =>
    cuts.reduce((best, cut) => (cut.gain > best.gain ? cut : best));
  const principal = selectBest(axes.map((axis) => findThreshold(whitened, axis)));
  const starts = [principal, findThreshold(whitened, findMinKurtosisDirection(whitened))];
  const { direction, threshold, gain } = selectBest(starts.map((cut) => refineDirection(whitened, cut)));
  const parts: number[][] = [[], []];
  members.forEach((row, index) => {
    parts[Number(computeDotProduct(whitened.points[index], direction) >= threshold)].push(row);
  });
  return parts.every(({ length }) => length > 0) ? { members: parts, gain } : undefined;
}

/** Returns a function that extends the partition to `k` clusters, always splitting the one with the highest gain. */
export function createDivisivePartitioner(rows: DenseSample): (k: number) => ClusterMoments[] | undefined {
  const leaves: { members: number[]; split?: Split }[] = [];
  const addLeaf = (members: number[]): number => leaves.push({ members, split: findSplit(rows, members) });
  return (k) => {
    if (leaves.length === 0) addLeaf([...rows.points.weights.keys()]);
    while (leaves.length < k) {
      const gains = leaves.map(({ split }) => split?.gain ?? Number.NEGATIVE_INFINITY);
      const index = gains.indexOf(Math.max(...gains));
      const { split } = leaves[index];
      if (!split) return undefined;
      leaves.splice(index, 1);
      split.members.forEach(addLeaf);
    }
    return computeClusterMoments(
      rows.points,
      leaves.map(({ members }) => members),
      true,
    );
  };
}

function whitenRows(
  { values, columnCount: featureCount, weights }: DenseSample["points"],
  members: number[],
  cluster: ClusterMoments,
  floor: number,
): WhitenedRows {
  const eigen = decomposeSymmetric(unpackLowerTriangle(cluster.covariance, featureCount), featureCount);
  const minVariance = Math.max(floor, 1e-12 * eigen.values[0]);
  const axes = eigen.vectors.map((vector, axis) =>
    vector.map((entry) => entry / Math.sqrt(Math.max(eigen.values[axis], minVariance))),
  );
  const points = members.map((row) => {
    const offset = cluster.mean.map((mean, column) => values[row * featureCount + column] - mean);
    return axes.map((axis) => computeDotProduct(axis, offset));
  });
  return { points, weights: members.map((row) => weights[row]) };
}

/** The direction of minimum kurtosis, which separates clusters of similar size (Peña, Prieto and Viladomat, 2010). */
function findMinKurtosisDirection({ points, weights }: WhitenedRows): number[] {
  const featureCount = points[0].length;
  const kurtosis = createZeros(getTriangleSize(featureCount));
  points.forEach((point, index) => {
    addOuterProduct(kurtosis, point, weights[index] * computeDotProduct(point, point));
  });
  return decomposeSymmetric(unpackLowerTriangle(kurtosis, featureCount), featureCount).vectors[
    featureCount - 1
  ];
}

/** Rotates the direction toward the difference of the two sides' means while the gain increases. */
function refineDirection(whitened: WhitenedRows, start: ThresholdSplit): ThresholdSplit {
  let best = start;
  for (let iteration = 0; iteration < MAX_DIRECTION_UPDATES; iteration++) {
    const weightedSum = createZeros(best.direction.length);
    whitened.points.forEach((point, index) => {
      if (computeDotProduct(point, best.direction) < best.threshold) return;
      for (let axis = 0; axis < weightedSum.length; axis++)
        weightedSum[axis] += whitened.weights[index] * point[axis];
    });
    const length = Math.hypot(...weightedSum);
    const next =
      length > 0
        ? findThreshold(
            whitened,
            weightedSum.map((entry) => entry / length),
          )
        : best;
    if (!(next.gain > best.gain)) break;
    best = next;
  }
  return best;
}

/** The threshold along a unit direction at which two normals fit best (Kittler and Illingworth, 1986). */
function findThreshold({ points, weights }: WhitenedRows, direction: number[]): ThresholdSplit {
  const [counts, sums, squares] = [createZeros(BIN_COUNT), createZeros(BIN_COUNT), createZeros(BIN_COUNT)];
  for (let index = 0; index < points.length; index++) {
    const position = computeDotProduct(points[index], direction);
    const bin = Math.min(
      Math.max(Math.floor((position / HALF_RANGE_SDS + 1) * (BIN_COUNT / 2)), 0),
      BIN_COUNT - 1,
    );
    counts[bin] += weights[index];
    sums[bin] += weights[index] * position;
    squares[bin] += weights[index] * position * position;
  }
  for (const totals of [counts, sums, squares])
    for (let bin = 1; bin < BIN_COUNT; bin++) totals[bin] += totals[bin - 1];
  const [count, sum, square] = [counts[BIN_COUNT - 1], sums[BIN_COUNT - 1], squares[BIN_COUNT - 1]];
  const best = { direction, threshold: 0, gain: Number.NEGATIVE_INFINITY };
  for (let bin = 0; counts[bin] < count; bin++) {
    if (counts[bin] === 0) continue;
    const gain =
      computeSideCost(count, sum, square) -
      computeSideCost(counts[bin], sums[bin], squares[bin]) -
      computeSideCost(count - counts[bin], sum - sums[bin], square - squares[bin]);
    // Without this correction, a split in a tail would outrank a central one, because it changes few rows.
    const adjustedGain = gain + HALVING_LOSS * 2 * Math.min(counts[bin], count - counts[bin]);
    if (adjustedGain > best.gain)
      Object.assign(best, {
        threshold: ((2 * (bin + 1)) / BIN_COUNT - 1) * HALF_RANGE_SDS,
        gain: adjustedGain,
      });
  }
  return best;
}

/** The log-likelihood lost per row by splitting one Gaussian at its mean: log 2 + log(1 - 2 / π) / 2. */
const HALVING_LOSS = 0.187;

/** The univariate form of `createCostFunction`. One prior row of unit variance keeps it finite. */
function computeSideCost(count: number, sum: number, squares: number): number {
  const variance = (Math.max(squares - (sum * sum) / count, 0) + 1) / (count + 1);
  return count * (Math.log(variance) / 2 - Math.log(count));
}
