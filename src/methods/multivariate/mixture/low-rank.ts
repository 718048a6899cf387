// Mixtures for wide data. Diagonal covariances fit correlated columns with spurious components, and dense ones need
// too many rows and too much time, so the search also runs in the leading principal subspace.

import { sumBy } from "../../../math/arrays.ts";
import {
  addToDiagonal,
  computeTrace,
  createZeros,
  multiplyVector,
  type PackedMatrix,
  projectCovariance,
} from "../../../math/packed-matrix.ts";
import type { Random } from "../../../math/random.ts";
import { computeDotProduct } from "../../../math/vectors.ts";
import { type Axes, findPrincipalAxes, projectOntoAxes } from "../../../statistics/pca.ts";
import type { CovarianceEstimator } from "./covariance-estimators.ts";
import { type CovarianceModel, FULL, TIED, TIED_SPHERICAL } from "./covariance-models.ts";
import { initializeFit, type MixtureFit, runEStep, runMStep } from "./em.ts";
import { computeClusterMoments, groupRowsByComponent } from "./moments.ts";
import { hasEnoughRows, type MixtureSearch } from "./plan.ts";
import { createDenseSample, createPointSource, type DenseSample } from "./rows.ts";
import { searchMixtures } from "./search.ts";

const MIN_RANK = 2;
const MAX_RANK = 24;
const POWER_ITERATIONS = 8;

/** Like `searchMixtures`, but dense models are compared only at the k selected in the subspace. */
export function searchWithLowRank(search: MixtureSearch): MixtureFit[] {
  const halfSearch = { ...search, budget: search.budget / 2 };
  const subspaceFit = searchPrincipalSubspace({
    ...halfSearch,
    reportProgress: (done) => search.reportProgress(done / 2),
  });
  const fullSearch: MixtureSearch = {
    ...halfSearch,
    listModels: (k) =>
      search.listModels(k).filter(({ isDense }) => !isDense || k === subspaceFit?.components.length),
    reportProgress: (done) => search.reportProgress((1 + done) / 2),
  };
  return searchMixtures(fullSearch, subspaceFit ? [subspaceFit] : []);
}

/** The best mixture in the subspace, extended to all features. Undefined if a cluster is empty. */
function searchPrincipalSubspace(search: MixtureSearch): MixtureFit | undefined {
  const { rows } = search;
  const axes = selectPrincipalAxes(rows, search.random);
  const projected = projectOntoAxes(rows.points, axes);
  const varianceFloors = axes.map((axis) =>
    sumBy(rows.varianceFloors, (floor, column) => floor * axis[column] ** 2),
  );
  const [best] = searchMixtures({
    ...search,
    rows: createDenseSample(projected, rows.sampleSize, varianceFloors),
    listModels: (k) => (hasEnoughRows(FULL, k, axes.length, projected.rowCount) ? [TIED, FULL] : [TIED]),
  });
  const members = groupRowsByComponent(best.components, createPointSource(projected));
  if (members.some(({ length }) => length === 0)) return undefined;
  return initializeFit(
    rows,
    createLowRankModel(best.covarianceModel, axes),
    computeClusterMoments(rows.points, members, true),
  );
}

/** The leading axes. Their number minimizes the AIC of probabilistic PCA. */
function selectPrincipalAxes(rows: DenseSample, random: Random): Axes {
  const { varianceFloors, sampleSize } = rows;
  const featureCount = varianceFloors.length;
  // An E step with one component gives the covariance of the rows.
  const start = runMStep(
    TIED_SPHERICAL,
    [{ weight: sampleSize, mean: createZeros(featureCount), covariance: varianceFloors }],
    rows,
  );
  const [{ covariance }] = runEStep(rows, start, true).moments;

  const multiplyByCovariance = (axis: Float64Array): Float64Array => multiplyVector(covariance, axis);
  const axes = findPrincipalAxes(
    multiplyByCovariance,
    { dimension: featureCount, count: MAX_RANK, iterations: POWER_ITERATIONS },
    random,
  );

  const minVariance = sumBy(varianceFloors, (floor) => floor) / featureCount;
  const variances = axes.map((axis) =>
    Math.max(computeDotProduct(axis, multiplyByCovariance(axis)), minVariance),
  );
  const costs = variances.map((_, last) => {
    const leadingVariances = variances.slice(0, last + 1);
    const residualRank = featureCount - leadingVariances.length;
    const residualVariance = Math.max(
      (computeTrace(covariance, featureCount) - sumBy(leadingVariances, (variance) => variance)) /
        residualRank,
      minVariance,
    );
    return (
      sampleSize * (sumBy(leadingVariances, Math.log) + residualRank * Math.log(residualVariance)) +
      2 * leadingVariances.length * featureCount
    );
  });
  return axes.slice(0, Math.max(costs.indexOf(Math.min(...costs)) + 1, MIN_RANK));
}

/** The model that is `inner` along `axes`, with one shared variance in all other directions. */
export function createLowRankModel(inner: CovarianceModel, axes: Axes): CovarianceModel {
  const rank = axes.length;
  const columns = Array.from(axes[0], (_, column) => Float64Array.from(axes, (axis) => axis[column]));
  const estimate: CovarianceEstimator = (clusters, varianceFloors) => {
    const projected = clusters.map(({ weight, covariance }) => ({
      weight,
      mean: createZeros(rank),
      covariance: projectCovariance(covariance, axes),
    }));
    const squares = sumBy(
      clusters,
      ({ weight, covariance }, j) =>
        weight * (computeTrace(covariance, columns.length) - computeTrace(projected[j].covariance, rank)),
    );
    const residualVariance = squares / sumBy(clusters, ({ weight }) => weight) / (columns.length - rank);
    const expandCovariance = (covariance: PackedMatrix): PackedMatrix =>
      addToDiagonal(
        projectCovariance(addToDiagonal(covariance, rank, -residualVariance), columns),
        columns.length,
        residualVariance,
      );
    const { covariances } = inner.estimate(projected, varianceFloors);
    const expanded = new Map(
      [...new Set(covariances)].map((covariance) => [covariance, expandCovariance(covariance)]),
    );
    return { covariances: covariances.map((covariance) => expanded.get(covariance) as PackedMatrix) };
  };
  return {
    name: `${inner.name} principal`,
    isDense: true,
    estimate,
    countParameters: (k, featureCount) => inner.countParameters(k, rank) + rank * (featureCount - rank) + 1,
    getMinRows: () => inner.getMinRows(rank),
  };
}
