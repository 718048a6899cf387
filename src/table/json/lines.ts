import type { Geometry } from "geojson";
import { createAddedCellFormatter } from "../cells/cell.ts";
import { editLines, type LineBuffer } from "../io/edit-lines.ts";
import { readLineText } from "../io/text.ts";
import { MAX_JSON_DEPTH } from "../limits.ts";
import type { Batch, BatchOptions, Reader, RewriteRequest, Source } from "../types.ts";
import { createFlatLineCounter, extractFlatColumn } from "./flat-records.ts";
import { createMemberFormatter, extendRecord, type Feature, RecordSchema } from "./record.ts";
import { JsonText } from "./syntax.ts";

const [QUOTE, OPEN_BRACE, CLOSE_BRACE] = Array.from('"{}', (character) => character.charCodeAt(0));

/** Opens a file with one JSON record on each line. It is never held in memory. */
export async function openJsonLines(source: Source, encoding?: string): Promise<Reader> {
  const schema = new RecordSchema();
  let isSpaced = false;

  /** Parses the non-empty lines of a chunk that follows line `previousLine`. */
  function parseLines(text: string, previousLine: number, exact = false) {
    const lines = text.split(/\r\n?|\n/);
    const records: unknown[] = [];
    const locations: number[] = [];
    lines.forEach((content, index) => {
      const json = new JsonText(content, source.name, previousLine + index + 1);
      const start = json.skipSpace(0);
      if (start === content.length) return;
      if (content.length > 2 * MAX_JSON_DEPTH) json.findValue(start);
      records.push(json.parse({ start, end: content.length }, exact));
      locations.push(previousLine + index + 1);
      if (schema.keys.size > 0) return;
      schema.addWrittenKeys(records.at(-1), json, start);
      isSpaced = /^\s*\{"(?:[^"\\]|\\.)*": /.test(content);
    });
    return { records, locations, lineCount: lines.length - 1 };
  }

  // The chunks that are validated as flat, by the line before them. A later pass mostly finds the same chunks.
  const flatChunks = new Map<number, { length: number; rowCount: number }>();
  let countFlatLines = createFlatLineCounter([]);
  let keyCount = 0;
  let line = 0;
  for await (const { text } of readLineText(source, encoding)) {
    const rowCount = countFlatLines(text);
    if (rowCount) {
      flatChunks.set(line, { length: text.length, rowCount });
      line += rowCount;
      continue;
    }
    const { records, lineCount } = parseLines(text, line);
    for (const record of records) schema.addRecord(record);
    if (line === 0 && !schema.areArrays && !schema.hasFeatures) {
      keyCount = schema.keys.size;
      countFlatLines = createFlatLineCounter([...schema.keys]);
    }
    line += lineCount;
  }

  async function* readBatches(indices: number[], { exact }: BatchOptions = {}): AsyncGenerator<Batch> {
    const extractColumns = schema.createExtractor(indices);
    const keys = [...schema.keys];
    const isSearchFaster = !exact && indices.every((index) => index < keyCount);
    let previousLine = 0;
    for await (const { text, progress } of readLineText(source, encoding)) {
      const flatChunk = flatChunks.get(previousLine);
      if (isSearchFaster && flatChunk?.length === text.length) {
        const { rowCount } = flatChunk;
        const columns = indices.map((index) => extractFlatColumn(text, keys[index]));
        yield { rowCount, columns, locations: previousLine + 1, progress };
        previousLine += rowCount;
        continue;
      }
      const { records, locations, lineCount } = parseLines(text, previousLine, exact);
      previousLine += lineCount;
      yield { rowCount: records.length, columns: extractColumns(records), locations, progress };
    }
  }

  async function readGeometries(): Promise<(Geometry | null)[]> {
    const geometries: (Geometry | null)[] = [];
    for await (const { text } of readLineText(source, encoding))
      for (const record of parseLines(text, 0).records)
        geometries.push(((record as Feature)?.geometry as Geometry) ?? null);
    return geometries;
  }

  function rewrite({ columns, onProgress }: RewriteRequest): AsyncIterable<Uint8Array> {
    const formatMembers = createMemberFormatter(columns);
    const space = isSpaced ? " " : "";
    const suffixFormatters = columns.map((column, index) =>
      createAddedCellFormatter(
        column,
        (cell) =>
          `,${space}${JSON.stringify(column.name)}:${space}${JSON.stringify(cell)}${index === columns.length - 1 ? "}" : ""}`,
      ),
    );
    let row = 0;
    const editLine = (buffer: LineBuffer): void => {
      const { bytes, lineStart, length } = buffer;
      const isPlainObject =
        length > lineStart + 1 &&
        bytes[lineStart] === OPEN_BRACE &&
        bytes[lineStart + 1] === QUOTE &&
        bytes[length - 1] === CLOSE_BRACE;
      if (isPlainObject && !schema.hasFeatures) {
        buffer.length--;
        for (let index = 0; index < suffixFormatters.length; index++)
          buffer.append(suffixFormatters[index](row));
        row++;
        return;
      }
      const text = buffer.getLine();
      const [start, end] = [new JsonText(text).skipSpace(0), text.trimEnd().length];
      if (start === text.length) return;
      const record = extendRecord(text.slice(start, end), formatMembers(row++), schema.keys.size);
      buffer.replaceLine(text.slice(0, start) + record + text.slice(end));
    };
    return editLines(source, encoding, editLine, onProgress);
  }

  const header = schema.getHeader();
  return {
    header: schema.areArrays ? header.map(() => "") : header,
    locationUnit: "line",
    hasTypedCells: true,
    compatibleFormats: schema.hasFeatures ? ["jsonl", "geojsonseq"] : [],
    coordinateColumns: schema.getCoordinateColumns(),
    readGeometries: schema.hasFeatures ? readGeometries : undefined,
    readBatches,
    rewrite,
  };
}
