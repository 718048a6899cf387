import type * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";

/** All that is specific to one kind of model. `data` has passed through its preprocessing steps. */
export interface ModelKind<Model> {
  /** The schemas of its own fields, beside the header and `kind`. */
  createSchema(): v.ObjectEntries;
  /** The inconsistency between fields that are each valid, such as a list of the wrong length; undefined if there is none. */
  validate(model: Model): string | undefined;
  /** The number of columns that it reads. */
  getColumnCount(model: Model): number;
  /** Each row's cluster; `MISSING_LABEL` or `NOISE_LABEL` for a row without one. */
  predictLabels(model: Model, data: Dataset): Int32Array;
  /** n rows of k, each summing to 1; 0 for noise, and NaN for a missing row. */
  predictProbabilities(model: Model, data: Dataset): Float64Array;
  /** The model whose cluster j is cluster `order[j]` of `model`; the others are dropped. Absent if the order is inherent. */
  permuteClusters?(model: Model, order: readonly number[]): Model;
}
