import { createDiagnostic, type Diagnostic, formatQuantity, option } from "../../diagnostics/diagnostic.ts";
import { createDecimal } from "../../math/roundest.ts";
import { CENTER_OPTION, TRIM_OPTION } from "../../options/common.ts";
import { createCutMethod } from "../method.ts";
import { createLinearTolerance, type UnivariateFit } from "./cut-fit.ts";
import { getSymmetricRange } from "./uniform.ts";

/** A range endpoint within this many steps of a multiple of the step is treated as that multiple. */
const STEP_TOLERANCE = 1e-10;

/** Cuts at the multiples of a round step, as R's `pretty` chooses it. k is a hint. */
const fitPrettyCuts: UnivariateFit = function* (column, { k, center }) {
  const { min, max } = center === undefined ? column : getSymmetricRange(center, column);
  const origin = center ?? 0;
  const cuts = computeRoundSteps(min - origin, max - origin, k).map((step) => origin + step);
  return { cuts, diagnostics: describeApproximateK(k, cuts), cutTolerance: createLinearTolerance(origin) };
};

export const prettyMethod = /* @__PURE__ */ createCutMethod(
  "equal intervals with round ends",
  fitPrettyCuts,
  { trim: TRIM_OPTION, center: CENTER_OPTION },
  { clusterCount: "approximate", dependsOnOrigin: true, dependsOnDecimalUnit: true },
);

/** The multiples in (low, high) of the step, 1, 2 or 5 times a power of 10, that gives about k classes. */
export function computeRoundSteps(low: number, high: number, k: number): number[] {
  if (k === 1) return [];
  const width = high / k - low / k;
  const exponent = Math.floor(Math.log10(width));
  const mantissa = width / createDecimal(1, exponent);
  // These thresholds favor 5 and 10, and fewer classes over more.
  const factor = mantissa > 7 ? 10 : mantissa > 2.8 ? 5 : mantissa > 1.4 ? 2 : 1;
  const step = createDecimal(factor, exponent);
  const first = Math.floor(low / step + STEP_TOLERANCE) + 1;
  const length = Math.ceil(high / step - STEP_TOLERANCE) - first;
  return Array.from({ length }, (_, index) => createDecimal((first + index) * factor, exponent));
}

/** The diagnostic for a method that approximates k, if its class count differs. */
export function describeApproximateK(k: number, cuts: number[]): Diagnostic[] {
  const actualK = cuts.length + 1;
  return actualK === k
    ? []
    : [
        createDiagnostic(
          "K_APPROXIMATED",
        )`Round steps give ${formatQuantity(actualK, "class", "classes")}; this method approximates ${option("k", k)}.`,
      ];
}
