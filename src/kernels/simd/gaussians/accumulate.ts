// Accumulates each component's moments from its member rows.
import {
  LANE_BYTES,
  MEMBERS,
  MIN_DENSITY_RATIO,
  RESPONSIBILITIES,
  TOTALS,
  VALUES,
  WEIGHTS,
} from "../../gaussians/layout";
import { addProduct } from "./arithmetic";
import {
  components,
  featureCount,
  hasDenseMoments,
  k,
  momentBytes,
  moments,
  recordBytes,
  scores,
  scratch,
} from "./offsets";

function addLanes(address: usize, sum: v128): void {
  store<f64>(address, load<f64>(address) + (f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1)));
}

/** Fills MEMBERS and RESPONSIBILITIES, padded to an even count, and returns the latter's length in bytes. */
function findMembers(rowCount: usize, densityRatio: usize, out: usize): usize {
  let used: usize = 0;
  for (let address: usize = 0; address < rowCount << 3; address += 8) {
    store<u32>(used, <u32>address, MEMBERS);
    used += (<usize>(load<f64>(densityRatio + address) > MIN_DENSITY_RATIO)) << 2;
  }
  store<u32>(used, load<u32>(MEMBERS), MEMBERS);
  const bytes = used << 1;
  for (let t: usize = 0; t < bytes; t += 16) {
    const responsibility = f64x2.div(
      f64x2.mul(gatherPair(densityRatio, t), gatherPair(WEIGHTS, t)),
      gatherPair(TOTALS, t),
    );
    v128.store(t, responsibility, RESPONSIBILITIES);
  }
  store<f64>(bytes, 0, RESPONSIBILITIES);
  let weight = f64x2.splat(0);
  for (let t: usize = 0; t < bytes; t += 16) weight = f64x2.add(weight, v128.load(t, RESPONSIBILITIES));
  addLanes(out, weight);
  return bytes;
}

/** Two members' values in a lane. */
function gatherPair(lane: usize, t: usize): v128 {
  const first = v128.load64_zero(lane + load<u32>(t >> 1, MEMBERS));
  return v128.load64_lane(lane + load<u32>(t >> 1, MEMBERS + 4), first, 1);
}

/** Adds the products of one lane with each of the first `count` lanes of offsets. */
function addProducts(weightedOffsets: usize, count: usize, bytes: usize, out: usize): void {
  let l: usize = 0;
  for (; l + 4 <= count; l += 4) {
    let s0 = f64x2.splat(0);
    let s1 = s0;
    let s2 = s0;
    let s3 = s0;
    for (
      let address = weightedOffsets, o = scratch + l * LANE_BYTES;
      address < weightedOffsets + bytes;
      address += 16, o += 16
    ) {
      const a = v128.load(address);
      s0 = addProduct(s0, a, v128.load(o));
      s1 = addProduct(s1, a, v128.load(o, LANE_BYTES));
      s2 = addProduct(s2, a, v128.load(o, 2 * LANE_BYTES));
      s3 = addProduct(s3, a, v128.load(o, 3 * LANE_BYTES));
    }
    addLanes(out + 8 * l, s0);
    addLanes(out + 8 * l + 8, s1);
    addLanes(out + 8 * l + 16, s2);
    addLanes(out + 8 * l + 24, s3);
  }
  for (; l < count; l++) {
    let sum = f64x2.splat(0);
    for (
      let address = weightedOffsets, o = scratch + l * LANE_BYTES;
      address < weightedOffsets + bytes;
      address += 16, o += 16
    )
      sum = addProduct(sum, v128.load(address), v128.load(o));
    addLanes(out + 8 * l, sum);
  }
}

export function accumulateMoments(rowCount: usize): void {
  const weightedOffsets = scratch + featureCount * LANE_BYTES;
  for (let j: usize = 0; j < k; j++) {
    const out = moments + j * momentBytes;
    const bytes = findMembers(rowCount, scores + j * LANE_BYTES, out);
    let entry = out + 8 + 8 * featureCount;
    for (let i: usize = 0; i < featureCount && bytes > 0; i++) {
      const mean = v128.load64_splat(components + j * recordBytes + 8 + 8 * i);
      const values = i * LANE_BYTES + VALUES;
      const offsets = scratch + i * LANE_BYTES;
      let sum = f64x2.splat(0);
      let squares = sum;
      for (let t: usize = 0; t < bytes; t += 16) {
        const offset = f64x2.sub(gatherPair(values, t), mean);
        const part = f64x2.mul(offset, v128.load(t, RESPONSIBILITIES));
        v128.store(offsets + t, offset);
        v128.store(weightedOffsets + t, part);
        sum = f64x2.add(sum, part);
        squares = addProduct(squares, part, offset);
      }
      addLanes(out + 8 + 8 * i, sum);
      if (hasDenseMoments) {
        addProducts(weightedOffsets, i, bytes, entry);
        entry += 8 * i;
      }
      addLanes(entry, squares);
      entry += 8;
    }
  }
}
