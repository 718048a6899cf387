import { type Cell, type DecimalSeparator, ROW_STATE } from "../types.ts";
import { FormattedNumber, formatCell, isBlank, isMissingNumber } from "./cell.ts";
import type { ColumnKind } from "./kind.ts";
import { parseNumber, parsePlainNumber } from "./number.ts";
import { type DateOrder, parseDate, parseDuration } from "./time.ts";

/** A convention that holds for a whole column: the decimal separator of numbers, or the field order of dates. */
export type Notation = DecimalSeparator | DateOrder;

export const OTHER_NOTATION = { ".": ",", ",": ".", dmy: "mdy", mdy: "dmy" } as const;

/** A cell to mention in a message. */
export interface CellIssue {
  row: number;
  text: string;
}

/** Enough for every footnote and subtotal of a real table. */
const MAX_LOGGED_TEXTS = 10_000;
const MAX_LOGGED_TEXT_LENGTH = 100;

/** The rows in which something occurs. Some turn out not to be data, so they are counted after the pass. */
export class CellLog {
  readonly rows: number[] = [];
  private readonly texts: string[] = [];

  add(row: number, cell: Cell): void {
    if (this.rows.push(row) <= MAX_LOGGED_TEXTS)
      this.texts.push(formatCell(cell).trim().slice(0, MAX_LOGGED_TEXT_LENGTH));
  }

  getFirstText(): string {
    return this.texts[0] ?? "";
  }

  /** The number of entries in data rows, and the first of those entries. */
  summarize(states: Uint8Array): { count: number; issues: CellIssue[] } {
    const issues: CellIssue[] = [];
    let count = 0;
    this.rows.forEach((row, index) => {
      if (states[row] === ROW_STATE.data && (count++ === 0 || index < MAX_LOGGED_TEXTS))
        issues.push({ row, text: this.texts[index] ?? "…" });
    });
    return { count, issues };
  }
}

/** Parses one column's cells under one notation, and logs every cell that is not a plain number. */
export class NumberParser {
  readonly kind: ColumnKind;
  readonly notation: Notation;
  /** The first cell that is valid only in this notation, only in the other, and in both with different values. */
  confirmingCell?: CellIssue;
  conflictingCell?: CellIssue;
  ambiguousCell?: CellIssue;
  readonly invalidCells = new CellLog();
  readonly missingCells = new CellLog();
  readonly annotatedCells = new CellLog();
  readonly trailingMinusCells = new CellLog();
  readonly cellsByUnit = new Map<string, CellLog>();
  private readonly separatorCode: number;

  constructor(kind: ColumnKind, notation: Notation) {
    this.kind = kind;
    this.notation = notation;
    this.separatorCode = notation.charCodeAt(0);
  }

  /** The cell's value; NaN where it is missing or invalid. */
  parse(cell: Cell, row: number): number {
    if (this.kind === "date") return this.logIfNaN(this.parseDateCell(cell, row), cell, row);
    if (typeof cell !== "string") return this.parseTypedCell(cell, row);
    if (this.kind === "duration") return this.parseTypedCell(parseDuration(cell) ?? cell, row);
    const value = parsePlainNumber(cell, this.separatorCode);
    if (!Number.isNaN(value) && (this.confirmingCell || !this.mayConfirmSeparator(cell))) return value;
    return cell === "" ? value : this.logIfNaN(this.parseText(cell, row), cell, row);
  }

  private parseTypedCell(cell: Cell, row: number): number {
    if (typeof cell === "number") return cell;
    if (typeof cell === "bigint" || typeof cell === "boolean") return Number(cell);
    if (!(cell instanceof FormattedNumber)) return this.logIfNaN(Number.NaN, cell, row);
    this.logUnit(cell.unit, cell, row);
    return cell.value;
  }

  private parseDateCell(cell: Cell, row: number): number {
    if (cell instanceof Date) return cell.getTime();
    const parsed = typeof cell === "string" && parseDate(cell);
    return parsed ? this.selectValue(parsed, cell, row) : Number.NaN;
  }

  private parseText(text: string, row: number): number {
    const parsed = parseNumber(text);
    if (!parsed) return Number.NaN;
    this.logUnit(parsed.unit, text, row);
    if (parsed.isAnnotated) this.annotatedCells.add(row, text);
    else if (/\d-\s*$/.test(text)) this.trailingMinusCells.add(row, text);
    return this.selectValue(parsed, text, row);
  }

  /** A plain number can confirm its separator, unless it is a further ambiguous one such as 1.234. */
  private mayConfirmSeparator(text: string): boolean {
    const separatorIndex = text.indexOf(this.notation);
    if (separatorIndex < 0) return false;
    return !this.ambiguousCell || text.length - separatorIndex !== 4 || !/^-?[1-9]\d{0,2}\D/.test(text);
  }

  private selectValue(values: Partial<Record<Notation, number>>, text: string, row: number): number {
    const value = values[this.notation] as number;
    const otherValue = values[OTHER_NOTATION[this.notation]];
    if (Number.isNaN(value)) this.conflictingCell ??= { row, text };
    else if (Number.isNaN(otherValue)) this.confirmingCell ??= { row, text };
    else if (value !== otherValue) this.ambiguousCell ??= { row, text };
    return value;
  }

  private logUnit(unit: string, cell: Cell, row: number): void {
    if (!unit) return;
    const log = this.cellsByUnit.get(unit) ?? new CellLog();
    if (log.rows.length === 0) this.cellsByUnit.set(unit, log);
    log.add(row, cell);
  }

  private logIfNaN(value: number, cell: Cell, row: number): number {
    if (Number.isNaN(value) && !isBlank(cell))
      (isMissingNumber(cell) ? this.missingCells : this.invalidCells).add(row, cell);
    return value;
  }
}
