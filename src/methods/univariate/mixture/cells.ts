import { computePrefixSums, findFirstIndex } from "../../../math/arrays.ts";
import type { IntervalStatistics } from "../../../math/interval-statistics.ts";
import { separateStarts } from "../boundaries.ts";

/** A cell: a bin in transformed coordinates, whose weight is a fraction of the total. */
export type TransformedBin = IntervalStatistics;

/** Ascending cell indices that delimit classes, from 0 to the cell count. */
export type Boundaries = number[];

/** Scores within this ratio tie, so that rounding error never decides a comparison. */
export const TIE_FACTOR = 1 + 1e-9;

/** Whether `value` exceeds the non-negative `threshold` by more than rounding error. */
export function isGreater(value: number, threshold: number): boolean {
  return value > threshold * TIE_FACTOR;
}

/**
 * Groups `cells` into at most `maxCellCount` intervals. It alternately bisects the heaviest interval, which
 * resolves narrow clusters, and the one with the largest weight times width, which resolves gaps and tails.
 */
export function coarsenCells(cells: TransformedBin[], maxCellCount: number): Boundaries {
  if (cells.length <= maxCellCount) return [0, ...cells.map((_, index) => index + 1)];
  const cumulativeWeights = computePrefixSums(cells, (cell) => cell.weight);
  const boundaries = [0, cells.length];
  while (boundaries.length <= maxCellCount) {
    const byWidth = boundaries.length % 2 === 0;
    let chosen = 0;
    let maxPriority = -1;
    for (let run = 1; run < boundaries.length; run++) {
      const start = boundaries[run - 1];
      const end = boundaries[run];
      const priority =
        (cumulativeWeights[end] - cumulativeWeights[start]) *
        (byWidth ? cells[end - 1].max - cells[start].min : 1);
      if (end - start < 2 || priority <= maxPriority * TIE_FACTOR) continue;
      chosen = run;
      maxPriority = priority;
    }
    boundaries.splice(chosen, 0, findMiddleEdge(cells, boundaries[chosen - 1], boundaries[chosen]));
  }
  return boundaries;
}

function findMiddleEdge(cells: TransformedBin[], start: number, end: number): number {
  const { min } = cells[start];
  const halfWidth = cells[end - 1].max / 2 - min / 2;
  return (
    start +
    1 +
    findFirstIndex(end - start - 2, (index) => isGreater(cells[start + 1 + index].mean - min, halfWidth))
  );
}

/** The boundaries nearest to these cumulative weight `fractions` that leave no class empty. */
export function findBoundariesAtFractions(cells: TransformedBin[], fractions: ArrayLike<number>): Boundaries {
  const cumulativeWeights = computePrefixSums(cells, (cell) => cell.weight);
  const findEdgeAtFraction = (fraction: number): number =>
    findFirstIndex(
      cells.length,
      (index) => ((cumulativeWeights[index] + cumulativeWeights[index + 1]) / 2) * TIE_FACTOR > fraction,
    );
  return completeBoundaries(Array.from(fractions, findEdgeAtFraction), cells.length);
}

/** The boundaries for these inner `edges`, shifted minimally so that no class is empty. */
export function completeBoundaries(edges: number[], cellCount: number): Boundaries {
  return [0, ...separateStarts(edges, cellCount), cellCount];
}
