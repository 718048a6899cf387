import {
  createDiagnostic,
  type Diagnostic,
  formatQuantity,
  joinParts,
} from "../../diagnostics/diagnostic.ts";
import { ROW_STATE } from "../types.ts";

/** The fraction of rows that must be complete in the default columns. */
const MIN_COMPLETE_FRACTION = 0.8;
const MAX_LISTED_COLUMNS = 10;

interface Column {
  name: string;
  values: Float64Array;
}

export interface SparseColumn {
  name: string;
  missingCount: number;
  rowCount: number;
}

/**
 * The columns to drop, sparsest first, so that at least 80% of the rows are complete. Rows that are empty in every
 * column, or whose state is not data, do not count.
 */
export function findSparseColumns(columns: Column[], states?: Uint8Array): SparseColumn[] {
  if (columns.length < 2) return [];
  const missingRows = columns.map(({ values }) => {
    const rows: number[] = [];
    for (let row = 0; row < values.length; row++) if (Number.isNaN(values[row])) rows.push(row);
    return rows;
  });
  if (missingRows.every((rows) => rows.length === 0)) return [];
  const missingPerRow = new Uint32Array(columns[0].values.length);
  for (const rows of missingRows) for (const row of rows) missingPerRow[row]++;
  const isCounted = missingPerRow.map((count, row) =>
    Number(count < columns.length && (states?.[row] ?? ROW_STATE.data) === ROW_STATE.data),
  );
  const rowCount = isCounted.reduce((sum, flag) => sum + flag, 0);
  let completeCount = missingPerRow.reduce((sum, count, row) => sum + (count === 0 ? isCounted[row] : 0), 0);
  const sparsestFirst = columns
    .map(({ name }, index) => ({ name, rows: missingRows[index].filter((row) => isCounted[row]) }))
    .sort((a, b) => a.rows.length - b.rows.length)
    .slice(1)
    .reverse();
  const sparseColumns: SparseColumn[] = [];
  for (const { name, rows } of sparsestFirst) {
    // In a tiny table, one incomplete row is not worth a column.
    if (completeCount >= Math.min(MIN_COMPLETE_FRACTION * rowCount, rowCount - 1)) break;
    for (const row of rows) if (--missingPerRow[row] === 0) completeCount++;
    sparseColumns.push({ name, missingCount: rows.length, rowCount });
  }
  return sparseColumns;
}

/** `"discount" (292 of 300 rows), "hum" (80 of 300 rows)`. */
export function listSparseColumns(columns: SparseColumn[]): ReturnType<typeof joinParts> {
  const items = columns
    .slice(0, MAX_LISTED_COLUMNS)
    .map(({ name, missingCount, rowCount }) => [
      { column: name },
      ` (${missingCount.toLocaleString("en-US")} of ${formatQuantity(rowCount, "row")})`,
    ]);
  return [
    joinParts(items),
    columns.length > MAX_LISTED_COLUMNS ? ` and ${columns.length - MAX_LISTED_COLUMNS} more` : "",
  ];
}

/** A note that names the columns that make more than 20% of the rows incomplete. */
export function describeSparseColumns(columns: Column[]): Diagnostic[] {
  const sparseColumns = findSparseColumns(columns);
  if (sparseColumns.length === 0) return [];
  return [
    createDiagnostic(
      "SPARSE_COLUMNS",
    )`Many rows are incomplete because of missing values in ${listSparseColumns(sparseColumns)}.`,
  ];
}
