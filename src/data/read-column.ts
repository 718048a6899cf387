import { createInputError, formatQuantity, formatValue, type InputError } from "../diagnostics/diagnostic.ts";
import type { Column } from "../kernels/column/column.ts";

/** The location of a row's cell, for an error message: "values[3]". */
export type CellLocator = (row: number) => string;

/** A column of categories: each row's index into `categories`, or NaN where it is missing. */
export interface CategoryColumn {
  codes: Float64Array;
  categories: string[];
}

// Callers' arrays are read with at(). Once an index expression has seen arrays of two kinds, V8 boxes their doubles.

/** A numeric column, without a copy if `values` already holds only numbers. */
export function readColumn(values: Iterable<unknown>, locateCell: CellLocator): Column {
  if (ArrayBuffer.isView(values) && typeof (values as Float64Array)[0] === "number")
    return values as Float64Array;
  const cells = toCells(values);
  if (holdsOnlyNumbers(cells)) return cells;
  const column = new Float64Array(cells.length);
  for (let row = 0; row < cells.length; row++) {
    const cell = cells.at(row);
    column[row] = typeof cell === "number" ? cell : readCell(cell, row, locateCell);
  }
  return column;
}

/** A cell as a number; NaN if it is missing. */
export function readCell(cell: unknown, row: number, locateCell: CellLocator): number {
  if (cell === null || cell === undefined) return Number.NaN;
  if (typeof cell === "number" || typeof cell === "bigint" || cell instanceof Date) return Number(cell);
  throw new TypeError(
    `${locateCell(row)} must be a number, a bigint, a Date or null; received ${formatValue(cell)} at index ${row}. Convert it with Number(), or list its column in the option categorical.`,
  );
}

/** Encodes cells by their text, so that 1 and "1" are one category. null, NaN, "" and `missingValues` are missing. */
export function readCategories(cells: unknown[], missingValues: readonly number[] = []): CategoryColumn {
  const codes = new Float64Array(cells.length);
  const codeByText = new Map<string, number>(
    [undefined, ...missingValues].map((value) => [`${value ?? ""}`, Number.NaN]),
  );
  const codeByCell = new Map<unknown, number>();
  const categories: string[] = [];
  for (let row = 0; row < cells.length; row++) {
    const cell = cells.at(row);
    let code = codeByCell.get(cell);
    if (code === undefined) {
      const text =
        (cell instanceof Date ? cell.toJSON() : Number.isNaN(cell) ? "" : String(cell ?? "")) ?? "";
      code = codeByText.get(text) ?? categories.push(text) - 1;
      codeByText.set(text, code);
      codeByCell.set(cell, code);
    }
    codes[row] = code;
  }
  return { codes, categories };
}

/** Transposes rows of `length` cells into columns. A null row is missing in all of them. */
export function readVectors(rows: unknown[], length: number, locateRow: CellLocator): Float64Array[] {
  const columns = Array.from({ length }, () => new Float64Array(rows.length));
  const locators = columns.map((_, index) => (row: number) => `${locateRow(row)}[${index}]`);
  for (let row = 0; row < rows.length; row++) {
    const item = Number.isNaN(rows[row] ?? Number.NaN) ? new Array(length) : rows[row];
    const cells = Array.isArray(item) ? item : isIterable(item) ? toCells(item) : undefined;
    if (cells?.length !== length) {
      throw createInputError(
        "LENGTH_MISMATCH",
      )`${locateRow(row)} must have ${formatQuantity(length, "value")}, like the other rows; received ${cells ? cells.length : formatValue(item)}. Use null for a missing value.`;
    }
    for (let index = 0; index < length; index++) {
      const cell = Array.isArray(cells) ? cells.at(index) : cells[index];
      columns[index][row] = typeof cell === "number" ? cell : readCell(cell, row, locators[index]);
    }
  }
  return columns;
}

/** `column` with NaN in place of `missingValues`. It is copied only if it holds one. */
export function maskMissingValues(column: Column, missingValues: readonly number[]): Column {
  let masked: Float64Array | undefined;
  for (const missingValue of missingValues) {
    const target = column instanceof Float32Array ? Math.fround(missingValue) : missingValue;
    for (let row = column.indexOf(target); row >= 0; row = column.indexOf(target, row + 1)) {
      masked ??= new Float64Array(column);
      masked[row] = Number.NaN;
    }
  }
  return masked ?? column;
}

/** `values` as an array or a typed array, without a copy if it is one. */
export function toCells(values: Iterable<unknown>): unknown[] {
  return Array.isArray(values) || ArrayBuffer.isView(values) ? (values as unknown[]) : Array.from(values);
}

export function findFirstCell(cells: unknown[]): unknown {
  return cells.find((cell) => cell !== null && cell !== undefined);
}

export function isIterable(value: unknown): value is Iterable<unknown> {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

/** The error for data with nothing to fit, under any method. */
export function createNoValidRowsError(rowCount?: number): InputError {
  const received = rowCount ? `none of its ${formatQuantity(rowCount, "row")} is` : "it has none";
  return createInputError(
    "NO_VALID_ROWS",
  )`The data must contain at least 1 row that is complete and finite, with weight > 0; ${received}.`;
}

/** Throws LENGTH_MISMATCH unless the list `name` has one entry for each row. */
export function validateLength(name: string, length: number, rowCount: number): void {
  if (length === rowCount) return;
  throw createInputError(
    "LENGTH_MISMATCH",
  )`${name} must have one value for each of ${formatQuantity(rowCount, "row")}; received ${formatQuantity(length, "value")}.`;
}

function holdsOnlyNumbers(cells: unknown[]): cells is number[] {
  for (let row = 0; row < cells.length; row++) if (typeof cells.at(row) !== "number") return false;
  return true;
}
