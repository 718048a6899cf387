// The center kernels, in AssemblyScript. ../centers/interface.ts documents them.
import { MAX_COORDINATE, MOMENT_SLOTS, SUMS_HEADER_LENGTH, ZERO_ADDRESS } from "../centers/layout";

export { assignNearest, packCenters, packRows } from "./centers/nearest";

function sumLanes(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

function addToPair(address: usize, pair: v128): void {
  v128.store(address, f64x2.add(v128.load(address), pair));
}

/** Adding x - x turns an infinity into NaN, which pmin and pmax propagate. */
function scalePair(x: v128, origin: v128, factor: v128, low: v128, high: v128): v128 {
  const z = f64x2.add(f64x2.mul(f64x2.sub(x, origin), factor), f64x2.sub(x, x));
  return f64x2.pmin(f64x2.pmax(z, low), high);
}

export function interleaveColumns(
  rowCount: i32,
  stride: i32,
  columns: usize,
  pitch: usize,
  scaling: usize,
  rows: usize,
): void {
  const rowBytes = (<usize>stride) << 3;
  const low = v128.or(f64x2.splat(-MAX_COORDINATE), v128.load(ZERO_ADDRESS));
  const high = v128.or(f64x2.splat(MAX_COORDINATE), v128.load(ZERO_ADDRESS));
  for (let j: usize = 0; j < rowBytes; j += 16, columns += 2 * pitch) {
    const origin = v128.load(scaling + j);
    const factor = v128.load(scaling + rowBytes + j);
    let output = rows + j;
    for (
      let address = columns, end = columns + ((<usize>rowCount) << 3);
      address < end;
      address += 16, output += 2 * rowBytes
    ) {
      const a = v128.load(address);
      const b = v128.load(address + pitch);
      v128.store(output, scalePair(v128.shuffle<f64>(a, b, 0, 2), origin, factor, low, high));
      v128.store(output + rowBytes, scalePair(v128.shuffle<f64>(a, b, 1, 3), origin, factor, low, high));
    }
  }
}

export function accumulateSums(
  rowCount: i32,
  stride: i32,
  rows: usize,
  weights: usize,
  labels: usize,
  centers: usize,
  sums: usize,
  distances: usize,
  outlierThreshold: f64,
): f64 {
  const rowBytes = (<usize>stride) << 3;
  let outlierSS: f64 = 0;
  for (let i: usize = 0; i < <usize>rowCount; i++, rows += rowBytes) {
    const label = load<i32>(labels + (i << 2));
    if (label < 0) continue;
    const center = centers + <usize>label * rowBytes;
    const output = sums + <usize>label * (rowBytes + 8 * SUMS_HEADER_LENGTH);
    const weight = v128.load64_splat(weights + (i << 3));
    let squares = f64x2.splat(0);
    let j: usize = 0;
    do {
      const offset = f64x2.sub(v128.load(rows + j), v128.load(center + j));
      squares = f64x2.add(squares, f64x2.mul(offset, offset));
      addToPair(output + j + 8 * SUMS_HEADER_LENGTH, f64x2.mul(offset, weight));
      j += 16;
    } while (j < rowBytes);
    const distance = sumLanes(squares);
    const cost = distance * f64x2.extract_lane(weight, 0);
    addToPair(output, f64x2.replace_lane(weight, 1, cost));
    store<f64>(distances + (i << 3), distance);
    if (distance > outlierThreshold) outlierSS += cost;
  }
  return outlierSS;
}

export function updateMinDistances(
  rowCount: i32,
  stride: i32,
  rows: usize,
  weights: usize,
  point: usize,
  previous: usize,
  output: usize,
): f64 {
  const rowBytes = (<usize>stride) << 3;
  const last = ((<usize>rowCount) << 3) - 8;
  let total = f64x2.splat(0);
  for (let address: usize = 0; address <= last; address += 16, rows += 2 * rowBytes) {
    let first = f64x2.splat(0);
    let second = first;
    let j: usize = 0;
    do {
      const p = v128.load(point + j);
      const a = f64x2.sub(v128.load(rows + j), p);
      const b = f64x2.sub(v128.load(rows + rowBytes + j), p);
      first = f64x2.add(first, f64x2.mul(a, a));
      second = f64x2.add(second, f64x2.mul(b, b));
      j += 16;
    } while (j < rowBytes);
    const both = f64x2.add(v128.shuffle<f64>(first, second, 0, 2), v128.shuffle<f64>(first, second, 1, 3));
    const smallest = f64x2.pmin(v128.load(previous + address), both);
    v128.store(output + address, smallest);
    const costs = f64x2.mul(smallest, v128.load(weights + address));
    total = f64x2.add(total, address === last ? f64x2.replace_lane(costs, 1, 0) : costs);
  }
  return sumLanes(total);
}

export function assignWithinPairs(
  rowCount: i32,
  stride: i32,
  rows: usize,
  labels: usize,
  centers: usize,
): void {
  const rowBytes = (<usize>stride) << 3;
  for (
    let address = labels, end = labels + ((<usize>rowCount) << 2);
    address < end;
    address += 4, rows += rowBytes
  ) {
    const label = load<i32>(address) & ~1;
    const pair = centers + <usize>label * rowBytes;
    let difference = f64x2.splat(0);
    let j: usize = 0;
    do {
      const z = v128.load(rows + j);
      const a = f64x2.sub(z, v128.load(pair + j));
      const b = f64x2.sub(z, v128.load(pair + rowBytes + j));
      difference = f64x2.add(difference, f64x2.sub(f64x2.mul(a, a), f64x2.mul(b, b)));
      j += 16;
    } while (j < rowBytes);
    store<i32>(address, label + i32(sumLanes(difference) > 0));
  }
}

export function accumulateMoments(
  rowCount: i32,
  columns: usize,
  pitch: usize,
  weights: usize,
  labels: usize,
  firstScale: f64,
  secondScale: f64,
  output: usize,
): void {
  const half = v128.or(f64x2.splat(0.5), v128.load(ZERO_ADDRESS));
  const zero = f64x2.splat(0);
  const one = v128.or(f64x2.splat(1), v128.load(ZERO_ADDRESS));
  const scale = f64x2(firstScale, secondScale);
  for (let i: usize = 0; i < <usize>rowCount; i++, columns += 8) {
    const label = load<i32>(labels + (i << 2));
    if (label < 0) continue;
    const address = output + label * (8 * MOMENT_SLOTS);
    const weight = v128.load64_splat(weights + (i << 3));
    const x = v128.load64_lane(columns + pitch, v128.load64_zero(columns), 1);
    const offset = v128.and(
      f64x2.mul(f64x2.sub(f64x2.mul(x, half), v128.load(address)), scale),
      f64x2.gt(weight, zero),
    );
    const term = f64x2.mul(offset, weight);
    addToPair(address + 16, v128.shuffle<f64>(one, weight, 0, 2));
    addToPair(address + 32, term);
    addToPair(address + 48, f64x2.mul(term, offset));
  }
}

export function accumulateCrossProducts(
  rowCount: i32,
  stride: i32,
  rows: usize,
  weights: usize,
  output: usize,
): void {
  const rowBytes = (<usize>stride) << 3;
  for (let i: usize = 0; i < rowBytes; i += 16, output += 2 * rowBytes) {
    for (let j: usize = 0; j <= i; j += 16) {
      let upper = f64x2.splat(0);
      let lower = upper;
      for (
        let address = weights, end = weights + ((<usize>rowCount) << 3), row = rows;
        address < end;
        address += 8, row += rowBytes
      ) {
        const z = f64x2.mul(v128.load(row + j), v128.load64_splat(address));
        upper = f64x2.add(upper, f64x2.mul(z, v128.load64_splat(row + i)));
        lower = f64x2.add(lower, f64x2.mul(z, v128.load64_splat(row + i, 8)));
      }
      addToPair(output + j, upper);
      addToPair(output + rowBytes + j, lower);
    }
  }
}
