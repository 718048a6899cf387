// The one reader of scaled rows: it converts blocks of the caller's columns, of any numeric type, to rows.
import type { DenseMatrix } from "../math/dense-matrix.ts";
import { clamp } from "../math/floats.ts";
import { AssignmentBuffers } from "./centers/assignment-buffers.ts";
import type { CentersKernels } from "./centers/interface.ts";
import { withArena } from "./centers/kernels.ts";
import { TILE_ROWS } from "./centers/layout.ts";
import { type Column, copyRows } from "./column/column.ts";
import type { Arena } from "./runtime.ts";

/** Columns of equal length. A row is missing if any of its values is not finite. */
export interface ColumnTable {
  columns: Column[];
  rowCount: number;
  weights?: Float64Array;
}

/** A value x of column j is scaled to `(x - origins[j]) * factors[j]`. A column with factor 0 is not a feature. */
export interface AffineScaling {
  origins: number[];
  factors: number[];
}

/** Consecutive complete rows in scaled coordinates. Its arrays are reused, and may be longer than `rowCount`. */
export interface ScaledBlock extends DenseMatrix {
  /** Each row's index in the table. */
  rows: Int32Array;
}

/** Values per block: few enough for the L2 cache, and enough to amortize one copy call per column. */
const BLOCK_VALUES = 16384;

/** Loads one block of a table at a time into assignment buffers. */
export class RowBlockReader {
  readonly buffers: AssignmentBuffers;
  /** The capacity of the buffers, in rows. */
  readonly blockSize: number;
  readonly scaling: AffineScaling;
  readonly table: ColumnTable;
  private readonly featureColumns: Column[];
  private readonly excludedColumns: Column[];
  private readonly columnsAddress: number;
  private readonly scalingAddress: number;
  private readonly pitch: number;

  constructor(arena: Arena<CentersKernels>, scaling: AffineScaling, table: ColumnTable, maxK: number) {
    const { origins, factors } = scaling;
    const isFeature = (_: unknown, column: number): boolean => factors[column] > 0;
    this.scaling = scaling;
    this.table = table;
    this.featureColumns = table.columns.filter(isFeature);
    this.excludedColumns = table.columns.filter((_, column) => !isFeature(_, column));
    // Without features, a column of zeros still marks the missing rows.
    const featureCount = Math.max(this.featureColumns.length, 1);
    const tileCount = clamp(Math.round(BLOCK_VALUES / TILE_ROWS / featureCount), 16, 128);
    this.blockSize = Math.min(TILE_ROWS * tileCount, table.rowCount);
    this.buffers = new AssignmentBuffers(arena, this.blockSize, featureCount, maxK);
    const { stride } = this.buffers;
    this.pitch = 8 * (this.blockSize + TILE_ROWS);
    this.columnsAddress = arena.allocate(this.pitch * stride);
    this.scalingAddress = arena.allocate(16 * stride);
    arena.heap.f64.set(origins.filter(isFeature), this.scalingAddress / 8);
    arena.heap.f64.set(factors.filter(isFeature), this.scalingAddress / 8 + stride);
  }

  /** Visits the rows from `firstRow` up to `endRow`, one block at a time. A missing row has a NaN coordinate. */
  forEachBlock(
    visit: (buffers: AssignmentBuffers, start: number) => void,
    firstRow = 0,
    endRow = this.table.rowCount,
  ): void {
    for (let start = firstRow; start < endRow; start += this.blockSize) {
      const end = Math.min(start + this.blockSize, endRow);
      this.copyColumns((column, target, offset) => copyRows(column, start, end, target, offset));
      if (this.excludedColumns.length > 0) this.markMissingRows(start, end);
      this.interleaveColumns(end - start);
      visit(this.buffers, start);
    }
  }

  /** Loads at most `blockSize` rows, none of them missing. */
  gatherRows(rows: Int32Array): void {
    this.copyColumns((column, target, offset) => {
      for (let i = 0; i < rows.length; i++) target[offset + i] = column[rows[i]];
    });
    this.interleaveColumns(rows.length);
  }

  private copyColumns(copy: (column: Column, target: Float64Array, offset: number) => void): void {
    const { buffers, featureColumns, table } = this;
    const { f64 } = buffers.arena.heap;
    for (let j = 0; j < featureColumns.length; j++)
      copy(featureColumns[j], f64, (this.columnsAddress + j * this.pitch) >>> 3);
    if (table.weights) copy(table.weights, f64, buffers.addresses.weights >>> 3);
  }

  private markMissingRows(start: number, end: number): void {
    const firstColumn = this.buffers.viewFloat64(this.columnsAddress, end - start);
    if (this.featureColumns.length === 0) firstColumn.fill(0);
    for (const column of this.excludedColumns) {
      for (let row = start; row < end; row++)
        if (!Number.isFinite(column[row])) firstColumn[row - start] = Number.NaN;
    }
  }

  private interleaveColumns(rowCount: number): void {
    const { buffers, columnsAddress, pitch, scalingAddress } = this;
    const { arena, stride, addresses } = buffers;
    arena.kernels.interleaveColumns(rowCount, stride, columnsAddress, pitch, scalingAddress, addresses.rows);
    buffers.setRowCount(rowCount);
  }
}

/** Runs a callback with a reader whose buffers have capacity for `maxK` centers. */
export function withRowBlockReader<Result>(
  scaling: AffineScaling,
  table: ColumnTable,
  maxK: number,
  use: (reader: RowBlockReader) => Result,
): Result {
  return withArena((arena) => use(new RowBlockReader(arena, scaling, table, maxK)));
}

/** Visits every complete row, in order. Rows of weight 0 are included, since they need labels too. */
export function forEachBlock(
  scaling: AffineScaling,
  table: ColumnTable,
  visit: (block: ScaledBlock) => void,
): void {
  const columnCount = countFeatures(scaling);
  withRowBlockReader(scaling, table, 0, (reader) => {
    const rows = new Int32Array(reader.blockSize);
    const values = new Float64Array(reader.blockSize * columnCount + 1);
    const weights = table.weights && new Float64Array(reader.blockSize);
    reader.forEachBlock((buffers, start) => {
      const { rows: source, weights: sourceWeights, stride, featureCount } = buffers;
      let rowCount = 0;
      for (let i = 0; i < sourceWeights.length; i++) {
        let sum = 0;
        for (let j = 0; j < featureCount; j++) {
          const value = source[i * stride + j];
          values[rowCount * columnCount + j] = value;
          sum += value;
        }
        if (Number.isNaN(sum)) continue;
        if (weights) weights[rowCount] = sourceWeights[i];
        rows[rowCount++] = start + i;
      }
      if (rowCount > 0) visit({ values, rowCount, columnCount, weights, rows });
    });
  });
}

/** Writes the scaled coordinates of the listed complete rows into the row-major matrix `output`. */
export function gatherRows(
  scaling: AffineScaling,
  table: ColumnTable,
  rows: Int32Array,
  output: Float64Array,
): void {
  const columnCount = countFeatures(scaling);
  withRowBlockReader(scaling, { ...table, weights: undefined }, 0, (reader) => {
    for (let start = 0; start < rows.length; start += reader.blockSize) {
      reader.gatherRows(rows.subarray(start, start + reader.blockSize));
      const { rows: source, rowCount, stride } = reader.buffers;
      for (let i = 0; i < rowCount; i++) {
        for (let j = 0; j < columnCount; j++) output[(start + i) * columnCount + j] = source[i * stride + j];
      }
    }
  });
}

/** The number of columns that have a scaled coordinate. */
export function countFeatures({ factors }: AffineScaling): number {
  return factors.filter((factor) => factor > 0).length;
}
