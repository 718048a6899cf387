import { computeGammaLogDensity } from "../math/gamma.ts";
import type { Density } from "./fields.ts";

const LOG_ROOT_TWO_PI = 0.9189385332046728;
const LOG_ZERO = Number.NEGATIVE_INFINITY;

/** Returns the function x => log(weight * density(x)). */
export function createLogDensity({
  family,
  weight,
  location,
  scale,
  shape = 1,
}: Density): (x: number) => number {
  const logNormalizer = Math.log(weight) - Math.log(scale);
  const computeNormalLogDensity = (x: number): number =>
    logNormalizer - LOG_ROOT_TWO_PI - ((x - location) / scale) ** 2 / 2;
  switch (family) {
    case "normal":
      return computeNormalLogDensity;
    case "lognormal":
      return (x) => (x > 0 ? computeNormalLogDensity(Math.log(x)) - Math.log(x) : LOG_ZERO);
    case "laplace":
      return (x) => logNormalizer - Math.LN2 - Math.abs(x - location) / scale;
    case "exponential":
      return (x) => (x >= 0 ? logNormalizer - x / scale : LOG_ZERO);
    case "gamma":
      return (x) => (x > 0 ? logNormalizer + computeGammaLogDensity(x / scale, shape) : LOG_ZERO);
  }
}
