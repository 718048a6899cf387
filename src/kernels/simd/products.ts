// The matrix product kernels, in AssemblyScript. ../products/kernels.ts documents them.

function addProduct(sum: v128, a: v128, b: v128): v128 {
  return f64x2.add(sum, f64x2.mul(a, b));
}

export function multiplyPanels(
  first: usize,
  firstCount: i32,
  second: usize,
  secondCount: i32,
  depth: i32,
  output: usize,
): void {
  const panelBytes = (<usize>depth) << 5;
  const rowBytes = (<usize>secondCount) << 3;
  for (let i = 0; i < firstCount; i += 4, first += panelBytes, output += rowBytes << 2) {
    let right = second;
    for (let target = output; target < output + rowBytes; target += 32) {
      let a0 = f64x2.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      for (let left = first, end = first + panelBytes; left < end; left += 32, right += 32) {
        const low = v128.load(right);
        const high = v128.load(right, 16);
        let factor = v128.load64_splat(left);
        a0 = addProduct(a0, factor, low);
        a1 = addProduct(a1, factor, high);
        factor = v128.load64_splat(left, 8);
        b0 = addProduct(b0, factor, low);
        b1 = addProduct(b1, factor, high);
        factor = v128.load64_splat(left, 16);
        c0 = addProduct(c0, factor, low);
        c1 = addProduct(c1, factor, high);
        factor = v128.load64_splat(left, 24);
        d0 = addProduct(d0, factor, low);
        d1 = addProduct(d1, factor, high);
      }
      v128.store(target, a0);
      v128.store(target, a1, 16);
      v128.store(target + rowBytes, b0);
      v128.store(target + rowBytes, b1, 16);
      v128.store(target + 2 * rowBytes, c0);
      v128.store(target + 2 * rowBytes, c1, 16);
      v128.store(target + 3 * rowBytes, d0);
      v128.store(target + 3 * rowBytes, d1, 16);
    }
  }
}

function addProduct32(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

/** The distances from one row to 4 others, or 0 where inaccurate. Counts the accurate ones at address 0. */
function finishDistances(products: v128, norms: v128, tolerance: v128): v128 {
  const squares = f32x4.sub(norms, f32x4.add(products, products));
  const isAccurate = f32x4.gt(squares, f32x4.mul(norms, tolerance));
  v128.store(0, i32x4.sub(v128.load(0), isAccurate));
  return f32x4.sqrt(v128.and(squares, isAccurate));
}

function finishRow(
  low: v128,
  high: v128,
  norm: usize,
  sum: usize,
  norms: usize,
  sums: usize,
  tolerance: v128,
): void {
  const own = v128.load32_splat(norm);
  low = inline.always(finishDistances(low, f32x4.add(own, v128.load(norms)), tolerance));
  high = inline.always(finishDistances(high, f32x4.add(own, v128.load(norms, 16)), tolerance));
  v128.store(sums, f32x4.add(v128.load(sums), low));
  v128.store(sums, f32x4.add(v128.load(sums, 16), high), 16);
  v128.store(sum, f32x4.add(v128.load(sum), f32x4.add(low, high)));
}

export function sumDistances(
  first: usize,
  firstCount: i32,
  second: usize,
  secondCount: i32,
  depth: i32,
  minRatio: f32,
  firstSums: usize,
  secondSums: usize,
): i32 {
  const valueBytes = (<usize>depth) << 5;
  v128.store(0, i32x4.splat(0));
  for (let i = 0; i < firstCount; i += 4) {
    const start = first + <usize>(i >> 3) * (valueBytes + 32) + <usize>((i & 4) << 2);
    const end = start + valueBytes;
    const sum = firstSums + ((<usize>i) << 4);
    let right = second;
    for (let sums = secondSums; sums < secondSums + ((<usize>secondCount) << 2); sums += 32, right += 32) {
      let a0 = f32x4.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      let d0 = a0;
      let d1 = a0;
      for (let left = start; left < end; left += 32, right += 32) {
        const low = v128.load(right);
        const high = v128.load(right, 16);
        let factor = v128.load32_splat(left);
        a0 = addProduct32(a0, factor, low);
        a1 = addProduct32(a1, factor, high);
        factor = v128.load32_splat(left, 4);
        b0 = addProduct32(b0, factor, low);
        b1 = addProduct32(b1, factor, high);
        factor = v128.load32_splat(left, 8);
        c0 = addProduct32(c0, factor, low);
        c1 = addProduct32(c1, factor, high);
        factor = v128.load32_splat(left, 12);
        d0 = addProduct32(d0, factor, low);
        d1 = addProduct32(d1, factor, high);
      }
      const tolerance = f32x4.splat(minRatio);
      inline.always(finishRow(a0, a1, end, sum, right, sums, tolerance));
      inline.always(finishRow(b0, b1, end + 4, sum + 16, right, sums, tolerance));
      inline.always(finishRow(c0, c1, end + 8, sum + 32, right, sums, tolerance));
      inline.always(finishRow(d0, d1, end + 12, sum + 48, right, sums, tolerance));
    }
  }
  return load<i32>(0) + load<i32>(4) + load<i32>(8) + load<i32>(12);
}
