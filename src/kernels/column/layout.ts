// The memory layout of the column kernels, in bytes. Both AssemblyScript and TypeScript import this file.

/** The number of values in a chunk. A chunk is padded with NaN to a multiple of `STRIDE`. */
export const CHUNK_SIZE = 1024;
export const STRIDE = 8;

/** One f64 per value of the chunk: the value, its weight, and its logarithm or offset. */
export const VALUES = 0;
export const WEIGHTS = VALUES + 8 * (CHUNK_SIZE + STRIDE);
export const SCRATCH = WEIGHTS + 8 * (CHUNK_SIZE + STRIDE);
/**
 * One i32 per value of the chunk: its region (the number of edges <= the value) or its bin; -1 if it is
 * excluded.
 */
export const SLOTS = SCRATCH + 8 * (CHUNK_SIZE + STRIDE);
/** An f64 that is never written. */
export const ZERO = SLOTS + 4 * (CHUNK_SIZE + STRIDE);
/** The start of each pass's own edges, region descriptors and sums. */
export const PASS_DATA = ZERO + 16;

/** A region descriptor: f64 scale, scaled origin and bins per unit; i32 first slot and last bin. */
export const REGION_BYTES = 32;
/**
 * A slot's sums: u32 count and 4 bytes of padding; f64 weight (if weighted), sum, sum of squares, -min and
 * max.
 */
export const SLOT_BYTES = 48;
