// A sheet stores dates, durations, percentages and padded codes as numbers. Only the cell's format tells them apart.
import { strFromU8 } from "fflate";
import { FormattedNumber } from "../cells/cell.ts";
import { MAX_EXACT_DIGITS } from "../cells/number.ts";
import { createDurationCell, DAY_MS } from "../cells/time.ts";
import type { Cell } from "../types.ts";
import { readRelatedPart, type Workbook } from "./workbook.ts";
import { findTags, getAttribute, getElementContent } from "./xml.ts";

export type NumberConverter = (value: number) => Cell;

/** The serial number of 1970-01-01 in each date system. */
export const UNIX_EPOCH_SERIAL = { 1900: 25_569, 1904: 24_107 } as const;
/** A time-of-day format on a larger value hides the date of a timestamp. */
const MAX_DAYS_IN_TIME_FORMAT = 1000;

/** An equivalent code for each range of ECMA-376's built-in formats that is not a plain number. */
const BUILT_IN_FORMATS: [first: number, last: number, code: string][] = [
  [9, 10, "0%"],
  [14, 17, "d"],
  [18, 21, "h"],
  [22, 22, "d"],
  [27, 31, "d"],
  [32, 35, "h"],
  [36, 36, "d"],
  [45, 47, "[h]"],
  [50, 58, "d"],
];

/** For each cell style, what turns a stored number into its cell; undefined for a plain number. */
export function readNumberConverters(
  workbook: Workbook,
  usesStoredPercent: boolean,
): (NumberConverter | undefined)[] {
  const [properties = ""] = findTags(strFromU8(workbook.parts[workbook.mainPath]), "workbookPr");
  const epochSerial =
    UNIX_EPOCH_SERIAL[/^(1|true)$/.test(getAttribute(properties, "date1904") ?? "") ? 1904 : 1900];
  const styles = readRelatedPart(workbook, "styles");
  const getFormatId = (tag: string): number => Number(getAttribute(tag, "numFmtId"));
  const customCodes = new Map(
    findTags(getElementContent(styles, "numFmts"), "numFmt").map((tag) => [
      getFormatId(tag),
      getAttribute(tag, "formatCode"),
    ]),
  );
  return findTags(getElementContent(styles, "cellXfs"), "xf").map((tag) => {
    const id = getFormatId(tag);
    const code =
      customCodes.get(id) ?? BUILT_IN_FORMATS.find(([first, last]) => id >= first && id <= last)?.[2];
    return code === undefined ? undefined : createConverter(code, epochSerial, usesStoredPercent);
  });
}

function createConverter(
  code: string,
  epochSerial: number,
  usesStoredPercent: boolean,
): NumberConverter | undefined {
  // Literals, padding, colors and locales say nothing about the value.
  const [tokens] = code.replace(/"[^"]*"|[\\_*].|\[(?!(h+|m+|s+)\])[^\]]*\]|General/gi, "").split(";");
  const toDate: NumberConverter = (serial) => new Date(Math.round((serial - epochSerial) * DAY_MS));
  const toDuration: NumberConverter = (days) => createDurationCell(Math.round(days * DAY_MS));
  if (tokens.includes("[")) return toDuration;
  if (/[yd]/i.test(tokens)) return toDate;
  if (/[hs]/i.test(tokens))
    return (days) => (days < MAX_DAYS_IN_TIME_FORMAT ? toDuration(days) : toDate(days));
  if (/m/i.test(tokens)) return toDate;
  if (tokens.includes("%") && !usesStoredPercent) {
    return (fraction) => {
      const percent = Number((100 * fraction).toPrecision(MAX_EXACT_DIGITS));
      return new FormattedNumber(percent, `${percent}%`, "%", fraction);
    };
  }
  if (!/^0{2,}$/.test(tokens)) return undefined;
  return (value) =>
    Number.isSafeInteger(value) && value >= 0
      ? new FormattedNumber(value, String(value).padStart(tokens.length, "0"))
      : value;
}
