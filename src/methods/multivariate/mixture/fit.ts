// A fit in three stages: a search on a sample, a comparison on a larger sample, and EM on all rows.

import { clamp } from "../../../math/floats.ts";
import type { Random } from "../../../math/random.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { createSensitivitySampler } from "../../../statistics/sensitivity.ts";
import type { FitContext } from "../../method.ts";
import { computeLogVolume } from "./background.ts";
import type { CovarianceModel } from "./covariance-models.ts";
import type { Mixture, MixtureFit } from "./em.ts";
import { runIncrementalEm } from "./incremental-em.ts";
import { searchWithLowRank } from "./low-rank.ts";
import {
  getRefitSampleSize,
  getSearchSampleSize,
  listCovarianceModels,
  listWarmStartModels,
  type MixtureRequest,
  type MixtureSearch,
  usesLowRankSearch,
} from "./plan.ts";
import { refitOnLargerSample, runEmToConvergence } from "./refit.ts";
import { createDenseSample, type DenseSample, type EmRows, wrapAllRows } from "./rows.ts";
import { searchMixtures } from "./search.ts";

export interface MixtureSelection {
  /** The selected model, fitted to all rows. Absent if every fit has an empty component. */
  best?: Mixture;
  allRows: EmRows;
  /** Every model that was compared on `sample`, the selected one first. */
  fits: MixtureFit[];
  sample: DenseSample;
  /** Whether `sample` has all rows. */
  isComplete: boolean;
}

/** Multiplications for a search with one covariance model, and with all. One second is about 5e9. */
const SINGLE_MODEL_BUDGET = 6e8;
const MODEL_SELECTION_BUDGET = 4e9;

export function selectMixture(
  features: FeatureMatrix,
  request: MixtureRequest,
  { random, reportProgress }: FitContext,
): MixtureSelection {
  const drawSample = createSensitivitySampler(features, random);
  const searchSize = getSearchSampleSize(request.k, features.featureCount);
  const refitSize = getRefitSampleSize(searchSize, features.featureCount);
  const isComplete = features.count <= refitSize;
  const refitRows = drawSample(refitSize);
  const nominalSize = isComplete ? features.sampleSize : refitSize;
  const isSmall = refitRows.rowCount <= searchSize;
  const rows = isSmall
    ? createDenseSample(refitRows, nominalSize)
    : createDenseSample(drawSample(searchSize), searchSize);
  const sample = isSmall ? rows : createDenseSample(refitRows, nominalSize, rows.varianceFloors);
  const allRows = wrapAllRows(features, sample.varianceFloors);
  if (request.noise) {
    const logVolume = computeLogVolume(refitRows);
    for (const target of [rows, sample, allRows]) target.logVolume = logVolume;
  }

  const warmStartModels = isComplete ? [] : listWarmStartModels(request);
  const searchFits = searchSample(rows, request, random, {
    warmStartModels,
    reportProgress: (fraction) => reportProgress("searching for a mixture", 0.55 * fraction),
  });
  reportProgress("comparing the models", 0.55);
  const ranked = rows === sample ? searchFits : refitOnLargerSample(searchFits, rows, sample);
  const fits = ranked.filter(
    ({ bic, covarianceModel }) => Number.isFinite(bic) && !warmStartModels.includes(covarianceModel),
  );
  if (fits.length === 0) return { allRows, fits, sample, isComplete };
  const warmStart = ranked[0] === fits[0] ? undefined : ranked[0];
  if (!warmStart) fits[0] = runEmToConvergence(sample, fits[0], isComplete);
  const best = isComplete
    ? fits[0]
    : runIncrementalEm(allRows, fits[0], warmStart, (fraction) =>
        reportProgress("fitting all rows", 0.65 + 0.35 * fraction),
      );
  return { best, allRows, fits, sample, isComplete };
}

/** The best fit to `rows` for each k and covariance model of `request`, in ascending order of BIC. */
export function searchSample(
  rows: DenseSample,
  request: MixtureRequest,
  random: Random,
  settings: { warmStartModels?: CovarianceModel[]; budget?: number; reportProgress?(fraction: number): void },
): MixtureFit[] {
  const { rowCount, columnCount } = rows.points;
  const minK = Math.min(request.minK, rowCount);
  // A covariance needs at least two rows.
  const maxK = clamp(Math.min(rowCount, Math.floor(rows.sampleSize / 2)), minK, request.k);
  const {
    warmStartModels = [],
    budget = request.covariance && minK === maxK ? SINGLE_MODEL_BUDGET : MODEL_SELECTION_BUDGET,
    reportProgress = () => {},
  } = settings;
  const search: MixtureSearch = {
    rows,
    listModels: (k) => [...warmStartModels, ...listCovarianceModels(request, k, columnCount, rowCount)],
    minK,
    maxK,
    budget,
    random,
    reportProgress,
  };
  return usesLowRankSearch(request, columnCount) ? searchWithLowRank(search) : searchMixtures(search);
}
