import type { Geometry } from "geojson";
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  option,
} from "../../diagnostics/diagnostic.ts";
import type { TextColumn } from "../cells/categories.ts";
import { inferKind } from "../cells/kind.ts";
import type { Table } from "../open.ts";
import { markSummaryRows } from "../totals/summary-rows.ts";
import { type Cell, type DecimalSeparator, type FileRows, type OnProgress, ROW_STATE } from "../types.ts";
import { parseAndFilter } from "./filter.ts";
import { type ParsedNumbers, parseColumns } from "./parse.ts";
import { resolveColumn } from "./reference.ts";
import { readFirstCells } from "./sample.ts";
import { describeSparseColumns } from "./sparse.ts";
import { formatFileLocation, validateColumn } from "./validate.ts";

const ROWS_PER_BATCH = 4096;

/** The columns to read, by name or number as a user typed them. */
export interface ReadRequest {
  numbers: readonly string[];
  text?: readonly string[];
  onProgress?: OnProgress;
}

export interface NumberColumn {
  /** The table's own spelling. */
  name: string;
  /** A missing value is NaN, a date is milliseconds since 1970, and a duration is hours. */
  values: Float64Array;
  isDate: boolean;
  /** Absent for dates. */
  decimalSeparator?: DecimalSeparator;
}

/** The data rows of some columns, in the requested order. */
export interface TableData {
  rowCount: number;
  numbers: NumberColumn[];
  text: TextColumn[];
  /** What was skipped or assumed. */
  diagnostics: Diagnostic[];
  /** The sentinels that were read as missing, except any that is real data in another column. */
  missingValues: number[];
  /** "sales.csv, line 12". */
  formatLocation(row: number): string;
  /** For writing the file back. */
  fileRows: FileRows;
}

/** Reads and validates the requested columns. */
export async function readColumns(table: Table, request: ReadRequest): Promise<TableData> {
  const { data, validationResults } = await loadColumns(table, request);
  for (const result of validationResults) {
    if (result instanceof Error) throw result;
    data.diagnostics.push(...result);
  }
  data.diagnostics.push(...describeSparseColumns(data.numbers));
  return data;
}

/** Reads the requested columns. Each numeric one's notes or error are returned separately, in order. */
export async function loadColumns(
  table: Table,
  request: ReadRequest,
): Promise<{ data: TableData; validationResults: (Diagnostic[] | Error)[] }> {
  const [numberColumns, textColumns] = [request.numbers, request.text ?? []].map((queries) =>
    queries.map((query) => resolveColumn(table, query)),
  );
  const parsed = await parseAndFilter(table, numberColumns, textColumns, request.onProgress);
  const { states } = parsed;
  const { locations, candidates } = parsed.rows;
  if (states.length === 0)
    throw createInputError("NO_ROWS")`${table.name} has no rows below its column names.`;
  const summaryDiagnostics = await markSummaryRows(table, {
    locations,
    candidates,
    states,
    columns: getAdditiveValues([...new Set(parsed.numbers)]),
    readAllColumns: () => readAllNumericColumns(table),
  });
  const dataRows = listDataRows(states);
  const rowCount = dataRows?.length ?? states.length;
  const numbers = parsed.numbers.slice(0, numberColumns.length);
  const validationResults = numbers.map((column) => {
    try {
      return validateColumn(table, column, { locations, states });
    } catch (error) {
      return error as Error;
    }
  });
  // A cell that `where` cannot compare would silently drop its row.
  for (const column of parsed.numbers.slice(numberColumns.length))
    validateColumn(table, column, {
      locations,
      states: states.map((state) => Number(state === ROW_STATE.summary)),
    });

  const selectDataRows = (values: Float64Array): Float64Array =>
    dataRows ? new Float64Array(rowCount).map((_, row) => values[dataRows[row]]) : values;
  const separators = numbers.map(({ parser: { notation } }) =>
    notation === "." || notation === "," ? notation : undefined,
  );
  const confirmedIndex = numbers.findIndex(({ parser }, index) => parser.confirmingCell && separators[index]);
  const data: TableData = {
    rowCount,
    numbers: numbers.map(({ name, values, parser }, index) => ({
      name,
      values: selectDataRows(values),
      isDate: parser.kind === "date",
      decimalSeparator: separators[index],
    })),
    text: parsed.text
      .slice(0, textColumns.length)
      .map(({ name, codes, encoder }) => encoder.createColumn(name, selectDataRows(codes))),
    diagnostics: [
      ...parsed.rows.diagnostics,
      ...summaryDiagnostics,
      ...describeFilter(table, states, rowCount, parsed.filterDiagnostics),
    ],
    missingValues: [...new Set(numbers.flatMap(({ sentinels }) => sentinels))].filter((sentinel) =>
      numbers.every(({ values }) => !values.includes(sentinel)),
    ),
    formatLocation: (row) => formatFileLocation(table, locations.getLocation(dataRows?.[row] ?? row)),
    fileRows: { locations, states, decimalSeparator: separators[Math.max(confirmedIndex, 0)] ?? "." },
  };
  return { data, validationResults };
}

/** The indices of the data rows; undefined if that is every row. */
function listDataRows(states: Uint8Array): Uint32Array | undefined {
  if (!states.includes(ROW_STATE.filtered) && !states.includes(ROW_STATE.summary)) return undefined;
  const rows = new Uint32Array(states.length);
  let count = 0;
  for (let row = 0; row < states.length; row++) if (states[row] === ROW_STATE.data) rows[count++] = row;
  return rows.subarray(0, count);
}

function describeFilter(
  table: Table,
  states: Uint8Array,
  rowCount: number,
  unmatched: Diagnostic[],
): Diagnostic[] {
  if (rowCount === 0) {
    const causes = unmatched.map(({ parts }) => [" ", parts]);
    throw createInputError("NO_MATCHING_ROWS")`No row of ${table.name} meets ${option("where")}.${causes}`;
  }
  if (!states.includes(ROW_STATE.filtered)) return unmatched;
  const filteredCount = states.reduce((count, state) => count + Number(state === ROW_STATE.filtered), 0);
  return [
    ...unmatched,
    createDiagnostic(
      "FILTERED_ROWS",
    )`${option("where")} excluded ${formatQuantity(filteredCount, "row")} and kept ${formatQuantity(rowCount, "row")}.`,
  ];
}

function getAdditiveValues(columns: ParsedNumbers[]): Float64Array[] {
  return columns
    .filter(({ parser }) => parser.kind !== "date" && parser.kind !== "vector")
    .map(({ values }) => values);
}

async function readAllNumericColumns(table: Table): Promise<Float64Array[]> {
  const kinds = (await readFirstCells(table.reader, [...table.columnNames.keys()])).map(inferKind);
  const columns = table.columnNames
    .map((name, index) => ({ name, index }))
    .filter(({ index }) => kinds[index] === "number");
  return getAdditiveValues((await parseColumns(table, columns, [])).numbers);
}

/** Each data row's GeoJSON geometry, or null. */
export async function readGeometries(table: Table, { fileRows }: TableData): Promise<(Geometry | null)[]> {
  const geometries = (await table.reader.readGeometries?.()) ?? [];
  return geometries.filter((_, row) => fileRows.states[row] === ROW_STATE.data);
}

/** Every cell of the data rows, losslessly and in batches. With `includeFiltered`, also of rows that fail `where`. */
export async function* readRows(
  { reader, columnNames }: Table,
  { fileRows: { states } }: TableData,
  { includeFiltered = false, onProgress }: { includeFiltered?: boolean; onProgress?: OnProgress } = {},
): AsyncGenerator<Cell[][]> {
  let fileRow = 0;
  for await (const batch of reader.readBatches([...columnNames.keys()], { exact: true })) {
    let rows: Cell[][] = [];
    for (let row = 0; row < batch.rowCount; row++) {
      const state = states[fileRow++];
      if (state === ROW_STATE.summary || (state === ROW_STATE.filtered && !includeFiltered)) continue;
      if (rows.push(batch.columns.map((cells) => cells[row])) < ROWS_PER_BATCH) continue;
      yield rows;
      rows = [];
    }
    if (rows.length > 0) yield rows;
    onProgress?.(batch.progress);
  }
}
