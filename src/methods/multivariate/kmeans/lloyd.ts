import { allocateOutput } from "../../../kernels/block-tasks.ts";
import { type AssignmentSums, assignRows, runAssignmentPass } from "../../../kernels/centers/passes.ts";
import type { RowBlockReader } from "../../../kernels/row-blocks.ts";
import { computeSquaredDistance, sumValues, toRows } from "../../../math/dense-matrix.ts";
import { HamerlyBounds } from "./hamerly-bounds.ts";
import { FarthestPoints, moveToMeans } from "./update-step.ts";

/** Above this displacement, in root mean square cluster radii, so many rows move that summing all is cheaper. */
const MAX_INCREMENTAL_DRIFT = 0.3;
/** A gathered row costs about three times as much as one in a sequential pass. */
const MAX_CANDIDATE_FRACTION = 0.35;
/** Below this fraction of its weight at the last full pass, a cluster's running sums have lost precision. */
const MIN_WEIGHT_FRACTION = 1e-3;

/** The sums of a pass over all rows, relative to `centers`. */
export interface AssignmentPassResult extends AssignmentSums {
  centers: Float64Array;
  withinSS: number;
}

/** Lloyd's algorithm on all rows. Hamerly's bounds skip most rows, and do not change the result. */
export class Lloyd {
  /** Each row's nearest of `centers`. */
  readonly labels: Int32Array;
  centers: Float64Array = new Float64Array();
  private readonly reader: RowBlockReader;
  private readonly bounds: HamerlyBounds;
  /** The sums of the last full pass, updated as rows change cluster. */
  private sums!: AssignmentPassResult;
  /** The cluster weights at that pass. */
  private passWeights!: Float64Array;

  constructor(reader: RowBlockReader) {
    const { rowCount } = reader.table;
    this.reader = reader;
    this.labels = allocateOutput<Int32Array>(Int32Array, rowCount);
    this.bounds = new HamerlyBounds(rowCount, reader.blockSize);
  }

  /** The sum of squares around the cluster means. */
  get withinSS(): number {
    const { sums } = this;
    return Math.max(sums.withinSS - moveToMeans(sums.centers, sums, sums.centers.slice()), 0);
  }

  /** The cluster means. An empty cluster keeps its center. */
  get means(): Float64Array {
    const means = new Float64Array(this.centers.length);
    moveToMeans(this.sums.centers, this.sums, means);
    return means;
  }

  /** Labels and sums every row. */
  runFullPass(centers: Float64Array, outlierThreshold?: number): AssignmentPassResult {
    const { reader, labels, bounds } = this;
    const request = { centers, labels, gaps: bounds.driftThresholds, outlierThreshold };
    const sums = runAssignmentPass(reader.scaling, reader.table, request);
    bounds.resetDrift();
    this.centers = centers;
    this.passWeights = sums.weights.slice();
    this.sums = { ...sums, centers, withinSS: sumValues(sums.squares) };
    return this.sums;
  }

  /** Moves the centers and relabels the rows. Returns an upper bound on the number of labels that changed. */
  runIteration(centers: Float64Array): number {
    const { sums, passWeights, labels, bounds } = this;
    if (passWeights.includes(0)) {
      this.runFullPass(this.reseedEmptyClusters(centers));
      return labels.length;
    }
    const drift = computeMaxGapDecrease(this.centers, centers, this.reader.buffers.featureCount);
    if (!(drift <= MAX_INCREMENTAL_DRIFT * Math.sqrt(sums.withinSS / sumValues(passWeights)))) {
      this.runFullPass(centers);
      return labels.length;
    }
    this.centers = centers;
    this.reader.buffers.setCenters(centers);
    // Both branches transfer the same rows in the same order, so the bounds affect only the speed.
    const changeCount =
      bounds.estimateCandidateFraction(drift) <= MAX_CANDIDATE_FRACTION
        ? this.relabelCandidates(drift)
        : this.relabelAllRows();
    if (
      changeCount > 0 &&
      sums.weights.some((weight, label) => weight <= MIN_WEIGHT_FRACTION * passWeights[label])
    )
      this.runFullPass(centers);
    return changeCount;
  }

  /** Gives cluster `order[j]` the label j. A row equidistant from two centers keeps its cluster until the next iteration. */
  permuteClusters(order: number[]): void {
    const permuteRows = (values: Float64Array): Float64Array => {
      const rows = toRows(values, order.length);
      return new Float64Array(order.flatMap((label) => rows[label]));
    };
    const { sums, labels } = this;
    for (const key of ["centers", "weights", "offsets"] as const) sums[key] = permuteRows(sums[key]);
    this.centers = permuteRows(this.centers);
    this.passWeights = permuteRows(this.passWeights);
    const newLabels = Int32Array.from([-1, ...order.keys()], (label) => order.indexOf(label));
    for (let row = 0; row < labels.length; row++) labels[row] = newLabels[labels[row] + 1];
  }

  private reseedEmptyClusters(means: Float64Array): Float64Array {
    const { reader, centers } = this;
    const farthest = new FarthestPoints(this.passWeights.length);
    reader.buffers.setCenters(centers);
    reader.forEachBlock((buffers) => {
      buffers.assignLabels();
      buffers.accumulateSums();
      farthest.addRows(buffers);
    });
    return farthest.reseedEmptyClusters(means, reader.buffers.takeSums().weights);
  }

  /** Relabels the rows that the bounds do not exclude, and returns how many changed cluster. */
  private relabelCandidates(drift: number): number {
    const { reader, bounds } = this;
    const { buffers } = reader;
    let changeCount = 0;
    bounds.addDrift(drift, (rows) => {
      reader.gatherRows(rows);
      buffers.assignLabels();
      bounds.updateThresholds(rows, buffers.gaps);
      changeCount += this.transferRows(rows);
    });
    return changeCount;
  }

  /** Relabels every row and renews its bound. Returns how many changed cluster. */
  private relabelAllRows(): number {
    const { reader, bounds, labels, centers } = this;
    const scratch = bounds.resetDrift();
    assignRows(reader.scaling, reader.table, { centers, labels: scratch, gaps: bounds.driftThresholds });
    // The indices of the changed rows overwrite the new labels, which the buffers compute again.
    let changeCount = 0;
    for (let row = 0; row < labels.length; row++) {
      if (scratch[row] !== labels[row]) scratch[changeCount++] = row;
    }
    for (let start = 0; start < changeCount; start += reader.blockSize) {
      const rows = scratch.subarray(start, Math.min(start + reader.blockSize, changeCount));
      reader.gatherRows(rows);
      reader.buffers.assignLabels();
      this.transferRows(rows);
    }
    return changeCount;
  }

  /** Updates the labels and sums for the rows in the buffers, whose indices are `rows`. */
  private transferRows(rows: Int32Array): number {
    const { sums } = this;
    const { centers, weights: clusterWeights, offsets } = sums;
    const { rows: values, labels, weights, featureCount, stride } = this.reader.buffers;
    let changeCount = 0;
    for (let i = 0; i < rows.length; i++) {
      const source = this.labels[rows[i]];
      const target = labels[i];
      if (source === target) continue;
      this.labels[rows[i]] = target;
      clusterWeights[source] -= weights[i];
      clusterWeights[target] += weights[i];
      for (let j = 0; j < featureCount; j++) {
        const sourceOffset = values[i * stride + j] - centers[source * featureCount + j];
        const targetOffset = values[i * stride + j] - centers[target * featureCount + j];
        offsets[source * featureCount + j] -= weights[i] * sourceOffset;
        offsets[target * featureCount + j] += weights[i] * targetOffset;
        sums.withinSS += weights[i] * (targetOffset * targetOffset - sourceOffset * sourceOffset);
      }
      changeCount++;
    }
    return changeCount;
  }
}

/** The sum of the two largest center displacements: an upper bound on the decrease of any row's gap. */
function computeMaxGapDecrease(previous: Float64Array, current: Float64Array, featureCount: number): number {
  let largest = 0;
  let secondLargest = 0;
  for (let label = 0; label < previous.length / featureCount; label++) {
    const displacement = Math.sqrt(computeSquaredDistance(previous, label, current, label, featureCount));
    secondLargest = Math.max(secondLargest, Math.min(largest, displacement));
    largest = Math.max(largest, displacement);
  }
  return largest + secondLargest;
}
