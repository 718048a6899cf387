import type { AssignmentBuffers } from "./assignment-buffers.ts";

/** Each row's squared distance to the nearest of a growing set of rows, as k-means++ needs it. */
export class MinDistances {
  private readonly buffers: AssignmentBuffers;
  /** Addresses of three arrays, which are swapped instead of copied. */
  private current: number;
  private best: number;
  private scratch: number;

  constructor(buffers: AssignmentBuffers) {
    const allocateArray = (): number => buffers.arena.allocate(8 * (buffers.rowCount + 1));
    this.buffers = buffers;
    this.current = allocateArray();
    this.best = allocateArray();
    this.scratch = allocateArray();
  }

  get values(): Float64Array {
    return this.buffers.viewFloat64(this.current, this.buffers.rowCount);
  }

  /** Adds the candidate row that leaves the lowest weighted sum of distances, and returns it. */
  addBestRow(candidates: number[]): number {
    const { arena, rowCount, stride } = this.buffers;
    const { rows, weights } = this.buffers.addresses;
    let bestRow = -1;
    let minCost = Number.POSITIVE_INFINITY;
    for (const row of candidates) {
      const point = rows + 8 * row * stride;
      const cost = arena.kernels.updateMinDistances(
        rowCount,
        stride,
        rows,
        weights,
        point,
        this.current,
        this.scratch,
      );
      if (bestRow >= 0 && !(cost < minCost)) continue;
      minCost = cost;
      bestRow = row;
      [this.best, this.scratch] = [this.scratch, this.best];
    }
    [this.current, this.best] = [this.best, this.current];
    return bestRow;
  }
}
