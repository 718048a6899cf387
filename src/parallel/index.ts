import type { Data, Dataset, Values } from "../data/dataset.ts";
import { readDataset } from "../data/read-dataset.ts";
import { copyToSharedMemory } from "../kernels/block-tasks.ts";
import type { ClusterOptions, CutOptions } from "../methods/option-types.ts";
import { CLUSTER_METHODS } from "../methods/registry.ts";
import { type MethodSelection, selectMethod } from "../methods/resolve-options.ts";
import type { Clustering, ColumnClustering } from "../models/clustering.ts";
import { createIntegerSpec, createRule, type OptionSpecs } from "../options/spec.ts";
import { clusterDataset } from "../pipeline/cluster-dataset.ts";
import { runInPool } from "./pool.ts";
import { canShareMemory, canStartThreads } from "./threads.ts";

export interface ParallelOptions {
  /** Aborting it stops the fit, and rejects the promise with its reason. */
  signal?: AbortSignal;
  /** The maximum number of threads. Default: the number of cores, up to 8. */
  threads?: number;
}

const PARALLEL_OPTIONS: OptionSpecs<ParallelOptions> = {
  signal: { type: "custom", ...createRule("an AbortSignal", (value) => value instanceof AbortSignal) },
  threads: createIntegerSpec(1),
};

/** A pass has at most 32 blocks, and is bound by memory bandwidth on more threads than the default. */
const MAX_DEFAULT_THREADS = 8;
const MAX_THREADS = 32;
/** A fit of fewer values takes about as long as starting a worker. See "Every method, by size" in docs/performance.md. */
const MIN_UNIVARIATE_VALUES = 1_000_000;
const MIN_MULTIVARIATE_VALUES = 10_000;
/** Those sizes hold up to this k. Beyond it, the time grows in proportion. */
const TYPICAL_K = 10;

/**
 * The result of `cluster`, computed on worker threads. It is the same for any number of threads.
 *
 * @example
 * const fit = await clusterAsync(columns, { method: "kmeans", k: 8, signal: AbortSignal.timeout(5000) });
 */
export function clusterAsync(data: Values, options?: CutOptions & ParallelOptions): Promise<ColumnClustering>;
export function clusterAsync(data: Data, options?: ClusterOptions & ParallelOptions): Promise<Clustering>;
export async function clusterAsync(
  data: Data,
  options?: ClusterOptions & ParallelOptions,
): Promise<Clustering> {
  const { signal, threads } = options ?? {};
  const commonOptions = { ...CLUSTER_METHODS.commonOptions, ...PARALLEL_OPTIONS };
  const selection = selectMethod(options, { ...CLUSTER_METHODS, commonOptions });
  signal?.throwIfAborted();
  const dataset = readDataset(data, selection.options);
  const {
    onProgress,
    weights,
    columns,
    signal: _signal,
    threads: _threads,
    ...workerOptions
  } = options ?? {};
  let fit: Clustering;
  if (needsWorker(dataset, selection)) {
    const coreCount = Math.min(globalThis.navigator?.hardwareConcurrency ?? 1, MAX_DEFAULT_THREADS);
    const threadCount = canShareMemory() ? Math.min(threads ?? coreCount, MAX_THREADS) : 1;
    const request = { dataset: copyDataset(dataset), options: structuredClone(workerOptions), threadCount };
    fit = await runInPool(request, { signal, onProgress });
  } else {
    fit = clusterDataset(dataset, selection);
    signal?.throwIfAborted();
  }
  onProgress?.({ stage: "done", done: 1 });
  return fit;
}

function needsWorker({ columns, rowCount }: Dataset, { method, options }: MethodSelection): boolean {
  // A caller's distribution is a function, which cannot be sent to a worker.
  if (typeof options.method === "object" || !canStartThreads()) return false;
  const isUnivariate = columns.length === 1 && method.univariate !== undefined;
  const kFactor = typeof options.k === "number" ? Math.max(options.k / TYPICAL_K, 1) : 1;
  return (
    rowCount * columns.length * kFactor >= (isUnivariate ? MIN_UNIVARIATE_VALUES : MIN_MULTIVARIATE_VALUES)
  );
}

/** A copy that the caller's later writes do not affect. Arrays that are already shared are not copied. */
function copyDataset(dataset: Dataset): Dataset {
  if (!canShareMemory()) return structuredClone(dataset);
  const { columns, weights } = dataset;
  return {
    ...dataset,
    columns: columns.map(copyToSharedMemory),
    weights: weights && copyToSharedMemory(weights),
  };
}
