import {
  type GeoProjection,
  type GeoStreamWrapper,
  geoAlbersUsa,
  geoAzimuthalEqualArea,
  geoBounds,
  geoCentroid,
  geoConicEqualArea,
  geoDistance,
  geoEqualEarth,
  geoIdentity,
  geoMercator,
} from "d3-geo";
import type { MultiPoint, Position } from "geojson";
import { sampleRowIndices } from "../../data/select-rows.ts";
import { createInputError, option } from "../../diagnostics/diagnostic.ts";
import type { Point } from "../scene/densities.ts";
import type { ProjectionName } from "./projection-names.ts";

export interface MapProjection {
  /** Several parts clip themselves to disjoint regions, such as insets. */
  parts: GeoStreamWrapper[];
  /** Whether the coordinates are longitude and latitude. */
  isSpherical: boolean;
  /** The projection itself if it has no insets, so that a graticule is meaningful. */
  continuous?: GeoProjection;
}

const SAMPLE_VERTEX_COUNT = 5000;
/** The azimuthal equal-area projection stretches shapes by at most 4:3 within this angle from its center. */
const MAX_AZIMUTHAL_RADIANS = Math.PI / 3;
/** Above this longitude span, a map is of the whole world and is centered on Greenwich. */
const MAX_REGIONAL_DEGREES = 270;
/** Projected TopoJSON within this magnitude is in pixels, with y down, as `geoproject` writes it. */
const MAX_PIXEL_COORDINATE = 4000;
/** A US file may include the Pacific territories, for which "albers-usa" has no inset. */
const MAX_TERRITORY_FRACTION = 0.02;

/** `hasAreas` is false for a map of points only, for which "auto" selects no insets, and so omits nothing. */
export function createProjection(
  name: ProjectionName,
  vertices: Position[],
  { isTopology, hasAreas }: { isTopology: boolean; hasAreas: boolean },
): MapProjection {
  const isDegrees = vertices.every(([x, y]) => Math.abs(x) <= 360 && Math.abs(y) <= 90.001);
  if (name === "planar" || name === "identity" || (name === "auto" && !isDegrees)) {
    const isPixels =
      isTopology && vertices.every((vertex) => vertex.every((part) => Math.abs(part) < MAX_PIXEL_COORDINATE));
    return {
      parts: [geoIdentity().reflectY(name === "planar" || (name === "auto" && !isPixels))],
      isSpherical: false,
    };
  }
  if (!isDegrees)
    throw createInputError(
      "INVALID_GEOMETRY",
    )`${option("projection", name)} needs longitude and latitude in degrees, but the coordinates are out of that range. Use ${option("projection", "planar")} for projected coordinates.`;

  const coordinates = Array.from(
    sampleRowIndices(vertices.length, SAMPLE_VERTEX_COUNT),
    (index) => vertices[index],
  );
  const usaParts = createUsaParts();
  if (name === "albers-usa" || (name === "auto" && hasAreas && isUsa(coordinates, usaParts)))
    return { parts: usaParts, isSpherical: true };
  const projection = createContinuousProjection(name, { type: "MultiPoint", coordinates });
  return { parts: [projection], isSpherical: true, continuous: projection };
}

function createContinuousProjection(name: ProjectionName, sample: MultiPoint): GeoProjection {
  const center = geoCentroid(sample);
  const isRegional = sample.coordinates.every(
    (vertex) => geoDistance(vertex as Point, center) <= MAX_AZIMUTHAL_RADIANS,
  );
  if (name === "azimuthal" || (name === "auto" && isRegional))
    return geoAzimuthalEqualArea()
      .rotate([-center[0] || 0, -center[1] || 0])
      .scale(1000);
  const [[west], [east]] = geoBounds(sample);
  const span = east - west + (east < west ? 360 : 0);
  const meridian = span <= MAX_REGIONAL_DEGREES ? west + span / 2 : 0;
  return (name === "mercator" ? geoMercator() : geoEqualEarth()).rotate([-meridian, 0]).scale(1000);
}

/** d3's composite of the 50 states, and an inset for Puerto Rico and the Virgin Islands beside Florida. */
function createUsaParts(): GeoProjection[] {
  const caribbean = geoConicEqualArea().rotate([66, 0]).center([0, 18]).parallels([8, 18]).scale(1070);
  return [
    geoAlbersUsa(),
    caribbean.translate([830, 480]).clipExtent([
      [790, 465],
      [870, 495],
    ]),
  ];
}

/** Whether the vertices are in the US, both in the contiguous states and in an inset. */
function isUsa(vertices: Position[], [states]: GeoProjection[]): boolean {
  const isCaribbean = ([x, y]: Position): boolean => x > -68 && x < -64.5 && y > 17.5 && y < 18.6;
  const isPacific = ([x]: Position): boolean => x < -130 || x > 0;
  let allowedCount = MAX_TERRITORY_FRACTION * vertices.length;
  const isCovered = (vertex: Position): boolean =>
    isCaribbean(vertex) || states(vertex as Point) !== null || (isPacific(vertex) && --allowedCount >= 0);
  return vertices.every(isCovered) && vertices.some(isPacific) && vertices.some(([x]) => x > -125 && x < -68);
}
