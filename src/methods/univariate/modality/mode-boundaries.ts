import { findFirstIndex, sumBy } from "../../../math/arrays.ts";
import { interpolate } from "../../../math/floats.ts";
import type { IntervalStatistics } from "../../../math/interval-statistics.ts";
import { mergeBinsBetween } from "../../../passes/histogram.ts";
import { type Boundaries, completeBoundaries, isGreater } from "../mixture/cells.ts";

/** The boundary between two adjacent modes: a value in each, and the best cut between them. */
export interface ModeBoundary {
  below: number;
  cut: number;
  above: number;
}

/** A cut matches a boundary if at most this fraction of the smaller mode's weight lies between them. */
const MAX_MISASSIGNED_FRACTION = 0.01;

/** The boundary in the gap at bin index `edge`. */
export function createBoundaryAtEdge(bins: IntervalStatistics[], edge: number): ModeBoundary {
  const [below, above] = [bins[edge - 1].max, bins[edge].min];
  return { below, cut: interpolate(below, above, 0.5), above };
}

/** Whether `cuts` put each pair of adjacent modes in different classes. */
export function separatesAllModes(cuts: number[], modeBoundaries: ModeBoundary[]): boolean {
  return modeBoundaries.every(({ below, above }) => cuts.some((cut) => cut >= below && cut <= above));
}

/** Whether `cuts` give nearly the same classes as an equal number of `modeBoundaries`. */
export function matchesModeBoundaries(
  cuts: number[],
  modeBoundaries: ModeBoundary[],
  bins: IntervalStatistics[],
): boolean {
  const boundaries = toBinBoundaries(modeBoundaries, bins);
  const modes = mergeBinsBetween(bins, boundaries);
  return cuts.every((cut, j) => {
    const edges = [findNearestEdge(bins, cut), boundaries[j + 1]].sort((a, b) => a - b);
    const misassignedWeight = sumBy(bins.slice(...edges), (bin) => bin.weight);
    return !isGreater(
      misassignedWeight,
      MAX_MISASSIGNED_FRACTION * Math.min(modes[j].weight, modes[j + 1].weight),
    );
  });
}

/** The bin edges nearest to the cuts of `modeBoundaries`. */
export function toBinBoundaries(modeBoundaries: ModeBoundary[], bins: IntervalStatistics[]): Boundaries {
  const edges = modeBoundaries.map(({ cut }) => findNearestEdge(bins, cut)).sort((a, b) => a - b);
  return completeBoundaries(edges, bins.length);
}

function findNearestEdge(bins: IntervalStatistics[], cut: number): number {
  return findFirstIndex(bins.length, (index) => bins[index].mean >= cut);
}
