// Loaded on demand, with the projections and color schemes.

import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  InputError,
  option,
} from "../diagnostics/diagnostic.ts";
import type { Model } from "../models/registry.ts";
import { type ColorScaleOptions, createColorScale } from "../plot/color-scale.ts";
import { getClusterColors } from "../plot/draw/colors.ts";
import type { GeoData } from "../plot/map/features.ts";
import { buildMapScene, type MapScene, type MapSceneOptions } from "../plot/map/scene.ts";
import type { Fit } from "../report/tables.ts";
import { decodeCategories, readGeometries } from "../table/index.ts";
import type { JobInput } from "./input.ts";
import type { JobOptions } from "./options.ts";

/** Without cuts, the default colors are those of the other figures. */
function getColorOptions(model: Model, { scheme, reverse }: JobOptions): ColorScaleOptions {
  return {
    scheme: scheme ?? (model.kind === "cuts" ? undefined : getClusterColors(model.k, model.kind === "axis")),
    reverse,
  };
}

/** The color of each class, as on the map. */
export function listClassColors(model: Model, options: JobOptions): string[] {
  return createColorScale(model, getColorOptions(model, options)).colors;
}

/** Parses the text of a GeoJSON or TopoJSON file. */
export function parseGeometry(text: string, fileName: string): GeoData {
  try {
    const geoData = JSON.parse(text);
    if (typeof geoData?.type === "string") return geoData;
  } catch {
    // Reported below, like JSON of any other shape.
  }
  throw createInputError(
    "INVALID_GEOMETRY",
  )`${option("geometry")} must be a GeoJSON or TopoJSON file; ${fileName} is neither.`;
}

/** The map of an input whose roles have `hasMap`. If the options do not ask for one, a failure is only a note. */
export async function buildJobMap(
  input: JobInput,
  fit: Fit & { labels: Int32Array },
  options: JobOptions,
  geometry?: GeoData,
): Promise<{ map?: MapScene; diagnostics: Diagnostic[] }> {
  try {
    const map = await buildScene(input, fit, options, geometry);
    return { map, diagnostics: map?.diagnostics ?? [] };
  } catch (error) {
    if (!(error instanceof InputError) || geometry || options.projection) throw error;
    return { diagnostics: [createDiagnostic("NO_MAP")`The map cannot be drawn: ${error.parts}`] };
  }
}

/** With a key, the rows are joined to `geometry`. Otherwise they have their own, and `geometry` is a basemap. */
async function buildScene(
  input: JobInput,
  fit: Fit & { labels: Int32Array },
  options: JobOptions,
  geometry?: GeoData,
): Promise<MapScene | undefined> {
  const { table, tableData, key, location } = input;
  const { projection, featureKey, object, locale, legendFormat: format } = options;
  const mapOptions = {
    ...getColorOptions(fit.model, options),
    projection,
    locale,
    format,
  } as MapSceneOptions;
  if (key && geometry)
    return buildMapScene(geometry, fit, { ...mapOptions, keys: decodeCategories(key), featureKey, object });
  if (!table.hasGeometry)
    return location && buildMapScene(location, fit, { ...mapOptions, basemap: geometry });
  const geometries = await readGeometries(table, tableData);
  const features = geometries.map((rowGeometry) => ({
    type: "Feature",
    properties: null,
    geometry: rowGeometry,
  }));
  return buildMapScene({ type: "FeatureCollection", features } as GeoData, fit, {
    ...mapOptions,
    basemap: geometry,
  });
}
