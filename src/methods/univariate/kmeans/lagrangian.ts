// k-means with a penalty per cluster instead of a fixed k. Its time and memory do not depend on k. The gain is a Monge
// function, so the optimal gain is concave in k, and some penalty gives each k (Aggarwal, Schieber and Tokuyama, 1994).
import { findIndices, sumBy } from "../../../math/arrays.ts";
import { hasDistinctValues, type IntervalStatistics } from "../../../math/interval-statistics.ts";
import { mergeBinsBetween, subdivideBins } from "../../../passes/histogram.ts";
import type { ColumnStatistics, PassGenerator } from "../../../passes/request.ts";
import type { UnivariateFit } from "../cut-fit.ts";
import { findIllConditionedBins, getGainThreshold, type Partition, solveOnEdges } from "./bounds.ts";
import { type BoundaryWindow, computeGain } from "./dynamic-program.ts";
import { chooseBinCount, type ExactKMeansOptions, findOptimalClusters } from "./exact.ts";
import { computeCornerSums, type PrefixSums, reversePrefixSums } from "./prefix-sums.ts";

/** The optimal partition under a penalty. */
interface PenalizedPartition {
  boundaries: ArrayLike<number>;
  /** Without the penalty. */
  gain: number;
  penalty: number;
}

const MAX_ITERATIONS = 64;

/** The relaxation is faster than the dynamic program from this k, if that would have this many cells. */
const MIN_K = 48;
const MIN_TABLE_CELLS = 100_000;

/** Makes the exact k-means in `fitKMeans` use the Lagrangian relaxation where that is faster. */
export function addLagrangianSearch<Options>(fitKMeans: UnivariateFit<Options>): UnivariateFit<Options> {
  const findClusters: ExactKMeansOptions["findClusters"] = (column, bins, k, minWeight) =>
    k >= MIN_K && k * column.count >= MIN_TABLE_CELLS
      ? findClustersByRelaxation(column, bins, k)
      : findOptimalClusters(column, bins, k, minWeight);
  return (column, options) => fitKMeans(column, { ...options, findClusters });
}

/** The branch and bound of `findOptimalClusters`, with both bounds from the relaxation. */
function* findClustersByRelaxation(
  column: ColumnStatistics,
  bins: IntervalStatistics[],
  k: number,
): PassGenerator<IntervalStatistics[]> {
  const excluded = new Set<IntervalStatistics>();
  const isUnresolved = (bin: IntervalStatistics): boolean => hasDistinctValues(bin) && !excluded.has(bin);
  // A round solves again after it finds forced boundaries, which change the unit. Each solve starts from the last round's.
  const penalties: number[] = [];
  let solveCount = 0;
  const getWindows = (prefixSums: PrefixSums): BoundaryWindow[] => {
    const { windows, penalty } = bracketBoundaries(prefixSums, k, penalties[solveCount]);
    penalties[solveCount++] = penalty;
    return windows;
  };
  for (;;) {
    solveCount = 0;
    const incumbent = bins.length > k ? solveOnEdges(bins, getWindows, 0) : undefined;
    let openIndices = incumbent
      ? findIllConditionedBins(bins, incumbent)
      : findIndices(bins, hasDistinctValues);
    if (incumbent && openIndices.length === 0 && bins.some(isUnresolved)) {
      excludeBins(bins, incumbent, penalties[solveCount - 1], excluded);
      openIndices = findIndices(bins, isUnresolved);
    }
    if (openIndices.length === 0) return incumbent ? mergeBinsBetween(bins, incumbent.boundaries) : bins;
    const coarse = bins;
    const count = sumBy(openIndices, (index) => coarse[index].count);
    bins = yield* subdivideBins(column, coarse, openIndices, chooseBinCount(count, k));
  }
}

/**
 * Adds the bins that cannot contain a cut to `excluded`. For any penalty, the best penalized gain through a bin's apex,
 * plus k penalties, is an upper bound on the partitions that cut the bin.
 */
function excludeBins(
  bins: IntervalStatistics[],
  incumbent: Partition,
  penalty: number,
  excluded: Set<IntervalStatistics>,
): void {
  const corners = computeCornerSums(bins, incumbent.prefixSums, incumbent.constraints);
  const { weights, sums } = corners;
  bins.forEach((bin, index) => {
    // An excluded bin is never cut, so its apex collapses onto its lower edge.
    if (!hasDistinctValues(bin) || !excluded.has(bin)) return;
    weights[2 * index + 1] = weights[2 * index];
    sums[2 * index + 1] = sums[2 * index];
  });
  const before = computePenalizedGains(corners, penalty).gains;
  const after = computePenalizedGains(reversePrefixSums(corners), penalty).gains.reverse();
  const threshold = getGainThreshold(incumbent) - (incumbent.boundaries.length - 1) * penalty;
  bins.forEach((bin, index) => {
    if (hasDistinctValues(bin) && before[2 * index + 1] + after[2 * index + 1] < threshold) excluded.add(bin);
  });
}

/**
 * Windows that contain an optimal partition into k clusters, and a penalty under which it is nearly optimal. They lie
 * between the optimal partitions with fewer and with more clusters, because optimal partitions interleave.
 */
function bracketBoundaries(
  prefixSums: PrefixSums,
  k: number,
  initialPenalty?: number,
): { windows: BoundaryWindow[]; penalty: number } {
  const { weights, firstStarts } = prefixSums;
  const last = weights.length - 1;
  const points = firstStarts.map((_, point) => point);
  const forced = findIndices(points, (point) => point === last || firstStarts[point + 1] === point);
  let fewer = createPartition(prefixSums, forced, Number.POSITIVE_INFINITY);
  let more = createPartition(prefixSums, points, 0);
  // For a smooth density, the sum of squares is proportional to 1 / k², so its slope is proportional to 1 / k³.
  let penalty = initialPenalty ?? (more.gain - fewer.gain) / k ** 3;
  const isInside = (): boolean => penalty > more.penalty && penalty < fewer.penalty;

  for (let iteration = 0, exponent = 3; iteration < MAX_ITERATIONS; iteration++) {
    const width = more.boundaries.length - fewer.boundaries.length;
    if (width <= 0) break;
    const isChord = !isInside();
    if (isChord) penalty = (more.gain - fewer.gain) / width;
    if (!isInside()) break;
    const { starts } = computePenalizedGains(prefixSums, penalty);
    const boundaries = [last];
    for (let end = last; end > 0; end = starts[end]) boundaries.push(starts[end]);
    const partition = createPartition(prefixSums, boundaries.reverse(), penalty);
    const isNew = boundaries.length > fewer.boundaries.length && boundaries.length < more.boundaries.length;
    // The chord's slope finds no count in between only if the gain is linear there.
    if (isChord && !isNew) break;
    if (boundaries.length <= k + 1) fewer = partition;
    if (boundaries.length >= k + 1) more = partition;
    if (!isNew) exponent *= 2;
    penalty *= ((boundaries.length - 1) / k) ** exponent;
  }

  const [minCount, maxCount] = [fewer.boundaries.length - 1, more.boundaries.length - 1];
  const windows = Array.from(
    { length: k + 1 },
    (_, j): BoundaryWindow => [
      Math.max(more.boundaries[j], fewer.boundaries[j - (k - minCount)] ?? 0),
      Math.min(fewer.boundaries[j] ?? last, more.boundaries[j + (maxCount - k)]),
    ],
  );
  return { windows, penalty };
}

function createPartition(
  { weights, sums }: PrefixSums,
  boundaries: ArrayLike<number>,
  penalty: number,
): PenalizedPartition {
  let gain = 0;
  for (let j = 1; j < boundaries.length; j++) {
    const [start, end] = [boundaries[j - 1], boundaries[j]];
    gain += computeGain(weights[end] - weights[start], sums[end] - sums[start]);
  }
  return { boundaries, gain, penalty };
}

/**
 * For each point, the maximum of the gain minus `penalty` per cluster over the partitions that end there, and the start
 * of the last cluster. Each start is optimal for an interval of ends, so a deque holds the candidates.
 */
function computePenalizedGains(
  { weights, sums, firstStarts }: PrefixSums,
  penalty: number,
): { gains: Float64Array; starts: Int32Array } {
  const last = weights.length - 1;
  const gains = new Float64Array(last + 1);
  const starts = new Int32Array(last + 1);
  const candidates = new Int32Array(last + 1);
  /** The first end for which each candidate is optimal. */
  const firstEnds = new Int32Array(last + 1);
  const getGain = (start: number, end: number): number =>
    gains[start] + computeGain(weights[end] - weights[start], sums[end] - sums[start]);

  for (let point = 0, front = 0, back = -1, segmentEnd = 0; point < last; point++) {
    if (point === segmentEnd) {
      // No cluster spans a forced boundary.
      while (segmentEnd < last && firstStarts[segmentEnd + 1] <= point) segmentEnd++;
      back = front - 1;
    }
    let low = point;
    for (; back >= front; back--) {
      low = Math.max(firstEnds[back], point + 1);
      if (getGain(point, low) <= getGain(candidates[back], low)) break;
    }
    // An exponential search, then a bisection, finds the first end at which `point` is better than the last candidate.
    let high = point + 1;
    if (back >= front) {
      const previous = candidates[back];
      high = low + 1;
      for (let step = 2; high <= segmentEnd && getGain(point, high) <= getGain(previous, high); step *= 2) {
        low = high;
        high = Math.min(high + step, segmentEnd + 1);
      }
      while (high - low > 1) {
        const middle = (low + high) >> 1;
        if (getGain(point, middle) <= getGain(previous, middle)) low = middle;
        else high = middle;
      }
    }
    if (high <= segmentEnd) {
      candidates[++back] = point;
      firstEnds[back] = high;
    }
    while (front < back && firstEnds[front + 1] <= point + 1) front++;
    starts[point + 1] = candidates[front];
    gains[point + 1] = getGain(candidates[front], point + 1) - penalty;
  }
  return { gains, starts };
}
