// Single-precision lower bounds on squared distances, which discard most pairs before their exact distance is
// computed. No pair within its radius is ever discarded, so results do not depend on the kernel's rounding.
import type { DenseMatrix } from "../../math/dense-matrix.ts";
import { allocateOutput } from "../block-tasks.ts";
import { createKernelLoader } from "../runtime.ts";
import simd from "../simd/screening.generated.ts";
import type { ScreeningKernels } from "./interface.ts";
import { GROUP_ROWS, QUERY_WORDS } from "./layout.ts";
import { createScalarScreeningKernels } from "./scalar.ts";

const getScreeningKernels = /* @__PURE__ */ createKernelLoader<ScreeningKernels>(
  simd,
  createScalarScreeningKernels,
);

/** A larger squared norm could overflow f32. It is stored as NaN, which no comparison discards. */
const MAX_SQUARED_NORM = 1e30;
/** Exceeds the absolute error of products that underflow f32. */
const UNDERFLOW_MARGIN = 1e-30;

/** The rows, relative to the middle row, in consecutive tiles of `tileRows`: a multiple of `GROUP_ROWS`. */
export function packTiles({ values, rowCount, columnCount }: DenseMatrix, tileRows: number): Float32Array {
  const paddedCount = Math.ceil(rowCount / tileRows) * tileRows;
  const tiles = allocateOutput<Float32Array>(Float32Array, paddedCount * (columnCount + 1));
  const origin = (rowCount >> 1) * columnCount;
  // Twice the bound on the rounding error of norm + norm - 2 * dot, relative to norm + norm.
  const normFactor = 1 - (columnCount + 16) * 2 ** -23;
  for (let row = 0; row < rowCount; row++) {
    const offset = getNormOffset(row, columnCount);
    let norm = 0;
    for (let column = 0; column < columnCount; column++) {
      const coordinate = values[row * columnCount + column] - values[origin + column];
      tiles[offset + (column + 1) * GROUP_ROWS] = coordinate;
      norm += coordinate * coordinate;
    }
    tiles[offset] = norm < MAX_SQUARED_NORM ? norm * normFactor - UNDERFLOW_MARGIN : Number.NaN;
  }
  return tiles;
}

function getNormOffset(row: number, columnCount: number): number {
  const lane = row & (GROUP_ROWS - 1);
  return (row - lane) * (columnCount + 1) + lane;
}

/** Screens the rows of one query tile against other tiles. All instances share memory: use one at a time. */
export class PairScreen {
  readonly #workspace = getScreeningKernels();
  readonly #tiles: Float32Array;
  readonly #tileRows: number;
  readonly #columnCount: number;
  readonly #labels: Int32Array | undefined;
  // Offsets in 4-byte words. The queries are at 0.
  readonly #labelsOffset: number;
  readonly #coordinatesOffset: number;
  readonly #tileOffset: number;
  readonly #pairsOffset: number;
  #firstQueryRow = 0;
  #queryCount = 0;

  /** Pairs of rows with equal `labels`, which must not be negative, are discarded. */
  constructor(tiles: Float32Array, tileRows: number, columnCount: number, labels?: Int32Array) {
    this.#tiles = tiles;
    this.#tileRows = tileRows;
    this.#columnCount = columnCount;
    this.#labels = labels;
    this.#labelsOffset = QUERY_WORDS * tileRows;
    this.#coordinatesOffset = this.#labelsOffset + tileRows;
    this.#tileOffset = this.#coordinatesOffset + tileRows * columnCount;
    this.#pairsOffset = this.#tileOffset + tileRows * (columnCount + 1);
    this.#workspace.reserve(4 * (this.#pairsOffset + tileRows * tileRows));
    this.#workspace.heap.i32.fill(0, this.#labelsOffset, this.#coordinatesOffset);
  }

  loadQueryTile(tile: number): void {
    const { f32 } = this.#workspace.heap;
    const columnCount = this.#columnCount;
    this.#firstQueryRow = tile * this.#tileRows;
    for (let index = 0, target = this.#coordinatesOffset; index < this.#tileRows; index++) {
      const offset = getNormOffset(this.#firstQueryRow + index, columnCount);
      for (let column = 1; column <= columnCount; column++)
        f32[target++] = this.#tiles[offset + column * GROUP_ROWS];
    }
  }

  /** Adds the row at `index` in the query tile to the next `screenTile` call. */
  addQuery(index: number, squaredRadius: number): void {
    const { f32, i32 } = this.#workspace.heap;
    const row = this.#firstQueryRow + index;
    const record = QUERY_WORDS * this.#queryCount++;
    i32[record] = index;
    f32[record + 1] = squaredRadius * (1 + 2 ** -20) - this.#tiles[getNormOffset(row, this.#columnCount)];
    i32[record + 2] = this.#labels ? this.#labels[row] : -1;
  }

  /** The candidate pairs, encoded with `PAIR_SHIFT` and valid until the next call. They may include padding rows. */
  screenTile(tile: number): Int32Array {
    const { kernels, heap } = this.#workspace;
    const length = this.#tileRows * (this.#columnCount + 1);
    heap.f32.set(this.#tiles.subarray(tile * length, (tile + 1) * length), this.#tileOffset);
    if (this.#labels)
      heap.i32.set(
        this.#labels.subarray(tile * this.#tileRows, (tile + 1) * this.#tileRows),
        this.#labelsOffset,
      );
    const pairCount = kernels.screenPairs(
      4 * this.#coordinatesOffset,
      0,
      this.#queryCount,
      4 * this.#tileOffset,
      4 * this.#labelsOffset,
      this.#tileRows,
      this.#columnCount,
      4 * this.#pairsOffset,
    );
    this.#queryCount = 0;
    return heap.i32.subarray(this.#pairsOffset, this.#pairsOffset + pairCount);
  }
}
