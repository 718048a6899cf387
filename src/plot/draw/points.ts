import type * as Plot from "@observablehq/plot";
import { group, max } from "d3-array";
import { NOISE_LABEL } from "../../data/labels.ts";
import { clamp } from "../../math/floats.ts";
import type { Point } from "../scene/densities.ts";
import type { Cells, PointLayer } from "../scene/points.ts";
import { type Canvas, createElement } from "./canvas.ts";
import { NOISE_COLOR } from "./colors.ts";

type ToPixels = (point: Point) => Point;

const OPACITY_LEVEL_COUNT = 8;
const MIN_OPACITY = 0.3;

/** A mark with its own render function. Plot's built-in marks produce several times as many bytes. */
export function createCustomMark(
  draw: (toPixels: ToPixels, dimensions: Plot.Dimensions) => SVGElement,
): Plot.RenderFunction {
  return (_index, { x, y }, _values, dimensions) =>
    draw((point) => [x?.(point[0]), y?.(point[1])], dimensions);
}

/** The rows of a scatter. */
export function createPointsMark(
  canvas: Canvas,
  { dots, cells }: PointLayer,
  colors: string[],
): Plot.Markish {
  return [
    cells && createCustomMark((_, dimensions) => drawCells(canvas, cells, colors, dimensions)),
    dots.length > 0 ? createCustomMark((toPixels) => drawDots(canvas, dots, colors, toPixels)) : null,
  ];
}

/** Noise is drawn first and the smallest cluster last, so that it stays visible. */
function drawDots(
  canvas: Canvas,
  dots: PointLayer["dots"],
  colors: string[],
  toPixels: ToPixels,
): SVGElement {
  const r = clamp((0.85 * Math.sqrt(canvas.width)) / Math.cbrt(dots.length), 1.5, 4).toFixed(1);
  const clusters = [...group(dots, ({ cluster }) => cluster)]
    .sort(
      ([first, firstDots], [second, secondDots]) =>
        Number(first >= 0) - Number(second >= 0) || secondDots.length - firstDots.length,
    )
    .map(([cluster, members]) => {
      const circles = members.map(({ x, y }) => {
        const [cx, cy] = toPixels([x, y]).map((pixel) => pixel.toFixed(1));
        return createElement(canvas, "circle", { cx, cy, r });
      });
      const style = cluster >= 0 ? { fill: colors[cluster] } : { fill: NOISE_COLOR, opacity: 0.6 };
      return createElement(canvas, "g", style as Record<string, string | number>, ...circles);
    });
  return createElement(canvas, "g", { "aria-label": "rows", "fill-opacity": 0.75 }, ...clusters);
}

/** One path per color and opacity, in which a run of equal cells is one stroke. */
function drawCells(canvas: Canvas, cells: Cells, colors: string[], dimensions: Plot.Dimensions): SVGElement {
  const { width, height, marginTop, marginRight, marginBottom, marginLeft } = dimensions;
  const cellWidth = (width - marginLeft - marginRight) / cells.columns;
  const cellHeight = (height - marginTop - marginBottom) / (cells.counts.length / cells.columns);
  const paths = [...groupStrokesByStyle(cells)].map(([style, d]) => {
    const opacity =
      MIN_OPACITY + ((1 - MIN_OPACITY) * (style % OPACITY_LEVEL_COUNT)) / (OPACITY_LEVEL_COUNT - 1);
    return createElement(canvas, "path", {
      d,
      stroke: colors[Math.floor(style / OPACITY_LEVEL_COUNT) + NOISE_LABEL] ?? NOISE_COLOR,
      "stroke-opacity": opacity,
    });
  });
  // Exponential notation exempts the factors from `truncateCoordinates`.
  const scaleFactors = [cellWidth, -cellHeight].map((factor) => factor.toExponential(5));
  const transform = `translate(${marginLeft},${height - marginBottom - cellHeight / 2}) scale(${scaleFactors})`;
  return createElement(
    canvas,
    "g",
    { "aria-label": "rows", transform, fill: "none", "shape-rendering": "crispEdges" },
    ...paths,
  );
}

function groupStrokesByStyle({ counts, clusters, columns }: Cells): Map<number, string> {
  const maxCount = Math.max(max(counts) as number, 2);
  const getStyle = (cell: number): number =>
    counts[cell] === 0
      ? -1
      : (clusters[cell] - NOISE_LABEL) * OPACITY_LEVEL_COUNT +
        Math.round(((OPACITY_LEVEL_COUNT - 1) * Math.log(counts[cell])) / Math.log(maxCount));
  const strokes = new Map<number, string>();
  for (let start = 0, end = 1; start < counts.length; start = end++) {
    const style = getStyle(start);
    while (end % columns > 0 && getStyle(end) === style) end++;
    const stroke = `M${start % columns} ${Math.floor(start / columns)}h${end - start}`;
    if (style >= 0) strokes.set(style, (strokes.get(style) ?? "") + stroke);
  }
  return strokes;
}
