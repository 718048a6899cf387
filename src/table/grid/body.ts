import { formatCell, isBlank, isFilled, isMissingNumber } from "../cells/cell.ts";
import { inferKind } from "../cells/kind.ts";
import { isNumber } from "../cells/number.ts";
import { isDate, isDuration } from "../cells/time.ts";
import type { Cell } from "../types.ts";

/** A row of a CSV file or a sheet, and the line on which it starts. */
export interface GridRow {
  cells: Cell[];
  line: number;
}

/** A row that is not empty. */
export interface FilledRow extends GridRow {
  filledCount: number;
  followsEmptyRow: boolean;
}

const BODY_SAMPLE_ROWS = 60;
const UNIT =
  /^([([].*[)\]]|[%‰°$€£].?|[kcmµμn]?(m|g|l|s|w|wh|v|pa|hz)[23²³]?(\/\w+)?|h|min|t|ha|ft|in|lbs?|usd|eur|gbp|years?|days?|units?|-)$/i;
const SEPARATOR_CELL = /^\s*([-=+:]{3,}|```\w*)\s*$/;
/** Fewer values lie far from 0 by chance too often. */
const MIN_ROWS_FOR_RANGE = 10;
const MAX_COINCIDENCE = 0.01;

/** Whether a row is the dashes below a printed table's header, or a Markdown fence. */
export function isSeparatorRow(cells: Cell[]): boolean {
  const filled = cells.filter(isFilled);
  return filled.length > 0 && filled.every((cell) => typeof cell === "string" && SEPARATOR_CELL.test(cell));
}

export const isValue = (cell: Cell): boolean => isNumber(cell) || isDate(cell) || isDuration(cell);
export const isWord = (cell: Cell): boolean => !isMissingNumber(cell) && !isValue(cell);
const isPeriod = (cell: Cell): boolean => /^(1[89]|20)\d\d$/.test(formatCell(cell).trim()) || isDate(cell);

/** Whether every filled cell is a unit, such as "kg" or "(USD)". */
export function isUnitRow({ cells }: GridRow): boolean {
  return cells.every((cell) => isBlank(cell) || UNIT.test(formatCell(cell).trim()));
}

/** The shape of the data rows, inferred from the last rows of a sample. It classifies the rows above them. */
export class BodyProfile {
  readonly columnCount: number;
  readonly medianFilledCount: number;
  private readonly rows: FilledRow[];
  /** The indices of the columns of numbers, dates or durations. */
  private readonly valueColumns: number[];

  constructor(sample: FilledRow[]) {
    const lastRows = sample.slice(sample.length > 1 ? 1 : 0).slice(-BODY_SAMPLE_ROWS);
    const rowsWithValues = lastRows.filter(({ cells }) => cells.some(isValue));
    this.rows = rowsWithValues.length > 0 ? rowsWithValues : lastRows;
    this.medianFilledCount = this.rows.map((row) => row.filledCount).sort((a, b) => a - b)[
      this.rows.length >> 1
    ];
    this.columnCount = Math.max(...this.rows.map(({ cells }) => cells.length));
    this.valueColumns = Array.from({ length: this.columnCount }, (_, column) => column).filter((column) =>
      ["number", "date", "duration"].includes(inferKind(this.getColumn(column))),
    );
  }

  /** A title fills a cell or two; the header and the data fill most. */
  isWideRow({ filledCount, cells }: FilledRow): boolean {
    return (
      2 * filledCount > this.medianFilledCount ||
      (2 * filledCount === this.medianFilledCount && isBlank(cells[0]))
    );
  }

  isDataRow(row: GridRow): boolean {
    const cells = this.valueColumns.map((column) => row.cells[column]);
    return cells.some(isValue) && cells.filter(isValue).length >= cells.filter(isWord).length;
  }

  /** Whether a row has words where the data has numbers. */
  isNameRow(row: GridRow): boolean {
    return !this.isDataRow(row) && this.valueColumns.some((column) => isWord(row.cells[column]));
  }

  /** Whether a first row that is mostly numbers still names the columns: "id,1,2,3", years, or pandas' 0,1,2. */
  isNumericHeader({ cells, filledCount }: FilledRow): boolean {
    if (this.valueColumns.some((column) => isWord(cells[column]))) return true;
    const columns = this.valueColumns.filter((column) => isFilled(cells[column]));
    const names = columns.map((column) => formatCell(cells[column]).trim());
    if (new Set(names).size < names.length) return false;
    if (filledCount > 1 && columns.every((column) => this.isPeriodName(cells[column], column))) return true;
    if (filledCount > names.length || !names.every((name, index) => name === String(index))) return false;
    // pandas leaves its index unnamed, and prints a float with a point even if it is whole.
    if (isBlank(cells[0])) return true;
    if (this.isUnlikelyAsData(columns)) return true;
    const hasFraction = (cell: Cell): boolean => /[.,]/.test(formatCell(cell));
    return columns.some((column) => {
      const body = this.getColumn(column).filter(isNumber);
      return (names.length > 1 ? body.some(hasFraction) : body.every(hasFraction)) || isFarFromZero(body);
    });
  }

  /** Whether a row below the header holds units or descriptions. */
  isDescriptionRow(row: GridRow): boolean {
    if (!this.isNameRow(row)) return isBlank(row.cells[0]) && row.cells.length > 1 && isUnitRow(row);
    return (
      isUnitRow(row) ||
      (this.valueColumns.length > 1 && this.valueColumns.every((column) => isWord(row.cells[column])))
    );
  }

  /** Whether a row is the lower half of a header: years or dates, below names that span several columns. */
  isPeriodRow({ cells }: GridRow, header: GridRow): boolean {
    const columns = this.valueColumns.filter((column) => isFilled(cells[column]));
    const names = columns.map((column) => formatCell(header.cells[column]));
    const hasSpanningNames = isBlank(cells[0]) || names.some(isBlank) || new Set(names).size < names.length;
    return (
      hasSpanningNames &&
      columns.length > 0 &&
      columns.every((column) => this.isPeriodName(cells[column], column))
    );
  }

  /** Whether a first row of 0, 1, 2 and so on is improbable among these values, and does not start a sorted column. */
  private isUnlikelyAsData(columns: number[]): boolean {
    const bodies = columns.map((column) => this.getColumn(column).map(Number));
    const isSorted = bodies[0]?.every((value, row, values) => !(value < values[row - 1]));
    const estimateSmallFraction = (values: number[]): number =>
      (values.filter((value) => !(Math.abs(value) > columns.length)).length + 1) / (values.length + 1);
    return (
      !isSorted &&
      bodies.reduce((chance, values) => chance * estimateSmallFraction(values), 1) < MAX_COINCIDENCE
    );
  }

  /** Whether a cell is a year or a date, in a column of other numbers. */
  private isPeriodName(cell: Cell, column: number): boolean {
    return (
      isPeriod(cell) && !this.getColumn(column).every((other) => isMissingNumber(other) || isPeriod(other))
    );
  }

  private getColumn(index: number): Cell[] {
    return this.rows.map(({ cells }) => cells[index]);
  }
}

/** Whether 0 is farther from the numbers than twice their range. */
function isFarFromZero(cells: Cell[]): boolean {
  const values = cells.map(Number);
  const [min, max] = [Math.min(...values), Math.max(...values)];
  return values.length >= MIN_ROWS_FOR_RANGE && min > 2 * (max - min);
}
