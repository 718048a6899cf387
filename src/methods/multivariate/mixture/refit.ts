// After the search: its best fits are compared on a larger sample, and the best is run to convergence.
import { clamp } from "../../../math/floats.ts";
import { countMixtureParameters } from "./covariance-models.ts";
import { computeMixtureBic, type MixtureFit, runEm, runEmWithPruning, runEStep } from "./em.ts";
import type { EmRows } from "./rows.ts";
import { countAffordableIterations, FINE_TOLERANCE } from "./search.ts";

/** The limit on multiplications for the best fit on a sample. */
const REFIT_BUDGET = 1.5e9;
/** The number of fits that are refitted, beside the best for each k. */
const MAX_REFIT_CANDIDATES = 4;
/** The per-row gain at which EM stops if the sample is complete. */
const CONVERGENCE_TOLERANCE = 1e-9;

/** Rescores the best fit for each k and a few others on `to`, and iterates those that remain competitive. */
export function refitOnLargerSample(fits: MixtureFit[], from: EmRows, to: EmRows): MixtureFit[] {
  // In-sample log-likelihood is biased upward by about `parameterCount / 2`. Subtract the bias before extrapolating.
  const estimateOptimism = ({ covarianceModel, components }: MixtureFit): number =>
    countMixtureParameters(covarianceModel, components.length, from.varianceFloors.length) / 2;
  const extrapolateBic = (fit: MixtureFit): number => {
    const perRow = (fit.logLikelihood - estimateOptimism(fit)) / from.sampleSize;
    return computeMixtureBic(
      to,
      fit.covarianceModel,
      fit.components.length,
      perRow * to.sampleSize + estimateOptimism(fit),
    );
  };
  const candidates = fits
    .toSorted((first, second) => extrapolateBic(first) - extrapolateBic(second))
    .slice(0, MAX_REFIT_CANDIDATES);
  const isBestForK = (fit: MixtureFit): boolean =>
    fit === fits.find(({ components }) => components.length === fit.components.length);
  const rescoreFit = (fit: MixtureFit): MixtureFit => {
    const canIterate = countAffordableIterations(REFIT_BUDGET / 4, to, fit) > 0;
    return {
      ...runEStep(to, fit),
      gain: canIterate ? Math.max(Math.abs(fit.gain), estimateOptimism(fit) / from.sampleSize / 5) : 0,
    };
  };
  const rescored = fits.filter((fit) => candidates.includes(fit) || isBestForK(fit)).map(rescoreFit);
  return runEmWithPruning(
    to,
    rescored,
    clamp(countAffordableIterations(REFIT_BUDGET / 8, to, fits[0]), 1, 20),
    FINE_TOLERANCE,
  );
}

/** Iterates `fit` until it converges or the budget is exhausted. */
export function runEmToConvergence(sample: EmRows, fit: MixtureFit, isComplete: boolean): MixtureFit {
  const start = { ...fit, gain: Number.POSITIVE_INFINITY };
  const converged = isComplete
    ? runEm(
        sample,
        start,
        clamp(countAffordableIterations(REFIT_BUDGET, sample, fit), 2, 1000),
        CONVERGENCE_TOLERANCE,
      )
    : runEm(sample, start, countAffordableIterations(REFIT_BUDGET / 8, sample, fit), FINE_TOLERANCE);
  // Regularization can lower the likelihood slightly, and the fit must keep the lowest BIC.
  return converged.bic <= fit.bic ? converged : fit;
}
