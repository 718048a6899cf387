import type { Geometry } from "geojson";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Format } from "./formats.ts";
import type { RowLocations } from "./row-locations.ts";

/** Bytes that can be read in any order, any number of times. */
export interface Source {
  /** Used in messages. Its extension gives the format. */
  name: string;
  size: number;
  slice(start: number, end: number): Promise<Uint8Array<ArrayBuffer>>;
  /** Adds projections to some blocks of a delimited file. Present where other threads can do that. */
  projectBlocks?(blocks: AsyncIterable<LineBlock>, request: ProjectionRequest): AsyncIterable<LineBlock>;
}

/** The syntax of a delimited file. */
export interface Dialect {
  delimiter: string;
  quote: string;
  encoding?: string;
  /** Whether a run of spaces is one delimiter, as in a printed table. */
  isAligned?: boolean;
}

export interface ProjectionRequest {
  dialect: Dialect;
  header: string[];
  indices: number[];
}

/** The cells of some columns. Each column is one string with a line for each row, which is cheap to pass between threads. */
export interface Projection {
  rowCount: number;
  columns: string[];
}

/** Whole lines in UTF-8. */
export interface LineBlock {
  bytes: Uint8Array;
  progress: number;
  projection?: Projection;
}

/** Receives the completed fraction of a long operation, 0 to 1. */
export type OnProgress = (fraction: number) => void;

/** A value as its format stores it: a string, number, bigint, boolean, Date, FormattedNumber, null or nested value. */
export type Cell = unknown;

export type DecimalSeparator = "." | ",";

/** A row whose label suggests that it is not data. It is classified once the whole table has been read. */
export interface SummaryRowCandidate {
  kind: "total" | "statistic" | "footnote";
  /** The zero-based index among the table's rows. */
  row: number;
  label: string;
  /** Whether the label could be a category, so that it counts only if the numbers agree. */
  isWeak?: boolean;
}

/** Consecutive rows, column by column. */
export interface Batch {
  rowCount: number;
  columns: ArrayLike<Cell>[];
  /** Each row's line or sheet row, or the first of consecutive ones. Absent where rows are numbered from 1. */
  locations?: ArrayLike<number> | number;
  candidates?: SummaryRowCandidate[];
  /** The fraction of the file read so far. */
  progress: number;
}

export interface BatchOptions {
  /** Receives notes on what was skipped. */
  diagnostics?: Diagnostic[];
  /** Whether a value that a double or a Date would round must come in a lossless form. */
  exact?: boolean;
  /** Whether the caller is likely to stop after the first rows. */
  isSample?: boolean;
}

/** A column to add. An empty cell is -1 among integers, NaN among numbers, and any negative code among text. */
export type AddedColumn =
  | { name: string; type: "integer"; values: Int32Array }
  | { name: string; type: "number"; values: Float64Array }
  | { name: string; type: "text"; values: Int32Array; categories: readonly string[] };

/** Whether a row of the file is data, was removed by the option `where`, or is a total or footnote. */
export const ROW_STATE = { data: 0, filtered: 1, summary: 2 } as const;

/** Every row that a reader yields, including those that are not data. */
export interface FileRows {
  locations: RowLocations;
  /** A ROW_STATE for each row. */
  states: Uint8Array;
  decimalSeparator: DecimalSeparator;
}

/** Columns to add to a file, each with one value for each of its FileRows. */
export interface RewriteRequest extends FileRows {
  columns: AddedColumn[];
  onProgress: OnProgress;
}

/** An open file of any format. */
export interface Reader {
  /** The column names as the file spells them; they may be empty or repeated. */
  header: string[];
  /** What a location counts in this format. */
  locationUnit: "line" | "row" | "record" | "feature";
  delimiter?: string;
  /** Whether cells have their own types, so that the string "12" stays a string on conversion. */
  hasTypedCells: boolean;
  /** Whether the header was inferred, so that the option `header` applies. */
  hasInferredHeader?: boolean;
  /** Other formats that the file also conforms to: a .json file can be GeoJSON. */
  compatibleFormats?: Format[];
  /** The tables in a file that has several, and the one that is read. */
  sheets?: { names: string[]; selected: string };
  /** The indices of the longitude and latitude columns that are derived from point geometries. */
  coordinateColumns?: number[];
  readGeometries?(): Promise<(Geometry | null)[]>;
  /** The columns at `indices`, from the first row to the last. */
  readBatches(indices: number[], options?: BatchOptions): AsyncIterable<Batch> | Iterable<Batch>;
  /** The original file with columns added. */
  rewrite(request: RewriteRequest): AsyncIterable<Uint8Array>;
}

/** The type of a column in a converted file. */
export type ColumnType = "integer" | "number" | "bigint" | "boolean" | "date" | "text" | "mixed";

/** A table to write in another format. Each cell is null or has its column's type. */
export interface ConvertedTable {
  names: string[];
  types: ColumnType[];
  rowCount: number;
  batches: AsyncIterable<Cell[][]>;
}
