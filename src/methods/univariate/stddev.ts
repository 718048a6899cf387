import { CENTER_OPTION, TRIM_OPTION } from "../../options/common.ts";
import { createCutMethod } from "../method.ts";
import { createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";
import { estimateNormal } from "./normal.ts";
import { computeRoundSteps, describeApproximateK } from "./pretty.ts";
import { getSymmetricRange } from "./uniform.ts";

/** Cuts at the mean, and at round multiples of the sd from it, as classInt's "sd" style does. k is a hint. */
const fitStddevCuts: UnivariateFit = function* (column, { k, center }) {
  const { mean, sd } = yield* estimateNormal(column, center);
  const { min, max } = center === undefined ? column : getSymmetricRange(center, column);
  const cuts = computeRoundSteps(min / sd - mean / sd, max / sd - mean / sd, k).map((z) => mean + sd * z);
  return {
    cuts,
    diagnostics: describeApproximateK(k, cuts),
    parameters: { mean, sd },
    cutTolerance: createLinearTolerance(mean, sd),
  };
};

export const stddevMethod = /* @__PURE__ */ createCutMethod(
  "round multiples of the standard deviation from the mean",
  fitStddevCuts,
  { trim: TRIM_OPTION, center: CENTER_OPTION },
  { clusterCount: "approximate", startsFromMoments: true },
);
