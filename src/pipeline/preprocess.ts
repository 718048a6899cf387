// Fits the preprocessing steps that the options request, and builds the features that a method receives.

import { computeColumnMoments, createFeatureMatrix } from "../backends/memory/feature-matrix.ts";
import type { Dataset } from "../data/dataset.ts";
import { createMissingColumnError } from "../data/source.ts";
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  option,
  value,
} from "../diagnostics/diagnostic.ts";
import { findIndices } from "../math/arrays.ts";
import { createRandom, type Random } from "../math/random.ts";
import type { MethodTags } from "../methods/method.ts";
import type { FitOptions, Metric, TransformName } from "../options/fit-options.ts";
import type { FeatureMatrix } from "../preprocessing/feature-matrix.ts";
import { findLatitudeColumn } from "../preprocessing/metric.ts";
import { fitLogStep, fitRankStep, type MonotoneStep, selectLogStep } from "../preprocessing/monotone.ts";
import { fitOneHotStep } from "../preprocessing/one-hot.ts";
import { applySteps } from "../preprocessing/registry.ts";
import type { OneHotStep, PreprocessingStep } from "../preprocessing/step.ts";
import { drawMissingCells, fitImputeStep } from "./impute.ts";

/** The data at three stages of preprocessing. They are one object where no step separates them. */
export interface PreparedData {
  /** After categories are encoded and missing cells are filled, in the data's units. */
  encoded: FeatureMatrix;
  /** After all steps. The model labels these rows. */
  features: FeatureMatrix;
  /** `features` with randomized indicators and fill values. The method fits these rows. */
  fitted: FeatureMatrix;
}

/**
 * The sd of the noise that a density method sees on each indicator, relative to its scale. Two categories are then 2 sds
 * apart, the largest distance at which their mixture has one mode, so a category alone makes no cluster.
 */
const INDICATOR_NOISE_SD = Math.SQRT1_2;

/** Fits and applies the steps for `categorical`, `impute`, `transform` and `metric`, in that order. */
export function prepareData(
  raw: Dataset,
  options: FitOptions,
  tags: MethodTags,
  diagnostics: Diagnostic[],
): PreparedData {
  const random = createRandom(options.seed + 1);
  const metric = resolveMetric(raw, options, tags, diagnostics);
  const standardize = options.standardize && metric === "euclidean";
  const createFeatures = (data: Dataset, steps: PreprocessingStep[]): FeatureMatrix => ({
    ...createFeatureMatrix(data, { standardize }),
    steps,
  });

  const oneHotSteps = fitOneHotSteps(raw, standardize);
  const incomplete = applySteps(oneHotSteps, raw);
  const imputeStep = options.impute ? fitImputeStep(incomplete, random) : undefined;
  const encoded = imputeStep
    ? createFeatures(applySteps([imputeStep], incomplete), [...oneHotSteps, imputeStep])
    : createFeatures(incomplete, oneHotSteps);

  const selectsTransforms = !!tags.selectsTransforms && metric === "euclidean";
  const transforms = resolveTransforms(incomplete, options.transform, selectsTransforms);
  const isDeferred = (name: TransformName): boolean => name === "auto" && selectsTransforms;
  const steps: PreprocessingStep[] = transforms.flatMap((name, column) =>
    isDeferred(name) ? [] : (fitTransform(incomplete, column, name) ?? []),
  );
  if (metric === "cosine") steps.push({ type: "normalize" });
  if (metric === "haversine")
    steps.push({ type: "spherical", latitudeColumn: findLatitudeColumn(raw.names) ?? 1 });
  const applyRemainingSteps = (data: Dataset): FeatureMatrix => ({
    ...(data === encoded.data && steps.length === 0
      ? encoded
      : createFeatures(applySteps(steps, data), [...encoded.steps, ...steps])),
    metric,
    autoTransformColumns: findIndices(transforms, isDeferred),
  });

  // Exact labels are those of the rows themselves, so such a method sees them unchanged.
  const isExact = tags.hasExactLabels && !tags.requiresContinuousFeatures;
  let randomized = encoded.data;
  if (imputeStep && !isExact) randomized = drawMissingCells(incomplete, randomized, imputeStep, random);
  if (oneHotSteps.length > 0 && tags.requiresContinuousFeatures)
    randomized = addIndicatorNoise(randomized, encoded, INDICATOR_NOISE_SD * oneHotSteps[0].scale, random);
  const features = applyRemainingSteps(encoded.data);
  return {
    encoded,
    features,
    fitted: randomized === encoded.data ? features : applyRemainingSteps(randomized),
  };
}

/** In descending order of column, so that no step shifts the index of the next. */
function fitOneHotSteps(data: Dataset, standardize: boolean): OneHotStep[] {
  const { categories } = data;
  if (!categories) return [];
  const numeric = standardize ? [] : data.columns.filter((_, column) => !categories[column]);
  const sds = numeric.map((column) => computeColumnMoments(column, data).sd);
  const scale = Math.hypot(...sds) / Math.sqrt(sds.length) || 1;
  return findIndices(categories, Boolean)
    .reverse()
    .map((column) => fitOneHotStep(data, column, scale));
}

function addIndicatorNoise(
  data: Dataset,
  { columns: summaries }: FeatureMatrix,
  sd: number,
  random: Random,
): Dataset {
  const columns = data.columns.map((column, index) => {
    const { isIndicator, min, max } = summaries[index];
    if (!isIndicator || min === max) return column;
    const noisy = new Float64Array(data.rowCount);
    // The Box-Muller transform.
    for (let row = 0; row < noisy.length; row++)
      noisy[row] =
        column[row] + sd * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
    return noisy;
  });
  return { ...data, columns };
}

/** The step for the transform of one column, if it needs one. */
export function fitTransform(data: Dataset, column: number, name: TransformName): MonotoneStep | undefined {
  if (name === "none") return undefined;
  return { log: fitLogStep, rank: fitRankStep, auto: selectLogStep }[name](data, column);
}

/** The transform of each column. An indicator has none. */
export function resolveTransforms(
  data: Dataset,
  transform: FitOptions["transform"],
  defaultsToAuto = false,
): TransformName[] {
  const { names = [], isIndicator } = data;
  const byColumn = new Map(typeof transform === "object" ? Object.entries(transform) : []);
  for (const name of byColumn.keys())
    if (!names.includes(name))
      throw createMissingColumnError(name, names, [option("transform"), " names the unselected"]);
  return data.columns.map((_, column) => {
    if (isIndicator?.[column]) return "none";
    return (
      (typeof transform === "object" ? byColumn.get(names[column]) : transform) ??
      (defaultsToAuto ? "auto" : "none")
    );
  });
}

function resolveMetric(
  data: Dataset,
  options: FitOptions,
  tags: MethodTags,
  diagnostics: Diagnostic[],
): Metric {
  const { metric, transform, categorical, isStandardizeExplicit } = options;
  const { columns, names } = data;
  const latitudeColumn = findLatitudeColumn(names);
  const isPlain = (transform ?? "none") === "none" && !categorical?.length;
  if (metric === "haversine") {
    if (columns.length !== 2 || !isPlain) {
      throw createInputError(
        "INVALID_METRIC",
      )`${option("metric", metric)} requires 2 untransformed numeric columns, longitude then latitude; received ${formatQuantity(columns.length, "column")}${isPlain ? "" : [" with ", option(categorical?.length ? "categorical" : "transform")]}.`;
    }
    const invalid = findInvalidCoordinate(data, latitudeColumn ?? 1);
    if (invalid) {
      throw createInputError(
        "INVALID_COORDINATE",
      )`${option("metric", metric)} requires longitude (-360 to 360), then latitude (-90 to 90), in degrees; ${{ row: invalid.row }} has ${invalid.axis} ${value(invalid.degrees)}. Check the order of the columns.`;
    }
  }
  if (metric === "cosine" && columns.length < 2)
    throw createInputError(
      "INVALID_METRIC",
    )`${option("metric", metric)} requires at least 2 columns; received 1.`;
  if (metric) return metric;
  const isGeographic =
    latitudeColumn !== undefined && isPlain && !isStandardizeExplicit && tags.metrics?.includes("haversine");
  if (!isGeographic || findInvalidCoordinate(data, latitudeColumn)) return "euclidean";
  diagnostics.push(
    createDiagnostic(
      "HAVERSINE_SELECTED",
    )`The columns are longitude and latitude, so distances are great-circle distances in km. To treat them as plain numbers, set ${option("metric", "euclidean")}.`,
  );
  return "haversine";
}

function findInvalidCoordinate(
  { columns }: Dataset,
  latitudeColumn: number,
): { row: number; axis: string; degrees: number } | undefined {
  for (const [column, axis, limit] of [
    [columns[latitudeColumn], "latitude", 90],
    [columns[1 - latitudeColumn], "longitude", 360],
  ] as const) {
    const row = column.findIndex((degrees) => Math.abs(degrees) > limit && Number.isFinite(degrees));
    if (row >= 0) return { row, axis, degrees: column[row] };
  }
  return undefined;
}
