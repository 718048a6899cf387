// Pairs the geometry of a map with the labels of the rows.
import { max, min } from "d3-array";
import type { Geometry, Position } from "geojson";
import type { ResolvedSource } from "../../api/classes.ts";
import { predict } from "../../api/predict.ts";
import type { Data } from "../../data/dataset.ts";
import { MISSING_LABEL } from "../../data/labels.ts";
import { readDataset } from "../../data/read-dataset.ts";
import { sampleRowIndices } from "../../data/select-rows.ts";
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  option,
} from "../../diagnostics/diagnostic.ts";
import { predictCutLabels } from "../../models/cuts.ts";
import { type GeoData, type Locations, listVertices, type MapFeature, readLayers } from "./features.ts";
import { type FeatureKey, type Join, joinByKey } from "./join.ts";
import type { ProjectionName } from "./projection-names.ts";

export interface RowOptions {
  /** The key of each row, to join the rows to the features. Without it, feature i is row i. */
  keys?: Iterable<unknown>;
  /** The key of a feature. The default is the id or the property that matches the most keys. */
  featureKey?: FeatureKey;
  /** The name of a TopoJSON object. The default is the one that matches the rows. */
  object?: string;
  /** The rows to label, for a saved model or plain cuts. The default is the properties of the features. */
  data?: Data;
}

/** The geometry of a feature, or of all the point rows that have one label. */
interface LabeledGeometry {
  geometry: Geometry;
  label: number;
}

/** Above this count, dots of one cluster that coincide on a coarser grid are merged. */
export const MAX_DOT_COUNT = 20_000;
/** A lattice of this many cells per side is finer than a dot. */
const LATTICE_SIZE = 600;

export function readLabeledGeometries(
  geoData: GeoData | Locations,
  source: ResolvedSource,
  options: RowOptions & { projection?: ProjectionName },
): { items: LabeledGeometry[]; vertices: Position[]; diagnostics: Diagnostic[] } {
  if (Object(geoData).longitude && Object(geoData).latitude) {
    const { longitude, latitude } = geoData as Locations;
    const labels = getRowLabels(source, options.data);
    validateRowCount(labels, [longitude.length, latitude.length], "location");
    const coordinatesByLabel = new Map<number, Position[]>();
    let unlocatedCount = 0;
    const isRedundant =
      labels.length > MAX_DOT_COUNT && !options.projection
        ? createRedundancyTest(geoData as Locations)
        : undefined;
    labels.forEach((label, row) => {
      const [x, y] = [longitude[row] as number, latitude[row] as number];
      if (!Number.isFinite(x) || !Number.isFinite(y)) unlocatedCount += Number(label !== MISSING_LABEL);
      else if (!isRedundant?.(x, y, label) && !coordinatesByLabel.get(label)?.push([x, y]))
        coordinatesByLabel.set(label, [[x, y]]);
    });
    return {
      items: Array.from(coordinatesByLabel, ([label, coordinates]) => ({
        geometry: { type: "MultiPoint", coordinates },
        label,
      })),
      vertices: [...coordinatesByLabel.values()].flat(),
      diagnostics: listUnlocatedRows(unlocatedCount),
    };
  }
  const { features, labels, diagnostics } = labelFeatures(
    readLayers(geoData as GeoData, options.object),
    source,
    options,
  );
  const unlocatedCount = features.filter(
    ({ geometry }, index) => !geometry && labels[index] !== MISSING_LABEL,
  ).length;
  return {
    items: features.flatMap(({ geometry }, index) => (geometry ? { geometry, label: labels[index] } : [])),
    vertices: listVertices(features),
    diagnostics: [...diagnostics, ...listUnlocatedRows(unlocatedCount)],
  };
}

/** Tests whether the previous point in a lattice cell had the same label, which saves projecting most of a large table. */
function createRedundancyTest({
  longitude,
  latitude,
}: Locations): (x: number, y: number, label: number) => boolean {
  // The extent of a sample, measured both ways around the globe, is at most that of the map.
  const rows = sampleRowIndices(longitude.length, 1000);
  const getSpan = (getDegrees: (row: number) => number | null | undefined): number =>
    (max(rows, getDegrees) ?? 0) - (min(rows, getDegrees) ?? 0);
  const width = Math.min(
    getSpan((row) => longitude[row]),
    getSpan((row) => ((longitude[row] ?? Number.NaN) + 360) % 360),
  );
  const [xDensity, yDensity] = [width, getSpan((row) => latitude[row])].map(
    (span) => LATTICE_SIZE / (span || 1e-6),
  );
  const labelsByCell = new Map<number, number>();
  return (x, y, label) => {
    const cell =
      Math.floor((x - (longitude[rows[0]] || 0)) * xDensity) * 2 ** 16 +
      Math.floor((y - (latitude[rows[0]] || 0)) * yDensity);
    if (labelsByCell.get(cell) === label) return true;
    labelsByCell.set(cell, label);
    return false;
  };
}

function listUnlocatedRows(count: number): Diagnostic[] {
  return count > 0
    ? [
        createDiagnostic(
          "MISSING_GEOMETRY",
        )`The map omits ${formatQuantity(count, "row")} without a location.`,
      ]
    : [];
}

function labelFeatures(
  layers: MapFeature[][],
  source: ResolvedSource,
  { keys, featureKey, data }: RowOptions,
): Join {
  const properties =
    source.model?.columns && !keys ? layers[0].map((feature) => feature.properties) : undefined;
  const labels = getRowLabels(source, data, properties);
  if (keys) {
    const keyList = Array.from(keys);
    validateRowCount(labels, [keyList.length], "key");
    return joinByKey(layers, keyList, labels, featureKey);
  }
  const features = layers.find(({ length }) => length === labels.length) ?? layers[0];
  validateRowCount(labels, [features.length], "feature");
  return { features, labels: Array.from(labels), diagnostics: [] };
}

function getRowLabels(
  { labels, model, classes }: ResolvedSource,
  data?: Data,
  defaultData?: Data,
): Int32Array {
  if (labels && !data) return labels;
  const rows = data ?? defaultData;
  if (!rows)
    throw createInputError(
      "MISSING_OPTION",
    )`A model or cuts have no labels. Pass the rows to label as ${option("data")}, or pass a result of cluster().`;
  if (model) return predict(model, rows);
  return predictCutLabels(
    { cuts: [...(classes?.cuts ?? [])], closed: classes?.closed ?? "left" },
    readDataset(rows).columns[0],
  );
}

function validateRowCount({ length }: Int32Array, counts: number[], noun: string): void {
  const count = counts.find((candidate) => candidate !== length);
  if (count === undefined) return;
  const remedy = noun === "feature" ? [" Pass ", option("keys"), " to join them by key."] : "";
  throw createInputError(
    "LENGTH_MISMATCH",
  )`The map has ${formatQuantity(count, noun)} for ${formatQuantity(length, "row")}; it needs one for each row.${remedy}`;
}
