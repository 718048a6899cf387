import { isAscendingList } from "../../options/common.ts";
import { createRule } from "../../options/spec.ts";
import { createCutMethod } from "../method.ts";
import type { UnivariateFit } from "./cut-fit.ts";

interface ManualOptions {
  /** Ascending cuts of your own. */
  cuts: readonly number[];
}

const fitManualCuts: UnivariateFit<Partial<ManualOptions>> = function* (_column, { cuts = [] }) {
  return { cuts: [...cuts] };
};

export const manualMethod = /* @__PURE__ */ createCutMethod("cuts of your own", fitManualCuts, {
  cuts: {
    type: "numberList",
    help: "ascending cuts of your own",
    isRequired: true,
    getImpliedK: (cuts: readonly number[]) => cuts.length + 1,
    ...createRule<readonly number[]>("an ascending list of distinct finite numbers", (cuts) =>
      isAscendingList(cuts, Number.isFinite),
    ),
  },
});
