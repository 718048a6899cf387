// Lloyd's algorithm in the feature space of an RBF kernel, where only inner products are known.
import { addMultiple } from "../../../math/vectors.ts";

/** A partition in which each point is nearest to the mean of its own cluster, in feature space. */
export interface KernelPartition {
  labels: Int32Array;
  /** The sum of squares in feature space. */
  withinSS: number;
}

const MAX_ITERATIONS = 100;
/** Above this, exp(-exponent) is below the precision of a double beside 1. */
const MAX_EXPONENT = 37;
/** A larger sigma gives the same partition, but its exponents underflow. */
const MAX_SIGMA = 1e100;

/** Returns a function that runs Lloyd's algorithm from initial labels, under the kernel exp(-distance² / 2 sigma²). */
export function createKernelLloyd(
  squaredDistances: Float64Array[],
  weights: Float64Array,
  sigma: number,
  k: number,
): (initialLabels: Int32Array) => KernelPartition {
  const gram = buildGramMatrix(squaredDistances, Math.min(sigma, MAX_SIGMA));
  return (initialLabels) => {
    const labels = initialLabels.slice();
    // For each cluster, the weighted sum of its members' inner products with each point.
    const products = Array.from({ length: k }, () => new Float64Array(labels.length));
    const sizes = new Int32Array(k);
    const updateCluster = (point: number, sign: number): void => {
      addMultiple(products[labels[point]], sign * weights[point], gram[point]);
      sizes[labels[point]] += sign;
    };
    for (let point = 0; point < labels.length; point++) updateCluster(point, 1);
    for (let iteration = 0; ; iteration++) {
      const { nearest, withinSS } = findNearestMeans(products, labels, weights);
      let moveCount = 0;
      for (let point = 0; point < labels.length && iteration < MAX_ITERATIONS; point++) {
        if (nearest[point] === labels[point] || sizes[labels[point]] === 1) continue;
        updateCluster(point, -1);
        labels[point] = nearest[point];
        updateCluster(point, 1);
        moveCount++;
      }
      if (moveCount === 0) return { labels, withinSS };
    }
  };
}

/** The kernel minus 1, which changes no distance and keeps its precision at a large sigma. */
function buildGramMatrix(squaredDistances: Float64Array[], sigma: number): Float64Array[] {
  const gram = squaredDistances.map(({ length }) => new Float64Array(length));
  squaredDistances.forEach((row, i) => {
    for (let j = 0; j < i; j++) {
      const exponent = row[j] / sigma / sigma / 2;
      gram[i][j] = gram[j][i] = exponent > MAX_EXPONENT ? -1 : Math.expm1(-exponent);
    }
  });
  return gram;
}

/** Each point's nearest mean, which is its own on a tie, and the sum of squares under `labels`. */
function findNearestMeans(
  products: Float64Array[],
  labels: Int32Array,
  weights: Float64Array,
): { nearest: Int32Array; withinSS: number } {
  const totals = new Float64Array(products.length);
  const squares = new Float64Array(products.length);
  labels.forEach((label, point) => {
    totals[label] += weights[point];
    squares[label] += weights[point] * products[label][point];
  });
  const offsets = squares.map((square, label) => square / totals[label] / totals[label]);
  const factors = totals.map((total) => 2 / total);
  const minDistances = weights.map((_, point) => {
    const label = labels[point];
    return offsets[label] - factors[label] * products[label][point];
  });
  const withinSS = minDistances.reduce((sum, distance, point) => sum + weights[point] * distance, 0);
  const nearest = labels.slice();
  products.forEach((row, label) => {
    for (let point = 0; point < row.length; point++) {
      const distance = offsets[label] - factors[label] * row[point];
      if (!(distance < minDistances[point] * (1 - 1e-9))) continue;
      nearest[point] = label;
      minDistances[point] = distance;
    }
  });
  return { nearest, withinSS };
}
