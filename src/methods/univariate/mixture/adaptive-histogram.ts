// The only passes of a mixture fit. They depend on weights alone, not on row counts or the `PassBudget`, so
// SQL and memory give the same bins, and an integer weight is equivalent to duplicate rows.

import { sumBy } from "../../../math/arrays.ts";
import { computeFiniteWidth, getNextDown } from "../../../math/floats.ts";
import {
  type BinnedRange,
  createShiftScale,
  getSampleSize,
  hasDistinctValues,
  type IntervalStatistics,
  type ValueRange,
} from "../../../math/interval-statistics.ts";
import type { ColumnStatistics, PassGenerator } from "../../../passes/request.ts";

/** Up to this many rows, each distinct value is a bin. */
const MAX_UNBINNED_ROWS = 512;
const TARGET_BIN_COUNT = 512;
/** A bin with more than this fraction of the weight is subdivided. */
const MAX_BIN_WEIGHT_FRACTION = 1 / 50;
/** A bin narrower than this fraction of its range has inaccurate sums. */
const MIN_SCALED_BIN_WIDTH = 1e-7;
const MIN_BINS_PER_RANGE = 16;
const MAX_ROUNDS = 8;

/**
 * To resolve the logs, a range is binned in segments with this max/min ratio, until no bin exceeds
 * `MAX_BIN_RATIO`.
 */
const SEGMENT_RATIO = 4;
const BINS_PER_SEGMENT = 48;
const MAX_SEGMENTS = 16;
const MAX_BIN_RATIO = 1.15;

/** Moves edges and thresholds away from round numbers, where rounding error would decide a comparison. */
const IRRATIONAL_FACTOR = 1 - 1e-4 / Math.PI;

/**
 * Bins that approximate the values, and their logs if `resolveLogs`: at least `k`, or one per distinct value.
 */
export function* buildAdaptiveHistogram(
  column: ColumnStatistics,
  k: number,
  resolveLogs: boolean,
): PassGenerator<IntervalStatistics[]> {
  if (getSampleSize(column) <= MAX_UNBINNED_ROWS) return yield { pass: "values", ranges: [column] };
  let bins: IntervalStatistics[] = [column];
  for (let round = 0; round < MAX_ROUNDS || bins.length < k; round++) {
    const weight = getWeightExcludingLargestTie(bins) * IRRATIONAL_FACTOR;
    const openBins = new Set(
      bins.length < k ? bins.filter(hasDistinctValues) : findCoarseBins(bins, weight, resolveLogs),
    );
    if (openBins.size === 0) break;
    const ranges = [...openBins].flatMap((bin) => {
      const requestedBinCount = Math.max((TARGET_BIN_COUNT * bin.weight) / weight, MIN_BINS_PER_RANGE);
      return resolveLogs
        ? createGeometricRanges(bin, requestedBinCount)
        : [createEqualWidthRange(bin, requestedBinCount)];
    });
    const refinedBins = yield { pass: "histogram", ranges };
    bins = [...bins.filter((bin) => !openBins.has(bin)), ...refinedBins].sort((a, b) => a.min - b.min);
  }
  return bins;
}

function findCoarseBins(
  bins: IntervalStatistics[],
  weight: number,
  resolveLogs: boolean,
): IntervalStatistics[] {
  const isHeavy = bins.map((bin) => hasDistinctValues(bin) && bin.weight > MAX_BIN_WEIGHT_FRACTION * weight);
  const isCoarse = (bin: IntervalStatistics, index: number): boolean =>
    // A narrow cluster may extend into an adjacent bin.
    isHeavy[index - 1] ||
    isHeavy[index] ||
    isHeavy[index + 1] ||
    computeFiniteWidth(bin.min, bin.max) * bin.shiftScale.scale < MIN_SCALED_BIN_WIDTH ||
    (resolveLogs && bin.max > MAX_BIN_RATIO * bin.min);
  return bins.filter((bin, index) => hasDistinctValues(bin) && isCoarse(bin, index));
}

/** A column that is mostly zeros or sentinel values still needs resolution in its other values. */
function getWeightExcludingLargestTie(bins: IntervalStatistics[]): number {
  const ties = bins.filter((bin) => !hasDistinctValues(bin));
  const largestTie = ties.reduce((largest, bin) => (bin.weight > largest.weight ? bin : largest), ties[0]);
  return sumBy(bins, (bin) => (bin === largestTie ? 0 : bin.weight));
}

function createEqualWidthRange({ min, max, count }: ValueRange, requestedBinCount: number): BinnedRange {
  const bins = Math.round(requestedBinCount);
  const shiftScale = createShiftScale(min, max, false);
  const width = max * shiftScale.scale - min * shiftScale.scale;
  return {
    min,
    max,
    count,
    bins,
    density: width > 0 ? (IRRATIONAL_FACTOR * bins) / width : 0,
    shiftScale,
  };
}

/** Bins that are narrow both in x and in log x. */
function createGeometricRanges({ min, max, count }: ValueRange, requestedBinCount: number): BinnedRange[] {
  const ratio = Math.max(SEGMENT_RATIO, Math.exp((Math.log(max) - Math.log(min)) / MAX_SEGMENTS));
  const segments: BinnedRange[] = [];
  for (let low = min; low <= max; low *= ratio) {
    const high = Math.min(getNextDown(low * ratio), max);
    const bins = Math.max(
      requestedBinCount * ((high - low) / (max - min)),
      high > MAX_BIN_RATIO * low ? BINS_PER_SEGMENT : 1,
    );
    segments.push(createEqualWidthRange({ min: low, max: high, count }, bins));
  }
  return segments;
}
