import { option } from "../../diagnostics/diagnostic.ts";
import { mapCuts } from "../../math/arrays.ts";
import { interpolate } from "../../math/floats.ts";
import { TRIM_OPTION } from "../../options/common.ts";
import { createCutMethod } from "../method.ts";
import { createLogTolerance, type UnivariateFit } from "./cut-fit.ts";
import { requirePositive } from "./support.ts";

/** Each cut is the same multiple of the last: min * (max / min)^(j / k). */
const fitGeometricCuts: UnivariateFit = function* (column, { k }) {
  yield* requirePositive(column, option("method", "geometric"));
  const cuts = mapCuts(k, (j) => Math.exp(interpolate(Math.log(column.min), Math.log(column.max), j / k)));
  return { cuts, cutTolerance: createLogTolerance(column) };
};

export const geometricMethod = /* @__PURE__ */ createCutMethod(
  "equal ratios",
  fitGeometricCuts,
  {
    trim: TRIM_OPTION,
  },
  { dependsOnOrigin: true },
);
