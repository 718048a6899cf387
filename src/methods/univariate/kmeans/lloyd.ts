import { createDiagnostic, createInputError, option, value } from "../../../diagnostics/diagnostic.ts";
import { mapCuts } from "../../../math/arrays.ts";
import { interpolate } from "../../../math/floats.ts";
import {
  createShiftScale,
  getClassEdges,
  getSampleSize,
  type IntervalStatistics,
} from "../../../math/interval-statistics.ts";
import { createRandom, drawIndex, type Random } from "../../../math/random.ts";
import type { FitOptions, InitialCenters } from "../../../options/fit-options.ts";
import { requestClasses } from "../../../passes/class-statistics.ts";
import { subdivideBins } from "../../../passes/histogram.ts";
import { requestOrderStatistics } from "../../../passes/ranks.ts";
import type { ColumnStatistics, PassGenerator } from "../../../passes/request.ts";
import { chooseCutBetween, describeReducedK } from "../boundaries.ts";
import type { UnivariateFit } from "../cut-fit.ts";

const MAX_ITERATIONS = 1000;
/** k-means++ samples from the values or, on a long column, from the means of this many bins. */
const SEEDING_BIN_COUNT = 4096;

/** Lloyd's algorithm, the paper's baseline. */
export const fitLloydCuts: UnivariateFit<{ init?: InitialCenters }> = function* (column, options) {
  const { k, closed } = options;
  let centers = yield* chooseInitialCenters(column, options);
  for (let iteration = 1; ; iteration++) {
    const current = [...new Set(centers)].sort((a, b) => a - b);
    const cuts = mapCuts(current.length, (j) => chooseCutBetween(current[j - 1], current[j], closed));
    const classes = (yield* requestClasses(column, getClassEdges(cuts, closed))).filter(
      (interval) => interval.count > 0,
    );
    centers = classes.map((interval) => interval.mean);
    const reseededCenters =
      classes.length < k ? findFarthestValues(classes).slice(0, k - classes.length) : [];
    const hasConverged =
      reseededCenters.length === 0 && classes.length === current.length && isFixedPoint(classes, options);
    if (hasConverged || iteration === MAX_ITERATIONS) {
      const diagnostics = hasConverged
        ? describeReducedK(k, classes.length)
        : [
            createDiagnostic(
              "NOT_CONVERGED",
            )`Lloyd's algorithm did not converge in ${MAX_ITERATIONS} iterations.`,
          ];
      return {
        cuts: computeCutsBetweenCenters(classes, options),
        classes,
        diagnostics,
        densities: "shared",
      };
    }
    centers.push(...reseededCenters);
  }
};

/** Cuts at the midpoints of adjacent class means, restricted to the gaps between the classes. */
export function computeCutsBetweenCenters(
  classes: Pick<IntervalStatistics, "min" | "max" | "mean">[],
  { closed }: FitOptions,
): number[] {
  return mapCuts(classes.length, (j) => {
    const [below, above] = [classes[j - 1], classes[j]];
    return chooseCutBetween(below.max, above.min, closed, interpolate(below.mean, above.mean, 0.5));
  });
}

/** Whether another iteration would change no assignment. */
function isFixedPoint(classes: IntervalStatistics[], { closed }: FitOptions): boolean {
  const cuts = mapCuts(classes.length, (j) => chooseCutBetween(classes[j - 1].mean, classes[j].mean, closed));
  return getClassEdges(cuts, closed).every(
    (edge, index) => classes[index].max < edge && edge <= classes[index + 1].min,
  );
}

/** The class endpoints by descending distance from their mean. They reseed empty clusters. */
function findFarthestValues(classes: IntervalStatistics[]): number[] {
  return classes
    .flatMap(({ min, max, mean }) => [min, max].map((value) => ({ value, distance: Math.abs(value - mean) })))
    .filter(({ distance }) => distance > 0)
    .sort((a, b) => (Math.abs(a.distance - b.distance) <= 1e-9 * a.distance ? 0 : b.distance - a.distance))
    .map(({ value }) => value);
}

function* chooseInitialCenters(
  column: ColumnStatistics,
  { init, k, seed }: FitOptions<{ init?: InitialCenters }>,
): PassGenerator<number[]> {
  const random = createRandom(seed);
  if (init === "random")
    return (yield* requestOrderStatistics(column, sampleDistinctRanks(getSampleSize(column), k, random)))
      .values;
  if (init === "kmeans++")
    return seedKMeansPlusPlus(
      yield* subdivideBins(column, [column], [0], SEEDING_BIN_COUNT),
      column,
      k,
      random,
    );
  const centers = [...(init ?? [])].flat();
  if (centers.length === k) return centers;
  throw createInputError(
    "INVALID_OPTION",
  )`Each center in ${option("init")} must be one number, because the data has 1 column; received ${value(init)}.`;
}

function sampleDistinctRanks(size: number, k: number, random: Random): number[] {
  const ranks = new Set<number>();
  while (ranks.size < Math.min(k, Math.floor(size))) ranks.add(Math.floor(random() * size));
  return [...ranks];
}

/**
 * k-means++ (Arthur and Vassilvitskii): samples each center by its squared distance from the nearest earlier
 * center.
 */
function seedKMeansPlusPlus(
  bins: IntervalStatistics[],
  column: ColumnStatistics,
  k: number,
  random: Random,
): number[] {
  const { scale } = createShiftScale(column.min, column.max, false);
  const centers: number[] = [];
  let samplingWeights = bins.map((bin) => bin.weight);
  while (centers.length < k && samplingWeights.some((weight) => weight > 0)) {
    const center = bins[drawIndex(samplingWeights, random)].mean;
    const toCenter = bins.map((bin) => bin.weight * (bin.mean * scale - center * scale) ** 2);
    samplingWeights =
      centers.length === 0
        ? toCenter
        : samplingWeights.map((weight, index) => Math.min(weight, toCenter[index]));
    centers.push(center);
  }
  return centers;
}
