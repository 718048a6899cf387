// The memory layout of the Gaussian kernels, in bytes. AssemblyScript and TypeScript both import this file.

/** Rows per chunk. The kernels process blocks of 8, so they may access up to 7 rows past the last. */
export const CHUNK_ROWS = 256;
export const BLOCK_BYTES = 64;
/** A lane holds one f64 per row of the chunk. The padding prevents lanes from sharing cache sets. */
export const LANE_BYTES = 8 * (CHUNK_ROWS + 8);

/** A row is not accumulated into a component whose density is below this fraction of the row's highest. */
export const MIN_DENSITY_RATIO = 1e-6;

/** The f64 constants of exp: its minimum argument, 1 / ln 2, ln 2, a rounding constant and the series. */
export const EXP_MIN_ARGUMENT = 0;
export const EXP_LOG2E = 8;
export const EXP_LN2 = 16;
export const EXP_ROUNDER = 24;
export const EXP_SERIES = 32;
export const EXP_TERMS = 10;

/** Lanes: each row's weight, highest score, label (i32) and sum of density ratios. */
export const WEIGHTS = 128;
export const BEST = WEIGHTS + LANE_BYTES;
export const LABELS = BEST + LANE_BYTES;
export const TOTALS = LABELS + LANE_BYTES;
/** Lanes for the rows of one component: their offsets in a lane (i32), and their weighted responsibilities. */
export const MEMBERS = TOTALS + LANE_BYTES;
export const RESPONSIBILITIES = MEMBERS + LANE_BYTES;
/** One lane per feature, followed by the buffers of `configureBuffers`. */
export const VALUES = RESPONSIBILITIES + LANE_BYTES;
