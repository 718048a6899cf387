import * as Plot from "@observablehq/plot";
import { ticks } from "d3-array";
import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import { type Axis, getSpan } from "../../histogram/axis.ts";
import type { Bin } from "../../histogram/bins.ts";
import { clamp } from "../../math/floats.ts";
import type { CutMark } from "../scene/cuts.ts";
import type { Curves, Point } from "../scene/densities.ts";
import type { Bar, HistogramScene } from "../scene/histogram.ts";
import { createBottomGuide, createValueGuide, layOutLabels, MARGIN_RIGHT } from "./axes.ts";
import { type Block, type Canvas, createFigure, createPlotBlock } from "./canvas.ts";
import { NOISE_COLOR } from "./colors.ts";
import { createLegendBlocks } from "./legend.ts";

/** With more cuts than this, their lines would hide the bars. */
const MAX_CUT_LINE_COUNT = 40;
/** In pixels. */
const MIN_BAR_HEIGHT = 3;
/** Keeps a pale bar visible on a light page, and a dark bar on a dark one. */
const BAR_OUTLINE = { stroke: "currentColor", strokeOpacity: 0.25, strokeWidth: 0.5 };

export function drawHistogram(scene: HistogramScene, canvas: Canvas): SVGSVGElement {
  const { axis, legend, curves, captions } = scene;
  const description = `Histogram of ${axis.label}, colored by ${formatQuantity(legend.clusters.length, "cluster")}`;
  const allCaptions = [...(curves ? [`Line: ${curves.name}`] : []), ...captions];
  const { colors } = legend;
  const plot = createHistogramBlock(canvas, {
    ...scene,
    barStyle: { fill: (bar) => colors[bar.cluster] ?? NOISE_COLOR, ...BAR_OUTLINE },
    curve: curves?.total,
    createMarks: (maxHeight, pixelLength) => [
      createCutMarks(scene.cuts, axis, pixelLength),
      curves && createCurveMarks(curves, maxHeight),
    ],
  });
  return createFigure(canvas, description, [plot, ...createLegendBlocks(canvas, legend, allCaptions)]);
}

interface HistogramLayers {
  axis: Axis;
  unit: string;
  bars: (Bin | Bar)[];
  barStyle: Plot.RectOptions;
  /** A curve whose peak the y-axis should include, within a limit. */
  curve?: Point[];
  /** The marks over the bars, for a y-axis up to `maxHeight` and an x-axis of `pixelLength`. */
  createMarks(maxHeight: number, pixelLength: number): Plot.Markish;
}

export function createHistogramBlock(
  canvas: Canvas,
  { axis, unit, bars, barStyle, curve = [], createMarks }: HistogramLayers,
): Block {
  const height = canvas.height ?? Math.round(clamp(canvas.width * 0.5, 260, 380));
  const maxHeight = Math.max(...bars.map((bar) => bar.height));
  const peak = Math.max(0, ...curve.map(([, y]) => y).filter(Number.isFinite));
  const top = 1.04 * clamp(peak, maxHeight, 1.3 * maxHeight);
  const counts = ticks(0, top, height / 70).filter((count) => unit !== "Rows" || Number.isInteger(count));
  const left = createValueGuide(counts, unit, 22);
  const pixelLength = canvas.width - left.margin - MARGIN_RIGHT;
  const bottom = createBottomGuide(axis, pixelLength);
  return createPlotBlock(canvas, {
    height,
    marginTop: 36,
    marginLeft: left.margin,
    marginRight: MARGIN_RIGHT,
    marginBottom: bottom.margin,
    x: { domain: getSpan(axis), axis: null },
    y: { domain: [0, top], axis: null },
    color: { type: "identity" },
    marks: [
      left.marks,
      createBarMark(bars, top, height - 80, pixelLength, barStyle),
      Plot.ruleY([0], { strokeOpacity: 0.4 }),
      bottom.marks,
      createMarks(top, pixelLength),
    ],
  });
}

/** Bars on a plot that is `pixelLength` wide, with `maxHeight` at `pixelHeight`. Each part of a stack has a minimum height. */
export function createBarMark(
  bars: (Bin | Bar)[],
  maxHeight: number,
  pixelHeight: number,
  pixelLength: number,
  style: Plot.RectOptions,
): Plot.Markish {
  const gap = Math.max(...bars.map(({ from, to }) => to - from)) * pixelLength > 5 ? 1 / pixelLength : 0;
  const minHeight = (MIN_BAR_HEIGHT * maxHeight) / pixelHeight;
  let top = 0;
  const visibleBars = (bars as Bar[]).map(({ base = 0, ...bar }) => {
    const visibleBase = base > 0 ? top : 0;
    top = Math.min(Math.max(bar.height, visibleBase + minHeight), maxHeight);
    return { ...bar, base: visibleBase, height: top };
  });
  return Plot.rect(visibleBars, {
    x1: "from",
    x2: ({ from, to, isLast = true }: Bar) => (isLast ? Math.max(to - gap, (from + to) / 2) : to),
    y1: "base",
    y2: "height",
    ...style,
  });
}

/** A vertical line at each cut, with the labels that fit in `pixelLength`. */
export function createCutMarks(cuts: CutMark[], axis: Axis, pixelLength: number): Plot.Markish {
  if (cuts.length > MAX_CUT_LINE_COUNT) return null;
  return [
    Plot.ruleX(cuts, { x: "position", strokeOpacity: 0.55, strokeDasharray: "3 3" }),
    Plot.text(layOutLabels(axis, pixelLength, cuts), {
      x: "position",
      text: "label",
      frameAnchor: "top",
      lineAnchor: "bottom",
      dy: -5,
      fontWeight: 500,
    }),
  ];
}

export function clampCurve(points: Point[], maxHeight: number): Point[] {
  return points.map(([x, y]) => [x, Math.min(y, maxHeight)]);
}

function createCurveMarks({ total, components }: Curves, top: number): Plot.Markish {
  const omitFlatTails = (points: Point[]): Point[] =>
    clampCurve(points, top).map(([x, y]) => [x, y > top / 400 ? y : Number.NaN]);
  return [
    components.map((component) =>
      Plot.line(omitFlatTails(component), { strokeWidth: 1, strokeOpacity: 0.45 }),
    ),
    Plot.line(clampCurve(total, top), { strokeWidth: 1.75, strokeOpacity: 0.9 }),
  ];
}
