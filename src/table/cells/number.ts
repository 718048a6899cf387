import type { Cell, DecimalSeparator } from "../types.ts";
import { FormattedNumber } from "./cell.ts";

/** A written number. Its value under each decimal separator is NaN where the text is invalid with that separator. */
export interface ParsedNumber {
  ".": number;
  ",": number;
  /** A currency or percent sign, or else empty. */
  unit: string;
  /** Whether a bound ("<0.5", "250,000+") or a status flag ("3.0 p") accompanies the number. */
  isAnnotated?: boolean;
}

const MAX_NUMBER_LENGTH = 400;
/** Any decimal of this many significant digits survives a round trip through a double. */
export const MAX_EXACT_DIGITS = 15;
const POWERS_OF_TEN = Array.from({ length: MAX_EXACT_DIGITS + 1 }, (_, power) => Number(`1e${power}`));
const [ZERO_CODE, MINUS_CODE, POINT_CODE] = [48, 45, 46];

const UNIT = String.raw`%|‰|(?:[A-Z]{1,2})?\p{Sc}|USD|EUR|GBP|JPY|CHF|CAD|AUD|CNY|INR|SEK|NOK|DKK|PLN|BRL|kr\.?|zł|Kč|円|元`;
const DIGITS = String.raw`[.,]?\d(?:[\d.,'’ ]*\d)?[.,]?`;
const NUMBER = new RegExp(
  String.raw`^([-+(]?) ?(${UNIT})? ?([-+(]?) ?(${DIGITS})([eE][-+]?\d+)? ?([-)]?) ?(${UNIT})?(\)?)$`,
  "u",
);
/**
 * A bound, a footnote mark, or Eurostat's status flags, which combine in alphabetical order. The letters of
 * magnitudes (k, m, bn) are not among them.
 */
const ANNOTATION =
  /^(?:[<>]=?|[≤≥~≈]) ?| ?(?:\+|[*†‡]{1,3}|\([bcdefnprsuzEPR]\)|\[[bcdefnprsuzEPR]\])$| (?:n|(?=.)b?c?d?e?f?p?r?s?u?z?)$/;
/** Excel's accounting format shows 0 as a dash beside the currency. */
const ACCOUNTING_ZERO = /^(?:(?<before>\p{Sc}) ?-|- ?(?<after>\p{Sc}))$/u;
const SIGNS = new Map([
  ["", 1],
  ["+", 1],
  ["-", -1],
  ["()", -1],
]);

/** Groups of three digits, or India's groups of two before a last three, all with the same separator. */
function createDigitPattern(groupSeparator: string, decimalSeparator: string): RegExp {
  return new RegExp(
    String.raw`^(?:\d*|[1-9]\d{0,2}([${groupSeparator}'’ ])(?:(?:\d{3}\1)*|(?:\d\d\1)+)\d{3})(?:[${decimalSeparator}]\d*)?$`,
  );
}
const DIGIT_PATTERNS = { ".": createDigitPattern(",", "."), ",": createDigitPattern(".", ",") };

/**
 * The value of text such as "-12.5", with only a sign, digits and the decimal separator of that character code;
 * otherwise NaN. Up to 15 digits and their power of ten are exact doubles, so one division rounds correctly.
 */
export function parsePlainNumber(text: string, separatorCode = POINT_CODE): number {
  const start = text.charCodeAt(0) === MINUS_CODE ? 1 : 0;
  let separatorIndex = -1;
  let significand = 0;
  for (let index = start; index < text.length; index++) {
    const code = text.charCodeAt(index);
    if (code >= ZERO_CODE && code <= ZERO_CODE + 9) significand = significand * 10 + (code - ZERO_CODE);
    else if (code === separatorCode && separatorIndex < 0) separatorIndex = index;
    else return Number.NaN;
  }
  const digitCount = text.length - start - (separatorIndex < 0 ? 0 : 1);
  if (digitCount === 0) return Number.NaN;
  if (digitCount > MAX_EXACT_DIGITS)
    return Number(separatorCode === POINT_CODE ? text : text.replace(",", "."));
  const magnitude =
    separatorIndex < 0 ? significand : significand / POWERS_OF_TEN[text.length - 1 - separatorIndex];
  return start === 1 ? -magnitude : magnitude;
}

/** Parses a number in any common notation: "1,234.5", "(12)", "3,5 €", "1e-3", "−4", "12%", "<0.5", "3.0 p". */
export function parseNumber(cell: string): ParsedNumber | undefined {
  if (cell.length > MAX_NUMBER_LENGTH) return undefined;
  const text = (/[^ -~]/.test(cell) ? normalizeCharacters(cell) : cell).trim().replace(/ {2,}/g, " ");
  const parsed = parseUnannotatedNumber(text);
  if (parsed || !ANNOTATION.test(text)) return parsed;
  const annotated = parseUnannotatedNumber(text.replace(ANNOTATION, ""));
  return annotated && { ...annotated, isAnnotated: true };
}

function parseUnannotatedNumber(text: string): ParsedNumber | undefined {
  if (/^[-+]?(inf(inity)?|∞)$/i.test(text)) {
    const infinity = text[0] === "-" ? Number.NEGATIVE_INFINITY : Number.POSITIVE_INFINITY;
    return { ".": infinity, ",": infinity, unit: "" };
  }
  const match = NUMBER.exec(text.replace(ACCOUNTING_ZERO, "$<before>0$<after>"));
  if (!match) return undefined;
  const [, outerSign, prefix = "", innerSign, digits, exponent = "", trailingSign, suffix = "", closing] =
    match;
  const sign = SIGNS.get(outerSign + innerSign + trailingSign + closing);
  if (sign === undefined || (prefix && suffix)) return undefined;
  const computeValue = (separator: DecimalSeparator): number => {
    // Digits before an exponent are never grouped.
    if (!DIGIT_PATTERNS[separator].test(digits) || (exponent && /\D/.test(digits.replace(separator, ""))))
      return Number.NaN;
    const ungrouped = digits.replace(separator === "." ? /[^\d.]/g : /[^\d,]/g, "");
    return sign * Number(ungrouped.replace(",", ".") + exponent);
  };
  const parsed = { ".": computeValue("."), ",": computeValue(","), unit: prefix + suffix };
  return Number.isNaN(parsed["."]) && Number.isNaN(parsed[","]) ? undefined : parsed;
}

/** Whether a cell is a number under either decimal separator, with or without an annotation. */
export function isNumber(cell: Cell): boolean {
  if (typeof cell !== "string")
    return typeof cell === "number" || typeof cell === "bigint" || cell instanceof FormattedNumber;
  return !Number.isNaN(parsePlainNumber(cell)) || parseNumber(cell) !== undefined;
}

export function isAnnotatedNumber(cell: Cell): boolean {
  return typeof cell === "string" && ANNOTATION.test(cell.trim()) && parseNumber(cell)?.isAnnotated === true;
}

/** Whether a cell is a number with a magnitude or unit that is not interpreted, such as "5k" or "7 kg". */
export function hasUnitSuffix(cell: Cell): boolean {
  return typeof cell === "string" && /^\s*[-+]?\p{Sc}?\d[\d.,]* ?[\p{L}°][\p{L}²³/.]{0,7}\s*$/u.test(cell);
}

/** Replaces full-width forms, typographic minus signs and special spaces by ASCII. Superscript digits stay. */
function normalizeCharacters(text: string): string {
  return text
    .replace(/[\uff01-\uffe6]/g, (character) => character.normalize("NFKC"))
    .replace(/[−–]/g, "-")
    .replace(/[\u200b\u200e\u200f]/g, "")
    .replace(/\s/g, " ");
}

/** The decimal `unscaled` x 10^-`scale`, rounded once. It keeps its text where a double would lose digits. */
export function createDecimalCell(unscaled: bigint, scale: number): number | FormattedNumber {
  const value = Number(`${unscaled}e${-scale}`);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  if (digits.replace(/^0+|0+$/g, "").length <= MAX_EXACT_DIGITS) return value;
  const magnitude =
    scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits + "0".repeat(-scale);
  return new FormattedNumber(value, (unscaled < 0n ? "-" : "") + magnitude);
}
