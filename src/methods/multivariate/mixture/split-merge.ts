// Split-and-merge proposals, which escape local optima (Ueda et al., 2000).

import { applyMerge, rankMerges } from "./agglomerate.ts";
import { computeDenseMoments, type MixtureFit } from "./em.ts";
import { type ClusterMoments, computeClusterMoments, groupRowsByComponent } from "./moments.ts";
import type { DenseSample } from "./rows.ts";
import { findSplit } from "./split.ts";

/** The number of splits that are combined with merges. */
const MAX_SPLIT_CANDIDATES = 4;

/** Partitions one split or merge from the fit's, with `minK` to `maxK` clusters, by descending estimated gain. */
export function proposeSplitMerges(
  rows: DenseSample,
  fit: MixtureFit,
  minK: number,
  maxK: number,
): ClusterMoments[][] {
  const clusters = computeDenseMoments(rows, fit);
  const splits = groupRowsByComponent(fit.components, rows.source)
    .flatMap((members, index) => {
      const split = findSplit(rows, members);
      return split
        ? [{ index, gain: split.gain, halves: computeClusterMoments(rows.points, split.members, true) }]
        : [];
    })
    .sort((a, b) => b.gain - a.gain)
    .slice(0, MAX_SPLIT_CANDIDATES);
  const merges = rankMerges(clusters, rows.varianceFloors);

  const proposals = splits.flatMap(({ index, gain, halves }) => {
    const divided = [...clusters.with(index, halves[0]), halves[1]];
    const unrelatedMerges = merges.filter(({ first, second }) => first !== index && second !== index);
    // If one component spans two clusters, one of its halves belongs to a neighboring component.
    const isHalf = (j: number): boolean => j === index || j === clusters.length;
    const transfer = rankMerges(divided, rows.varianceFloors).find(
      ({ first, second }) => isHalf(first) !== isHalf(second),
    );
    return [...unrelatedMerges.slice(0, MAX_SPLIT_CANDIDATES / 2), ...(transfer ? [transfer] : [])].map(
      (merge) => ({
        netGain: gain - merge.loss,
        clusters: applyMerge(divided, merge),
      }),
    );
  });
  const splitOnly = splits
    .slice(0, 1)
    .map(({ index, halves }) => [...clusters.with(index, halves[0]), halves[1]]);
  const mergeOnly = merges.slice(0, 1).map((merge) => applyMerge(clusters, merge));
  return [
    ...mergeOnly,
    ...splitOnly,
    ...proposals.sort((a, b) => b.netGain - a.netGain).map((proposal) => proposal.clusters),
  ].filter(({ length }) => length >= minK && length <= maxK);
}
