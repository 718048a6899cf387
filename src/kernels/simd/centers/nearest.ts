// The nearest center of each row. Scores |c|² - 2 z·c in f32 decide where their error bound allows, and the
// exact f64 distances decide the rest, so a label never depends on f32 rounding.
import { GROUP_CENTERS, MAX_GAP, TILE_ROWS, ZERO_ADDRESS } from "../../centers/layout";

/** Squares up to this size are safe in f32. A center far beyond it gets DISTANT_SCORE, which is a lower bound. */
const MAX_SAFE_SQUARE: f32 = 1e27;
const DISTANT_SCORE: f32 = 1e29;
/** Upper bound on the error of a score from underflow. */
const UNDERFLOW_BOUND: f32 = 1e-30;

/** A squared distance in f32 errs by less than this, times |z|² + |c|². */
function getErrorRate(stride: i32): f32 {
  return (3 * <f32>stride + 24) * 6e-8;
}

function getGroupBytes(stride: i32): usize {
  return 16 + 48 * <usize>stride;
}

/** Two rows' next two coordinates in f32: the first of each, then the second of each. */
function loadTransposedPairs(address: usize, rowBytes: usize): v128 {
  const a = f32x4.demote_f64x2_zero(v128.load(address));
  const b = f32x4.demote_f64x2_zero(v128.load(address + rowBytes));
  return v128.shuffle<f32>(a, b, 0, 4, 1, 5);
}

export function packRows(rowCount: i32, stride: i32, rows: usize, tiles: usize): void {
  const rowBytes = (<usize>stride) << 3;
  for (let i = 0; i < rowCount; i += 4, rows += 4 * rowBytes) {
    const tile = tiles + usize(i / TILE_ROWS) * (32 + 4 * rowBytes) + ((i & 4) << 2);
    let squares = f32x4.splat(0);
    for (let j: usize = 0; j < rowBytes; j += 16) {
      const low = loadTransposedPairs(rows + j, rowBytes);
      const high = loadTransposedPairs(rows + 2 * rowBytes + j, rowBytes);
      const first = v128.shuffle<f64>(low, high, 0, 2);
      const second = v128.shuffle<f64>(low, high, 1, 3);
      v128.store(tile + 4 * j, first, 32);
      v128.store(tile + 4 * j, second, 64);
      squares = f32x4.add(squares, f32x4.add(f32x4.mul(first, first), f32x4.mul(second, second)));
    }
    v128.store(tile, squares);
  }
}

export function packCenters(k: i32, stride: i32, centers: usize, groups: usize): void {
  const rowBytes = (<usize>stride) << 3;
  for (let c = 0; c < k || c % GROUP_CENTERS !== 0; c++, centers += rowBytes) {
    const group = groups + usize(c / GROUP_CENTERS) * getGroupBytes(stride);
    const lane = <usize>(c % GROUP_CENTERS);
    let square: f64 = 0;
    for (let j: usize = 0; j < rowBytes; j += 8) {
      const x = c < k ? load<f64>(centers + j) : Infinity;
      store<f64>(group + 16 + 2 * rowBytes + 4 * j + 8 * lane, x);
      square += x * x;
    }
    const isNear = square < 10 * <f64>DISTANT_SCORE;
    store<f32>(group + 4 * lane, isNear ? <f32>(square * (1 - <f64>getErrorRate(stride))) : DISTANT_SCORE);
    for (let j: usize = 0; j < rowBytes; j += 8) {
      store<f32>(group + 16 + 2 * j + 4 * lane, isNear ? <f32>(-2 * load<f64>(centers + j)) : 0);
    }
  }
}

/** One row's label and gap, from f64 distances. */
function assignExactly(k: i32, stride: i32, row: usize, groups: usize, label: usize, gap: usize): void {
  const rowBytes = (<usize>stride) << 3;
  let smallest: f64 = Infinity;
  let secondSmallest: f64 = Infinity;
  let best = -1;
  for (let c = 0; c < k; c += GROUP_CENTERS, groups += getGroupBytes(stride)) {
    let low = f64x2.splat(0);
    let high = low;
    for (
      let address = row, center = groups + 16 + 2 * rowBytes;
      address < row + rowBytes;
      address += 8, center += 32
    ) {
      const z = v128.load64_splat(address);
      const a = f64x2.sub(z, v128.load(center));
      const b = f64x2.sub(z, v128.load(center, 16));
      low = f64x2.add(low, f64x2.mul(a, a));
      high = f64x2.add(high, f64x2.mul(b, b));
    }
    for (let lane = 0; lane < GROUP_CENTERS; lane++) {
      const pair = lane < 2 ? low : high;
      const distance = lane & 1 ? f64x2.extract_lane(pair, 1) : f64x2.extract_lane(pair, 0);
      if (F64.isNaN(distance)) c = k;
      if (!(distance < secondSmallest)) continue;
      secondSmallest = max(smallest, distance);
      if (distance < smallest) best = c + lane;
      smallest = min(smallest, distance);
    }
  }
  store<i32>(label, best);
  store<f32>(gap, <f32>min(Math.sqrt(secondSmallest) * (1 - 1e-9) - Math.sqrt(smallest), MAX_GAP));
}

/** Stores four rows' gaps, and returns a bit for each row whose label is ambiguous in f32. `rate` is six times the error rate. */
function findAmbiguousRows(
  squares: v128,
  smallest: v128,
  secondSmallest: v128,
  rate: v128,
  underflow: v128,
  safe: v128,
  gaps: usize,
): i32 {
  // The scores are lower bounds. For the nearest center's upper bound, |c|² <= 2 |z|² + 2 |z - c|².
  const error = f32x4.mul(squares, rate);
  const lower = f32x4.add(secondSmallest, f32x4.sub(squares, error));
  const raised = f32x4.add(smallest, f32x4.add(squares, error));
  const upper = f32x4.add(f32x4.add(raised, f32x4.mul(raised, rate)), underflow);
  v128.store(gaps, f32x4.sub(f32x4.sqrt(lower), f32x4.sqrt(upper)));
  const isSafe = f32x4.lt(f32x4.add(upper, squares), safe);
  return i32x4.bitmask(v128.and(isSafe, f32x4.gt(lower, upper))) ^ 15;
}

export function assignNearest(
  rowCount: i32,
  k: i32,
  featureCount: i32,
  rows: usize,
  tiles: usize,
  _centers: usize,
  groups: usize,
  labels: usize,
  gaps: usize,
): void {
  const stride = (featureCount + 1) & ~1;
  const rate = f32x4.splat(6 * getErrorRate(stride));
  const one = v128.or(i32x4.splat(1), v128.load(ZERO_ADDRESS));
  const four = v128.or(i32x4.splat(GROUP_CENTERS), v128.load(ZERO_ADDRESS));
  const infinity = v128.or(f32x4.splat(Infinity), v128.load(ZERO_ADDRESS));
  const underflow = v128.or(f32x4.splat(UNDERFLOW_BOUND), v128.load(ZERO_ADDRESS));
  const safe = v128.or(f32x4.splat(MAX_SAFE_SQUARE), v128.load(ZERO_ADDRESS));
  for (let i = 0; i < rowCount; i += TILE_ROWS, tiles += 32 + 32 * stride, labels += 32, gaps += 32) {
    let smallestA = infinity;
    let smallestB = smallestA;
    let secondSmallestA = smallestA;
    let secondSmallestB = smallestA;
    let index = i32x4.splat(0);
    let bestA = index;
    let bestB = index;
    for (let c = 0, group = groups; c < k; c += GROUP_CENTERS, group += getGroupBytes(stride)) {
      let a0 = v128.load32_splat(group);
      let a1 = v128.load32_splat(group, 4);
      let a2 = v128.load32_splat(group, 8);
      let a3 = v128.load32_splat(group, 12);
      let b0 = a0;
      let b1 = a1;
      let b2 = a2;
      let b3 = a3;
      let address = tiles;
      let center = group;
      const end = tiles + 32 * featureCount;
      do {
        const a = v128.load(address, 32);
        const b = v128.load(address, 48);
        let x = v128.load32_splat(center, 16);
        a0 = f32x4.add(a0, f32x4.mul(a, x));
        b0 = f32x4.add(b0, f32x4.mul(b, x));
        x = v128.load32_splat(center, 20);
        a1 = f32x4.add(a1, f32x4.mul(a, x));
        b1 = f32x4.add(b1, f32x4.mul(b, x));
        x = v128.load32_splat(center, 24);
        a2 = f32x4.add(a2, f32x4.mul(a, x));
        b2 = f32x4.add(b2, f32x4.mul(b, x));
        x = v128.load32_splat(center, 28);
        a3 = f32x4.add(a3, f32x4.mul(a, x));
        b3 = f32x4.add(b3, f32x4.mul(b, x));
        address += 32;
        center += 16;
      } while (address < end);

      bestA = updateArgMin(bestA, index, one, smallestA, a0, a1, a2, a3);
      bestB = updateArgMin(bestB, index, one, smallestB, b0, b1, b2, b3);
      secondSmallestA = f32x4.pmin(secondSmallestA, findSecondMinOfFive(smallestA, a0, a1, a2, a3));
      secondSmallestB = f32x4.pmin(secondSmallestB, findSecondMinOfFive(smallestB, b0, b1, b2, b3));
      smallestA = f32x4.pmin(smallestA, findMinOfFour(a0, a1, a2, a3));
      smallestB = f32x4.pmin(smallestB, findMinOfFour(b0, b1, b2, b3));
      index = i32x4.add(index, four);
    }
    v128.store(labels, bestA);
    v128.store(labels, bestB, 16);
    let ambiguousMask = findAmbiguousRows(
      v128.load(tiles),
      smallestA,
      secondSmallestA,
      rate,
      underflow,
      safe,
      gaps,
    );
    ambiguousMask |=
      findAmbiguousRows(v128.load(tiles, 16), smallestB, secondSmallestB, rate, underflow, safe, gaps + 16) <<
      4;
    for (; ambiguousMask !== 0; ambiguousMask &= ambiguousMask - 1) {
      const lane = ctz(ambiguousMask);
      if (i + lane < rowCount)
        assignExactly(k, stride, rows + 8 * (i + lane) * stride, groups, labels + 4 * lane, gaps + 4 * lane);
    }
  }
}

function findMinOfFour(a: v128, b: v128, c: v128, d: v128): v128 {
  return f32x4.pmin(f32x4.pmin(a, b), f32x4.pmin(c, d));
}

function findSecondMinOfFive(smallest: v128, a: v128, b: v128, c: v128, d: v128): v128 {
  const pairMaximum = f32x4.pmin(f32x4.pmax(a, b), f32x4.pmax(c, d));
  const largerMinimum = f32x4.pmax(f32x4.pmin(a, b), f32x4.pmin(c, d));
  return f32x4.pmin(f32x4.pmin(pairMaximum, largerMinimum), f32x4.pmax(smallest, findMinOfFour(a, b, c, d)));
}

/** Later centers have greater indices, so a maximum replaces a select. */
function updateArgMin(
  best: v128,
  index: v128,
  one: v128,
  smallest: v128,
  a: v128,
  b: v128,
  c: v128,
  d: v128,
): v128 {
  const low = f32x4.pmin(a, b);
  const high = f32x4.pmin(c, d);
  const inHigh = v128.and(f32x4.lt(high, low), i32x4.sub(i32x4.add(one, one), f32x4.lt(d, c)));
  const lane = i32x4.max_s(v128.and(f32x4.lt(b, a), one), inHigh);
  return i32x4.max_s(best, v128.and(f32x4.lt(f32x4.pmin(low, high), smallest), i32x4.add(index, lane)));
}
