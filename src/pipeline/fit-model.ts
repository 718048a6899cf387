import { createDiagnostic, createInputError, formatQuantity, option } from "../diagnostics/diagnostic.ts";
import type { FitContext, Method, ModelFit, MultivariateVariant } from "../methods/method.ts";
import { DEFAULT_MAX_AUTO_K } from "../methods/resolve-options.ts";
import type { UnivariateFit } from "../methods/univariate/cut-fit.ts";
import { createModelHeader } from "../models/header.ts";
import type { Model, ModelParameters } from "../models/registry.ts";
import type { FitOptions, InitialCenters } from "../options/fit-options.ts";
import type { ClusterSummary } from "../passes/cluster-summary.ts";
import { type BackendGenerator, type RowSample, requestPass } from "../passes/multivariate.ts";
import type { FeatureMatrix } from "../preprocessing/feature-matrix.ts";
import { applySteps } from "../preprocessing/registry.ts";
import { createIdenticalRowsDiagnostic, fitAlongAxis } from "./fit-axis.ts";
import type { PreparedData } from "./preprocess.ts";

export type AnyVariant = NonNullable<Method["multivariate"]>;

/** The state that the stages of one fit share. */
export interface FitState extends PreparedData, RowSample {
  /** `features`, with the statistics of all rows where they are known. */
  allRows: FeatureMatrix;
  options: FitOptions;
  context: FitContext;
}

/** Runs the method, or a simpler fit where the data is degenerate, and refines the model on all rows if needed. */
export function* fitModel(method: Method, state: FitState): BackendGenerator<ModelFit> {
  const { fitted, features, allRows, population, options, context } = state;
  const variant = method.multivariate as AnyVariant;
  if ("fitAlongAxis" in variant)
    return yield* fitAlongAxis(variant.fitAlongAxis as UnivariateFit, allRows, options, context);
  if (features.featureCount === 0) return fitSingleCluster(features, context);
  const univariateOptions = adaptToSingleFeature(method, allRows, options);
  if (univariateOptions)
    return yield* fitAlongAxis(method.univariate?.fit as UnivariateFit, allRows, univariateOptions, context);

  const { fit: fitFeatures, refine } = variant as MultivariateVariant;
  const fit = fitFeatures({ ...fitted, isSample: !!population }, adaptOptions(options, features), context);
  const canRefine = refine && (fit.features?.steps ?? features.steps).length === features.steps.length;
  if (population) {
    context.addDiagnostic(
      createDiagnostic(
        "SAMPLED_FIT",
      )`The model was ${canRefine ? "initialized" : "fitted"} on a sample of ${formatQuantity(features.count, "row")}. Sizes and centers are from all rows.`,
    );
  }
  const isSpherical = features.metric !== "euclidean";
  if (!canRefine || !(population || isSpherical)) return fit;
  const summarizeClusters = function* (parameters: ModelParameters): BackendGenerator<ClusterSummary[]> {
    const request = {
      model: createModel(parameters, allRows, state),
      features: allRows,
      local: { modelInput: allRows.data },
    };
    return (yield* requestPass((backend) => backend.summarizeClusters(request))).clusters;
  };
  return yield* refine(fit, { scaling: allRows, isSpherical, summarizeClusters }, context);
}

/** The options of the univariate variant, if every column but one is constant and no option needs the other variant. */
function adaptToSingleFeature(
  { univariate, multivariate }: Method,
  features: FeatureMatrix,
  options: FitOptions,
): FitOptions | undefined {
  if (!univariate || !multivariate || features.featureCount > 1 || features.steps.length > 0)
    return undefined;
  if (Object.keys(multivariate.options).some((name) => Object(options)[name])) return undefined;
  const isDefaultRange = options.minK === 1 && options.k === multivariate.tags.maxAutoK;
  return isDefaultRange ? { ...options, k: univariate.tags.maxAutoK ?? DEFAULT_MAX_AUTO_K } : options;
}

/** Adds the header, the input schema and the preprocessing steps to `parameters`. */
export function createModel(
  parameters: ModelParameters,
  { steps }: FeatureMatrix,
  { data, options }: FitState,
  method = options.method,
): Model {
  const { columns, ...rest } = parameters as Model;
  const { missingValues } = options;
  const header = createModelHeader(method, parameters.k, undefined);
  const schema = data.schema ?? {
    ...(data.names && { columns: data.names }),
    ...(missingValues && { missingValues: Array.from(missingValues) }),
  };
  return {
    ...header,
    ...schema,
    ...(steps.length > 0 && { preprocessing: [...steps] }),
    ...rest,
    ...header,
  } as Model;
}

/** Maps the options that hold points in raw units to the features' units. Progress goes through the context. */
function adaptOptions(
  options: FitOptions<{ init?: InitialCenters }>,
  { steps, metric }: FeatureMatrix,
): FitOptions {
  const adapted = {
    ...options,
    onProgress: undefined,
    standardize: options.standardize && metric === "euclidean",
  };
  const { init } = options;
  if (steps.length === 0 || typeof init !== "object" || typeof init[0] !== "object") return adapted;
  if (steps.some(({ type }) => type === "oneHot"))
    throw createInputError(
      "CONFLICTING_OPTIONS",
    )`${option("init")} cannot list centers for ${option("categorical")} columns.`;
  const points = init as readonly (readonly number[])[];
  const input = {
    columns: points[0].map((_, j) => points.map((point) => point[j])),
    rowCount: points.length,
  };
  const { columns } = applySteps(steps, input);
  return { ...adapted, init: points.map((_, row) => columns.map((column) => column[row])) } as FitOptions;
}

function fitSingleCluster({ scaling, data }: FeatureMatrix, context: FitContext): ModelFit {
  context.addDiagnostic(createIdenticalRowsDiagnostic());
  return {
    model: { kind: "centers", k: 1, scaling, centers: [[]] },
    ...(data.columns.length === 1 && { cuts: [] }),
  };
}
