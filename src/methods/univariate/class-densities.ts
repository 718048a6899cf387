// Fits the density of each class, which `probabilities` uses.

import { sumBy } from "../../math/arrays.ts";
import { clamp } from "../../math/floats.ts";
import { getSampleSd, type IntervalStatistics } from "../../math/interval-statistics.ts";
import type { Density } from "../../models/fields.ts";
import type { DensityFit } from "./cut-fit.ts";

/**
 * The sd of a class with one distinct value, as a fraction of the pooled sd or, if that is 0, of half the
 * range.
 */
const DEGENERATE_SD_FRACTION = 1e-3;

type DensityParameters = Pick<Density, "location" | "scale" | "shape">;

/** The method-of-moments parameters of each family, which need no further pass. */
const FROM_MOMENTS: Record<Density["family"], (mean: number, sd: number) => DensityParameters> = {
  normal: (mean, sd) => ({ location: mean, scale: sd }),
  laplace: (mean, sd) => ({ location: mean, scale: sd * Math.SQRT1_2 }),
  exponential: (mean, sd) => ({ location: 0, scale: mean > 0 ? mean : sd }),
  lognormal: (mean, sd) => {
    const variance = Math.log1p(computeCoefficientOfVariation(mean, sd) ** 2);
    return { location: Math.log(mean) - variance / 2, scale: Math.sqrt(variance) };
  },
  gamma: (mean, sd) => {
    const shape = computeCoefficientOfVariation(mean, sd) ** -2;
    return { location: 0, scale: clamp(mean / shape, Number.MIN_VALUE, Number.MAX_VALUE), shape };
  },
};

/** One density per class; undefined if class membership is certain. */
export function fitDensities(fit: DensityFit, classes: IntervalStatistics[]): Density[] | undefined {
  const pooledSd = computePooledSd(classes);
  if (fit === "certain" || classes.length === 1 || (fit === "shared" && pooledSd === 0)) return undefined;
  const nonEmpty = classes.filter((interval) => interval.weight > 0);
  const totalWeight = sumBy(nonEmpty, (interval) => interval.weight);
  const fallbackSd =
    DEGENERATE_SD_FRACTION * (pooledSd || nonEmpty[nonEmpty.length - 1].max / 2 - nonEmpty[0].min / 2) ||
    Number.MIN_VALUE;
  return classes.map((interval): Density => {
    if (interval.weight === 0) return { family: "normal", weight: 0, location: 0, scale: 1 };
    // With equal weights and a shared sd, the most probable class has the nearest center.
    if (fit === "shared")
      return { family: "normal", weight: 1 / nonEmpty.length, location: interval.mean, scale: pooledSd };
    const sd = Math.min(getSampleSd(interval) || fallbackSd, Number.MAX_VALUE);
    return { family: fit, weight: interval.weight / totalWeight, ...FROM_MOMENTS[fit](interval.mean, sd) };
  });
}

/** The root mean square distance from a value to its class mean. */
export function computePooledSd(classes: IntervalStatistics[]): number {
  const totalWeight = sumBy(classes, (interval) => interval.weight);
  return Math.hypot(
    ...classes.map(({ weight, sd }) => (weight > 0 ? sd * Math.sqrt(weight / totalWeight) : 0)),
  );
}

/** sd / mean, clamped so that its square is finite and nonzero. */
function computeCoefficientOfVariation(mean: number, sd: number): number {
  return clamp(sd / mean, 1e-16, 1e16);
}
