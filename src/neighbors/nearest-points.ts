import { assignNearestCenters } from "../kernels/centers/passes.ts";
import { type AffineScaling, type ColumnTable, forEachBlock } from "../kernels/row-blocks.ts";
import { computeSquaredDistance, type DenseMatrix, extractColumn } from "../math/dense-matrix.ts";
import { buildKdTree, type KdTree, measureRowToBox } from "./kd-tree.ts";

/** A k-d tree query beats a SIMD scan from about `MIN_TREE_POINTS * 2 ** columnCount` points. */
const MIN_TREE_POINTS = 300;

/**
 * The index of each row's nearest point in scaled coordinates, or -1 for a missing row. As in `CentersModel`, the
 * first point wins a tie. There must be at least one point.
 */
export function findNearestPoints(
  scaling: AffineScaling,
  table: ColumnTable,
  points: DenseMatrix,
): Int32Array {
  const { rowCount, columnCount } = points;
  if (columnCount === 0) return assignNearestCenters(scaling, table, new Float64Array(1));
  if (rowCount < MIN_TREE_POINTS * 2 ** columnCount)
    return assignNearestCenters(scaling, table, points.values);
  const search = new NearestPointSearch(buildKdTree(points));
  const nearest = new Int32Array(table.rowCount).fill(-1);
  forEachBlock(scaling, table, ({ values, rowCount: blockRows, rows }) => {
    for (let row = 0; row < blockRows; row++) nearest[rows[row]] = search.findNearest(values, row);
  });
  return nearest;
}

/** `findNearestPoints` for rows that are scaled already, to be called with one set of points after another. */
export function createNearestPointFinder(rows: DenseMatrix): (points: DenseMatrix) => Int32Array {
  const columns = Array.from({ length: rows.columnCount }, (_, column) => extractColumn(rows, column));
  const identity = { origins: columns.map(() => 0), factors: columns.map(() => 1) };
  return (points) => findNearestPoints(identity, { columns, rowCount: rows.rowCount }, points);
}

class NearestPointSearch {
  readonly #tree: KdTree;
  #nearest = 0;
  #squaredDistance = Number.POSITIVE_INFINITY;

  constructor(tree: KdTree) {
    this.#tree = tree;
  }

  findNearest(queries: Float64Array, row: number): number {
    this.#squaredDistance = Number.POSITIVE_INFINITY;
    this.#searchNode(queries, row, 0, 0, this.#tree.leafCount);
    return this.#nearest;
  }

  #searchNode(queries: Float64Array, row: number, node: number, firstLeaf: number, leafCount: number): void {
    const tree = this.#tree;
    if (leafCount === 1) {
      const end = Math.min((firstLeaf + 1) * tree.leafSize, tree.rowCount);
      for (let point = firstLeaf * tree.leafSize; point < end; point++) {
        const distance = computeSquaredDistance(queries, row, tree.values, point, tree.columnCount);
        if (distance > this.#squaredDistance) continue;
        if (distance < this.#squaredDistance || tree.order[point] < this.#nearest)
          this.#nearest = tree.order[point];
        this.#squaredDistance = distance;
      }
      return;
    }
    const half = leafCount >> 1;
    const left = measureRowToBox(tree, node + 1, queries, row);
    const right = measureRowToBox(tree, node + 2 * half, queries, row);
    if (left <= right && left <= this.#squaredDistance)
      this.#searchNode(queries, row, node + 1, firstLeaf, half);
    if (right <= this.#squaredDistance)
      this.#searchNode(queries, row, node + 2 * half, firstLeaf + half, leafCount - half);
    if (left > right && left <= this.#squaredDistance)
      this.#searchNode(queries, row, node + 1, firstLeaf, half);
  }
}
