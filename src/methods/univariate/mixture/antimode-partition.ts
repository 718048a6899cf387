// A candidate with given boundaries, for modes that no mixture with one component per mode fits.
import { sumBy } from "../../../math/arrays.ts";
import type { IntervalStatistics } from "../../../math/interval-statistics.ts";
import { createLogDensity } from "../../../models/density.ts";
import type { Density } from "../../../models/fields.ts";
import { mergeBinsBetween } from "../../../passes/histogram.ts";
import {
  type BinnedSample,
  type CandidateFit,
  computeCutsAtBoundaries,
  createNormalMixtureCandidate,
} from "./candidate-fits.ts";
import type { Boundaries } from "./cells.ts";
import { computeMeanLogDensity, createComponents, packCells } from "./em.ts";
import { type TransformedBins, transformBins } from "./transformed-bins.ts";

/**
 * Fits each class a normal in transformed coordinates or, if `allowLognormal`, a lognormal where that has
 * higher likelihood.
 */
export function createAntimodeCandidate(
  sample: BinnedSample,
  transformed: TransformedBins,
  boundaries: Boundaries,
  allowLognormal: boolean,
): CandidateFit {
  const components = createComponents(mergeBinsBetween(transformed.cells, boundaries), transformed);
  const candidate = createNormalMixtureCandidate(
    sample,
    transformed,
    { components, score: computeMeanLogDensity(packCells(transformed.quadraturePoints), components) },
    false,
  );
  let densities = candidate.fit.densities as Density[];
  let { logLikelihood } = candidate;
  for (let j = 0; allowLognormal && j < components.length; j++) {
    const bins = sample.bins.slice(boundaries[j], boundaries[j + 1]);
    if (bins.length < 2 || bins[0].min <= 0) continue;
    const trialDensities = densities.with(j, fitLognormalDensity(bins, components[j].weight));
    const trialLogLikelihood = sample.sampleSize * scoreDensities(trialDensities, transformed);
    if (!(Number.isFinite(trialLogLikelihood) && trialLogLikelihood > logLikelihood)) continue;
    densities = trialDensities;
    logLikelihood = trialLogLikelihood;
  }
  return {
    ...candidate,
    id: "antimode-partition",
    name: "split at the valleys",
    logLikelihood,
    bic: candidate.bic - 2 * (logLikelihood - candidate.logLikelihood),
    fit: { ...computeCutsAtBoundaries(sample, boundaries), densities },
    isDistinct: true,
  };
}

function fitLognormalDensity(bins: IntervalStatistics[], weight: number): Density {
  const transformed = transformBins(bins, true, 1);
  const [{ mean, sd }] = createComponents(transformed.coarse, transformed);
  return { family: "lognormal", weight, location: transformed.toLocation(mean), scale: sd };
}

function scoreDensities(densities: Density[], { quadraturePoints, toValue }: TransformedBins): number {
  const logDensities = densities.map(createLogDensity);
  return sumBy(quadraturePoints, ({ mean, weight }) => {
    const logs = logDensities.map((logDensity) => logDensity(toValue(mean)));
    const largest = Math.max(...logs);
    return weight * (largest + Math.log(sumBy(logs, (log) => Math.exp(log - largest))));
  });
}
