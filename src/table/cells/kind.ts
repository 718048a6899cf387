import type { Cell } from "../types.ts";
import { isList, isMissingNumber } from "./cell.ts";
import { isAnnotatedNumber, isNumber } from "./number.ts";
import { isDate, isDuration } from "./time.ts";

export type ColumnKind = "number" | "date" | "duration" | "boolean" | "vector" | "text" | "empty";

/** Bands such as "<18", "18-64" and "65+" are categories, so annotated numbers count only if few cells are text. */
const MIN_ANNOTATED_NUMBER_FRACTION = 0.9;

const isBoolean = (cell: Cell): boolean =>
  typeof cell === "boolean" || (typeof cell === "string" && /^\s*(true|false)\s*$/i.test(cell));

/** The kind of at least half of the non-missing cells, so that an invalid cell is reported instead of hiding the column. */
export function inferKind(cells: Cell[]): ColumnKind {
  const present = cells.filter((cell) => !isMissingNumber(cell));
  if (present.length === 0) return "empty";
  const isMajority = (predicate: (cell: Cell) => boolean): boolean =>
    2 * present.filter(predicate).length >= present.length;
  if (isMajority(isDuration)) return "duration";
  const numberCount = present.filter(isNumber).length;
  const isBound = (cell: Cell): boolean => typeof cell === "string" && /^\s*[<>≤≥]|\+\s*$/.test(cell);
  if (numberCount >= MIN_ANNOTATED_NUMBER_FRACTION * present.length && !present.every(isBound))
    return "number";
  if (2 * numberCount >= present.length && isMajority((cell) => isNumber(cell) && !isAnnotatedNumber(cell)))
    return "number";
  if (isMajority(isDate)) return "date";
  if (present.every(isBoolean)) return "boolean";
  const [first] = present;
  const isVector = (cell: Cell): boolean =>
    isList(cell) && isList(first) && cell.length === first.length && isNumber(cell[0]);
  return isMajority(isVector) ? "vector" : "text";
}
