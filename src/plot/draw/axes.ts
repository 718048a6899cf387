import * as Plot from "@observablehq/plot";
import { createCompactFormatter } from "../../format/numbers.ts";
import { type Axis, getSpan, OUTLIER_OFFSET, SPACING_NAMES } from "../../histogram/axis.ts";
import { clamp } from "../../math/floats.ts";
import { estimateTextWidth, getMaxTextWidth, removeOverlappingLabels, truncateText } from "./text.ts";
import { computeTicks, type Tick } from "./ticks.ts";

/** The marks of an axis, and the margin that they need. */
export interface Guide {
  marks: Plot.Markish[];
  margin: number;
}

/** The style of secondary text. */
export const MUTED_STYLE = { fillOpacity: 0.72 };
export const GRID_STYLE = { stroke: "currentColor", strokeOpacity: 0.09 };
export const MARGIN_RIGHT = 14;

/** The bottom axis of a plot that is `pixelLength` wide. */
export function createBottomGuide(axis: Axis, pixelLength: number, options: { grid?: boolean } = {}): Guide {
  const ticks = computeTicks(axis, pixelLength / getSpanLength(axis), "x");
  const marks = [
    options.grid ? Plot.gridX(ticks, { x: "position", ...GRID_STYLE }) : null,
    Plot.axisX(ticks, { x: "position", fill: "none", tickSize: 4, strokeOpacity: 0.4, label: null }),
    Plot.axisX(layOutLabels(axis, pixelLength, ticks), {
      x: "position",
      text: "label",
      tickSize: 0,
      tickPadding: 7,
      label: null,
      ...MUTED_STYLE,
    }),
    Plot.text(getBreakPositions(axis), {
      x: Plot.identity,
      text: () => "//",
      frameAnchor: "bottom",
      dy: 6,
      ...MUTED_STYLE,
    }),
    createBottomTitle(formatAxisTitle(axis, pixelLength)),
  ];
  return { marks, margin: 44 };
}

/** The labels that fit without overlap. A label that would be clipped moves inward. */
export function layOutLabels(axis: Axis, pixelLength: number, labels: Tick[]): Tick[] {
  const [start, end] = getSpan(axis);
  const perPixel = getSpanLength(axis) / pixelLength;
  const clampedLabels = labels.map(({ position, label }) => {
    const overhang = (estimateTextWidth(label) / 2 - MARGIN_RIGHT) * perPixel;
    return { label, position: clamp(position, start + overhang, end - overhang) };
  });
  return removeOverlappingLabels(clampedLabels, ({ label }) => (estimateTextWidth(label) + 4) * perPixel);
}

/** The left axis of a plot that is `pixelLength` high and `width` wide. Its title is horizontal, above the plot. */
export function createLeftGuide(axis: Axis, pixelLength: number, width: number): Guide {
  const ticks = computeTicks(axis, pixelLength / getSpanLength(axis), "y");
  const guide = createLeftTicks(ticks, formatAxisTitle(axis, width), 12);
  guide.marks.push(
    Plot.text(getBreakPositions(axis), {
      y: Plot.identity,
      text: () => "//",
      frameAnchor: "left",
      rotate: 90,
      textAnchor: "middle",
      ...MUTED_STYLE,
    }),
  );
  return guide;
}

/** A left axis with ticks at `values`. Its title is `titleOffset` pixels above the plot. */
export function createValueGuide(values: number[], title: string, titleOffset: number, suffix = ""): Guide {
  const format = createCompactFormatter(values);
  return createLeftTicks(
    values.map((position) => ({ position, label: format(position) + suffix })),
    title,
    titleOffset,
  );
}

/** The title of the bottom axis. */
export function createBottomTitle(title: string): Plot.Markish {
  return Plot.text([title], { frameAnchor: "bottom", dy: 40, fontWeight: 500 });
}

/** A title above the plot, at the figure's left edge. */
export function createTopTitle(title: string, margin: number, titleOffset: number): Plot.Markish {
  return Plot.text([title], {
    frameAnchor: "top-left",
    lineAnchor: "bottom",
    dx: -margin,
    dy: -titleOffset,
    fontWeight: 500,
  });
}

function createLeftTicks(ticks: Tick[], title: string, titleOffset: number): Guide {
  const margin = getMaxTextWidth(ticks.map(({ label }) => label)) + 9;
  const marks = [
    Plot.gridY(ticks, { y: "position", ...GRID_STYLE }),
    Plot.axisY(ticks, {
      y: "position",
      text: "label",
      tickSize: 0,
      tickPadding: 7,
      label: null,
      ...MUTED_STYLE,
    }),
    createTopTitle(title, margin, titleOffset),
  ];
  return { marks, margin };
}

/** The label and spacing of an axis, truncated to `width` pixels. */
export function formatAxisTitle({ label, spacing }: Axis, width: number): string {
  const suffix = SPACING_NAMES[spacing.kind] && ` (${SPACING_NAMES[spacing.kind]})`;
  return truncateText(label, width - estimateTextWidth(suffix)) + suffix;
}

function getBreakPositions({ lowOutliers, highOutliers }: Axis): number[] {
  return [...(lowOutliers ? [-OUTLIER_OFFSET / 2] : []), ...(highOutliers ? [1 + OUTLIER_OFFSET / 2] : [])];
}

function getSpanLength(axis: Axis): number {
  const [start, end] = getSpan(axis);
  return end - start;
}
