import { MISSING_LABEL } from "../../data/labels.ts";
import { createInputError, option } from "../../diagnostics/diagnostic.ts";
import { clamp } from "../../math/floats.ts";
import type { Fit } from "./data.ts";
import { buildSceneLegend, type SceneLegend } from "./legend.ts";

/** The top of a merge tree. Its leaves are at x = 0, 1, 2 and so on. */
export interface DendrogramScene {
  kind: "dendrogram";
  /** From each node up to its parent. `cluster` is negative for a node with several clusters. */
  branches: { x: number; height: number; parentX: number; parentHeight: number; cluster: number }[];
  /** The row count under each leaf. */
  leafSizes: number[];
  /** The height at which the result cuts the tree. */
  cutHeight?: number;
  legend: SceneLegend;
}

export interface DendrogramSceneOptions {
  /** The number of subtrees at which the tree is truncated. The default is 40, or twice k up to 200. */
  maxLeaves?: number;
}

export function buildDendrogramScene(
  fit: Fit,
  { maxLeaves = clamp(2 * fit?.k, 40, 200) }: DendrogramSceneOptions = {},
): DendrogramScene {
  if (!fit?.tree || !fit.labels)
    throw createInputError(
      "NO_TREE",
    )`The result has no merge tree. Fit with ${option("method", "hierarchical")}.`;
  const { labels, k } = fit;
  const { left, right, heights, leaves } = fit.tree;
  const leafCount = heights.length + 1;
  const clusters = new Int32Array(2 * leafCount - 1).fill(MISSING_LABEL);
  const sizes = new Int32Array(clusters.length);
  leaves.forEach((leaf, row) => {
    if (leaf < 0) return;
    clusters[leaf] = labels[row];
    sizes[leaf]++;
  });
  for (let merge = 0; merge < heights.length; merge++) {
    const isPure = clusters[left[merge]] === clusters[right[merge]];
    clusters[leafCount + merge] = isPure ? clusters[left[merge]] : MISSING_LABEL;
    sizes[leafCount + merge] = sizes[left[merge]] + sizes[right[merge]];
  }

  const firstVisibleMerge = Math.max(leafCount - maxLeaves, 0);
  const branches: DendrogramScene["branches"] = [];
  const leafSizes: number[] = [];
  const layOutNode = (node: number): { x: number; height: number; cluster: number } => {
    const merge = node - leafCount;
    if (merge < firstVisibleMerge)
      return { x: leafSizes.push(sizes[node]) - 1, height: 0, cluster: clusters[node] };
    const children = [left[merge], right[merge]].map(layOutNode);
    const x = (children[0].x + children[1].x) / 2;
    for (const child of children) branches.push({ ...child, parentX: x, parentHeight: heights[merge] });
    return { x, height: heights[merge], cluster: clusters[node] };
  };
  layOutNode(clusters.length - 1);
  const firstCutMerge = leafCount - k;
  const cutHeight = k > 1 ? ((heights[firstCutMerge - 1] ?? 0) + heights[firstCutMerge]) / 2 : undefined;
  return { kind: "dendrogram", branches, leafSizes, cutHeight, legend: buildSceneLegend(fit) };
}
