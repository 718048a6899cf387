// The scalar fallback of ../simd/em.ts. It performs the same operations in the same order, so results are
// bit-identical.
import type { Heap } from "../runtime.ts";
import type { EmKernels } from "./interface.ts";
import {
  COMPONENT_BYTES,
  DENSITY,
  MAX_SQUARE,
  MAX_Z,
  MIN_LOG_DENSITY_RATIO,
  PAIR_BYTES,
  SQUARE,
  SQUARE_SUM,
  WEIGHT_SUM,
  Z,
  Z_SUM,
} from "./layout.ts";

export function createScalarEmKernels(heap: Heap): EmKernels {
  const negativePowersOfTwo = new Float64Array(64).map((_, n) => 2 ** -n);
  return {
    runEStep: (k, start, end) =>
      runEStepOnLane(heap.f64, negativePowersOfTwo, k, start, end, 0) +
      runEStepOnLane(heap.f64, negativePowersOfTwo, k, start, end, 1),
  };
}

function runEStepOnLane(
  f64: Float64Array,
  negativePowersOfTwo: Float64Array,
  k: number,
  start: number,
  end: number,
  lane: number,
): number {
  const stride = COMPONENT_BYTES >> 3;
  const last = k * stride;
  let sum = 0;
  for (let cell = (start >> 3) + lane; cell < end >> 3; cell += PAIR_BYTES >> 3) {
    let maxLogDensity = Number.NEGATIVE_INFINITY;
    for (let component = 0; component < last; component += stride) {
      const z = (f64[cell] - f64[component]) * f64[component + 1];
      const s = f64[cell + 2] * f64[component + 1];
      const square = Math.min(z * z + s * s, MAX_SQUARE);
      const logDensity = square * -0.5 + f64[component + 2];
      f64[component + (Z >> 3)] = Math.max(Math.min(z, MAX_Z), -MAX_Z);
      f64[component + (SQUARE >> 3)] = square;
      f64[component + (DENSITY >> 3)] = logDensity;
      if (logDensity > maxLogDensity) maxLogDensity = logDensity;
    }
    let total = 0;
    for (let component = DENSITY >> 3; component < last; component += stride) {
      f64[component] = computeExp(f64[component] - maxLogDensity, negativePowersOfTwo);
      total += f64[component];
    }
    const normalizer = f64[cell + 4] / total;
    for (let component = 0; component < last; component += stride) {
      const responsibility = f64[component + (DENSITY >> 3)] * normalizer;
      f64[component + lane + (WEIGHT_SUM >> 3)] += responsibility;
      f64[component + lane + (Z_SUM >> 3)] += responsibility * f64[component + (Z >> 3)];
      f64[component + lane + (SQUARE_SUM >> 3)] += responsibility * f64[component + (SQUARE >> 3)];
    }
    sum += f64[cell + 4] * (maxLogDensity + computeLog(total));
  }
  return sum;
}

function computeExp(x: number, negativePowersOfTwo: Float64Array): number {
  if (!(x > MIN_LOG_DENSITY_RATIO)) return 0;
  const n = x * Math.LOG2E + 6755399441055744 - 6755399441055744;
  const f = x - n * Math.LN2;
  const f2 = f * f;
  const f4 = f2 * f2;
  const low = (f * (1 / 6) + 0.5) * f2 + (f + 1);
  const middle = (f * (1 / 5040) + 1 / 720) * f2 + (f * (1 / 120) + 1 / 24);
  const high = (f * (1 / 39916800) + 1 / 3628800) * f2 + (f * (1 / 362880) + 1 / 40320);
  return ((high * f4 + middle) * f4 + low) * negativePowersOfTwo[-n | 0];
}

function computeLog(x: number): number {
  const root = Math.sqrt(Math.sqrt(x));
  const s = (root - 1) / (root + 1);
  const s2 = s * s;
  const s4 = s2 * s2;
  const s8 = s4 * s4;
  const low = (s2 * (8 / 7) + 8 / 5) * s4 + (s2 * (8 / 3) + 8);
  const middle = (s2 * (8 / 15) + 8 / 13) * s4 + (s2 * (8 / 11) + 8 / 9);
  const high = (s2 * (8 / 23) + 8 / 21) * s4 + (s2 * (8 / 19) + 8 / 17);
  return s * ((high * s8 + middle) * s8 + low);
}
