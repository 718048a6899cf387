import { createDiagnostic, type Diagnostic, formatQuantity } from "../../../diagnostics/diagnostic.ts";
import { factorizeCovariance, getDiagonal } from "../../../math/packed-matrix.ts";
import { createBooleanSpec, createEnumSpec } from "../../../options/spec.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import type { FitContext, ModelFit, MultivariateVariant } from "../../method.ts";
import { type MixtureSelection, selectMixture } from "./fit.ts";
import { MAX_SPLIT_MERGE_FEATURES } from "./initialize.ts";
import { computeClusterMoments } from "./moments.ts";
import { type MixtureRequest, validateMixtureOptions } from "./plan.ts";
import { computeScores, labelRows, listCandidates } from "./result.ts";
import { fitEqualSpheres } from "./spheres.ts";

/** Singularity is tested on at most this many rows. */
const MAX_SINGULARITY_ROWS = 1000;

export const NOISE_OPTION = /* @__PURE__ */ createBooleanSpec(
  "label rows that belong to no cluster as noise",
);

/** A Gaussian mixture. BIC selects k and the covariance model, unless they are given. */
export const multivariateMixture: MultivariateVariant<Omit<MixtureRequest, "minK" | "k">> = {
  options: {
    covariance: createEnumSpec(
      ["spherical", "diagonal", "tied", "full"],
      "the covariance model of a mixture",
    ),
    family: createEnumSpec(["normal", "lognormal", "uniform"], "the distribution of a mixture's components"),
    noise: NOISE_OPTION,
  },
  tags: { clusterCount: "selectable", sql: "sampled", requiresContinuousFeatures: true },
  fit: fitGaussianMixture,
};

export function fitGaussianMixture(
  features: FeatureMatrix,
  request: MixtureRequest,
  context: FitContext,
): ModelFit {
  validateMixtureOptions(request, features.featureCount);
  const selection = selectMixture(features, request, context);
  const { best, allRows, fits, sample, isComplete } = selection;
  const labeled = best && labelRows(features, best);
  const minK = isComplete ? Math.min(request.minK, sample.points.rowCount) : request.minK;
  if (!labeled || countClusters(labeled.labels, features, minK) < minK) {
    context.addDiagnostic(
      createDiagnostic(
        "MIXTURE_FALLBACK",
      )`Every mixture had an empty component, so the result is k-means, as equal spherical components.`,
    );
    return labelRows(
      features,
      fitEqualSpheres(features, request.minK, allRows.varianceFloors, context.random),
    );
  }
  diagnoseSelection(features, selection).forEach(context.addDiagnostic);
  const isSearch = !request.covariance || request.minK < request.k;
  return {
    ...labeled,
    ...(isComplete && sample.sampleSize === allRows.sampleSize && computeScores(features, allRows, fits[0])),
    ...(isSearch && { candidates: listCandidates(features, sample, fits) }),
  };
}

/** The number of labels that have a row of positive weight, counted up to `maxCount`. */
export function countClusters(labels: Int32Array, { data }: FeatureMatrix, maxCount: number): number {
  const used = new Set<number>();
  for (let row = 0; row < labels.length && used.size < maxCount; row++)
    if (labels[row] >= 0 && data.weights?.[row] !== 0) used.add(labels[row]);
  return used.size;
}

function diagnoseSelection(features: FeatureMatrix, selection: MixtureSelection): Diagnostic[] {
  const { fits, sample, isComplete, best = fits[0] } = selection;
  const diagnostics: Diagnostic[] = [];
  if (isSingular(selection)) {
    diagnostics.push(
      createDiagnostic(
        "SINGULAR_COVARIANCE",
      )`The covariance matrix is singular: a column is a linear combination of others, or there are too few distinct rows. Variances were kept above 0.`,
    );
  } else if (best.isFloored) {
    diagnostics.push(
      createDiagnostic(
        "VARIANCE_FLOORED",
      )`A cluster is narrower in some direction than the resolution of the data, so its variance was raised to that resolution.`,
    );
  }
  if (fits.length === 1) return diagnostics;
  if (!isComplete) {
    diagnostics.push(
      createDiagnostic(
        "CANDIDATES_SAMPLED",
      )`The candidates were scored on a sample of ${formatQuantity(sample.sampleSize, "row")}. The selected one was then fitted to all ${formatQuantity(features.count, "row")}.`,
    );
  } else if (sample.sampleSize < features.sampleSize) {
    diagnostics.push(
      createDiagnostic(
        "EFFECTIVE_SAMPLE_SIZE",
      )`The candidates were scored at an effective sample size of ${formatQuantity(sample.sampleSize, "row")}, because large weights and duplicates are not independent observations.`,
    );
  }
  return diagnostics;
}

function isSingular({ sample: { points }, fits: [best] }: MixtureSelection): boolean {
  const { rowCount, columnCount } = points;
  // Only a dense model is affected by having more columns than rows.
  if (columnCount > MAX_SPLIT_MERGE_FEATURES || rowCount <= columnCount)
    return best.covarianceModel.isDense && rowCount <= columnCount;
  const stride = Math.ceil(rowCount / MAX_SINGULARITY_ROWS);
  const rows = Array.from({ length: Math.ceil(rowCount / stride) }, (_, index) => index * stride);
  const [{ covariance }] = computeClusterMoments(points, [rows], true);
  const floors = getDiagonal(covariance, columnCount).map((variance) => 1e-10 * variance || -1);
  return factorizeCovariance(covariance, floors).isFloored;
}
