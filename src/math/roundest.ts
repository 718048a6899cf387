import { clamp } from "./floats.ts";

/** `multiple` x 10^`exponent`, correctly rounded, which a product is not. */
export function createDecimal(multiple: number, exponent: number): number {
  return Number(`${multiple}e${exponent}`);
}

/**
 * The roundest number from `low` to `high`: zero, or else a multiple of the largest step that has one
 * there, of 100, 50, 10, 5, 1 and so on. Among equally round numbers, the nearest to `target`.
 */
export function findRoundestNumber(low: number, high: number, target: number): number {
  if (low <= 0 && high >= 0) return 0;
  const maxExponent = Math.floor(Math.log10(Math.max(-low, high))) + 1;
  for (let exponent = maxExponent; exponent > maxExponent - 17; exponent--) {
    for (const factor of [5, 1]) {
      const nearest = Math.round(clamp(target, low, high) / createDecimal(factor, exponent));
      const inRange = [nearest, nearest - 1, nearest + 1]
        .map((multiple) => createDecimal(multiple * factor, exponent))
        .find((candidate) => candidate >= low && candidate <= high);
      if (inRange !== undefined) return inRange;
    }
  }
  return target;
}
