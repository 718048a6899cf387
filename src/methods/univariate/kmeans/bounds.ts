import { findIndices } from "../../../math/arrays.ts";
import { hasDistinctValues, type IntervalStatistics } from "../../../math/interval-statistics.ts";
import { type BoundaryWindow, backtrackBoundaries, computeGainTable } from "./dynamic-program.ts";
import { computeErrorBound, findForcedBoundaries } from "./forced-boundaries.ts";
import {
  computeCornerSums,
  computeEdgeSums,
  getMaxSegmentWidth,
  type PartitionConstraints,
  type PrefixSums,
  reversePrefixSums,
} from "./prefix-sums.ts";

/** The best partition that cuts only at bin edges. Its gain is a lower bound on the optimum. */
export interface Partition {
  /** The k + 1 edges, from 0 to the number of bins. */
  boundaries: number[];
  gain: number;
  prefixSums: PrefixSums;
  constraints: PartitionConstraints;
}

/** Above this ratio of range to root mean square error, rounding error in the sums can affect the result. */
const MAX_RANGE_TO_ERROR_RATIO = 300;
/** A bin's sum is inaccurate if its `ShiftScale` spans this many times the unit of the prefix sums. */
const MAX_SCALE_RATIO = 1e4;

/** Returns undefined if no partition of `bins` is feasible. The windows hold edge indices. */
export function solveOnEdges(
  bins: IntervalStatistics[],
  getWindows: (prefixSums: PrefixSums) => BoundaryWindow[],
  minWeight: number,
): Partition | undefined {
  let constraints: PartitionConstraints = { forcedBoundaries: [], minWeight };
  for (;;) {
    const prefixSums = computeEdgeSums(bins, constraints);
    const windows = getWindows(prefixSums);
    const gains = computeGainTable(prefixSums, windows);
    const gain = gains(windows.length - 1, bins.length);
    if (gain === Number.NEGATIVE_INFINITY) return undefined;
    const boundaries = backtrackBoundaries(prefixSums, windows, gains);
    const radius = getMaxSegmentWidth(bins, constraints.forcedBoundaries) * getRoundingFactor(prefixSums);
    const hasPrecisionLoss =
      radius / MAX_RANGE_TO_ERROR_RATIO > computeErrorBound(bins, prefixSums.weights, boundaries);
    const forced = hasPrecisionLoss
      ? findForcedBoundaries(bins, prefixSums.weights, boundaries, minWeight === 0)
      : [];
    const forcedBoundaries = [...new Set([...constraints.forcedBoundaries, ...forced])].sort((a, b) => a - b);
    if (forcedBoundaries.length === constraints.forcedBoundaries.length)
      return { boundaries, gain, prefixSums, constraints };
    constraints = { forcedBoundaries, minWeight };
  }
}

/**
 * The rounding error of a gain is proportional to the range times the largest sum, which is small for one
 * outlier.
 */
function getRoundingFactor({ weights, sums }: PrefixSums): number {
  const maxAbsoluteSum = -sums.reduce((min, sum) => Math.min(min, sum));
  return Math.max(
    Math.sqrt((4 * maxAbsoluteSum) / weights[weights.length - 1]),
    1 / MAX_RANGE_TO_ERROR_RATIO,
  );
}

/** The bins whose sums lost precision to an outlier. They must be recomputed before the bounds are valid. */
export function findIllConditionedBins(bins: IntervalStatistics[], { constraints }: Partition): number[] {
  const unit = getMaxSegmentWidth(bins, constraints.forcedBoundaries);
  return findIndices(
    bins,
    (bin) => hasDistinctValues(bin) && unit * bin.shiftScale.scale * MAX_SCALE_RATIO < 1,
  );
}

/** The gain below which an upper bound is certainly worse than `incumbent`. */
export function getGainThreshold({ gain, boundaries }: Partition): number {
  // Each prefix sum and each layer may lose half an ulp. This tolerance also retains tied partitions.
  const k = boundaries.length - 1;
  return gain * (1 - Number.EPSILON * (boundaries[k] + 32 * k));
}

/**
 * Excludes each boundary position whose upper bound is below the gain of `incumbent`. Returns the narrowed
 * windows, as edge indices, and the bins that may still contain a cut.
 */
export function pruneWindows(
  bins: IntervalStatistics[],
  windows: BoundaryWindow[],
  incumbent: Partition,
): { windows: BoundaryWindow[]; open: number[] } {
  const k = windows.length - 1;
  const last = 2 * bins.length;
  const corners = computeCornerSums(bins, incumbent.prefixSums, incumbent.constraints);
  const cornerWindows = windows.map(([from, to]): BoundaryWindow => [2 * from, 2 * to]);
  const forward = computeGainTable(corners, cornerWindows);
  const backward = computeGainTable(
    reversePrefixSums(corners),
    cornerWindows.map(([from, to]): BoundaryWindow => [last - to, last - from]).reverse(),
  );
  const gainThreshold = getGainThreshold(incumbent);
  const isUnconstrained = incumbent.constraints.minWeight === 0;

  const isOpen = new Uint8Array(bins.length + 1);
  const narrowed = cornerWindows.map(([from, to], j): BoundaryWindow => {
    const window: BoundaryWindow = [incumbent.boundaries[j], incumbent.boundaries[j]];
    for (let corner = from; corner <= to; corner++) {
      if (forward(j, corner) + backward(k - j, last - corner) < gainThreshold) continue;
      // The apex bounds an unconstrained cut inside a bin. With `minWeight`, an edge may bound it instead.
      const radius = corner % 2 === 1 || isUnconstrained ? 0 : 2;
      const first = Math.max(corner - radius, from) >> 1;
      const end = (Math.min(corner + radius, to) + 1) >> 1;
      for (let bin = first; bin < end; bin++) isOpen[bin] = 1;
      window[0] = Math.min(window[0], first);
      window[1] = Math.max(window[1], end);
    }
    return window;
  });
  return {
    windows: narrowed,
    open: findIndices(bins, (bin, index) => isOpen[index] === 1 && hasDistinctValues(bin)),
  };
}
