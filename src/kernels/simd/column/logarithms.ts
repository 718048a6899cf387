import { SCRATCH, SLOTS, VALUES } from "../../column/layout";
import { loadConstant } from "./lanes";

export function computeLogs(valueCount: i32): void {
  // Two short loops pipeline better than one long loop.
  reduceArguments(valueCount);
  const ln2 = loadConstant(Math.LN2);
  const c1 = loadConstant(2);
  const c3 = loadConstant(2.0 / 3);
  const c5 = loadConstant(2.0 / 5);
  const c7 = loadConstant(2.0 / 7);
  const c9 = loadConstant(2.0 / 9);
  const c11 = loadConstant(2.0 / 11);
  const c13 = loadConstant(2.0 / 13);
  const c15 = loadConstant(2.0 / 15);
  const c17 = loadConstant(2.0 / 17);
  const c19 = loadConstant(2.0 / 19);
  for (let address: usize = 0; address < (<usize>valueCount) << 3; address += 16) {
    const s = v128.load(address, SCRATCH);
    const exponent = f64x2.convert_low_i32x4_s(v128.load64_zero(address >> 1, SLOTS));
    const z = f64x2.mul(s, s);
    const zz = f64x2.mul(z, z);
    const low = multiplyAdd(zz, multiplyAdd(z, c7, c5), multiplyAdd(z, c3, c1));
    const high = multiplyAdd(zz, multiplyAdd(z, c15, c13), multiplyAdd(z, c11, c9));
    const z4 = f64x2.mul(zz, zz);
    const series = multiplyAdd(z4, multiplyAdd(z4, multiplyAdd(z, c19, c17), high), low);
    v128.store(address, multiplyAdd(exponent, ln2, f64x2.mul(s, series)), SCRATCH);
  }
}

/** With x = m * 2^exponent and m near 1, log x = exponent * log 2 + 2 atanh(s), where s = (m - 1) / (m + 1). */
function reduceArguments(valueCount: i32): void {
  const minNormal = loadConstant(2.2250738585072014e-308);
  const rootHalf = loadConstant(reinterpret<f64>(0x3fe6a09e00000000));
  const exponentBits = loadConstant(-Infinity);
  const one = loadConstant(1);
  const subnormalShift = loadConstant(reinterpret<f64>((<i64>54) << 52));
  for (let address: usize = 0; address < (<usize>valueCount) << 3; address += 16) {
    const x = v128.load(address, VALUES);
    const shift = v128.and(f64x2.lt(x, minNormal), subnormalShift);
    const normal = f64x2.mul(x, i64x2.add(one, shift));
    const high = v128.and(i64x2.sub(normal, rootHalf), exponentBits);
    const m = i64x2.sub(normal, high);
    const words = i32x4.sub(i32x4.shr_s(high, 20), i32x4.shr_s(shift, 20));
    v128.store64_lane(address >> 1, v128.shuffle<i32>(words, words, 1, 3, 1, 3), 0, SLOTS);
    v128.store(address, f64x2.div(f64x2.sub(m, one), f64x2.add(m, one)), SCRATCH);
  }
}

function multiplyAdd(x: v128, factor: v128, coefficient: v128): v128 {
  return f64x2.add(f64x2.mul(factor, x), coefficient);
}
