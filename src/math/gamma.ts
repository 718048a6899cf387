import digamma from "@stdlib/math-base-special-digamma";
import erfc from "@stdlib/math-base-special-erfc";
import gammainc from "@stdlib/math-base-special-gammainc";
import gammaln from "@stdlib/math-base-special-gammaln";
import trigamma from "@stdlib/math-base-special-trigamma";
import { computeNormalQuantile } from "./probit.ts";

/** Above this shape the series below are accurate to 9 digits, and @stdlib's CDF loses accuracy. */
const LARGE_SHAPE = 400;

/** The maximum-likelihood shape of a gamma distribution, from the mean and from the mean and sd of the logs. */
export function estimateGammaShape(mean: number, logs: { mean: number; sd: number }): number {
  // For a very small sd the difference cancels, so its leading series term is used.
  const logMeanRatio = Math.max(
    logs.sd < 1e-5 ? logs.sd ** 2 / 2 : Math.log(mean) - logs.mean,
    Number.EPSILON ** 2,
  );
  // Solve log(shape) - digamma(shape) = gap, starting from the first two terms of its series.
  let shape = (1 + Math.sqrt(1 + (4 * logMeanRatio) / 3)) / (4 * logMeanRatio);
  if (shape > LARGE_SHAPE) return shape;
  for (let iteration = 0; iteration < 12; iteration++) {
    const residual = Math.log(shape) - digamma(shape) - logMeanRatio;
    shape = 1 / (1 / shape + residual / (shape - shape ** 2 * trigamma(shape)));
  }
  return shape;
}

/** The log density of the gamma distribution with scale 1, at x > 0. */
export function computeGammaLogDensity(x: number, shape: number): number {
  // Expanded around the mean, because the terms of the textbook formula cancel at a large shape.
  const ratio = x / shape;
  return computeLogDensityAtMean(shape) + (shape - 1) * Math.log(ratio) - shape * (ratio - 1);
}

/** The entropy of the gamma distribution with scale 1. */
export function computeGammaEntropy(shape: number): number {
  const meanLogRatio =
    shape > LARGE_SHAPE ? -1 / (2 * shape) - 1 / (12 * shape * shape) : digamma(shape) - Math.log(shape);
  return -computeLogDensityAtMean(shape) - (shape - 1) * meanLogRatio;
}

function computeLogDensityAtMean(shape: number): number {
  return shape > LARGE_SHAPE
    ? -Math.log(2 * Math.PI * shape) / 2 - 1 / (12 * shape) + 1 / (360 * shape ** 3)
    : (shape - 1) * Math.log(shape) - shape - gammaln(shape);
}

/** The CDF of the gamma distribution with scale 1, at x > 0. */
export function computeGammaCdf(x: number, shape: number): number {
  if (shape <= LARGE_SHAPE) return x < Number.POSITIVE_INFINITY ? gammainc(x, shape) : 1;
  // Newton's method inverts the quantile series. Beyond 12 sds the CDF rounds to 0 or 1.
  const root = Math.sqrt(shape);
  let z = (x - shape) / root;
  if (Math.abs(z) > 12) return Number(z > 0);
  for (let iteration = 0; iteration < 6; iteration++)
    z -= (expandQuantile(z, shape) - x) / (root + (2 * z) / 3);
  return erfc(-z * Math.SQRT1_2) / 2;
}

/** The quantile function of the gamma distribution with scale 1. */
export function computeGammaQuantile(p: number, shape: number): number {
  return shape <= LARGE_SHAPE ? invertCdf(p, shape) : expandQuantile(computeNormalQuantile(p), shape);
}

/** The Cornish-Fisher expansion of the quantile that corresponds to the standard normal quantile `z`. */
function expandQuantile(z: number, shape: number): number {
  const root = Math.sqrt(shape);
  return (
    shape +
    z * root +
    (z ** 2 - 1) / 3 +
    (z ** 3 - 7 * z) / (36 * root) -
    (3 * z ** 4 + 7 * z ** 2 - 16) / (810 * shape) +
    (9 * z ** 5 + 256 * z ** 3 - 433 * z) / (38880 * shape * root)
  );
}

/** Bisection on log x. @stdlib's own inverse loads a logger that reads Node's and the DOM's globals. */
function invertCdf(p: number, shape: number): number {
  let low = Math.log(Number.MIN_VALUE);
  let high = Math.log(4 * LARGE_SHAPE);
  for (let iteration = 0; iteration < 64; iteration++) {
    const middle = (low + high) / 2;
    if (gammainc(Math.exp(middle), shape) < p) low = middle;
    else high = middle;
  }
  return Math.exp(high);
}
