// The memory layout of the EM kernel, in bytes. Both AssemblyScript and TypeScript import this file.

/** Two interleaved cells, in f64: both means, both sds, both weights. */
export const PAIR_BYTES = 48;

/** A component starts with three f64: its mean, 1 / sd and log(weight / sd). */
export const COMPONENT_BYTES = 128;
/** Outputs, with one f64 per lane: the sums of weight, of z and of z². */
export const WEIGHT_SUM = 32;
export const Z_SUM = 48;
export const SQUARE_SUM = 64;
/** The scalar kernel's temporaries for the current cell. */
export const Z = 80;
export const SQUARE = 96;
export const DENSITY = 112;

/** The SIMD kernel processes this many pairs at a time, in k + 3 scratch blocks that follow the cells. */
export const BLOCK_PAIRS = 32;
export const BLOCK_BYTES = 16 * BLOCK_PAIRS;

/** Upper bounds of z² and |z|, which keep every sum finite for an extreme value. */
export const MAX_SQUARE = 1e300;
export const MAX_Z = 1e150;
/** A density whose log ratio to the largest density is below this is treated as 0. */
export const MIN_LOG_DENSITY_RATIO = -40.0;
