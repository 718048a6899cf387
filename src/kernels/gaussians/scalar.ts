// The scalar fallback of ../simd/gaussians.ts. It uses the same order of operations, so results are bit-identical.
import type { Heap } from "../runtime.ts";
import type { GaussianKernels } from "./interface.ts";
import {
  BEST,
  EXP_MIN_ARGUMENT,
  EXP_ROUNDER,
  EXP_SERIES,
  LABELS,
  LANE_BYTES,
  MEMBERS,
  MIN_DENSITY_RATIO,
  RESPONSIBILITIES,
  TOTALS,
  VALUES,
  WEIGHTS,
} from "./layout.ts";

const LANE_STRIDE = LANE_BYTES >> 3;

/** The arguments of `configureBuffers`, with addresses as f64 indices. */
interface BufferOffsets {
  featureCount: number;
  k: number;
  isDense: boolean;
  hasDenseMoments: boolean;
  scores: number;
  scratch: number;
  components: number;
  moments: number;
}

/** The number of values in a record of parameters or moments. */
export function getRecordLength(featureCount: number, isDense: boolean): number {
  return 1 + featureCount + (isDense ? (featureCount * (featureCount + 1)) / 2 : featureCount);
}

export function createScalarGaussianKernels(heap: Heap): GaussianKernels {
  const negativePowersOfTwo = new Float64Array(1023).map((_, power) => 2 ** -power);
  let offsets: BufferOffsets;
  return {
    configureBuffers(featureCount, k, isDense, hasDenseMoments, ...addresses): void {
      const [scores, scratch, components, moments] = addresses.map((address) => address >> 3);
      offsets = { featureCount, k, isDense, hasDenseMoments, scores, scratch, components, moments };
    },
    scaleColumn(rowCount, lane, origin, factor, maxCoordinate): void {
      const { f64 } = heap;
      for (let row = 0, position = lane >> 3; row < rowCount; row++, position++) {
        const z = (f64[position] - origin) * factor;
        f64[(WEIGHTS >> 3) + row] += f64[position] - f64[position];
        f64[position] = z > -maxCoordinate ? Math.min(z, maxCoordinate) : -maxCoordinate;
      }
    },
    computeScores: (rowCount) => scoreRows(heap, offsets, rowCount),
    exponentiateScores: (rowCount) => exponentiateRows(heap, offsets, rowCount, negativePowersOfTwo),
    accumulateMoments: (rowCount) => accumulateRows(heap, offsets, rowCount),
  };
}

function scoreRows({ f64, i32 }: Heap, offsets: BufferOffsets, rowCount: number): void {
  const { featureCount, k, isDense, scores, scratch, components } = offsets;
  const record = getRecordLength(featureCount, isDense);
  for (let row = 0; row < rowCount; row++) {
    let best = Number.NEGATIVE_INFINITY;
    let label = 0;
    for (let j = 0, position = components; j < k; j++, position += record) {
      let entry = position + 1 + featureCount;
      let squares = 0;
      for (let i = 0; i < featureCount; i++) {
        const offset = f64[(VALUES >> 3) + i * LANE_STRIDE + row] - f64[position + 1 + i];
        let y = 0;
        if (isDense) for (let l = 0; l < i; l++) y += f64[entry++] * f64[scratch + l];
        y += f64[entry++] * offset;
        f64[scratch + i] = offset;
        squares += y * y;
      }
      const value = f64[position] - 0.5 * squares;
      f64[scores + j * LANE_STRIDE + row] = value;
      if (value > best) {
        best = value;
        label = j;
      }
    }
    f64[(BEST >> 3) + row] = best;
    i32[(LABELS >> 2) + row] = label;
  }
}

function exponentiateRows(
  { f64 }: Heap,
  { k, scores }: BufferOffsets,
  rowCount: number,
  negativePowersOfTwo: Float64Array,
): void {
  const minArgument = f64[EXP_MIN_ARGUMENT >> 3];
  const rounder = f64[EXP_ROUNDER >> 3];
  const c = EXP_SERIES >> 3;
  for (let row = 0; row < rowCount; row++) {
    let total = 0;
    for (let j = 0, position = scores + row; j < k; j++, position += LANE_STRIDE) {
      const gap = f64[position] - f64[(BEST >> 3) + row];
      const x = Number.isNaN(gap) ? minArgument : Math.max(gap, minArgument);
      const m = rounder + x * Math.LOG2E - rounder;
      const r = x - m * Math.LN2;
      const r2 = r * r;
      const tail =
        f64[c + 4] + f64[c + 5] * r + r2 * (f64[c + 6] + f64[c + 7] * r + r2 * (f64[c + 8] + f64[c + 9] * r));
      f64[position] =
        (f64[c] + f64[c + 1] * r + r2 * (f64[c + 2] + f64[c + 3] * r + r2 * tail)) *
        negativePowersOfTwo[-m | 0];
      total += f64[position];
    }
    f64[(TOTALS >> 3) + row] = total;
  }
}

function accumulateRows({ f64, i32 }: Heap, offsets: BufferOffsets, rowCount: number): void {
  const { featureCount, k, isDense, hasDenseMoments, scores, scratch, components, moments } = offsets;
  const record = getRecordLength(featureCount, isDense);
  const weightedOffsets = scratch + featureCount * LANE_STRIDE;
  for (let j = 0; j < k; j++) {
    let count = 0;
    for (let row = 0; row < rowCount; row++) {
      const densityRatio = f64[scores + j * LANE_STRIDE + row];
      if (!(densityRatio > MIN_DENSITY_RATIO)) continue;
      i32[(MEMBERS >> 2) + count] = row;
      f64[(RESPONSIBILITIES >> 3) + count++] =
        (densityRatio * f64[(WEIGHTS >> 3) + row]) / f64[(TOTALS >> 3) + row];
    }
    const out = moments + j * getRecordLength(featureCount, hasDenseMoments);
    f64[out] += sumLane(f64, RESPONSIBILITIES >> 3, count);
    for (let i = 0, entry = out + 1 + featureCount; i < featureCount && count > 0; i++) {
      const mean = f64[components + j * record + 1 + i];
      for (let t = 0; t < count; t++) {
        const offset = f64[(VALUES >> 3) + i * LANE_STRIDE + i32[(MEMBERS >> 2) + t]] - mean;
        f64[scratch + i * LANE_STRIDE + t] = offset;
        f64[weightedOffsets + t] = offset * f64[(RESPONSIBILITIES >> 3) + t];
      }
      f64[out + 1 + i] += sumLane(f64, weightedOffsets, count);
      for (let l = hasDenseMoments ? 0 : i; l <= i; l++)
        f64[entry++] += computeLaneProduct(f64, weightedOffsets, scratch + l * LANE_STRIDE, count);
    }
  }
}

function sumLane(f64: Float64Array, position: number, count: number): number {
  let even = 0;
  let odd = 0;
  for (let t = 0; t < count; t += 2) {
    even += f64[position + t];
    if (t + 1 < count) odd += f64[position + t + 1];
  }
  return even + odd;
}

function computeLaneProduct(f64: Float64Array, a: number, b: number, count: number): number {
  let even = 0;
  let odd = 0;
  for (let t = 0; t < count; t += 2) {
    even += f64[a + t] * f64[b + t];
    if (t + 1 < count) odd += f64[a + t + 1] * f64[b + t + 1];
  }
  return even + odd;
}
