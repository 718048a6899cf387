import { mapCuts } from "../../math/arrays.ts";
import type { ValueRange } from "../../math/interval-statistics.ts";
import { CENTER_OPTION, TRIM_OPTION } from "../../options/common.ts";
import { createCutMethod } from "../method.ts";
import { type CutFit, createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";

/** The paper's uniform cut: k classes of equal probability, and so of equal width, between min and max. */
const fitUniformCuts: UnivariateFit = function* (column, { k, center }) {
  return computeUniformCuts(center === undefined ? column : getSymmetricRange(center, column), k);
};

export const uniformMethod = /* @__PURE__ */ createCutMethod(
  "equal probability under a uniform distribution (equal intervals)",
  fitUniformCuts,
  { trim: TRIM_OPTION, center: CENTER_OPTION },
);

/** k classes of equal width between `min` and `max`. */
export function computeUniformCuts({ min, max }: Pick<ValueRange, "min" | "max">, k: number): CutFit {
  const computeCut = (j: number): number => min + ((max - min) * j) / k;
  const computeCutWithoutOverflow = (j: number): number => (min / k) * (k - j) + (max / k) * j;
  return {
    cuts: mapCuts(k, Number.isFinite((max - min) * k) ? computeCut : computeCutWithoutOverflow),
    parameters: { min, max },
    cutTolerance: createLinearTolerance(min, max),
    densities: "certain",
  };
}

/** The smallest interval that is symmetric around `center` and contains the range. */
export function getSymmetricRange(center: number, { min, max }: ValueRange): Pick<ValueRange, "min" | "max"> {
  const radius = Math.max(max - center, center - min);
  return { min: center - radius, max: center + radius };
}
