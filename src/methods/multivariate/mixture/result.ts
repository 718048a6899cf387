// From a fitted mixture to its saved model, labels and scores.
import { runLabelPass } from "../../../kernels/gaussians/passes.ts";
import { createZeros, unpackRows } from "../../../math/packed-matrix.ts";
import type { Candidate } from "../../../models/clustering.ts";
import { appendBackground, type GaussiansModel, mapComponentsToLabels } from "../../../models/gaussians.ts";
import type { ModelParameters } from "../../../models/registry.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import type { Scaling } from "../../../preprocessing/scaling.ts";
import type { ModelFit } from "../../method.ts";
import { countMixtureParameters } from "./covariance-models.ts";
import { computeMixtureBic, type Mixture, type MixtureFit } from "./em.ts";
import { type EmRows, wrapAllRows } from "./rows.ts";

export interface LabeledMixture extends ModelFit {
  model: ModelParameters<GaussiansModel>;
  labels: Int32Array;
  logLikelihood: number;
}

/** Labels and scores all rows in one pass. `clusters` has the cluster of each component. */
export function labelRows(features: FeatureMatrix, mixture: Mixture, clusters?: number[]): LabeledMixture {
  const { covarianceModel, noiseScore } = mixture;
  // In ascending order of the first coordinate, the pipeline rarely has to renumber the clusters.
  const components = clusters
    ? mixture.components
    : mixture.components.toSorted((a, b) => a.mean[0] - b.mean[0]);
  const rows = wrapAllRows(features, createZeros(features.featureCount));
  const { labels, logLikelihood, hasTie } = runLabelPass(
    rows.source,
    appendBackground(components, noiseScore),
  );
  const model = buildModel(features.scaling, { ...mixture, components }, clusters);
  return {
    model,
    labels: mapComponentsToLabels(model, labels),
    isOrderInvariant: !hasTie,
    ...computeScores(features, rows, { ...mixture, logLikelihood }),
    parameterCount: countMixtureParameters(covarianceModel, components.length, features.featureCount),
  };
}

/** The fits as candidates, with the first as the chosen one. */
export function listCandidates(features: FeatureMatrix, rows: EmRows, fits: MixtureFit[]): Candidate[] {
  return fits.map((fit, rank) => ({
    name: `normal mixture, ${fit.covarianceModel.name} covariances`,
    method: "mixture",
    k: fit.components.length,
    ...computeScores(features, rows, fit),
    chosen: rank === 0,
  }));
}

/** Converts a log-likelihood in scaled coordinates to scores in the units of the result. */
export function computeScores(
  { featureCount, unit }: FeatureMatrix,
  rows: EmRows,
  fit: Mixture & { logLikelihood: number },
): { logLikelihood: number; bic: number } {
  const logLikelihood = fit.logLikelihood - rows.sampleSize * featureCount * Math.log(unit);
  return {
    logLikelihood,
    bic: computeMixtureBic(rows, fit.covarianceModel, fit.components.length, logLikelihood),
  };
}

function buildModel(
  scaling: Scaling,
  { covarianceModel, components, noiseScore }: Mixture,
  clusters?: number[],
): ModelParameters<GaussiansModel> {
  // JSON has no -0, and adding 0 removes it.
  const removeNegativeZeros = (values: number[]): number[] => values.map((value) => value + 0);
  return {
    kind: "gaussians",
    k: clusters ? new Set(clusters).size : components.length,
    scaling,
    covariance: covarianceModel.name,
    components: components.map(({ weight, mean, whitening, constant }) => ({
      weight,
      mean: removeNegativeZeros(mean),
      whitening: unpackRows(removeNegativeZeros(whitening), mean.length),
      constant,
    })),
    ...(clusters && { clusters }),
    ...(noiseScore !== undefined && { noiseScore }),
  };
}
