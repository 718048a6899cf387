// The update step of Lloyd's algorithm: from cluster sums to new centers.
import type { AssignmentBuffers, ClusterSums } from "../../../kernels/centers/assignment-buffers.ts";
import { findIndices } from "../../../math/arrays.ts";

/**
 * Writes each cluster's mean into `means`, which may be `centers` itself. Returns the resulting decrease in the sum
 * of squares.
 */
export function moveToMeans(
  centers: Float64Array,
  { weights, offsets }: ClusterSums,
  means: Float64Array,
): number {
  const featureCount = centers.length / weights.length;
  let decrease = 0;
  for (let label = 0; label < weights.length; label++) {
    for (let index = label * featureCount; index < (label + 1) * featureCount; index++) {
      const displacement = weights[label] > 0 ? offsets[index] / weights[label] : 0;
      means[index] = centers[index] + displacement;
      decrease += displacement * offsets[index];
    }
  }
  return decrease;
}

/** Each cluster's farthest row, from which an empty cluster can be reseeded. */
export class FarthestPoints {
  private readonly distances: Float64Array;
  private readonly rows: Float64Array[] = [];

  constructor(k: number) {
    this.distances = new Float64Array(k);
  }

  /** Call after `buffers.accumulateSums`. */
  addRows(buffers: AssignmentBuffers): this {
    const { labels, distances, weights } = buffers;
    for (let row = 0; row < labels.length; row++) {
      if (labels[row] < 0 || weights[row] === 0 || distances[row] <= this.distances[labels[row]]) continue;
      this.distances[labels[row]] = distances[row];
      this.rows[labels[row]] = buffers.getRow(row).slice();
    }
    return this;
  }

  /** Moves the centers of weight 0 to the farthest rows, or removes them if every row equals its center. */
  reseedEmptyClusters(centers: Float64Array, weights: Float64Array): Float64Array {
    const featureCount = centers.length / weights.length;
    const { distances, rows } = this;
    const sources = findIndices(distances, (distance) => distance > 0).sort(
      (a, b) => distances[b] - distances[a],
    );
    if (sources.length === 0)
      return centers.filter((_, index) => weights[Math.floor(index / featureCount)] > 0);
    const emptyLabels = findIndices(weights, (weight) => weight === 0).slice(0, sources.length);
    for (const [index, label] of emptyLabels.entries())
      centers.set(rows[sources[index]], label * featureCount);
    return centers;
  }
}
