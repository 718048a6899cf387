// Scalar fallback of ../simd/distances.ts. The membership and offset sums agree to about 13 digits, the rest exactly.
import type { Heap } from "../runtime.ts";
import type { DistanceKernels } from "./interface.ts";

export function createScalarDistanceKernels(heap: Heap): DistanceKernels {
  return {
    computeSquaredDistances(tile, rowCount, columnCount, point, step, output): void {
      const { f64 } = heap;
      const target = output >> 3;
      f64.fill(0, target, target + rowCount);
      for (let column = 0; column < columnCount; column++) {
        const source = (tile >> 3) + column * rowCount;
        const coordinate = f64[(point + column * step) >> 3];
        for (let i = 0; i < rowCount; i++) {
          const difference = f64[source + i] - coordinate;
          f64[target + i] += difference * difference;
        }
      }
    },

    accumulateRoots(source, count, sums): number {
      const { f64 } = heap;
      let total = 0;
      for (let lane = 0; lane < 2; lane++) {
        let sum = 0;
        for (let i = lane; i < count; i += 2) {
          const root = Math.sqrt(f64[(source >> 3) + i]);
          f64[(sums >> 3) + i] += root;
          sum += root;
        }
        total += sum;
      }
      return total;
    },

    computeMemberships(source, rowCount, k, fuzziness, weights): number {
      const { f64 } = heap;
      const power = 1 / (fuzziness - 1);
      let objective = 0;
      for (let row = 0; row < rowCount; row++) {
        const start = (source >> 3) + row;
        const end = start + k * rowCount;
        let minimum = f64[start];
        for (let offset = start; offset < end; offset += rowCount) minimum = Math.min(minimum, f64[offset]);
        let total = 0;
        for (let offset = start; offset < end; offset += rowCount) {
          const ratio = (minimum + 1e-300) / (f64[offset] + 1e-300);
          const membership = power === 1 ? ratio : ratio ** power;
          total += membership;
          f64[offset] = membership * ratio;
        }
        const factor = f64[(weights >> 3) + row] / Math.min(total ** fuzziness, 2 ** 996);
        for (let offset = start; offset < end; offset += rowCount) f64[offset] *= factor;
        objective += minimum * total * factor;
      }
      return objective;
    },

    accumulateOffsets(tile, rowCount, columnCount, point, weights, output): void {
      const { f64 } = heap;
      for (let column = 0; column < columnCount; column++) {
        const source = (tile >> 3) + column * rowCount;
        const coordinate = f64[(point >> 3) + column];
        let sum = 0;
        for (let i = 0; i < rowCount; i++) sum += (f64[source + i] - coordinate) * f64[(weights >> 3) + i];
        f64[(output >> 3) + column] += sum;
      }
    },
  };
}
