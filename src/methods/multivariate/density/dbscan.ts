import { createDiagnostic, option } from "../../../diagnostics/diagnostic.ts";
import { findDensityComponents } from "../../../neighbors/density-components.ts";
import { buildKdTree, type KdTree } from "../../../neighbors/kd-tree.ts";
import { findCoreNeighborhoods } from "../../../neighbors/nearest-neighbors.ts";
import { createNumberSpec } from "../../../options/spec.ts";
import { fromScaledDistance, toScaledDistance } from "../../../preprocessing/metric.ts";
import type { MultivariateFit, MultivariateMethod } from "../../method.ts";
import {
  buildExactFit,
  collectDistinctRows,
  EXACT_LABEL_TAGS,
  validateSearchSize,
} from "../landmarks/distinct-rows.ts";
import { getDefaultMinSamples, MIN_SAMPLES_OPTION, validateMinSamples } from "./options.ts";

export interface DbscanOptions {
  /** The neighborhood radius, in the units of the metric. Default: estimated from the neighbor distances. */
  epsilon?: number;
  /** The rows within `epsilon` of a core row, itself included. Default: 5 with `epsilon`, and else from the row count. */
  minSamples?: number;
}

/** As in scikit-learn. */
const DEFAULT_MIN_SAMPLES = 5;
/** Larger core distances are excluded from the search for the knee, since one gross outlier would set the chord. */
const MAX_KNEE_QUANTILE = 0.997;
/** An earlier knee marks the end of an unusually dense cluster, and would make most rows noise. */
const MIN_KNEE_QUANTILE = 0.7;

const fitDbscan: MultivariateFit<DbscanOptions> = (features, options, context) => {
  const points = collectDistinctRows(features);
  const { minSamples = options.epsilon ? DEFAULT_MIN_SAMPLES : getDefaultMinSamples(points) } = options;
  validateSearchSize(points, "dbscan");
  validateMinSamples(points, minSamples);
  context.reportProgress("finding neighbors", 0.05);
  const tree = buildKdTree(points);
  let { epsilon } = options;
  if (epsilon === undefined) {
    // The knee is a distance between two rows, which rounding must not move outside the radius.
    epsilon = fromScaledDistance(features, estimateEpsilon(tree, minSamples) * (1 + 1e-9));
    context.addDiagnostic(
      createDiagnostic(
        "EPSILON_ESTIMATED",
      )`${option("epsilon")} was estimated as ${Number(epsilon.toPrecision(3))} from the neighbor distances at ${option("minSamples", minSamples)}.`,
    );
  }
  const radius = toScaledDistance(features, epsilon);
  const { k, labels } = findDensityComponents(tree, radius, minSamples);
  if (k === 0) {
    context.addDiagnostic(
      createDiagnostic(
        "ALL_NOISE",
      )`Every row is noise: none has ${minSamples} rows within ${option("epsilon", epsilon)}. Raise ${option("epsilon")} or lower ${option("minSamples")}.`,
    );
  }
  const margins = new Float64Array(k).fill(Math.min(radius / 2, Number.MAX_VALUE / 4));
  return {
    ...buildExactFit(features, points, { k, labels, margins }, context),
    parameters: { epsilon, minSamples },
  };
};

export const dbscanMethod: MultivariateMethod<DbscanOptions> = {
  description: "connected dense regions at one radius, with noise",
  multivariate: {
    options: {
      epsilon: createNumberSpec(0, "the neighborhood radius, in the data's units (km for haversine)"),
      minSamples: MIN_SAMPLES_OPTION,
    },
    tags: { ...EXACT_LABEL_TAGS, clusterCount: "inferred", emitsNoise: true, standardize: false },
    fit: fitDbscan,
  },
};

/**
 * The knee of the sorted core distances (Ester et al. 1996): the point farthest below their chord (Satopää et al. 2011).
 */
function estimateEpsilon(tree: KdTree, minSamples: number): number {
  const sorted = findCoreNeighborhoods(tree, minSamples).squaredRadii.map(Math.sqrt).sort();
  const distances = sorted.subarray(sorted.lastIndexOf(0) + 1);
  if (distances.length === 0) return 0;
  const last = Math.floor(MAX_KNEE_QUANTILE * (distances.length - 1));
  const slope = (distances[last] - distances[0]) / last;
  let knee = last;
  for (let rank = Math.floor(MIN_KNEE_QUANTILE * last); rank < last; rank++)
    if (slope * rank - distances[rank] > slope * knee - distances[knee]) knee = rank;
  return distances[knee];
}
