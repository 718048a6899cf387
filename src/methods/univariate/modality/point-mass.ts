// Extreme values that belong to no mode: a sentinel value, zero inflation or a censoring limit.

import { sumBy } from "../../../math/arrays.ts";
import { computeFiniteWidth } from "../../../math/floats.ts";
import { hasDistinctValues, type IntervalStatistics } from "../../../math/interval-statistics.ts";
import type { BinnedSample } from "../mixture/candidate-fits.ts";
import { isGreater } from "../mixture/cells.ts";

/**
 * An outlier's distance exceeds this multiple of the other values' range, both in x and in log x. The log
 * test excludes long tails.
 */
const MIN_OUTLIER_DISTANCE = 50;
const MIN_OUTLIER_LOG_DISTANCE = 0.5;
/**
 * A point mass has more than this fraction of the weight, and this multiple of the count extrapolated from
 * its neighbors.
 */
const MIN_POINT_MASS_FRACTION = 0.04;
const MIN_POINT_MASS_RATIO = 5.5;
const NEIGHBOR_COUNT = 3;

/** The bin edge that isolates the first or the last bin, if that bin is a point mass or an outlier. */
export function findBoundaryPointMass({ bins, sampleSize }: BinnedSample): number | undefined {
  const last = bins.length - 1;
  if (last < NEIGHBOR_COUNT) return undefined;
  const total = sumBy(bins, (bin) => bin.weight);
  const isPointMass = (end: IntervalStatistics, neighbors: IntervalStatistics[]): boolean => {
    const expected = Math.max((sampleSize * extrapolateEndWeight(neighbors)) / total, 1);
    const fraction = end.weight / total;
    return (
      !hasDistinctValues(end) &&
      isGreater(fraction, MIN_POINT_MASS_FRACTION) &&
      sampleSize * fraction > MIN_POINT_MASS_RATIO * (expected + Math.sqrt(expected - 1))
    );
  };
  if (isOutlierGap(bins, 1) || isPointMass(bins[0], bins.slice(1, NEIGHBOR_COUNT + 1))) return 1;
  if (isOutlierGap(bins, last) || isPointMass(bins[last], bins.slice(last - NEIGHBOR_COUNT, last).reverse()))
    return last;
  return undefined;
}

function isOutlierGap(bins: IntervalStatistics[], edge: number): boolean {
  if (bins.length < 5) return false;
  const [below, above] = [bins[edge - 1].max, bins[edge].min];
  const [min, max] = [bins[1].min, bins[bins.length - 2].max];
  const isTail = bins[0].min > 0 && Math.log(above / below) < MIN_OUTLIER_LOG_DISTANCE * Math.log(max / min);
  return (
    computeFiniteWidth(below, above) > MIN_OUTLIER_DISTANCE * computeFiniteWidth(min, max) &&
    !(isTail && edge > 1)
  );
}

/** The weight of the extreme value, extrapolated geometrically from `neighbors` (nearest first). */
function extrapolateEndWeight(neighbors: IntervalStatistics[]): number {
  const [first, second] = neighbors;
  const gap = computeFiniteWidth(Math.min(first.max, second.max), Math.max(first.min, second.min));
  const perValue = neighbors.map(({ weight, min, max }) => weight / (1 + computeFiniteWidth(min, max) / gap));
  return Math.max(...perValue) * Math.max(perValue[0] / perValue[1] || 1, 1);
}
