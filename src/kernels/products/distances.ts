// Sums of pairwise distances in f32, from |x|² + |y|² - 2 x · y. On many columns that is 4 times as fast as f64 differences.
import { padRowCount } from "../distances/kernels.ts";
import { getProductKernels } from "./kernels.ts";

/** Panels of 8 interleaved rows, each followed by their 8 squared norms. The norm of a padding row is NaN. */
export interface Float32Tile {
  count: number;
  values: Float32Array;
  /** The factor by which the values were multiplied. */
  scale: number;
}

const PANEL_ROWS = 8;

/** A squared distance above this fraction of its squared norms has a relative error below about 1e-5. */
const MIN_SQUARED_DISTANCE_RATIO = 0.01;
/** A smaller squared norm may have underflowed. */
const MIN_SQUARED_NORM = 1e-25;

/** Rows [start, start + count) of `columns` as (value - origin) * scale. The origins should be near most rows. */
export function createFloat32Tile(
  columns: Float64Array[],
  start: number,
  count: number,
  origins: number[],
  scale: number,
): Float32Tile {
  const depth = columns.length;
  const values = new Float32Array(padRowCount(count) * (depth + 1)).fill(Number.NaN);
  for (let row = 0; row < count; row++) {
    const offset = (row & ~7) * (depth + 1) + (row & 7);
    let squaredNorm = 0;
    for (let column = 0; column < depth; column++) {
      const value = Math.fround((columns[column][start + row] - origins[column]) * scale);
      values[offset + PANEL_ROWS * column] = value;
      squaredNorm += value * value;
    }
    values[offset + PANEL_ROWS * depth] = squaredNorm > MIN_SQUARED_NORM ? squaredNorm : Number.NaN;
  }
  return { count, values, scale };
}

/**
 * For each row of either tile, the sum of its distances to the rows of the other, valid until the next call. The tiles must have
 * the same origins and scale. Undefined
 * if cancellation, overflow or underflow made a distance inaccurate, as for two equal rows.
 */
export function sumFloat32Distances(
  first: Float32Tile,
  second: Float32Tile,
): [Float64Array, Float64Array] | undefined {
  const { kernels, heap, reserve } = getProductKernels();
  const [firstRows, secondRows] = [padRowCount(first.count), padRowCount(second.count)];
  // Offsets in floats.
  const firstSums = 16;
  const secondSums = firstSums + 4 * firstRows;
  const firstTile = secondSums + secondRows;
  const secondTile = firstTile + first.values.length;
  const results = (secondTile + second.values.length) / 2;
  reserve(8 * (results + first.count + second.count));
  const { f32, f64 } = heap;
  f32.fill(0, firstSums, firstTile);
  f32.set(first.values, firstTile);
  f32.set(second.values, secondTile);
  const depth = first.values.length / firstRows - 1;
  const pairCount = kernels.sumDistances(
    4 * firstTile,
    firstRows,
    4 * secondTile,
    secondRows,
    depth,
    MIN_SQUARED_DISTANCE_RATIO,
    4 * firstSums,
    4 * secondSums,
  );
  // The kernel omits padding rows and the distance from a row to itself.
  if (pairCount !== first.count * (first === second ? second.count - 1 : second.count)) return undefined;
  const secondResults = results + first.count;
  for (let row = 0, lane = firstSums; row < first.count; row++, lane += 4)
    f64[results + row] = (f32[lane] + f32[lane + 1] + f32[lane + 2] + f32[lane + 3]) / first.scale;
  for (let row = 0; row < second.count; row++) f64[secondResults + row] = f32[secondSums + row] / first.scale;
  return [f64.subarray(results, secondResults), f64.subarray(secondResults, secondResults + second.count)];
}
