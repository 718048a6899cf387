import { type AssignmentBuffers, createClusterSums } from "../../../kernels/centers/assignment-buffers.ts";
import { sumValues } from "../../../math/dense-matrix.ts";
import { FarthestPoints, moveToMeans } from "./update-step.ts";

/** Centers for the rows in some assignment buffers. */
export interface Solution {
  centers: Float64Array;
  /** Each cluster's weight. */
  weights: Float64Array;
  withinSS: number;
  /** The number of passes over the rows that it took. */
  passCount: number;
}

const MAX_ITERATIONS = 200;
/** Converged when an iteration lowers `withinSS` by less than this fraction. */
const RELATIVE_TOLERANCE = 2e-6;
/** Terminate early if this many iterations at the last improvement rate cannot reach `targetSS`. */
const LOOKAHEAD_ITERATIONS = 25;
/** Over-relax the centers once the update step gains this fraction of the previous iteration's improvement. */
const SLOW_CONVERGENCE_RATIO = 0.3;
const OVER_RELAXATION = 0.9;
/** If the decrease exceeds the remainder by this factor, cancellation has made the remainder inaccurate. */
const MAX_CANCELLATION_RATIO = 1e6;

/** Lloyd's algorithm from `centers`, which it overwrites. It stops early if it cannot get below `targetSS`. */
export function runLloydOnSample(
  buffers: AssignmentBuffers,
  centers: Float64Array,
  targetSS = Number.POSITIVE_INFINITY,
): Solution {
  const means = centers.slice();
  const sums = createClusterSums(centers.length / buffers.featureCount, buffers.featureCount);
  let previousSS = Number.POSITIVE_INFINITY;
  let isOverRelaxed = false;
  for (let passCount = 1; ; passCount++) {
    buffers.assignAndAccumulate(centers);
    const { weights, squares } = buffers.takeSums(sums);
    const decrease = moveToMeans(centers, sums, means);
    if (weights.includes(0)) {
      const reseeded = new FarthestPoints(buffers.k).addRows(buffers).reseedEmptyClusters(means, weights);
      return runLloydOnSample(buffers, reseeded, targetSS);
    }

    const remainder = sumValues(squares) - decrease;
    const withinSS = decrease <= MAX_CANCELLATION_RATIO * remainder ? remainder : Number.POSITIVE_INFINITY;
    const improvement = previousSS - withinSS;
    const hasOvershot = isOverRelaxed && improvement <= 0;
    const shouldStop =
      withinSS < Number.POSITIVE_INFINITY &&
      (improvement <= RELATIVE_TOLERANCE * withinSS ||
        withinSS - LOOKAHEAD_ITERATIONS * improvement > targetSS);
    if ((shouldStop && !hasOvershot) || decrease === 0 || passCount >= MAX_ITERATIONS)
      return { centers: means, weights, withinSS, passCount };

    isOverRelaxed = improvement > 0 && decrease >= SLOW_CONVERGENCE_RATIO * improvement;
    for (let index = 0; index < centers.length; index++) {
      const mean = means[index];
      centers[index] = isOverRelaxed ? mean + OVER_RELAXATION * (mean - centers[index]) : mean;
    }
    previousSS = withinSS;
  }
}
