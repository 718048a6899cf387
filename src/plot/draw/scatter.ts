import * as Plot from "@observablehq/plot";
import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import { type Axis, getSpan } from "../../histogram/axis.ts";
import { clamp } from "../../math/floats.ts";
import type { Point } from "../scene/densities.ts";
import type { ScatterScene } from "../scene/scatter.ts";
import { createBottomGuide, createLeftGuide, MARGIN_RIGHT } from "./axes.ts";
import { type Block, type Canvas, createElement, createFigure, createPlotBlock } from "./canvas.ts";
import { createLegendBlocks } from "./legend.ts";
import { createCenterMark, MAX_MARKED_CLUSTER_COUNT } from "./markers.ts";
import { createCustomMark, createPointsMark } from "./points.ts";

const MARGIN_TOP = 26;

export function drawScatter(scene: ScatterScene, canvas: Canvas, overlay?: Plot.Markish): SVGSVGElement {
  const { axes, legend, captions } = scene;
  const { colors } = legend;
  const plot = createScatterBlock(canvas, axes, [
    createScatterMarks(scene, canvas),
    overlay,
    createCenterMark(scene, colors, canvas),
  ]);
  const description = `Scatter of ${axes[1].label} against ${axes[0].label}, colored by ${formatQuantity(legend.clusters.length, "cluster")}`;
  return createFigure(canvas, description, [plot, ...createLegendBlocks(canvas, legend, captions)]);
}

/** A framed plot with two axes. The marks are in axis positions. */
export function createScatterBlock(canvas: Canvas, axes: [Axis, Axis], marks: Plot.Markish[]): Block {
  const height = canvas.height ?? Math.round(clamp(canvas.width * 0.64, 330, 500));
  const left = createLeftGuide(axes[1], height - 70, canvas.width);
  const bottom = createBottomGuide(axes[0], canvas.width - left.margin - MARGIN_RIGHT, { grid: true });
  return createPlotBlock(canvas, {
    height,
    marginTop: MARGIN_TOP,
    marginLeft: left.margin,
    marginRight: MARGIN_RIGHT,
    marginBottom: bottom.margin,
    ...createScatterScales({ axes }),
    marks: [left.marks, bottom.marks, Plot.frame({ strokeOpacity: 0.25 }), marks],
  });
}

export function createScatterScales({ axes }: Pick<ScatterScene, "axes">): Plot.PlotOptions {
  return { x: { domain: getSpan(axes[0]), axis: null }, y: { domain: getSpan(axes[1]), axis: null } };
}

/** The rows, with the boundaries or ellipses over them. */
export function createScatterMarks(
  { points, ellipses, boundaries, legend }: ScatterScene,
  canvas: Canvas,
): Plot.Markish {
  const { colors } = legend;
  const outlines = colors.length > MAX_MARKED_CLUSTER_COUNT ? [] : ellipses;
  const lines = createCustomMark((toPixels) => {
    const format = (point: Point): string =>
      toPixels(point)
        .map((pixel) => pixel.toFixed(1))
        .join(" ");
    const d = boundaries.map((line) => `M${line.map(format).join(" ")}`).join("");
    return createElement(canvas, "path", {
      "aria-label": "boundaries",
      d,
      fill: "none",
      stroke: "currentColor",
      opacity: 0.6,
      "stroke-linecap": "round",
    });
  });
  return [
    createPointsMark(canvas, points, colors),
    boundaries.length > 0 ? lines : null,
    outlines.map((outline, cluster) =>
      // Cells would hide an outline of the same color.
      Plot.line(outline, {
        ariaDescription: "ellipse",
        ...(!points.cells ? { stroke: colors[cluster] } : { strokeWidth: 1, strokeOpacity: 0.6 }),
      }),
    ),
  ];
}
