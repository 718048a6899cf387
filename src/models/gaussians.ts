import * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";
import { NOISE_LABEL } from "../data/labels.ts";
import { MAX_COORDINATE } from "../kernels/centers/layout.ts";
import {
  type ColumnSource,
  copyLabels,
  type PackedGaussian,
  runScorePass,
  SCORE_STRIDE,
} from "../kernels/gaussians/passes.ts";
import { sumBy } from "../math/arrays.ts";
import { createScalingSchema, getFeatureColumns, type Scaling } from "../preprocessing/scaling.ts";
import { createFiniteSchema, createIndexSchema, createPositiveSchema } from "../preprocessing/schemas.ts";
import { normalizeLogDensities } from "./cuts.ts";
import type { ModelHeader } from "./fields.ts";
import type { ModelKind } from "./kind.ts";

/** One component of a mixture, in scaled coordinates. */
export interface Gaussian {
  /** The mixing proportion. */
  weight: number;
  mean: number[];
  /**
   * The lower triangle W for which WᵀW is the inverse of the covariance. Each row ends at the diagonal: row i
   * has i + 1 entries, or in a model without correlations only one.
   */
  whitening: number[][];
  /**
   * The log of its weight times its density at its mean, less a penalty if it is as narrow as the data's resolution.
   */
  constant: number;
}

/**
 * With z a row's scaled coordinates and y = W (z - mean), a component's score is `constant - 0.5 * (y0 * y0 + y1 * y1
 * + ...)`, summed in float64 from left to right. The row has the cluster of the component with the highest score, or
 * of the first on a tie.
 */
export interface GaussiansModel extends ModelHeader {
  kind: "gaussians";
  scaling: Scaling;
  /** The name of the covariance model that was fitted. */
  covariance: string;
  components: Gaussian[];
  /** The cluster of each component. If absent, component j is cluster j. */
  clusters?: number[];
  /** If present, a row whose highest score is below it is noise. */
  noiseScore?: number;
}

/** One component in the data's units, over all the data's columns. */
export interface Component {
  cluster: number;
  weight: number;
  mean: number[];
  covariance: number[][];
}

/** A Gaussian mixture. A cluster has one or more components. */
export const gaussiansKind: ModelKind<GaussiansModel> = {
  createSchema: () => ({
    scaling: createScalingSchema(),
    covariance: v.string(),
    components: v.array(
      v.object({
        weight: createPositiveSchema(),
        mean: v.array(createFiniteSchema()),
        whitening: v.array(v.array(createFiniteSchema())),
        constant: createFiniteSchema(),
      }),
    ),
    clusters: v.optional(v.array(createIndexSchema())),
    noiseScore: v.optional(createFiniteSchema()),
  }),
  validate: validateGaussians,
  getColumnCount: ({ scaling }) => scaling.origins.length,
  predictLabels: predictGaussianLabels,
  predictProbabilities: predictGaussianProbabilities,
  permuteClusters: permuteGaussianClusters,
};

/** Each component in the data's units. A column with factor 0 has variance 0. */
export function getComponents({ scaling, components, clusters }: GaussiansModel): Component[] {
  const { origins, factors } = scaling;
  const featureColumns = getFeatureColumns(scaling);
  return components.map(({ weight, mean, whitening }, index) => {
    const choleskyFactor = invertTriangle(whitening);
    const component = {
      cluster: clusters?.[index] ?? index,
      weight,
      mean: [...origins],
      covariance: origins.map(() => origins.map(() => 0)),
    };
    featureColumns.forEach((column, i) => {
      component.mean[column] += mean[i] / factors[column];
      featureColumns.slice(0, i + 1).forEach((other, j) => {
        const scaled = sumBy(choleskyFactor[j], (entry, l) => entry * choleskyFactor[i][l]);
        component.covariance[column][other] = scaled / factors[column] / factors[other];
        component.covariance[other][column] = component.covariance[column][other];
      });
    });
    return component;
  });
}

/** A dataset as kernel input. */
export function createColumnSource(scaling: Scaling, { columns, rowCount, weights }: Dataset): ColumnSource {
  return { columns, rowCount, weights, ...scaling, maxCoordinate: MAX_COORDINATE };
}

/** The inverse of a whitening, with i + 1 entries in row i. */
function invertTriangle(whitening: number[][]): number[][] {
  const inverse: number[][] = [];
  whitening.forEach((row, i) => {
    const first = i + 1 - row.length;
    const solved = new Array<number>(i + 1).fill(0);
    solved[i] = 1;
    for (let l = first; l < i; l++) for (let j = 0; j <= l; j++) solved[j] -= row[l - first] * inverse[l][j];
    inverse.push(solved.map((entry) => entry / row[i - first]));
  });
  return inverse;
}

function validateGaussians({ k, scaling, components, clusters }: GaussiansModel): string | undefined {
  const expectedCount = clusters?.length ?? k;
  if (components.length !== expectedCount || expectedCount === 0)
    return `components.length must equal ${clusters ? "clusters.length" : "k"} (${expectedCount}) and be positive; received ${components.length}`;
  if (clusters && (new Set(clusters).size !== k || clusters.some((cluster) => cluster >= k)))
    return `clusters must contain each index below k (${k}) and no other`;
  const featureCount = getFeatureColumns(scaling).length;
  if (featureCount === 0) return "scaling.factors must have a positive entry";
  if (components.some(({ mean }) => mean.length !== featureCount))
    return `each component mean must have length ${featureCount}`;
  const isDense = components[0].whitening.some(({ length }) => length > 1);
  const isValidRow = (row: number[], i: number): boolean =>
    row.length === (isDense ? i + 1 : 1) && row[row.length - 1] > 0;
  return components.every(({ whitening }) => whitening.length === featureCount && whitening.every(isValidRow))
    ? undefined
    : `each whitening must be a lower triangle of ${featureCount} rows with a positive diagonal`;
}

/** The components, followed by one with the constant score `noiseScore` if that is defined. */
export function appendBackground(components: PackedGaussian[], noiseScore?: number): PackedGaussian[] {
  if (noiseScore === undefined) return components;
  const { mean, whitening } = components[0];
  return [...components, { constant: noiseScore, mean, whitening: whitening.map(() => 0) }];
}

/** Replaces the component indices from `appendBackground` by labels, in place. */
export function mapComponentsToLabels(
  { components, clusters, noiseScore }: Pick<GaussiansModel, "components" | "clusters" | "noiseScore">,
  indices: Int32Array,
): Int32Array {
  if (!clusters && noiseScore === undefined) return indices;
  const labels = Int32Array.of(...(clusters ?? components.keys()), NOISE_LABEL);
  for (let row = 0; row < indices.length; row++) if (indices[row] >= 0) indices[row] = labels[indices[row]];
  return indices;
}

/** Each row's highest component score, or NaN for a missing row. */
export function computeGaussianScores(model: GaussiansModel, data: Dataset): Float64Array {
  const scores = new Float64Array(data.rowCount);
  runScorePass(
    createColumnSource(model.scaling, data),
    packComponents(model),
    ({ start, count, weights, best }) => {
      for (let i = 0; i < count; i++) scores[start + i] = weights[i] >= 0 ? best[i] : Number.NaN;
    },
  );
  return scores;
}

function packComponents({ components }: GaussiansModel): PackedGaussian[] {
  return components.map((component) => ({ ...component, whitening: component.whitening.flat() }));
}

function permuteGaussianClusters(model: GaussiansModel, order: readonly number[]): GaussiansModel {
  const { components, clusters } = model;
  const k = order.length;
  if (!clusters) return { ...model, k, components: order.map((cluster) => components[cluster]) };
  const renumbered = clusters.map((cluster) => order.indexOf(cluster));
  return {
    ...model,
    k,
    components: components.filter((_, j) => renumbered[j] >= 0),
    clusters: renumbered.filter((cluster) => cluster >= 0),
  };
}

function predictGaussianLabels(model: GaussiansModel, data: Dataset): Int32Array {
  const indices = new Int32Array(data.rowCount);
  const components = appendBackground(packComponents(model), model.noiseScore);
  runScorePass(createColumnSource(model.scaling, data), components, (chunk) => copyLabels(chunk, indices));
  return mapComponentsToLabels(model, indices);
}

/**
 * The posterior over each cluster's best component, so that the most probable cluster is the label. A row whose
 * scores overflow has probability 1 for its label, and a noise row has 0 for every cluster.
 */
function predictGaussianProbabilities(model: GaussiansModel, data: Dataset): Float64Array {
  const { k, components, clusters = [...components.keys()], noiseScore = Number.NEGATIVE_INFINITY } = model;
  const result = new Float64Array(data.rowCount * k);
  runScorePass(createColumnSource(model.scaling, data), packComponents(model), (chunk) => {
    const { start, count, weights, labels, best, scores } = chunk;
    for (let i = 0, offset = start * k; i < count; i++, offset += k) {
      if (!(weights[i] >= 0)) result.fill(Number.NaN, offset, offset + k);
      else if (best[i] < noiseScore) continue;
      else if (!Number.isFinite(best[i])) result[offset + clusters[labels[i]]] = 1;
      else {
        result.fill(Number.NEGATIVE_INFINITY, offset, offset + k);
        for (let j = 0; j < clusters.length; j++) {
          const score = scores[j * SCORE_STRIDE + i];
          if (score > result[offset + clusters[j]]) result[offset + clusters[j]] = score;
        }
        normalizeLogDensities(result, offset, k, best[i]);
      }
    }
  });
  return result;
}
