import type { Evaluation } from "../evaluation/evaluate.ts";
import type { MeanTest } from "../evaluation/mean-tests.ts";
import type { CommonOptions } from "../options/fit-options.ts";

/** How the groups are drawn: "bands" is uniform around each center, and "normal" is normal. */
export type Design = "bands" | "normal";

/** The paper's three methods. Its k-means is Lloyd's algorithm from random rows. */
export type StudyMethod = "kmeans" | "normal" | "uniform";

/** The resolved options of a study. */
export interface StudySettings {
  /** The numbers of values in a group; each is studied in turn. Default 20, 50 and 200. */
  sizes: number[];
  /** The groups' true means, ascending. Default 20, 40 and 60. */
  centers: number[];
  /** The sd of a normal group. Default 6. */
  spread: number;
  /** The width of a band. Default 20, or in proportion to a given `spread`. */
  width: number;
  /** Default 1. */
  seed: number;
  /** The number of replications for each design and size. Default 1000. */
  repeats: number;
}

/** The options of `simulate`. */
export type SimulateOptions = Partial<StudySettings & Pick<CommonOptions, "onProgress">>;

/** One method on one sample. */
export interface SampleFit {
  method: StudyMethod;
  cuts: number[];
  /** As in the paper's Tables 1 to 3. The true classes are 0, 1, 2 and so on. */
  evaluation: Evaluation;
  /** Each cluster's mean against its group's center, as in Table 4. */
  tests: MeanTest[];
}

/** The first replication of one design and size, in full. */
export interface Sample {
  design: Design;
  size: number;
  /** Ordered by group: value i belongs to group `Math.floor(i / size)`. */
  values: number[];
  fits: SampleFit[];
}

/** One method's overlap over all replications of one design and size, as fractions from 0 to 1. */
export interface OverlapSummary {
  design: Design;
  size: number;
  method: StudyMethod;
  mean: number;
  /** The central 95% of the replications lie from `low` to `high`. */
  low: number;
  high: number;
  /** The paper's figure, where it has one for this size and these groups. */
  published?: number;
}

/** The result of `simulate`. Both lists are ordered by design, then by size. */
export interface Study {
  settings: StudySettings;
  samples: Sample[];
  overlaps: OverlapSummary[];
}
