// The EM kernel, in AssemblyScript. ../em/interface.ts documents it.
import {
  BLOCK_BYTES,
  BLOCK_PAIRS,
  COMPONENT_BYTES,
  MAX_SQUARE,
  MAX_Z,
  MIN_LOG_DENSITY_RATIO,
  PAIR_BYTES,
  SQUARE_SUM,
  WEIGHT_SUM,
  Z_SUM,
} from "../em/layout";

// Offsets in a table of constants. V8 rematerializes a vector literal at each use, which is slower than a load.
const EXP_SERIES = 0;
const LOG_SERIES = 192;
const LOG2_E = 384;
const LN_2 = 400;
const ROUNDING_BIAS = 416;
const MIN_EXPONENT = 432;

function writeConstants(table: usize): void {
  let factorial = 1.0;
  for (let n: usize = 0; n < 12; n++, factorial *= <f64>n) {
    v128.store(table + (n << 4), f64x2.splat(1 / factorial), EXP_SERIES);
    v128.store(table + (n << 4), f64x2.splat(8 / <f64>(2 * n + 1)), LOG_SERIES);
  }
  v128.store(table, f64x2.splat(Math.LOG2E), LOG2_E);
  v128.store(table, f64x2.splat(Math.LN2), LN_2);
  v128.store(table, f64x2.splat(6755399441055744.0), ROUNDING_BIAS);
  v128.store(table, f64x2.splat(MIN_LOG_DENSITY_RATIO), MIN_EXPONENT);
}

function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

/** The polynomial with the 12 coefficients at `series`, by Estrin's scheme. */
function evaluateSeries(x: v128, series: usize): v128 {
  const x2 = f64x2.mul(x, x);
  const x4 = f64x2.mul(x2, x2);
  const low = multiplyAdd(
    multiplyAdd(x, v128.load(series, 48), v128.load(series, 32)),
    x2,
    multiplyAdd(x, v128.load(series, 16), v128.load(series, 0)),
  );
  const middle = multiplyAdd(
    multiplyAdd(x, v128.load(series, 112), v128.load(series, 96)),
    x2,
    multiplyAdd(x, v128.load(series, 80), v128.load(series, 64)),
  );
  const high = multiplyAdd(
    multiplyAdd(x, v128.load(series, 176), v128.load(series, 160)),
    x2,
    multiplyAdd(x, v128.load(series, 144), v128.load(series, 128)),
  );
  return multiplyAdd(multiplyAdd(high, x4, middle), x4, low);
}

/** e^x for x <= 0, as 2^n e^f. */
function computeExp(x: v128, table: usize): v128 {
  const minExponent = v128.load(table, MIN_EXPONENT);
  const clamped = f64x2.pmax(x, minExponent);
  // Adding 1.5 * 2^52 rounds, and leaves n in the low bits.
  const bias = v128.load(table, ROUNDING_BIAS);
  const shifted = multiplyAdd(clamped, v128.load(table, LOG2_E), bias);
  const f = f64x2.sub(clamped, f64x2.mul(f64x2.sub(shifted, bias), v128.load(table, LN_2)));
  const power = i64x2.add(inline.always(evaluateSeries(f, table + EXP_SERIES)), i64x2.shl(shifted, 52));
  return v128.and(power, f64x2.gt(x, minExponent));
}

/** log x for x from 1 to about 100, as 8 atanh((r - 1) / (r + 1)) with r the fourth root. */
function computeLog(x: v128, table: usize): v128 {
  const root = f64x2.sqrt(f64x2.sqrt(x));
  const s = f64x2.div(f64x2.sub(root, f64x2.splat(1)), f64x2.add(root, f64x2.splat(1)));
  return f64x2.mul(s, inline.always(evaluateSeries(f64x2.mul(s, s), table + LOG_SERIES)));
}

/** The squared z of a pair of cells, including their own variance. */
function computeSquare(pair: usize, z: v128, precision: v128, maxSquare: v128): v128 {
  const s = f64x2.mul(v128.load(pair, 16), precision);
  return f64x2.pmin(multiplyAdd(z, z, f64x2.mul(s, s)), maxSquare);
}

/** Each loop runs over a block of pairs, whose iterations are independent and so overlap in the CPU. */
export function runEStep(k: i32, start: usize, end: usize): f64 {
  const last = <usize>k * COMPONENT_BYTES;
  const table = end;
  writeConstants(table);
  const maxima = table + BLOCK_BYTES;
  const totals = maxima + BLOCK_BYTES;
  const firstDensities = totals + BLOCK_BYTES;
  const maxSquare = f64x2.splat(MAX_SQUARE);
  let sum = f64x2.splat(0);
  for (let block = start; block < end; block += BLOCK_PAIRS * PAIR_BYTES) {
    const size = min<usize>(((end - block) / PAIR_BYTES) << 4, BLOCK_BYTES);
    for (let offset: usize = 0; offset < size; offset += 16) {
      v128.store(maxima + offset, f64x2.splat(-Infinity));
      v128.store(totals + offset, f64x2.splat(0));
    }
    for (
      let component: usize = 0, densities = firstDensities;
      component < last;
      component += COMPONENT_BYTES, densities += BLOCK_BYTES
    ) {
      const mean = v128.load64_splat(component);
      const precision = v128.load64_splat(component, 8);
      const logNormalizer = v128.load64_splat(component, 16);
      for (let offset: usize = 0, pair = block; offset < size; offset += 16, pair += PAIR_BYTES) {
        const z = f64x2.mul(f64x2.sub(v128.load(pair), mean), precision);
        const square = inline.always(computeSquare(pair, z, precision, maxSquare));
        const logDensity = multiplyAdd(square, f64x2.splat(-0.5), logNormalizer);
        v128.store(densities + offset, logDensity);
        v128.store(maxima + offset, f64x2.pmax(v128.load(maxima + offset), logDensity));
      }
    }
    for (
      let densities = firstDensities;
      densities < firstDensities + <usize>k * BLOCK_BYTES;
      densities += BLOCK_BYTES
    ) {
      for (let offset: usize = 0; offset < size; offset += 16) {
        const density = inline.always(
          computeExp(f64x2.sub(v128.load(densities + offset), v128.load(maxima + offset)), table),
        );
        v128.store(densities + offset, density);
        v128.store(totals + offset, f64x2.add(v128.load(totals + offset), density));
      }
    }
    // Each total is replaced by the factor that converts densities to weighted responsibilities.
    for (let offset: usize = 0, pair = block; offset < size; offset += 16, pair += PAIR_BYTES) {
      const weight = v128.load(pair, 32);
      const total = v128.load(totals + offset);
      v128.store(totals + offset, f64x2.div(weight, total));
      sum = multiplyAdd(
        weight,
        f64x2.add(v128.load(maxima + offset), inline.always(computeLog(total, table))),
        sum,
      );
    }
    for (
      let component: usize = 0, densities = firstDensities;
      component < last;
      component += COMPONENT_BYTES, densities += BLOCK_BYTES
    ) {
      const mean = v128.load64_splat(component);
      const precision = v128.load64_splat(component, 8);
      let weightSum = v128.load(component, WEIGHT_SUM);
      let zSum = v128.load(component, Z_SUM);
      let squareSum = v128.load(component, SQUARE_SUM);
      for (let offset: usize = 0, pair = block; offset < size; offset += 16, pair += PAIR_BYTES) {
        const z = f64x2.mul(f64x2.sub(v128.load(pair), mean), precision);
        const responsibility = f64x2.mul(v128.load(densities + offset), v128.load(totals + offset));
        weightSum = f64x2.add(responsibility, weightSum);
        zSum = multiplyAdd(
          responsibility,
          f64x2.pmax(f64x2.pmin(z, f64x2.splat(MAX_Z)), f64x2.splat(-MAX_Z)),
          zSum,
        );
        squareSum = multiplyAdd(
          responsibility,
          inline.always(computeSquare(pair, z, precision, maxSquare)),
          squareSum,
        );
      }
      v128.store(component, weightSum, WEIGHT_SUM);
      v128.store(component, zSum, Z_SUM);
      v128.store(component, squareSum, SQUARE_SUM);
    }
  }
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}
