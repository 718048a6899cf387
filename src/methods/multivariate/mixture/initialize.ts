// Initial partitions. EM finds only a local optimum, so their diversity determines the quality of the fit.
import { searchKMeans } from "../kmeans/search.ts";
import { agglomerateClusters } from "./agglomerate.ts";
import { excludeBackgroundRows } from "./background.ts";
import { type ClusterMoments, computeClusterMoments, groupRowsByLabel } from "./moments.ts";
import { MAX_FULL_RANK_FEATURES, type MixtureSearch } from "./plan.ts";
import { createDivisivePartitioner } from "./split.ts";

/** Up to `count` partitions into `k` clusters, the k-means partition first. Call it with ascending `k`. */
export type Initializer = (k: number, count: number) => ClusterMoments[][];

/** Splitting and merging are cubic in the feature count, and merging is cubic in the leaf count. */
export const MAX_SPLIT_MERGE_FEATURES = 64;
const MAX_AGGLOMERATION_LEAVES = 160;
/** The `effort` of the first k-means search. */
const KMEANS_EFFORT = 0.3;

export function createInitializer({ rows, minK, maxK, listModels, random }: MixtureSearch): Initializer {
  const initialRows = excludeBackgroundRows(rows);
  const { points, varianceFloors } = initialRows;
  const partitionByKMeans = (k: number, effort: number, isDense: boolean): ClusterMoments[] => {
    const partition = searchKMeans(points, k, random, effort);
    const members = groupRowsByLabel(partition.labels, partition.k).filter(({ length }) => length > 0);
    return computeClusterMoments(points, members, isDense);
  };
  const partitionBySplitting = createDivisivePartitioner(initialRows);
  const leafCount = Math.min(3 * maxK + 12, Math.ceil(points.rowCount / 4), MAX_AGGLOMERATION_LEAVES);
  let levels: ClusterMoments[][] | undefined;
  const partitionByMerging = (k: number): ClusterMoments[] | undefined => {
    if (k >= leafCount) return undefined;
    levels ??= agglomerateClusters(partitionByKMeans(leafCount, 0, true), varianceFloors);
    return levels[k];
  };

  return (k, count) => {
    const isDense = listModels(k).some((covarianceModel) => covarianceModel.isDense);
    const strategies =
      points.columnCount <= (isDense ? MAX_SPLIT_MERGE_FEATURES : MAX_FULL_RANK_FEATURES)
        ? [partitionByMerging, partitionBySplitting]
        : [];
    const starts = [partitionByKMeans(k, KMEANS_EFFORT / (maxK - minK + 1), isDense)];
    for (let index = 0; index < count - 1 && k > 1; index++)
      starts.push(strategies[index]?.(k) ?? partitionByKMeans(k, 0, isDense));
    return starts;
  };
}
