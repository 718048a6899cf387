/**
 * Loops over the first `valueCount` values of a chunk; layout.ts defines the addresses. `input` is VALUES, or
 * SCRATCH once that is filled. A value's offset in a region is input * scale - scaled origin.
 */
export interface ColumnKernels {
  /** Adds the values in [low, high] to the sums at `out`. */
  accumulateTotal(
    valueCount: number,
    input: number,
    isWeighted: boolean,
    low: number,
    high: number,
    descriptor: number,
    out: number,
  ): void;
  /**
   * Fills SLOTS with region indices; -1 for a value outside [low, high]. The edges must be followed by
   * Infinity.
   */
  locateRegions(valueCount: number, low: number, high: number, edges: number, edgeCount: number): void;
  /** Moves the values in odd regions, and their weights, to the front of the chunk. Returns their count. */
  compactOddRegions(valueCount: number, isWeighted: boolean): number;
  /**
   * Fills SCRATCH with offsets and SLOTS with bin indices, for the values in [low, high]. If `knee` > 0, the
   * bins have equal width in the high word of offset + knee, which approximates its logarithm.
   */
  binRange(
    valueCount: number,
    input: number,
    low: number,
    high: number,
    descriptor: number,
    knee: number,
  ): void;
  /** Like `binRange` for the output of `locateRegions`, with each value's own region descriptor. */
  binRegions(valueCount: number, input: number, descriptors: number): void;
  /**
   * Adds each value to the sums of its slot. If `descriptors` is 0, `input` already holds offsets.
   * Consecutive values go to 4 replicas of the sums, `replicaStride` bytes apart, which breaks the
   * store-to-load dependency on sorted or skewed data.
   */
  accumulateSlots(
    valueCount: number,
    input: number,
    isWeighted: boolean,
    descriptors: number,
    out: number,
    replicaStride: number,
  ): void;
  /** Fills SCRATCH with the natural logarithm of each positive value. Overwrites SLOTS. */
  computeLogs(valueCount: number): void;
}
