// The numbered markers of the clusters in a scatter or a point map.
import type * as Plot from "@observablehq/plot";
import { greatest, range } from "d3-array";
import type { Point } from "../scene/densities.ts";
import { MAX_SMALL_CLUSTER_SIZE } from "../scene/points.ts";
import type { ScatterScene } from "../scene/scatter.ts";
import { type Canvas, createElement } from "./canvas.ts";
import { createBadge } from "./legend.ts";
import { createCustomMark } from "./points.ts";

/** A disc that no marker may cover, in pixels. */
interface Obstacle {
  center: Point;
  radius: number;
}

/** In pixels. */
interface MarkedCluster {
  label: number;
  color: string;
  center: Point;
  /** The larger of the standard deviations along x and y. */
  sd: number;
  dots: Point[];
}

/** Above this count, markers and outlines would hide the rows. */
export const MAX_MARKED_CLUSTER_COUNT = 60;
export const MARKER_RADIUS = 10.5;
const DOT_RADIUS = 4;
/** The offsets to try for a marker, nearest first. */
const OFFSETS: Point[] = [
  [0, 0],
  ...[22, 32, 44].flatMap((distance) =>
    range(12).map((step): Point => {
      const angle = (2 * Math.PI * (step - 2)) / 12;
      return [distance * Math.cos(angle), distance * Math.sin(angle)];
    }),
  ),
];

/** The markers of a scatter's cluster centers. */
export function createCenterMark(
  { centers, moments, points }: ScatterScene,
  colors: string[],
  canvas: Canvas,
): Plot.Markish {
  return createCustomMark((toPixels, { width, height, marginLeft, marginTop, marginBottom }) => {
    const [[left, bottom], [right, top]] = [toPixels([0, 0]), toPixels([1, 1])];
    const dotsByCluster = Map.groupBy(points.dots, ({ cluster }) => cluster);
    const clusters = moments.map(({ xx, yy }, label) => ({
      label,
      color: colors[label],
      center: toPixels(centers[label]),
      sd: Math.sqrt(Math.max(xx * (right - left) ** 2, yy * (top - bottom) ** 2)),
      dots: (dotsByCluster.get(label) ?? []).map(({ x, y }) => toPixels([x, y])),
    }));
    return drawMarkers(canvas, clusters, [
      [marginLeft, marginTop],
      [width - MARKER_RADIUS, height - marginBottom],
    ]);
  });
}

/** A marker for each cluster, within `extent`. One that would hide a small or compact cluster moves aside, with a leader line. */
export function drawMarkers(
  canvas: Canvas,
  clusters: MarkedCluster[],
  [[left, top], [right, bottom]]: [Point, Point],
): SVGElement {
  const visibleClusters =
    clusters.length > MAX_MARKED_CLUSTER_COUNT
      ? []
      : clusters.filter(({ center }) => center.every(Number.isFinite));
  const obstacles = visibleClusters.flatMap(({ center, sd, dots }): Obstacle[] => [
    ...(DOT_RADIUS + 2 * sd < 2 * MARKER_RADIUS ? [{ center, radius: DOT_RADIUS + 2 * sd }] : []),
    ...(dots.length <= MAX_SMALL_CLUSTER_SIZE
      ? dots.map((dot) => ({ center: dot, radius: DOT_RADIUS }))
      : []),
  ]);
  /** The distance to the nearest obstacle or edge, up to 0. */
  const getClearance = (x: number, y: number): number =>
    obstacles.reduce(
      (clearance, { center, radius }) =>
        Math.min(clearance, Math.hypot(x - center[0], y - center[1]) - radius - MARKER_RADIUS),
      Math.min(0, x - left, right - x, y - top, bottom - y),
    );
  const layouts = visibleClusters.map(({ label, color, center: [x, y] }) => {
    const [dx, dy] = greatest(OFFSETS, (offset: Point) =>
      getClearance(x + offset[0], y + offset[1]),
    ) as Point;
    obstacles.push({ center: [x + dx, y + dy], radius: MARKER_RADIUS });
    const marker = createElement(
      canvas,
      "g",
      { transform: `translate(${x + dx},${y + dy})` },
      createElement(canvas, "circle", { r: MARKER_RADIUS, fill: "#fff", stroke: "#1c2128" }),
      createBadge(canvas, label, color),
    );
    return { marker, leader: dx || dy ? `M${x} ${y}l${dx} ${dy}` : "" };
  });
  const d = layouts.map(({ leader }) => leader).join("");
  const leaders = d
    ? [createElement(canvas, "path", { d, stroke: "currentColor", "stroke-opacity": 0.6 })]
    : [];
  return createElement(
    canvas,
    "g",
    { "aria-label": "centers" },
    ...leaders,
    ...layouts.map(({ marker }) => marker),
  );
}
