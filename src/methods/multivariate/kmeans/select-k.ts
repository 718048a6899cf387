import { sumBy } from "../../../math/arrays.ts";
import { clamp } from "../../../math/floats.ts";
import type { Random } from "../../../math/random.ts";
import type { Candidate } from "../../../models/clustering.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { computeBic } from "../../../statistics/bic.ts";
import { sampleRows } from "../../../statistics/sampling.ts";
import { countGroups } from "../groups/index.ts";
import { searchKMeans } from "./search.ts";

/** The candidates only illustrate the choice, so they get a small sample and a short search. */
const CANDIDATE_SAMPLE_VALUES = 100_000;
const CANDIDATE_SAMPLE_ROWS = [500, 4096] as const;
const CANDIDATE_EFFORT = 0.02;
/** The number of candidates on each side of the selected k. */
const CANDIDATE_RADIUS = 4;

/** The number of separated groups, limited to the range, and the scores of the partitions around it. */
export function selectK(
  features: FeatureMatrix,
  [minK, maxK]: [number, number],
  random: Random,
): { k: number; candidates: Candidate[] } {
  const k = Math.max(countGroups(features, maxK, random), minK);
  const { featureCount, sampleSize, unit, weight: totalWeight } = features;
  const maxRows = clamp(Math.round(CANDIDATE_SAMPLE_VALUES / featureCount), ...CANDIDATE_SAMPLE_ROWS);
  const sample = sampleRows(features, Math.max(maxRows, 10 * k), random);
  const candidates: Candidate[] = [];
  for (
    let count = Math.max(k - CANDIDATE_RADIUS, minK);
    count <= Math.min(k + CANDIDATE_RADIUS, maxK);
    count++
  ) {
    const { labels, withinSS } = searchKMeans(sample, count, random, CANDIDATE_EFFORT);
    const fractions = new Array<number>(count).fill(0);
    for (const [row, label] of labels.entries()) fractions[label] += sample.weights[row] / totalWeight;
    // With no more distinct rows than clusters, the likelihood is unbounded.
    if (!(withinSS > 0)) break;
    // The classification likelihood of normal clusters with one variance (Celeux and Govaert 1992).
    const logVariance = Math.log(withinSS / totalWeight / featureCount) + 2 * Math.log(unit);
    const logLikelihood =
      sampleSize *
      (sumBy(fractions, (fraction) => (fraction > 0 ? fraction * Math.log(fraction) : 0)) -
        (featureCount / 2) * (Math.log(2 * Math.PI) + logVariance + 1));
    candidates.push({
      id: "kmeans",
      name: "spherical normal mixture, hard assignments",
      method: "kmeans",
      k: count,
      logLikelihood,
      bic: computeBic(logLikelihood, count * (featureCount + 1), sampleSize),
      chosen: count === k,
    });
  }
  return { k, candidates: candidates.sort((a, b) => Number(b.chosen) - Number(a.chosen) || a.bic - b.bic) };
}
