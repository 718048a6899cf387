// Exact k-means by branch and bound on a histogram: bound the optimum, exclude the bins that cannot contain a
// cut, and subdivide the others. See docs/algorithms/exact-kmeans.md.
import { createInputError, createParts, option } from "../../../diagnostics/diagnostic.ts";
import { computePrefixSums, findFirstIndex, findIndices, mapCuts, sumBy } from "../../../math/arrays.ts";
import {
  getSampleSize,
  hasDistinctValues,
  type IntervalStatistics,
} from "../../../math/interval-statistics.ts";
import { buildInitialHistogram, mergeBinsBetween, subdivideBins } from "../../../passes/histogram.ts";
import { requestOrderStatistics } from "../../../passes/ranks.ts";
import type { ColumnStatistics, PassGenerator } from "../../../passes/request.ts";
import { createKReducedDiagnostic, describeReducedK } from "../boundaries.ts";
import type { UnivariateFit } from "../cut-fit.ts";
import { findIllConditionedBins, pruneWindows, solveOnEdges } from "./bounds.ts";
import { type BoundaryWindow, createFullWindows } from "./dynamic-program.ts";
import { computeCutsBetweenCenters } from "./lloyd.ts";

const MAX_REQUESTED_BINS = 8192;

export interface ExactKMeansOptions {
  minSize?: number;
  /** Replaces the search for the unconstrained optimum. `breaks` omits the one for large k, to stay small. */
  findClusters?: typeof findOptimalClusters;
}

/** The partition with the minimum within-class sum of squares: Jenks' or Fisher's natural breaks. */
export const fitExactKMeansCuts: UnivariateFit<ExactKMeansOptions> = function* (column, options) {
  const { k, minSize = 1, findClusters = findOptimalClusters } = options;
  const n = getSampleSize(column);
  if (minSize > n)
    throw createInputError(
      "INVALID_OPTION",
    )`${option("minSize")} must be at most the row count (${n}); received ${minSize}.`;
  // The tolerance accepts a cluster of exactly `minSize` rows despite rounding error in fractional weights.
  const minWeight = minSize > 1 ? minSize * (column.weight / n) * (1 - 1e-12) : 0;

  let clusters = yield* findClusters(
    column,
    yield* buildInitialHistogram(column, chooseBinCount(column.count, k)),
    k,
    0,
  );
  let diagnostics = describeReducedK(k, clusters.length);
  if (clusters.some((cluster) => cluster.weight < minWeight)) {
    const unconstrainedK = clusters.length;
    const maxK = Math.min(unconstrainedK, Math.floor(n / minSize));
    // The bounds are loose where the constraint is active, at multiples of `minSize` from either end: resolve
    // those ranks first.
    const constraintRanks = mapCuts(maxK + 1, (j) => [
      j * minSize - 1,
      j * minSize,
      n - j * minSize - 1,
      n - j * minSize,
    ]).flat();
    clusters = yield* findOptimalClusters(
      column,
      (yield* requestOrderStatistics(column, constraintRanks)).bins,
      maxK,
      minWeight,
    );
    if (clusters.length < unconstrainedK) {
      diagnostics = [
        createKReducedDiagnostic(
          k,
          clusters.length,
          createParts`${option("minSize", minSize)} allows no more classes without splitting ties`,
        ),
      ];
    }
  }
  return {
    cuts: computeCutsBetweenCenters(clusters, options),
    classes: clusters,
    diagnostics,
    densities: "shared",
  };
};

/** The optimal k clusters of weight >= `minWeight`, or the largest feasible number of them. */
export function* findOptimalClusters(
  column: ColumnStatistics,
  bins: IntervalStatistics[],
  k: number,
  minWeight: number,
): PassGenerator<IntervalStatistics[]> {
  let windows = createFullWindows(bins.length, k);
  for (;;) {
    const incumbent = bins.length >= k ? solveOnEdges(bins, () => windows, minWeight) : undefined;
    let openIndices = incumbent
      ? findIllConditionedBins(bins, incumbent)
      : findIndices(bins, hasDistinctValues);
    if (incumbent && openIndices.length === 0 && hasUnresolvedBins(bins, windows))
      ({ windows, open: openIndices } = pruneWindows(bins, windows, incumbent));

    if (openIndices.length > 0) {
      const coarse = bins;
      bins = yield* subdivideBins(
        column,
        coarse,
        openIndices,
        chooseBinCount(
          sumBy(openIndices, (index) => coarse[index].count),
          k,
        ),
      );
      windows = remapWindows(windows, coarse, bins);
    } else if (incumbent) {
      return mergeBinsBetween(bins, incumbent.boundaries);
    } else {
      k = countFeasibleClusters(bins, minWeight);
      windows = createFullWindows(bins.length, k);
    }
  }
}

/** Balances the rows that more bins exclude against the cost of the dynamic program. */
export function chooseBinCount(count: number, k: number): number {
  return Math.min(Math.max(Math.sqrt(count * k) / 3, 8 * k), MAX_REQUESTED_BINS);
}

/** Maps `windows` from `coarse` to `fine` edge indices, by the row count below each edge. */
function remapWindows(
  windows: BoundaryWindow[],
  coarse: IntervalStatistics[],
  fine: IntervalStatistics[],
): BoundaryWindow[] {
  const before = computePrefixSums(coarse, (bin) => bin.count);
  const after = computePrefixSums(fine, (bin) => bin.count);
  const remapEdge = (edge: number): number =>
    findFirstIndex(fine.length, (index) => after[index] >= before[edge]);
  return windows.map(([first, last]) => [remapEdge(first), remapEdge(last)]);
}

function hasUnresolvedBins(bins: IntervalStatistics[], windows: BoundaryWindow[]): boolean {
  let next = 0;
  for (const [first, last] of windows) {
    for (next = Math.max(next, first); next < last; next++) if (hasDistinctValues(bins[next])) return true;
  }
  return false;
}

/** Greedily ending each cluster when it reaches `minWeight` maximizes the cluster count. */
function countFeasibleClusters(bins: IntervalStatistics[], minWeight: number): number {
  const below = computePrefixSums(bins, (bin) => bin.weight);
  let clusters = 0;
  for (let start = 0, end = 1; end <= bins.length; end++) {
    if (below[end] - below[start] < minWeight) continue;
    clusters++;
    start = end;
  }
  return clusters;
}
