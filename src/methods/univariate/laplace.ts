import { mapCuts, sumBy } from "../../math/arrays.ts";
import type { IntervalStatistics } from "../../math/interval-statistics.ts";
import { CENTER_OPTION, TRIM_OPTION } from "../../options/common.ts";
import { requestClasses } from "../../passes/class-statistics.ts";
import { requestQuantiles } from "../../passes/ranks.ts";
import type { ColumnStatistics, PassGenerator } from "../../passes/request.ts";
import { createCutMethod } from "../method.ts";
import { createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";

/** Classes of equal probability under the maximum-likelihood Laplace distribution. */
const fitLaplaceCuts: UnivariateFit = function* (column, { k, center }) {
  const { location, scale } = yield* estimateLaplace(column, center);
  const computeStandardQuantile = (p: number): number => (p < 0.5 ? Math.log(2 * p) : -Math.log(2 - 2 * p));
  return {
    cuts: mapCuts(k, (j) => location + scale * computeStandardQuantile(j / k)),
    parameters: { location, scale },
    cutTolerance: createLinearTolerance(location, scale),
    densities: "laplace",
  };
};

export const laplaceMethod = /* @__PURE__ */ createCutMethod(
  "equal probability under a Laplace distribution",
  fitLaplaceCuts,
  { trim: TRIM_OPTION, center: CENTER_OPTION },
);

/** The median, or `center` if it is given, and the mean absolute deviation from it. */
export function* estimateLaplace(
  column: ColumnStatistics,
  center?: number,
): PassGenerator<{ location: number; scale: number }> {
  const median = center === undefined ? yield* requestQuantiles(column, [0.5]) : undefined;
  const [location] = median?.values ?? [center as number];
  // No bin that located the median spans it, so those bins give the mean absolute deviation without a pass.
  const intervals = median?.bins ?? (yield* requestClasses(column, [location]));
  return { location, scale: computeMeanAbsoluteDeviation(intervals, location, column.weight) };
}

/** The mean of |x - location| over `intervals`, none of which may span `location`. */
export function computeMeanAbsoluteDeviation(
  intervals: IntervalStatistics[],
  location: number,
  totalWeight: number,
): number {
  return sumBy(intervals, ({ weight, mean }) =>
    weight > 0 ? (weight / totalWeight) * Math.abs(mean - location) : 0,
  );
}
