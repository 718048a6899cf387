import { utcInterval } from "@observablehq/plot";
import { range } from "d3-array";
import { DAY_MS } from "../../format/dates.ts";

/** Calendar units, their approximate durations, and the multiples that are used as tick steps. */
const UNITS: [name: string, milliseconds: number, multiples: number[]][] = [
  ["second", 1000, [1, 5, 15, 30]],
  ["minute", 60_000, [1, 5, 15, 30]],
  ["hour", 3_600_000, [1, 3, 6, 12]],
  ["day", DAY_MS, [1, 2]],
  ["week", 7 * DAY_MS, [1, 2]],
  ["month", 30 * DAY_MS, [1, 2, 3, 6]],
  ["year", 365 * DAY_MS, range(5).flatMap((power) => [1, 2, 5].map((digit) => digit * 10 ** power))],
];

/** Candidate tick lists in UTC from `min` to `max`, from about `targetCount` ticks down to one. */
export function listDateTickCandidates(min: number, max: number, targetCount: number): number[][] {
  const candidates = UNITS.flatMap(([name, milliseconds, multiples]) =>
    multiples
      .filter((multiple) => max - min < 2 * targetCount * multiple * milliseconds)
      .map((multiple) => utcInterval(`${multiple} ${name}s` as "2 days"))
      .map((interval) => interval.range(new Date(min), new Date(max + 1)).map(Number)),
  ).filter((times) => times.length > 0);
  return candidates.length > 0 ? candidates : [[min]];
}

/** Formats times without the trailing fields that are at their minimum in all of them: 2024, 2024-03, 2024-03-31 06:00. */
export function createDateTickFormatter(times: number[]): (time: number) => string {
  const formatInFull = (time: number): string =>
    (new Date(time).toJSON() ?? String(time))
      .replace(/(:00)?\.000Z|Z/, "")
      .replace(/T00:00$/, "")
      .replace("T", " ");
  const shared = ["-01-01", "-01"].find(
    (end) => times.length > 1 && times.every((time) => formatInFull(time).endsWith(end)),
  );
  return (time) => formatInFull(time).slice(0, shared ? -shared.length : undefined);
}
