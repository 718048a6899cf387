import { createInputError, option, value } from "../../diagnostics/diagnostic.ts";
import { mapCuts } from "../../math/arrays.ts";
import { createCutMethod } from "../method.ts";
import type { UnivariateFit } from "./cut-fit.ts";

/** Classes of equal probability under the caller's own distribution. */
const fitCustomCuts: UnivariateFit = function* (_column, { k, distribution }) {
  const cuts = mapCuts(k, (j) => distribution?.quantile(j / k) as number);
  const invalidIndex = cuts.findIndex((cut, index) => !Number.isFinite(cut) || cut < cuts[index - 1]);
  if (invalidIndex >= 0) {
    throw createInputError(
      "INVALID_OPTION",
    )`The quantile function of ${option("method")} must return finite, non-decreasing numbers; quantile(${(invalidIndex + 1) / k}) returned ${value(cuts[invalidIndex])}.`;
  }
  return { cuts };
};

export const customMethod = /* @__PURE__ */ createCutMethod(
  "equal probability under a distribution of your own",
  fitCustomCuts,
);
