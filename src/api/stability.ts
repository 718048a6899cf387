// Cluster-wise stability by the bootstrap (Hennig 2007). As Hennig recommends, a row that is drawn several times counts
// once, since duplicates would look like small clusters.
import type { Data, Dataset } from "../data/dataset.ts";
import { readDataset } from "../data/read-dataset.ts";
import { InputError } from "../diagnostics/diagnostic.ts";
import { computeBestJaccard } from "../evaluation/jaccard.ts";
import { findIndices, sumBy } from "../math/arrays.ts";
import { createRandom, type Random } from "../math/random.ts";
import type { ClusterOptions } from "../methods/option-types.ts";
import { CLUSTER_METHODS } from "../methods/registry.ts";
import { type MethodSelection, selectMethod } from "../methods/resolve-options.ts";
import { createIntegerSpec } from "../options/spec.ts";
import { clusterDataset } from "../pipeline/cluster-dataset.ts";

export type StabilityOptions = ClusterOptions & {
  /** The number of bootstrap refits. Default 20. */
  resamples?: number;
};

export interface Stability {
  /** The mean of `clusters`. */
  overall: number;
  /** For each cluster, its mean Jaccard similarity with the most similar cluster of a refit. NaN if it is empty. */
  clusters: number[];
  resamples: number;
  /** One sentence on which clusters are reproducible. */
  summary: string;
}

/** With 20 refits, the standard error of a similarity is about 0.05 for an unstable cluster, and less for a stable one. */
const DEFAULT_RESAMPLES = 20;
/** Hennig's threshold for a valid, stable cluster. */
const MIN_STABLE_JACCARD = 0.75;
const MAX_LISTED_CLUSTERS = 10;

/** Refits `cluster(data, options)` to bootstrap resamples, and measures how well each cluster is recovered. */
export function measureStability(data: Data, options?: StabilityOptions): Stability {
  return measureLabelStability(data, options);
}

/** As `measureStability`. `knownLabels` are those of `cluster(data, options)`, which saves one fit. */
export function measureLabelStability(
  data: Data,
  options?: StabilityOptions,
  knownLabels?: Int32Array,
): Stability {
  const commonOptions = { ...CLUSTER_METHODS.commonOptions, resamples: createIntegerSpec(1) };
  const selection = selectMethod(options, { ...CLUSTER_METHODS, commonOptions });
  const { resamples = DEFAULT_RESAMPLES, seed = 1, onProgress } = options ?? {};
  const dataset = readDataset(data, selection.options);
  const labels = knownLabels ?? clusterDataset(dataset, configureFit(selection, seed)).labels;
  const k = labels.reduce((max, label) => Math.max(max, label), -1) + 1;

  const random = createRandom(seed);
  const similarities: number[][] = [];
  for (let index = 0; index < resamples; index++) {
    onProgress?.({ stage: "refitting resamples", done: index / resamples });
    const weights = drawResampleWeights(dataset, random);
    try {
      const refit = clusterDataset(
        { ...dataset, weights, hasZeroWeights: true },
        configureFit(selection, (seed + index + 1) >>> 0),
      );
      similarities.push(computeBestJaccard(labels, k, refit.labels, refit.k, weights));
    } catch (error) {
      // A resample of very few rows may have no valid row, or fewer than the options require.
      const hasAlwaysFailed = similarities.length === 0 && index === resamples - 1;
      if (!(error instanceof InputError) || hasAlwaysFailed) throw error;
    }
  }
  onProgress?.({ stage: "done", done: 1 });

  const clusters = Array.from({ length: k }, (_, label) =>
    computeMean(similarities.map((row) => row[label])),
  );
  return {
    overall: computeMean(clusters),
    clusters,
    resamples: similarities.length,
    summary: summarizeStability(clusters),
  };
}

function configureFit(selection: MethodSelection, seed: number): MethodSelection {
  return { ...selection, options: { ...selection.options, seed, onProgress: undefined } };
}

/** Each row's weight if it is drawn at least once in n draws, and otherwise 0. */
function drawResampleWeights({ rowCount, weights }: Dataset, random: Random): Float64Array {
  const resampled = new Float64Array(rowCount);
  for (let draw = 0; draw < rowCount; draw++) {
    const row = Math.floor(random() * rowCount);
    resampled[row] = weights ? weights[row] : 1;
  }
  return resampled;
}

function computeMean(values: number[]): number {
  const finite = values.filter(Number.isFinite);
  return sumBy(finite, (value) => value) / finite.length;
}

function summarizeStability(clusters: number[]): string {
  const stable = findIndices(clusters, (similarity) => similarity >= MIN_STABLE_JACCARD);
  const unstable = findIndices(clusters, (similarity) => similarity < MIN_STABLE_JACCARD);
  const criterion = `(mean Jaccard similarity of at least ${MIN_STABLE_JACCARD} over bootstrap refits)`;
  if (stable.length === 0) return `No cluster is reproducible ${criterion}.`;
  if (unstable.length === 0)
    return `${stable.length === 1 ? "The one cluster is" : `All ${stable.length} clusters are`} reproducible ${criterion}.`;
  return `${listClusters("Cluster", stable)} reproducible ${criterion}; ${listClusters("cluster", unstable)} not.`;
}

function listClusters(noun: string, labels: number[]): string {
  if (labels.length === 1) return `${noun} ${labels[0]} is`;
  if (labels.length > MAX_LISTED_CLUSTERS) return `${labels.length} clusters are`;
  return `${noun}s ${labels.slice(0, -1).join(", ")} and ${labels.at(-1)} are`;
}
