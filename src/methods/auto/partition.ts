// The kinds of partition that `auto` selects among, and the model of each.
import { NOISE_LABEL } from "../../data/labels.ts";
import { assignNearestCenters } from "../../kernels/centers/passes.ts";
import { findIndices, sumBy } from "../../math/arrays.ts";
import { sumValues, toRows } from "../../math/dense-matrix.ts";
import { computeTrace, getTriangleSize } from "../../math/packed-matrix.ts";
import type { Random } from "../../math/random.ts";
import { addMultiple, computeDotProduct } from "../../math/vectors.ts";
import { createModelHeader } from "../../models/header.ts";
import { landmarksKind } from "../../models/landmarks.ts";
import type { FeatureMatrix } from "../../preprocessing/feature-matrix.ts";
import type { ModelFit } from "../method.ts";
import type { Groups } from "../multivariate/groups/index.ts";
import { BACKGROUND } from "../multivariate/groups/merge.ts";
import type { Noise } from "../multivariate/groups/noise.ts";
import type { GroupSample } from "../multivariate/groups/sample.ts";
import { fitKMeans } from "../multivariate/kmeans/index.ts";
import { searchKMeans } from "../multivariate/kmeans/search.ts";
import { approximateLabels } from "../multivariate/landmarks/approximate.ts";
import { FULL, TIED, TIED_SPHERICAL } from "../multivariate/mixture/covariance-models.ts";
import { type Mixture, type MixtureFit, runMStep } from "../multivariate/mixture/em.ts";
import { createLowRankModel } from "../multivariate/mixture/low-rank.ts";
import {
  type ClusterMoments,
  computeClusterMoments,
  computePooledCovariance,
  groupRowsByComponent,
  groupRowsByLabel,
  mergeMoments,
} from "../multivariate/mixture/moments.ts";
import { labelRows, listCandidates } from "../multivariate/mixture/result.ts";
import { wrapSample } from "../multivariate/mixture/rows.ts";

/** A partition of the sample into `k` clusters. `description` is a noun phrase. */
export type Partition = { k: number; labels: Int32Array; description: string } & (
  | MixturePartition
  | { type: "kmeans" }
  | { type: "graph"; method: "hdbscan" | "spectral" }
);

export interface MixturePartition {
  type: "mixture";
  /** The mixtures that were compared, the selected one first. */
  fits: MixtureFit[];
  /** The cluster of each of its components, or `BACKGROUND`. */
  componentClusters: number[];
  /** Whether each cluster is one group. */
  isSeparated?: boolean;
  /** Whether its BIC is close to that of the density estimate. */
  describesData?: boolean;
}

/** Dense covariances on all columns of wide data may have this many entries. */
const MAX_COVARIANCE_ENTRIES = 1e6;
/** Spherical components replace them if they change at most this fraction of the labels. */
const MAX_SPHERICAL_ERROR_RATE = 0.01;

/** The model of a partition. With `noise`, it labels rows outside the clusters as noise. */
export function buildPartitionFit(
  partition: Partition,
  sample: GroupSample,
  groups: Groups,
  noise: Noise | undefined,
  random: Random,
): ModelFit {
  if (partition.type === "mixture" && (!noise || (noise.isGaussian && !groups.axes)))
    return buildMixtureFit(partition, sample, groups, noise);
  if (partition.type === "kmeans" && !noise) return buildSegmentFit(sample, partition.k, random);
  const { points, features } = sample;
  const { k } = partition;
  const labels = partition.labels.slice();
  const members = groupRowsByLabel(labels, k).filter(({ length }) => length > 0);
  for (const row of noise?.noiseRows ?? []) labels[row] = NOISE_LABEL;
  // A cluster that is all noise keeps its rows, so that there are k clusters.
  for (const rows of members)
    if (rows.every((row) => labels[row] === NOISE_LABEL))
      for (const row of rows) labels[row] = partition.labels[row];
  // A new row may be half a within-component standard deviation beyond the sampled rows.
  const moments = computeClusterMoments(
    points,
    groups.graph.members.filter(({ length }) => length > 0),
    false,
  );
  const margin = Math.sqrt(computeTrace(computePooledCovariance(moments), points.columnCount)) / 2;
  const { parameters } = approximateLabels(points, labels, k, {
    margins: noise && new Array(k).fill(margin),
  });
  const method = partition.type === "graph" ? partition.method : partition.type;
  const model = { ...parameters, scaling: features.scaling };
  const rowLabels = landmarksKind.predictLabels(
    { ...createModelHeader(method, k, undefined), ...model },
    features.data,
  );
  return { method, model, labels: rowLabels, isOrderInvariant: true };
}

/** k-means on all columns. Outliers would take clusters of their own, so with any it is fitted to the sample. */
function buildSegmentFit({ unscreened, outlierCount }: GroupSample, k: number, random: Random): ModelFit {
  const { features, points } = unscreened;
  if (outlierCount === 0 || points.rowCount < k) return buildKMeansFit(features, k, random);
  const { centers, withinSS } = searchKMeans(points, k, random);
  const labels = assignNearestCenters(features.scaling, features.data, centers);
  return createCentersFit(features, centers, withinSS / sumValues(points.weights), labels);
}

/** k-means on all rows, which fills `k` clusters if there are that many distinct rows. */
export function buildKMeansFit(features: FeatureMatrix, k: number, random: Random): ModelFit {
  const { centers, withinSS, labels } = fitKMeans(features, { k }, random);
  return createCentersFit(features, centers, withinSS / features.weight, labels);
}

function createCentersFit(
  { scaling, featureCount }: FeatureMatrix,
  centers: Float64Array,
  meanSquare: number,
  labels: Int32Array,
): ModelFit {
  const k = centers.length / featureCount;
  const sd = Math.sqrt(meanSquare / featureCount);
  return {
    method: "kmeans",
    model: { kind: "centers", k, scaling, centers: toRows(centers, k), ...(sd > 0 && { sd }) },
    labels,
  };
}

function buildMixtureFit(
  { k, fits, componentClusters }: Partition & MixturePartition,
  sample: GroupSample,
  groups: Groups,
  noise?: Noise,
): ModelFit {
  const isSparse = (j: number): boolean => fits === groups.fits && !!noise?.isSparse[j];
  const kept = findIndices(componentClusters, (cluster, j) => cluster !== BACKGROUND && !isSparse(j));
  let mixture: Mixture = {
    ...fits[0],
    components: kept.map((j) => fits[0].components[j]),
    noiseScore: noise?.noiseScore,
  };
  let clusters = kept.map((j) => componentClusters[j]);
  if (groups.axes) [mixture, clusters] = expandMixture(mixture, clusters, sample, groups);
  const candidates = listCandidates(
    sample.features,
    groups.rows,
    fits.filter(({ bic }) => Number.isFinite(bic)),
  );
  const fit = labelRows(sample.features, mixture, clusters.length > k ? clusters : undefined);
  return { method: "mixture", ...fit, ...(!groups.axes && { candidates }) };
}

/** Extends a mixture in the principal subspace to all columns. */
function expandMixture(
  mixture: Mixture,
  clusters: number[],
  { points }: GroupSample,
  { rows, axes = [] }: Groups,
): [Mixture, number[]] {
  const allMembers = groupRowsByComponent(mixture.components, rows.source);
  const members = allMembers.filter(({ length }) => length > 0);
  const usedClusters = clusters.filter((_, j) => allMembers[j].length > 0);
  const fullRows = wrapSample(points);
  // The means differ only along the axes, so that the other directions do not affect the labels.
  const computeMoments = (isDense: boolean): ClusterMoments[] => {
    const moments = computeClusterMoments(points, members, isDense);
    const center = moments.reduce(mergeMoments).mean;
    return moments.map((cluster) => {
      const offset = Float64Array.from(center, (coordinate, i) => cluster.mean[i] - coordinate);
      const mean = Float64Array.from(center);
      for (const axis of axes) addMultiple(mean, computeDotProduct(axis, offset), axis);
      return { ...cluster, mean: [...mean] };
    });
  };
  const spherical = runMStep(TIED_SPHERICAL, computeMoments(false), fullRows);
  const rowClusters = new Int32Array(points.rowCount);
  members.forEach((indices, j) => {
    for (const row of indices) rowClusters[row] = usedClusters[j];
  });
  const errorCount = sumBy(
    groupRowsByComponent(spherical.components, fullRows.source),
    (indices, j) => indices.filter((row) => rowClusters[row] !== usedClusters[j]).length,
  );
  const isAffordable = members.length * getTriangleSize(points.columnCount) <= MAX_COVARIANCE_ENTRIES;
  if (errorCount <= MAX_SPHERICAL_ERROR_RATE * points.rowCount || !isAffordable)
    return [spherical, usedClusters];
  const model = createLowRankModel(mixture.covarianceModel.getMinRows(1) === 0 ? TIED : FULL, axes);
  return [runMStep(model, computeMoments(true), fullRows), usedClusters];
}
