import type { Dataset } from "../data/dataset.ts";
import { createDiagnostic, type Diagnostic, formatQuantity, option } from "../diagnostics/diagnostic.ts";
import { findFirstIndex, findIndices, sumBy } from "../math/arrays.ts";
import { interpolate } from "../math/floats.ts";
import { getClassEdges, getSampleSd, type IntervalStatistics } from "../math/interval-statistics.ts";
import { computePooledSd, fitDensities } from "../methods/univariate/class-densities.ts";
import type { UnivariateFit } from "../methods/univariate/cut-fit.ts";
import type { ColumnClustering } from "../models/clustering.ts";
import type { CutsModel } from "../models/fields.ts";
import { createModelHeader } from "../models/header.ts";
import type { FitOptions } from "../options/fit-options.ts";
import { requestClasses, requestFinalClasses } from "../passes/class-statistics.ts";
import type { ColumnStatistics, PassBudget, PassGenerator } from "../passes/request.ts";
import { type FoundCuts, finalizeCuts, findCuts } from "./find-cuts.ts";
import { roundToSignificantDigits } from "./round-cuts.ts";
import { diagnoseSentinels } from "./sentinels.ts";
import { attachTraining } from "./summarize-training.ts";

/** A univariate result, without the fields that only the backend knows. */
export type UnivariateResult = Omit<ColumnClustering, "labels" | "missing"> & { model: CutsModel };

/** The column that the passes read. */
export interface ColumnSource {
  budget: PassBudget;
  isWeighted: boolean;
  /** The column itself, if it is in memory. */
  data?: Dataset;
  /** The name of a column that is not in memory. */
  name?: string;
  /** Whether the values are positions along an axis. */
  isProjection?: boolean;
}

interface FinalCuts {
  cuts: number[];
  classes: IntervalStatistics[];
  /** With the option `significantDigits`. */
  movedRows?: number;
}

const MAX_LISTED_CLASSES = 10;

/** Runs a univariate method and builds its result, whose classes are those of the last `final` pass. */
export function* fitUnivariate(
  fitCuts: UnivariateFit,
  options: FitOptions,
  source: ColumnSource,
): PassGenerator<UnivariateResult> {
  const { closed, missingValues, significantDigits } = options;
  const { data, isProjection } = source;
  const found = yield* findCuts(fitCuts, options, source.budget);
  const final = yield* finalizeCuts(found, options);
  const { cuts, classes, movedRows }: FinalCuts = significantDigits
    ? yield* moveCuts(
        found.whole,
        final.cuts,
        roundToSignificantDigits(final.cuts, significantDigits, options),
        options,
      )
    : final;
  const {
    cuts: _cuts,
    cutTolerance,
    classes: _classes,
    assess,
    diagnostics = [],
    densities: densityFit = "normal",
    ...details
  } = found.fit;
  // The values that trimming excluded from the cuts are excluded from the densities too.
  const fittedClasses = found.fitted.partial
    ? yield* requestClasses(found.fitted, getClassEdges(cuts, closed))
    : classes;
  const densities = Array.isArray(densityFit) ? densityFit : fitDensities(densityFit, fittedClasses);
  const { diagnostics: assessment = [], ...scores } =
    assess && !isProjection ? yield* assess(fittedClasses) : {};
  const method = details.method ?? options.fallbackMethod ?? options.method;
  const k = classes.length;

  const model: CutsModel = {
    ...createModelHeader(method, k, source.name === undefined ? undefined : [source.name]),
    ...(missingValues && { missingValues: Array.from(missingValues) }),
    ...data?.schema,
    kind: "cuts",
    cuts: [...cuts],
    closed,
    ...(densities && { densities }),
  };
  if (!isProjection) {
    const clusters = classes.map(({ count, weight, mean, sd }) => ({
      count,
      weight,
      means: [mean],
      sds: [sd],
    }));
    attachTraining(model, data, clusters);
  }

  const allDiagnostics = [
    ...(data ? diagnoseSentinels(data, [found.whole]) : []),
    ...diagnostics,
    ...diagnoseFoundCuts(found),
    ...assessment,
    ...diagnoseMovedRows(movedRows, options),
    ...diagnoseEmptyClasses(classes),
  ];
  if (
    k < options.minK &&
    !options.isKDefault &&
    !allDiagnostics.some(({ code }) => code === "K_REDUCED" || code === "CONSTANT_DATA")
  ) {
    allDiagnostics.push(
      createDiagnostic(
        "K_REDUCED",
      )`${option("method", method)} gives ${k} ${k === 1 ? "class" : "classes"} on this data, fewer than ${option("k", options.minK)}.`,
    );
  }
  return {
    method,
    k,
    cuts,
    ...summarizeClasses(classes, source.isWeighted),
    ...details,
    ...scores,
    ...(movedRows !== undefined && { movedRows }),
    noise: 0,
    notes: allDiagnostics.map(({ message }) => message),
    diagnostics: allDiagnostics,
    model,
  };
}

/** The classes under `cuts`, and the number of rows whose class differs from that under `previousCuts`. */
function* moveCuts(
  whole: ColumnStatistics,
  previousCuts: number[],
  cuts: number[],
  { closed }: FitOptions,
): PassGenerator<FinalCuts> {
  const [previousEdges, edges] = [getClassEdges(previousCuts, closed), getClassEdges(cuts, closed)];
  const intervals = yield* requestClasses(
    whole,
    [...new Set([...previousEdges, ...edges])].sort((a, b) => a - b),
  );
  const findClass = (list: number[], value: number): number =>
    findFirstIndex(list.length, (index) => list[index] > value);
  const movedRows = sumBy(intervals, ({ count, min }) =>
    findClass(previousEdges, min) === findClass(edges, min) ? 0 : count,
  );
  return { cuts, classes: yield* requestFinalClasses(whole, edges), movedRows };
}

type ClassFields = Pick<
  ColumnClustering,
  "sizes" | "weights" | "centers" | "sds" | "ranges" | "withinSS" | "explained"
>;

function summarizeClasses(classes: IntervalStatistics[], isWeighted: boolean): ClassFields {
  const nonEmpty = classes.filter(({ weight }) => weight > 0);
  return {
    sizes: classes.map(({ count }) => count),
    ...(isWeighted && { weights: classes.map(({ weight }) => weight) }),
    centers: classes.map(({ mean }) => mean),
    sds: classes.map((statistics) => (statistics.weight > 0 ? getSampleSd(statistics) : Number.NaN)),
    ranges: classes.map(({ count, min, max }) => (count > 0 ? [min, max] : [Number.NaN, Number.NaN])),
    withinSS: sumBy(nonEmpty, ({ weight, sd }) => weight * sd * sd),
    explained: computeExplainedVariance(nonEmpty),
  };
}

/** Works with standard deviations, since the sums of squares may overflow or underflow. */
function computeExplainedVariance(classes: IntervalStatistics[]): number {
  let grandMean = classes[0].mean;
  let totalWeight = 0;
  for (const { weight, mean } of classes) {
    totalWeight += weight;
    grandMean = interpolate(grandMean, mean, weight / totalWeight);
  }
  const halfBetweenSd = Math.hypot(
    ...classes.map(({ mean, weight }) => (mean / 2 - grandMean / 2) * Math.sqrt(weight / totalWeight)),
  );
  return halfBetweenSd > 0 ? 1 / (1 + (computePooledSd(classes) / 2 / halfBetweenSd) ** 2) : 0;
}

function diagnoseFoundCuts({ fit: { cuts }, fitted, isConstant, duplicateCount }: FoundCuts): Diagnostic[] {
  const subject = fitted.partial ? "every value left after trimming" : "every value";
  if (isConstant)
    return [createDiagnostic("CONSTANT_DATA")`There is one class, because ${subject} is ${fitted.min}.`];
  if (!duplicateCount) return [];
  const k = cuts.length + 1;
  return [
    createDiagnostic(
      "K_REDUCED",
    )`${option("k")} was reduced from ${k + duplicateCount} to ${k}, because some cuts coincide.`,
  ];
}

function diagnoseMovedRows(
  movedRows: number | undefined,
  { significantDigits = 0 }: FitOptions,
): Diagnostic[] {
  if (!movedRows) return [];
  return [
    createDiagnostic(
      "ROWS_MOVED",
    )`Rounding the cuts to ${formatQuantity(significantDigits, "significant digit")} moved ${formatQuantity(movedRows, "row")} to another class.`,
  ];
}

function diagnoseEmptyClasses(classes: IntervalStatistics[]): Diagnostic[] {
  const empty = findIndices(classes, ({ count }) => count === 0);
  if (empty.length === 0) return [];
  const remainder = empty.length - MAX_LISTED_CLASSES;
  const listed = `${empty.slice(0, MAX_LISTED_CLASSES).join(", ")}${remainder > 0 ? ` and ${remainder} more` : ""}`;
  return [
    createDiagnostic(
      "EMPTY_CLASSES",
    )`${empty.length === 1 ? `Class ${listed} is` : `Classes ${listed} are`} empty.`,
  ];
}
