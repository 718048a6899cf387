import { hasDistinctValues, type IntervalStatistics } from "../math/interval-statistics.ts";
import { buildInitialHistogram, computeCumulativeWeights, refineUntilResolved } from "./histogram.ts";
import type { ColumnStatistics, PassGenerator } from "./request.ts";

const INITIAL_BIN_COUNT = 2048;

/**
 * The exact Kolmogorov-Smirnov statistic of the column against each of `cdfs`, by branch and bound. The empirical
 * CDF is known at the ends of each bin, and both CDFs are monotonic, which bounds their distance inside the bin.
 */
export function* requestKsStatistics(
  column: ColumnStatistics,
  cdfs: ((x: number) => number)[],
): PassGenerator<number[]> {
  const statistics = cdfs.map(() => 0);
  const selectBins = (bins: IntervalStatistics[]): number[] => {
    const cumulative = computeCumulativeWeights(bins);
    const empirical = cumulative.map((weight) => weight / cumulative[bins.length]);
    const openIndices: number[] = [];
    cdfs.forEach((cdf, cdfIndex) => {
      const upperBounds = bins.map((bin, index) => {
        const atMin = cdf(bin.min);
        const atMax = hasDistinctValues(bin) ? cdf(bin.max) : atMin;
        const attained = Math.max(Math.abs(atMin - empirical[index]), Math.abs(atMax - empirical[index + 1]));
        statistics[cdfIndex] = Math.max(statistics[cdfIndex], attained);
        return Math.max(empirical[index + 1] - atMin, atMax - empirical[index]);
      });
      upperBounds.forEach((bound, index) => {
        if (bound > statistics[cdfIndex]) openIndices.push(index);
      });
    });
    return openIndices;
  };
  yield* refineUntilResolved(column, yield* buildInitialHistogram(column, INITIAL_BIN_COUNT), selectBins);
  return statistics;
}
