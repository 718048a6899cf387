// The preprocessing steps that a model stores. Each maps a list of columns to another; `column` indexes its input.
import type * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";

/**
 * The logarithm, extended to all numbers. With u = |x| / `threshold`, the result is sign(x) * u for u < 1, and
 * sign(x) * (1 + ln u) otherwise.
 */
export interface LogStep {
  type: "log";
  column: number;
  threshold: number;
}

/** Linear interpolation from the ascending `knots` to `ranks`. It is constant below the first and above the last knot. */
export interface RankStep {
  type: "rank";
  column: number;
  knots: number[];
  ranks: number[];
}

/**
 * Replaces a column of categories with one column for each of `categories`: `scale` where the cell's text equals the
 * category, and 0 otherwise. A rare or unseen category is 0 in all of them; a missing cell is missing in all.
 */
export interface OneHotStep {
  type: "oneHot";
  column: number;
  categories: string[];
  scale: number;
}

/**
 * Fills a row's missing cells from the nearest prototype, and from the first on a tie. The distance is the sum of
 * ((x - prototype[j]) * factors[j])² over the cells that are present. A row with no cell stays missing.
 */
export interface ImputeStep {
  type: "impute";
  prototypes: number[][];
  factors: number[];
}

/** Divides each row by its Euclidean norm. A row of zeros is missing. */
export interface NormalizeStep {
  type: "normalize";
}

/**
 * Maps longitude and latitude in degrees to (cos lat * cos lon, cos lat * sin lon, sin lat). A row with
 * |latitude| > 90 is missing.
 */
export interface SphericalStep {
  type: "spherical";
  /** The other of the two columns is the longitude. */
  latitudeColumn: 0 | 1;
}

export type PreprocessingStep = LogStep | RankStep | OneHotStep | ImputeStep | NormalizeStep | SphericalStep;

/** All that is specific to one type of step. */
export interface StepKind<Step> {
  /** The schemas of its fields, beside `type`. */
  createSchema(): v.ObjectEntries;
  /** The number of output columns; undefined if the step is inconsistent with `inputCount` columns. */
  getOutputCount(step: Step, inputCount: number): number | undefined;
  /** The output columns. Unchanged columns are shared with `data`. */
  apply(step: Step, data: Dataset): Dataset;
}
