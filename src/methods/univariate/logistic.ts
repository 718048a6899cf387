import { mapCuts } from "../../math/arrays.ts";
import { getSampleSize } from "../../math/interval-statistics.ts";
import { TRIM_OPTION } from "../../options/common.ts";
import type { ColumnStatistics, PassGenerator } from "../../passes/request.ts";
import { createDistribution } from "../../statistics/distributions.ts";
import { createCutMethod } from "../method.ts";
import { createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";
import type { Estimate } from "./distribution/likelihood.ts";
import { estimateLocationScale } from "./distribution/location-scale.ts";

/** Classes of equal probability under the maximum-likelihood logistic distribution. */
const fitLogisticCuts: UnivariateFit = function* (column, { k }) {
  const { parameters, meanLogDensity } = yield* estimateLogistic(column);
  const { quantile } = createDistribution("logistic", parameters);
  return {
    cuts: mapCuts(k, (j) => quantile(j / k)),
    parameters,
    logLikelihood: getSampleSize(column) * meanLogDensity,
    cutTolerance: createLinearTolerance(parameters.location, SOLVER_ERROR_IN_ULPS * parameters.scale),
  };
};

export const logisticMethod = /* @__PURE__ */ createCutMethod(
  "equal probability under a logistic distribution",
  fitLogisticCuts,
  { trim: TRIM_OPTION },
);

/** The rounding error of the iterative solution exceeds that of a closed form by up to this factor. */
const SOLVER_ERROR_IN_ULPS = 1000;

export function* estimateLogistic(column: ColumnStatistics): PassGenerator<Estimate> {
  const { meanLogDensity, ...parameters } = yield* estimateLocationScale(column, evaluateLogistic, false);
  return { parameters, meanLogDensity };
}

function evaluateLogistic(z: number, out: Float64Array): void {
  const exponential = Math.exp(-Math.abs(z));
  const tail = exponential / (1 + exponential);
  out[0] = -Math.abs(z) - 2 * Math.log1p(exponential);
  out[1] = Math.sign(z) * (2 * tail - 1);
  out[2] = -2 * tail * (1 - tail);
}
