// Number formatting without Intl, whose initialization takes longer than most fits.
import { clamp } from "../math/floats.ts";

/** The text of a missing number. */
export const MISSING_TEXT = "–";

/** A number with more significant digits is no shorter with a suffix. */
export const MAX_COMPACT_DIGITS = 5;
const COMPACT_SUFFIXES = ["", "K", "M", "B", "T"];
const MAX_DIGITS = 17;
/** Magnitudes outside this range use exponential notation. */
const [MIN_FIXED_MAGNITUDE, MAX_FIXED_MAGNITUDE] = [1e-5, 1e15];
/** Numbers share a decimal count while their magnitudes are within this ratio. */
export const MAX_SHARED_MAGNITUDE_RATIO = 1000;

/** A number with `digits` significant digits, or its whole integer part: 0.1235, 191.7, 32,526,562. */
export function formatNumber(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? MISSING_TEXT : `${value < 0 ? "-" : ""}∞`;
  if (!isFixedNotation(value)) return value.toExponential(digits - 1).replace(/\.?0*e\+?/, "e");
  return groupThousands(String(Number(value.toFixed(getDecimalCount(value, digits)))));
}

/** A count with thousands separators: 1,200. */
export function formatCount(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** A fraction as a percentage. Only exactly 0 and 1 print as 0% and 100%. */
export function formatPercent(fraction: number, decimals = 1): string {
  if (Number.isNaN(fraction)) return MISSING_TEXT;
  const step = 10 ** -decimals;
  const percent = 100 * fraction;
  if (percent > 0 && percent < step / 2) return `<${step.toFixed(decimals)}%`;
  if (percent < 100 && percent >= 100 - step / 2) return `>${(100 - step).toFixed(decimals)}%`;
  return `${formatFixed(percent, decimals)}%`;
}

/** A number with exactly `decimals` decimals. */
export function formatFixed(value: number | undefined, decimals: number): string {
  if (value === undefined) return MISSING_TEXT;
  if (!(Math.abs(value) < MAX_FIXED_MAGNITUDE)) return formatNumber(value);
  return groupThousands(value.toFixed(Math.min(decimals, 100)).replace(/^-(?=[0.]*$)/, ""));
}

/** A formatter with the minimum digit count, at least `digits`, that distinguishes all of `values`. */
export function createDistinctFormatter(values: readonly number[], digits = 4): (value: number) => string {
  const digitCount = findDistinguishingDigitCount(values, digits);
  return (value) => formatNumber(value, digitCount);
}

/** The cells of a table column. Values of similar magnitude share a decimal count. */
export function formatColumn(values: readonly number[], digits = 4): string[] {
  const decimals = findSharedDecimalCount(values, digits);
  return values.map((value) =>
    decimals === undefined ? formatNumber(value, digits) : formatFixed(value, decimals),
  );
}

/** Means at the precision of their standard deviations, or else with the digits that distinguish them. */
export function formatMeans(means: readonly number[], sds: readonly number[]): string[] {
  const decimals = findSharedDecimalCount(sds, 3);
  const format = createDistinctFormatter(means);
  return means.map((mean) =>
    decimals === undefined || Math.abs(mean) >= MAX_FIXED_MAGNITUDE
      ? format(mean)
      : formatFixed(mean, decimals),
  );
}

/** A formatter for the labels of a figure, with one notation for all of `values`: 1.34M for 1,340,000. */
export function createCompactFormatter(values: readonly number[], digits = 15): (value: number) => string {
  const magnitudes = values.map(Math.abs).filter(Boolean);
  const maxMagnitude = Math.max(...magnitudes);
  const round = (value: number, digitCount = digits): number => Number(value.toPrecision(digitCount));
  const isShort =
    digits <= MAX_COMPACT_DIGITS ||
    magnitudes.every((magnitude) => round(magnitude, MAX_COMPACT_DIGITS) === magnitude);
  const formatMagnitude = (magnitude: number): string => {
    if (!magnitudes.every(isFixedNotation)) return magnitude.toExponential().replace("+", "");
    const power = isShort && maxMagnitude >= 1e5 ? clamp(Math.floor(Math.log10(magnitude) / 3), 0, 4) : 0;
    const text = String(round(magnitude / 1000 ** power, 15));
    return (
      (maxMagnitude >= 1e4 ? text.replace(/^\d+/, (whole) => formatCount(Number(whole))) : text) +
      COMPACT_SUFFIXES[power]
    );
  };
  return (value) =>
    value === 0
      ? "0"
      : (value < 0 ? "−" : "") + formatMagnitude(Math.min(round(Math.abs(value)), Number.MAX_VALUE));
}

/** One number for a figure, with at most `digits` significant digits. */
export function formatCompact(value: number, digits: number): string {
  return createCompactFormatter([value], digits)(value);
}

/** Undefined if the magnitudes are extreme, very different or all zero. */
function findSharedDecimalCount(values: readonly number[], digits: number): number | undefined {
  const magnitudes = values.map(Math.abs).filter((magnitude) => magnitude > 0 && Number.isFinite(magnitude));
  const [smallest, largest] = [Math.min(...magnitudes), Math.max(...magnitudes)];
  if (
    magnitudes.length === 0 ||
    !magnitudes.every(isFixedNotation) ||
    largest > MAX_SHARED_MAGNITUDE_RATIO * smallest
  )
    return undefined;
  return Math.max(getDecimalCount(largest, digits), getDecimalCount(smallest, 2));
}

function findDistinguishingDigitCount(values: readonly number[], digits: number): number {
  const distinct = [...new Set(values)];
  let digitCount = digits;
  while (
    digitCount < MAX_DIGITS &&
    new Set(distinct.map((value) => formatNumber(value, digitCount))).size < distinct.length
  )
    digitCount++;
  return digitCount;
}

export function isFixedNotation(value: number): boolean {
  return value === 0 || (Math.abs(value) >= MIN_FIXED_MAGNITUDE && Math.abs(value) < MAX_FIXED_MAGNITUDE);
}

function getDecimalCount(value: number, digits: number): number {
  return value === 0 ? 0 : Math.max(0, digits - 1 - Math.floor(Math.log10(Math.abs(value))));
}

/** Inserts thousands separators from five digits up, so that years have none. */
function groupThousands(text: string): string {
  return text.replace(/^(-?)(\d{5,})/, (_, sign, whole) => sign + formatCount(Number(whole)));
}
