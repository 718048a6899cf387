import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import type { Random } from "../math/random.ts";
import type { Clustering } from "../models/clustering.ts";
import type { ModelParameters } from "../models/registry.ts";
import { CUT_OPTIONS } from "../options/common.ts";
import type { CutPlacementOptions, FitOptions, Metric } from "../options/fit-options.ts";
import type { OptionSpecs, OptionValues } from "../options/spec.ts";
import type { ClusterSummary } from "../passes/cluster-summary.ts";
import type { BackendGenerator } from "../passes/multivariate.ts";
import type { FeatureMatrix } from "../preprocessing/feature-matrix.ts";
import type { FeatureScaling } from "../preprocessing/feature-scaling.ts";
import type { UnivariateFit } from "./univariate/cut-fit.ts";

/** A clustering method. One without `univariate` runs its multivariate variant on one column too. */
export interface Method {
  /** What it does, in a few words, for help texts and menus. */
  description: string;
  univariate?: Variant & { fit: UnivariateFit<never> };
  multivariate?: Variant & (MultivariateSteps<never> | { fitAlongAxis: UnivariateFit<never> });
}

/** A method that cuts one column. */
export interface UnivariateMethod<Options = object> {
  description: string;
  univariate: UnivariateVariant<Options>;
}

/** A method that has only a multivariate variant. */
export interface MultivariateMethod<Options = object> {
  description: string;
  multivariate: MultivariateVariant<Options>;
}

/** What every variant of a method declares. */
export interface Variant<Options = object> {
  /** Its own options, beside the common ones. */
  options: OptionSpecs<Options>;
  tags: MethodTags;
}

export interface UnivariateVariant<Options = object> extends Variant<Options> {
  fit: UnivariateFit<Options>;
}

export interface MultivariateVariant<Options = object> extends Variant<Options>, MultivariateSteps<Options> {}

interface MultivariateSteps<Options> {
  fit: MultivariateFit<Options>;
  refine?: Refine;
}

/** The properties of a variant that the pipeline, the interfaces and the common tests read. */
export interface MethodTags {
  /**
   * "fixed": returns k clusters. "approximate": about k. "selectable": selects k in a range, unless k is given.
   * "optional": takes one k, or else infers it. "inferred": rejects k. A method that infers k gets `minK` 1 and `k` = `MAX_K`.
   */
  clusterCount: "fixed" | "approximate" | "selectable" | "optional" | "inferred";
  /** The k of a "fixed" or "approximate" method if none is given. Default 5. */
  defaultK?: number;
  /** The upper end of the range that `k: "auto"` searches. Default 9. */
  maxAutoK?: number;
  /** The default of the option `standardize`. Default: true on several columns. */
  standardize?: boolean;
  /** Whether labels can be `NOISE_LABEL` with default options. */
  emitsNoise?: boolean;
  /** Whether the result has the algorithm's own labels, which `predict` only approximates. */
  hasExactLabels?: boolean;
  /** Whether the method selects its own transforms, so that `transform` defaults to "auto". */
  selectsTransforms?: boolean;
  /** Whether the method fits densities, which a column with a few distinct values would dominate. */
  requiresContinuousFeatures?: boolean;
  /** How it runs in a database: on all rows, or on a sample. Absent: it does not. */
  sql?: "exact" | "sampled";
  /** The metrics that it accepts beside "euclidean". */
  metrics?: readonly Metric[];
  maxColumns?: number;
  /** Whether adding a constant to the data can change a label, as it does under a logarithm. */
  dependsOnOrigin?: boolean;
  /** Whether multiplying the data by a factor that is not a power of 10 can change a label. */
  dependsOnDecimalUnit?: boolean;
  /** Whether its first request is the mean and sd, which SQL then computes in its first scan. */
  startsFromMoments?: boolean;
  /** `compare` skips the method above this row count, unless it is requested by name. */
  maxRowsInCompare?: number;
}

/** Fits a model to features that are not all constant. The pipeline labels, orders and summarizes. */
export type MultivariateFit<Options = object> = (
  features: FeatureMatrix,
  options: FitOptions<Options>,
  context: FitContext,
) => ModelFit;

export interface FitContext {
  /** Seeded with the option `seed`. */
  random: Random;
  /** `fraction` is the part of the method's work that is complete, from 0 to 1. A decrease is ignored. */
  reportProgress(stage: string, fraction: number): void;
  /** The pipeline adds K_REDUCED and K_AT_LIMIT itself, unless the method has added one with that code. */
  addDiagnostic(diagnostic: Diagnostic): void;
}

/** The result fields that a method supplies. `method` is for one that delegates, as `auto` does. */
export type FitDetails = Partial<
  Pick<
    Clustering,
    | "method"
    | "cuts"
    | "axis"
    | "hyperplanes"
    | "parameters"
    | "logLikelihood"
    | "bic"
    | "candidates"
    | "strengths"
    | "tree"
    | "agreement"
  >
>;

export interface ModelFit extends FitDetails {
  /** Its clusters may be in any order, and may be empty. */
  model: ModelParameters;
  /** The features that `model` reads, if the method derived others from those it received. */
  features?: FeatureMatrix;
  /** The label of every row of `features.data`, which saves a pass. Required with the tag `hasExactLabels`. */
  labels?: Int32Array;
  /** Whether no row ties between clusters, so that renumbering them needs no second labeling pass. */
  isOrderInvariant?: boolean;
  /** The parameter count in `bic`. With it, the likelihood of a fit to a sample is recomputed on all rows. */
  parameterCount?: number;
}

/** Passes over all rows that follow a fit to a sample, or a fit under a metric other than "euclidean". */
export type Refine = (
  fit: ModelFit,
  source: RefinementSource,
  context: FitContext,
) => BackendGenerator<ModelFit>;

export interface RefinementSource {
  /** The scaling of all rows. */
  scaling: FeatureScaling;
  /** Whether the features are unit vectors. */
  isSpherical: boolean;
  /** Labels all rows with `model`, and summarizes the features of each cluster before scaling. */
  summarizeClusters(model: ModelParameters): BackendGenerator<ClusterSummary[]>;
}

/** A method that cuts one column. It gets `CUT_OPTIONS` beside `options`, and by default a fixed k and exact SQL. */
export function createCutMethod<Specs extends OptionSpecs = Record<never, never>>(
  description: string,
  fit: UnivariateFit<NoInfer<OptionValues<Specs>>>,
  options?: Specs,
  tags?: Partial<MethodTags>,
): UnivariateMethod<CutPlacementOptions & OptionValues<Specs>> {
  return {
    description,
    univariate: {
      fit,
      options: { ...CUT_OPTIONS, ...options } as OptionSpecs<CutPlacementOptions & OptionValues<Specs>>,
      tags: { clusterCount: "fixed", sql: "exact", ...tags },
    },
  };
}

/** A context for a nested fit, whose progress covers `start` to `end` of the parent's. */
export function createChildContext(parent: FitContext, start: number, end: number): FitContext {
  return {
    ...parent,
    reportProgress: (stage, fraction) => parent.reportProgress(stage, start + fraction * (end - start)),
  };
}
