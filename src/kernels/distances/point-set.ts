import type { DenseMatrix } from "../../math/dense-matrix.ts";
import { getDistanceKernels, padRowCount } from "./kernels.ts";

/** A tile of this many rows is read with a stride that avoids cache set conflicts. */
const TILE_ROWS = 72;

/** Mutable points in kernel memory. It is valid until the next other use of the distance kernels. */
export class PointSet {
  readonly #workspace = getDistanceKernels();
  readonly #columnCount: number;
  /** In doubles. The squared distances are at offset 0. */
  readonly #tilesOffset: number;

  constructor(points: DenseMatrix) {
    const { rowCount, columnCount } = points;
    this.#columnCount = columnCount;
    this.#tilesOffset = padRowCount(rowCount + TILE_ROWS);
    this.#workspace.reserve(8 * this.#tilesOffset * (columnCount + 1));
    const { f64 } = this.#workspace.heap;
    f64.fill(0, 0, this.#tilesOffset * (columnCount + 1));
    for (let row = 0; row < rowCount; row++) {
      for (let column = 0; column < columnCount; column++)
        f64[this.#getOffset(row) + column * TILE_ROWS] = points.values[row * columnCount + column];
    }
  }

  /** The squared distances from a point to the first `count` points, valid until the next call. */
  measureFrom(point: number, count: number): Float64Array {
    const { kernels, heap } = this.#workspace;
    const address = 8 * this.#getOffset(point);
    for (let row = 0; row < count; row += TILE_ROWS)
      kernels.computeSquaredDistances(
        8 * this.#getOffset(row),
        TILE_ROWS,
        this.#columnCount,
        address,
        8 * TILE_ROWS,
        8 * row,
      );
    return heap.f64.subarray(0, count);
  }

  /** Moves point `target` toward point `source` by `fraction` of their distance; 1 copies it exactly. */
  moveToward(target: number, source: number, fraction: number): void {
    const { f64 } = this.#workspace.heap;
    const [to, from] = [this.#getOffset(target), this.#getOffset(source)];
    for (let offset = 0; offset < this.#columnCount * TILE_ROWS; offset += TILE_ROWS) {
      const value = f64[from + offset];
      f64[to + offset] = value + (1 - fraction) * (f64[to + offset] - value);
    }
  }

  #getOffset(row: number): number {
    const lane = row % TILE_ROWS;
    return this.#tilesOffset + (row - lane) * this.#columnCount + lane;
  }
}
