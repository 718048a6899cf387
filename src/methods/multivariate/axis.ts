import { CUT_OPTIONS, isPoint, TRIM_OPTION } from "../../options/common.ts";
import type { Closed } from "../../options/fit-options.ts";
import { createRule, type OptionSpecs } from "../../options/spec.ts";
import type { Variant } from "../method.ts";
import type { UnivariateFit } from "../univariate/cut-fit.ts";

export interface AxisOptions {
  /** The direction to cut along, in the data's units. Default: the first principal axis. */
  axis?: readonly number[];
  trim?: number;
  closed?: Closed;
}

const AXIS_OPTIONS: OptionSpecs<AxisOptions> = {
  axis: {
    type: "numberList",
    help: "the direction to cut along (default: the first principal axis)",
    ...createRule(
      "a number for each column, not all 0",
      (value) => isPoint(value) && value.some((coordinate) => coordinate !== 0),
    ),
  },
  trim: TRIM_OPTION,
  closed: CUT_OPTIONS.closed,
};

/** The multivariate variant that runs `fit` on the rows' positions along an axis. */
export function createAxisVariant<Fit extends UnivariateFit<never>>(
  fit: Fit,
): Variant<AxisOptions> & { fitAlongAxis: Fit } {
  return { fitAlongAxis: fit, options: AXIS_OPTIONS, tags: { clusterCount: "fixed", sql: "exact" } };
}
