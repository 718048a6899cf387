// Finds the modes. BIC alone would fit one skewed or heavy-tailed mode with more components as n grows.

import { mapCuts, sumBy } from "../../../math/arrays.ts";
import { clamp } from "../../../math/floats.ts";
import { hasDistinctValues } from "../../../math/interval-statistics.ts";
import { mergeBinsBetween } from "../../../passes/histogram.ts";
import type { BinnedSample, CandidateFit } from "../mixture/candidate-fits.ts";
import type { CandidateSet } from "../mixture/candidate-set.ts";
import type { TransformedBins } from "../mixture/transformed-bins.ts";
import { type AntimodeFinder, createAntimodeFinder } from "./antimodes.ts";
import { computeGammaBic, findBicImprovements, MIN_BIC_IMPROVEMENT } from "./bic-search.ts";
import { areWellSeparated, hasDensityDip } from "./component-separation.ts";
import { createBoundaryAtEdge, type ModeBoundary, separatesAllModes } from "./mode-boundaries.ts";

/** A candidate within this BIC of the best supplies the cut positions, instead of the antimodes. */
const MAX_CUT_SOURCE_BIC_GAP = 10;
/**
 * Minimum log-likelihood ratio of an antimode that confirms a candidate: the best normal mixture, or any
 * other.
 */
const MIN_RATIO_FOR_BEST_MODEL = 1;
const MIN_RATIO_FOR_OTHER_MODELS = 4.5;
/** With at most this many distinct values, each repeated, every value is a mode. */
const MAX_DISCRETE_LEVELS = 3;

/** The boundaries between adjacent modes, most significant first. */
export function findModeBoundaries(candidateSet: CandidateSet): ModeBoundary[] {
  const { transforms, sampleSize, maxK, getCandidates } = candidateSet;
  const finders = new Map<TransformedBins, AntimodeFinder>();
  const getFinder = (transformed: TransformedBins): AntimodeFinder =>
    finders.getOrInsertComputed(transformed, () => createAntimodeFinder(transformed, sampleSize));
  const improvements = findBicImprovements(candidateSet);
  const [best] = improvements;
  // Modes of the logs count only if a lognormal candidate has the lowest BIC.
  const nonparametric = [...new Set([best.transformed, transforms[0]])].map((transformed) =>
    findNonparametricBoundaries(transformed, sampleSize, getFinder(transformed)),
  );
  let modeBoundaries = selectLongest([...nonparametric, findLevelBoundaries(candidateSet)]);
  const maxBic = computeGammaBic(candidateSet) - MIN_BIC_IMPROVEMENT;
  for (const candidate of improvements) {
    if (candidate.k <= modeBoundaries.length + 1 || candidate.bic > maxBic) break;
    modeBoundaries = selectLongest([
      modeBoundaries,
      findModelBasedBoundaries(candidate, sampleSize, candidate === best, (minRatio) =>
        getFinder(candidate.transformed)(minRatio),
      ),
    ]);
  }
  modeBoundaries = modeBoundaries.slice(0, maxK - 1);
  const cutSource = getCandidates(modeBoundaries.length + 1).find(
    (candidate) =>
      candidate.isDistinct &&
      candidate.bic < best.bic + MAX_CUT_SOURCE_BIC_GAP &&
      separatesAllModes(candidate.fit.cuts, modeBoundaries),
  );
  return modeBoundaries.map((boundary) => ({
    ...boundary,
    cut: cutSource?.fit.cuts.find((cut) => separatesAllModes([cut], [boundary])) ?? boundary.cut,
  }));
}

function selectLongest(alternatives: ModeBoundary[][]): ModeBoundary[] {
  return alternatives.reduce((longest, other) => (other.length > longest.length ? other : longest));
}

/** The antimodes that are significant without a parametric model, most significant first. */
function findNonparametricBoundaries(
  transformed: TransformedBins,
  sampleSize: number,
  findAntimodes: AntimodeFinder,
): ModeBoundary[] {
  // The largest ratio in uniform data exceeds this threshold in under 1% of samples
  // (scripts/calibrate-modes.ts).
  const antimodes = findAntimodes(clamp(2.6 * (Math.log(sampleSize) - 1), 4, 16));
  const edges = antimodes.map(({ trough }) => (trough.start + trough.end) >> 1);
  const modes = mergeBinsBetween(transformed.coarse, [0, ...edges, transformed.coarse.length]);
  return antimodes
    .map(({ trough, logLikelihoodRatio }, j) => ({
      below: transformed.toValue(modes[j].mean),
      cut: transformed.toValue(trough.middle),
      above: transformed.toValue(modes[j + 1].mean),
      evidence: logLikelihoodRatio,
    }))
    .sort((a, b) => b.evidence - a.evidence);
}

/**
 * If each component of the candidate is a separate mode, its BIC is evidence too, so weaker antimodes
 * suffice.
 */
function findModelBasedBoundaries(
  { transformed, components, uniformComponents, isDistinct, fit }: CandidateFit,
  sampleSize: number,
  isBest: boolean,
  findAntimodes: AntimodeFinder,
): ModeBoundary[] {
  const allComponents = components ?? uniformComponents ?? [];
  const hasAntimode = (from: number, to: number, minRatio: number): boolean =>
    findAntimodes(minRatio).some(({ trough }) => trough.middle > from && trough.middle < to);
  const isSeparated = (j: number): boolean =>
    uniformComponents
      ? isBest &&
        hasAntimode(uniformComponents[j - 1].max, uniformComponents[j].min, MIN_RATIO_FOR_OTHER_MODELS)
      : areWellSeparated(allComponents, j, sampleSize) ||
        (hasDensityDip(allComponents, j, sampleSize) &&
          hasAntimode(
            allComponents[j - 1].mean,
            allComponents[j].mean,
            isBest ? MIN_RATIO_FOR_BEST_MODEL : MIN_RATIO_FOR_OTHER_MODELS,
          ));
  if (!isDistinct || !allComponents.every((_, j) => j === 0 || isSeparated(j))) return [];
  return mapCuts(allComponents.length, (j) => ({
    below: transformed.toValue(allComponents[j - 1].mean),
    cut: fit.cuts[j - 1],
    above: transformed.toValue(allComponents[j].mean),
  }));
}

function findLevelBoundaries({ bins, sampleSize }: BinnedSample): ModeBoundary[] {
  const weightPerRow = sumBy(bins, (bin) => bin.weight) / sampleSize;
  if (
    bins.length > MAX_DISCRETE_LEVELS ||
    bins.some((bin) => hasDistinctValues(bin) || bin.weight < 1.5 * weightPerRow)
  )
    return [];
  return mapCuts(bins.length, (j) => createBoundaryAtEdge(bins, j));
}
