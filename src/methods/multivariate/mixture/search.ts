// The search over component counts, covariance models and initial partitions, on a dense sample.

import { sumBy } from "../../../math/arrays.ts";
import { clamp } from "../../../math/floats.ts";
import { type CovarianceModel, FULL, PROPORTIONAL_DIAGONAL, TIED } from "./covariance-models.ts";
import {
  computeDenseMoments,
  estimateIterationCost,
  initializeFit,
  type MixtureFit,
  runEm,
  runEmWithPruning,
  sortByBic,
} from "./em.ts";
import { createInitializer, type Initializer, MAX_SPLIT_MERGE_FEATURES } from "./initialize.ts";
import type { ClusterMoments } from "./moments.ts";
import type { MixtureSearch } from "./plan.ts";
import type { DenseSample, EmRows } from "./rows.ts";
import { proposeSplitMerges } from "./split-merge.ts";
import { isSignificantlyBetter } from "./vuong-test.ts";

/** Per-row log-likelihood gains at which EM stops: for ranking, and for the best fit. */
const COARSE_TOLERANCE = 2e-4;
export const FINE_TOLERANCE = 1e-5;

/** The number of initial partitions for a fixed k, and for each k of a range. */
const MAX_STARTS = 6;
const MAX_STARTS_IN_RANGE = 3;
/** The mean iteration count of a start, and the iterations before it may be pruned. */
const TYPICAL_ITERATIONS = 10;
const WARMUP_ITERATIONS = 2;
/** A start is tried only if the budget allows this many iterations. */
const MIN_ITERATIONS_PER_START = 5;
/** If the budget is short, only these models try every start. The others continue from their best fit. */
const SCREENING_MODELS = [PROPORTIONAL_DIAGONAL, TIED, FULL];
/** The search stops this far above the best k, or at 1.5 times the best k if that is higher. */
const MAX_STALLED_TRIALS = 3;

/** The best fit for each k and covariance model, including `existingFits`, in ascending order of BIC. */
export function searchMixtures(search: MixtureSearch, existingFits: MixtureFit[] = []): MixtureFit[] {
  const { minK, maxK } = search;
  const createStarts = createInitializer(search);
  let fits = existingFits;
  for (let k = minK; k <= maxK; k++) {
    const bestK = fits[0]?.components.length ?? k;
    if (k > bestK + Math.max(MAX_STALLED_TRIALS, bestK / 2)) break;
    search.reportProgress((0.8 * (k - minK)) / (maxK - minK + 1));
    fits = searchClusterCount(search, k, createStarts, fits);
  }
  search.reportProgress(0.8);
  return refineFits(search, fits);
}

/** Iterates the competitive fits to a finer tolerance, and applies splits and merges to the best. */
export function refineFits(search: MixtureSearch, fits: MixtureFit[]): MixtureFit[] {
  const { rows } = search;
  const iterationCount = countAffordableIterations(0.1 * search.budget, rows, fits[0]);
  return runSplitMerge(
    search,
    runEmWithPruning(rows, fits, clamp(iterationCount / 4, 2, 100), FINE_TOLERANCE),
  );
}

/** Adds the fits with `k` components to `existingFits`. */
function searchClusterCount(
  search: MixtureSearch,
  k: number,
  createStarts: Initializer,
  existingFits: MixtureFit[],
): MixtureFit[] {
  const { rows, minK, maxK } = search;
  const isRange = minK < maxK;
  const budget = (0.7 * search.budget) / Math.min(maxK - minK + 1, 2 * MAX_STALLED_TRIALS);
  const countIterations = (covarianceModels: CovarianceModel[]): number =>
    budget / sumBy(covarianceModels, (covarianceModel) => estimateIterationCost(rows, covarianceModel, k));
  const covarianceModels = search.listModels(k);
  const isThorough = !isRange && countIterations(covarianceModels) >= MAX_STARTS * TYPICAL_ITERATIONS;
  const screeningModels =
    isThorough || covarianceModels.length <= SCREENING_MODELS.length
      ? covarianceModels
      : SCREENING_MODELS.filter((covarianceModel) => covarianceModels.includes(covarianceModel));
  const iterationCount = countIterations(screeningModels);
  const starts = createStarts(
    k,
    clamp(
      Math.floor(iterationCount / MIN_ITERATIONS_PER_START),
      1,
      isRange ? MAX_STARTS_IN_RANGE : MAX_STARTS,
    ),
  );

  let fits = existingFits;
  for (const covarianceModel of screeningModels) {
    const incumbent = isThorough ? undefined : fits[0];
    fits = sortByBic([
      ...fits,
      fitFromStarts(rows, covarianceModel, starts, iterationCount / starts.length, incumbent),
    ]);
  }
  const bestFit = fits.find(({ components }) => components.length === k);
  const hasUntriedModels =
    starts.length > 1 ||
    screeningModels.length < covarianceModels.length ||
    existingFits.includes(bestFit as MixtureFit);
  return bestFit && hasUntriedModels ? fitOtherModels(search, fits, bestFit) : fits;
}

/** The number of EM iterations of this fit that cost `budget` multiplications. */
export function countAffordableIterations(
  budget: number,
  rows: EmRows,
  { covarianceModel, components }: MixtureFit,
): number {
  return Math.floor(budget / estimateIterationCost(rows, covarianceModel, components.length));
}

/** Adds `fit`, or replaces the fit with its covariance model and k if it is significantly better. */
function insertFit(rows: DenseSample, fits: MixtureFit[], fit: MixtureFit): MixtureFit[] {
  const index = fits.findIndex(
    ({ covarianceModel, components }) =>
      covarianceModel === fit.covarianceModel && components.length === fit.components.length,
  );
  if (index < 0) return sortByBic([...fits, fit]);
  return isSignificantlyBetter(rows, fit, fits[index]) ? sortByBic(fits.with(index, fit)) : fits;
}

function fitFromStarts(
  rows: DenseSample,
  covarianceModel: CovarianceModel,
  starts: ClusterMoments[][],
  iterationCount: number,
  incumbent?: MixtureFit,
): MixtureFit {
  const trials = starts.map((clusters) =>
    runEm(rows, initializeFit(rows, covarianceModel, clusters), WARMUP_ITERATIONS, COARSE_TOLERANCE),
  );
  const remainingIterations = clamp(iterationCount - WARMUP_ITERATIONS, 0, 3 * TYPICAL_ITERATIONS);
  const [kMeansFit] = runEmWithPruning(rows, [trials[0]], remainingIterations, COARSE_TOLERANCE, incumbent);
  const [best] = runEmWithPruning(
    rows,
    trials.with(0, kMeansFit),
    remainingIterations,
    COARSE_TOLERANCE,
    incumbent,
  );
  return isSignificantlyBetter(rows, best, kMeansFit) ? best : kMeansFit;
}

/** Initializes the other covariance models from the partition of one fit. */
function fitOtherModels(
  { rows, listModels }: MixtureSearch,
  fits: MixtureFit[],
  from: MixtureFit,
): MixtureFit[] {
  const otherModels = listModels(from.components.length).filter(
    (covarianceModel) => covarianceModel !== from.covarianceModel,
  );
  const clusters = otherModels.some((covarianceModel) => covarianceModel.isDense)
    ? computeDenseMoments(rows, from)
    : from.moments;
  const trials = otherModels.map((covarianceModel) =>
    runEm(rows, initializeFit(rows, covarianceModel, clusters), 1, COARSE_TOLERANCE),
  );
  return runEmWithPruning(rows, trials, TYPICAL_ITERATIONS, COARSE_TOLERANCE, fits[0]).reduce(
    (result, fit) => insertFit(rows, result, fit),
    fits,
  );
}

/** Applies split and merge proposals to the best fit until none improves it or the budget is exhausted. */
function runSplitMerge(search: MixtureSearch, start: MixtureFit[]): MixtureFit[] {
  const { rows, minK, maxK } = search;
  let fits = start;
  let remainingTrials = Math.min(
    countAffordableIterations(0.3 * search.budget, rows, fits[0]) / TYPICAL_ITERATIONS,
    100,
  );
  while (remainingTrials >= 1 && maxK > 1 && rows.points.columnCount <= MAX_SPLIT_MERGE_FEATURES) {
    const [bestFit] = fits;
    if (!search.listModels(bestFit.components.length).includes(bestFit.covarianceModel)) break;
    const proposals = proposeSplitMerges(rows, bestFit, minK, maxK).filter(({ length }) =>
      search.listModels(length).includes(bestFit.covarianceModel),
    );
    for (const clusters of proposals.slice(0, remainingTrials)) {
      remainingTrials--;
      const trial = runEm(
        rows,
        initializeFit(rows, bestFit.covarianceModel, clusters),
        2 * WARMUP_ITERATIONS,
        FINE_TOLERANCE,
      );
      const converged = { ...bestFit, gain: 0 };
      const [bestTrial] = runEmWithPruning(rows, [converged, trial], 5 * TYPICAL_ITERATIONS, FINE_TOLERANCE);
      // A smaller improvement indicates further convergence to the same optimum.
      if (!(bestTrial.bic < bestFit.bic - 10 * COARSE_TOLERANCE * rows.sampleSize)) continue;
      fits = insertFit(rows, fits, bestTrial);
      if (fits[0] !== bestFit) break;
    }
    if (fits[0] === bestFit) break;
    fits = runEmWithPruning(rows, fitOtherModels(search, fits, fits[0]), TYPICAL_ITERATIONS, FINE_TOLERANCE);
  }
  return fits;
}
