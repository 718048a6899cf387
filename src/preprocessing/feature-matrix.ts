import type { Dataset } from "../data/dataset.ts";
import type { Metric } from "../options/fit-options.ts";
import type { FeatureScaling } from "./feature-scaling.ts";
import type { PreprocessingStep } from "./step.ts";

/** Preprocessed rows in memory, with their scaling. kernels/row-blocks.ts reads them in scaled coordinates. */
export interface FeatureMatrix extends FeatureScaling {
  data: Dataset;
  /** The indices of the rows that are complete and have positive weight. Absent if that is every row. */
  validRows?: Int32Array;
  /** The steps that produce `data` from the raw columns. */
  steps: readonly PreprocessingStep[];
  /** Under "cosine" and "haversine", the rows of `data` are unit vectors. */
  metric: Metric;
  /** The indices of the columns of `data` whose transform is "auto", for a method with the tag `selectsTransforms`. */
  autoTransformColumns: readonly number[];
  /** Whether `data` is a sample of a larger table. */
  isSample: boolean;
}
