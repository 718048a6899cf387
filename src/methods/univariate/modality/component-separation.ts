// Tests of whether the adjacent normal components j - 1 and j are separate modes.

import { mapCuts, sumBy } from "../../../math/arrays.ts";
import { clamp, interpolate } from "../../../math/floats.ts";
import { findDensityCrossing } from "../mixture/crossing.ts";
import type { NormalComponent } from "../mixture/em.ts";
import { MAX_DENSITY_RATIO } from "./antimodes.ts";

/**
 * Components this many sds apart need no antimode. For a single row the threshold grows with n, up to
 * `MAX_SINGLETON_SDS`.
 */
const MIN_SEPARATION_SDS = 6;
const MAX_SINGLETON_SDS = 1000;
/**
 * Minimum drop in the square root of the expected count, which is variance-stabilizing for Poisson counts.
 */
const MIN_ROOT_COUNT_DROP = 1.1;

/** Whether the components are far apart. This detects modes with too few rows for a significant antimode. */
export function areWellSeparated(components: NormalComponent[], j: number, sampleSize: number): boolean {
  const [lower, upper] = [components[j - 1], components[j]];
  // Each fitted mean biases the sds downward.
  const distance = (upper.mean - lower.mean) * (1 - (components.length - 1) / sampleSize);
  if (sampleSize * Math.min(lower.weight, upper.weight) > 1.5)
    return distance > (MIN_SEPARATION_SDS * (lower.sd + upper.sd)) / 2;
  return (
    distance >
    clamp(1.5 * sampleSize, 2 * MIN_SEPARATION_SDS, MAX_SINGLETON_SDS) *
      Math.max(...components.map(({ sd }) => sd))
  );
}

/** Whether the mixture density drops between the components by more than sampling noise. */
export function hasDensityDip(components: NormalComponent[], j: number, sampleSize: number): boolean {
  const [lower, upper] = [components[j - 1], components[j]];
  const computeDensity = (position: number): number =>
    sumBy(
      components,
      ({ mean, sd, weight }) => (weight / sd) * Math.exp(-(((position - mean) / sd) ** 2) / 2),
    );
  const between = mapCuts(16, (step) => interpolate(lower.mean, upper.mean, step / 16));
  const minDensity = Math.min(...[...between, findDensityCrossing(lower, upper)].map(computeDensity));
  return [lower, upper].every(({ mean, sd }) => {
    const computeRootCount = (density: number): number => Math.sqrt(sampleSize * sd * density);
    return (
      minDensity < MAX_DENSITY_RATIO * computeDensity(mean) &&
      computeRootCount(computeDensity(mean)) - computeRootCount(minDensity) > MIN_ROOT_COUNT_DROP
    );
  });
}
