import { mapCuts } from "../../math/arrays.ts";
import { getSampleSd } from "../../math/interval-statistics.ts";
import { computeNormalQuantile } from "../../math/probit.ts";
import { CENTER_OPTION, TRIM_OPTION } from "../../options/common.ts";
import { requestMoments } from "../../passes/class-statistics.ts";
import type { ColumnStatistics, PassGenerator } from "../../passes/request.ts";
import { createCutMethod } from "../method.ts";
import { createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";

/** The paper's normal cut: k classes of equal probability under one normal distribution. */
const fitNormalCuts: UnivariateFit = function* (column, { k, center }) {
  const { mean, sd } = yield* estimateNormal(column, center);
  return {
    cuts: mapCuts(k, (j) => mean + sd * computeNormalQuantile(j / k)),
    parameters: { mean, sd },
    cutTolerance: createLinearTolerance(mean, sd),
  };
};

export const normalMethod = /* @__PURE__ */ createCutMethod(
  "equal probability under a normal distribution",
  fitNormalCuts,
  { trim: TRIM_OPTION, center: CENTER_OPTION },
  { startsFromMoments: true },
);

/** The mean and the sample sd. If `center` is given, it replaces the mean in both. */
export function* estimateNormal(
  column: ColumnStatistics,
  center?: number,
): PassGenerator<{ mean: number; sd: number }> {
  const whole = yield* requestMoments(column);
  const mean = center ?? whole.mean;
  return { mean, sd: getSampleSd({ ...whole, sd: Math.hypot(whole.sd, whole.mean - mean) }) };
}
