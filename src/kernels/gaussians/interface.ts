/**
 * Loops over the first `rowCount` rows of a chunk, with the memory layout of layout.ts. A component's record is one
 * scalar, one value per feature, and a packed matrix.
 */
export interface GaussianKernels {
  /**
   * Sets the dimensions and addresses for later calls. `scores` has k lanes, and `scratch` has featureCount + 1.
   * `components` has k records of constant, mean and whitening; `moments` has k of weight, sums and products.
   */
  configureBuffers(
    featureCount: number,
    k: number,
    isDense: boolean,
    hasDenseMoments: boolean,
    scores: number,
    scratch: number,
    components: number,
    moments: number,
  ): void;
  /** Maps a lane to (x - origin) * factor, clamped to ±`maxCoordinate`. A missing value sets the row weight to NaN. */
  scaleColumn(rowCount: number, lane: number, origin: number, factor: number, maxCoordinate: number): void;
  /** Fills the scores with constant - |whitening (row - mean)|² / 2, and BEST and LABELS from them. */
  computeScores(rowCount: number): void;
  /** Replaces each score by exp(score - best), and fills TOTALS. */
  exponentiateScores(rowCount: number): void;
  /** Adds each row's offset from each mean to that component's moments, weighted by its responsibility. */
  accumulateMoments(rowCount: number): void;
}
