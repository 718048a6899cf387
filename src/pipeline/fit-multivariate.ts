// Everything around a multivariate method, on every backend: preprocessing, labeling, ordering and the result.

import type { Dataset } from "../data/dataset.ts";
import { createDiagnostic, type Diagnostic, option } from "../diagnostics/diagnostic.ts";
import { sumBy } from "../math/arrays.ts";
import { createRandom } from "../math/random.ts";
import type { FitContext, Method, MethodTags } from "../methods/method.ts";
import type { Clustering } from "../models/clustering.ts";
import { MAX_K } from "../options/common.ts";
import type { FitOptions } from "../options/fit-options.ts";
import { type BackendGenerator, requestPass } from "../passes/multivariate.ts";
import type { FeatureMatrix } from "../preprocessing/feature-matrix.ts";
import {
  type DatasetStatistics,
  fitFeatureScaling,
  validateColumnCount,
} from "../preprocessing/feature-scaling.ts";
import { applySteps } from "../preprocessing/registry.ts";
import { getFeatureColumns, type Scaling } from "../preprocessing/scaling.ts";
import { computeBic } from "../statistics/bic.ts";
import { buildClusterFields, computeSumsOfSquares } from "./cluster-fields.ts";
import { type AnyVariant, createModel, fitModel } from "./fit-model.ts";
import { diagnoseImputableRows } from "./impute.ts";
import { type LabeledRows, orderClusters } from "./order-clusters.ts";
import { type PreparedData, prepareData } from "./preprocess.ts";
import { createResultSpace, createRowLabeler, decodeClusters, type ResultSpace } from "./result-space.ts";
import { diagnoseSentinels } from "./sentinels.ts";
import { attachTraining } from "./summarize-training.ts";

/** `labels` is present if the backend holds the rows in memory. */
export type MultivariateResult = Omit<Clustering, "labels"> & { labels?: Int32Array };

/** The fraction of the progress at which the method starts, and at which it ends. */
const METHOD_PROGRESS = [0.05, 0.9];

/** Runs the multivariate variant of `method`. Execute it with `executeSync` or `executeAsync`. */
export function* fitMultivariate(method: Method, given: FitOptions): BackendGenerator<MultivariateResult> {
  const variant = method.multivariate as AnyVariant;
  const { tags } = variant;
  const sample = yield* requestPass((backend) => backend.readRows(selectSampling(variant, given)));
  const { data, population } = sample;
  if (tags.maxColumns)
    validateColumnCount(data.columns.length, tags.maxColumns, option("method", given.method));
  // The coordinates of an embedding share one unit, and their variances carry meaning.
  const isEmbedding = !given.isStandardizeExplicit && data.schema?.vectorLengths?.length === 1;
  const options = isEmbedding ? { ...given, standardize: false } : given;

  const diagnostics: Diagnostic[] = [];
  const context = createFitContext(options, diagnostics);
  const prepared =
    population && data.rowCount === 0
      ? describePopulation(data, population, options)
      : prepareData(data, options, tags, diagnostics);
  const space = createResultSpace(sample, prepared, options.standardize);
  const allRows = prepared.features.steps.length === 0 ? space.encoded : prepared.features;
  diagnostics.push(...diagnoseData(data, space, prepared.features));

  const state = { ...sample, ...prepared, allRows, options, context };
  const fit = yield* fitModel(method, state);
  context.reportProgress("labeling the rows", 1);
  const {
    model: parameters,
    features = prepared.fitted,
    labels,
    isOrderInvariant,
    parameterCount,
    ...details
  } = fit;
  const isRandomized = prepared.fitted !== prepared.features;
  // Labels and strengths of randomized rows are not reproducible, so the model labels the real rows instead.
  if (isRandomized && tags.hasExactLabels) Object.assign(details, { agreement: 1, strengths: undefined });
  const modelInput = isRandomized
    ? applySteps(features.steps.slice(prepared.features.steps.length), prepared.features.data)
    : features.data;
  const needsLogLikelihood = !!population && parameterCount !== undefined;
  const keepsLabels = ({ clusters }: LabeledRows): boolean =>
    !isRandomized &&
    (!!tags.hasExactLabels ||
      (!!isOrderInvariant && clusters.every(({ count, weight }) => weight > 0 || count === 0)));
  const { model, rows } = yield* orderClusters(
    createModel(parameters, features, state, details.method),
    isRandomized ? undefined : labels,
    keepsLabels,
    createRowLabeler(space, modelInput, needsLogLikelihood),
  );

  if (prepared.features.featureCount > 0)
    diagnostics.push(...diagnoseClusterCount(model.k, options, tags, diagnostics));
  if (rows.missingCount > 0 && !options.impute)
    diagnostics.push(...diagnoseImputableRows(rows.imputableCount));
  const { clusters, modes } = decodeClusters(rows.clusters, space.encoded, data.names);
  const sumsOfSquares = computeSumsOfSquares(
    space.geometry,
    rows.featureClusters ?? rows.clusters,
    rows.noiseCount > 0,
  );
  const scoredFeatures =
    features.steps.length === 0 && features.unit === prepared.features.unit ? allRows : features;
  return {
    method: model.method,
    ...(rows.labels && { labels: rows.labels }),
    ...buildClusterFields(space.encoded, clusters, sumsOfSquares),
    ...(modes && { modes }),
    ...details,
    ...(needsLogLikelihood &&
      "scaling" in model &&
      rescoreLikelihood(rows, model.scaling, scoredFeatures, space, parameterCount)),
    noise: rows.noiseCount,
    missing: rows.missingCount,
    notes: diagnostics.map(({ message }) => message),
    diagnostics,
    model: data.rowCount > 0 ? attachTraining(model, data, rows.clusters, rows.noiseCount) : model,
  };
}

function diagnoseData(data: Dataset, { encoded }: ResultSpace, features: FeatureMatrix): Diagnostic[] {
  const sentinels = diagnoseSentinels(
    data,
    encoded.columns.length === data.columns.length && !data.categories ? encoded.columns : undefined,
  );
  // A constant coordinate of a unit vector is not a column of the data.
  if (features.metric !== "euclidean") return sentinels;
  // A transform may have removed extreme values.
  const { diagnostics } = features.steps.length === 0 ? encoded : features;
  return [
    ...sentinels,
    ...diagnostics.filter(({ code }) => code !== "EXTREME_VALUES" || sentinels.length === 0),
  ];
}

function createFitContext({ seed, onProgress }: FitOptions, diagnostics: Diagnostic[]): FitContext {
  const [start, end] = METHOD_PROGRESS;
  let maxFraction = 0;
  return {
    random: createRandom(seed),
    reportProgress(stage, fraction) {
      maxFraction = Math.max(maxFraction, Math.min(fraction, 1));
      onProgress?.({ stage, done: start + maxFraction * (end - start) });
    },
    addDiagnostic: (diagnostic) => void diagnostics.push(diagnostic),
  };
}

function selectSampling(
  variant: AnyVariant,
  { transform, categorical, impute }: FitOptions,
): "uniform" | "sensitivity" | "none" {
  if ("fitAlongAxis" in variant) return transform || categorical || impute ? "uniform" : "none";
  return variant.refine ? "sensitivity" : "uniform";
}

/** Features without rows, for a fit that needs only passes. */
function describePopulation(
  data: Dataset,
  population: DatasetStatistics,
  { standardize }: FitOptions,
): PreparedData {
  const features: FeatureMatrix = {
    ...fitFeatureScaling(population, standardize),
    data,
    steps: [],
    metric: "euclidean",
    autoTransformColumns: [],
    isSample: true,
  };
  return { encoded: features, features, fitted: features };
}

function diagnoseClusterCount(
  k: number,
  { minK, k: maxK }: FitOptions,
  tags: MethodTags,
  existing: Diagnostic[],
): Diagnostic[] {
  const found: Diagnostic[] = [];
  if (k < minK && k > 0) {
    found.push(
      createDiagnostic(
        "K_REDUCED",
      )`${option("k")} was reduced from ${minK} to ${k}, because the other clusters would be empty.`,
    );
  }
  if (k === maxK && minK < maxK && k < MAX_K && tags.clusterCount === "selectable") {
    found.push(
      createDiagnostic(
        "K_AT_LIMIT",
      )`${k} clusters is the maximum that was searched. There may be more: try ${option("k", [k, Math.min(2 * k, MAX_K)])}.`,
    );
  }
  return found.filter(({ code }) => !existing.some((other) => other.code === code));
}

/** The likelihood and BIC over all rows, in the units of `features`. */
function rescoreLikelihood(
  rows: LabeledRows,
  modelScaling: Scaling,
  { scaling, unit }: FeatureMatrix,
  { encoded }: ResultSpace,
  parameterCount: number,
): Pick<Clustering, "logLikelihood" | "bic"> {
  const logJacobian = sumBy(getFeatureColumns(modelScaling), (column) =>
    Math.log(modelScaling.factors[column] / (scaling.factors[column] * unit)),
  );
  const logLikelihood = encoded.sampleSize * (Number(rows.logLikelihood) / encoded.weight + logJacobian);
  return { logLikelihood, bic: computeBic(logLikelihood, parameterCount, encoded.sampleSize) };
}
