import type { Geometry } from "geojson";
import { createDiagnostic } from "../../diagnostics/diagnostic.ts";
import { isNumber } from "../cells/number.ts";
import { encodeText } from "../io/text.ts";
import type { AddedColumn, Batch, BatchOptions, Reader, RewriteRequest } from "../types.ts";
import { createMemberFormatter, extendRecord, type Feature, RecordSchema } from "./record.ts";
import { appendChildren, type JsonText, type Member, type Span } from "./syntax.ts";

/** Records are parsed in pieces of about this many characters, so that memory is bounded. */
const PIECE_LENGTH = 2 ** 16;
const MAX_RETAINED = { records: 1_000_000, characters: 2 ** 27 };
/** Table Schema's name for each type of added column. */
const TABLE_SCHEMA_TYPES = { integer: "integer", number: "number", text: "string" } as const;

/** The position of the records in a document. */
export interface RecordList {
  iterateRecords(): Iterable<Span>;
  /** Whether only commas separate the records, so that a run of them can be parsed at once. */
  isArray?: boolean;
  /** The key of the list, if the user should be told. */
  key?: string;
  /** The "columns" of pandas' split layout. */
  columnNames?: Span;
  /** The "schema.fields" of pandas' table layout. */
  schemaFields?: Span;
  /** Converts a TopoJSON geometry to a GeoJSON feature. Lines and polygons are decoded only with `withArcs`. */
  toFeature?(geometry: unknown, withArcs?: boolean): unknown;
}

function isNameRow(row: unknown): row is string[] {
  return Array.isArray(row) && row.every((cell) => typeof cell === "string") && !row.every(isNumber);
}

/** A reader for a list of objects, arrays, bare values or features. */
export function createRecordListReader(json: JsonText, list: RecordList, encoding?: string): Reader {
  const pieces = groupRecords(list);
  const parsePiece = (spans: Span[], exact?: boolean, withArcs?: boolean): unknown[] => {
    const records = list.isArray
      ? (json.parse(spans[0], exact, ["[", "]"]) as unknown[])
      : spans.map((span) => json.parse(span, exact));
    return list.toFeature ? records.map((record) => list.toFeature?.(record, withArcs)) : records;
  };
  // Records that were parsed to find the keys are kept, up to a limit, so that reading them is not a second parse.
  const retainedPieces: unknown[][] = [];
  let recordCount = 0;
  const schema = new RecordSchema();
  let firstRecord: unknown;
  for (const piece of pieces) {
    const records = parsePiece(piece);
    if (piece === pieces[0]) {
      [firstRecord] = records;
      schema.addWrittenKeys(firstRecord, json, piece[0].start);
    }
    for (const record of records) schema.addRecord(record);
    recordCount += records.length;
    if (recordCount <= MAX_RETAINED.records && piece[0].end <= MAX_RETAINED.characters && !schema.hasFeatures)
      retainedPieces.push(records);
  }
  const listedNames = schema.areArrays && list.columnNames ? json.parse(list.columnNames) : undefined;
  const siblingNames =
    Array.isArray(listedNames) && listedNames.length === schema.keys.size
      ? listedNames.map(String)
      : undefined;
  const firstRowNames = schema.areArrays && !siblingNames && isNameRow(firstRecord) ? firstRecord : undefined;
  const header = schema.getHeader();

  function* readBatches(indices: number[], { exact, diagnostics }: BatchOptions = {}): Generator<Batch> {
    if (list.key !== undefined)
      diagnostics?.push(
        createDiagnostic("NESTED_RECORDS")`Read the records under ${JSON.stringify(list.key)}.`,
      );
    const extractColumns = schema.createExtractor(indices);
    for (const [index, piece] of pieces.entries()) {
      const records = ((!exact && retainedPieces[index]) || parsePiece(piece, exact)).slice(
        index === 0 && firstRowNames ? 1 : 0,
      );
      yield {
        rowCount: records.length,
        columns: extractColumns(records),
        progress: (index + 1) / pieces.length,
      };
    }
  }

  function* generateText({ columns, onProgress }: RewriteRequest): Generator<string> {
    const { text } = json;
    const formatMembers = createMemberFormatter(columns);
    const nameMembers = columns.map(({ name }): Member => ["", JSON.stringify(name)]);
    const [listSpan, listMembers] = siblingNames
      ? [list.columnNames, nameMembers]
      : [list.schemaFields, columns.map(createSchemaField)];
    const copyText = (start: number, end: number): string =>
      listSpan && listSpan.start >= start && listSpan.end <= end
        ? text.slice(start, listSpan.start) +
          appendChildren(text.slice(listSpan.start, listSpan.end), listMembers) +
          text.slice(listSpan.end, end)
        : text.slice(start, end);
    let output = "";
    let copiedEnd = 0;
    let row = firstRowNames ? -1 : 0;
    for (const { start, end } of list.iterateRecords()) {
      const members = row < 0 ? nameMembers : formatMembers(row);
      output +=
        copyText(copiedEnd, start) +
        extendRecord(text.slice(start, end), members, schema.keys.size, Boolean(list.toFeature));
      copiedEnd = end;
      row++;
      if (output.length < PIECE_LENGTH) continue;
      yield output;
      output = "";
      onProgress(end / text.length);
    }
    yield output + copyText(copiedEnd, text.length);
  }

  const readGeometries = async (): Promise<(Geometry | null)[]> =>
    pieces.flatMap((piece) =>
      parsePiece(piece, false, true).map((record) => ((record as Feature)?.geometry as Geometry) ?? null),
    );
  return {
    header: schema.areArrays
      ? header.map((_, index) => (siblingNames ?? firstRowNames)?.[index] ?? "")
      : header,
    locationUnit: schema.hasFeatures ? "feature" : "record",
    hasTypedCells: true,
    coordinateColumns: schema.getCoordinateColumns(),
    readGeometries: schema.hasFeatures ? readGeometries : undefined,
    readBatches,
    rewrite: (request) => encodeText(generateText(request), encoding),
  };
}

function createSchemaField({ name, type }: AddedColumn): Member {
  // pandas casts an "integer" field to int64, which fails on null, unless it has this extension.
  const extension = type === "integer" ? { extDtype: "Int32" } : {};
  return ["", JSON.stringify({ name, type: TABLE_SCHEMA_TYPES[type], ...extension })];
}

/** The spans of each piece: one for each record, or in an array one for all of them. */
function groupRecords({ iterateRecords, isArray }: RecordList): Span[][] {
  const pieces: Span[][] = [];
  let piece: Span[] = [];
  for (const span of iterateRecords()) {
    if (piece.length === 0) pieces.push(piece);
    if (isArray && piece.length > 0) piece[0].end = span.end;
    else piece.push(span);
    if (span.end - piece[0].start >= PIECE_LENGTH) piece = [];
  }
  return pieces;
}
