// Nonparametric detection of antimodes: intervals of low density between two of higher density.
import { computePrefixSums } from "../../../math/arrays.ts";
import { isGreater, TIE_FACTOR } from "../mixture/cells.ts";
import type { TransformedBins } from "../mixture/transformed-bins.ts";
import { computeLocalResolutions } from "./local-resolution.ts";

/** The coarse cells [start, end), in transformed coordinates. */
interface CellInterval {
  start: number;
  end: number;
  middle: number;
  rowCount: number;
  length: number;
  density: number;
}

/** A density minimum between two peaks. */
export interface Antimode {
  trough: CellInterval;
  /** The smaller of the two sides' log-likelihood ratios against a constant density. */
  logLikelihoodRatio: number;
}

/** Maximum ratio of antimode density to mode density, independent of the sample size. */
export const MAX_DENSITY_RATIO = 0.8;
/** An antimode with at most this fraction of the rows must satisfy the stricter density ratio below. */
const NARROW_ANTIMODE_FRACTION = 0.015;
const MAX_NARROW_DENSITY_RATIO = 0.5;
/**
 * Minimum ratio of a peak's row count to the count that the trough's density predicts between the two peaks.
 */
const MIN_PEAK_MASS_RATIO = 0.1;
/** The interval lengths that are tested, in cells. */
const INTERVAL_SPANS = [0, 1, 2, 3, 5, 8, 12, 20, 32];

/** Returns the antimodes whose log-likelihood ratio exceeds `minRatio`, ascending, with a peak between each pair. */
export type AntimodeFinder = (minRatio: number) => Antimode[];

/** The finder shares its intervals between calls, and caches each result. */
export function createAntimodeFinder(transformed: TransformedBins, sampleSize: number): AntimodeFinder {
  const { peaks, troughs } = enumerateIntervals(transformed, sampleSize);

  const cache = new Map<number, Antimode[]>();

  const findBetween = (start: number, end: number, minRatio: number): Antimode[] => {
    const inside = troughs.filter((trough) => trough.start > start && trough.end < end);
    const peaksByEnd = Array.from({ length: end - start + 1 }, (): CellInterval[] => []);
    const peaksByStart = peaksByEnd.map((): CellInterval[] => []);
    for (const peak of peaks) {
      if (peak.start < start || peak.end > end) continue;
      peaksByEnd[peak.end - start].push(peak);
      peaksByStart[end - peak.start].push(peak);
    }
    const [lowerPeaks, upperPeaks] = [peaksByEnd, peaksByStart].map(accumulateUndominatedPeaks);
    let best: Antimode | undefined;
    for (const trough of inside) {
      const sides = [lowerPeaks[trough.start - start], upperPeaks[end - trough.end]];
      best =
        testAntimode(trough, sides, best ? best.logLikelihoodRatio * TIE_FACTOR : minRatio, sampleSize) ??
        best;
    }
    if (!best) return [];
    const { trough } = best;
    const sparsest = findSparsestInterval(
      inside.filter((other) => other.start >= trough.start && other.end <= trough.end),
    );
    return [
      ...findBetween(start, trough.start, minRatio),
      { ...best, trough: sparsest },
      ...findBetween(trough.end, end, minRatio),
    ];
  };
  return (minRatio) =>
    cache.getOrInsertComputed(minRatio, () => findBetween(0, transformed.coarse.length, minRatio));
}

/** A peak spans its own values. A trough extends to the values on either side of it. */
function enumerateIntervals(
  transformed: TransformedBins,
  sampleSize: number,
): { peaks: CellInterval[]; troughs: CellInterval[] } {
  const cells = transformed.coarse;
  const cumulativeCounts = computePrefixSums(cells, (cell) => sampleSize * cell.weight);
  const resolutions = computeLocalResolutions(transformed, sampleSize);
  const lows = cells.map((cell, index) => cell.min - resolutions[index] / 2);
  const highs = cells.map((cell, index) => cell.max + resolutions[index + 1] / 2);
  const peaks: CellInterval[] = [];
  const troughs: CellInterval[] = [];
  for (let start = 0; start < cells.length; start++) {
    for (const span of INTERVAL_SPANS) {
      const end = start + span;
      if (end > cells.length) break;
      // Spacings are counted: a peak has one fewer than its rows, and a trough has one more.
      const rowCount = cumulativeCounts[end] - cumulativeCounts[start];
      if (rowCount > 1.5) {
        const length = Math.max(highs[end - 1] - lows[start], transformed.gap);
        const middle = cells[(start + end - 1) >> 1].mean;
        peaks.push({ start, end, middle, rowCount: rowCount - 1, length, density: (rowCount - 1) / length });
      }
      const length = start > 0 && end < cells.length ? lows[end] - highs[start - 1] : 0;
      if (length > transformed.gap * (TIE_FACTOR - 1)) {
        const middle = lows[end] - length / 2;
        troughs.push({
          start,
          end,
          middle,
          rowCount: rowCount + 1,
          length,
          density: (rowCount + 1) / length,
        });
      }
    }
  }
  return { peaks: peaks.sort((a, b) => b.density - a.density), troughs };
}

/**
 * For each prefix of `groups`, its peaks that no other exceeds in both density and row count. Each group, and each
 * result, is sorted by descending density.
 */
function accumulateUndominatedPeaks(groups: CellInterval[][]): CellInterval[][] {
  let previous: CellInterval[] = [];
  return groups.map((group) => {
    const merged: CellInterval[] = [];
    let minRowCount = 0;
    for (let i = 0, j = 0; i < previous.length || j < group.length;) {
      const isPrevious =
        j === group.length || (i < previous.length && previous[i].density >= group[j].density);
      const peak = isPrevious ? previous[i++] : group[j++];
      if (peak.rowCount <= minRowCount) continue;
      merged.push(peak);
      minRowCount = peak.rowCount * TIE_FACTOR;
    }
    previous = merged;
    return merged;
  });
}

/** The antimode of `trough` and the most significant peak on each side, if its ratio exceeds `minRatio`. */
function testAntimode(
  trough: CellInterval,
  sides: CellInterval[][],
  minRatio: number,
  sampleSize: number,
): Antimode | undefined {
  const minPeakDensity =
    trough.density /
    (isGreater(trough.rowCount, NARROW_ANTIMODE_FRACTION * sampleSize)
      ? MAX_DENSITY_RATIO
      : MAX_NARROW_DENSITY_RATIO);
  const left = findMostSignificantPeak(sides[0], trough, minRatio, minPeakDensity);
  const right = left && findMostSignificantPeak(sides[1], trough, minRatio, minPeakDensity);
  if (!left || !right) return undefined;
  if (
    Math.min(left.rowCount, right.rowCount) <
    MIN_PEAK_MASS_RATIO * trough.density * (right.middle - left.middle)
  )
    return undefined;
  return {
    trough,
    logLikelihoodRatio: Math.min(
      computeLogLikelihoodRatio(left, trough),
      computeLogLikelihoodRatio(right, trough),
    ),
  };
}

function findMostSignificantPeak(
  peaks: CellInterval[],
  trough: CellInterval,
  minRatio: number,
  minPeakDensity: number,
): CellInterval | undefined {
  let best: CellInterval | undefined;
  for (const peak of peaks) {
    if (peak.density <= minPeakDensity * TIE_FACTOR) break;
    const logLikelihoodRatio = computeLogLikelihoodRatio(peak, trough, minRatio);
    if (!(logLikelihoodRatio > minRatio)) continue;
    best = peak;
    minRatio = logLikelihoodRatio * TIE_FACTOR;
  }
  return best;
}

/** The binomial log-likelihood ratio, or 0 if a cheaper upper bound is at most `minRatio`. */
function computeLogLikelihoodRatio(peak: CellInterval, trough: CellInterval, minRatio = 0): number {
  const pooledDensity = (peak.rowCount + trough.rowCount) / (peak.length + trough.length);
  const high = peak.density / pooledDensity;
  const low = trough.density / pooledDensity;
  if (peak.rowCount * (high - 1) + trough.rowCount * (low - 1) <= minRatio) return 0;
  return peak.rowCount * Math.log(high) + trough.rowCount * Math.log(low);
}

/** The trough with the lowest upper confidence bound on its density. */
function findSparsestInterval(troughs: CellInterval[]): CellInterval {
  const getDensityUpperBound = ({ density, rowCount }: CellInterval): number =>
    density * (1 + 2 / Math.sqrt(rowCount));
  return troughs.reduce((best, other) =>
    getDensityUpperBound(other) * TIE_FACTOR < getDensityUpperBound(best) ? other : best,
  );
}
