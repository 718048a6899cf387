// Projects features, and quantizes them to SVG paths on an integer grid.
import { tickStep } from "d3-array";
import { type GeoProjection, type GeoStreamWrapper, geoBounds, geoGraticule, geoStream } from "d3-geo";
import type { Geometry, Position } from "geojson";
import { sampleRowIndices } from "../../data/select-rows.ts";
import { formatNumber } from "../../format/numbers.ts";
import type { Point } from "../scene/densities.ts";

/** A geometry in projected coordinates. */
export interface ProjectedGeometry {
  rings: Point[][];
  lines: Point[][];
  points: Point[];
}

/** The visible rectangle, and the transform from projected coordinates to the grid. */
export interface Viewport {
  extent: [Point, Point];
  /** In grid units. */
  width: number;
  height: number;
  toGrid(point: Point): Point;
}

/** The longer side in grid units: a third of a pixel at the default width. */
const GRID_SIZE = 2400;
const MIN_ASPECT_RATIO = 0.25;
const GRATICULE_LINE_COUNT = 8;
/** The 1:110,000,000 coastlines of Natural Earth are too coarse for a smaller map, whose caption gives its extent instead. */
export const MIN_COASTLINE_DEGREES = 15;

export function projectGeometry(geometry: Geometry, parts: GeoStreamWrapper[]): ProjectedGeometry {
  const projected: ProjectedGeometry = { rings: [], lines: [], points: [] };
  let target = projected.points;
  let isPolygon = false;
  const sink = {
    point(x: number, y: number): void {
      if (Number.isFinite(x + y)) target.push([x, y]);
    },
    lineStart(): void {
      target = [];
      (isPolygon ? projected.rings : projected.lines).push(target);
    },
    lineEnd(): void {
      target = projected.points;
    },
    polygonStart(): void {
      isPolygon = true;
    },
    polygonEnd(): void {
      isPolygon = false;
    },
  };
  for (const part of parts) geoStream(geometry, part.stream(sink));
  return projected;
}

/** The bounding box of the geometries, with `padding` as a fraction of its longer side. Undefined if they are empty. */
export function fitViewport(geometries: ProjectedGeometry[], padding: number): Viewport | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { rings, lines, points } of geometries) {
    for (const vertices of [...rings, ...lines, points]) {
      for (const [x, y] of vertices) {
        left = Math.min(left, x);
        right = Math.max(right, x);
        top = Math.min(top, y);
        bottom = Math.max(bottom, y);
      }
    }
  }
  if (left > right) return undefined;
  const size = Math.max(right - left, bottom - top) || 1;
  const [width, height] = [right - left, bottom - top].map(
    (side) => Math.max(side, MIN_ASPECT_RATIO * size) + 2 * padding * size,
  );
  const [x0, y0] = [(left + right - width) / 2, (top + bottom - height) / 2];
  const scale = GRID_SIZE / Math.max(width, height);
  return {
    extent: [
      [x0, y0],
      [x0 + width, y0 + height],
    ],
    width: Math.round(width * scale),
    height: Math.round(height * scale),
    toGrid: ([x, y]) => [Math.round((x - x0) * scale), Math.round((y - y0) * scale)],
  };
}

/** SVG path data with relative coordinates. Vertices that fall on the previous grid point are dropped. */
export function formatPath(polylines: Point[][], { toGrid }: Viewport, isClosed: boolean): string {
  let path = "";
  for (const polyline of polylines.filter(({ length }) => length > 1)) {
    let [previousX, previousY] = toGrid(polyline[0]);
    const start = `M${previousX} ${previousY}`;
    const offsets: number[] = [];
    for (const [x, y] of polyline.map(toGrid)) {
      if (x !== previousX || y !== previousY) offsets.push(x - previousX, y - previousY);
      [previousX, previousY] = [x, y];
    }
    path += `${start}l${offsets.join(" ").replaceAll(" -", "-") || "0 0"}${isClosed ? "z" : ""}`;
  }
  return path;
}

/** Clips `projection` to the viewport, and returns its graticule, a caption, and the span of `vertices` in degrees. */
export function createGraticule(
  projection: GeoProjection,
  vertices: Position[],
  viewport: Viewport,
): { path: string; caption: string; span: number } {
  const coordinates = Array.from(sampleRowIndices(vertices.length, 50_000), (index) => vertices[index]);
  const [[west, south], [east, north]] = geoBounds({ type: "MultiPoint", coordinates });
  const width = east - west + (east < west ? 360 : 0);
  const span = Math.max(width, north - south) || 0.05;
  const step = span > 120 ? 30 : tickStep(0, span, GRATICULE_LINE_COUNT);
  const [left, right] = span > 100 ? [-180, 180] : [west - span, west + width + span];
  const graticule = geoGraticule()
    .extent([
      [left - 1e-9, Math.max(south - span, -90)],
      [right + 1e-9, Math.min(north + span, 90)],
    ])
    .step([step, step])
    .precision(step / 10);
  const { lines } = projectGeometry(graticule(), [projection.clipExtent(viewport.extent)]);
  const formatAngle = (degrees: number, [positive, negative]: string): string =>
    `${formatNumber(Math.abs(degrees), span < 1 ? 5 : 3)}°${degrees < 0 ? negative : positive}`;
  const longitudes = `${formatAngle(west, "EW")} to ${formatAngle(east, "EW")}`;
  return {
    path: formatPath(lines, viewport, false),
    span,
    caption: `Grid lines every ${formatNumber(step)}°${span > MIN_COASTLINE_DEGREES ? "" : `; points from ${longitudes}, ${formatAngle(south, "NS")} to ${formatAngle(north, "NS")}`}`,
  };
}
