// The labels that mark a row as a total, a statistic or a footnote. Totals in other languages are found by arithmetic.
import { formatCell, isFilled, isMissingNumber } from "../cells/cell.ts";
import { isNumber } from "../cells/number.ts";
import type { Cell, SummaryRowCandidate } from "../types.ts";

const SUM_WORDS =
  "totals?|totale|totaal|totalt|sum|summe|somme|suma|gesamt(summe|ergebnis)?|insgesamt|итого|всего|合計|合计|总计";
const MEAN_WORDS = "average|mean|mittelwert|durchschnitt|moyenne|promedio|среднее|平均";
const TOTAL_LABEL = new RegExp(
  String.raw`^\W{0,3}((grand|sub|overall)[ -]?)?(${SUM_WORDS}|${MEAN_WORDS}|all$)(?![\p{L}\d])|\stotal:?$`,
  "iu",
);
const MEAN_LABEL = new RegExp(String.raw`^[^\p{L}]*(overall )?(${MEAN_WORDS})`, "iu");
const STATISTIC_LABEL =
  /^(count|median|min(imum)?|max(imum)?|variance|std|st(d\.?|andard)? ?dev(iation)?)[.:]?$/i;
const FOOTNOTE_START = /^(\*|(sources?|notes?|quelle|generated|exported|copyright)\b.|©|\(\d+ rows?)/i;
const INNER_TOTAL_LABEL = /^((grand|sub)[ -]?)?totals?:?$/i;
const INNER_LABEL = new RegExp(`^((grand|sub)[ -]?)?(${SUM_WORDS}|${MEAN_WORDS}):?$`, "i");
/** A label may follow numbers or the names of its group, as in "North, Total". */
const LABEL_COLUMN_COUNT = 4;
const MAX_INNER_LABEL_LENGTH = 14;
const FIRST_LETTER_CODE = 65;

/** Whether a row's first cell could label a total, a statistic or a footnote. */
export function isSummaryLabel(text: string): boolean {
  return TOTAL_LABEL.test(text) || STATISTIC_LABEL.test(text) || FOOTNOTE_START.test(text);
}

export function isMeanLabel(label: string): boolean {
  return MEAN_LABEL.test(label);
}

/** Whether a label is one word, as "Total" is and "Total Recall" is not. */
export function isBareLabel(label: string): boolean {
  return /^\W*((grand|sub|overall)[ -]?)?[\p{L}]+\W*$/iu.test(label);
}

/** A label in a cell after the first. It runs on every row, so the cheap tests come first. */
export function findInnerLabel(cells: Cell[]): string | undefined {
  for (let column = 1; column < LABEL_COLUMN_COUNT && column < cells.length; column++) {
    const cell = cells[column];
    if (typeof cell !== "string" || cell.length > MAX_INNER_LABEL_LENGTH || cell === "") continue;
    if (cell.charCodeAt(0) < FIRST_LETTER_CODE || !INNER_LABEL.test(cell)) continue;
    // After a name, "Average" is more often a grade.
    if (INNER_TOTAL_LABEL.test(cell) || cells.slice(0, column).filter(isFilled).every(isNumber)) return cell;
  }
  return undefined;
}

/** A row's first filled cell. */
export function getRowLabel(cells: Cell[]): string {
  return formatCell(cells.find(isFilled)).trim();
}

export function findSummaryLabel(cells: Cell[]): Omit<SummaryRowCandidate, "row"> | undefined {
  const firstLabel = getRowLabel(cells);
  if (STATISTIC_LABEL.test(firstLabel)) return { kind: "statistic", label: firstLabel };
  if (TOTAL_LABEL.test(firstLabel)) return { kind: "total", label: firstLabel };
  const label = findInnerLabel(cells);
  return label === undefined ? undefined : { kind: "total", label, isWeak: !INNER_TOTAL_LABEL.test(label) };
}

/** Whether a row's filled cells are short prose that is set apart from the table, or that starts as notes do. */
export function isFootnote(
  filledCells: Cell[],
  columnCount: number,
  isShort: boolean,
  isSetApart: boolean,
): boolean {
  const label = getRowLabel(filledCells);
  if (filledCells.length > 2 || filledCells.some(isNumber) || isMissingNumber(label)) return false;
  if (isSetApart && (columnCount > filledCells.length || label.includes(" "))) return true;
  return FOOTNOTE_START.test(label) || (isShort && /:|\s\S+\s/.test(label));
}
