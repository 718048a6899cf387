import type { GeometryObject, Topology } from "topojson-specification";
import { createInputError, option } from "../../diagnostics/diagnostic.ts";
import { isNumber } from "../cells/number.ts";
import type { Format } from "../formats.ts";
import { findNameIndex, formatNames } from "../names.ts";
import type { ResolvedReadOptions } from "../options.ts";
import type { Reader } from "../types.ts";
import { createColumnObjectReader } from "./column-object.ts";
import { createRecordListReader, type RecordList } from "./record-list.ts";
import { isObject, type JsonText, type Span } from "./syntax.ts";

const CONVENTIONAL_LIST_KEYS = ["features", "data", "rows", "records", "results", "items"];

const isIndex = (key = ""): boolean => /^\d+$/.test(key);

type Members = Map<string, Span>;

/** Finds the table in a document: a list of records, on its own or under a key, or an object of columns. */
export async function openJsonDocument(
  json: JsonText,
  fileName: string,
  options: ResolvedReadOptions,
): Promise<Reader> {
  const { text } = json;
  const readList = (list: RecordList, ...geographicFormats: Format[]): Reader => {
    const reader = createRecordListReader(json, list, options.encoding);
    return { ...reader, compatibleFormats: reader.readGeometries ? geographicFormats : [] };
  };
  if (text[json.skipSpace(0)] === "[")
    return readList({ iterateRecords: () => json.iterateRootArray(), isArray: true });
  const [root, secondRoot] = json.iterateRoots();
  if (secondRoot && text[secondRoot.start] === "{")
    return readList({ iterateRecords: () => json.iterateRoots() }, "geojsonseq");
  if (secondRoot) throw json.createSyntaxError(secondRoot.start, "unexpected text after the document");
  const members = json.getMembers(root.start);
  const typeSpan = members.get("type");
  const type = typeSpan && json.parse(typeSpan);
  if (type === "Feature") return readList({ iterateRecords: () => [root] }, "json", "geojson", "geojsonseq");
  const objects = type === "Topology" && json.getMembers(members.get("objects")?.start ?? 0);
  if (objects && members.has("objects") && objects.size > 0) {
    const sheets = selectTopologyObject(objects, fileName, options.sheet);
    const list = await createTopologyList(json, members, objects.get(sheets.selected) as Span);
    return {
      ...readList({ ...list, key: objects.size > 1 ? sheets.selected : undefined }, "json", "topojson"),
      sheets,
    };
  }

  const listKeys = [...members.values()]
    .filter((span) => isRecordArray(json, span))
    .map(({ key = "" }) => key);
  if (listKeys.length > 0) {
    const key = selectListKey(listKeys, fileName, options.sheet);
    for (const span of members.values()) if (span.key !== key) json.parse(span);
    const schemaFields = json.getMembers(members.get("schema")?.start ?? text.length).get("fields");
    const list = {
      ...createArrayList(json, members.get(key) as Span),
      key: key === "features" ? undefined : key,
      columnNames: members.get("columns"),
      schemaFields: schemaFields && text[schemaFields.start] === "[" ? schemaFields : undefined,
    };
    const sheets = listKeys.length > 1 ? { names: listKeys, selected: key } : undefined;
    return { ...readList(list, ...(key === "features" ? (["json", "geojson"] as const) : [])), sheets };
  }

  const spans = [...members.values()];
  const arrays = spans.filter(({ start }) => text[start] === "[");
  if (arrays.length > 0) return createColumnObjectReader(json, root, arrays, fileName, options.encoding);
  const orientation =
    spans.length > 0 && spans.every(({ start }) => text[start] === "{") && inferOrientation(json, spans);
  if (orientation === "columns")
    return createColumnObjectReader(json, root, spans, fileName, options.encoding);
  if (orientation === "rows") return readList({ iterateRecords: () => spans });
  // pandas writes a series as values keyed by index.
  if (spans.length > 1 && spans.every(({ key }) => isIndex(key)))
    return readList({ iterateRecords: () => spans });
  if (spans.some((span) => isNumber(json.parse(span)))) return readList({ iterateRecords: () => [root] });
  json.parse(root);
  throw createInputError(
    "NOT_A_TABLE",
  )`${fileName} is not a table. Give a list of objects, rows or numbers, an object of columns, GeoJSON or TopoJSON.`;
}

function createArrayList(json: JsonText, { start }: Span): RecordList {
  return { iterateRecords: () => json.iterateChildren(start), isArray: true };
}

/** Whether a value is an array whose first element, other than null, is an object or an array. */
function isRecordArray(json: JsonText, { start }: Span): boolean {
  const first =
    json.text[start] === "[" && json.iterateChildren(start).find((span) => json.text[span.start] !== "n");
  return first ? "{[".includes(json.text[first.start]) : false;
}

function selectListKey(keys: string[], fileName: string, requested?: string): string {
  if (requested !== undefined) return keys[findNameIndex(requested, keys, "sheet", fileName)];
  const key =
    keys.length === 1 ? keys[0] : CONVENTIONAL_LIST_KEYS.find((conventional) => keys.includes(conventional));
  if (key !== undefined) return key;
  throw createInputError(
    "SEVERAL_TABLES",
  )`${fileName} has several lists of records: ${formatNames(keys)}. Choose one with ${option("sheet")}.`;
}

/** Whether the members of an object of objects are columns or rows: row keys are integers, and a column has one type. */
function inferOrientation(json: JsonText, spans: Span[]): "columns" | "rows" | undefined {
  const hasMixedTypes = (cells: unknown[]): boolean =>
    new Set(cells.filter((cell) => cell !== null && cell !== undefined).map((cell) => typeof cell)).size > 1;
  const first = json.parse(spans[0]) as Record<string, unknown>;
  const [firstKey] = Object.keys(first);
  if (Object.keys(first).every(isIndex)) return "columns";
  if (spans.every(({ key }) => isIndex(key)) || hasMixedTypes(Object.values(first))) return "rows";
  return hasMixedTypes(spans.map((span) => (json.parse(span) as typeof first)[firstKey]))
    ? "columns"
    : undefined;
}

/** By default, the object with the longest text, which has the finest regions. */
function selectTopologyObject(
  objects: Members,
  fileName: string,
  requested?: string,
): NonNullable<Reader["sheets"]> {
  const names = [...objects.keys()];
  const lengths = [...objects.values()].map(({ start, end }) => end - start);
  const index =
    requested === undefined
      ? lengths.indexOf(Math.max(...lengths))
      : findNameIndex(requested, names, "sheet", fileName);
  return { names, selected: names[index] };
}

async function createTopologyList(json: JsonText, members: Members, object: Span): Promise<RecordList> {
  const { feature } = await import("topojson-client");
  const parseMember = (key: string): unknown =>
    members.has(key) ? json.parse(members.get(key) as Span) : undefined;
  const topology = {
    type: "Topology",
    transform: parseMember("transform"),
    arcs: parseMember("arcs"),
  } as Topology;
  const geometries = json.getMembers(object.start).get("geometries");
  return {
    ...(geometries && json.text[geometries.start] === "["
      ? createArrayList(json, geometries)
      : { iterateRecords: () => [object] }),
    toFeature(record, withArcs) {
      const { id, properties, type } = isObject(record) ? record : ({} as Record<string, unknown>);
      // The library returns a GeometryCollection as several features, unless it is nested in another.
      const collection = { type: "GeometryCollection", geometries: [record] } as GeometryObject;
      const decoded = type === "Point" || (withArcs && type) ? feature(topology, collection) : undefined;
      return {
        type: "Feature",
        id,
        properties,
        geometry: decoded && "features" in decoded ? decoded.features[0].geometry : null,
      };
    },
  };
}
