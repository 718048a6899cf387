import type { NormalComponent } from "./em.ts";

/**
 * The position at which the weighted density of `upper` first exceeds that of `lower`; NaN if it never does.
 */
export function findDensityCrossing(lower: NormalComponent, upper: NormalComponent): number {
  // The quadratic's root, measured from the narrower component so that no term overflows or cancels.
  const [narrow, wide] = lower.sd <= upper.sd ? [lower, upper] : [upper, lower];
  const distance = wide.mean - narrow.mean;
  const ratio = narrow.sd / wide.sd;
  const logDensityRatio = (2 * Math.log(narrow.weight / wide.weight / ratio)) / (distance / wide.sd) ** 2;
  return (
    narrow.mean +
    (distance * ratio * (1 + logDensityRatio)) /
      (ratio + Math.sqrt(1 + logDensityRatio * (1 - ratio * ratio)))
  );
}
