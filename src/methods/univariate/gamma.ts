import { option } from "../../diagnostics/diagnostic.ts";
import { mapCuts } from "../../math/arrays.ts";
import { computeGammaQuantile, estimateGammaShape } from "../../math/gamma.ts";
import { TRIM_OPTION } from "../../options/common.ts";
import { requestMoments } from "../../passes/class-statistics.ts";
import { createCutMethod } from "../method.ts";
import { createLogTolerance, type UnivariateFit } from "./cut-fit.ts";
import { requirePositive } from "./support.ts";

/** Classes of equal probability under the maximum-likelihood gamma distribution with location 0. */
const fitGammaCuts: UnivariateFit = function* (column, { k }) {
  yield* requirePositive(column, option("method", "gamma"));
  const { mean } = yield* requestMoments(column);
  const shape = estimateGammaShape(mean, yield* requestMoments(column, true));
  const scale = mean / shape;
  return {
    cuts: mapCuts(k, (j) => scale * computeGammaQuantile(j / k, shape)),
    parameters: { shape, scale },
    cutTolerance: createLogTolerance(column),
    densities: "gamma",
  };
};

export const gammaMethod = /* @__PURE__ */ createCutMethod(
  "equal probability under a gamma distribution",
  fitGammaCuts,
  { trim: TRIM_OPTION },
  { startsFromMoments: true, dependsOnOrigin: true },
);
