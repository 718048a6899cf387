import type { AddedColumn, Cell, ColumnType } from "../types.ts";

/** Missing in any column. "None" and "-" could be categories. */
const MISSING_TEXT = /^(|NA|[nN]\/[aA]|#N\/A|<NA>|NaN|nan|null|NULL|\\N)$/;
/** Also missing among numbers. It includes Eurostat's ": c" and suppression marks such as "(X)" and "[c]". */
const MISSING_NUMBER =
  /^(n\.?\/?[ad]\.?|[-+]?nan|nat|null|none|nil|missing|undefined|[-–—?*]+|:( ?[a-z]{1,3})?|\([a-z]{1,2}\)|\[[a-z]\]|\.{1,3}|…|#(n\/a|nv|div\/0!|value!|ref!|num!|name\?|null!))$/i;

/** A typed number whose text says more than its value: a percentage, a zero-padded code, a long decimal or a duration. */
export class FormattedNumber {
  readonly value: number;
  readonly text: string;
  /** "%" or a duration's pattern, or else empty. */
  readonly unit: string;
  /** What a typed format stores for it, if not the text. */
  readonly storedValue?: number;

  constructor(value: number, text: string, unit = "", storedValue?: number) {
    this.value = value;
    this.text = text;
    this.unit = unit;
    this.storedValue = storedValue;
  }
}

/** Whether a cell is null or only whitespace. */
export function isBlank(cell: Cell): boolean {
  return cell === null || cell === undefined || (typeof cell === "string" && cell.trim() === "");
}

export function isFilled(cell: Cell): boolean {
  return !isBlank(cell);
}

/** Whether trimmed text denotes a missing value in a column of any kind. */
export function isMissingText(text: string): boolean {
  return MISSING_TEXT.test(text);
}

/** Whether a cell denotes a missing value in a numeric column. */
export function isMissingNumber(cell: Cell): boolean {
  if (typeof cell !== "string") return cell === null || cell === undefined || Number.isNaN(cell);
  const text = cell.trim();
  return isMissingText(text) || MISSING_NUMBER.test(text);
}

/** Whether a cell is an array or a typed array, other than raw bytes. */
export function isList(cell: Cell): cell is ArrayLike<Cell> {
  return Array.isArray(cell) || (ArrayBuffer.isView(cell) && !(cell instanceof Uint8Array));
}

/** Any cell as text: dates in ISO 8601, bytes in hexadecimal, nested values as JSON. */
export function formatCell(cell: Cell): string {
  if (cell === null || cell === undefined) return "";
  if (typeof cell !== "object") return String(cell);
  if (cell instanceof FormattedNumber) return cell.text;
  if (cell instanceof Date) return cell.toJSON()?.replace("T00:00:00.000Z", "") ?? "";
  return cell instanceof Uint8Array ? cell.toHex() : formatJson(cell);
}

/** Any cell as JSON. Unlike JSON.stringify, it keeps every digit of a bigint. */
export function formatJson(cell: Cell): string {
  if (typeof cell === "bigint") return String(cell);
  if (typeof cell !== "object" || cell === null) return JSON.stringify(cell ?? null);
  if (cell instanceof Date || cell instanceof Uint8Array || cell instanceof FormattedNumber)
    return JSON.stringify(formatCell(cell));
  if (isList(cell)) return `[${Array.from(cell, formatJson).join(",")}]`;
  const members = Object.entries(cell).map(([key, member]) => `${JSON.stringify(key)}:${formatJson(member)}`);
  return `{${members.join(",")}}`;
}

/** The cell of an added column; null where it is empty. */
export function getAddedCell(column: AddedColumn, row: number): number | string | null {
  const value = column.values[row];
  if (column.type === "text") return value < 0 ? null : column.categories[value];
  return (column.type === "integer" ? value === -1 : !Number.isFinite(value)) ? null : value;
}

/** A function from a row to the text of its added cell. Each distinct label or category is formatted once. */
export function createAddedCellFormatter(
  column: AddedColumn,
  format: (cell: number | string | null) => string,
): (row: number) => string {
  if (column.type === "number") return (row) => format(getAddedCell(column, row));
  const { values } = column;
  const texts: string[] = [];
  // The smallest label is -2, for noise.
  return (row) => (texts[values[row] + 2] ??= format(getAddedCell(column, row)));
}

/** A cell as a format with one type for each column stores it. */
export function toStoredValue(cell: Cell, type: ColumnType): Cell {
  if (cell === null) return null;
  return type === "mixed" ? formatCell(cell) : type === "bigint" ? BigInt(cell as number) : cell;
}
