// The distribution families that distcut fits, with the parameter names of `Clustering.parameters`.
import erfc from "@stdlib/math-base-special-erfc";
import { interpolate } from "../math/floats.ts";
import { computeGammaCdf, computeGammaLogDensity, computeGammaQuantile } from "../math/gamma.ts";
import { computeNormalQuantile } from "../math/probit.ts";

/** A continuous distribution. `quantile` takes p in (0, 1). */
export interface ContinuousDistribution {
  cdf(x: number): number;
  quantile(p: number): number;
  logDensity(x: number): number;
}

/** The families, with the one-parameter family first. Their order breaks ties in BIC. */
export const DISTRIBUTION_FAMILIES = [
  "exponential",
  "uniform",
  "normal",
  "lognormal",
  "gamma",
  "laplace",
  "weibull",
  "logistic",
] as const;

export type DistributionFamily = (typeof DISTRIBUTION_FAMILIES)[number];

type Parameters = Record<string, number>;

const LOG_ZERO = Number.NEGATIVE_INFINITY;

const STANDARD_NORMAL: ContinuousDistribution = {
  cdf: (z) => erfc(-z * Math.SQRT1_2) / 2,
  quantile: computeNormalQuantile,
  logDensity: (z) => -(z * z + Math.log(2 * Math.PI)) / 2,
};

const STANDARD_LAPLACE: ContinuousDistribution = {
  cdf: (z) => (z < 0 ? Math.exp(z) / 2 : 1 - Math.exp(-z) / 2),
  quantile: (p) => (p < 0.5 ? Math.log(2 * p) : -Math.log(2 - 2 * p)),
  logDensity: (z) => -Math.abs(z) - Math.LN2,
};

const STANDARD_LOGISTIC: ContinuousDistribution = {
  cdf: (z) => 1 / (1 + Math.exp(-z)),
  quantile: (p) => Math.log(p / (1 - p)),
  logDensity: (z) => -Math.abs(z) - 2 * Math.log1p(Math.exp(-Math.abs(z))),
};

/** The distribution of the log of a standard exponential variable. */
const STANDARD_GUMBEL_MIN: ContinuousDistribution = {
  cdf: (z) => -Math.expm1(-Math.exp(z)),
  quantile: (p) => Math.log(-Math.log1p(-p)),
  logDensity: (z) => z - Math.exp(z),
};

const FACTORIES: Record<DistributionFamily, (parameters: Parameters) => ContinuousDistribution> = {
  exponential: ({ scale }) => ({
    cdf: (x) => (x > 0 ? -Math.expm1(-x / scale) : 0),
    quantile: (p) => -scale * Math.log1p(-p),
    logDensity: (x) => (x >= 0 ? -x / scale - Math.log(scale) : LOG_ZERO),
  }),
  uniform: ({ min, max }) => ({
    cdf: (x) => (x <= min ? 0 : x >= max ? 1 : (x / 2 - min / 2) / (max / 2 - min / 2)),
    quantile: (p) => interpolate(min, max, p),
    logDensity: (x) => (x >= min && x <= max ? -computeLogWidth(min, max) : LOG_ZERO),
  }),
  normal: ({ mean, sd }) => shiftAndScale(STANDARD_NORMAL, mean, sd),
  lognormal: ({ meanlog, sdlog }) => exponentiate(shiftAndScale(STANDARD_NORMAL, meanlog, sdlog)),
  gamma: ({ shape, scale }) => ({
    cdf: (x) => (x > 0 ? computeGammaCdf(x / scale, shape) : 0),
    quantile: (p) => scale * computeGammaQuantile(p, shape),
    logDensity: (x) => (x > 0 ? computeGammaLogDensity(x / scale, shape) - Math.log(scale) : LOG_ZERO),
  }),
  laplace: ({ location, scale }) => shiftAndScale(STANDARD_LAPLACE, location, scale),
  weibull: ({ shape, scale }) => exponentiate(shiftAndScale(STANDARD_GUMBEL_MIN, Math.log(scale), 1 / shape)),
  logistic: ({ location, scale }) => shiftAndScale(STANDARD_LOGISTIC, location, scale),
};

export function isDistributionFamily(name: string): name is DistributionFamily {
  return Object.hasOwn(FACTORIES, name);
}

/** The member of `family` with these `parameters`, as `fitDistributions` and `cluster` name them. */
export function createDistribution(
  family: DistributionFamily,
  parameters: Parameters,
): ContinuousDistribution {
  return FACTORIES[family](parameters);
}

/** log(max - min), also if the difference overflows. */
export function computeLogWidth(min: number, max: number): number {
  return Number.isFinite(max - min) ? Math.log(max - min) : Math.log(max / 2 - min / 2) + Math.LN2;
}

function shiftAndScale(
  standard: ContinuousDistribution,
  location: number,
  scale: number,
): ContinuousDistribution {
  const standardize = (x: number): number =>
    Number.isFinite(x - location) ? (x - location) / scale : x / scale - location / scale;
  return {
    cdf: (x) => standard.cdf(standardize(x)),
    quantile: (p) => location + scale * standard.quantile(p),
    logDensity: (x) => standard.logDensity(standardize(x)) - Math.log(scale),
  };
}

/** The distribution of exp(y), given that of y. */
function exponentiate({ cdf, quantile, logDensity }: ContinuousDistribution): ContinuousDistribution {
  return {
    cdf: (x) => (x > 0 ? cdf(Math.log(x)) : 0),
    quantile: (p) => Math.exp(quantile(p)),
    logDensity: (x) => (x > 0 ? logDensity(Math.log(x)) - Math.log(x) : LOG_ZERO),
  };
}
