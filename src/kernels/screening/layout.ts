// Memory layout of the screening kernel. AssemblyScript and TypeScript both import this file.

/** A group stores this many rows as f32: their squared norms, then one coordinate after another. */
export const GROUP_ROWS = 16;

/** A candidate pair is encoded as `queryIndex << PAIR_SHIFT | referenceIndex`, both relative to their tiles. */
export const PAIR_SHIFT = 16;

/** A query is three 4-byte words: its index in the query tile, its f32 threshold and its label. */
export const QUERY_WORDS = 3;
