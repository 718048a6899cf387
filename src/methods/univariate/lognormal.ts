import { option } from "../../diagnostics/diagnostic.ts";
import { mapCuts } from "../../math/arrays.ts";
import { getSampleSd } from "../../math/interval-statistics.ts";
import { computeNormalQuantile } from "../../math/probit.ts";
import { TRIM_OPTION } from "../../options/common.ts";
import { requestMoments } from "../../passes/class-statistics.ts";
import { createCutMethod } from "../method.ts";
import { createLogTolerance, type UnivariateFit } from "./cut-fit.ts";
import { requirePositive } from "./support.ts";

/** The normal cut of the logs. */
const fitLognormalCuts: UnivariateFit = function* (column, { k }) {
  yield* requirePositive(column, option("method", "lognormal"));
  const logs = yield* requestMoments(column, true);
  const meanlog = logs.mean;
  const sdlog = getSampleSd(logs);
  return {
    cuts: mapCuts(k, (j) => Math.exp(meanlog + sdlog * computeNormalQuantile(j / k))),
    parameters: { meanlog, sdlog },
    cutTolerance: createLogTolerance(column),
    densities: "lognormal",
  };
};

export const lognormalMethod = /* @__PURE__ */ createCutMethod(
  "equal probability under a lognormal distribution",
  fitLognormalCuts,
  { trim: TRIM_OPTION },
  { dependsOnOrigin: true },
);
