import { findFirstIndex } from "../math/arrays.ts";
import { clamp, interpolate } from "../math/floats.ts";
import { getSampleSize, type IntervalStatistics } from "../math/interval-statistics.ts";
import {
  buildInitialHistogram,
  computeCumulativeWeights,
  getSelectionBinCount,
  refineUntilResolved,
} from "./histogram.ts";
import type { ColumnStatistics, PassGenerator } from "./request.ts";

/** Order statistics, and the histogram that located them. */
interface OrderStatistics {
  values: number[];
  bins: IntervalStatistics[];
}

/** The values at zero-based `ranks` of the sorted column, found by histogram refinement without a sort. */
export function* requestOrderStatistics(
  column: ColumnStatistics,
  ranks: number[],
): PassGenerator<OrderStatistics> {
  const rowWeight = column.weight / getSampleSize(column);
  const findContainingBins = (bins: IntervalStatistics[]): number[] => {
    const cumulative = computeCumulativeWeights(bins);
    // The 0.5 offset makes the comparison insensitive to rounding error in fractional weights.
    return ranks.map((rank) =>
      findFirstIndex(bins.length - 1, (index) => cumulative[index + 1] > (rank + 0.5) * rowWeight),
    );
  };
  const bins = yield* refineUntilResolved(
    column,
    yield* buildInitialHistogram(column, getSelectionBinCount(column.count)),
    findContainingBins,
  );
  return { values: findContainingBins(bins).map((index) => bins[index].min), bins };
}

/** Quantiles of Hyndman and Fan's type 7: linear between the values around rank (n - 1) p. */
export function* requestQuantiles(
  column: ColumnStatistics,
  probabilities: number[],
): PassGenerator<OrderStatistics> {
  const fractionalRanks = probabilities.map((p) => roundIfNearInteger((getSampleSize(column) - 1) * p));
  const { values, bins } = yield* requestOrderStatistics(column, [
    ...fractionalRanks.map(Math.floor),
    ...fractionalRanks.map(Math.ceil),
  ]);
  const interpolateAtRank = (rank: number, index: number): number => {
    const [cumulative, above] = [values[index], values[fractionalRanks.length + index]];
    return clamp(interpolate(cumulative, above, rank % 1), cumulative, above);
  };
  return { values: fractionalRanks.map(interpolateAtRank), bins };
}

/** Removes the rounding error from a product such as 100 * 0.29. */
export function roundIfNearInteger(rank: number): number {
  const whole = Math.round(rank);
  return Math.abs(rank - whole) <= 4 * Number.EPSILON * whole ? whole : rank;
}
