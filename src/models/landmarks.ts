import * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";
import { MISSING_LABEL, NOISE_LABEL } from "../data/labels.ts";
import { forEachBlock } from "../kernels/row-blocks.ts";
import { findIndices } from "../math/arrays.ts";
import { computeSquaredDistance, type DenseMatrix } from "../math/dense-matrix.ts";
import { findNearestPoints } from "../neighbors/nearest-points.ts";
import { createScalingSchema, getFeatureColumns, type Scaling } from "../preprocessing/scaling.ts";
import { createFiniteSchema, createPositiveSchema } from "../preprocessing/schemas.ts";
import { normalizeLogDensities } from "./cuts.ts";
import type { ModelHeader } from "./fields.ts";
import type { ModelKind } from "./kind.ts";

/** A row belongs to the cluster of its nearest landmark, which is found as `CentersModel` finds a center. */
export interface LandmarksModel extends ModelHeader {
  kind: "landmarks";
  scaling: Scaling;
  /** In scaled coordinates. Each is the mean of at least 3 distinct rows, unless its cluster has fewer. */
  landmarks: number[][];
  /** The cluster of each landmark. */
  clusters: number[];
  /** The bandwidth of the normal density around each landmark, in scaled coordinates. */
  sd: number;
  /** For each landmark: a row nearest to it is noise if its squared distance exceeds `radius * radius`. */
  radii?: number[];
  /** For each landmark, the probability that its rows have for its cluster. They have 0 for the others. */
  strengths?: number[];
}

/** Clusters of any shape. A model with no landmark labels every row as noise. */
export const landmarksKind: ModelKind<LandmarksModel> = {
  createSchema: () => ({
    scaling: createScalingSchema(),
    landmarks: v.array(v.array(createFiniteSchema())),
    clusters: v.array(v.pipe(v.number(), v.integer(), v.minValue(0))),
    sd: createPositiveSchema(),
    radii: v.optional(v.array(v.pipe(createFiniteSchema(), v.minValue(0)))),
    strengths: v.optional(v.array(v.pipe(v.number(), v.minValue(0), v.maxValue(1)))),
  }),
  validate: validateLandmarks,
  getColumnCount: ({ scaling }) => scaling.origins.length,
  predictLabels(model, data) {
    const labels = findCoveringLandmarks(model, data);
    for (let row = 0; row < labels.length; row++)
      if (labels[row] >= 0) labels[row] = model.clusters[labels[row]];
    return labels;
  },
  predictProbabilities,
  permuteClusters(model, order) {
    const newLabels = new Int32Array(model.k).fill(-1);
    for (const [label, cluster] of order.entries()) newLabels[cluster] = label;
    const isKept = (_: unknown, landmark: number): boolean => newLabels[model.clusters[landmark]] >= 0;
    return {
      ...model,
      k: order.length,
      landmarks: model.landmarks.filter(isKept),
      clusters: model.clusters.filter(isKept).map((cluster) => newLabels[cluster]),
      ...(model.radii && { radii: model.radii.filter(isKept) }),
      ...(model.strengths && { strengths: model.strengths.filter(isKept) }),
    };
  },
};

function validateLandmarks(model: LandmarksModel): string | undefined {
  const { k, scaling, landmarks, clusters } = model;
  for (const name of ["clusters", "radii", "strengths"] as const) {
    const length = model[name]?.length ?? landmarks.length;
    if (length !== landmarks.length)
      return `${name}.length must equal landmarks.length (${landmarks.length}); received ${length}`;
  }
  if (new Set(clusters).size !== k || clusters.some((cluster) => cluster >= k))
    return `clusters must contain each label below k (${k}), and no other`;
  const featureCount = getFeatureColumns(scaling).length;
  return landmarks.some(({ length }) => length !== featureCount)
    ? `each of landmarks must have ${featureCount} coordinates`
    : undefined;
}

function toMatrix(scaling: Scaling, landmarks: number[][]): DenseMatrix {
  const columnCount = getFeatureColumns(scaling).length;
  const values = new Float64Array(landmarks.length * columnCount);
  for (const [index, landmark] of landmarks.entries()) values.set(landmark, index * columnCount);
  return { values, rowCount: landmarks.length, columnCount };
}

/** Each row's nearest landmark, or `NOISE_LABEL` beyond its radius, or `MISSING_LABEL`. */
function findCoveringLandmarks({ scaling, landmarks, radii }: LandmarksModel, data: Dataset): Int32Array {
  const points = toMatrix(scaling, landmarks);
  const isEmpty = landmarks.length === 0;
  const nearest = isEmpty
    ? new Int32Array(data.rowCount).fill(MISSING_LABEL)
    : findNearestPoints(scaling, data, points);
  if (!radii && !isEmpty) return nearest;
  forEachBlock(scaling, data, ({ values, rowCount, columnCount, rows }) => {
    for (let index = 0; index < rowCount; index++) {
      const landmark = nearest[rows[index]];
      const radius = radii?.[landmark] ?? 0;
      if (
        isEmpty ||
        computeSquaredDistance(values, index, points.values, landmark, columnCount) > radius * radius
      )
        nearest[rows[index]] = NOISE_LABEL;
    }
  });
  return nearest;
}

function predictProbabilities(model: LandmarksModel, data: Dataset): Float64Array {
  const { k, clusters, strengths } = model;
  const probabilities = strengths ? new Float64Array(data.rowCount * k) : computePosteriors(model, data);
  if (!strengths && !model.radii) return probabilities;
  findCoveringLandmarks(model, data).forEach((landmark, row) => {
    if (landmark < 0) probabilities.fill(landmark === NOISE_LABEL ? 0 : Number.NaN, row * k, (row + 1) * k);
    else if (strengths) probabilities[row * k + clusters[landmark]] = strengths[landmark];
  });
  return probabilities;
}

/** The posterior under a normal density around each cluster's nearest landmark, whose maximum is at the label. */
function computePosteriors(
  { k, scaling, landmarks, clusters, sd }: LandmarksModel,
  data: Dataset,
): Float64Array {
  const result = new Float64Array(data.rowCount * k).fill(Number.NaN);
  for (let label = 0; label < k; label++) {
    const members = findIndices(clusters, (cluster) => cluster === label).map((index) => landmarks[index]);
    const points = toMatrix(scaling, members);
    const nearest = findNearestPoints(scaling, data, points);
    forEachBlock(scaling, data, ({ values, rowCount, columnCount, rows }) => {
      for (let i = 0; i < rowCount; i++)
        result[rows[i] * k + label] = computeSquaredDistance(
          values,
          i,
          points.values,
          nearest[rows[i]],
          columnCount,
        );
    });
  }
  for (let start = 0; start < result.length; start += k) {
    let minimum = result[start];
    for (let j = start; j < start + k; j++) minimum = Math.min(minimum, result[j]);
    for (let j = start; j < start + k; j++) result[j] = (minimum - result[j]) / sd / sd / 2;
    normalizeLogDensities(result, start, k, 0);
  }
  return result;
}
