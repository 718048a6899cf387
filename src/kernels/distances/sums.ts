// Sums over tiles with the distance kernels.
import type { DenseMatrix } from "../../math/dense-matrix.ts";
import { getDistanceKernels, padRowCount, toTile } from "./kernels.ts";

/** `count` rows, column by column, each column padded to `padRowCount(count)` values. */
export interface Tile {
  count: number;
  values: Float64Array;
}

/** Sums over the rows for each center, in which a row counts with `weight * membership ** fuzziness`. */
export interface MembershipSums {
  /** The sum of the squared distances, which fuzzy c-means minimizes. */
  objective: number;
  /** In the layout of the centers: the sum of the rows' offsets from the center. */
  offsets: Float64Array;
  /** In the same layout: the sum of 1, repeated for each coordinate of a center. */
  totals: Float64Array;
}

/** A tile and its distances fit in the L1 cache. */
const WEIGHTED_TILE_ROWS = 128;

/** For each row of either tile, the sum of its distances to the rows of the other. Valid until the next call. */
export function sumTileDistances(first: Tile, second: Tile): [first: Float64Array, second: Float64Array] {
  const { kernels, heap, reserve } = getDistanceKernels();
  const [firstRows, secondRows] = [padRowCount(first.count), padRowCount(second.count)];
  const columnCount = second.values.length / secondRows;
  // Offsets in doubles. The squared distances are at 0.
  const secondSums = secondRows;
  const firstSums = secondSums + secondRows;
  const firstTile = firstSums + firstRows;
  const secondTile = firstTile + first.values.length;
  reserve(8 * (secondTile + second.values.length));
  const { f64 } = heap;
  f64.set(first.values, firstTile);
  f64.set(second.values, secondTile);
  f64.fill(0, secondSums, firstSums);
  for (let row = 0; row < first.count; row++) {
    kernels.computeSquaredDistances(
      8 * secondTile,
      secondRows,
      columnCount,
      8 * (firstTile + row),
      8 * firstRows,
      0,
    );
    f64[firstSums + row] = kernels.accumulateRoots(0, second.count, 8 * secondSums);
  }
  return [
    f64.subarray(firstSums, firstSums + first.count),
    f64.subarray(secondSums, secondSums + second.count),
  ];
}

/** The input of `computeMembershipSums`: tiles with a column of ones, and one of the weights over `totalWeight`. */
export function createWeightedTiles(points: DenseMatrix, totalWeight: number): Float64Array[] {
  const { rowCount, columnCount, weights } = points;
  return Array.from({ length: Math.ceil(rowCount / WEIGHTED_TILE_ROWS) }, (_, index) => {
    const start = index * WEIGHTED_TILE_ROWS;
    const end = Math.min(start + WEIGHTED_TILE_ROWS, rowCount);
    const tileRows = padRowCount(end - start);
    const tile = toTile(points, start, end, 2).fill(1, columnCount * tileRows, (columnCount + 1) * tileRows);
    for (let row = start; row < end; row++)
      tile[(columnCount + 1) * tileRows + row - start] = (weights ? weights[row] : 1) / totalWeight;
    return tile;
  });
}

/** One pass of fuzzy c-means. */
export function computeMembershipSums(
  tiles: Float64Array[],
  columnCount: number,
  centers: Float64Array,
  fuzziness: number,
): MembershipSums {
  const { kernels, heap, reserve } = getDistanceKernels();
  const k = centers.length / columnCount;
  // Byte addresses. The centers are at 0, each followed by a zero, so that the offset of the column of ones is 1.
  const centerBytes = 8 * (columnCount + 1);
  const sums = k * centerBytes;
  const memberships = 8 * padRowCount(2 * k * (columnCount + 1));
  const tile = memberships + 8 * k * WEIGHTED_TILE_ROWS;
  reserve(tile + 8 * (columnCount + 2) * WEIGHTED_TILE_ROWS);
  heap.f64.fill(0, 0, memberships / 8);
  for (let j = 0; j < k; j++)
    heap.f64.set(centers.subarray(j * columnCount, (j + 1) * columnCount), j * (columnCount + 1));

  let objective = 0;
  for (const values of tiles) {
    const rowCount = values.length / (columnCount + 2);
    heap.f64.set(values, tile / 8);
    for (let j = 0; j < k; j++)
      kernels.computeSquaredDistances(
        tile,
        rowCount,
        columnCount,
        j * centerBytes,
        8,
        memberships + 8 * j * rowCount,
      );
    objective += kernels.computeMemberships(
      memberships,
      rowCount,
      k,
      fuzziness,
      tile + rowCount * centerBytes,
    );
    for (let j = 0; j < k; j++) {
      const center = j * centerBytes;
      kernels.accumulateOffsets(
        tile,
        rowCount,
        columnCount + 1,
        center,
        memberships + 8 * j * rowCount,
        sums + center,
      );
    }
  }
  const getSum = (index: number, column: number): number =>
    heap.f64[sums / 8 + Math.floor(index / columnCount) * (columnCount + 1) + column];
  return {
    objective,
    offsets: centers.map((_, index) => getSum(index, index % columnCount)),
    totals: centers.map((_, index) => getSum(index, columnCount)),
  };
}
