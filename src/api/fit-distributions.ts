import { executeOnColumn, MEMORY_BUDGET } from "../backends/memory/column.ts";
import type { Data } from "../data/dataset.ts";
import { createNoValidRowsError } from "../data/read-column.ts";
import { readDataset } from "../data/read-dataset.ts";
import { createDiagnostic, createInputError, type Diagnostic, option } from "../diagnostics/diagnostic.ts";
import { getSampleSize, hasDistinctValues } from "../math/interval-statistics.ts";
import { getPoorFitThreshold } from "../methods/univariate/distribution/assess.ts";
import { type FamilyFit, rankFamilies } from "../methods/univariate/distribution/rank.ts";
import { createCandidateSet, getApplicableFamilies } from "../methods/univariate/mixture/candidate-set.ts";
import { findBicImprovements } from "../methods/univariate/modality/bic-search.ts";
import { COMMON_OPTIONS } from "../options/common.ts";
import type { CommonOptions } from "../options/fit-options.ts";
import { validateOptions } from "../options/validate.ts";
import { requestSummary } from "../passes/class-statistics.ts";
import { requestKsStatistics } from "../passes/kolmogorov-smirnov.ts";
import type { ColumnStatistics, PassGenerator } from "../passes/request.ts";
import {
  createDistribution,
  DISTRIBUTION_FAMILIES,
  type DistributionFamily,
} from "../statistics/distributions.ts";

/** The options of `fitDistributions` and `analyzeDistribution`. */
export type DistributionOptions = Pick<CommonOptions, "columns" | "weights" | "missingValues">;

/** The maximum-likelihood fit of one family. */
export interface DistributionFit extends FamilyFit {
  /** The largest distance between the fitted and the empirical CDF, from 0 to 1. */
  ksStatistic: number;
}

/** The result of `analyzeDistribution`. */
export interface DistributionAnalysis {
  /** By ascending BIC. */
  fits: DistributionFit[];
  /** The families that cannot be fitted to these values. */
  inapplicable: { family: DistributionFamily; reason: Diagnostic }[];
  /** The best mixture, if it fits far better than every family. */
  mixture?: { name: string; k: number; logLikelihood: number; bic: number };
  /** The n of the likelihood: the number of fitted rows, or their total weight if that is larger. */
  sampleSize: number;
  /** The number of rows that are missing or have zero weight. */
  missing: number;
  /** NO_FAMILY_FITS and MIXTURE_FITS_BETTER, where they apply. */
  diagnostics: Diagnostic[];
  /** The messages of `diagnostics`. */
  notes: string[];
}

const MAX_MIXTURE_COMPONENTS = 9;
/** A mixture fits far better if it lowers the BIC by this constant plus this much per row: a 2.5% gain in density. */
const MIN_MIXTURE_BIC_GAIN = 10;
const MIN_MIXTURE_BIC_GAIN_PER_ROW = 0.05;

/**
 * Fits each family that applies to one column by maximum likelihood, and sorts the fits by ascending BIC.
 *
 * @example
 * fitDistributions([1, 2, 2, 3, 5, 9, 17, 60])[0].family; // "lognormal"
 */
export function fitDistributions(values: Data, options?: DistributionOptions): DistributionFit[] {
  return runOnColumn(values, options, requestFits);
}

/** Like `fitDistributions`, but also lists the other families, and reports if none fits or a mixture is far better. */
export function analyzeDistribution(values: Data, options?: DistributionOptions): DistributionAnalysis {
  return runOnColumn(values, options, function* (column, rowCount) {
    const fits = yield* requestFits(column);
    const sampleSize = getSampleSize(column);
    const diagnostics: Diagnostic[] = [];
    const minKsStatistic = Math.min(...fits.map(({ ksStatistic }) => ksStatistic));
    const threshold = getPoorFitThreshold(sampleSize);
    if (minKsStatistic > threshold) {
      diagnostics.push(
        createDiagnostic(
          "NO_FAMILY_FITS",
        )`No family fits well: the lowest Kolmogorov-Smirnov statistic is ${minKsStatistic.toFixed(3)}, above the limit of ${threshold.toFixed(3)}. ${option("method", "quantile")} assumes no distribution.`,
      );
    }

    const candidateOptions = { k: MAX_MIXTURE_COMPONENTS, minK: 1, closed: "left" } as const;
    const candidateSet = yield* createCandidateSet(column, candidateOptions, getApplicableFamilies(column));
    const [{ name, k, logLikelihood, bic }] = findBicImprovements(candidateSet);
    const gain = fits[0].bic - bic;
    const isMixtureBetter = k > 1 && gain > MIN_MIXTURE_BIC_GAIN + MIN_MIXTURE_BIC_GAIN_PER_ROW * sampleSize;
    if (isMixtureBetter) {
      diagnostics.push(
        createDiagnostic(
          "MIXTURE_FITS_BETTER",
        )`A mixture of ${k} components fits far better than any one family: its BIC is ${Math.round(gain)} lower. ${option("method", "auto")} tests whether the data has separate groups.`,
      );
    }
    return {
      fits,
      inapplicable: DISTRIBUTION_FAMILIES.filter((family) => !fits.some((fit) => fit.family === family)).map(
        (family) => ({ family, reason: describeInapplicableFamily(family, column) }),
      ),
      ...(isMixtureBetter && { mixture: { name, k, logLikelihood, bic } }),
      sampleSize,
      missing: rowCount - column.count,
      diagnostics,
      notes: diagnostics.map(({ message }) => message),
    };
  });
}

function runOnColumn<Result>(
  values: Data,
  options: DistributionOptions | undefined,
  analyze: (column: ColumnStatistics, rowCount: number) => PassGenerator<Result>,
): Result {
  const { columns, weights, missingValues } = COMMON_OPTIONS;
  const validated = validateOptions<DistributionOptions>(
    { columns, weights, missingValues },
    options,
    "{ weights: [1, 2] }",
  );
  const data = readDataset(values, validated);
  if (data.columns.length > 1) {
    throw createInputError(
      "TOO_MANY_COLUMNS",
    )`A distribution is fitted to 1 column; received ${data.columns.length}. Select one with ${option("columns")}.`;
  }
  function* analyzeColumn(): PassGenerator<Result> {
    const column = yield* requestSummary(MEMORY_BUDGET);
    if (column.count === 0) throw createNoValidRowsError(data.rowCount);
    if (!hasDistinctValues(column))
      throw createInputError(
        "CONSTANT_DATA",
      )`A distribution requires at least 2 distinct values; every value is ${column.min}.`;
    return yield* analyze(column, data.rowCount);
  }
  return executeOnColumn(analyzeColumn(), { ...data, values: data.columns[0] });
}

function* requestFits(column: ColumnStatistics): PassGenerator<DistributionFit[]> {
  const fits = yield* rankFamilies(column);
  const cdfs = fits.map(({ family, parameters }) => createDistribution(family, parameters).cdf);
  const statistics = yield* requestKsStatistics(column, cdfs);
  return fits.map((fit, index) => ({ ...fit, ksStatistic: statistics[index] }));
}

function describeInapplicableFamily(family: DistributionFamily, { min }: ColumnStatistics): Diagnostic {
  return min > 0
    ? createDiagnostic(
        "PRECISION_LOSS",
      )`The values agree in about 10 digits, which is too many for a fit to their logs.`
    : createDiagnostic(
        "OUTSIDE_SUPPORT",
      )`Requires values ${family === "exponential" ? ">=" : ">"} 0; the minimum is ${min}.`;
}
