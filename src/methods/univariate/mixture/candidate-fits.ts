// Converts each kind of fitted model to cuts and a BIC.

import { computePrefixSums, findFirstIndex, mapCuts } from "../../../math/arrays.ts";
import { clamp } from "../../../math/floats.ts";
import { getClassEdges, type IntervalStatistics } from "../../../math/interval-statistics.ts";
import type { Density } from "../../../models/fields.ts";
import type { Closed } from "../../../options/fit-options.ts";
import { mergeBinsBetween } from "../../../passes/histogram.ts";
import { computeBic } from "../../../statistics/bic.ts";
import { chooseCutBetween } from "../boundaries.ts";
import type { CutFit } from "../cut-fit.ts";
import { type Boundaries, findBoundariesAtFractions, isGreater, type TransformedBin } from "./cells.ts";
import { findDensityCrossing } from "./crossing.ts";
import type { NormalComponent, ScoredComponents } from "./em.ts";
import type { TransformedBins } from "./transformed-bins.ts";
import { countUniformParameters, refineUniformBoundaries, scoreSingleUniform } from "./uniform-mixture.ts";

/** The input of every candidate model. */
export interface BinnedSample {
  bins: IntervalStatistics[];
  /** The n of the BIC penalty and of the likelihood. */
  sampleSize: number;
  closed: Closed;
}

/** One fitted model. */
export interface CandidateFit {
  /** A stable identifier of the model, such as "normal-mixture-tied". */
  id: string;
  name: string;
  method: "uniform" | "mixture";
  k: number;
  logLikelihood: number;
  bic: number;
  fit: CutFit;
  /** Whether each class is non-empty and contains the mean of its own component. */
  isDistinct: boolean;
  transformed: TransformedBins;
  /** For normals and lognormals. */
  components?: NormalComponent[];
  /** For uniforms. */
  uniformComponents?: TransformedBin[];
}

/** A value within this fraction of the smallest sd from a density crossing is treated as equal to it. */
const CROSSING_TOLERANCE = 1e-9;
/**
 * A spurious component has fewer rows than this, and is within this many sds of a component this many times
 * heavier.
 */
const MAX_SPURIOUS_ROWS = 4.5;
const MAX_SPURIOUS_DISTANCE_SDS = 4;
const MIN_ENCLOSING_WEIGHT_RATIO = 10;

/** The paper's model, one uniform distribution, with the cuts that it gives. */
export function createUniformCandidate(
  sample: BinnedSample,
  transformed: TransformedBins,
  fit: CutFit,
): CandidateFit {
  return {
    id: "uniform",
    name: "uniform",
    method: "uniform",
    k: fit.cuts.length + 1,
    ...computeCriteria(sample, transformed, scoreSingleUniform(transformed), 2),
    fit,
    isDistinct: hasNoEmptyClass(sample, fit),
    transformed,
  };
}

/** A mixture of disjoint uniforms, refined from the cell boundaries `start`. */
export function createUniformMixtureCandidate(
  sample: BinnedSample,
  transformed: TransformedBins,
  start: Boundaries,
): CandidateFit {
  const { boundaries, score } = refineUniformBoundaries(transformed, start);
  const uniformComponents = mergeBinsBetween(transformed.cells, boundaries);
  const k = uniformComponents.length;
  return {
    id: k === 1 ? "uniform" : "uniform-mixture",
    name: k === 1 ? "uniform" : "uniform mixture",
    method: "mixture",
    k,
    ...computeCriteria(
      sample,
      transformed,
      score,
      countUniformParameters(uniformComponents, transformed, sample.sampleSize),
    ),
    fit: { ...computeCutsAtBoundaries(sample, boundaries), densities: "certain" },
    isDistinct: true,
    transformed,
    uniformComponents,
  };
}

/**
 * A normal or lognormal mixture, cut where adjacent weighted densities cross. If a class would be empty, it
 * is cut at the cumulative component weights instead.
 */
export function createNormalMixtureCandidate(
  sample: BinnedSample,
  transformed: TransformedBins,
  { components, score }: ScoredComponents,
  isTied: boolean,
): CandidateFit {
  const k = components.length;
  const family = transformed.log ? "lognormal" : "normal";
  const crossings = mapCuts(k, (j) => findDensityCrossing(components[j - 1], components[j]));
  const minSd = Math.min(...components.map(({ sd }) => sd));
  const crossingFit: CutFit = {
    cuts: crossings.map(transformed.toValue),
    cutTolerance: (cut) => CROSSING_TOLERANCE * minSd * (transformed.log ? cut : transformed.unit),
  };
  const hasValidCrossings = hasNoEmptyClass(sample, crossingFit);
  const isBetweenMeans = (index: number, j: number): boolean =>
    components[j].mean < index && index < components[j + 1].mean;
  const fractions = computePrefixSums(components, ({ weight }) => weight).subarray(1, k);
  const densities = components.map(
    ({ mean, sd, weight }): Density => ({
      family,
      weight,
      location: clamp(transformed.toLocation(mean), -Number.MAX_VALUE, Number.MAX_VALUE),
      scale: clamp(sd * transformed.unit, Number.MIN_VALUE, Number.MAX_VALUE),
    }),
  );
  return {
    id: k === 1 ? family : `${family}-mixture-${isTied ? "tied" : "free"}`,
    name: k === 1 ? family : `${family} mixture, ${isTied ? "tied" : "free"} variances`,
    method: "mixture",
    k,
    ...computeCriteria(sample, transformed, score, countNormalParameters(k, isTied)),
    fit: {
      ...(hasValidCrossings
        ? crossingFit
        : computeCutsAtBoundaries(sample, findBoundariesAtFractions(transformed.cells, fractions))),
      densities,
    },
    isDistinct:
      k === sample.bins.length ||
      (hasValidCrossings &&
        crossings.every(isBetweenMeans) &&
        !hasSpuriousComponent(components, sample.sampleSize)),
    transformed,
    components,
  };
}

/** The mean log density, in transformed coordinates, at which `k` normals have this `bic`. */
export function getScoreForBic(
  sample: BinnedSample,
  transformed: TransformedBins,
  k: number,
  isTied: boolean,
  bic: number,
): number {
  return (
    (computeCriteria(sample, transformed, 0, countNormalParameters(k, isTied)).bic - bic) /
    (2 * sample.sampleSize)
  );
}

function countNormalParameters(k: number, isTied: boolean): number {
  return isTied ? 2 * k : 3 * k - 1;
}

/** Whether a component fits only a few coincidentally close values inside a larger component. */
function hasSpuriousComponent(components: NormalComponent[], sampleSize: number): boolean {
  return components.some(
    ({ mean, weight }) =>
      sampleSize * weight < MAX_SPURIOUS_ROWS &&
      components.some(
        (enclosing) =>
          isGreater(enclosing.weight, MIN_ENCLOSING_WEIGHT_RATIO * weight) &&
          Math.abs(mean - enclosing.mean) < MAX_SPURIOUS_DISTANCE_SDS * enclosing.sd,
      ),
  );
}

function computeCriteria(
  { sampleSize }: BinnedSample,
  transformed: TransformedBins,
  score: number,
  parameters: number,
): Pick<CandidateFit, "logLikelihood" | "bic"> {
  const logLikelihood = sampleSize * (score + transformed.logJacobian);
  return { logLikelihood, bic: computeBic(logLikelihood, parameters, sampleSize) };
}

/** Cuts at the midpoints of the gaps at `boundaries`. */
export function computeCutsAtBoundaries({ bins, closed }: BinnedSample, boundaries: Boundaries): CutFit {
  const cuts = boundaries
    .slice(1, -1)
    .map((edge) => chooseCutBetween(bins[edge - 1].max, bins[edge].min, closed));
  return { cuts };
}

/** Whether the cuts are ascending and each class contains the min or max of a bin. */
function hasNoEmptyClass({ bins, closed }: BinnedSample, { cuts, cutTolerance }: CutFit): boolean {
  const shiftedCuts = cuts.map((cut) => cut + (cutTolerance?.(cut) ?? 0) * (closed === "left" ? -1 : 1));
  if (!shiftedCuts.every(Number.isFinite)) return false;
  const edges = [Number.NEGATIVE_INFINITY, ...getClassEdges(shiftedCuts, closed), Number.POSITIVE_INFINITY];
  return mapCuts(edges.length, (j) => {
    const bin = bins[findFirstIndex(bins.length, (index) => bins[index].max >= edges[j - 1])];
    return bin !== undefined && (bin.min >= edges[j - 1] ? bin.min : bin.max) < edges[j];
  }).every(Boolean);
}
