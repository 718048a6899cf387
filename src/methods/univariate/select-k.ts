// Selection of k. Every method counts the modes in the same way, with the candidate models of `auto`.

import { createDiagnostic, createParts, type Diagnostic, option } from "../../diagnostics/diagnostic.ts";
import { mergeBinsBetween } from "../../passes/histogram.ts";
import type { ColumnStatistics, PassGenerator } from "../../passes/request.ts";
import { createCutMethod } from "../method.ts";
import { describeReducedK } from "./boundaries.ts";
import type { CutFit, UnivariateFit } from "./cut-fit.ts";
import { fixedKMeansMethod, type KMeansOptions } from "./kmeans/index.ts";
import { addLagrangianSearch } from "./kmeans/lagrangian.ts";
import { createAntimodeCandidate } from "./mixture/antimode-partition.ts";
import type { CandidateFit } from "./mixture/candidate-fits.ts";
import {
  type CandidateOptions,
  type CandidateSet,
  createCandidateSet,
  getApplicableFamilies,
  MAX_COMPONENTS,
  type MixtureFamily,
} from "./mixture/candidate-set.ts";
import { findKMeansBoundaries } from "./mixture/normal-mixture.ts";
import { buildCutFit } from "./mixture/result.ts";
import { analyzeModes } from "./modality/index.ts";
import {
  type ModeBoundary,
  matchesModeBoundaries,
  separatesAllModes,
  toBinBoundaries,
} from "./modality/mode-boundaries.ts";

/** k-means may add this many classes for outliers, each with at most this fraction of the weight. */
const MAX_OUTLIER_CLASSES = 2;
const MAX_OUTLIER_FRACTION = 0.02;
/** The antimode partition replaces a mixture with matching cuts only if its BIC is lower by this much. */
const MIN_PARTITION_BIC_GAIN = 10;

/** Wraps `fitKMeans` so that it selects k from the range `minK` to `k`. */
function addKSelection(fitKMeans: UnivariateFit<KMeansOptions>): UnivariateFit<KMeansOptions> {
  return function* (column, options) {
    const { minK } = options;
    if (minK === options.k || minK > MAX_COMPONENTS) return yield* fitKMeans(column, { ...options, k: minK });
    const { boundaries: modeBoundaries, referenceCandidates } = yield* analyzeModes(column, options);
    const k = Math.max(selectSeparatingK(referenceCandidates, modeBoundaries), minK);
    const fit = yield* fitKMeans(column, { ...options, k, minK: k });
    return {
      ...fit,
      diagnostics: [...describeUnimodality(modeBoundaries, fit.cuts.length + 1), ...(fit.diagnostics ?? [])],
    };
  };
}

export const univariateKMeansMethod = /* @__PURE__ */ (() => {
  const { description, univariate } = fixedKMeansMethod;
  return createCutMethod(
    description,
    addKSelection(addLagrangianSearch(univariate.fit)),
    univariate.options,
    {
      clusterCount: "selectable",
    },
  );
})();

/** Fits the best model with one class per mode, of `family` or else of any family. */
export function* fitWithSelectedK(
  column: ColumnStatistics,
  options: CandidateOptions,
  family?: MixtureFamily,
): PassGenerator<CutFit> {
  const { boundaries: modeBoundaries, referenceCandidates } = yield* analyzeModes(column, options);
  const candidateSet =
    family || options.minK > 1
      ? yield* createCandidateSet(
          column,
          options,
          family ? [family] : getApplicableFamilies(column),
          referenceCandidates.bins,
        )
      : referenceCandidates;
  const chosen = selectSeparatingCandidate(candidateSet, modeBoundaries, family);
  const diagnostics = [
    ...describeUnimodality(modeBoundaries, chosen.k),
    ...describeReducedK(options.minK, candidateSet.maxK),
  ];
  return buildCutFit(candidateSet, chosen, diagnostics);
}

/**
 * The best model that separates all modes. Unless `family` is given, its cuts must also be near the
 * antimodes.
 */
function selectSeparatingCandidate(
  candidateSet: CandidateSet,
  modeBoundaries: ModeBoundary[],
  family?: MixtureFamily,
): CandidateFit {
  const { minK, getCandidates, bins } = candidateSet;
  const candidates = getCandidates(Math.max(modeBoundaries.length + 1, minK));
  const distinct = candidates.filter((candidate) => candidate.isDistinct);
  const separating = distinct.filter(({ fit }) => separatesAllModes(fit.cuts, modeBoundaries));
  if (minK > modeBoundaries.length + 1) return separating[0] ?? distinct[0] ?? candidates[0];
  const best = separating.find(({ fit }) => family || matchesModeBoundaries(fit.cuts, modeBoundaries, bins));
  if (best && (family || modeBoundaries.length === 0)) return best;
  const partition = createAntimodeCandidate(
    candidateSet,
    candidateSet.transforms[0],
    toBinBoundaries(modeBoundaries, bins),
    !family,
  );
  return best && best.bic < partition.bic + MIN_PARTITION_BIC_GAIN ? best : partition;
}

/** The mode count, plus the classes that k-means would assign to outliers instead of separating two modes. */
function selectSeparatingK(
  { transforms: [{ coarse, toValue }], maxK }: CandidateSet,
  modeBoundaries: ModeBoundary[],
): number {
  const modeCount = modeBoundaries.length + 1;
  for (let k = modeCount; k <= Math.min(modeCount + MAX_OUTLIER_CLASSES, maxK); k++) {
    const classes = mergeBinsBetween(coarse, findKMeansBoundaries(coarse, k));
    const cuts = classes.slice(1).map(({ min }, j) => toValue(classes[j].max / 2 + min / 2));
    const large = classes.filter(({ weight }) => weight > MAX_OUTLIER_FRACTION);
    if (large.length <= modeCount && separatesAllModes(cuts, modeBoundaries)) return k;
  }
  return modeCount;
}

function describeUnimodality(modeBoundaries: ModeBoundary[], k: number): Diagnostic[] {
  if (modeBoundaries.length > 0) return [];
  const detail =
    k === 1
      ? createParts`Set ${option("k")} to split it anyway.`
      : createParts`It was split into ${k} classes, the minimum that ${option("k")} allows.`;
  return [createDiagnostic("NO_CLUSTERS")`No separate groups were found: the data has one mode. ${detail}`];
}
