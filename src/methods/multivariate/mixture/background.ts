// A uniform background component, which absorbs noise (Banfield and Raftery, 1993).
import logGamma from "@stdlib/math-base-special-gammaln";
import { findIndices, sumBy } from "../../../math/arrays.ts";
import { type DenseMatrix, extractColumn, selectRows } from "../../../math/dense-matrix.ts";
import { buildKdTree } from "../../../neighbors/kd-tree.ts";
import { findNearestNeighbors } from "../../../neighbors/nearest-neighbors.ts";
import type { DenseSample } from "./rows.ts";

const NEIGHBOR_COUNT = 10;

/** The log volume of the rows' bounding box, which is the support of the background. */
export function computeLogVolume(points: DenseMatrix): number {
  return sumBy([...new Array(points.columnCount).keys()], (column) => {
    const sorted = extractColumn(points, column).sort();
    return Math.log(sorted[sorted.length - 1] - sorted[0] || 1);
  });
}

/**
 * The rows from which EM is initialized. With a background, these exclude the rows whose nearest-neighbor density is
 * below that of all rows spread uniformly (as in Byers and Raftery, 1998), but never more than half.
 */
export function excludeBackgroundRows(rows: DenseSample): DenseSample {
  const { points, logVolume } = rows;
  const { rowCount, columnCount } = points;
  if (logVolume === undefined || rowCount <= 2 * NEIGHBOR_COUNT) return rows;
  const squaredRadii = computeSquaredRadii(points);
  const logUnitBall = (columnCount / 2) * Math.log(Math.PI) - logGamma(columnCount / 2 + 1);
  const logUniformRadius = (logVolume + Math.log(NEIGHBOR_COUNT / rowCount) - logUnitBall) / columnCount;
  const threshold = Math.max(Math.exp(2 * logUniformRadius), squaredRadii.toSorted()[rowCount >> 1]);
  const denseRows = findIndices(squaredRadii, (square) => square <= threshold);
  return { ...rows, points: selectRows(points, denseRows) as Required<DenseMatrix> };
}

/** The squared distance from each row to its tenth nearest neighbor. */
export function computeSquaredRadii(points: DenseMatrix): Float64Array {
  const { count, squaredDistances } = findNearestNeighbors(buildKdTree(points), NEIGHBOR_COUNT);
  return squaredDistances.filter((_, index) => (index + 1) % count === 0);
}
