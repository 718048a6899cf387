import { clamp, computeFiniteWidth, computeUnitScale, getNextUp, interpolate } from "./floats.ts";

/** The closed interval from `min` to `max`. */
export interface ValueRange {
  min: number;
  max: number;
  /** The number of rows. */
  count: number;
}

/**
 * The affine map that a pass applies before summing: `x * scale - origin * scale`, with log x for x if `log`.
 * It keeps sums accurate at any offset or magnitude.
 */
export interface ShiftScale {
  origin: number;
  /** A power of two. */
  scale: number;
  log: boolean;
}

/** Weighted sums of values mapped by a `ShiftScale`. `min` and `max` are not mapped. */
export interface MomentSums extends ValueRange {
  weight: number;
  sum: number;
  sumOfSquares: number;
}

/** The statistics of the values in an interval: a column, a bin, a class or one tied value. */
export interface IntervalStatistics extends ValueRange {
  /** The total weight; equal to `count` for unweighted data. */
  weight: number;
  /** The mean and the population sd, of the logs if `shiftScale.log`. NaN if `weight` is 0. */
  mean: number;
  sd: number;
  /** (mean - min) / (max - min). It retains the digits that `mean` loses at a large offset. */
  relativeMean: number;
  shiftScale: ShiftScale;
}

/**
 * A range whose values map to bin `min(floor(offset * density), bins - 1)`, where `offset` is given by
 * `shiftScale`.
 */
export interface BinnedRange extends ValueRange {
  bins: number;
  density: number;
  shiftScale: ShiftScale;
  /**
   * Set for a long right tail: the executor may instead use bins of about equal width in log(offset + knee).
   */
  knee?: number;
}

const IDENTITY_SHIFT_SCALE: ShiftScale = { origin: 0, scale: 1, log: false };

/** log(value) if `log`, otherwise `value`. */
export function transformValue(value: number, log: boolean): number {
  return log ? Math.log(value) : value;
}

/** The `ShiftScale` that maps [min, max] to approximately [0, 1]. */
export function createShiftScale(min: number, max: number, log: boolean): ShiftScale {
  const origin = transformValue(min, log);
  return {
    origin,
    scale: computeUnitScale(computeFiniteWidth(origin, transformValue(max, log)) || Math.abs(origin)),
    log,
  };
}

/** The statistics of `count` rows that all equal `value`. */
export function createTiedStatistics(
  value: number,
  count: number,
  weight: number,
  shiftScale = IDENTITY_SHIFT_SCALE,
): IntervalStatistics {
  const mean = weight > 0 ? transformValue(value, shiftScale.log) : Number.NaN;
  return { count, weight, min: value, max: value, mean, sd: 0, relativeMean: 0, shiftScale };
}

/** Converts a pass's sums to statistics. For an empty interval, `min` is Infinity and `max` is -Infinity. */
export function toIntervalStatistics(
  { count, weight, min, max, sum, sumOfSquares }: MomentSums,
  shiftScale: ShiftScale,
): IntervalStatistics {
  if (min === max) return createTiedStatistics(min, count, weight, shiftScale);
  const { origin, scale, log } = shiftScale;
  const low = transformValue(min, log);
  const high = transformValue(max, log);
  const offset = sum / weight;
  const width = high * scale - low * scale;
  const relativeMean = width === 0 ? 0.5 : clamp((offset - (low * scale - origin * scale)) / width, 0, 1);
  // Dividing last keeps a mean such as 30.5 exact.
  const directMean = (origin * scale * weight + sum) / weight / scale;
  const mean = directMean >= low && directMean <= high ? directMean : interpolate(low, high, relativeMean);
  const sd = Math.sqrt(Math.max(sumOfSquares / weight - offset * offset, 0)) / scale;
  return {
    count,
    weight,
    min,
    max,
    mean,
    sd: Number.isFinite(sd) ? Math.min(sd, high / 2 - low / 2) : Number.NaN,
    relativeMean,
    shiftScale,
  };
}

/** Merges adjacent bins. The result has their coarsest `ShiftScale`, which bounds its accuracy. */
export function mergeIntervals(bins: IntervalStatistics[]): IntervalStatistics {
  const { min } = bins[0];
  const { max } = bins[bins.length - 1];
  const { origin, scale } = createShiftScale(min, max, false);
  const sums: MomentSums = { min, max, count: 0, weight: 0, sum: 0, sumOfSquares: 0 };
  let coarsest: ShiftScale = { origin, scale, log: false };
  for (const bin of bins) {
    const offset = bin.min * scale - origin * scale + bin.relativeMean * (bin.max * scale - bin.min * scale);
    sums.count += bin.count;
    sums.weight += bin.weight;
    sums.sum += bin.weight * offset;
    sums.sumOfSquares += bin.weight * (offset ** 2 + (bin.sd * scale) ** 2);
    if (hasDistinctValues(bin) && bin.shiftScale.scale < coarsest.scale) coarsest = bin.shiftScale;
  }
  const interval = toIntervalStatistics(sums, { origin, scale, log: false });
  interval.shiftScale = coarsest;
  return interval;
}

/** Whether the interval holds more than one distinct value. */
export function hasDistinctValues(interval: ValueRange): boolean {
  return interval.min < interval.max;
}

/** Whether the interval's `ShiftScale` gives a mean and an sd that are accurate to about 10 digits. */
export function isWellConditioned(interval: IntervalStatistics): boolean {
  if (!hasDistinctValues(interval) || interval.weight === 0) return true;
  const { mean, sd, shiftScale } = interval;
  const scaledSd = sd * shiftScale.scale;
  return scaledSd > 1e-100 && scaledSd < 1e100 && Math.abs(mean - shiftScale.origin) < 300 * sd;
}

/**
 * The n of formulas such as n - 1. An integer weight counts as that many rows. Weights with a mean below 1,
 * such as fractions of a total, are treated as if rescaled to mean 1.
 */
export function getSampleSize({ count, weight }: Pick<IntervalStatistics, "count" | "weight">): number {
  return Math.max(count, weight);
}

/** The sample sd, with divisor n - 1. */
export function getSampleSd(interval: IntervalStatistics): number {
  const n = getSampleSize(interval);
  return n > 1 ? Math.min(interval.sd * Math.sqrt(n / (n - 1)), Number.MAX_VALUE) : interval.sd;
}

/** Converts cuts to left-closed edges: a value equal to a right-closed cut is in the lower class. */
export function getClassEdges(cuts: number[], closed: "left" | "right"): number[] {
  return closed === "left" ? cuts : cuts.map(getNextUp);
}
