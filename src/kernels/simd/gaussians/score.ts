// Each row's score under each component.
import { BEST, BLOCK_BYTES, LABELS, LANE_BYTES, VALUES } from "../../gaussians/layout";
import { addProduct, addSquare } from "./arithmetic";
import { components, featureCount, isDense, k, recordBytes, scores, scratch } from "./offsets";

/** The squared distances of a block of rows over the first `count` columns, under a diagonal whitening. */
function computeDiagonalDistances(rows: usize, mean: usize, count: usize, out: usize): void {
  let s0 = f64x2.splat(0);
  let s1 = s0;
  let s2 = s0;
  let s3 = s0;
  const bytes = featureCount << 3;
  for (let address = mean, x = rows; address < mean + (count << 3); address += 8, x += LANE_BYTES) {
    const m = v128.load64_splat(address);
    const w = v128.load64_splat(address + bytes);
    s0 = addSquare(s0, f64x2.mul(w, f64x2.sub(v128.load(x), m)));
    s1 = addSquare(s1, f64x2.mul(w, f64x2.sub(v128.load(x, 16), m)));
    s2 = addSquare(s2, f64x2.mul(w, f64x2.sub(v128.load(x, 32), m)));
    s3 = addSquare(s3, f64x2.mul(w, f64x2.sub(v128.load(x, 48), m)));
  }
  v128.store(out, s0);
  v128.store(out, s1, 16);
  v128.store(out, s2, 32);
  v128.store(out, s3, 48);
}

function storeOffsets(rows: usize, mean: usize, out: usize): void {
  const m = v128.load64_splat(mean);
  v128.store(out, f64x2.sub(v128.load(rows), m));
  v128.store(out, f64x2.sub(v128.load(rows, 16), m), 16);
  v128.store(out, f64x2.sub(v128.load(rows, 32), m), 32);
  v128.store(out, f64x2.sub(v128.load(rows, 48), m), 48);
}

/** The squared distances under a triangular whitening. Two of its rows at a time fill the registers. */
function computeDenseDistances(rows: usize, mean: usize, out: usize): void {
  const offsets = scratch;
  const columns = featureCount;
  const odd = columns & 1;
  computeDiagonalDistances(rows, mean, odd, out);
  storeOffsets(rows, mean, offsets);
  let entry = mean + ((columns + odd) << 3);
  for (let i = odd; i < columns; i += 2) {
    const last = offsets + i * BLOCK_BYTES;
    storeOffsets(rows + i * LANE_BYTES, mean + 8 * i, last);
    storeOffsets(rows + i * LANE_BYTES + LANE_BYTES, mean + 8 * i + 8, last + BLOCK_BYTES);
    let next = entry + 8 * i + 8;
    let y0 = f64x2.splat(0);
    let y1 = y0;
    let y2 = y0;
    let y3 = y0;
    let z0 = y0;
    let z1 = y0;
    let z2 = y0;
    let z3 = y0;
    for (let o = offsets; o <= last; o += BLOCK_BYTES, entry += 8, next += 8) {
      const w = v128.load64_splat(entry);
      const u = v128.load64_splat(next);
      const o0 = v128.load(o);
      y0 = addProduct(y0, w, o0);
      z0 = addProduct(z0, u, o0);
      const o1 = v128.load(o, 16);
      y1 = addProduct(y1, w, o1);
      z1 = addProduct(z1, u, o1);
      const o2 = v128.load(o, 32);
      y2 = addProduct(y2, w, o2);
      z2 = addProduct(z2, u, o2);
      const o3 = v128.load(o, 48);
      y3 = addProduct(y3, w, o3);
      z3 = addProduct(z3, u, o3);
    }
    const u = v128.load64_splat(next);
    entry = next + 8;
    z0 = addProduct(z0, u, v128.load(last, BLOCK_BYTES));
    z1 = addProduct(z1, u, v128.load(last, BLOCK_BYTES + 16));
    z2 = addProduct(z2, u, v128.load(last, BLOCK_BYTES + 32));
    z3 = addProduct(z3, u, v128.load(last, BLOCK_BYTES + 48));
    v128.store(out, addSquare(addSquare(v128.load(out), y0), z0));
    v128.store(out, addSquare(addSquare(v128.load(out, 16), y1), z1), 16);
    v128.store(out, addSquare(addSquare(v128.load(out, 32), y2), z2), 32);
    v128.store(out, addSquare(addSquare(v128.load(out, 48), y3), z3), 48);
  }
}

export function computeScores(rowCount: usize): void {
  const bytes = rowCount << 3;
  const half = f64x2.splat(0.5);
  for (let address: usize = 0; address < bytes; address += BLOCK_BYTES) {
    for (let j: usize = 0; j < k; j++) {
      const mean = components + j * recordBytes + 8;
      if (isDense) computeDenseDistances(address + VALUES, mean, scores + j * LANE_BYTES + address);
      else computeDiagonalDistances(address + VALUES, mean, featureCount, scores + j * LANE_BYTES + address);
    }
  }
  const step = recordBytes;
  const end = components + k * step;
  const one = i32x4.splat(1);
  for (let address: usize = 0; address < bytes; address += 32) {
    let low = f64x2.splat(-Infinity);
    let high = low;
    let labels = i32x4.splat(0);
    let label = labels;
    for (let record = components, s = scores + address; record < end; record += step, s += LANE_BYTES) {
      const constant = v128.load64_splat(record);
      const a = f64x2.sub(constant, f64x2.mul(half, v128.load(s)));
      const b = f64x2.sub(constant, f64x2.mul(half, v128.load(s, 16)));
      v128.store(s, a);
      v128.store(s, b, 16);
      const isGreater = v128.shuffle<i32>(f64x2.gt(a, low), f64x2.gt(b, high), 0, 2, 4, 6);
      labels = i32x4.max_s(labels, v128.and(label, isGreater));
      label = i32x4.add(label, one);
      low = f64x2.pmax(low, a);
      high = f64x2.pmax(high, b);
    }
    v128.store(address, low, BEST);
    v128.store(address, high, BEST + 16);
    v128.store(address >> 1, labels, LABELS);
  }
}
