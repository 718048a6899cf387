import { createAddedCellFormatter } from "../cells/cell.ts";
import type { AddedColumn, Cell } from "../types.ts";
import { appendChildren, isObject, JsonText, type Member } from "./syntax.ts";

/** The name of the one column in a list of bare values. */
const VALUE_KEY = "value";

/** A GeoJSON feature or a TopoJSON geometry, whose cells are its properties. */
export interface Feature {
  id?: unknown;
  properties?: unknown;
  geometry?: { type?: unknown; coordinates?: unknown } | null;
}

export function isGeoJsonFeature(record: unknown): record is Feature {
  return isObject(record) && record.type === "Feature" && ("geometry" in record || "properties" in record);
}

/** Columns that a feature has besides its properties. */
const FEATURE_COLUMNS: Record<string, (feature: Feature) => Cell> = {
  id: ({ id }) => id,
  longitude: (feature) => getPointCoordinate(feature, 0),
  latitude: (feature) => getPointCoordinate(feature, 1),
};

function getPointCoordinate({ geometry }: Feature, axis: number): Cell {
  return geometry?.type === "Point" && Array.isArray(geometry.coordinates)
    ? geometry.coordinates[axis]
    : undefined;
}

/** The columns of a sequence of records, any of which may bring a new key. An array's keys are its indices. */
export class RecordSchema {
  /** In the order in which they are written. */
  readonly keys = new Set<string>();
  areArrays = true;
  hasFeatures = false;
  private readonly featureColumns = new Set<string>();
  private maxArrayLength = 0;

  /** A parsed object lists "2020" before "name", so the order of the first record's keys is taken from its text. */
  addWrittenKeys(record: unknown, json: JsonText, start: number): void {
    const open = isGeoJsonFeature(record) ? json.getMembers(start).get("properties")?.start : start;
    if (open !== undefined) for (const key of json.getMembers(open).keys()) this.keys.add(key);
  }

  addRecord(record: unknown): void {
    if (Array.isArray(record)) {
      while (this.maxArrayLength < record.length) this.keys.add(String(this.maxArrayLength++));
      return;
    }
    this.areArrays = false;
    for (const key in getFields(record)) this.keys.add(key);
    if (!isGeoJsonFeature(record)) return;
    this.hasFeatures = true;
    for (const name in FEATURE_COLUMNS)
      if (FEATURE_COLUMNS[name](record) !== undefined) this.featureColumns.add(name);
  }

  /** The keys, then the features' id and point coordinates. A property named "id" replaces the former. */
  getHeader(): string[] {
    const derived = Object.keys(FEATURE_COLUMNS).filter(
      (name) => this.featureColumns.has(name) && !(name === "id" && this.keys.has(name)),
    );
    return [...this.keys, ...derived];
  }

  getCoordinateColumns(): number[] | undefined {
    const { length } = this.getHeader();
    return this.featureColumns.has("latitude") ? [length - 2, length - 1] : undefined;
  }

  /** A function from records to their columns at `indices`. */
  createExtractor(indices: number[]): (records: unknown[]) => Cell[][] {
    const header = this.getHeader();
    return (records) => {
      const fields = records.map(getFields);
      return indices.map((index) => {
        const key = header[index];
        if (index >= this.keys.size) return records.map((record) => FEATURE_COLUMNS[key](Object(record)));
        if (this.areArrays) return fields.map((cells) => cells[index]);
        return fields.map((cells) => (Object.hasOwn(cells, key) ? cells[key] : null));
      });
    };
  }
}

function getFields(record: unknown): Record<string, Cell> {
  if (isGeoJsonFeature(record)) return isObject(record.properties) ? record.properties : {};
  if (record === null) return {};
  return typeof record === "object" ? (record as Record<string, Cell>) : { [VALUE_KEY]: record };
}

/** A function from a row to the members that it gains. */
export function createMemberFormatter(columns: AddedColumn[]): (row: number) => Member[] {
  const formatters = columns.map((column) => createAddedCellFormatter(column, JSON.stringify));
  return (row) => columns.map(({ name }, index) => [name, formatters[index](row)]);
}

/**
 * A record's text with more members. An array is first padded to `columnCount`, and a bare value becomes an object.
 * A feature gains them in its properties; `isTopology` makes any object one.
 */
export function extendRecord(
  text: string,
  members: Member[],
  columnCount: number,
  isTopology = false,
): string {
  const json = new JsonText(text);
  if (text[0] === "[") {
    const paddingCount = Math.max(0, columnCount - [...json.iterateChildren(0)].length);
    return appendChildren(text, [...new Array<Member>(paddingCount).fill(["", "null"]), ...members]);
  }
  if (text[0] !== "{") return appendChildren(`{"${VALUE_KEY}":${text}}`, members);
  const children = isTopology || text.includes('"Feature"') ? json.getMembers(0) : undefined;
  const type = children?.get("type");
  const isFeature =
    type && json.parse(type) === "Feature" && (children?.has("geometry") || children?.has("properties"));
  if (!isFeature && !isTopology) return appendChildren(text, members);
  const span = children?.get("properties");
  const properties = appendChildren(
    span && text[span.start] === "{" ? text.slice(span.start, span.end) : "{}",
    members,
  );
  return span
    ? text.slice(0, span.start) + properties + text.slice(span.end)
    : appendChildren(text, [["properties", properties]]);
}
