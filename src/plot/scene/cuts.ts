import { type Classes, formatCuts } from "../../format/bounds.ts";
import { type Axis, getCutPosition, getSpan } from "../../histogram/axis.ts";

export interface CutMark {
  position: number;
  label: string;
}

/** The cuts that lie on the axis. */
export function markCuts(classes: Classes, axis: Axis): CutMark[] {
  const [start, end] = getSpan(axis);
  const labels = formatCuts(classes, true);
  return classes.cuts
    .map((cut, index) => ({ position: getCutPosition(axis, cut), label: labels[index] }))
    .filter(({ position }) => position > start && position < end);
}

/** A label for each class, such as "< 6.5", "6.5 – 20.8" and "≥ 20.8". Empty if there are no cuts. */
export function formatIntervalLabels(classes: Classes): string[] {
  if (classes.cuts.length === 0) return [];
  const labels = formatCuts(classes, true);
  const [lowerSign, upperSign] = classes.closed === "right" ? "≤>" : "<≥";
  const innerLabels = labels.slice(1).map((label, index) => `${labels[index]} – ${label}`);
  return [`${lowerSign} ${labels[0]}`, ...innerLabels, `${upperSign} ${labels.at(-1)}`];
}
