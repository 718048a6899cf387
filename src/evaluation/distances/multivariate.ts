import { padRowCount } from "../../kernels/distances/kernels.ts";
import { sumTileDistances, type Tile } from "../../kernels/distances/sums.ts";
import {
  createFloat32Tile,
  type Float32Tile,
  sumFloat32Distances,
} from "../../kernels/products/distances.ts";
import { clamp, computeUnitScale } from "../../math/floats.ts";
import { countRows, type LabeledGroup } from "../groups.ts";

/** For each row of a group, its mean distance to the rest of the group, and to the nearest other group. */
export interface MeanDistances {
  own: Float64Array;
  nearest: Float64Array;
}

/** Consecutive rows of a group, from `start`. */
interface GroupTile {
  start: number;
  count: number;
  columns: Float64Array[];
  /** Created on first use. */
  float64?: Tile;
  float32?: Float32Tile;
}

type Float32Converter = (columns: Float64Array[], start: number, count: number) => Float32Tile;

/** A tile fits in the L1 cache. */
const TILE_VALUES = 3200;
const MIN_TILE_ROWS = 24;
const MAX_TILE_ROWS = 248;
/** From this size, distances are computed in f32 where that is accurate. The mean silhouette keeps about 7 digits. */
const MIN_FLOAT32_COLUMNS = 16;
const MIN_FLOAT32_ROWS = 2500;

/** Computes each pairwise distance once, and stores only their sums. */
export function computeMultivariateDistances(groups: LabeledGroup[]): MeanDistances[] {
  const createFloat32 = createFloat32Converter(groups);
  const tiles = groups.map((group) => createTiles(group, createFloat32));
  const sums = groups.map(({ size }) => new Float64Array(size));
  const result = groups.map(({ size }) => ({
    own: new Float64Array(size),
    nearest: new Float64Array(size).fill(Number.POSITIVE_INFINITY),
  }));
  groups.forEach(({ size }, a) => {
    const { own, nearest } = result[a];
    addDistances(tiles[a], tiles[a], own, own);
    for (let row = 0; row < size; row++) own[row] /= size - 1;
    for (let b = 0; b < a; b++) {
      addDistances(tiles[a], tiles[b], sums[a].fill(0), sums[b].fill(0));
      updateMinDistances(nearest, sums[a], groups[b].size);
      updateMinDistances(result[b].nearest, sums[b], size);
    }
  });
  return result;
}

function updateMinDistances(nearest: Float64Array, sums: Float64Array, size: number): void {
  for (let row = 0; row < nearest.length; row++) nearest[row] = Math.min(nearest[row], sums[row] / size);
}

/** Centers on a median, which an outlier cannot move, and scales by the largest interquartile range. */
function createFloat32Converter(groups: LabeledGroup[]): Float32Converter | undefined {
  if (groups[0].columns.length < MIN_FLOAT32_COLUMNS || countRows(groups) < MIN_FLOAT32_ROWS)
    return undefined;
  const stride = Math.ceil(countRows(groups) / 64);
  let maxDeviation = 0;
  const origins = groups[0].columns.map((_, column) => {
    const sample: number[] = [];
    for (const { size, columns } of groups)
      for (let row = 0; row < size; row += stride) sample.push(columns[column][row]);
    const sorted = Float64Array.from(sample).sort();
    const [lower, median, upper] = [0.25, 0.5, 0.75].map((p) => sorted[Math.floor(p * sorted.length)]);
    maxDeviation = Math.max(maxDeviation, upper - lower);
    return median;
  });
  const scale = computeUnitScale(
    maxDeviation || Math.max(...groups[0].columns.map(([value]) => Math.abs(value))),
  );
  return (columns, start, count) => createFloat32Tile(columns, start, count, origins, scale);
}

function createTiles({ size, columns }: LabeledGroup, createFloat32?: Float32Converter): GroupTile[] {
  const tileValues = createFloat32 ? 2 * TILE_VALUES : TILE_VALUES;
  const maxCount = padRowCount(clamp(tileValues / columns.length, MIN_TILE_ROWS, MAX_TILE_ROWS));
  return Array.from({ length: Math.ceil(size / maxCount) }, (_, index) => {
    const start = index * maxCount;
    const count = Math.min(maxCount, size - start);
    return { start, count, columns, float32: createFloat32?.(columns, start, count) };
  });
}

function getFloat64Tile(tile: GroupTile): Tile {
  if (tile.float64) return tile.float64;
  const { start, count, columns } = tile;
  const values = new Float64Array(padRowCount(count) * columns.length);
  for (let column = 0; column < columns.length; column++)
    values.set(columns[column].subarray(start, start + count), column * padRowCount(count));
  tile.float64 = { count, values };
  return tile.float64;
}

/** Adds to each row's sum its distances to the rows on the other side. Both sides may be the same group. */
function addDistances(
  firstTiles: GroupTile[],
  secondTiles: GroupTile[],
  firstSums: Float64Array,
  secondSums: Float64Array,
): void {
  for (const first of firstTiles) {
    for (const second of secondTiles) {
      const [sums, otherSums] =
        (first.float32 && second.float32 && sumFloat32Distances(first.float32, second.float32)) ??
        sumTileDistances(getFloat64Tile(first), getFloat64Tile(second));
      for (let row = 0; row < first.count; row++) firstSums[first.start + row] += sums[row];
      if (first === second) break;
      for (let row = 0; row < second.count; row++) secondSums[second.start + row] += otherSums[row];
    }
  }
}
