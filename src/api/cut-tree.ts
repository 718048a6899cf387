import { MISSING_LABEL } from "../data/labels.ts";
import { createInputError, option, value } from "../diagnostics/diagnostic.ts";
import { findFirstIndex } from "../math/arrays.ts";
import type { ClusterTree } from "../models/cluster-tree.ts";
import { cutMergeTree } from "../neighbors/merge-tree.ts";
import { createIntegerSpec, createNumberSpec } from "../options/spec.ts";
import { validateOptions } from "../options/validate.ts";

/** A number of clusters, or the largest height of a merge that is kept. */
export type CutTreeOptions = { k: number; height?: undefined } | { height: number; k?: undefined };

/**
 * Each row's cluster in another cut of a `hierarchical` result's tree, or -1 for a missing row. Clusters are numbered
 * in the order of their first rows. There are never more clusters than leaves.
 *
 * @example
 * const { tree } = cluster(rows, { method: "hierarchical", k: 2 });
 * cutTree(tree, { k: 5 });
 */
export function cutTree(tree: ClusterTree | undefined, options: CutTreeOptions): Int32Array {
  const rules = { k: createIntegerSpec(1), height: createNumberSpec(undefined) };
  const { k, height } = validateOptions<Partial<CutTreeOptions>>(rules, options, "{ k: 3 }");
  if (!tree?.leaves || !tree.heights) {
    throw createInputError(
      "INVALID_TREE",
    )`tree must be the field tree of a result of ${option("method", "hierarchical")}; received ${value(tree)}.`;
  }
  if ((k === undefined) === (height === undefined))
    throw createInputError(
      "INVALID_OPTION",
    )`Exactly one of ${option("k")} and ${option("height")} must be set.`;
  const { heights, leaves } = tree;
  const leafLabels = cutMergeTree(
    tree,
    k ?? heights.length + 1 - findFirstIndex(heights.length, (merge) => heights[merge] > Number(height)),
  );
  const labels = new Int32Array(leafLabels.length).fill(-1);
  let count = 0;
  return Int32Array.from(leaves, (leaf) => {
    if (leaf < 0) return MISSING_LABEL;
    if (labels[leafLabels[leaf]] < 0) labels[leafLabels[leaf]] = count++;
    return labels[leafLabels[leaf]];
  });
}
