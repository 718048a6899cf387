import { option } from "../../diagnostics/diagnostic.ts";
import { mapCuts } from "../../math/arrays.ts";
import { clamp } from "../../math/floats.ts";
import { getSampleSize } from "../../math/interval-statistics.ts";
import { TRIM_OPTION } from "../../options/common.ts";
import { requestMoments } from "../../passes/class-statistics.ts";
import type { ColumnStatistics, PassGenerator } from "../../passes/request.ts";
import { createDistribution } from "../../statistics/distributions.ts";
import { createCutMethod } from "../method.ts";
import { createLogTolerance, type UnivariateFit } from "./cut-fit.ts";
import type { Estimate } from "./distribution/likelihood.ts";
import { estimateLocationScale } from "./distribution/location-scale.ts";
import { requirePositive } from "./support.ts";

/** Classes of equal probability under the maximum-likelihood Weibull distribution with location 0. */
const fitWeibullCuts: UnivariateFit = function* (column, { k }) {
  yield* requirePositive(column, option("method", "weibull"));
  const { parameters, meanLogDensity } = yield* estimateWeibull(
    column,
    (yield* requestMoments(column, true)).mean,
  );
  const { quantile } = createDistribution("weibull", parameters);
  return {
    cuts: mapCuts(k, (j) => quantile(j / k)),
    parameters,
    logLikelihood: getSampleSize(column) * meanLogDensity,
    cutTolerance: createLogTolerance(column),
    densities: "gamma",
  };
};

export const weibullMethod = /* @__PURE__ */ createCutMethod(
  "equal probability under a Weibull distribution",
  fitWeibullCuts,
  { trim: TRIM_OPTION },
  { dependsOnOrigin: true },
);

/** The log of a Weibull variable has a Gumbel distribution. `meanLog` is the mean of the column's logs. */
export function* estimateWeibull(column: ColumnStatistics, meanLog: number): PassGenerator<Estimate> {
  const { location, scale, meanLogDensity } = yield* estimateLocationScale(column, evaluateGumbel, true);
  return {
    parameters: { shape: 1 / scale, scale: clamp(Math.exp(location), column.min, column.max) },
    meanLogDensity: meanLogDensity - meanLog,
  };
}

function evaluateGumbel(z: number, out: Float64Array): void {
  const exponential = Math.exp(z);
  out[0] = z - exponential;
  out[1] = 1 - exponential;
  out[2] = -exponential;
}
