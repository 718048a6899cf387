// Duplicate rows and weights such as populations are not independent draws, and would make every random gap
// significant. The estimate uses weights only, so an integer weight is equivalent to duplicate rows.
import { mapCuts, sumBy } from "../../../math/arrays.ts";
import { hasDistinctValues, type IntervalStatistics } from "../../../math/interval-statistics.ts";
import type { BinnedSample } from "../mixture/candidate-fits.ts";

/** A column with fewer distinct values is treated as categorical, with independent rows. */
const MIN_DISTINCT_VALUES = 10;
/**
 * Overdispersion is estimated from at least this many equally spaced values, and ignored below this factor.
 */
const MIN_STEP_COUNT = 16;
const MIN_OVERDISPERSION = 4;
/**
 * The second differences of noise change sign at about 3 in 4 steps; those of narrow modes at under this
 * fraction.
 */
const MIN_REVERSAL_FRACTION = 0.5;
/** Noise has the same variance at every lag, whereas periodic modes cancel at their period. */
const LAGS = [1, 3, 4];
/**
 * A low quantile excludes spikes and modes. `CHI_SQUARE_AT_QUANTILE` is that quantile of χ² with 1 degree of
 * freedom.
 */
const DISPERSION_QUANTILE = 0.35;
const CHI_SQUARE_AT_QUANTILE = 0.206;

/** The equivalent number of independent draws. */
export function estimateIndependentSampleSize({ bins, sampleSize }: BinnedSample): number {
  if (bins.length < MIN_DISTINCT_VALUES) return sampleSize;
  const weightPerRow = sumBy(bins, (bin) => bin.weight) / sampleSize;
  const counts = bins.filter((bin) => !hasDistinctValues(bin)).map((bin) => bin.weight / weightPerRow);
  const designEffect = hasEvenSteps(bins)
    ? Math.max(estimateOverdispersion(counts), findCommonDivisor(counts))
    : estimateCopiesPerValue(counts);
  return Math.max(sampleSize / designEffect, MIN_DISTINCT_VALUES);
}

/** Whether most gaps equal a neighboring gap, as between integers. Independent draws then have ties. */
function hasEvenSteps(bins: IntervalStatistics[]): boolean {
  const gaps = mapCuts(bins.length, (j) => bins[j].min - bins[j - 1].max);
  const recurring = gaps.filter((gap, j) =>
    [gaps[j + 1], gaps[j + 2]].some((next) => Math.abs(next - gap) < 1e-4 * gap),
  );
  return recurring.length > gaps.length / 2;
}

/** The ratio of the variance of adjacent counts to the Poisson variance. */
function estimateOverdispersion(counts: number[]): number {
  if (counts.length < MIN_STEP_COUNT) return 1;
  const computeSecondDifferences = (lag: number): number[] =>
    counts.slice(2 * lag).map((after, j) => {
      const [before, current] = [counts[j], counts[j + lag]];
      return (before - 2 * current + after) / Math.sqrt(before + 4 * current + after);
    });
  const reversals = computeSecondDifferences(1).filter(
    (difference, j, differences) => difference * differences[j + 1] < -1e-6,
  );
  if (reversals.length < MIN_REVERSAL_FRACTION * (counts.length - 2)) return 1;
  const lowSquares = LAGS.map((lag) => {
    const squares = computeSecondDifferences(lag).map((difference) => difference ** 2);
    return squares.sort((a, b) => a - b)[Math.floor(DISPERSION_QUANTILE * squares.length)];
  });
  const overdispersion = Math.min(...lowSquares) / CHI_SQUARE_AT_QUANTILE;
  return overdispersion > MIN_OVERDISPERSION ? overdispersion : 1;
}

/** The greatest common divisor of `counts`, which detects a replicated column. */
function findCommonDivisor(counts: number[]): number {
  const computeGcd = (a: number, b: number): number => (b > 0 ? computeGcd(b, a % b) : a);
  return counts.length < MIN_DISTINCT_VALUES ? 1 : counts.map(Math.round).reduce(computeGcd);
}

/** If most values are duplicated, the size-weighted mean count per value (Kish, 1965); otherwise 1. */
function estimateCopiesPerValue(counts: number[]): number {
  if (counts.filter((count) => count > 1.5).length <= counts.length / 2) return 1;
  return sumBy(counts, (count) => count ** 2) / sumBy(counts, Number);
}
