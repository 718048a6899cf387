import type { DenseMatrix } from "../../math/dense-matrix.ts";
import { createKernelLoader } from "../runtime.ts";
import simd from "../simd/distances.generated.ts";
import type { DistanceKernels } from "./interface.ts";
import { createScalarDistanceKernels } from "./scalar.ts";

export const getDistanceKernels = /* @__PURE__ */ createKernelLoader<DistanceKernels>(
  simd,
  createScalarDistanceKernels,
);

/** The `rowCount` of a tile that holds `count` rows. */
export function padRowCount(count: number): number {
  return (count + 7) & ~7;
}

/** Rows `start` up to `end` as a tile, padded with zeros, with `extraColumnCount` more columns of zeros. */
export function toTile(
  { values, columnCount }: DenseMatrix,
  start: number,
  end: number,
  extraColumnCount = 0,
): Float64Array {
  const rowCount = padRowCount(end - start);
  const tile = new Float64Array(rowCount * (columnCount + extraColumnCount));
  for (let column = 0; column < columnCount; column++) {
    for (let row = start; row < end; row++)
      tile[column * rowCount + row - start] = values[row * columnCount + column];
  }
  return tile;
}
