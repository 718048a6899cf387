import { formatNumber, MISSING_TEXT } from "./numbers.ts";

export const DAY_MS = 86_400_000;

/** The lengths of the ISO 8601 prefixes that end at the day, minute, second and millisecond. */
const ISO_PREFIX_LENGTHS = [10, 16, 19, 23];
const DURATION_UNITS: [unit: string, milliseconds: number][] = [
  ["days", DAY_MS],
  ["hours", 3_600_000],
  ["min", 60_000],
  ["s", 1000],
];

/** A UTC formatter at the coarsest precision that distinguishes `times`: 2024-03-31, or 2024-03-31 14:05. */
export function createDateFormatter(times: readonly number[]): (time: number) => string {
  const countDistinct = (length: number): number =>
    new Set(times.map((time) => formatDate(time, length))).size;
  const distinctCount = countDistinct(Math.max(...ISO_PREFIX_LENGTHS));
  const length = ISO_PREFIX_LENGTHS.find((each) => countDistinct(each) === distinctCount);
  return (time) => formatDate(time, length);
}

/** A duration in the largest unit of which it has at least 2. */
export function formatDuration(milliseconds: number): string {
  if (Number.isNaN(milliseconds)) return MISSING_TEXT;
  const [unit, size] = DURATION_UNITS.find(([, each]) => milliseconds >= 2 * each) ?? ["ms", 1];
  return `${formatNumber(milliseconds / size, 3)} ${unit}`;
}

/** The first `length` characters of a UTC time, without a time of midnight. The default omits zero seconds. */
export function formatDate(time: number, length?: number): string {
  const text: string | null = new Date(Math.ceil(time)).toJSON();
  return (
    text
      ?.slice(0, length ?? text.search(/(:00)?\.000Z|Z/))
      .replace(/T[0:.]*$/, "")
      .replace("T", " ") ?? MISSING_TEXT
  );
}
