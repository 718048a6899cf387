import { findIndices, sumBy } from "../../math/arrays.ts";
import { computeFiniteWidth } from "../../math/floats.ts";
import { hasDistinctValues, type IntervalStatistics } from "../../math/interval-statistics.ts";
import { subdivideBins } from "../../passes/histogram.ts";
import { createCutMethod } from "../method.ts";
import { chooseCutBetween, describeReducedK } from "./boundaries.ts";
import type { UnivariateFit } from "./cut-fit.ts";

/** Relative tolerance within which gaps tie, so that rescaling the data does not reorder them. */
const TIE_TOLERANCE = 1e-9;
/** The size of the first histogram, and the maximum number of bins that one refinement makes of a bin. */
const INITIAL_BIN_COUNT = 1024;
const MAX_REFINEMENT_FACTOR = 128;
/**
 * Refinement reveals wider gaps, so this fraction of the bins that the current gaps require is sufficient.
 */
const BIN_COUNT_FACTOR = 0.65;

/** Cuts at the midpoints of the k - 1 widest gaps between values. Ties go to the lowest gap. */
const fitGapCuts: UnivariateFit = function* (column, { k, closed }) {
  if (k === 1) return { cuts: [] };
  let bins = yield* subdivideBins(column, [column], [0], INITIAL_BIN_COUNT);
  for (;;) {
    const widths = Float64Array.from({ length: bins.length - 1 }, (_, index) =>
      computeFiniteWidth(bins[index].max, bins[index + 1].min),
    );
    const minSelectedWidth = findKthLargest(widths, k - 1);
    // Only a bin at least as wide as the narrowest selected gap can contain a wider gap.
    const openIndices = findIndices(
      bins,
      (bin) =>
        hasDistinctValues(bin) &&
        computeFiniteWidth(bin.min, bin.max) >= minSelectedWidth * (1 - TIE_TOLERANCE),
    );
    if (openIndices.length === 0) {
      const cuts = findWidestGaps(widths, minSelectedWidth, k - 1).map((index) =>
        chooseCutBetween(bins[index].max, bins[index + 1].min, closed),
      );
      return { cuts, diagnostics: describeReducedK(k, cuts.length + 1) };
    }
    const getRefinementFactor = (bin: IntervalStatistics): number =>
      Math.min(computeFiniteWidth(bin.min, bin.max) / minSelectedWidth, MAX_REFINEMENT_FACTOR);
    const current = bins;
    bins = yield* subdivideBins(
      column,
      bins,
      openIndices,
      BIN_COUNT_FACTOR * sumBy(openIndices, (index) => getRefinementFactor(current[index])),
    );
  }
};

export const gapsMethod = /* @__PURE__ */ createCutMethod("cuts in the widest gaps", fitGapCuts);

/** Returns 0 if there are fewer than `k` widths. */
function findKthLargest(widths: Float64Array, k: number): number {
  const largest: number[] = new Array(k).fill(0);
  for (const width of widths) {
    if (width <= largest[k - 1]) continue;
    largest.splice(
      largest.findIndex((other) => other < width),
      0,
      width,
    );
    largest.pop();
  }
  return largest[k - 1];
}

function findWidestGaps(widths: Float64Array, minSelectedWidth: number, count: number): number[] {
  const isWider = (width: number): boolean => width > minSelectedWidth * (1 + TIE_TOLERANCE);
  const wider = findIndices(widths, isWider);
  const tied = findIndices(
    widths,
    (width) => !isWider(width) && width >= minSelectedWidth * (1 - TIE_TOLERANCE),
  );
  return [...wider, ...tied.slice(0, count - wider.length)].sort((a, b) => a - b);
}
