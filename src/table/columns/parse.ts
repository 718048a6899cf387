import { findSentinels } from "../../statistics/sentinels.ts";
import { CategoryEncoder } from "../cells/categories.ts";
import { formatCell, isList } from "../cells/cell.ts";
import { CellLog, type Notation, NumberParser, OTHER_NOTATION } from "../cells/number-parser.ts";
import type { Table } from "../open.ts";
import type { Cell, OnProgress, Reader } from "../types.ts";
import { getRequestedNotation, inferNotations } from "./notation.ts";
import type { ColumnReference } from "./reference.ts";
import { type ColumnSample, sampleColumns } from "./sample.ts";
import { type ColumnScan, type ScannedRows, scanColumns } from "./scan.ts";

/** A numeric column with a value for every row of the file, before any validation. */
export interface ParsedNumbers {
  name: string;
  values: Float64Array;
  parser: NumberParser;
  isTableNotation: boolean;
  /** The cells that held a sentinel, and are now NaN. */
  sentinelCells: CellLog;
  sentinels: number[];
  /** Whether a trailing minus marks a lower bound, as in "1939-", instead of a negative number. */
  isBottomCoded: boolean;
}

export interface ParsedText {
  name: string;
  codes: Float64Array;
  encoder: CategoryEncoder;
}

export interface ParsedTable {
  rows: ScannedRows;
  numbers: ParsedNumbers[];
  text: ParsedText[];
}

const retainedResults = new WeakMap<Reader, ParsedTable>();

/** Lets the next `parseColumns` on this table reuse these columns instead of reading them again. */
export function retainParsedColumns(table: Table, parsed: ParsedTable): void {
  retainedResults.set(table.reader, parsed);
}

/** Reads whole columns. Memory follows those columns, not the file, except in formats that are held in memory. */
export async function parseColumns(
  table: Table,
  numberColumns: ColumnReference[],
  textColumns: ColumnReference[],
  onProgress?: OnProgress,
): Promise<ParsedTable> {
  const retained = retainedResults.get(table.reader);
  retainedResults.delete(table.reader);
  const numbers = new Map(retained?.numbers.map((column) => [column.name, column]));
  const text = new Map(retained?.text.map((column) => [column.name, column]));
  const findUnread = (columns: ColumnReference[], read: Map<string, unknown>): ColumnReference[] => [
    ...new Map(columns.filter(({ name }) => !read.has(name)).map((column) => [column.name, column])).values(),
  ];
  const [unreadNumbers, unreadText] = [findUnread(numberColumns, numbers), findUnread(textColumns, text)];
  let rows = retained?.rows;
  if (!rows || unreadNumbers.length + unreadText.length > 0) {
    const parsed = await scanAndParse(table, unreadNumbers, unreadText, onProgress);
    for (const column of parsed.numbers) numbers.set(column.name, column);
    for (const column of parsed.text) text.set(column.name, column);
    const diagnostics = [...(rows?.diagnostics ?? []), ...parsed.rows.diagnostics];
    rows = {
      ...parsed.rows,
      diagnostics: [...new Map(diagnostics.map((note) => [note.message, note])).values()],
    };
  }
  return {
    rows,
    numbers: numberColumns.map(({ name }) => numbers.get(name) as ParsedNumbers),
    text: textColumns.map(({ name }) => text.get(name) as ParsedText),
  };
}

/** Each column's notation is inferred from its first cells. If a later cell confirms the other, the pass is repeated. */
async function scanAndParse(
  table: Table,
  numberColumns: ColumnReference[],
  textColumns: ColumnReference[],
  onProgress?: OnProgress,
): Promise<ParsedTable> {
  const indices = numberColumns.map(({ index }) => index);
  const samples = await sampleColumns(table, indices);
  const inferred = await inferNotations(table, samples);

  async function runPass(notations: Notation[]): Promise<ParsedTable> {
    const parsers = notations.map((notation, position) => new NumberParser(samples[position].kind, notation));
    const encoders = textColumns.map(() => new CategoryEncoder());
    const scans = [
      ...numberColumns.map((column, position) =>
        createNumberScan(column, parsers[position], samples[position]),
      ),
      ...textColumns.map(({ index }, position) => ({
        index,
        parser: encoders[position],
        acceptsNumbers: false,
      })),
    ];
    const { rows, columns } = await scanColumns(table.reader, scans, onProgress);
    return {
      rows,
      numbers: numberColumns.map(({ name }, position) => {
        const [values, parser, { notation, isTableNotation }] = [
          columns[position],
          parsers[position],
          inferred[position],
        ];
        const sentinels =
          parser.kind === "date" ? [] : (table.options.missingValues ?? findSentinels(values));
        return {
          name,
          values,
          parser,
          isTableNotation: isTableNotation && notation === parser.notation,
          ...removeSentinels(values, sentinels),
          isBottomCoded: resolveBottomCode(values, parser),
        };
      }),
      text: textColumns.map(({ name }, position) => ({
        name,
        codes: columns[numberColumns.length + position],
        encoder: encoders[position],
      })),
    };
  }

  const parsed = await runPass(inferred.map(({ notation }) => notation));
  const parsers = parsed.numbers.map(({ parser }) => parser);
  const isMisread = ({ kind, confirmingCell, conflictingCell }: NumberParser): boolean =>
    conflictingCell !== undefined && !confirmingCell && !getRequestedNotation(table, kind);
  if (!parsers.some(isMisread)) return parsed;
  return runPass(
    parsers.map((parser) => (isMisread(parser) ? OTHER_NOTATION[parser.notation] : parser.notation)),
  );
}

function createNumberScan(
  { index, element }: ColumnReference,
  parser: NumberParser,
  sample: ColumnSample,
): ColumnScan {
  if (element === undefined) return { index, parser, acceptsNumbers: parser.kind !== "date" };
  const vectorLength = getVectorLength(sample);
  const parse = (cell: Cell, row: number): number => {
    if (cell === null || cell === undefined) return Number.NaN;
    if (isList(cell) && cell.length === vectorLength && element < vectorLength)
      return parser.parse(cell[element], row);
    parser.invalidCells.add(row, isList(cell) ? `a list of ${cell.length}` : formatCell(cell));
    return Number.NaN;
  };
  return { index, parser: { parse }, acceptsNumbers: false };
}

export function getVectorLength({ cells: [first] }: ColumnSample): number {
  return isList(first) ? first.length : 0;
}

function removeSentinels(
  values: Float64Array,
  candidates: readonly number[],
): Pick<ParsedNumbers, "sentinels" | "sentinelCells"> {
  const sentinelCells = new CellLog();
  const sentinels = [...candidates].filter((sentinel) => values.includes(sentinel));
  for (let row = 0; sentinels.length > 0 && row < values.length; row++) {
    if (!sentinels.includes(values[row])) continue;
    sentinelCells.add(row, values[row]);
    values[row] = Number.NaN;
  }
  return { sentinels, sentinelCells };
}

/**
 * "12-" is -12 in an accounting export, but "1939-" means "1939 or earlier" in census tables. It is such a bound, and
 * is made positive, if it is the only number written that way, nothing lies below it, and one of these holds: the
 * column has other bounds, it is a round number, or it adjoins the other values while its negative is far from them.
 */
function resolveBottomCode(values: Float64Array, parser: NumberParser): boolean {
  const { rows } = parser.trailingMinusCells;
  const bound = -values[rows[0]];
  if (!(bound > 0) || rows.some((row) => values[row] !== -bound)) return false;
  const otherValues = values.filter((value) => value !== -bound && !Number.isNaN(value));
  const min = otherValues.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  const max = otherValues.reduce((a, b) => Math.max(a, b), Number.NEGATIVE_INFINITY);
  const hasCents = /[.,]\d\d-/.test(parser.trailingMinusCells.getFirstText());
  const isAdjoining = min + bound > 10 * Math.max(max - min, min - bound);
  const isBound = parser.annotatedCells.rows.length > 0 || bound % 100 === 0 || isAdjoining;
  if (min < bound || hasCents || !isBound) return false;
  for (const row of rows) values[row] = bound;
  return true;
}
