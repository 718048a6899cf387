// The candidate models of `mixture` and `auto`, all fitted to the same bins.

import { getSampleSize, type IntervalStatistics } from "../../../math/interval-statistics.ts";
import type { FitOptions } from "../../../options/fit-options.ts";
import type { ColumnStatistics, PassGenerator } from "../../../passes/request.ts";
import { computeUniformCuts } from "../uniform.ts";
import { buildAdaptiveHistogram } from "./adaptive-histogram.ts";
import {
  type BinnedSample,
  type CandidateFit,
  createNormalMixtureCandidate,
  createUniformCandidate,
  createUniformMixtureCandidate,
  getScoreForBic,
} from "./candidate-fits.ts";
import { coarsenCells } from "./cells.ts";
import { createNormalMixtureSolver } from "./normal-mixture.ts";
import { type TransformedBins, transformBins } from "./transformed-bins.ts";
import { createUniformMixtureSolver, type UniformMixtureSolver } from "./uniform-mixture.ts";

export type MixtureFamily = "normal" | "lognormal" | "uniform";

export interface MixtureOptions {
  /** The distribution of the components. Default "normal". */
  family?: MixtureFamily;
  /** Whether the components share one variance. By default BIC decides. */
  variances?: "tied" | "free";
}

export type CandidateOptions = Pick<FitOptions<MixtureOptions>, "k" | "minK" | "closed" | "variances">;

export interface CandidateSet extends BinnedSample {
  /** The linear transform precedes the log transform. Each is present only if a family needs it. */
  transforms: TransformedBins[];
  /** The range of k, reduced if the column has fewer distinct values. */
  minK: number;
  maxK: number;
  /** The candidates with k classes, by ascending BIC. They are fitted on first use. */
  getCandidates(k: number): CandidateFit[];
  /** The candidates fitted so far. */
  getFittedCandidates(): CandidateFit[];
}

/** Fits a candidate with k classes, if one exists. It may stop early if it cannot reach `targetBic`. */
type CandidateFitter = (k: number, targetBic: number) => CandidateFit | undefined;

/** The maximum component count. The time is quadratic to cubic in it. */
export const MAX_COMPONENTS = 100;

/**
 * A uniform mixture within this BIC of the best on coarse cells is refitted on up to `FINE_CELL_COUNT` cells.
 */
const REFINEMENT_BIC_MARGIN = 20;
const FINE_CELL_COUNT = 512;
/** The largest expected gain from running a trial of EM to convergence, in BIC and in mean log density. */
const CONVERGENCE_BIC_MARGIN = 3;
const CONVERGENCE_SCORE_MARGIN = 0.002;
/** Below this max/min ratio, a lognormal is indistinguishable from a normal. */
const MIN_LOGNORMAL_RANGE_RATIO = 1.05;
const BIC_TOLERANCE = 1e-6;

/** The families whose support contains the column. */
export function getApplicableFamilies({ min, max }: ColumnStatistics): MixtureFamily[] {
  return min > 0 && max > MIN_LOGNORMAL_RANGE_RATIO * min
    ? ["uniform", "normal", "lognormal"]
    : ["uniform", "normal"];
}

/** With more than one family, the paper's uniform cut is a candidate too. `cachedBins` replace the passes. */
export function* createCandidateSet(
  column: ColumnStatistics,
  options: CandidateOptions,
  families: MixtureFamily[],
  cachedBins?: IntervalStatistics[],
): PassGenerator<CandidateSet> {
  const requestedK = Math.min(options.k, MAX_COMPONENTS);
  const bins =
    cachedBins ?? (yield* buildAdaptiveHistogram(column, requestedK, families.includes("lognormal")));
  const sample = { bins, sampleSize: getSampleSize(column), closed: options.closed };
  const maxK = Math.min(requestedK, bins.length);
  const minK = Math.min(options.minK, maxK);
  const logVariants = new Set(families.map((family) => family === "lognormal"));
  const transforms = [...logVariants].map((log) => transformBins(bins, log, 48 + 4 * maxK));

  const fitters =
    families.join() === "uniform"
      ? []
      : transforms.flatMap((transformed) => createNormalMixtureFitters(sample, transformed, options));
  if (families.length > 1) {
    // Its likelihood does not depend on k, so it is a candidate only at `minK`.
    const candidate = createUniformCandidate(sample, transforms[0], computeUniformCuts(column, minK));
    fitters.unshift((k) => (k === minK ? candidate : undefined));
  }
  if (families.includes("uniform")) {
    const fitUniformMixture = createUniformMixtureFitter(sample, transforms[0]);
    // A single uniform component duplicates the uniform cut's model.
    fitters.push((k, targetBic) =>
      k > 1 || families.length === 1 ? fitUniformMixture(k, targetBic) : undefined,
    );
  }

  const fitted: CandidateFit[][] = [];
  const fitCandidates = (k: number): CandidateFit[] => {
    const candidates: CandidateFit[] = [];
    const simpler = fitted.slice(0, k).flat();
    for (const fitCandidate of fitters) {
      const competitors = [...simpler, ...candidates].filter((candidate) => candidate.isDistinct);
      const candidate = fitCandidate(k, Math.min(...competitors.map(({ bic }) => bic)));
      if (candidate) candidates.push(candidate);
    }
    return sortByBic(candidates);
  };
  const getCandidates = (k: number): CandidateFit[] => {
    fitted[k] ??= fitCandidates(k);
    return fitted[k];
  };
  return {
    ...sample,
    transforms,
    minK,
    maxK,
    getCandidates,
    getFittedCandidates: () => fitted.flat(),
  };
}

/** Sorts in place by ascending BIC. Candidates within `BIC_TOLERANCE` keep their order. */
export function sortByBic<Fit extends { bic: number }>(candidates: Fit[]): Fit[] {
  return candidates.sort((a, b) => (Math.abs(a.bic - b.bic) < BIC_TOLERANCE ? 0 : a.bic - b.bic));
}

/**
 * The dynamic program is quadratic, so it runs on the fine cells only if the coarse fit is near `targetBic`.
 */
function createUniformMixtureFitter(sample: BinnedSample, transformed: TransformedBins): CandidateFitter {
  const solveCoarse = createUniformMixtureSolver(transformed.cells, transformed, transformed.coarseEdges);
  let solveFine: UniformMixtureSolver | undefined;
  return (k, targetBic) => {
    const coarseFit = createUniformMixtureCandidate(sample, transformed, solveCoarse(k));
    if (k === 1 || coarseFit.bic > targetBic + REFINEMENT_BIC_MARGIN) return coarseFit;
    solveFine ??= createUniformMixtureSolver(
      transformed.cells,
      transformed,
      coarsenCells(transformed.cells, FINE_CELL_COUNT),
    );
    const fineFit = createUniformMixtureCandidate(sample, transformed, solveFine(k));
    return fineFit.bic < coarseFit.bic - BIC_TOLERANCE ? fineFit : coarseFit;
  };
}

function createNormalMixtureFitters(
  sample: BinnedSample,
  transformed: TransformedBins,
  { variances }: CandidateOptions,
): CandidateFitter[] {
  const solveNormalMixture = createNormalMixtureSolver(transformed, sample.sampleSize);
  const tiedVariants = variances ? [variances === "tied"] : [true, false];
  return tiedVariants.map((isTied, index) => (k, targetBic) => {
    if (k === 1 && index > 0) return undefined;
    const targetScore =
      getScoreForBic(sample, transformed, k, isTied, targetBic + CONVERGENCE_BIC_MARGIN) -
      CONVERGENCE_SCORE_MARGIN;
    return createNormalMixtureCandidate(
      sample,
      transformed,
      solveNormalMixture(k, isTied, targetScore),
      isTied,
    );
  });
}
