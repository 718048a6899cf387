import type { Column } from "../kernels/column/column.ts";
import type { Cell } from "../options/fit-options.ts";

export type { Cell };

/** One column: an array, a typed array, an Arrow vector or any other iterable. */
export type Values = Iterable<Cell>;

/** Rows of numbers, each of the same length. */
export type NumberRows = Iterable<ArrayLike<Cell> | null | undefined>;

/** An object of equal-length columns, which is the fastest form for many columns. */
export type NamedColumns = Readonly<Record<string, Iterable<unknown>>>;

/** An Arrow table, or the result of `readTable`. */
export interface ColumnarTable {
  schema: { fields: readonly { name: string }[] };
  getChild(name: string): Iterable<unknown> | null;
  /** The columns to use if the caller names none. Default: all. */
  defaultColumns?: readonly string[];
  /** The columns whose numbers are times, in milliseconds since 1970. */
  dateColumns?: readonly string[];
  /** The sentinel values that the reader has already replaced. A model records them. */
  missingValues?: readonly number[];
}

/** One column, rows of numbers, objects (with the option `columns`), an object of columns, or a table. */
export type Data = Values | NumberRows | Iterable<object | null | undefined> | NamedColumns | ColumnarTable;

/** What a model records about the columns that it was fitted to, so that it can read new data in the same way. */
export interface InputSchema {
  /** The names of the columns, if the data had names. */
  columns?: string[];
  /** The length of each column's vectors, or 0 for a scalar column. Absent if all are scalar. */
  vectorLengths?: number[];
  /** The indices of the columns that hold dates, after the expansion of vectors. */
  dateColumns?: number[];
  /** Sentinel values that count as missing in every column. */
  missingValues?: number[];
}

/** Validated data. Its columns may be the caller's own arrays: never write to them. */
export interface Dataset {
  /** Each of length `rowCount`. A value that is not finite is missing. A column of vectors is expanded into several. */
  columns: Column[];
  /** The name of each of `columns`, if the data has names. */
  names?: string[];
  /** For each column of categories, the text of each code. Such a column holds indices into it. */
  categories?: (string[] | undefined)[];
  /** Whether each column is the indicator of one category. */
  isIndicator?: boolean[];
  rowCount: number;
  /** Finite and >= 0. */
  weights?: Float64Array;
  /** Whether some weight is 0. Such a row is excluded from the fit, but is labeled and counts in `sizes`. */
  hasZeroWeights?: boolean;
  /** How the caller's data was read. */
  schema?: InputSchema;
}
