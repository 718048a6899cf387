// Helpers for the methods that place cuts between bins.
import {
  createDiagnostic,
  type Diagnostic,
  formatQuantity,
  type MessageArgument,
  option,
} from "../../diagnostics/diagnostic.ts";
import { clamp, getNextDown, getNextUp, interpolate } from "../../math/floats.ts";
import type { Closed } from "../../options/fit-options.ts";

/** The minimum and maximum cut that separates the values <= `below` from the values >= `above`. */
export function getCutInterval(below: number, above: number, closed: Closed): [number, number] {
  return closed === "left" ? [getNextUp(below), above] : [below, getNextDown(above)];
}

/** `preferredCut` if it separates `below` from `above`, otherwise their midpoint. */
export function chooseCutBetween(
  below: number,
  above: number,
  closed: Closed,
  preferredCut = Number.NaN,
): number {
  if (
    closed === "left"
      ? preferredCut > below && preferredCut <= above
      : preferredCut >= below && preferredCut < above
  )
    return preferredCut;
  return clamp(interpolate(below, above, 0.5), ...getCutInterval(below, above, closed));
}

/** The diagnostic for a k that exceeds the number of distinct values, if it does. */
export function describeReducedK(requestedK: number, actualK: number): Diagnostic[] {
  if (actualK >= requestedK) return [];
  return [
    createKReducedDiagnostic(
      requestedK,
      actualK,
      `the data has only ${formatQuantity(actualK, "distinct value")}`,
    ),
  ];
}

/** `reason` completes "because ...". */
export function createKReducedDiagnostic(
  requestedK: number,
  actualK: number,
  reason: MessageArgument,
): Diagnostic {
  return createDiagnostic(
    "K_REDUCED",
  )`${option("k")} was reduced from ${requestedK} to ${actualK}, because ${reason}.`;
}

/**
 * Shifts `starts` (the first bin of each class except the lowest) minimally, so that every class has a bin.
 */
export function separateStarts(starts: number[], binCount: number): number[] {
  let previous = 0;
  return starts.map((start, index) => {
    previous = Math.min(Math.max(start, previous + 1), binCount - (starts.length - index));
    return previous;
  });
}
