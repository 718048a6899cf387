// Hartigan and Wong (1979): move a row if that lowers the sum of squares after both centers are updated. For small
// clusters and in high dimensions, this escapes local optima of Lloyd's algorithm.
import type { AssignmentBuffers } from "../../../kernels/centers/assignment-buffers.ts";
import { computeSquaredDistance, type DenseMatrix } from "../../../math/dense-matrix.ts";
import { runLloydOnSample, type Solution } from "./sample-lloyd.ts";
import { moveToMeans } from "./update-step.ts";

const MAX_ITERATIONS = 30;
/** A move must gain more than the rounding error. */
const ROUNDING_MARGIN = 1 - 1e-9;

/** Moves single rows until no move lowers the sum of squares. `buffers` holds `matrix`. */
export function runHartigan(buffers: AssignmentBuffers, matrix: DenseMatrix, solution: Solution): Solution {
  const centers = solution.centers.slice();
  let iterations = 0;
  while (iterations < MAX_ITERATIONS && moveRows(buffers, matrix, centers)) iterations++;
  if (iterations === 0) return solution;
  const converged = runLloydOnSample(buffers, centers);
  return { ...converged, passCount: solution.passCount + 3 * iterations + converged.passCount };
}

/** One pass over the rows, which updates `centers`. Returns whether any row moved. */
function moveRows(
  buffers: AssignmentBuffers,
  { values, columnCount }: DenseMatrix,
  centers: Float64Array,
): boolean {
  buffers.assignAndAccumulate(centers);
  const sums = buffers.takeSums();
  const clusterWeights = sums.weights;
  const initialCenters = centers.slice();
  moveToMeans(initialCenters, sums, centers);
  const computeDrift = (label: number): number =>
    Math.sqrt(computeSquaredDistance(centers, label, initialCenters, label, columnCount));
  let maxDrift = Math.max(...Array.from(clusterWeights, (_, label) => computeDrift(label)));
  let minWeight = Math.min(...clusterWeights);
  let hasMoved = false;

  const { labels, gaps, distances, weights } = buffers;
  for (let row = 0; row < labels.length; row++) {
    const source = labels[row];
    const weight = weights[row];
    if (weight > ROUNDING_MARGIN * clusterWeights[source]) continue;
    const removalFactor = clusterWeights[source] / (clusterWeights[source] - weight);
    const distance = Math.sqrt(distances[row]);
    const minSecondDistance = Math.max(distance + gaps[row] - maxDrift, 0);
    const minInsertionCost = (ROUNDING_MARGIN * minSecondDistance ** 2 * minWeight) / (minWeight + weight);
    if (minInsertionCost > removalFactor * (distance + maxDrift) ** 2) continue;

    let minCost =
      ROUNDING_MARGIN * removalFactor * computeSquaredDistance(values, row, centers, source, columnCount);
    let target = source;
    for (let label = 0; label < clusterWeights.length; label++) {
      const insertionFactor = clusterWeights[label] / (clusterWeights[label] + weight);
      const cost = insertionFactor * computeSquaredDistance(values, row, centers, label, columnCount);
      if (label !== source && cost < minCost) [minCost, target] = [cost, label];
    }
    if (target === source) continue;
    clusterWeights[source] -= weight;
    clusterWeights[target] += weight;
    for (let j = 0; j < columnCount; j++) {
      const value = values[row * columnCount + j];
      const sourceIndex = source * columnCount + j;
      const targetIndex = target * columnCount + j;
      centers[sourceIndex] -= (value - centers[sourceIndex]) * (weight / clusterWeights[source]);
      centers[targetIndex] += (value - centers[targetIndex]) * (weight / clusterWeights[target]);
    }
    maxDrift = Math.max(maxDrift, computeDrift(source), computeDrift(target));
    minWeight = Math.min(minWeight, clusterWeights[source]);
    hasMoved = true;
  }
  return hasMoved;
}
