import { computeFiniteWidth, computeUnitScale } from "../../../math/floats.ts";
import { hasDistinctValues, type IntervalStatistics } from "../../../math/interval-statistics.ts";

/**
 * The sorted values as a convex curve of points (cumulative weight, cumulative sum). The gain of the cluster
 * between two points is (difference in sum)² / (difference in weight). Maximizing the total gain minimizes
 * the sum of squares.
 */
export interface PrefixSums {
  weights: Float64Array;
  sums: Float64Array;
  /** For each point, the first and last point at which a cluster that ends there may start. */
  firstStarts: Int32Array;
  lastStarts: Int32Array;
}

/** The constraints on a partition. */
export interface PartitionConstraints {
  /** The edges, ascending, that no cluster may span. */
  forcedBoundaries: number[];
  /** The minimum weight of a cluster. */
  minWeight: number;
}

/** The segments of bins between `forcedBoundaries`, as [first bin, last bin]. */
function getSegments(bins: IntervalStatistics[], forcedBoundaries: number[]): [number, number][] {
  return [0, ...forcedBoundaries].map((first, index) => [
    first,
    (forcedBoundaries[index] ?? bins.length) - 1,
  ]);
}

/** The width of the widest segment, which is approximately the unit of the prefix sums. */
export function getMaxSegmentWidth(bins: IntervalStatistics[], forcedBoundaries: number[]): number {
  return Math.max(
    ...getSegments(bins, forcedBoundaries).map(([first, last]) =>
      computeFiniteWidth(bins[first].min, bins[last].max),
    ),
  );
}

/**
 * The prefix sums at the bin edges: point i precedes bin i. Every partition at these points is attainable.
 */
export function computeEdgeSums(bins: IntervalStatistics[], constraints: PartitionConstraints): PrefixSums {
  const prefixSums = allocatePrefixSums(bins.length + 1);
  const { weights, sums, firstStarts, lastStarts } = prefixSums;
  const scale = computeUnitScale(getMaxSegmentWidth(bins, constraints.forcedBoundaries));
  for (const [first, last] of getSegments(bins, constraints.forcedBoundaries)) {
    // Each segment is centered on its own mean, which keeps the sums small and accurate.
    const start = bins[first].min;
    let weight = 0;
    let sum = 0;
    for (let index = first; index <= last; index++) {
      const bin = bins[index];
      const position =
        getScaledDistance(start, bin.min, scale) +
        bin.relativeMean * getScaledDistance(bin.min, bin.max, scale);
      sums[index + 1] = position;
      weight += bin.weight;
      sum += bin.weight * position;
    }
    for (let index = first; index <= last; index++) {
      weights[index + 1] = weights[index] + bins[index].weight;
      sums[index + 1] = sums[index] + bins[index].weight * (sums[index + 1] - sum / weight);
      firstStarts[index + 1] = first;
    }
  }
  let start = -1;
  for (let end = 0; end <= bins.length; end++) {
    while (start + 1 < end && weights[end] - weights[start + 1] >= constraints.minWeight) start++;
    lastStarts[end] = start;
  }
  return prefixSums;
}

/**
 * The edge sums with an apex between adjacent points: point 2i is edge i, and point 2i + 1 is the vertex that
 * the curve would have if bin i held only its min and max. The true curve lies in that triangle and the gain
 * is convex, so the best partition at these corners is an upper bound.
 */
export function computeCornerSums(
  bins: IntervalStatistics[],
  edges: PrefixSums,
  constraints: PartitionConstraints,
): PrefixSums {
  const prefixSums = allocatePrefixSums(2 * bins.length + 1);
  const { weights, sums, firstStarts, lastStarts } = prefixSums;
  const scale = computeUnitScale(getMaxSegmentWidth(bins, constraints.forcedBoundaries));
  bins.forEach((bin, index) => {
    const fractionAtMin = 1 - bin.relativeMean;
    const apexOffset =
      bin.weight * fractionAtMin * bin.relativeMean * getScaledDistance(bin.min, bin.max, scale);
    weights[2 * index + 1] = edges.weights[index] + bin.weight * fractionAtMin;
    sums[2 * index + 1] =
      edges.sums[index] + (edges.sums[index + 1] - edges.sums[index]) * fractionAtMin - apexOffset;
    weights[2 * index + 2] = edges.weights[index + 1];
    sums[2 * index + 2] = edges.sums[index + 1];
    firstStarts[2 * index + 1] = firstStarts[2 * index + 2] = 2 * edges.firstStarts[index + 1];
  });
  // A corner represents any cut in its adjacent bins, so a cluster's weight is replaced by its upper bound.
  const isUnresolved = (index: number): boolean =>
    index >= 0 && index < bins.length && hasDistinctValues(bins[index]);
  const getMinStartWeight = (point: number): number => {
    const binBefore = (point - 1) >> 1;
    return edges.weights[isUnresolved(binBefore) ? binBefore : binBefore + 1];
  };
  const getMaxEndWeight = (point: number): number => {
    const binAfter = point >> 1;
    return edges.weights[isUnresolved(binAfter) || point % 2 === 1 ? binAfter + 1 : binAfter];
  };
  let start = -1;
  for (let end = 0; end < weights.length; end++) {
    if (constraints.minWeight === 0) start = end;
    while (start < end && getMaxEndWeight(end) - getMinStartWeight(start + 1) >= constraints.minWeight)
      start++;
    lastStarts[end] = start;
  }
  return prefixSums;
}

/** The prefix sums in reverse order, for the backward dynamic program. */
export function reversePrefixSums(prefixSums: PrefixSums): PrefixSums {
  const last = prefixSums.weights.length - 1;
  const reversed = allocatePrefixSums(last + 1);
  let firstEnd = last + 1;
  let lastEnd = last;
  for (let start = last; start >= 0; start--) {
    while (firstEnd > 0 && prefixSums.lastStarts[firstEnd - 1] >= start) firstEnd--;
    while (prefixSums.firstStarts[lastEnd] > start) lastEnd--;
    reversed.weights[last - start] = -prefixSums.weights[start];
    reversed.sums[last - start] = prefixSums.sums[start];
    reversed.firstStarts[last - start] = last - lastEnd;
    reversed.lastStarts[last - start] = last - firstEnd;
  }
  return reversed;
}

function getScaledDistance(from: number, to: number, scale: number): number {
  const distance = to - from;
  return Number.isFinite(distance) ? distance * scale : to * scale - from * scale;
}

/** Uses one buffer, because on a short column an allocation takes longer than filling it. */
function allocatePrefixSums(length: number): PrefixSums {
  const buffer = new ArrayBuffer(24 * length);
  return {
    weights: new Float64Array(buffer, 0, length),
    sums: new Float64Array(buffer, 8 * length, length),
    firstStarts: new Int32Array(buffer, 16 * length, length),
    lastStarts: new Int32Array(buffer, 20 * length, length),
  };
}
