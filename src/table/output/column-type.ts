import { FormattedNumber, formatCell, isMissingNumber } from "../cells/cell.ts";
import { MAX_EXACT_DIGITS, parseNumber, parsePlainNumber } from "../cells/number.ts";
import type { Cell, ColumnType, DecimalSeparator } from "../types.ts";

/** JavaScript prints smaller numbers with an exponent. */
const MIN_FIXED_NOTATION = 1e-6;
const INT32_LIMIT = 2 ** 31;
/** Some writers never use an exponent. */
const SMALL_FRACTION = /^-?0\.0{6,}[1-9](\d{0,13}[1-9])?$/;
/** Python's and R's spelling of a small or large float, as in 1e-05. */
const CANONICAL_EXPONENT = /^-?[1-9](\.\d*[1-9])?e[-+]\d+$/;

/** Sees every cell of a column to find the type that holds each without loss, and then converts them. */
export interface TypeInferrer {
  isEmpty: boolean;
  addCell(cell: Cell): void;
  getType(): ColumnType;
  convertCell(cell: Cell): Cell;
}

/** For a format whose cells have types, or for text that must keep its spelling. */
export function createTypedInferrer(keepsText: boolean): TypeInferrer {
  const types = new Set<ColumnType>();
  const convertCell = (cell: Cell): Cell =>
    cell instanceof FormattedNumber
      ? keepsText
        ? cell.text
        : (cell.storedValue ?? cell.text)
      : (cell ?? null);
  return {
    isEmpty: true,
    addCell(cell) {
      if (cell === null || cell === undefined) return;
      this.isEmpty &&= cell === "";
      types.add(getCellType(convertCell(cell)));
    },
    getType() {
      if (types.size <= 1) return [...types][0] ?? "text";
      if (types.size > 2 || !types.has("integer")) return "mixed";
      return types.has("number") ? "number" : types.has("bigint") ? "bigint" : "mixed";
    },
    convertCell,
  };
}

/**
 * For a column of a delimited file. It becomes numeric only if no cell loses anything: in a column that was read as
 * numbers, its value; in any other, its spelling, since 1.10 may be a version and 12E3 a code.
 */
export function createTextInferrer(separator: DecimalSeparator, wasReadAsNumbers: boolean): TypeInferrer {
  const parse = wasReadAsNumbers ? parseLosslessNumber : parseRoundTripNumber;
  let type: ColumnType | undefined;
  return {
    isEmpty: true,
    addCell(cell) {
      const text = formatCell(cell);
      this.isEmpty &&= text === "";
      if (type === "text") return;
      const value = parse(text, separator);
      if (!Number.isNaN(value))
        type = type === "number" || text.includes(separator) ? "number" : getCellType(value);
      else if (!isMissingNumber(text)) type = "text";
    },
    getType: () => type ?? "text",
    convertCell(cell) {
      if (cell === "" || cell === undefined) return null;
      const value = type === undefined || type === "text" ? cell : parse(cell as string, separator);
      return Number.isNaN(value) ? null : value;
    },
  };
}

function getCellType(cell: Cell): ColumnType {
  if (typeof cell === "number")
    return Number.isInteger(cell) && Math.abs(cell) < INT32_LIMIT ? "integer" : "number";
  if (typeof cell === "string") return "text";
  if (typeof cell === "bigint" || typeof cell === "boolean") return typeof cell as ColumnType;
  return cell instanceof Date ? "date" : "mixed";
}

/** NaN unless the number prints back as `text`, in JavaScript or as a float in Python. */
function parseRoundTripNumber(text: string, separator: DecimalSeparator): number {
  // A short number without leading or trailing zeros always does, and printing it would double a conversion's time.
  const plain = parsePlainNumber(text, separator.charCodeAt(0));
  if (plain >= MIN_FIXED_NOTATION && text.length <= MAX_EXACT_DIGITS) {
    const last = text[text.length - 1];
    const hasCanonicalStart = text[0] === "0" ? text[1] === separator : text[0] !== separator;
    if (hasCanonicalStart && last !== separator && (last !== "0" || !text.includes(separator))) return plain;
  }
  if (separator === "," && text.includes(".")) return Number.NaN;
  const spelling = (separator === "," ? text.replace(",", ".") : text).trim();
  const value = Number(spelling);
  const printed = String(value);
  const isSame =
    spelling === printed ||
    SMALL_FRACTION.test(spelling) ||
    spelling === `${printed}.0` ||
    CANONICAL_EXPONENT.test(spelling);
  // Spreadsheets keep 15 digits, so a longer integer is an identifier.
  return isSame && Number.isFinite(value) && !/^-?\d{16,}$/.test(spelling) ? value : Number.NaN;
}

/** NaN if the number alone would lose a leading zero or plus, a unit, an annotation or digits. */
function parseLosslessNumber(text: string, separator: DecimalSeparator): number {
  const plain = parsePlainNumber(text, separator.charCodeAt(0));
  if (plain >= 0 && text.length < 16 && (text[0] !== "0" || text[1] === separator)) return plain;
  if (/^\s*(\+|-?0\d|-?\d{16,}\s*$)|\d{19}|-\s*$/.test(text) && !/^-?0[.,]0*\d{1,17}$/.test(text))
    return Number.NaN;
  if (!Number.isNaN(plain)) return plain;
  const parsed = parseNumber(text);
  return parsed && !parsed.unit && !parsed.isAnnotated && Number.isFinite(parsed[separator])
    ? parsed[separator]
    : Number.NaN;
}
