import { deviation, least, mean } from "d3-array";
import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import { clamp } from "../../math/floats.ts";
import type { MapScene } from "../map/scene.ts";
import type { Point } from "../scene/densities.ts";
import { type Block, type Canvas, createElement, createFigure } from "./canvas.ts";
import { createCaptionBlocks, createSwatchBlock, describeSwatches } from "./legend.ts";
import { drawMarkers, MARKER_RADIUS } from "./markers.ts";

/** Above this count, the dots of a cluster are one path, which is a third of the size. */
const MAX_CIRCLE_COUNT = 5000;
/** A longer legend would be larger than the map. */
const MAX_SWATCH_COUNT = 26;

export function drawMap(scene: MapScene, canvas: Canvas): SVGSVGElement {
  const { areas, lines, swatches, captions } = scene;
  const subject =
    areas.length + lines.length > 0 ? formatQuantity(areas.length + lines.length, "feature") : "points";
  return createFigure(canvas, `Map of ${subject}. ${describeSwatches(swatches)}`, [
    createMapBlock(scene, canvas),
    ...(canvas.legend && swatches.length <= MAX_SWATCH_COUNT ? [createSwatchBlock(canvas, swatches)] : []),
    ...createCaptionBlocks(canvas, captions),
  ]);
}

function createMapBlock(
  { width, height, areas, lines, dots, hasMarkers, basemap, graticule }: MapScene,
  canvas: Canvas,
): Block {
  const maxHeight = canvas.height ?? Math.max(0.85 * canvas.width, 420);
  const scale = Math.min(canvas.width / width, maxHeight / height);
  const left = (canvas.width - scale * width) / 2;
  const createOutline = (pixelWidth: number, opacity: number): Record<string, string | number> => ({
    stroke: "currentColor",
    "stroke-width": pixelWidth / scale,
    "stroke-opacity": opacity,
  });
  const createPath = (d: string | undefined, attributes: Record<string, string | number>): SVGElement[] =>
    d ? [createElement(canvas, "path", { d, ...attributes })] : [];

  const dotCount = dots.reduce((count, { points }) => count + points.length, 0);
  const radius = Math.round(clamp((1.1 * Math.sqrt(canvas.width)) / Math.cbrt(dotCount), 1.4, 5) / scale);
  const dotGroups = dots.flatMap(({ points, color }) =>
    dotCount > MAX_CIRCLE_COUNT
      ? createPath(points.map(([x, y]) => `M${x} ${y}h0`).join(""), {
          stroke: color,
          "stroke-width": 2 * radius,
        })
      : createElement(
          canvas,
          "g",
          { fill: color, ...createOutline(0.5, 0.35) },
          ...points.map(([cx, cy]) => createElement(canvas, "circle", { cx, cy, r: radius })),
        ),
  );
  // Many small areas would consist mostly of their borders.
  const borderWidth = clamp((0.015 * canvas.width) / Math.sqrt(areas.length), 0.15, 0.7);
  const areaGroup = createElement(canvas, "g", {
    "aria-label": "areas",
    ...createOutline(borderWidth, 0.45),
  });
  for (const { path, color } of areas) areaGroup.append(...createPath(path, { fill: color }));
  const lineGroup = createElement(canvas, "g", {
    "aria-label": "lines",
    fill: "none",
    "stroke-width": 2 / scale,
  });
  for (const { path, color } of lines) lineGroup.append(...createPath(path, { stroke: color }));

  // A nested svg element clips the basemap without the id that a clip path would need.
  const node = createElement(
    canvas,
    "svg",
    {
      x: left,
      width: scale * width,
      height: scale * height,
      viewBox: `0 0 ${width} ${height}`,
      "fill-rule": "evenodd",
      "stroke-linejoin": "round",
      "stroke-linecap": "round",
    },
    ...createPath(basemap?.areas, { "fill-opacity": 0.07, ...createOutline(0.5, 0.25) }),
    ...createPath(graticule ?? basemap?.lines, { fill: "none", ...createOutline(0.7, 0.14) }),
    areaGroup,
    lineGroup,
    createElement(canvas, "g", { "aria-label": "rows" }, ...dotGroups),
  );
  const markedClusters = (hasMarkers ? dots : [])
    .filter(({ label }) => label >= 0)
    .map(({ points, label, color }) => {
      const pixels = points.map(([x, y]): Point => [left + scale * x, scale * y]);
      const [meanX, meanY] = [0, 1].map((axis) => mean(pixels, (pixel) => pixel[axis]) ?? 0);
      const center = least(pixels, ([x, y]: Point) => Math.hypot(x - meanX, y - meanY)) as Point;
      const sd = Math.max(...[0, 1].map((axis) => deviation(pixels, (pixel) => pixel[axis]) ?? 0));
      return { label, color, center, sd, dots: pixels };
    });
  const markers = drawMarkers(canvas, markedClusters, [
    [MARKER_RADIUS, MARKER_RADIUS],
    [canvas.width - MARKER_RADIUS, scale * height - MARKER_RADIUS],
  ]);
  return { node: createElement(canvas, "g", {}, node, markers), height: Math.ceil(scale * height) + 6 };
}
