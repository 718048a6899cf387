import type { AssignmentBuffers } from "../../../kernels/centers/assignment-buffers.ts";
import { MinDistances } from "../../../kernels/centers/min-distances.ts";
import { findFirstIndex } from "../../../math/arrays.ts";
import type { Random } from "../../../math/random.ts";

/** Selects rows as initial centers: k of them, or all distinct rows if there are fewer. */
export class Seeder {
  private readonly buffers: AssignmentBuffers;
  private readonly random: Random;
  private readonly minDistances: MinDistances;
  /** Prefix sums of the sampling weights. */
  private readonly cumulativeWeights: Float64Array;

  constructor(buffers: AssignmentBuffers, random: Random) {
    this.buffers = buffers;
    this.random = random;
    this.minDistances = new MinDistances(buffers);
    this.cumulativeWeights = new Float64Array(buffers.rowCount);
  }

  /** Greedy k-means++ (Arthur and Vassilvitskii 2007): each center is the best of `candidateCount` draws. */
  seedKMeansPlusPlus(k: number, candidateCount: number): Float64Array {
    return this.selectCenters(k, candidateCount, true);
  }

  /** Distinct rows, drawn in proportion to their weight. */
  seedRandomly(k: number): Float64Array {
    return this.selectCenters(k, 1, false);
  }

  private selectCenters(k: number, candidateCount: number, usesDistance: boolean): Float64Array {
    const { buffers, minDistances } = this;
    const centers = new Float64Array(k * buffers.featureCount);
    minDistances.values.fill(Number.POSITIVE_INFINITY);
    for (let label = 0; label < k; label++) {
      const offset = label * buffers.featureCount;
      if (!(this.updateSamplingWeights(usesDistance && label > 0) > 0)) return centers.slice(0, offset);
      const candidates = Array.from({ length: label === 0 ? 1 : candidateCount }, () => this.drawRow());
      centers.set(buffers.getRow(minDistances.addBestRow(candidates)), offset);
    }
    return centers;
  }

  /** Returns their total, which is 0 if every row equals a center. */
  private updateSamplingWeights(usesDistance: boolean): number {
    const { cumulativeWeights } = this;
    const { weights } = this.buffers;
    const distances = this.minDistances.values;
    let total = 0;
    for (let row = 0; row < cumulativeWeights.length; row++) {
      total += weights[row] * (usesDistance || distances[row] === 0 ? distances[row] : 1);
      cumulativeWeights[row] = total;
    }
    return total;
  }

  private drawRow(): number {
    const { cumulativeWeights } = this;
    const lastRow = cumulativeWeights.length - 1;
    const target = (1 - this.random()) * cumulativeWeights[lastRow];
    return findFirstIndex(lastRow, (row) => cumulativeWeights[row] >= target);
  }
}
