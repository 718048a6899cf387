import { getTriangleSize } from "../../../math/packed-matrix.ts";
import {
  applyInEigenbasis,
  type CovarianceEstimator,
  constrainToSpherical,
  estimateCommonCorrelation,
  estimateProportional,
  estimateSeparate,
  estimateTied,
} from "./covariance-estimators.ts";

/** A constraint on the covariances of a mixture. */
export interface CovarianceModel {
  name: string;
  /** Whether its components have correlations. */
  isDense: boolean;
  /** Whether the M step needs an eigendecomposition per component. */
  isRotated?: boolean;
  /** The feature count above which the search omits it. */
  maxFeatures?: number;
  estimate: CovarianceEstimator;
  /** The number of free parameters in `k` covariances. */
  countParameters(k: number, featureCount: number): number;
  /** The rows needed to estimate a component's own covariance parameters, or 0 if it has none. */
  getMinRows(featureCount: number): number;
}

/** With more features, scaled copies of one dense covariance tend to separate a cluster's core from its tails. */
const MAX_SCALED_FEATURES = 16;
/** With more features, the eigendecompositions dominate the run time. */
const MAX_ROTATED_FEATURES = 24;

const getSharedMinRows = (): number => 0;
const getScaleMinRows = (): number => 4;
const getDenseMinRows = (featureCount: number): number => 2 * featureCount;
const countRotationAngles = (featureCount: number): number => getTriangleSize(featureCount - 1);

export const TIED_SPHERICAL: CovarianceModel = {
  name: "tied spherical",
  isDense: false,
  estimate: constrainToSpherical(estimateTied),
  countParameters: () => 1,
  getMinRows: getSharedMinRows,
};
export const PROPORTIONAL_DIAGONAL: CovarianceModel = {
  name: "proportional diagonal",
  isDense: false,
  estimate: estimateProportional,
  countParameters: (k, featureCount) => k - 1 + featureCount,
  getMinRows: getScaleMinRows,
};
export const TIED: CovarianceModel = {
  name: "tied",
  isDense: true,
  estimate: estimateTied,
  countParameters: (_, featureCount) => getTriangleSize(featureCount),
  getMinRows: getSharedMinRows,
};
export const FULL: CovarianceModel = {
  name: "full",
  isDense: true,
  estimate: estimateSeparate,
  countParameters: (k, featureCount) => k * getTriangleSize(featureCount),
  getMinRows: getDenseMinRows,
};

/** In ascending order of complexity, so the simplest is selected on a tie. The comments give mclust's names. */
export const COVARIANCE_MODELS: CovarianceModel[] = [
  // EII, VII
  TIED_SPHERICAL,
  {
    name: "spherical",
    isDense: false,
    estimate: constrainToSpherical(estimateSeparate),
    countParameters: (k) => k,
    getMinRows: getScaleMinRows,
  },
  // EEI, VEI, VVI
  {
    name: "tied diagonal",
    isDense: false,
    estimate: estimateTied,
    countParameters: (_, featureCount) => featureCount,
    getMinRows: getSharedMinRows,
  },
  PROPORTIONAL_DIAGONAL,
  {
    name: "diagonal",
    isDense: false,
    estimate: estimateSeparate,
    countParameters: (k, featureCount) => k * featureCount,
    getMinRows: getScaleMinRows,
  },
  // EEE, VEE
  TIED,
  {
    name: "proportional",
    isDense: true,
    maxFeatures: MAX_SCALED_FEATURES,
    estimate: estimateProportional,
    countParameters: (k, featureCount) => k - 1 + getTriangleSize(featureCount),
    getMinRows: getScaleMinRows,
  },
  {
    name: "equally correlated",
    isDense: true,
    maxFeatures: MAX_SCALED_FEATURES,
    estimate: estimateCommonCorrelation,
    countParameters: (k, featureCount) => k * featureCount + countRotationAngles(featureCount),
    getMinRows: getScaleMinRows,
  },
  // EEV, VEV, VVV
  {
    name: "rotated",
    isDense: true,
    isRotated: true,
    maxFeatures: MAX_ROTATED_FEATURES,
    estimate: applyInEigenbasis(estimateTied),
    countParameters: (k, featureCount) => featureCount + k * countRotationAngles(featureCount),
    getMinRows: getDenseMinRows,
  },
  {
    name: "rotated proportional",
    isDense: true,
    isRotated: true,
    maxFeatures: MAX_ROTATED_FEATURES,
    estimate: applyInEigenbasis(estimateProportional),
    countParameters: (k, featureCount) => k - 1 + featureCount + k * countRotationAngles(featureCount),
    getMinRows: getDenseMinRows,
  },
  FULL,
];

/** The number of free parameters in a mixture: weights, means and covariances. */
export function countMixtureParameters(
  covarianceModel: CovarianceModel,
  k: number,
  featureCount: number,
): number {
  return k - 1 + k * featureCount + covarianceModel.countParameters(k, featureCount);
}
