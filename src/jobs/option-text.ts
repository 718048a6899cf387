// Parses the text of flags and form fields. Text of an unexpected form is returned unchanged, and fails validation.

import type { OptionSpec, OptionType } from "../options/spec.ts";
import { parseIsoDate } from "../table/index.ts";

type Parser = (text: string) => unknown;

const PARSERS_BY_TYPE: Partial<Record<OptionType, Parser>> = {
  number: parseCoordinate,
  integer: parseNumber,
  fraction: parseFraction,
  numberList: (text) => parseNumberList(text, parseCoordinate),
  columnList: (text) => splitColumns([text]),
};

const PARSERS_BY_NAME: Record<string, Parser | undefined> = {
  k: parseK,
  init: parseCenters,
  transform: parseValueByColumn,
  quantiles: (text) => parseNumberList(text, parseFraction),
  legendFormat: parseNumberFormat,
  // A POSIX locale, such as de_DE.UTF-8.
  locale: (text) => text.replace(/\..*/, "").replaceAll("_", "-"),
  scheme: (text) => (text.includes(",") ? text.split(/\s*,\s*(?![^(]*\))/) : text),
};

/** The value of the option `name`. `validateJobOptions` checks it. */
export function parseOptionText(name: string, { type }: Pick<OptionSpec, "type">, text: string): unknown {
  return (PARSERS_BY_NAME[name] ?? PARSERS_BY_TYPE[type] ?? String)(text);
}

export function parseNumber(text: string): number | string {
  return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text.trim()) ? Number(text) : text;
}

/** A number, or a date such as 2024-03-31. */
function parseCoordinate(text: string): number | string {
  const time = parseIsoDate(text);
  return Number.isNaN(time) ? parseNumber(text) : time;
}

/** 0.01, or 1%. */
function parseFraction(text: string): number | string {
  const percent = text.endsWith("%") ? parseNumber(text.slice(0, -1)) : text;
  return typeof percent === "number" ? percent / 100 : parseNumber(text);
}

/** Comma-separated numbers, or "none" for the empty list. */
export function parseNumberList(text: string, parseItem = parseNumber): number[] | string {
  if (text === "none") return [];
  const items = text.split(",").map((item) => parseItem(item.trim()));
  return items.every((item) => typeof item === "number") ? items : text;
}

/** A number, "auto", or a range such as 2-6. */
function parseK(text: string): unknown {
  const range = /^\[?(\d+)\s*(?:-|\.\.|:|,(?=.*\]))\s*(\d+)\]?$/.exec(text);
  return range ? [Number(range[1]), Number(range[2])] : parseNumber(text);
}

/** The name of an initialization, or centers: 1,5,9 on one column, and 1,2/5,6 on many. */
function parseCenters(text: string): unknown {
  const centers = text.split("/").map((center) => parseNumberList(center, parseCoordinate));
  if (centers.some((center) => typeof center === "string")) return text;
  return centers.length > 1 ? centers : centers[0];
}

/** One value for all columns, or assignments such as price=log,age=rank. */
function parseValueByColumn(text: string): unknown {
  if (!text.includes("=")) return text;
  const assignments = [...text.matchAll(/(.+?)=([^=,]*)(?:,|$)/gsy)];
  const isComplete = assignments.map(([match]) => match).join("") === text;
  return isComplete
    ? Object.fromEntries(assignments.map(([, name, item]) => [name.trim(), item.trim()]))
    : text;
}

/** "percent", "compact", a currency code, or the options of `Intl.NumberFormat` as JSON. */
function parseNumberFormat(text: string): unknown {
  if (text === "percent") return { style: "percent" };
  if (text === "compact") return { notation: "compact" };
  if (/^[A-Z]{3}$/.test(text)) return { style: "currency", currency: text };
  try {
    return JSON.parse(text);
  } catch {
    return text;
  }
}

/** Splits the values of a column list at commas, except inside a text for which `isColumnName` holds. */
export function splitColumns(
  texts: readonly string[],
  isColumnName: (text: string) => boolean = () => false,
): string[] {
  return texts.flatMap((text) => {
    const pieces = text.split(",");
    const names: string[] = [];
    while (pieces.length > 0) {
      let count = pieces.length;
      while (count > 1 && !isColumnName(pieces.slice(0, count).join(","))) count--;
      names.push(pieces.splice(0, count).join(",").trim());
    }
    return names.filter((name) => name !== "");
  });
}
