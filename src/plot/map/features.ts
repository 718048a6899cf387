// Reads GeoJSON and TopoJSON into lists of features.
import { geoArea, geoStream } from "d3-geo";
import type { Feature, Geometry, Position } from "geojson";
import { feature as decodeTopology } from "topojson-client";
import { createInputError, option, value } from "../../diagnostics/diagnostic.ts";
import { formatSuggestion } from "../../diagnostics/suggest.ts";

export type MapFeature = Feature<Geometry | null>;

/** The coordinates of each row, in degrees. */
export interface Locations {
  longitude: ArrayLike<number | null | undefined>;
  latitude: ArrayLike<number | null | undefined>;
}

/** Parsed GeoJSON or TopoJSON, or an array of GeoJSON features. */
export type GeoData = { type: string } | readonly { type: string }[];

type Topology = Parameters<typeof decodeTopology>[0];

/** The features of each layer: one layer for GeoJSON, and for TopoJSON each object, or only `objectName`. */
export function readLayers(geoData: GeoData, objectName?: string): MapFeature[][] {
  const root = Object(geoData);
  if (root.type !== "Topology") return [readFeatures(geoData)];
  const names = Object.keys(root.objects ?? {});
  if (objectName !== undefined && !names.includes(objectName))
    throw createInputError(
      "INVALID_OPTION",
    )`${option("object")} must be one of the TopoJSON objects ${value(names)}; received ${value(objectName)}.${formatSuggestion(objectName, names)}`;
  if (names.length === 0) throw createInputError("INVALID_GEOMETRY")`The TopoJSON topology has no objects.`;
  return (objectName === undefined ? names : [objectName]).map((name) =>
    readFeatures(decodeTopology(root as Topology, root.objects[name])),
  );
}

function readFeatures(geoData: unknown): MapFeature[] {
  const root = Object(geoData);
  const items = Array.isArray(root) ? root : (root.features ?? root.geometries ?? [root]);
  if (!Array.isArray(items)) throw createGeometryError(geoData);
  return items.map((item) => {
    if (item?.type === "Feature") return item;
    if (Array.isArray(item?.coordinates ?? item?.geometries))
      return { type: "Feature", properties: {}, geometry: item };
    throw createGeometryError(item);
  });
}

function createGeometryError(received: unknown): Error {
  return createInputError(
    "INVALID_GEOMETRY",
  )`The geometry must be parsed GeoJSON or TopoJSON, or { longitude, latitude }; received ${value(received)}.`;
}

/** Every vertex of the features. */
export function listVertices(features: MapFeature[]): Position[] {
  const vertices: Position[] = [];
  const ignoreEvent = (): void => {};
  const sink = {
    point: (x: number, y: number) => void vertices.push([x, y]),
    lineStart: ignoreEvent,
    lineEnd: ignoreEvent,
    polygonStart: ignoreEvent,
    polygonEnd: ignoreEvent,
  };
  features.forEach((feature, index) => {
    try {
      geoStream(feature, sink);
    } catch (cause) {
      throw createInputError("INVALID_GEOMETRY", {
        cause,
      })`The coordinates of feature ${index} are not valid GeoJSON.`;
    }
  });
  return vertices;
}

/**
 * Orients each ring so that its polygon is smaller than a hemisphere. d3-geo requires clockwise exterior rings, while
 * RFC 7946 specifies the opposite, and such a polygon would cover the rest of the globe.
 */
export function rewindGeometry(geometry: Geometry): Geometry {
  const rewindPolygon = (rings: Position[][]): Position[][] =>
    rings.map((ring, index) => {
      const isClockwise = geoArea({ type: "Polygon", coordinates: [ring] }) < 2 * Math.PI;
      return isClockwise === (index === 0) ? ring : ring.toReversed();
    });
  switch (geometry.type) {
    case "Polygon":
      return { ...geometry, coordinates: rewindPolygon(geometry.coordinates) };
    case "MultiPolygon":
      return { ...geometry, coordinates: geometry.coordinates.map(rewindPolygon) };
    case "GeometryCollection":
      return { ...geometry, geometries: geometry.geometries.map(rewindGeometry) };
    default:
      return geometry;
  }
}
