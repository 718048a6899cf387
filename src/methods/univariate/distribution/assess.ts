// The goodness of fit of a distribution cut. It is judged from the final classes, so a good fit costs no pass.
import { createDiagnostic, createParts, type Diagnostic, option } from "../../../diagnostics/diagnostic.ts";
import { computePrefixSums, sumBy } from "../../../math/arrays.ts";
import { clamp, interpolate } from "../../../math/floats.ts";
import {
  getSampleSize,
  hasDistinctValues,
  type IntervalStatistics,
} from "../../../math/interval-statistics.ts";
import { requestMoments, requestSummary } from "../../../passes/class-statistics.ts";
import { type ColumnStatistics, extendRequests, type PassGenerator } from "../../../passes/request.ts";
import { createDistribution, type DistributionFamily } from "../../../statistics/distributions.ts";
import { computePooledSd } from "../class-densities.ts";
import type { CutFit, UnivariateFit } from "../cut-fit.ts";
import { computeMeanAbsoluteDeviation } from "../laplace.ts";
import {
  type ClosedFormFamily,
  computeCriteria,
  createEstimate,
  type Estimate,
  estimateFromLogMoments,
  estimateFromMoments,
} from "./likelihood.ts";
import { canFitLogs } from "./rank.ts";

/** A CDF that is never off by more than this is adequate for cuts, at any sample size. */
const MAX_ADEQUATE_KS_STATISTIC = 0.05;
/** The 99th percentile of the Kolmogorov distribution. Estimating parameters only lowers the statistic. */
const KOLMOGOROV_QUANTILE = 1.63;
/** The total number of steps in the Riemann sums of the CDF. */
const INTEGRATION_STEPS = 64;
/** Above this row count, the moments of the logs come from a sample. */
const MAX_UNSAMPLED_ROWS = 65_536;
/** A better family gains this much mean log density, which is twice the standard error of a sampled estimate. */
const MIN_LOG_DENSITY_GAIN = 0.02;
const MAX_PENALIZED_SAMPLE_SIZE = 200;

/** The Kolmogorov-Smirnov statistic above which a fit is poor: both large and beyond sampling error. */
export function getPoorFitThreshold(sampleSize: number): number {
  return Math.max(MAX_ADEQUATE_KS_STATISTIC, KOLMOGOROV_QUANTILE / Math.sqrt(sampleSize));
}

/** Adds the likelihood, the BIC and a POOR_FIT diagnostic to the cuts of `family`. */
export function addFitAssessment<Options>(
  family: DistributionFamily,
  fitCuts: UnivariateFit<Options>,
): UnivariateFit<Options> {
  return function* (column, options) {
    const fit = yield* fitCuts(column, options);
    // A fixed center is not an estimate, so the distribution is not expected to fit.
    if (options.center !== undefined) return fit;
    const isBestFamily = options.method === "distribution";
    return { ...fit, assess: (classes) => assessFit(family, column, fit, classes, isBestFamily) };
  };
}

function* assessFit(
  family: DistributionFamily,
  column: ColumnStatistics,
  fit: CutFit,
  classes: IntervalStatistics[],
  isBestFamily: boolean,
): ReturnType<NonNullable<CutFit["assess"]>> {
  const sampleSize = getSampleSize(column);
  const estimate = getMaximumLikelihoodEstimate(family, fit, sampleSize);
  const { logLikelihood, bic } = computeCriteria(estimate, sampleSize);
  const { cdf } = createDistribution(family, fit.parameters ?? {});
  const ksBound = computeKsLowerBound(cdf, [column.min, ...fit.cuts, column.max], classes);
  if (!(ksBound > getPoorFitThreshold(sampleSize))) return { logLikelihood, bic };
  const betterFamily = isBestFamily
    ? undefined
    : yield* findBetterFamily(column, fit.cuts, classes, estimate);
  return { logLikelihood, bic, diagnostics: [describePoorFit(family, ksBound, betterFamily, isBestFamily)] };
}

function getMaximumLikelihoodEstimate(
  family: DistributionFamily,
  { parameters = {}, logLikelihood }: CutFit,
  sampleSize: number,
): Estimate {
  if (logLikelihood !== undefined) return { parameters, meanLogDensity: logLikelihood / sampleSize };
  // The normal and lognormal cuts use the sample sd.
  const name = family === "lognormal" ? "sdlog" : "sd";
  const toPopulationSd = Math.sqrt(1 - 1 / sampleSize);
  return createEstimate(
    family as ClosedFormFamily,
    name in parameters ? { ...parameters, [name]: parameters[name] * toPopulationSd } : parameters,
  );
}

/**
 * A lower bound on the Kolmogorov-Smirnov statistic. The class weights give the empirical CDF at `edges`, and the
 * class means give its average over each class, which Riemann sums compare with that of `cdf`.
 */
function computeKsLowerBound(
  cdf: (x: number) => number,
  edges: number[],
  classes: IntervalStatistics[],
): number {
  const k = classes.length;
  // Cuts that coincide were merged, so the classes do not correspond to `edges`.
  if (edges.length !== k + 1) return 0;
  const cumulative = computePrefixSums(classes, ({ weight }) => weight);
  const stepCount = Math.ceil(INTEGRATION_STEPS / k);
  let bound = 0;
  classes.forEach(({ weight, mean }, j) => {
    const [low, high] = [edges[j], edges[j + 1]].map((edge) => clamp(edge, edges[0], edges[k]));
    const [atLow, atHigh] = [cdf(low), cdf(high)];
    const [below, fraction] = [cumulative[j] / cumulative[k], weight / cumulative[k]];
    bound = Math.max(bound, Math.abs(atLow - below), Math.abs(atHigh - below - fraction));
    if (!(weight > 0 && low < high)) return;
    let trapezoidSum = (atLow + atHigh) / 2;
    for (let step = 1; step < stepCount; step++)
      trapezoidSum += cdf(interpolate(low, high, step / stepCount));
    const empiricalAverage = below + fraction * ((high / 2 - mean / 2) / (high / 2 - low / 2));
    const integrationError = (atHigh - atLow) / (2 * stepCount);
    bound = Math.max(bound, Math.abs(trapezoidSum / stepCount - empiricalAverage) - integrationError);
  });
  return bound;
}

/** The best of the closed-form families, if it is clearly better than `current`. It takes at most one full pass. */
function* findBetterFamily(
  column: ColumnStatistics,
  cuts: number[],
  classes: IntervalStatistics[],
  current: Estimate,
): PassGenerator<string | undefined> {
  const nonEmpty = classes.filter(({ weight }) => weight > 0);
  const mean = sumBy(nonEmpty, (interval) => (interval.weight / column.weight) * interval.mean);
  const betweenSd = computePooledSd(nonEmpty.map((interval) => ({ ...interval, sd: interval.mean - mean })));
  const moments = {
    min: column.min,
    max: column.max,
    mean,
    sd: Math.hypot(betweenSd, computePooledSd(nonEmpty)),
  };
  const estimates = estimateFromMoments(moments);
  if (cuts.length > 0) {
    // The cut nearest to the median gives a lower bound on the Laplace likelihood.
    const deviations = cuts.map((cut) => computeMeanAbsoluteDeviation(nonEmpty, cut, column.weight));
    const scale = Math.min(...deviations);
    estimates.laplace = createEstimate("laplace", { location: cuts[deviations.indexOf(scale)], scale });
  }
  const isLarge = column.count > MAX_UNSAMPLED_ROWS;
  // A scan of a large table costs too much for a note, which then considers only the families above.
  if (canFitLogs(moments) && (column.budget.canSample || !isLarge)) {
    const sampled =
      isLarge && !column.partial
        ? yield* extendRequests(estimateFromSample(column), { allowsSample: true })
        : undefined;
    Object.assign(estimates, sampled ?? estimateFromLogMoments(mean, yield* requestMoments(column, true)));
  }
  // The cap keeps the penalty above the sampling error, so that exponential data is not reported as gamma.
  const penalizedSize = Math.min(getSampleSize(column), MAX_PENALIZED_SAMPLE_SIZE);
  const getBic = (estimate: Estimate): number => computeCriteria(estimate, penalizedSize).bic;
  const [[family, best]] = Object.entries(estimates).sort(([, a], [, b]) => getBic(a) - getBic(b));
  return best.meanLogDensity > current.meanLogDensity + MIN_LOG_DENSITY_GAIN ? family : undefined;
}

/** Undefined if the sample is degenerate, as when most rows are missing. */
function* estimateFromSample({
  budget,
}: ColumnStatistics): PassGenerator<ReturnType<typeof estimateFromLogMoments> | undefined> {
  const sample = yield* requestSummary(budget);
  if (!hasDistinctValues(sample)) return undefined;
  const { mean } = yield* requestMoments(sample);
  return estimateFromLogMoments(mean, yield* requestMoments(sample, true));
}

function describePoorFit(
  family: DistributionFamily,
  ksBound: number,
  betterFamily: string | undefined,
  isBestFamily: boolean,
): Diagnostic {
  const advice = betterFamily
    ? createParts`${option("method", betterFamily)} has a higher likelihood, and ${option("method", "distribution")} selects the best family.`
    : isBestFamily
      ? createParts`No other family fits better; ${option("method", "quantile")} assumes none.`
      : createParts`${option("method", "distribution")} selects the best family, and ${option("method", "quantile")} assumes none.`;
  const statistic = (Math.floor(100 * ksBound + 1e-9) / 100).toFixed(2);
  return createDiagnostic(
    "POOR_FIT",
  )`The ${family} distribution fits poorly (Kolmogorov-Smirnov statistic >= ${statistic}). ${advice}`;
}
