import type { MergeTree } from "../neighbors/merge-tree.ts";

/** The merges of a hierarchical clustering. Equal rows share a leaf. */
export interface ClusterTree extends MergeTree {
  /** The leaf of each input row; -1 for a missing row. */
  leaves: Int32Array;
}
