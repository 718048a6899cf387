// The memory layout of the center kernels. Both AssemblyScript and TypeScript import this file.

/** The address of a cache line of zeros. V8 rebuilds a vector literal in each iteration unless it is ORed with a load. */
export const ZERO_ADDRESS = 0;

/** The maximum scaled coordinate. Sums of squares stay finite, even with a sentinel value such as -1.8e308. */
export const MAX_COORDINATE = 1e100;

/** Rows per tile. A tile holds their squared norms and then each coordinate, as f32. */
export const TILE_ROWS = 8;

/** Centers per group. A group holds them as a tile does, and then their coordinates again as f64. */
export const GROUP_CENTERS = 4;

/** A cluster's sums start with its weight and its weighted squared distance. One sum of offsets per coordinate follows. */
export const SUMS_HEADER_LENGTH = 2;

/** A cluster's moments in two columns, as f64: two origins, count and weight, two sums and two sums of squares. */
export const MOMENT_SLOTS = 8;

/** The maximum reported gap between a row's two nearest centers, so that it fits in an f32. */
export const MAX_GAP = 1e30;
