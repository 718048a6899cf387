import { ZERO } from "../../column/layout";

/**
 * V8 rematerializes a vector literal in each loop iteration. A value that depends on a load stays in a
 * register.
 */
export function loadConstant(value: f64): v128 {
  return v128.or(f64x2.splat(value), v128.load64_splat(ZERO));
}

export function maskInRange(x: v128, low: v128, high: v128): v128 {
  return v128.and(f64x2.ge(x, low), f64x2.le(x, high));
}

/** The low halves of four 64-bit lanes. */
export function packLowHalves(first: v128, second: v128): v128 {
  return v128.shuffle<i32>(first, second, 0, 2, 4, 6);
}

export function zipFirstLanes(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 0, 2);
}

export function zipSecondLanes(a: v128, b: v128): v128 {
  return v128.shuffle<f64>(a, b, 1, 3);
}
