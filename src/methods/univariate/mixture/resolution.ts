import { mapCuts } from "../../../math/arrays.ts";
import { computeFiniteWidth } from "../../../math/floats.ts";
import type { ValueRange } from "../../../math/interval-statistics.ts";

/** The measurement resolution of a column. */
export interface Resolution {
  /**
   * A low quantile of the gaps between adjacent values. It bounds sds from below, since ties would have
   * infinite likelihood.
   */
  gap: number;
  /** `gap` if the values are discretized, as integers are; otherwise 0. */
  step: number;
}

/** The quantile of the gaps. It exceeds 0 so that a few unrounded values do not determine the resolution. */
const GAP_QUANTILE = 0.1;
/** A gap below this fraction of the 90th percentile gap is rounding error, as between 0.1 + 0.2 and 0.3. */
const ROUNDING_ERROR_RATIO = 1e-10;
/** With fewer gaps than this, the values are assumed to be discretized. */
const MIN_GAP_COUNT = 16;

/** Estimates the resolution from the gaps between at least 2 ascending bins. */
export function estimateResolution(bins: ValueRange[]): Resolution {
  const all = new Float64Array(
    mapCuts(bins.length, (j) => computeFiniteWidth(bins[j - 1].max, bins[j].min)),
  ).sort();
  const roundingError =
    all.length < MIN_GAP_COUNT ? 0 : ROUNDING_ERROR_RATIO * all[Math.floor(0.9 * all.length) - 1];
  const gaps = all.subarray(
    Math.max(
      all.findIndex((gap) => gap > roundingError),
      0,
    ),
  );
  const rank = Math.floor(GAP_QUANTILE * gaps.length);
  const gap = gaps[rank];
  const isRepeated = (other: number): boolean => Math.abs(other - gap) <= 1e-6 * gap;
  const isStepped = gaps.length < MIN_GAP_COUNT || isRepeated(gaps[rank - 1]) || isRepeated(gaps[rank + 1]);
  return { gap, step: isStepped ? gap : 0 };
}
