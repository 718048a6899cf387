import { option } from "../../diagnostics/diagnostic.ts";
import { mapCuts } from "../../math/arrays.ts";
import { TRIM_OPTION } from "../../options/common.ts";
import { requestMoments } from "../../passes/class-statistics.ts";
import { createCutMethod } from "../method.ts";
import { createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";
import { requirePositive } from "./support.ts";

/** Classes of equal probability under the maximum-likelihood exponential distribution with location 0. */
const fitExponentialCuts: UnivariateFit = function* (column, { k }) {
  yield* requirePositive(column, option("method", "exponential"), true);
  const { mean } = yield* requestMoments(column);
  return {
    cuts: mapCuts(k, (j) => -mean * Math.log1p(-j / k)),
    parameters: { scale: mean },
    cutTolerance: createLinearTolerance(mean),
    densities: "exponential",
  };
};

export const exponentialMethod = /* @__PURE__ */ createCutMethod(
  "equal probability under an exponential distribution",
  fitExponentialCuts,
  { trim: TRIM_OPTION },
  { startsFromMoments: true, dependsOnOrigin: true },
);
