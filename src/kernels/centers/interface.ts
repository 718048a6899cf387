/**
 * Loops over `rowCount` rows. Plural arguments are byte addresses, laid out as layout.ts describes. Rows and centers
 * have `stride` f64 values each: the feature count, padded with a zero to be even. Columns are f64, `pitch` bytes
 * apart. Every row buffer has capacity for a complete last tile.
 */
export interface CentersKernels {
  /** Converts columns to scaled rows, with NaN for a missing value. `scaling` is a row of origins and a row of factors. */
  interleaveColumns(
    rowCount: number,
    stride: number,
    columns: number,
    pitch: number,
    scaling: number,
    rows: number,
  ): void;
  /** Prepares rows for `assignNearest`. */
  packRows(rowCount: number, stride: number, rows: number, tiles: number): void;
  /** Prepares centers for `assignNearest`. */
  packCenters(k: number, stride: number, centers: number, groups: number): void;
  /**
   * Labels each row with its nearest center, or -1. Its f32 gap is a lower bound on the distance to the second center
   * minus that to the first. Only gaps differ between the SIMD and scalar kernels, so no result may depend on them.
   */
  assignNearest(
    rowCount: number,
    k: number,
    featureCount: number,
    rows: number,
    tiles: number,
    centers: number,
    groups: number,
    labels: number,
    gaps: number,
  ): void;
  /** Adds each row to its cluster's sums and stores its squared distance. Returns the weighted sum of those above `outlierThreshold`. */
  accumulateSums(
    rowCount: number,
    stride: number,
    rows: number,
    weights: number,
    labels: number,
    centers: number,
    sums: number,
    distances: number,
    outlierThreshold: number,
  ): number;
  /** Stores the minimum of each row's `previous` squared distance and that to `point`, and returns their weighted sum. */
  updateMinDistances(
    rowCount: number,
    stride: number,
    rows: number,
    weights: number,
    point: number,
    previous: number,
    output: number,
  ): number;
  /** Gives a row labeled 2j or 2j + 1 the label of the nearer of those two centers. */
  assignWithinPairs(rowCount: number, stride: number, rows: number, labels: number, centers: number): void;
  /** Adds two columns to each cluster's moments. A value's offset is (x / 2 - origin) * scale, which cannot overflow. */
  accumulateMoments(
    rowCount: number,
    columns: number,
    pitch: number,
    weights: number,
    labels: number,
    firstScale: number,
    secondScale: number,
    output: number,
  ): void;
  /** Adds the weighted products of coordinates to the lower triangle of a `stride` x `stride` matrix. */
  accumulateCrossProducts(
    rowCount: number,
    stride: number,
    rows: number,
    weights: number,
    output: number,
  ): void;
}
