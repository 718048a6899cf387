// The mixture kernels, in AssemblyScript. ../gaussians/interface.ts documents them.
import {
  BEST,
  EXP_LN2,
  EXP_LOG2E,
  EXP_MIN_ARGUMENT,
  EXP_ROUNDER,
  EXP_SERIES,
  LANE_BYTES,
  TOTALS,
  WEIGHTS,
} from "../gaussians/layout";
import { addProduct } from "./gaussians/arithmetic";
import { k, scores } from "./gaussians/offsets";

export { accumulateMoments } from "./gaussians/accumulate";
export { configureBuffers } from "./gaussians/offsets";
export { computeScores } from "./gaussians/score";

export function scaleColumn(
  rowCount: usize,
  lane: usize,
  origin: f64,
  factor: f64,
  maxCoordinate: f64,
): void {
  const origins = f64x2.splat(origin);
  const factors = f64x2.splat(factor);
  const low = f64x2.splat(-maxCoordinate);
  const high = f64x2.splat(maxCoordinate);
  for (let address: usize = 0; address < rowCount << 3; address += 16) {
    const x = v128.load(lane + address);
    v128.store(address, f64x2.add(v128.load(address, WEIGHTS), f64x2.sub(x, x)), WEIGHTS);
    v128.store(lane + address, f64x2.pmin(high, f64x2.pmax(low, f64x2.mul(f64x2.sub(x, origins), factors))));
  }
}

/** Two terms of the series: a + b r. */
function evaluateTermPair(index: usize, r: v128): v128 {
  return addProduct(
    v128.load64_splat(index << 4, EXP_SERIES),
    v128.load64_splat(index << 4, EXP_SERIES + 8),
    r,
  );
}

export function exponentiateScores(rowCount: usize): void {
  const minArgument = v128.load64_splat(EXP_MIN_ARGUMENT);
  const rounder = v128.load64_splat(EXP_ROUNDER);
  const bytes = rowCount << 3;
  memory.fill(TOTALS, 0, bytes + 8);
  for (let lane = scores, end = scores + k * LANE_BYTES; lane < end; lane += LANE_BYTES) {
    for (let address: usize = 0; address < bytes; address += 16) {
      const x = f64x2.pmax(minArgument, f64x2.sub(v128.load(lane + address), v128.load(address, BEST)));
      // e^x = 2^m e^r. Adding the rounding constant leaves the integer m in the low bits.
      const m = addProduct(rounder, x, v128.load64_splat(EXP_LOG2E));
      const r = f64x2.sub(x, f64x2.mul(f64x2.sub(m, rounder), v128.load64_splat(EXP_LN2)));
      const r2 = f64x2.mul(r, r);
      const tail = addProduct(
        evaluateTermPair(2, r),
        r2,
        addProduct(evaluateTermPair(3, r), r2, evaluateTermPair(4, r)),
      );
      const densityRatio = i64x2.add(
        addProduct(evaluateTermPair(0, r), r2, addProduct(evaluateTermPair(1, r), r2, tail)),
        i64x2.shl(m, 52),
      );
      v128.store(lane + address, densityRatio);
      v128.store(address, f64x2.add(v128.load(address, TOTALS), densityRatio), TOTALS);
    }
  }
}
