// The scalar fallback of ../simd/column.ts. It performs the same operations in the same order, so results are
// bit-identical.
import { getHighWord } from "../../math/floats.ts";
import type { Heap } from "../runtime.ts";
import type { ColumnKernels } from "./interface.ts";
import { REGION_BYTES, SCRATCH, SLOT_BYTES, SLOTS, VALUES, WEIGHTS } from "./layout.ts";

export function createScalarColumnKernels(heap: Heap): ColumnKernels {
  return {
    accumulateTotal(valueCount, input, isWeighted, low, high, descriptor, out): void {
      const { f64, i32 } = heap;
      const scale = f64[descriptor >> 3];
      const origin = f64[(descriptor >> 3) + 1];
      for (let lane = 0; lane < 2; lane++) {
        let count = 0;
        let weight = 0;
        let sum = 0;
        let sumOfSquares = 0;
        let min = Number.POSITIVE_INFINITY;
        let max = Number.NEGATIVE_INFINITY;
        for (let i = lane; i < valueCount; i += 2) {
          const x = f64[(VALUES >> 3) + i];
          if (!(x >= low && x <= high)) continue;
          const offset = f64[(input >> 3) + i] * scale - origin;
          const rowWeight = isWeighted ? f64[(WEIGHTS >> 3) + i] : 1;
          count++;
          weight += rowWeight;
          sum += offset * rowWeight;
          sumOfSquares += offset * rowWeight * offset;
          if (x < min) min = x;
          if (x > max) max = x;
        }
        addSums(f64, i32, out >> 3, count, weight, sum, sumOfSquares, min, max);
      }
    },

    locateRegions(valueCount, low, high, edges, edgeCount): void {
      const { f64, i32 } = heap;
      const before = (edges >> 3) - 1;
      for (let i = 0; i < valueCount; i++) {
        const x = f64[(VALUES >> 3) + i];
        let region = 0;
        for (let remaining = edgeCount + 1; remaining > 1; remaining -= remaining >> 1) {
          const half = remaining >> 1;
          region += half & -+(f64[before + region + half] <= x);
        }
        i32[(SLOTS >> 2) + i] = region | ((+(x >= low) & +(x <= high)) - 1);
      }
    },

    compactOddRegions(valueCount, isWeighted): number {
      const { f64, i32 } = heap;
      let keptCount = 0;
      for (let i = 0; i < valueCount; i++) {
        const region = i32[(SLOTS >> 2) + i];
        if ((region & 0x80000001) !== 1) continue;
        f64[(VALUES >> 3) + keptCount] = f64[(VALUES >> 3) + i];
        if (isWeighted) f64[(WEIGHTS >> 3) + keptCount] = f64[(WEIGHTS >> 3) + i];
        keptCount++;
      }
      return keptCount;
    },

    binRange(valueCount, input, low, high, descriptor, knee): void {
      const { f64, i32 } = heap;
      const [scale, origin, density] = f64.subarray(descriptor >> 3);
      const last = i32[(descriptor >> 2) + 7];
      const kneeBits = getHighWord(knee);
      for (let i = 0; i < valueCount; i++) {
        const x = f64[(VALUES >> 3) + i];
        const offset = f64[(input >> 3) + i] * scale - origin;
        const binCoordinate = knee > 0 ? getHighWord(offset + knee) - kneeBits : offset;
        f64[(SCRATCH >> 3) + i] = offset;
        i32[(SLOTS >> 2) + i] =
          x >= low && x <= high ? Math.min(Math.abs(binCoordinate * density), last) : -1;
      }
    },

    binRegions(valueCount, input, descriptors): void {
      const { f64, i32 } = heap;
      for (let i = 0; i < valueCount; i++) {
        const descriptor = (descriptors + i32[(SLOTS >> 2) + i] * REGION_BYTES) >> 3;
        const offset = f64[(input >> 3) + i] * f64[descriptor] - f64[descriptor + 1];
        f64[(SCRATCH >> 3) + i] = offset;
        i32[(SLOTS >> 2) + i] =
          i32[2 * descriptor + 6] +
          (Math.min(Math.abs(offset * f64[descriptor + 2]), i32[2 * descriptor + 7]) | 0);
      }
    },

    accumulateSlots(valueCount, input, isWeighted, descriptors, out, replicaStride): void {
      const { f64, i32 } = heap;
      for (let i = 0; i < valueCount; i++) {
        const slot = i32[(SLOTS >> 2) + i];
        if (slot < 0) continue;
        const descriptor = (descriptors + slot * REGION_BYTES) >> 3;
        const measure = f64[(input >> 3) + i];
        const offset = descriptors ? measure * f64[descriptor] - f64[descriptor + 1] : measure;
        const x = f64[(VALUES >> 3) + i];
        const rowWeight = isWeighted ? f64[(WEIGHTS >> 3) + i] : 1;
        addSums(
          f64,
          i32,
          (out + (i & 3) * replicaStride + slot * SLOT_BYTES) >> 3,
          1,
          rowWeight,
          offset * rowWeight,
          offset * rowWeight * offset,
          x,
          x,
        );
      }
    },

    computeLogs(valueCount): void {
      const { f64, i32 } = heap;
      for (let i = 0; i < valueCount; i++) {
        const index = (SCRATCH >> 3) + i;
        const x = f64[(VALUES >> 3) + i];
        const isSubnormal = x < 2 ** -1022;
        f64[index] = isSubnormal ? x * 2 ** 54 : x;
        const exponent = (i32[2 * index + 1] - 0x3fe6a09e) >> 20;
        i32[2 * index + 1] -= exponent << 20;
        const s = (f64[index] - 1) / (f64[index] + 1);
        const z = s * s;
        const zz = z * z;
        const low = ((2 / 7) * z + 2 / 5) * zz + ((2 / 3) * z + 2);
        const high = ((2 / 15) * z + 2 / 13) * zz + ((2 / 11) * z + 2 / 9);
        const series = (((2 / 19) * z + 2 / 17) * (zz * zz) + high) * (zz * zz) + low;
        f64[index] = (isSubnormal ? exponent - 54 : exponent) * Math.LN2 + s * series;
      }
    },
  };
}

function addSums(
  f64: Float64Array,
  i32: Int32Array,
  index: number,
  count: number,
  weight: number,
  sum: number,
  sumOfSquares: number,
  min: number,
  max: number,
): void {
  i32[2 * index] += count;
  f64[index + 1] += weight;
  f64[index + 2] += sum;
  f64[index + 3] += sumOfSquares;
  if (-min > f64[index + 4]) f64[index + 4] = -min;
  if (max > f64[index + 5]) f64[index + 5] = max;
}
