import { createDiagnostic, option } from "../../diagnostics/diagnostic.ts";
import { requestQuantiles } from "../../passes/ranks.ts";
import { createCutMethod } from "../method.ts";
import { createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";

/** A box plot's six classes: cuts at the quartiles, and at Tukey's fences 1.5 interquartile ranges beyond them. */
const fitBoxCuts: UnivariateFit = function* (column, { k }) {
  const [lower, median, upper] = (yield* requestQuantiles(column, [0.25, 0.5, 0.75])).values;
  const whisker = 1.5 * (upper - lower);
  return {
    cuts: [lower - whisker, lower, median, upper, upper + whisker],
    diagnostics:
      k === 6
        ? []
        : [createDiagnostic("K_IGNORED")`${option("k", k)} was ignored, because a box plot has 6 classes.`],
    cutTolerance: createLinearTolerance(lower, upper),
  };
};

export const boxMethod = /* @__PURE__ */ createCutMethod(
  "a box plot's quartiles and fences",
  fitBoxCuts,
  {},
  { clusterCount: "approximate", defaultK: 6 },
);
