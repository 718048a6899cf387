// Microaggregation (Domingo-Ferrer and Mateo-Sanz 2002): disjoint groups of similar rows, of which a model stores
// only the means.
import { computeSquaredDistance, type DenseMatrix } from "../../../math/dense-matrix.ts";

/** Distinct rows of one cluster. */
export interface Cell {
  cluster: number;
  rows: Int32Array;
  /** Unweighted, since a weighted mean would disclose a row that outweighs the others. */
  mean: Float64Array;
}

/** Only a cluster with fewer distinct rows has a smaller cell. */
export const MIN_CELL_ROWS = 3;

export function createCell({ values, columnCount }: DenseMatrix, cluster: number, rows: Int32Array): Cell {
  const mean = new Float64Array(columnCount);
  for (let index = 0; index < rows.length; index++) {
    for (let column = 0; column < columnCount; column++)
      mean[column] += values[rows[index] * columnCount + column];
  }
  for (let column = 0; column < columnCount; column++) mean[column] /= rows.length;
  return { cluster, rows, mean };
}

/** Halves a cell across the direction of its farthest row, refined by one power iteration. A small cell stays whole. */
export function splitCell(points: DenseMatrix, cell: Cell): Cell[] {
  const { values, columnCount } = points;
  const { cluster, rows, mean } = cell;
  if (rows.length < 2 * MIN_CELL_ROWS) return [cell];
  let farthest = rows[0];
  for (let index = 0, maxDistance = 0; index < rows.length; index++) {
    const distance = computeSquaredDistance(values, rows[index], mean, 0, columnCount);
    if (distance <= maxDistance * (1 + 1e-9)) continue;
    maxDistance = distance;
    farthest = rows[index];
  }
  const initial = projectRows(
    points,
    cell,
    mean.map((center, column) => values[farthest * columnCount + column] - center),
  );
  const direction = new Float64Array(columnCount);
  for (let index = 0; index < rows.length; index++) {
    const sign = Math.sign(initial[index]);
    for (let column = 0; column < columnCount; column++)
      direction[column] += sign * (values[rows[index] * columnCount + column] - mean[column]);
  }
  const positions = projectRows(points, cell, direction);
  const order = new Int32Array(rows.length);
  let lowCount = 0;
  for (let index = 0, high = rows.length; index < rows.length; index++)
    order[positions[index] < 0 ? lowCount++ : --high] = index;
  if (Math.min(lowCount, rows.length - lowCount) < MIN_CELL_ROWS) {
    order.sort((a, b) => positions[a] - positions[b]);
    lowCount = lowCount < MIN_CELL_ROWS ? MIN_CELL_ROWS : rows.length - MIN_CELL_ROWS;
  }
  for (let index = 0; index < rows.length; index++) order[index] = rows[order[index]];
  return [order.subarray(0, lowCount), order.subarray(lowCount)].map((half) =>
    createCell(points, cluster, half),
  );
}

function projectRows(
  { values, columnCount }: DenseMatrix,
  { rows, mean }: Cell,
  direction: Float64Array,
): Float64Array {
  const positions = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) {
    let position = 0;
    for (let column = 0; column < columnCount; column++)
      position += (values[rows[index] * columnCount + column] - mean[column]) * direction[column];
    positions[index] = position;
  }
  return positions;
}

/** For each group from 0 to `groupCount` - 1, the indices that have it in `groups`. Negative groups are left out. */
export function listGroupMembers(groups: Int32Array, groupCount: number): Int32Array[] {
  const offsets = new Int32Array(groupCount + 1);
  for (let index = 0; index < groups.length; index++) if (groups[index] >= 0) offsets[groups[index] + 1]++;
  for (let group = 0; group < groupCount; group++) offsets[group + 1] += offsets[group];
  const members = new Int32Array(offsets[groupCount]);
  const lists = Array.from({ length: groupCount }, (_, group) =>
    members.subarray(offsets[group], offsets[group + 1]),
  );
  for (let index = 0; index < groups.length; index++)
    if (groups[index] >= 0) members[offsets[groups[index]]++] = index;
  return lists;
}
