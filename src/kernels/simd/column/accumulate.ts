import { REGION_BYTES, SLOT_BYTES, SLOTS, VALUES, WEIGHTS } from "../../column/layout";
import { loadConstant, maskInRange, zipFirstLanes, zipSecondLanes } from "./lanes";

function addSums(address: usize, count: i32, moments: v128, bounds: v128): void {
  store<i32>(address, load<i32>(address) + count);
  v128.store(address, f64x2.add(v128.load(address, 16), moments), 16);
  v128.store(address, f64x2.pmax(v128.load(address, 32), bounds), 32);
}

function addWeight(address: usize, weight: f64): void {
  store<f64>(address, load<f64>(address, 8) + weight, 8);
}

/**
 * If not `isMasked`, it assumes that all values are in range, and returns false without storing if one is
 * not.
 */
function accumulateRange(
  valueCount: i32,
  input: usize,
  isWeighted: bool,
  isMasked: bool,
  low: f64,
  high: f64,
  region: usize,
  out: usize,
): bool {
  const lows = f64x2.splat(low);
  const highs = f64x2.splat(high);
  const scale = v128.load64_splat(region);
  const origin = v128.load64_splat(region, 8);
  let count = i64x2.splat(isMasked ? 0 : valueCount >> 1);
  let weight = f64x2.splat(0);
  let sum = weight;
  let sumOfSquares = weight;
  let min = f64x2.splat(Infinity);
  let max = f64x2.splat(-Infinity);
  for (let address: usize = 0; address < (<usize>valueCount) << 3; address += 16) {
    let x = v128.load(address, VALUES);
    let offset = f64x2.sub(f64x2.mul(v128.load(input + address), scale), origin);
    let weights = v128.load(address, WEIGHTS);
    if (isMasked) {
      const mask = maskInRange(x, lows, highs);
      count = i64x2.sub(count, mask);
      offset = v128.and(offset, mask);
      weights = v128.and(weights, mask);
      // An excluded value becomes NaN, which pmin and pmax ignore.
      x = v128.or(x, v128.not(mask));
    }
    const term = isWeighted ? f64x2.mul(offset, weights) : offset;
    if (isWeighted) weight = f64x2.add(weight, weights);
    sum = f64x2.add(sum, term);
    sumOfSquares = f64x2.add(sumOfSquares, f64x2.mul(term, offset));
    min = f64x2.pmin(min, x);
    max = f64x2.pmax(max, x);
  }
  if (
    !isMasked &&
    !i64x2.all_true(v128.and(f64x2.eq(sum, sum), v128.and(f64x2.ge(min, lows), f64x2.le(max, highs))))
  )
    return false;
  addSums(
    out,
    i32x4.extract_lane(count, 0),
    zipFirstLanes(sum, sumOfSquares),
    zipFirstLanes(f64x2.neg(min), max),
  );
  addSums(
    out,
    i32x4.extract_lane(count, 2),
    zipSecondLanes(sum, sumOfSquares),
    zipSecondLanes(f64x2.neg(min), max),
  );
  addWeight(out, f64x2.extract_lane(weight, 0));
  addWeight(out, f64x2.extract_lane(weight, 1));
  return true;
}

export function accumulateTotal(
  valueCount: i32,
  input: usize,
  isWeighted: bool,
  low: f64,
  high: f64,
  region: usize,
  out: usize,
): void {
  // Try the unmasked loop while no value has been excluded. It cannot detect a NaN in the logarithms.
  const isComplete = input === VALUES && load<i32>(out) % valueCount === 0;
  if (isWeighted) inline.always(accumulateRange(valueCount, input, true, true, low, high, region, out));
  else if (
    !isComplete ||
    !inline.always(accumulateRange(valueCount, VALUES, false, false, low, high, region, out))
  ) {
    inline.always(accumulateRange(valueCount, input, false, true, low, high, region, out));
  }
}

function accumulatePair(
  address: usize,
  input: usize,
  isWeighted: bool,
  isShifted: bool,
  regions: usize,
  out: usize,
  replicaStride: usize,
  sign: v128,
): void {
  const a = load<i32>(address >> 1, SLOTS);
  const b = load<i32>(address >> 1, SLOTS + 4);
  let offset = v128.load(input + address);
  if (isShifted) {
    const first = v128.load(regions + a * REGION_BYTES);
    const second = v128.load(regions + b * REGION_BYTES);
    offset = f64x2.sub(f64x2.mul(offset, zipFirstLanes(first, second)), zipSecondLanes(first, second));
  }
  const term = isWeighted ? f64x2.mul(offset, v128.load(address, WEIGHTS)) : offset;
  const square = f64x2.mul(term, offset);
  const x = v128.load(address, VALUES);
  const negated = v128.xor(x, sign);
  const firstSlot = out + a * SLOT_BYTES;
  const secondSlot = out + replicaStride + b * SLOT_BYTES;
  inline.always(addSums(firstSlot, 1, zipFirstLanes(term, square), zipFirstLanes(negated, x)));
  inline.always(addSums(secondSlot, 1, zipSecondLanes(term, square), zipSecondLanes(negated, x)));
  if (isWeighted) {
    addWeight(firstSlot, load<f64>(address, WEIGHTS));
    addWeight(secondSlot, load<f64>(address, WEIGHTS + 8));
  }
}

function accumulateChunk(
  valueCount: i32,
  input: usize,
  isWeighted: bool,
  isShifted: bool,
  regions: usize,
  out: usize,
  replicaStride: usize,
): void {
  const sign = loadConstant(-0.0);
  for (let address: usize = 0; address < (<usize>valueCount) << 3; address += 32) {
    inline.always(accumulatePair(address, input, isWeighted, isShifted, regions, out, replicaStride, sign));
    inline.always(
      accumulatePair(
        address + 16,
        input,
        isWeighted,
        isShifted,
        regions,
        out + 2 * replicaStride,
        replicaStride,
        sign,
      ),
    );
  }
}

export function accumulateSlots(
  valueCount: i32,
  input: usize,
  isWeighted: bool,
  regions: usize,
  out: usize,
  replicaStride: usize,
): void {
  // Constant flags specialize the inlined loop for each case.
  if (isWeighted && regions)
    inline.always(accumulateChunk(valueCount, input, true, true, regions, out, replicaStride));
  else if (isWeighted)
    inline.always(accumulateChunk(valueCount, input, true, false, regions, out, replicaStride));
  else if (regions)
    inline.always(accumulateChunk(valueCount, input, false, true, regions, out, replicaStride));
  else inline.always(accumulateChunk(valueCount, input, false, false, regions, out, replicaStride));
}
