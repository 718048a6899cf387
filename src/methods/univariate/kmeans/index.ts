import { CENTER_OPTION, INIT_OPTION, MIN_SIZE_OPTION } from "../../../options/common.ts";
import type { InitialCenters } from "../../../options/fit-options.ts";
import { createCutMethod } from "../../method.ts";
import type { UnivariateFit } from "../cut-fit.ts";
import { addCenterOption } from "../symmetric.ts";
import { fitExactKMeansCuts } from "./exact.ts";
import { fitLloydCuts } from "./lloyd.ts";

export interface KMeansOptions {
  /** Runs Lloyd's algorithm from random rows, from k-means++ or from these centers. */
  init?: InitialCenters;
  /** The minimum number of rows in a class. The result is the exact optimum under that constraint. */
  minSize?: number;
  /** Makes the classes symmetric around this value. */
  center?: number;
}

/** Univariate k-means: the exact optimum, or Lloyd's algorithm if `init` is given. */
export const fitKMeansCuts: UnivariateFit<KMeansOptions> = (column, options) =>
  (options.init ? fitLloydCuts : fitExactKMeansCuts)(column, options);

/** k-means with a fixed k, as `breaks` runs it. */
export const fixedKMeansMethod = /* @__PURE__ */ createCutMethod(
  "the minimum sum of squares; exact on one column (natural breaks)",
  /* @__PURE__ */ addCenterOption(fitKMeansCuts),
  { init: INIT_OPTION, minSize: MIN_SIZE_OPTION, center: CENTER_OPTION },
);
