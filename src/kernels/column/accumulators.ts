import { sumBy } from "../../math/arrays.ts";
import type { MomentSums, ShiftScale } from "../../math/interval-statistics.ts";
import type { Heap } from "../runtime.ts";
import { getColumnKernels } from "./kernels.ts";
import { REGION_BYTES, SLOT_BYTES } from "./layout.ts";

/** The values between two edges. They map to one slot, or to `bins` slots. */
export interface Region {
  shiftScale: ShiftScale;
  bins?: number;
  density?: number;
}

/**
 * Replicating the sums is faster only if they fit in the cache and there are enough rows to amortize clearing
 * them.
 */
const MAX_REPLICATED_SLOTS = 4096;
const MIN_ROWS_PER_REPLICATED_SLOT = 64;

/** One pass's region descriptors and sums in kernel memory. Excluded values map to region -1 and slot -1. */
export class Accumulators {
  /** The byte distance between the 4 replicas of the sums; 0 if they are not replicated. */
  readonly replicaStride: number;
  private readonly start: number;
  private readonly slotsStart: number;
  private readonly isWeighted: boolean;
  private readonly heap: Heap;

  constructor(start: number, regions: Region[], rows: number, isWeighted: boolean) {
    const { heap, reserve } = getColumnKernels();
    const slotCount = 1 + sumBy(regions, (region) => region.bins ?? 1);
    const isReplicated =
      slotCount <= MAX_REPLICATED_SLOTS && rows >= slotCount * MIN_ROWS_PER_REPLICATED_SLOT;
    this.start = start;
    this.isWeighted = isWeighted;
    this.slotsStart = this.getRegionAddress(regions.length);
    this.replicaStride = isReplicated ? slotCount * SLOT_BYTES : 0;
    const end = this.slotsStart + slotCount * SLOT_BYTES + 3 * this.replicaStride;
    reserve(end);

    const { f64, i32 } = heap;
    this.heap = heap;
    f64.fill(0, start >> 3, end >> 3);
    for (let base = this.slotsStart >> 3; base < end >> 3; base += SLOT_BYTES >> 3) {
      f64[base + 4] = Number.NEGATIVE_INFINITY;
      f64[base + 5] = Number.NEGATIVE_INFINITY;
    }
    i32[(this.getRegionAddress(-1) >> 2) + 6] = -1;
    let firstSlot = 0;
    regions.forEach(({ shiftScale, bins = 1, density = 0 }, index) => {
      const base = this.getRegionAddress(index) >> 3;
      f64[base] = shiftScale.scale;
      f64[base + 1] = shiftScale.origin * shiftScale.scale;
      f64[base + 2] = density;
      i32[2 * base + 6] = firstSlot;
      i32[2 * base + 7] = bins - 1;
      firstSlot += bins;
    });
  }

  getRegionAddress(region: number): number {
    return this.start + (region + 1) * REGION_BYTES;
  }

  getSlotAddress(slot: number): number {
    return this.slotsStart + (slot + 1) * SLOT_BYTES;
  }

  /** A slot's sums, added over the replicas. */
  readSums(slot: number): MomentSums {
    const { f64, i32 } = this.heap;
    let count = 0;
    let weight = 0;
    let sum = 0;
    let sumOfSquares = 0;
    let min = Number.POSITIVE_INFINITY;
    let max = Number.NEGATIVE_INFINITY;
    for (let replica = 0; replica < (this.replicaStride > 0 ? 4 : 1); replica++) {
      const base = (this.getSlotAddress(slot) + replica * this.replicaStride) >> 3;
      count += i32[2 * base] >>> 0;
      weight += f64[base + 1];
      sum += f64[base + 2];
      sumOfSquares += f64[base + 3];
      min = Math.min(min, -f64[base + 4]);
      max = Math.max(max, f64[base + 5]);
    }
    // Adding 0 normalizes -0, so that the result does not depend on the row order.
    return {
      count,
      weight: this.isWeighted ? weight : count,
      sum,
      sumOfSquares,
      min: min + 0,
      max: max + 0,
    };
  }
}
