// The columns in which a result is reported: centers in the data's units, and sums of squares in the metric's space.

import type { Dataset } from "../data/dataset.ts";
import { getSampleSize } from "../math/interval-statistics.ts";
import type { Clustering } from "../models/clustering.ts";
import type { ClusterSummary } from "../passes/cluster-summary.ts";
import { type RowSample, requestPass } from "../passes/multivariate.ts";
import type { FeatureMatrix } from "../preprocessing/feature-matrix.ts";
import { fitFeatureScaling } from "../preprocessing/feature-scaling.ts";
import { RADIANS_PER_DEGREE } from "../preprocessing/metric.ts";
import type { RowLabeler } from "./order-clusters.ts";
import type { PreparedData } from "./preprocess.ts";

export interface ResultSpace {
  /** The encoded columns in the data's units, with the statistics of all rows. */
  encoded: FeatureMatrix;
  /** The space of `withinSS` and `explained`. A transform of single columns does not change it, so methods stay comparable. */
  geometry: FeatureMatrix;
}

export function createResultSpace(
  sample: RowSample,
  prepared: PreparedData,
  standardize: boolean,
): ResultSpace {
  const { count, weight } = sample.population ?? prepared.encoded;
  const encoded =
    prepared.encoded.steps.length === 0
      ? extendToPopulation(prepared.encoded, sample, standardize)
      : { ...prepared.encoded, count, weight, sampleSize: getSampleSize({ count, weight }) };
  const { features } = prepared;
  return {
    encoded,
    geometry:
      features.metric === "euclidean"
        ? encoded
        : { ...features, weight: sample.population ? weight : features.weight },
  };
}

/** Replaces the indicators of each column of categories with one NaN, and finds each cluster's most frequent category. */
export function decodeClusters(
  clusters: ClusterSummary[],
  { steps }: FeatureMatrix,
  names: string[] | undefined,
): { clusters: ClusterSummary[]; modes?: Clustering["modes"] } {
  const oneHotSteps = steps.filter((step) => step.type === "oneHot").reverse();
  if (oneHotSteps.length === 0) return { clusters };
  const decoded = clusters.map((cluster) => ({
    ...cluster,
    means: [...cluster.means],
    sds: [...cluster.sds],
    range: undefined,
  }));
  const entries = oneHotSteps.map(({ column, categories, scale }) => {
    const modes = decoded.map(({ means, sds }) => {
      sds.splice(column, categories.length, Number.NaN);
      const fractions = means.splice(column, categories.length, Number.NaN).map((mean) => mean / scale);
      const largest = Math.max(...fractions);
      return largest > 0 ? categories[fractions.indexOf(largest)] : null;
    });
    return [names?.[column] ?? String(column), modes];
  });
  return { clusters: decoded, modes: Object.fromEntries(entries) };
}

/** The features of raw columns, with the statistics and the scaling of all rows in place of the sample's. */
function extendToPopulation(
  features: FeatureMatrix,
  { population }: RowSample,
  standardize: boolean,
): FeatureMatrix {
  if (!population) return features;
  const columns = population.columns.map((column, index) => ({
    ...column,
    robustScale: features.columns[index].robustScale,
  }));
  return { ...features, ...fitFeatureScaling({ ...population, columns }, standardize) };
}

export function createRowLabeler(
  { encoded, geometry }: ResultSpace,
  modelInput: Dataset,
  needsLogLikelihood = false,
): RowLabeler {
  return function* (model, labels) {
    const rows = yield* requestPass((backend) =>
      backend.summarizeClusters({
        model,
        features: encoded,
        local: { modelInput, labels },
        needsLogLikelihood,
      }),
    );
    if (geometry === encoded) return rows;
    const { clusters: featureClusters } = yield* requestPass((backend) =>
      backend.summarizeClusters({ model, features: geometry, local: { modelInput, labels: rows.labels } }),
    );
    const spherical = geometry.steps.find((step) => step.type === "spherical");
    const clusters = spherical
      ? rows.clusters.map((cluster, label) =>
          toGeographicSummary(cluster, featureClusters[label], spherical.latitudeColumn),
        )
      : rows.clusters;
    return { ...rows, clusters, featureClusters };
  };
}

/** Replaces the mean of the degrees, which is wrong across the antimeridian, with the direction of the mean unit vector. */
function toGeographicSummary(
  degrees: ClusterSummary,
  vectors: ClusterSummary,
  latitudeColumn: number,
): ClusterSummary {
  const [x, y, z] = vectors.means;
  const latitude = Math.atan2(z, Math.hypot(x, y));
  const latitudeSd = degrees.sds[latitudeColumn];
  // For a compact cluster, the total variance is that along the meridian plus that along the parallel.
  const totalSd = Math.hypot(...vectors.sds) / RADIANS_PER_DEGREE;
  const estimatedSd = Math.sqrt(Math.max(0, totalSd ** 2 - latitudeSd ** 2)) / Math.cos(latitude);
  const plainSd = degrees.sds[1 - latitudeColumn];
  const crossesAntimeridian = plainSd > 2 * estimatedSd;
  const means = [Math.atan2(y, x) / RADIANS_PER_DEGREE, latitude / RADIANS_PER_DEGREE];
  const sds = [crossesAntimeridian ? estimatedSd : plainSd, latitudeSd];
  return latitudeColumn === 1
    ? { ...degrees, means, sds }
    : { ...degrees, means: means.reverse(), sds: sds.reverse() };
}
