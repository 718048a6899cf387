const float = /* @__PURE__ */ new Float64Array(1);
const bits = /* @__PURE__ */ (() => new BigInt64Array(float.buffer))();
const words = /* @__PURE__ */ (() => new Int32Array(float.buffer))();

/** The upper 32 bits of a double. For positive numbers they are nearly linear in the logarithm. */
export function getHighWord(value: number): number {
  float[0] = value;
  return words[1];
}

/** The smallest double above `value`. */
export function getNextUp(value: number): number {
  if (value === 0) return Number.MIN_VALUE;
  if (value === Number.POSITIVE_INFINITY) return value;
  float[0] = value;
  bits[0] += value > 0 ? 1n : -1n;
  return float[0];
}

/** The largest double below `value`. */
export function getNextDown(value: number): number {
  return -getNextUp(-value);
}

/** The nearest number to `value` from `low` to `high`. */
export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** The point `fraction` of the way from `from` to `to`, also where their difference overflows. */
export function interpolate(from: number, to: number, fraction: number): number {
  const width = to - from;
  return Number.isFinite(width) ? from + width * fraction : from * (1 - fraction) + to * fraction;
}

/** The distance from `low` up to `high`, capped at the largest double. */
export function computeFiniteWidth(low: number, high: number): number {
  return Math.min(high - low, Number.MAX_VALUE);
}

/** A power of two just under 1 / `size`. Scaling by it is exact, and keeps squares from overflowing or underflowing. */
export function computeUnitScale(size: number): number {
  if (!(size > 0)) return 1;
  const biasedExponent = getHighWord(size) >> 20;
  words[0] = 0;
  words[1] = clamp(2045 - biasedExponent, 1, 2023) << 20;
  return float[0];
}
