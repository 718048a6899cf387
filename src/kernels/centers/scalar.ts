// The scalar fallback of ../simd/centers.ts. It does the same arithmetic in the same order, so results agree bit for bit.
import type { Heap } from "../runtime.ts";
import type { CentersKernels } from "./interface.ts";
import { MAX_COORDINATE, MAX_GAP, MOMENT_SLOTS, SUMS_HEADER_LENGTH } from "./layout.ts";

export function createScalarCentersKernels(heap: Heap): CentersKernels {
  return {
    interleaveColumns(rowCount, stride, columns, pitch, scaling, rows): void {
      const { f64 } = heap;
      for (let j = 0; j < stride; j++) {
        const origin = f64[(scaling >> 3) + j];
        const factor = f64[(scaling >> 3) + stride + j];
        const column = (columns + j * pitch) >> 3;
        for (let i = 0; i < rowCount; i++) {
          const x = f64[column + i];
          const z = (x - origin) * factor + (x - x);
          f64[(rows >> 3) + i * stride + j] =
            z < -MAX_COORDINATE ? -MAX_COORDINATE : z > MAX_COORDINATE ? MAX_COORDINATE : z;
        }
      }
    },

    // Without SIMD, f32 is no faster than f64.
    packRows(): void {},
    packCenters(): void {},

    assignNearest(rowCount, k, featureCount, rows, _tiles, centers, _groups, labels, gaps): void {
      const { f64, f32, i32 } = heap;
      const stride = (featureCount + 1) & ~1;
      for (let i = 0, row = rows >> 3; i < rowCount; i++, row += stride) {
        let smallest = Number.POSITIVE_INFINITY;
        let secondSmallest = Number.POSITIVE_INFINITY;
        let best = -1;
        for (let c = 0, center = centers >> 3; c < k; c++, center += stride) {
          let distance = 0;
          for (let j = 0; j < stride; j += 2) {
            const a = f64[row + j] - f64[center + j];
            const b = f64[row + j + 1] - f64[center + j + 1];
            distance = distance + a * a + b * b;
          }
          if (distance < smallest) {
            secondSmallest = smallest;
            smallest = distance;
            best = c;
          } else if (distance < secondSmallest) secondSmallest = distance;
        }
        i32[(labels >> 2) + i] = best;
        f32[(gaps >> 2) + i] = Math.min(
          Math.sqrt(secondSmallest) * (1 - 1e-9) - Math.sqrt(smallest),
          MAX_GAP,
        );
      }
    },

    accumulateSums(
      rowCount,
      stride,
      rows,
      weights,
      labels,
      centers,
      sums,
      distances,
      outlierThreshold,
    ): number {
      const { f64, i32 } = heap;
      let outlierSS = 0;
      for (let i = 0, row = rows >> 3; i < rowCount; i++, row += stride) {
        const label = i32[(labels >> 2) + i];
        if (label < 0) continue;
        const center = (centers >> 3) + label * stride;
        const output = (sums >> 3) + label * (stride + SUMS_HEADER_LENGTH);
        const weight = f64[(weights >> 3) + i];
        for (let j = 0; j < stride; j++)
          f64[output + SUMS_HEADER_LENGTH + j] += (f64[row + j] - f64[center + j]) * weight;
        const distance = computeLanewiseDistance(f64, row, center, stride);
        f64[output] += weight;
        f64[output + 1] += distance * weight;
        f64[(distances >> 3) + i] = distance;
        if (distance > outlierThreshold) outlierSS += distance * weight;
      }
      return outlierSS;
    },

    updateMinDistances(rowCount, stride, rows, weights, point, previous, output): number {
      const { f64 } = heap;
      let even = 0;
      let odd = 0;
      for (let i = 0, row = rows >> 3; i < rowCount; i++, row += stride) {
        const smallest = Math.min(
          f64[(previous >> 3) + i],
          computeLanewiseDistance(f64, row, point >> 3, stride),
        );
        f64[(output >> 3) + i] = smallest;
        if (i & 1) odd += smallest * f64[(weights >> 3) + i];
        else even += smallest * f64[(weights >> 3) + i];
      }
      return even + odd;
    },

    assignWithinPairs(rowCount, stride, rows, labels, centers): void {
      const { f64, i32 } = heap;
      for (let i = 0, row = rows >> 3; i < rowCount; i++, row += stride) {
        const label = i32[(labels >> 2) + i] & ~1;
        const pair = (centers >> 3) + label * stride;
        let difference = 0;
        for (let lane = 0; lane < 2; lane++) {
          let sum = 0;
          for (let j = lane; j < stride; j += 2) {
            const a = f64[row + j] - f64[pair + j];
            const b = f64[row + j] - f64[pair + stride + j];
            sum += a * a - b * b;
          }
          difference += sum;
        }
        i32[(labels >> 2) + i] = label + (difference > 0 ? 1 : 0);
      }
    },

    accumulateMoments(rowCount, columns, pitch, weights, labels, firstScale, secondScale, output): void {
      const { f64, i32 } = heap;
      for (let i = 0; i < rowCount; i++) {
        const label = i32[(labels >> 2) + i];
        if (label < 0) continue;
        const index = (output >> 3) + label * MOMENT_SLOTS;
        const weight = f64[(weights >> 3) + i];
        f64[index + 2]++;
        f64[index + 3] += weight;
        for (let lane = 0; lane < 2 && weight > 0; lane++) {
          const x = f64[((columns + lane * pitch) >> 3) + i];
          const offset = (x * 0.5 - f64[index + lane]) * (lane === 0 ? firstScale : secondScale);
          f64[index + 4 + lane] += offset * weight;
          f64[index + 6 + lane] += offset * weight * offset;
        }
      }
    },

    accumulateCrossProducts(rowCount, stride, rows, weights, output): void {
      const { f64 } = heap;
      for (let i = 0; i < stride; i++) {
        for (let j = 0; j <= i; j++) {
          let sum = 0;
          for (let r = 0, row = rows >> 3; r < rowCount; r++, row += stride) {
            sum += f64[row + j] * f64[(weights >> 3) + r] * f64[row + i];
          }
          f64[(output >> 3) + i * stride + j] += sum;
        }
      }
    },
  };
}

function computeLanewiseDistance(f64: Float64Array, first: number, second: number, stride: number): number {
  let even = 0;
  let odd = 0;
  for (let j = 0; j < stride; j += 2) {
    const a = f64[first + j] - f64[second + j];
    const b = f64[first + j + 1] - f64[second + j + 1];
    even += a * a;
    odd += b * b;
  }
  return even + odd;
}
