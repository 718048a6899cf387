import { allocateOutput } from "../../../kernels/block-tasks.ts";
import { MAX_GAP } from "../../../kernels/centers/layout.ts";

/** The candidate list is built to stay valid for this many more displacements of the latest size. */
const LOOKAHEAD_ITERATIONS = 2;
const PROBE_ROWS = 257;
/** Covers the rounding of a threshold to f32. */
const ROUNDING_MARGIN = 1 + 1e-6;

/** Finds the rows whose nearest center may have changed (Hamerly 2010), without testing each row in each iteration. */
export class HamerlyBounds {
  /** Per-row threshold on cumulative center displacement, below which the label cannot change. NaN for a missing row. */
  readonly driftThresholds: Float32Array;
  private totalDrift = 0;
  /** Every row whose threshold is at most this is in `candidates`. */
  private candidateLimit = -1;
  private readonly candidates: Int32Array;
  private candidateCount = 0;
  private readonly batch: Int32Array;

  constructor(rowCount: number, batchSize: number) {
    this.driftThresholds = allocateOutput<Float32Array>(Float32Array, rowCount);
    this.candidates = allocateOutput<Int32Array>(Int32Array, rowCount);
    this.batch = new Int32Array(batchSize);
  }

  /** Call when `driftThresholds` is overwritten with the rows' gaps. Returns one integer of scratch space per row, valid until `addDrift`. */
  resetDrift(): Int32Array {
    this.totalDrift = 0;
    this.candidateLimit = -1;
    return this.candidates;
  }

  /** The fraction of evenly spaced rows that `addDrift(drift)` would visit. */
  estimateCandidateFraction(drift: number): number {
    const { driftThresholds } = this;
    const probeCount = Math.min(PROBE_ROWS, driftThresholds.length);
    let count = 0;
    for (let probe = 0; probe < probeCount; probe++) {
      const row = Math.floor((probe * driftThresholds.length) / probeCount);
      count += +(driftThresholds[row] <= this.totalDrift + drift);
    }
    return count / probeCount;
  }

  /** Adds `drift`, and visits the rows whose threshold is now exceeded, in order and in batches. */
  addDrift(drift: number, visit: (rows: Int32Array) => void): void {
    this.totalDrift += drift;
    const current = this.totalDrift * ROUNDING_MARGIN;
    if (current > this.candidateLimit) this.rebuildCandidates(current + LOOKAHEAD_ITERATIONS * drift);
    // As the centers converge, the candidate list shrinks.
    const limit = Math.min(this.candidateLimit, current + 4 * LOOKAHEAD_ITERATIONS * drift);
    const { driftThresholds, candidates, batch, candidateCount } = this;
    let batchCount = 0;
    let keptCount = 0;
    for (let i = 0; i < candidateCount; i++) {
      const row = candidates[i];
      candidates[keptCount] = row;
      batch[batchCount] = row;
      keptCount += +(driftThresholds[row] <= limit);
      batchCount += +(driftThresholds[row] <= current);
      if (batchCount < batch.length) continue;
      visit(batch);
      batchCount = 0;
    }
    this.candidateLimit = limit;
    this.candidateCount = keptCount;
    if (batchCount > 0) visit(batch.subarray(0, batchCount));
  }

  updateThresholds(rows: Int32Array, gaps: Float32Array): void {
    const { driftThresholds, totalDrift } = this;
    for (let i = 0; i < rows.length; i++) driftThresholds[rows[i]] = Math.min(totalDrift + gaps[i], MAX_GAP);
  }

  private rebuildCandidates(limit: number): void {
    const { driftThresholds, candidates } = this;
    let count = 0;
    for (let row = 0; row < driftThresholds.length; row++) {
      candidates[count] = row;
      count += +(driftThresholds[row] <= limit);
    }
    this.candidateLimit = limit;
    this.candidateCount = count;
  }
}
