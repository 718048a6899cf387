/**
 * Loops over a tile: `columnCount` consecutive f64 columns of `rowCount` values, a multiple of 8. Other than counts,
 * `step` and `fuzziness`, arguments are byte addresses.
 */
export interface DistanceKernels {
  /** Writes each row's squared distance from a point whose coordinates are `step` bytes apart. */
  computeSquaredDistances(
    tile: number,
    rowCount: number,
    columnCount: number,
    point: number,
    step: number,
    output: number,
  ): void;
  /** Adds the square roots of `count` values to as many sums, and returns their total. */
  accumulateRoots(source: number, count: number, sums: number): number;
  /**
   * Replaces a tile of squared distances to k centers by `weight * membership ** fuzziness`. Returns the sum of
   * these values times the squared distances.
   */
  computeMemberships(source: number, rowCount: number, k: number, fuzziness: number, weights: number): number;
  /** Adds, for each column, the weighted sum of the rows' offsets from a point. */
  accumulateOffsets(
    tile: number,
    rowCount: number,
    columnCount: number,
    point: number,
    weights: number,
    output: number,
  ): void;
}
