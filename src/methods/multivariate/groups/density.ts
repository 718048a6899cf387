// A Gaussian mixture as a density estimate, with as many components as BIC supports.
import { sumBy } from "../../../math/arrays.ts";
import { getDiagonal } from "../../../math/packed-matrix.ts";
import type { Random } from "../../../math/random.ts";
import { searchKMeans } from "../kmeans/search.ts";
import { agglomerateClusters } from "../mixture/agglomerate.ts";
import { type CovarianceModel, FULL, PROPORTIONAL_DIAGONAL, TIED } from "../mixture/covariance-models.ts";
import {
  computeMixtureBic,
  initializeFit,
  type MixtureFit,
  runEm,
  runEStep,
  runMStep,
  sortByBic,
} from "../mixture/em.ts";
import { searchSample } from "../mixture/fit.ts";
import {
  type ClusterMoments,
  computeClusterMoments,
  groupRowsByComponent,
  groupRowsByLabel,
} from "../mixture/moments.ts";
import { hasEnoughRows } from "../mixture/plan.ts";
import type { DenseSample } from "../mixture/rows.ts";
import { FINE_TOLERANCE, refineFits } from "../mixture/search.ts";

/** Agglomeration starts from k-means cells. Twice the highest k leaves few cells that span two clusters. */
const MAX_LEAVES = 256;
const MIN_LEAF_ROWS = 5;
const MERGE_NEIGHBOR_COUNT = 8;
/** The partitions are scored at this interval, and then around the best one. */
const COARSE_LEVEL_STEP = 16;
/** The ratio of consecutive component counts that are compared. */
const LEVEL_RATIO = 1.2;
const LEVEL_ITERATIONS = 4;
const MAX_STALLED_LEVELS = 2;
/** Up to this many components, every covariance model and several initializations are searched too. */
const MAX_EXHAUSTIVE_COMPONENTS = 9;
/** The search omits the higher counts above this many rows, and the lower ones too above this many columns. */
const MAX_FULL_RANGE_ROWS = 2000;
const MAX_FULL_RANGE_FEATURES = 3;
/** Multiplications for each count in that search, and for the splits and merges of a larger mixture. */
const SEARCH_BUDGET_PER_COUNT = 2.5e8;
const REFINEMENT_BUDGET = 6e8;

/** The mixtures that were compared, in ascending order of BIC. */
export function fitDensity(rows: DenseSample, random: Random): MixtureFit[] {
  const { points, varianceFloors } = rows;
  const leafCount = Math.min(MAX_LEAVES, Math.ceil(points.rowCount / MIN_LEAF_ROWS));
  const cells = searchKMeans(points, leafCount, random, 0);
  const members = groupRowsByLabel(cells.labels, cells.k).filter(({ length }) => length > 0);
  const levels = agglomerateClusters(
    computeClusterMoments(points, members, true),
    varianceFloors,
    MERGE_NEIGHBOR_COUNT,
  );
  const listModels = (k: number): CovarianceModel[] =>
    [PROPORTIONAL_DIAGONAL, TIED, FULL].filter(
      (model) => !model.isDense || hasEnoughRows(model, k, points.columnCount, points.rowCount),
    );

  let fits: MixtureFit[] = [];
  for (const model of listModels(1)) {
    const partitions = levels.filter((_, k) => listModels(k).includes(model));
    fits = sortByBic([...fits, ...searchLevels(rows, model, partitions)]);
  }
  const componentCount = fits[0].components.length;
  if (componentCount > MAX_EXHAUSTIVE_COMPONENTS) {
    const search = {
      rows,
      listModels,
      minK: 1,
      maxK: MAX_LEAVES,
      budget: REFINEMENT_BUDGET,
      random,
      reportProgress() {},
    };
    return refineFits(search, fits);
  }
  fits[0] = runEm(rows, fits[0], 4 * LEVEL_ITERATIONS, FINE_TOLERANCE);
  // On many rows the partitions above give nearly the right count, and each further count is expensive.
  const range =
    points.rowCount > MAX_FULL_RANGE_ROWS
      ? { minK: points.columnCount <= MAX_FULL_RANGE_FEATURES ? 1 : componentCount, k: componentCount + 1 }
      : { minK: 1, k: MAX_EXHAUSTIVE_COMPONENTS };
  const budget = SEARCH_BUDGET_PER_COUNT * Math.min(range.k - range.minK + 1, 6);
  const searched = searchSample(rows, range, random, { budget });
  return sortByBic([...searched, ...fits]).filter(
    (fit, index, sorted) =>
      index ===
      sorted.findIndex(
        ({ covarianceModel, components }) =>
          covarianceModel === fit.covarianceModel && components.length === fit.components.length,
      ),
  );
}

/**
 * Fits `model` from the partition with the lowest classification BIC, which needs no pass over the rows. That count
 * is too low for overlapping components, so finer partitions are fitted until BIC stops decreasing.
 */
function searchLevels(
  rows: DenseSample,
  model: CovarianceModel,
  partitions: ClusterMoments[][],
): MixtureFit[] {
  const scores = new Float64Array(partitions.length).fill(Number.POSITIVE_INFINITY);
  const findBestIndex = (isScored: (index: number) => boolean): number => {
    for (const index of scores.keys())
      if (isScored(index)) scores[index] = computeClassificationBic(rows, model, partitions[index]);
    return Math.max(scores.indexOf(Math.min(...scores)), 0);
  };
  const coarseIndex = findBestIndex((index) => index % COARSE_LEVEL_STEP === 0);
  const bestIndex = findBestIndex(
    (index) => Math.abs(index - coarseIndex) < COARSE_LEVEL_STEP || index < COARSE_LEVEL_STEP,
  );
  const fits: MixtureFit[] = [];
  let stalledCount = 0;
  let minBic = Number.POSITIVE_INFINITY;
  for (
    let k = bestIndex + 1;
    k <= partitions.length && stalledCount < MAX_STALLED_LEVELS;
    k = Math.ceil(k * LEVEL_RATIO)
  ) {
    const fit = runEm(
      rows,
      removeEmptyComponents(rows, initializeFit(rows, model, partitions[k - 1])),
      LEVEL_ITERATIONS,
      1e-3,
    );
    fits.push(fit);
    stalledCount = fit.bic < minBic ? 0 : stalledCount + 1;
    minBic = Math.min(minBic, fit.bic);
  }
  return fits;
}

function removeEmptyComponents(rows: DenseSample, fit: MixtureFit): MixtureFit {
  if (Number.isFinite(fit.bic)) return fit;
  const members = groupRowsByComponent(fit.components, rows.source);
  return runEStep(rows, {
    ...fit,
    components: fit.components.filter((_, j) => members[j].length > 0),
    scales: undefined,
  });
}

function computeClassificationBic(
  rows: DenseSample,
  model: CovarianceModel,
  clusters: ClusterMoments[],
): number {
  const featureCount = rows.points.columnCount;
  const moments = model.isDense
    ? clusters
    : clusters.map((cluster) => ({ ...cluster, covariance: getDiagonal(cluster.covariance, featureCount) }));
  const { components } = runMStep(model, moments, rows);
  // At the maximum likelihood, the mean squared Mahalanobis distance equals the feature count.
  const logLikelihood = sumBy(
    clusters,
    ({ weight }, j) => weight * (components[j].constant - featureCount / 2),
  );
  return computeMixtureBic(rows, model, clusters.length, logLikelihood);
}
