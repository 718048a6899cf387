import { createInputError, formatQuantity, type InputError } from "../diagnostics/diagnostic.ts";

const MEGABYTE = 2 ** 20;

/** The largest input of each kind, in bytes. */
export const MAX_BYTES = {
  /** A row of CSV or JSON Lines, and therefore any cell in it. */
  row: 32 * MEGABYTE,
  json: 400 * MEGABYTE,
  uncompressedWorkbook: 400 * MEGABYTE,
  arrow: 2000 * MEGABYTE,
} as const;

export const MAX_COLUMNS = 100_000;
export const MAX_JSON_DEPTH = 500;
/** The most cells between A1 and the last used cell of a sheet that is read. */
export const MAX_SHEET_CELLS = 50_000_000;
export const EXCEL_LIMITS = { rows: 1_048_576, columns: 16_384, cellCharacters: 32_767 } as const;

/** Throws if `size` exceeds `limit`. `subject` starts the message, and `remedy` ends it. */
export function checkByteLimit(subject: string, size: number, limit: number, remedy: string): void {
  if (size > limit)
    throw createInputError("SIZE_LIMIT")`${subject} exceeds the limit of ${limit / MEGABYTE} MB. ${remedy}`;
}

export function createColumnLimitError(subject: string): InputError {
  return createInputError(
    "COLUMN_LIMIT",
  )`${subject} exceeds the limit of ${formatQuantity(MAX_COLUMNS, "column")}. Put each observation on its own row.`;
}

/** The number of rows from which a column's kind is inferred. */
export const SAMPLE_ROWS = 1000;
