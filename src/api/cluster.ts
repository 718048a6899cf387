import type { Data, Values } from "../data/dataset.ts";
import { readDataset } from "../data/read-dataset.ts";
import type { ClusterOptions, ClusterOptionsFor, CutOptions } from "../methods/option-types.ts";
import { CLUSTER_METHODS } from "../methods/registry.ts";
import { selectMethod } from "../methods/resolve-options.ts";
import type { Clustering, ColumnClustering } from "../models/clustering.ts";
import type { InspectableModel } from "../models/registry.ts";
import { clusterDataset } from "../pipeline/cluster-dataset.ts";

/** A point whose column count is known only at run time. It can be used as a number or as a list without a cast. */
type UnknownPoint = number & number[];

/**
 * Splits one column, or many, into k clusters. With no options it finds the distribution that the data
 * supports best, and the number of clusters.
 *
 * @example
 * const fit = cluster([1, 2, 3, 10, 11, 12, 30, 31], { k: 3, method: "kmeans" });
 * fit.labels; // Int32Array [0, 0, 0, 1, 1, 1, 2, 2]
 * fit.cuts; // [6.5, 20.75]
 */
export function cluster(
  data: Values,
  options?: CutOptions,
): Clustering<number, InspectableModel> & ColumnClustering;
export function cluster<Input extends Data, Name extends string = string>(
  data: Input,
  options?: ClusterOptionsFor<Input, Name>,
): Clustering<UnknownPoint, InspectableModel>;
export function cluster(data: Data, options?: ClusterOptions): Clustering {
  const selection = selectMethod(options, CLUSTER_METHODS);
  const fit = clusterDataset(readDataset(data, selection.options), selection);
  selection.options.onProgress?.({ stage: "done", done: 1 });
  return fit;
}
