import { mapCuts } from "../../../math/arrays.ts";
import { computeFiniteWidth } from "../../../math/floats.ts";
import { hasDistinctValues, type IntervalStatistics } from "../../../math/interval-statistics.ts";

/**
 * An upper bound on a partition's root mean square error, from its cluster ranges alone. It is valid when the
 * sums have lost precision, and neither overflows nor underflows.
 */
export function computeErrorBound(
  bins: IntervalStatistics[],
  cumulativeWeights: Float64Array,
  boundaries: number[],
): number {
  const totalWeight = cumulativeWeights[bins.length];
  const errors = mapCuts(boundaries.length, (j) => {
    const [start, end] = [boundaries[j - 1], boundaries[j]];
    const halfWidth = bins[end - 1].max / 2 - bins[start].min / 2;
    return halfWidth * Math.sqrt((cumulativeWeights[end] - cumulativeWeights[start]) / totalWeight);
  });
  return Math.hypot(...errors);
}

/**
 * Those of `boundaries` that lie in a gap so wide that a cluster spanning it would cost more than their whole
 * partition. Every optimum contains them, so each side can be summed from its own origin.
 */
export function findForcedBoundaries(
  bins: IntervalStatistics[],
  cumulativeWeights: Float64Array,
  boundaries: number[],
  isUnconstrained: boolean,
): number[] {
  const totalWeight = cumulativeWeights[bins.length];
  const errorBound = computeErrorBound(bins, cumulativeWeights, boundaries);
  return boundaries.slice(1, -1).filter((edge) => {
    const [below, above] = [bins[edge - 1], bins[edge]];
    const gap = computeFiniteWidth(below.max, above.min);
    // The cost of the gap's two endpoints in one cluster.
    if (
      gap * Math.sqrt(Math.min(getMinEndpointWeight(below), getMinEndpointWeight(above)) / 2 / totalWeight) >
      errorBound
    )
      return true;
    if (!isUnconstrained) return false;
    // Unconstrained, each value is assigned to its nearest center, so one endpoint is at least half the gap
    // from every center.
    let first = edge;
    let last = edge;
    while (first > 0 && below.max - bins[first - 1].min <= gap / 4) first--;
    while (last < bins.length && bins[last].max - above.min <= gap / 4) last++;
    const isolatedWeight = Math.min(
      cumulativeWeights[edge] - cumulativeWeights[first],
      cumulativeWeights[last] - cumulativeWeights[edge],
    );
    return (gap / 4) * Math.sqrt(isolatedWeight / totalWeight) > errorBound;
  });
}

/** A lower bound on the weight of a bin's minimum or maximum value. */
function getMinEndpointWeight(bin: IntervalStatistics): number {
  if (!hasDistinctValues(bin)) return bin.weight;
  return bin.weight === bin.count ? 1 : 0;
}
