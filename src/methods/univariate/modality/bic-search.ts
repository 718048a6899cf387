// The search over k by BIC alone, whether or not the components are separate modes.

import { mapCuts, sumBy } from "../../../math/arrays.ts";
import { computeGammaEntropy, estimateGammaShape } from "../../../math/gamma.ts";
import { mergeIntervals } from "../../../math/interval-statistics.ts";
import { mergeBinsBetween } from "../../../passes/histogram.ts";
import { computeBic } from "../../../statistics/bic.ts";
import { computePooledSd } from "../class-densities.ts";
import type { CandidateFit } from "../mixture/candidate-fits.ts";
import type { CandidateSet } from "../mixture/candidate-set.ts";
import { findKMeansBoundaries } from "../mixture/normal-mixture.ts";
import type { TransformedBins } from "../mixture/transformed-bins.ts";

/** The search ends after this many values of k that do not lower the BIC by `MIN_BIC_IMPROVEMENT`. */
const MAX_STALLED_TRIALS = 2;
export const MIN_BIC_IMPROVEMENT = 2;

/** The candidates with a lower BIC than every candidate with fewer components, best first. */
export function findBicImprovements({ sampleSize, maxK, getCandidates }: CandidateSet): CandidateFit[] {
  const last = Math.min(maxK, Math.floor(sampleSize / 2));
  const improvements = [getCandidates(1)[0]];
  const kMeansEstimate = estimateKByKMeans(improvements[0].transformed, sampleSize, last);
  for (let k = 2; k <= last; k++) {
    const [best] = improvements;
    const isWorthFitting = k <= best.k + MAX_STALLED_TRIALS || k === kMeansEstimate;
    if (isWorthFitting && getCandidates(k)[0].bic < best.bic - MIN_BIC_IMPROVEMENT)
      improvements.unshift(getCandidates(k)[0]);
  }
  return improvements;
}

/**
 * The k whose k-means classes have the lowest BIC as normals. It finds evenly spaced modes, where no smaller
 * k improves the BIC.
 */
function estimateKByKMeans({ coarse, getMinSd }: TransformedBins, sampleSize: number, last: number): number {
  const bics = mapCuts(last + 1, (k) => {
    const classes = mergeBinsBetween(coarse, findKMeansBoundaries(coarse, k));
    const sd = Math.max(computePooledSd(classes), getMinSd(classes[0].mean));
    const score = sumBy(classes, ({ weight }) => weight * Math.log(weight / sd));
    return computeBic(sampleSize * score, 2 * k, sampleSize);
  });
  return 1 + bics.indexOf(Math.min(...bics));
}

/**
 * The BIC of one gamma distribution, which fits unimodal data such as waiting times that a normal or
 * lognormal does not.
 */
export function computeGammaBic({ transforms, bins, sampleSize }: CandidateSet): number {
  const transformed = transforms.find(({ log }) => log);
  if (!transformed) return Number.POSITIVE_INFINITY;
  const { mean } = mergeIntervals(bins);
  const positions = mergeIntervals(transformed.coarse);
  const logs = { mean: transformed.toLocation(positions.mean), sd: positions.sd };
  const shape = estimateGammaShape(mean, logs);
  const score = -computeGammaEntropy(shape) - Math.log(mean / shape);
  return computeBic(sampleSize * score, 2, sampleSize);
}
