// Dates are milliseconds since 1970, and durations are hours. A time without a zone is UTC on every machine.
import type { Cell } from "../types.ts";
import { FormattedNumber } from "./cell.ts";

export type DateOrder = "dmy" | "mdy";

/** A written date under each field order; NaN where the text is invalid in that order. */
export type ParsedDate = Record<DateOrder, number>;

export const DAY_MS = 86_400_000;
const HOUR_MS = 3_600_000;
const MAX_DATE_LENGTH = 60;
const DURATION_UNIT = "h:mm:ss";

const TIME = String.raw`(?:(?:T|,? +)(?<hour>\d\d?):(?<minute>[0-5]\d)(?::(?<second>[0-5]\d(?:\.\d+)?))? ?(?<meridiem>[AP]M)? ?(?:Z|UTC|GMT|(?<zoneSign>[+-])(?<zoneHour>\d\d)(?::?(?<zoneMinute>\d\d))?)?)?`;
const DATE_PATTERNS = [
  String.raw`(?<year>\d{4})([-/.])(?<month>\d\d?)\2(?<day>\d\d?)`,
  // A two-digit year requires slashes, since 1.2.30 is more often a version.
  String.raw`(?<first>\d\d?)([-/.])(?<next>\d\d?)\2(?<year>\d{4}|(?<=/)\d\d)`,
  String.raw`(?<monthName>[a-z]{3,9})\.? (?<day>\d\d?),? (?<year>\d{4})`,
  String.raw`(?<day>\d\d?)[- ](?<monthName>[a-z]{3,9})\.?[- ](?<year>\d{4}|\d\d)`,
].map((date) => new RegExp(`^${date}${TIME}$`, "i"));
const MONTH_NAMES =
  "january february march april may june july august september october november december".split(" ");
const DURATION = /^(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/;

type DateFields = Record<string, string | undefined>;

/** Parses "2001-01-31T00:47+01:00", "2001/01/31 00:47", "31.01.2001", "01/31/2001 1:30 PM" or "Jun 12 1998". */
export function parseDate(cell: string): ParsedDate | undefined {
  const text = cell.trim();
  if (text.length > MAX_DATE_LENGTH) return undefined;
  for (const pattern of DATE_PATTERNS) {
    const fields: DateFields | undefined = pattern.exec(text)?.groups;
    if (!fields) continue;
    const { first, next, monthName, day } = fields;
    const month = monthName
      ? MONTH_NAMES.findIndex((name) => name.startsWith(monthName.toLowerCase())) + 1
      : Number(fields.month ?? first);
    const mdy = computeTimestamp(fields, month, Number(day ?? next));
    const dmy = first ? computeTimestamp(fields, Number(next), Number(first)) : mdy;
    return Number.isNaN(mdy) && Number.isNaN(dmy) ? undefined : { dmy, mdy };
  }
  return undefined;
}

function computeTimestamp(fields: DateFields, month: number, day: number): number {
  const { year = "", hour = 0, minute = 0, second = 0, meridiem, zoneHour = 0, zoneMinute = 0 } = fields;
  // POSIX's pivot for two-digit years.
  const century = year.length > 2 ? 0 : Number(year) < 69 ? 2000 : 1900;
  const date = new Date(0);
  date.setUTCFullYear(century + Number(year), month - 1, day);
  if (date.getUTCMonth() !== month - 1 || Number(hour) > (meridiem ? 12 : 24)) return Number.NaN;
  const hours = meridiem ? (Number(hour) % 12) + (/^p/i.test(meridiem) ? 12 : 0) : Number(hour);
  const zoneMinutes = (fields.zoneSign === "-" ? -1 : 1) * (60 * Number(zoneHour) + Number(zoneMinute));
  // Date.parse truncates to milliseconds too. The tolerance is below a nanosecond, and absorbs the product's rounding.
  const milliseconds = Math.floor(1000 * Number(second) + 1e-7);
  return date.getTime() + 60_000 * (60 * hours + Number(minute) - zoneMinutes) + milliseconds;
}

/** The timestamp of text that starts with the year, as ISO 8601 does; otherwise NaN. */
export function parseIsoDate(text: string): number {
  return (/^\s*\d{4}/.test(text) ? parseDate(text)?.mdy : undefined) ?? Number.NaN;
}

export function isDate(cell: Cell): boolean {
  return cell instanceof Date || (typeof cell === "string" && parseDate(cell) !== undefined);
}

/** Parses "2:30" or "26:30:05". Their units differ, since beside the second form the first could be minutes. */
export function parseDuration(text: string): FormattedNumber | undefined {
  const [, sign, hours, minutes, seconds] = DURATION.exec(text.trim()) ?? [];
  if (!hours) return undefined;
  const totalSeconds = 3600 * Number(hours) + 60 * Number(minutes) + Number(seconds ?? 0);
  return new FormattedNumber(
    (sign ? -totalSeconds : totalSeconds) / 3600,
    text,
    seconds ? DURATION_UNIT : "h:mm",
  );
}

export function isDuration(cell: Cell): boolean {
  if (cell instanceof FormattedNumber) return cell.unit === DURATION_UNIT;
  return typeof cell === "string" && DURATION.test(cell.trim());
}

export function createDurationCell(milliseconds: number): FormattedNumber {
  const magnitude = Math.abs(milliseconds);
  const minutesAndSeconds = new Date(magnitude % HOUR_MS).toISOString().slice(13, -1).replace(".000", "");
  const text = `${milliseconds < 0 ? "-" : ""}${Math.floor(magnitude / HOUR_MS)}${minutesAndSeconds}`;
  return new FormattedNumber(milliseconds / HOUR_MS, text, DURATION_UNIT);
}

/** A Date, or ISO 8601 text where `ticks` is finer than a millisecond. A tick is 10^-`extraDigits` milliseconds. */
export function createTimestampCell(ticks: bigint, extraDigits: number): Date | string {
  const ticksPerMillisecond = 10n ** BigInt(extraDigits);
  const remainder = ((ticks % ticksPerMillisecond) + ticksPerMillisecond) % ticksPerMillisecond;
  const date = new Date(Number((ticks - remainder) / ticksPerMillisecond));
  if (remainder === 0n || Number.isNaN(date.getTime())) return date;
  return date.toISOString().replace("Z", `${String(remainder).padStart(extraDigits, "0")}Z`);
}

/** The time of day that `ticks` since midnight denote: "10:30:00". */
export function formatTimeOfDay(ticks: bigint, extraDigits: number): string {
  const time = createTimestampCell(ticks, extraDigits);
  return (typeof time === "string" ? time : time.toISOString()).slice(11).replace(/(\.000)?Z$/, "");
}
