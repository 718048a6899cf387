import { computePrefixSums, mapCuts, sumBy } from "../math/arrays.ts";
import { computeFiniteWidth } from "../math/floats.ts";
import {
  type BinnedRange,
  createShiftScale,
  hasDistinctValues,
  type IntervalStatistics,
  mergeIntervals,
  transformValue,
  type ValueRange,
} from "../math/interval-statistics.ts";
import type { ColumnStatistics, PassGenerator, PassRequest } from "./request.ts";

/** Each refinement narrows a bin by at least this factor. */
const MIN_REFINEMENT_FACTOR = 4;
/** Above this bin count, sorting is faster than binning. */
const MAX_BINS = 1 << 19;
/** A `relativeMean` below this indicates a long right tail. */
const LONG_TAIL_RELATIVE_MEAN = 0.05;

/** Adjacent bins that are subdivided as one range. `first` and `last` are bin indices. */
interface BinRun extends ValueRange {
  first: number;
  last: number;
  maxBinWidth: number;
}

/**
 * Replaces the bins at `openIndices` (ascending) by about `requestedBinCount` narrower bins, or by their
 * distinct values if those are few. `bins` may be `[column]`. With `log`, the new bins have equal width in
 * log x.
 */
export function* subdivideBins(
  column: ColumnStatistics,
  bins: IntervalStatistics[],
  openIndices: number[],
  requestedBinCount: number,
  log = false,
): PassGenerator<IntervalStatistics[]> {
  const runs = joinAdjacentBins(bins, openIndices, log);
  const refinedBins = yield createRefinementRequest(column, runs, requestedBinCount, log);

  const result: IntervalStatistics[] = [];
  let nextIndex = 0;
  let nextRefinedIndex = 0;
  for (const run of runs) {
    while (nextIndex < run.first) result.push(bins[nextIndex++]);
    while (nextRefinedIndex < refinedBins.length && refinedBins[nextRefinedIndex].min <= run.max)
      result.push(refinedBins[nextRefinedIndex++]);
    nextIndex = run.last + 1;
  }
  while (nextIndex < bins.length) result.push(bins[nextIndex++]);
  return result;
}

/** A histogram of about `requestedBinCount` bins. On a long right tail, the bins may widen with x. */
export function* buildInitialHistogram(
  column: ColumnStatistics,
  requestedBinCount: number,
): PassGenerator<IntervalStatistics[]> {
  const request = createRefinementRequest(
    column,
    joinAdjacentBins([column], [0], false),
    requestedBinCount,
    false,
  );
  if (request.pass === "histogram" && column.relativeMean < LONG_TAIL_RELATIVE_MEAN)
    request.ranges[0].knee = column.relativeMean / 4;
  return yield request;
}

/** Merges the bins between each pair of adjacent `boundaries`, which are bin indices. */
export function mergeBinsBetween(bins: IntervalStatistics[], boundaries: number[]): IntervalStatistics[] {
  return mapCuts(boundaries.length, (j) => mergeIntervals(bins.slice(boundaries[j - 1], boundaries[j])));
}

/** Subdivides the bins that `selectBins` returns, until each selected bin holds one distinct value. */
export function* refineUntilResolved(
  column: ColumnStatistics,
  bins: IntervalStatistics[],
  selectBins: (bins: IntervalStatistics[]) => number[],
): PassGenerator<IntervalStatistics[]> {
  for (;;) {
    const current = bins;
    const openIndices = [...new Set(selectBins(bins))]
      .filter((index) => hasDistinctValues(current[index]))
      .sort((a, b) => a - b);
    if (openIndices.length === 0) return bins;
    const count = sumBy(openIndices, (index) => current[index].count);
    bins = yield* subdivideBins(column, bins, openIndices, getSelectionBinCount(count));
  }
}

/** The bin count that minimizes the time to select a few order statistics from `count` values. */
export function getSelectionBinCount(count: number): number {
  return Math.min(Math.sqrt(count) / 2, 4096);
}

/** The total weight before each bin, followed by the total weight of all bins. */
export function computeCumulativeWeights(bins: readonly IntervalStatistics[]): Float64Array {
  return computePrefixSums(bins, (bin) => bin.weight);
}

function createRefinementRequest(
  { budget }: ColumnStatistics,
  runs: BinRun[],
  requestedBinCount: number,
  log: boolean,
): PassRequest {
  const count = sumBy(runs, (run) => run.count);
  if (count <= budget.values) return { pass: "values", ranges: runs };
  const ranges = allocateBins(runs, Math.max(requestedBinCount, budget.bins), log);
  const plannedBinCount = sumBy(ranges, (range) => range.bins);
  return plannedBinCount <= Math.min(count / 2, MAX_BINS)
    ? { pass: "histogram", ranges }
    : { pass: "values", ranges: runs };
}

function joinAdjacentBins(bins: IntervalStatistics[], openIndices: number[], log: boolean): BinRun[] {
  const runs: BinRun[] = [];
  for (const index of openIndices) {
    const { min, max, count } = bins[index];
    const width = getTransformedWidth(min, max, log);
    const run = runs.at(-1);
    const maxBinWidth = Math.max(run?.maxBinWidth ?? 0, width);
    // A run does not span a wide gap, where most of the new bins would be empty.
    if (
      run?.last === index - 1 &&
      getTransformedWidth(run.min, max, log) <= 2 * (index - run.first + 1) * maxBinWidth
    ) {
      run.max = max;
      run.count += count;
      run.last = index;
      run.maxBinWidth = maxBinWidth;
    } else {
      runs.push({ min, max, count, first: index, last: index, maxBinWidth: width });
    }
  }
  return runs;
}

function allocateBins(runs: BinRun[], requestedBinCount: number, log: boolean): BinnedRange[] {
  const getAllocationWeight = (run: BinRun): number => Math.sqrt(run.count * (run.last - run.first + 1));
  const totalAllocationWeight = sumBy(runs, getAllocationWeight);
  return runs.map((run) => {
    const { min, max, count } = run;
    const minBinCount = MIN_REFINEMENT_FACTOR * (getTransformedWidth(min, max, log) / run.maxBinWidth);
    const bins = Math.ceil(
      Math.max(minBinCount, (requestedBinCount * getAllocationWeight(run)) / totalAllocationWeight),
    );
    const shiftScale = createShiftScale(min, max, log);
    const density =
      bins / (transformValue(max, log) * shiftScale.scale - shiftScale.origin * shiftScale.scale);
    return { min, max, count, bins, density, shiftScale };
  });
}

function getTransformedWidth(min: number, max: number, log: boolean): number {
  return computeFiniteWidth(transformValue(min, log), transformValue(max, log));
}
