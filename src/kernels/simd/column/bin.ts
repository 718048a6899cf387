import { REGION_BYTES, SCRATCH, SLOTS, VALUES } from "../../column/layout";
import { loadConstant, maskInRange, packLowHalves, zipSecondLanes } from "./lanes";

export function binRange(valueCount: i32, input: usize, low: f64, high: f64, region: usize, knee: f64): void {
  const lows = f64x2.splat(low);
  const highs = f64x2.splat(high);
  const scale = v128.load64_splat(region);
  const origin = v128.load64_splat(region, 8);
  const density = v128.load64_splat(region, 16);
  const last = v128.load32_splat(region, 28);
  const knees = f64x2.splat(knee);
  const kneeBits = i32x4.splat(<i32>(reinterpret<u64>(knee) >> 32));
  // Adding 2^52 leaves the integer part in the low bits, which is faster than a saturating conversion.
  const integerBias = loadConstant(4503599627370496.0);
  for (let address: usize = 0; address < (<usize>valueCount) << 3; address += 32) {
    const mask = packLowHalves(
      maskInRange(v128.load(address, VALUES), lows, highs),
      maskInRange(v128.load(address, VALUES + 16), lows, highs),
    );
    let a = f64x2.sub(f64x2.mul(v128.load(input + address), scale), origin);
    let b = f64x2.sub(f64x2.mul(v128.load(input + address, 16), scale), origin);
    v128.store(address, a, SCRATCH);
    v128.store(address, b, SCRATCH + 16);
    if (knee > 0) {
      const bits = i32x4.sub(
        v128.shuffle<i32>(f64x2.add(a, knees), f64x2.add(b, knees), 1, 3, 5, 7),
        kneeBits,
      );
      a = f64x2.convert_low_i32x4_s(bits);
      b = f64x2.convert_low_i32x4_s(zipSecondLanes(bits, bits));
    }
    a = f64x2.add(f64x2.floor(f64x2.abs(f64x2.mul(a, density))), integerBias);
    b = f64x2.add(f64x2.floor(f64x2.abs(f64x2.mul(b, density))), integerBias);
    v128.store(address >> 1, v128.or(i32x4.min_u(packLowHalves(a, b), last), v128.not(mask)), SLOTS);
  }
}

export function binRegions(valueCount: i32, input: usize, regions: usize): void {
  for (let address: usize = 0; address < (<usize>valueCount) << 3; address += 8) {
    const region = regions + load<i32>(address >> 1, SLOTS) * REGION_BYTES;
    const offset = load<f64>(input + address) * load<f64>(region) - load<f64>(region, 8);
    const bin = <u32>reinterpret<u64>(floor(abs(offset * load<f64>(region, 16))) + 4503599627370496.0);
    store<f64>(address, offset, SCRATCH);
    store<i32>(address >> 1, load<i32>(region, 24) + min<u32>(bin, load<u32>(region, 28)), SLOTS);
  }
}
