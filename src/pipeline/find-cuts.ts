// The steps around every univariate method, in `breaks`, `cluster` and SQL alike.
import { createNoValidRowsError } from "../data/read-column.ts";
import { clamp } from "../math/floats.ts";
import {
  getClassEdges,
  getSampleSize,
  hasDistinctValues,
  type IntervalStatistics,
} from "../math/interval-statistics.ts";
import type { CutFit, UnivariateFit } from "../methods/univariate/cut-fit.ts";
import type { FitOptions } from "../options/fit-options.ts";
import { requestFinalClasses, requestSubrange, requestSummary } from "../passes/class-statistics.ts";
import { requestOrderStatistics, roundIfNearInteger } from "../passes/ranks.ts";
import type { ColumnStatistics, PassBudget, PassGenerator } from "../passes/request.ts";
import { roundCuts } from "./round-cuts.ts";

/** A method's fit, with the statistics of the whole column and of the range that the method received. */
export interface FoundCuts {
  fit: CutFit;
  whole: ColumnStatistics;
  fitted: ColumnStatistics;
  /** Whether the method was skipped, because the fitted values are all equal. */
  isConstant?: boolean;
  /** The number of cuts that were removed because they coincide. */
  duplicateCount?: number;
}

/** A cut moves by at most this fraction of the data's range, however large an offset makes the rounding error. */
const MAX_RELATIVE_TOLERANCE = 1e-9;
/** More distinct values than this near a cut are not rounding error: sentinel values have inflated the tolerance. */
const MAX_SNAP_ITERATIONS = 16;

/** Runs a method. The returned cuts are finite and strictly ascending. */
export function* findCuts(
  fitCuts: UnivariateFit,
  options: FitOptions<{ cuts?: unknown }>,
  budget: PassBudget,
): PassGenerator<FoundCuts> {
  const whole = yield* requestSummary(budget);
  if (whole.count === 0) throw createNoValidRowsError();
  const fitted = options.trim ? yield* trimTails(whole, options.trim) : whole;
  // Manual cuts hold for any data, so that several columns can share them.
  if (!hasDistinctValues(fitted) && !options.cuts)
    return { whole, fitted, fit: { cuts: [] }, isConstant: true };

  const fit = yield* fitCuts(fitted, options);
  const cleaned = fit.cuts.map((cut) => removeRoundingError(cut, getCutTolerance(cut, fit, fitted, options)));
  const cuts: number[] = [];
  for (const cut of cleaned) if (cuts.length === 0 || cut > cuts[cuts.length - 1]) cuts.push(cut);
  return { whole, fitted, fit: { ...fit, cuts }, duplicateCount: cleaned.length - cuts.length };
}

/** The final cuts and their classes. A value within the tolerance of a cut counts as equal to it; `round` is applied. */
export function* finalizeCuts(
  { fit, whole, fitted }: FoundCuts,
  options: FitOptions,
): PassGenerator<{ cuts: number[]; classes: IntervalStatistics[] }> {
  const { closed } = options;
  let { cuts } = fit;
  for (let iteration = 0; ; iteration++) {
    const classes = yield* requestFinalClasses(whole, getClassEdges(cuts, closed), fit.classes);
    const snapped = cuts.map((cut, index) => {
      const nearest = closed === "left" ? classes[index].max : classes[index + 1].min;
      const isOnCut = Math.abs(nearest - fit.cuts[index]) <= getCutTolerance(cut, fit, fitted, options);
      return isOnCut && !cuts.includes(nearest) ? nearest : cut;
    });
    if (iteration > MAX_SNAP_ITERATIONS || snapped.every((cut, index) => cut === cuts[index])) {
      return { cuts: options.round ? roundCuts(cuts, classes, options) : cuts, classes };
    }
    cuts = iteration < MAX_SNAP_ITERATIONS ? snapped : fit.cuts;
  }
}

/** The statistics of the values that remain when `fraction` of each tail is excluded. Ties stay together. */
function* trimTails(whole: ColumnStatistics, fraction: number): PassGenerator<ColumnStatistics> {
  const n = getSampleSize(whole);
  const tailCount = Math.floor(roundIfNearInteger(n * fraction));
  if (tailCount === 0) return whole;
  const [min, max] = (yield* requestOrderStatistics(whole, [
    tailCount,
    Math.max(tailCount, n - 1 - tailCount),
  ])).values;
  return yield* requestSubrange(whole, min, max);
}

function getCutTolerance(
  cut: number,
  { cutTolerance }: CutFit,
  { min, max }: ColumnStatistics,
  { center }: FitOptions,
): number {
  return cutTolerance && cut !== center
    ? Math.min(cutTolerance(cut), MAX_RELATIVE_TOLERANCE * max - MAX_RELATIVE_TOLERANCE * min)
    : 0;
}

/** Removes the rounding error from a cut such as 0.30000000000000004. */
function removeRoundingError(cut: number, tolerance: number): number {
  const finite = clamp(cut, -Number.MAX_VALUE, Number.MAX_VALUE);
  if (Math.abs(finite) <= tolerance) return 0;
  const rounded = tolerance > 0 ? Number(finite.toPrecision(12)) : finite;
  return Math.abs(rounded - finite) <= tolerance ? rounded : finite;
}
