import type { Geometry } from "geojson";
import land from "world-atlas/land-110m.json" with { type: "json" };
import { type ClassSource, resolveClassSource } from "../../api/classes.ts";
import { MISSING_LABEL } from "../../data/labels.ts";
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
} from "../../diagnostics/diagnostic.ts";
import { buildColorScale } from "../color-scale.ts";
import type { Point } from "../scene/densities.ts";
import { buildSwatches, type LegendSceneOptions, type Swatch } from "../scene/swatches.ts";
import { type GeoData, type Locations, readLayers, rewindGeometry } from "./features.ts";
import {
  createGraticule,
  fitViewport,
  formatPath,
  MIN_COASTLINE_DEGREES,
  type ProjectedGeometry,
  projectGeometry,
  type Viewport,
} from "./layout.ts";
import type { ProjectionName } from "./projection-names.ts";
import { createProjection } from "./projections.ts";

import { MAX_DOT_COUNT, type RowOptions, readLabeledGeometries } from "./rows.ts";

export interface MapSceneOptions extends LegendSceneOptions, RowOptions {
  /** Default "auto". */
  projection?: ProjectionName;
  /** Geometry to draw in gray under the data. The default, for points that span over 15°, is the world's land. */
  basemap?: GeoData;
}

/** A map on an integer grid of `width` x `height`. Paths are SVG path data. */
export interface MapScene {
  kind: "map";
  width: number;
  height: number;
  areas: { path: string; color: string }[];
  lines: { path: string; color: string }[];
  /** In drawing order: unclustered rows first, and the smallest cluster last. */
  dots: { points: Point[]; label: number; color: string }[];
  /** Whether the clusters of dots need numbers, because their colors repeat. */
  hasMarkers: boolean;
  basemap?: { areas: string; lines: string };
  graticule?: string;
  swatches: Swatch[];
  captions: string[];
  /** Counts of the rows and features that are unmatched or not drawn. */
  diagnostics: Diagnostic[];
}

export function buildMapScene(
  geoData: GeoData | Locations,
  source: ClassSource,
  options: MapSceneOptions = {},
): MapScene {
  const resolved = resolveClassSource(source, options);
  const { items, vertices, diagnostics } = readLabeledGeometries(geoData, resolved, options);
  const hasAreas = items.some(({ geometry }) => !geometry.type.endsWith("Point"));
  const projection = createProjection(options.projection ?? "auto", vertices, {
    isTopology: "arcs" in geoData,
    hasAreas,
  });
  const projectShape = (geometry: Geometry): ProjectedGeometry =>
    projectGeometry(projection.isSpherical ? rewindGeometry(geometry) : geometry, projection.parts);
  const shapes = items.map(({ geometry, label }) => ({ ...projectShape(geometry), label }));
  const viewport = fitViewport(shapes, hasAreas ? 0.005 : 0.03);
  if (!viewport)
    throw createInputError("INVALID_GEOMETRY")`The geometry has no coordinates that the projection can draw.`;

  const drawnShapes = shapes.filter(
    ({ rings, lines, points }) => rings.length + lines.length + points.length > 0,
  );
  const omittedCount = hasAreas
    ? shapes.filter(isLabeled).length - drawnShapes.filter(isLabeled).length
    : vertices.length - shapes.reduce((count, { points }) => count + points.length, 0);
  if (omittedCount > 0)
    diagnostics.push(
      createDiagnostic(
        "OUTSIDE_PROJECTION",
      )`The map omits ${formatQuantity(omittedCount, hasAreas ? "feature" : "point")} outside its projection.`,
    );

  const scale = buildColorScale(resolved, options);
  const createPaths = (part: "rings" | "lines"): MapScene["areas"] =>
    drawnShapes
      .filter((shape) => shape[part].length > 0)
      .map((shape) => ({
        path: formatPath(shape[part], viewport, part === "rings"),
        color: scale.getLabelColor(shape.label),
      }));
  const graticule =
    !hasAreas && !options.basemap && projection.continuous
      ? createGraticule(projection.continuous, vertices, viewport)
      : undefined;
  const basemapData = graticule && graticule.span > MIN_COASTLINE_DEGREES ? land : options.basemap;
  const basemap =
    basemapData &&
    readLayers(basemapData)[0].flatMap(({ geometry }) => (geometry ? projectShape(geometry) : []));
  return {
    kind: "map",
    width: viewport.width,
    height: viewport.height,
    areas: createPaths("rings"),
    lines: createPaths("lines"),
    dots: groupDots(drawnShapes, viewport).map((group) => ({
      ...group,
      color: scale.getLabelColor(group.label),
    })),
    hasMarkers: new Set(scale.colors).size < resolved.k,
    basemap: basemap && {
      areas: formatPath(
        basemap.flatMap(({ rings }) => rings),
        viewport,
        true,
      ),
      lines: formatPath(
        basemap.flatMap(({ lines }) => lines),
        viewport,
        false,
      ),
    },
    graticule: graticule?.path,
    swatches: buildSwatches(resolved, scale, options, !drawnShapes.every(isLabeled)),
    captions: [...(graticule ? [graticule.caption] : []), ...diagnostics.map(({ message }) => message)],
    diagnostics,
  };
}

function isLabeled({ label }: { label: number }): boolean {
  return label !== MISSING_LABEL;
}

function groupDots(
  shapes: (ProjectedGeometry & { label: number })[],
  { toGrid }: Viewport,
): { points: Point[]; label: number }[] {
  let groups = Array.from(
    Map.groupBy(shapes, ({ label }) => label),
    ([label, members]) => ({
      label,
      points: members.flatMap(({ points }) => points.map(toGrid)),
    }),
  )
    .filter(({ points }) => points.length > 0)
    .sort(
      (first, second) =>
        Number(first.label >= 0) - Number(second.label >= 0) || second.points.length - first.points.length,
    );
  const countDots = (): number => groups.reduce((count, { points }) => count + points.length, 0);
  // A cell stays smaller than a dot, so that merging leaves no gaps.
  for (let cellSize = 4; cellSize <= 8 && countDots() > MAX_DOT_COUNT; cellSize *= 2) {
    const occupiedCells = new Set<number>();
    const claimCell = ([x, y]: Point): boolean =>
      occupiedCells.size < occupiedCells.add(Math.floor(x / cellSize) * 4096 + Math.floor(y / cellSize)).size;
    groups = groups
      .toReversed()
      .map(({ label, points }) => ({ label, points: points.filter(claimCell) }))
      .reverse();
  }
  return groups;
}
