import type { IntervalStatistics, ValueRange } from "../../math/interval-statistics.ts";
import type { Clustering } from "../../models/clustering.ts";
import type { Density } from "../../models/fields.ts";
import type { FitOptions } from "../../options/fit-options.ts";
import type { ColumnStatistics, PassGenerator } from "../../passes/request.ts";

/** A univariate method. It is only called with at least two distinct values. */
export type UnivariateFit<Options = object> = (
  column: ColumnStatistics,
  options: FitOptions<Options>,
) => PassGenerator<CutFit>;

/** The result of a univariate method. The pipeline does the rest: labels, sizes, rounding and the model. */
export interface CutFit
  extends Partial<
    Pick<Clustering, "method" | "diagnostics" | "parameters" | "logLikelihood" | "bic" | "candidates">
  > {
  /** Scores the fit, given the final classes of the fitted range. `breaks` and fits along an axis skip it. */
  assess?: (
    classes: IntervalStatistics[],
  ) => PassGenerator<Partial<Pick<Clustering, "logLikelihood" | "bic" | "diagnostics">>>;
  /** Ascending. */
  cuts: number[];
  /** The rounding error bound of a cut. A value within it counts as equal to the cut. */
  cutTolerance?: (cut: number) => number;
  /** The classes, where the method has measured them anyway. They can save a pass. */
  classes?: IntervalStatistics[];
  /** The densities behind `probabilities`: the method's own, or what to fit to the classes. By default "normal". */
  densities?: Density[] | DensityFit;
}

/** A family to fit to each class; normals with one "shared" variance; or none, so that a row's class is "certain". */
export type DensityFit = Density["family"] | "shared" | "certain";

const RELATIVE_ROUNDING_ERROR = 8 * Number.EPSILON;

/** The rounding error bound of a formula that adds and multiplies terms of these magnitudes. */
export function createLinearTolerance(...terms: number[]): (cut: number) => number {
  const largest = Math.max(...terms.map(Math.abs));
  return (cut) => RELATIVE_ROUNDING_ERROR * Math.max(largest, Math.abs(cut));
}

/** The rounding error bound of a formula on the logarithms of the data. */
export function createLogTolerance({ min, max }: ValueRange): (cut: number) => number {
  const largest = Math.max(1, -Math.log(min), Math.log(max));
  return (cut) => RELATIVE_ROUNDING_ERROR * largest * cut;
}
