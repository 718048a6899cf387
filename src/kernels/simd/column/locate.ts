import { SLOTS, VALUES, WEIGHTS } from "../../column/layout";
import { maskInRange, packLowHalves } from "./lanes";

/** Up to this edge count, a linear search is faster than a binary search. */
const MAX_LINEAR_SEARCH_EDGES = 24;

export function locateRegions(valueCount: i32, low: f64, high: f64, edges: usize, edgeCount: i32): void {
  const lows = f64x2.splat(low);
  const highs = f64x2.splat(high);
  const end = edges + ((<usize>edgeCount) << 3);
  for (let address: usize = 0; address < (<usize>valueCount) << 3; address += 64) {
    const a = v128.load(address, VALUES);
    const b = v128.load(address, VALUES + 16);
    const c = v128.load(address, VALUES + 32);
    const d = v128.load(address, VALUES + 48);
    const firstInside = packLowHalves(maskInRange(a, lows, highs), maskInRange(b, lows, highs));
    const secondInside = packLowHalves(maskInRange(c, lows, highs), maskInRange(d, lows, highs));
    let first = i32x4.splat(0);
    let second = first;
    if (edgeCount <= MAX_LINEAR_SEARCH_EDGES) {
      for (let next = edges; next < end; next += 16) {
        const edge = v128.load64_splat(next);
        const other = v128.load64_splat(next, 8);
        first = i32x4.sub(
          first,
          packLowHalves(countEdgesBelow(edge, other, a), countEdgesBelow(edge, other, b)),
        );
        second = i32x4.sub(
          second,
          packLowHalves(countEdgesBelow(edge, other, c), countEdgesBelow(edge, other, d)),
        );
      }
    } else {
      if (v128.any_true(firstInside)) first = searchFourValues(address, edges, edgeCount);
      if (v128.any_true(secondInside)) second = searchFourValues(address + 32, edges, edgeCount);
    }
    v128.store(address >> 1, v128.or(first, v128.not(firstInside)), SLOTS);
    v128.store(address >> 1, v128.or(second, v128.not(secondInside)), SLOTS + 16);
  }
}

/** The negated count of the two edges that are <= x. */
function countEdgesBelow(edge: v128, other: v128, x: v128): v128 {
  return i32x4.add(f64x2.le(edge, x), f64x2.le(other, x));
}

/** Four interleaved branchless binary searches. */
function searchFourValues(address: usize, edges: usize, edgeCount: i32): v128 {
  const front = v128.load(address, VALUES);
  const back = v128.load(address, VALUES + 16);
  let found = i32x4.splat(<i32>edges);
  for (let remaining = edgeCount + 1; remaining > 1; remaining -= remaining >> 1) {
    const half = (remaining >> 1) << 3;
    const probes = i32x4.add(found, i32x4.splat(half - 8));
    const a = v128.load_lane<f64>(
      i32x4.extract_lane(probes, 1),
      v128.load64_zero(i32x4.extract_lane(probes, 0)),
      1,
    );
    const b = v128.load_lane<f64>(
      i32x4.extract_lane(probes, 3),
      v128.load64_zero(i32x4.extract_lane(probes, 2)),
      1,
    );
    found = i32x4.add(
      found,
      v128.and(packLowHalves(f64x2.le(a, front), f64x2.le(b, back)), i32x4.splat(half)),
    );
  }
  return i32x4.shr_u(i32x4.sub(found, i32x4.splat(<i32>edges)), 3);
}

export function compactOddRegions(valueCount: i32, isWeighted: bool): i32 {
  let keptBytes: usize = 0;
  for (let start: usize = 0; start < (<usize>valueCount) << 3; start += 512) {
    // One bit mask per 64 values reduces branch mispredictions.
    let lanes: u64 = 0;
    for (let address = start; address < min<usize>(start + 512, (<usize>valueCount) << 3); address += 32) {
      const regions = v128.load(address >> 1, SLOTS);
      lanes |= (<u64>i32x4.bitmask(v128.andnot(i32x4.shl(regions, 31), regions))) << ((address - start) >> 3);
    }
    for (; lanes !== 0; lanes &= lanes - 1) {
      const from = start + ((<usize>ctz(lanes)) << 3);
      store<f64>(keptBytes, load<f64>(from, VALUES), VALUES);
      if (isWeighted) store<f64>(keptBytes, load<f64>(from, WEIGHTS), WEIGHTS);
      keptBytes += 8;
    }
  }
  return <i32>(keptBytes >> 3);
}
