// Scalar fallback of ../simd/screening.ts. It sums in f64, so it may differ on pairs within rounding of a threshold.
import type { Heap } from "../runtime.ts";
import type { ScreeningKernels } from "./interface.ts";
import { GROUP_ROWS, PAIR_SHIFT, QUERY_WORDS } from "./layout.ts";

export function createScalarScreeningKernels(heap: Heap): ScreeningKernels {
  return {
    screenPairs(coordinates, queries, queryCount, tile, labels, rowCount, columnCount, output): number {
      const { f32, i32 } = heap;
      let pairCount = 0;
      for (let firstRow = 0; firstRow < rowCount; firstRow += GROUP_ROWS) {
        const group = (tile >> 2) + firstRow * (columnCount + 1);
        for (let query = 0; query < queryCount; query++) {
          const record = (queries >> 2) + query * QUERY_WORDS;
          const index = i32[record];
          const point = (coordinates >> 2) + index * columnCount;
          for (let lane = 0; lane < GROUP_ROWS; lane++) {
            if (i32[(labels >> 2) + firstRow + lane] === i32[record + 2]) continue;
            let product = 0;
            for (let column = 0; column < columnCount; column++)
              product += f32[group + (column + 1) * GROUP_ROWS + lane] * f32[point + column];
            if (f32[group + lane] - 2 * product >= f32[record + 1]) continue;
            i32[(output >> 2) + pairCount++] = (index << PAIR_SHIFT) + firstRow + lane;
          }
        }
      }
      return pairCount;
    },
  };
}
