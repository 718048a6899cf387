import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { ClusterTree } from "./cluster-tree.ts";
import type { Model } from "./registry.ts";

/** One model that a search compared. */
export interface Candidate {
  /** A stable identifier of the model family, such as "antimode-partition". */
  id?: string;
  /** What it assumes, in a few words, such as "normal mixture, free variances". */
  name: string;
  method: string;
  k: number;
  logLikelihood: number;
  /** -2 log-likelihood + parameters * log n: the lower, the better. */
  bic: number;
  /** Whether it became the result. */
  chosen: boolean;
}

/** The rows x for which `normal` · x = `offset`, in the data's own units. */
export interface Hyperplane {
  normal: number[];
  offset: number;
}

/** The result of every method. `Point` is a number for one column, and a list of numbers for many. */
export interface Clustering<Point extends number | number[] = number | number[], Fitted = Model> {
  /** The method that was used, after `auto`. */
  method: string;
  /** The number of clusters, after any search or reduction. */
  k: number;
  /** Each row's cluster, in input order; `MISSING_LABEL` (-1) for a missing row, and `NOISE_LABEL` (-2) for noise. */
  labels: Int32Array;
  /** The number of rows in each cluster. */
  sizes: number[];
  /** Each cluster's total weight, where the rows have weights. */
  weights?: number[];
  /** Each cluster's mean, in the data's units; NaN for an empty one. */
  centers: Point[];
  /** Each cluster's standard deviation (with n - 1), in the data's units. */
  sds: Point[];
  /** For each column of categories, each cluster's most frequent one. `centers` and `sds` are NaN in such a column. */
  modes?: Record<string, (string | null)[]>;
  /** For one column, each cluster's minimum and maximum. */
  ranges?: [number, number][];
  /** The k - 1 ascending thresholds, for one column or an axis. */
  cuts?: number[];
  /** The unit direction that was cut: a row's position is `axis` · row, in the data's units. */
  axis?: number[];
  /** The boundaries between adjacent clusters along the axis. */
  hyperplanes?: Hyperplane[];
  /** The within-cluster sum of squares, in standardized units where those were used. */
  withinSS: number;
  /** The fraction of the variance that the clusters explain: 1 - withinSS / totalSS. */
  explained: number;
  /** The parameters of the distribution that was cut, by name. */
  parameters?: Record<string, number>;
  /** In the same units as `withinSS`, where the method has one. */
  logLikelihood?: number;
  /** -2 log-likelihood + parameters * log n: the lower, the better. */
  bic?: number;
  /** The models that a search compared, best first. */
  candidates?: Candidate[];
  /** How firmly each row belongs to its cluster, from 0 to 1, if the method measures it. */
  strengths?: Float64Array;
  /** The merges of a hierarchical method. */
  tree?: ClusterTree;
  /** The fraction of rows on which `predict` reproduces `labels`, for a method whose model approximates them. */
  agreement?: number;
  /** The number of rows that `significantDigits` moved to another class. */
  movedRows?: number;
  /** The number of rows labeled `NOISE_LABEL`. They are counted in neither `sizes` nor `missing`. */
  noise: number;
  /** The number of missing rows. */
  missing: number;
  /** Warnings and explanations, as sentences. */
  notes: string[];
  /** The code and message of each of `notes`. */
  diagnostics: Diagnostic[];
  /** Plain JSON: all that `predict`, `probabilities` and `toSQL` need. */
  model: Fitted;
}

/** The result of a method that cuts one column. */
export interface ColumnClustering extends Clustering<number> {
  cuts: number[];
  ranges: [number, number][];
}
