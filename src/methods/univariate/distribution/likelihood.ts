// The maximized likelihood of each family that has a closed form.
import { computeGammaEntropy, estimateGammaShape } from "../../../math/gamma.ts";
import type { IntervalStatistics } from "../../../math/interval-statistics.ts";
import { computeBic } from "../../../statistics/bic.ts";
import { computeLogWidth, type DistributionFamily } from "../../../statistics/distributions.ts";

/** The maximum-likelihood parameters of a family, and the mean log density that they attain. */
export interface Estimate {
  parameters: Record<string, number>;
  meanLogDensity: number;
}

export type ClosedFormFamily = Exclude<DistributionFamily, "weibull" | "logistic">;

type Moments = Pick<IntervalStatistics, "mean" | "sd">;

const LOG_ROOT_TWO_PI_E = Math.log(2 * Math.PI * Math.E) / 2;

/** For these families, the maximized mean log density is the negated entropy of the fitted distribution. */
const ENTROPIES: Record<ClosedFormFamily, (parameters: Estimate["parameters"]) => number> = {
  uniform: ({ min, max }) => computeLogWidth(min, max),
  normal: ({ sd }) => computeLogScale(sd) + LOG_ROOT_TWO_PI_E,
  lognormal: ({ meanlog, sdlog }) => computeLogScale(sdlog) + LOG_ROOT_TWO_PI_E + meanlog,
  exponential: ({ scale }) => computeLogScale(scale) + 1,
  gamma: ({ shape, scale }) => computeGammaEntropy(shape) + computeLogScale(scale),
  laplace: ({ scale }) => computeLogScale(scale) + Math.LN2 + 1,
};

/** `parameters` must be the maximum-likelihood estimate. */
export function createEstimate(family: ClosedFormFamily, parameters: Estimate["parameters"]): Estimate {
  return { parameters, meanLogDensity: -ENTROPIES[family](parameters) };
}

/** The estimates that need only the column's range, mean and population sd. */
export function estimateFromMoments({
  min,
  max,
  mean,
  sd,
}: Moments & Pick<IntervalStatistics, "min" | "max">): Partial<Record<DistributionFamily, Estimate>> {
  return {
    ...(min >= 0 && { exponential: createEstimate("exponential", { scale: mean }) }),
    uniform: createEstimate("uniform", { min, max }),
    normal: createEstimate("normal", { mean, sd }),
  };
}

/** The estimates that need the `mean` of a positive column and the moments of its `logs`. */
export function estimateFromLogMoments(mean: number, logs: Moments): Record<"lognormal" | "gamma", Estimate> {
  const shape = estimateGammaShape(mean, logs);
  return {
    lognormal: createEstimate("lognormal", { meanlog: logs.mean, sdlog: logs.sd }),
    gamma: createEstimate("gamma", { shape, scale: mean / shape }),
  };
}

/** The log-likelihood and BIC of `estimate` on `sampleSize` rows. */
export function computeCriteria(
  { parameters, meanLogDensity }: Estimate,
  sampleSize: number,
): { logLikelihood: number; bic: number } {
  const logLikelihood = sampleSize * meanLogDensity;
  return { logLikelihood, bic: computeBic(logLikelihood, Object.keys(parameters).length, sampleSize) };
}

/** The log of a scale that may have underflowed or overflowed. */
function computeLogScale(scale: number): number {
  return Math.log(Math.min(Math.max(scale, Number.MIN_VALUE), Number.MAX_VALUE));
}
