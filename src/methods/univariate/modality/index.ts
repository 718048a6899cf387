// Mode counting on one column. scripts/calibrate-modes.ts measures its false-positive rate and its power.
import { executeOnColumn, MEMORY_BUDGET } from "../../../backends/memory/column.ts";
import type { Column } from "../../../kernels/column/column.ts";
import {
  hasDistinctValues,
  type IntervalStatistics,
  mergeIntervals,
} from "../../../math/interval-statistics.ts";
import { requestSummary } from "../../../passes/class-statistics.ts";
import type { ColumnStatistics, PassGenerator } from "../../../passes/request.ts";
import {
  type CandidateOptions,
  type CandidateSet,
  createCandidateSet,
  getApplicableFamilies,
} from "../mixture/candidate-set.ts";
import { estimateIndependentSampleSize } from "./effective-sample-size.ts";
import { createBoundaryAtEdge, type ModeBoundary } from "./mode-boundaries.ts";
import { findModeBoundaries } from "./modes.ts";
import { findBoundaryPointMass } from "./point-mass.ts";

/** The modes of a column, and the models that were fitted to count them. */
export interface ModeAnalysis {
  /** One for each pair of adjacent modes, most significant first. */
  boundaries: ModeBoundary[];
  referenceCandidates: CandidateSet;
}

/**
 * Counts the modes of the finite `values`, up to `maxModes`. `cuts` are the ascending boundaries between them.
 * A point mass or a gross outlier at either extreme counts as a mode.
 */
export function countModes(
  values: Column,
  { weights, maxModes = 9 }: { weights?: Float64Array; maxModes?: number } = {},
): { count: number; cuts: number[] } {
  function* requestCuts(): PassGenerator<number[]> {
    const column = yield* requestSummary(MEMORY_BUDGET);
    if (!hasDistinctValues(column)) return [];
    const { boundaries } = yield* analyzeModes(column, { k: maxModes, closed: "left" });
    return boundaries.map(({ cut }) => cut).sort((a, b) => a - b);
  }
  const cuts = executeOnColumn(requestCuts(), { values, weights, hasZeroWeights: weights?.includes(0) });
  return { count: cuts.length + 1, cuts };
}

/** The pass generator behind `countModes`. It finds at most `k` modes. `cachedBins` replace its passes. */
export function* analyzeModes(
  column: ColumnStatistics,
  { k, closed }: Pick<CandidateOptions, "k" | "closed">,
  cachedBins?: IntervalStatistics[],
): PassGenerator<ModeAnalysis> {
  const fitCandidates = (
    sample: ColumnStatistics,
    bins?: IntervalStatistics[],
  ): PassGenerator<CandidateSet> =>
    createCandidateSet(sample, { k, minK: 1, closed }, getApplicableFamilies(sample), bins);
  const referenceCandidates = yield* fitCandidates(column, cachedBins);
  const { bins, maxK, sampleSize } = referenceCandidates;

  const edge = maxK > 1 ? findBoundaryPointMass(referenceCandidates) : undefined;
  if (edge !== undefined) {
    // A sentinel value or a point mass distorts every model, so the remaining bins are analyzed without it.
    const remainingBins = edge === 1 ? bins.slice(1) : bins.slice(0, -1);
    const remainder = { ...column, ...mergeIntervals(remainingBins) };
    const { boundaries } = yield* analyzeModes(remainder, { k: maxK - 1, closed }, remainingBins);
    return { boundaries: [createBoundaryAtEdge(bins, edge), ...boundaries], referenceCandidates };
  }

  const size = estimateIndependentSampleSize(referenceCandidates);
  const candidates =
    size < sampleSize
      ? yield* fitCandidates({ ...column, count: size, weight: size }, bins)
      : referenceCandidates;
  return { boundaries: findModeBoundaries(candidates), referenceCandidates };
}
