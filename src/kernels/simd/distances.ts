// The distance kernels, in AssemblyScript. ../distances/interface.ts documents them.

function addSquare(sum: v128, values: v128, coordinate: v128): v128 {
  const difference = f64x2.sub(values, coordinate);
  return f64x2.add(sum, f64x2.mul(difference, difference));
}

function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

export function computeSquaredDistances(
  tile: usize,
  rowCount: i32,
  columnCount: i32,
  point: usize,
  step: usize,
  output: usize,
): void {
  const stride = (<usize>rowCount) << 3;
  for (let offset: usize = 0; offset < stride; offset += 64) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (
      let remaining = columnCount, source = tile + offset, next = point;
      remaining > 0;
      remaining--, source += stride, next += step
    ) {
      const coordinate = v128.load64_splat(next);
      a = addSquare(a, v128.load(source), coordinate);
      b = addSquare(b, v128.load(source, 16), coordinate);
      c = addSquare(c, v128.load(source, 32), coordinate);
      d = addSquare(d, v128.load(source, 48), coordinate);
    }
    v128.store(output + offset, a);
    v128.store(output + offset, b, 16);
    v128.store(output + offset, c, 32);
    v128.store(output + offset, d, 48);
  }
}

export function accumulateRoots(source: usize, count: i32, sums: usize): f64 {
  if (count & 1) store<f64>(source + ((<usize>count) << 3), 0);
  let total = f64x2.splat(0);
  for (let offset: usize = 0; offset < (<usize>count) << 3; offset += 16) {
    const roots = f64x2.sqrt(v128.load(source + offset));
    v128.store(sums + offset, f64x2.add(v128.load(sums + offset), roots));
    total = f64x2.add(total, roots);
  }
  return sumLanes(total);
}

/** x^power for x >= 0, with a relative error of about 1e-13, as e^(power log x). Results are clamped to [1e-300, 1e300]. */
function approximatePower(x: v128, power: f64): v128 {
  // x = mantissa * 2^exponent, and log(mantissa) = 2 atanh(s).
  const one = f64x2.splat(1);
  const high = v128.and(i64x2.sub(x, i64x2.splat(0x3fe6a09e00000000)), i64x2.splat(-0x10000000000000));
  const mantissa = i64x2.sub(x, high);
  const exponent = f64x2.convert_low_i32x4_s(i32x4.shr_s(v128.shuffle<i32>(high, high, 1, 3, 1, 3), 20));
  const s = f64x2.div(f64x2.sub(mantissa, one), f64x2.add(mantissa, one));
  const z = f64x2.mul(s, s);
  const zz = f64x2.mul(z, z);
  const atanh = multiplyAdd(
    evaluateCubic(z, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15),
    f64x2.mul(zz, zz),
    evaluateCubic(z, 2, 2.0 / 3, 0.4, 2.0 / 7),
  );
  const log2 = multiplyAdd(f64x2.mul(s, atanh), f64x2.splat(Math.LOG2E), exponent);
  // The result is 2^n e^f. Adding 1.5 * 2^52 rounds, and leaves n in the low bits.
  const y = f64x2.pmin(f64x2.pmax(f64x2.mul(log2, f64x2.splat(power)), f64x2.splat(-996)), f64x2.splat(996));
  const shifted = f64x2.add(y, f64x2.splat(6755399441055744.0));
  const f = f64x2.mul(f64x2.sub(y, f64x2.nearest(y)), f64x2.splat(Math.LN2));
  const ff = f64x2.mul(f, f);
  const f4 = f64x2.mul(ff, ff);
  const last = evaluateCubic(f, 1.0 / 40320, 1.0 / 362880, 1.0 / 3628800, 1.0 / 39916800);
  const rest = multiplyAdd(last, f4, evaluateCubic(f, 1.0 / 24, 1.0 / 120, 1.0 / 720, 1.0 / 5040));
  const result = i64x2.add(
    multiplyAdd(rest, f4, evaluateCubic(f, 1, 1, 0.5, 1.0 / 6)),
    i64x2.shl(shifted, 52),
  );
  return v128.and(result, v128.and(f64x2.gt(y, f64x2.splat(-996)), f64x2.gt(x, f64x2.splat(0))));
}

function multiplyAdd(a: v128, b: v128, c: v128): v128 {
  return f64x2.add(f64x2.mul(a, b), c);
}

function evaluateCubic(x: v128, a: f64, b: f64, c: f64, d: f64): v128 {
  const low = multiplyAdd(x, f64x2.splat(b), f64x2.splat(a));
  return multiplyAdd(multiplyAdd(x, f64x2.splat(d), f64x2.splat(c)), f64x2.mul(x, x), low);
}

function computePower(x: v128, power: f64): v128 {
  if (power === 1) return x;
  if (power === 2) return f64x2.mul(x, x);
  return inline.always(approximatePower(x, power));
}

export function computeMemberships(
  source: usize,
  rowCount: i32,
  k: i32,
  fuzziness: f64,
  weights: usize,
): f64 {
  const stride = (<usize>rowCount) << 3;
  const tiny = f64x2.splat(1e-300);
  const power = 1 / (fuzziness - 1);
  let objective = f64x2.splat(0);
  for (let row: usize = 0; row < stride; row += 16) {
    const end = source + row + <usize>k * stride;
    let minimum = v128.load(source + row);
    for (let offset = source + row; offset < end; offset += stride)
      minimum = f64x2.pmin(minimum, v128.load(offset));
    let total = f64x2.splat(0);
    for (let offset = source + row; offset < end; offset += stride) {
      const ratio = f64x2.div(f64x2.add(minimum, tiny), f64x2.add(v128.load(offset), tiny));
      const membership = inline.always(computePower(ratio, power));
      total = f64x2.add(total, membership);
      v128.store(offset, f64x2.mul(membership, ratio));
    }
    const factor = f64x2.div(v128.load(weights + row), inline.always(computePower(total, fuzziness)));
    for (let offset = source + row; offset < end; offset += stride)
      v128.store(offset, f64x2.mul(v128.load(offset), factor));
    objective = multiplyAdd(f64x2.mul(minimum, total), factor, objective);
  }
  return sumLanes(objective);
}

export function accumulateOffsets(
  tile: usize,
  rowCount: i32,
  columnCount: i32,
  point: usize,
  weights: usize,
  output: usize,
): void {
  const stride = (<usize>rowCount) << 3;
  for (let column: usize = 0, source = tile; column < (<usize>columnCount) << 3; column += 8) {
    const coordinate = v128.load64_splat(point + column);
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let offset = weights; offset < weights + stride; offset += 64, source += 64) {
      a = multiplyAdd(f64x2.sub(v128.load(source), coordinate), v128.load(offset), a);
      b = multiplyAdd(f64x2.sub(v128.load(source, 16), coordinate), v128.load(offset, 16), b);
      c = multiplyAdd(f64x2.sub(v128.load(source, 32), coordinate), v128.load(offset, 32), c);
      d = multiplyAdd(f64x2.sub(v128.load(source, 48), coordinate), v128.load(offset, 48), d);
    }
    store<f64>(
      output + column,
      load<f64>(output + column) + sumLanes(f64x2.add(f64x2.add(a, b), f64x2.add(c, d))),
    );
  }
}
