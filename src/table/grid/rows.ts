import {
  createDiagnostic,
  createInputError,
  createParts,
  type Diagnostic,
  formatQuantity,
  type InputError,
  type MessageArgument,
  option,
} from "../../diagnostics/diagnostic.ts";
import { formatCell, isFilled, isMissingNumber } from "../cells/cell.ts";
import { isNumber } from "../cells/number.ts";
import { LocationCounter } from "../row-locations.ts";
import {
  findInnerLabel,
  findSummaryLabel,
  getRowLabel,
  isFootnote,
  isSummaryLabel,
} from "../totals/labels.ts";
import type { Batch, Cell, SummaryRowCandidate } from "../types.ts";
import { isSeparatorRow } from "./body.ts";
import type { Layout } from "./layout.ts";

const ZERO_CODE = 48;
const DATA_CELL_START = /^-?[\p{L}\d]/u;

type SkippedRowKind = "empty row" | "comment" | "separator line" | "repeated header";

/** The fast test for a row of data, which nearly every row passes. */
export function isOrdinaryRow(cells: Cell[], header: string[]): boolean {
  const first = cells[0];
  if (cells.length !== header.length || first === header[0] || findInnerLabel(cells)) return false;
  if (typeof first !== "string") return isFilled(first);
  const code = first.charCodeAt(0);
  return (
    (code >= ZERO_CODE && code <= ZERO_CODE + 9) || (DATA_CELL_START.test(first) && !isSummaryLabel(first))
  );
}

/** Separates the rows below a header into data and empty rows, comments, separator lines and repeated headers. */
export class RowClassifier {
  private readonly layout: Layout;
  private readonly columnIndices: number[];
  private readonly skippedRows: Record<SkippedRowKind, LocationCounter> = {
    "empty row": new LocationCounter(),
    comment: new LocationCounter(),
    "separator line": new LocationCounter(),
    "repeated header": new LocationCounter(),
  };
  private readonly shortRows = new LocationCounter();
  /** Short rows that are footnotes, unless a data row follows. */
  private readonly pendingShortLines: number[] = [];
  /** Empty rows count only once a filled one follows: a file's last line ending is not a row. */
  private pendingEmptyCount = 0;
  private isInFootnotes = false;
  private rowCount = 0;

  constructor(layout: Layout, columnIndices: number[]) {
    this.layout = layout;
    this.columnIndices = columnIndices;
  }

  /** The requested cells of the data among the next rows, which start on `lines`. */
  createBatch(rows: Cell[][], lines: number[], progress: number): Batch {
    const { firstDataLine, header } = this.layout;
    const dataRows: Cell[][] = [];
    const locations: number[] = [];
    const candidates: SummaryRowCandidate[] = [];
    for (let index = 0; index < rows.length; index++) {
      const cells = rows[index];
      if (lines[index] < firstDataLine) continue;
      const isOrdinary = this.pendingEmptyCount === 0 && !this.isInFootnotes && isOrdinaryRow(cells, header);
      if (!isOrdinary && !this.classifyRow(cells, lines[index], candidates)) continue;
      dataRows.push(cells);
      locations.push(lines[index]);
      this.rowCount++;
    }
    const columns = this.columnIndices.map((column) => dataRows.map((cells) => cells[column]));
    return { rowCount: dataRows.length, columns, locations, candidates, progress };
  }

  /** Counts rows that are known to be ordinary, unless those before them require that they be classified one by one. */
  acceptOrdinaryRows(firstLine: number, rowCount: number): boolean {
    if (firstLine <= this.layout.firstDataLine || this.pendingEmptyCount > 0 || this.isInFootnotes)
      return false;
    this.rowCount += rowCount;
    return true;
  }

  getDiagnostics(): Diagnostic[] {
    const { locationUnit } = this.layout;
    const describeRows = (counter: LocationCounter, noun: string): string =>
      `${formatQuantity(counter.count, noun)} (${counter.formatLocations(locationUnit)})`;
    const notes = Object.entries(this.skippedRows)
      .filter(([, counter]) => counter.count > 0)
      .map(([noun, counter]) => createDiagnostic("SKIPPED_ROWS")`Skipped ${describeRows(counter, noun)}.`);
    if (this.shortRows.count > 0) {
      notes.push(
        createDiagnostic(
          "SHORT_ROWS",
        )`Too few cells in ${describeRows(this.shortRows, "row")}: the last ones are read as missing.`,
      );
    }
    return [...this.layout.diagnostics, ...notes];
  }

  /** Returns whether an unusual row belongs to the table, and adds it to `candidates` if it may be a summary. */
  private classifyRow(cells: Cell[], line: number, candidates: SummaryRowCandidate[]): boolean {
    const filled = cells.filter(isFilled);
    if (filled.length === 0) {
      this.pendingEmptyCount++;
      return false;
    }
    const followsEmptyRow = this.pendingEmptyCount > 0;
    for (; this.pendingEmptyCount > 0; this.pendingEmptyCount--)
      this.skippedRows["empty row"].add(line - this.pendingEmptyCount);
    const label = getRowLabel(filled);
    const skippedKind = this.findSkippedKind(cells, label, filled.length);
    if (skippedKind) {
      this.skippedRows[skippedKind].add(line);
      return false;
    }
    const columnCount = this.layout.header.length;
    if (cells.slice(columnCount).some(isFilled)) {
      const remedy = createParts`Quote any cell that contains the delimiter, or set ${option("delimiter")} or ${option("header")}.`;
      throw this.createCellCountError(cells.length, line, remedy);
    }
    const summary = this.layout.isTotalACategory ? undefined : findSummaryLabel(cells);
    const isShort = cells.length < columnCount;
    this.isInFootnotes = isFootnote(filled, columnCount, isShort, followsEmptyRow || this.isInFootnotes);
    if (isShort && this.layout.isAligned && !this.isInFootnotes)
      throw this.createCellCountError(
        cells.length,
        line,
        "Write NA in each empty cell, or save the table as CSV.",
      );
    if (this.isInFootnotes) candidates.push({ kind: "footnote", row: this.rowCount, label });
    else if (summary) candidates.push({ ...summary, row: this.rowCount });
    if (isShort && !summary) this.pendingShortLines.push(line);
    if (!this.isInFootnotes)
      for (const shortLine of this.pendingShortLines.splice(0)) this.shortRows.add(shortLine);
    return true;
  }

  private findSkippedKind(cells: Cell[], label: string, filledCount: number): SkippedRowKind | undefined {
    const { header, headerLine } = this.layout;
    // In a single column, dashes are a missing value.
    if (isSeparatorRow(cells) && (header.length > 1 || !isMissingNumber(label))) return "separator line";
    const isComment = filledCount === 1 || cells.length !== header.length || this.layout.isSpaceDelimited;
    if (/^#(\s|$)/.test(label) && isComment) return "comment";
    const isRepeat =
      headerLine && !isNumber(label) && header.every((name, column) => name === formatCell(cells[column]));
    return isRepeat ? "repeated header" : undefined;
  }

  private createCellCountError(cellCount: number, line: number, remedy: MessageArgument): InputError {
    const { fileName, locationUnit, header } = this.layout;
    return createInputError(
      "WRONG_CELL_COUNT",
    )`${fileName}, ${locationUnit} ${line} has ${formatQuantity(cellCount, "cell")}, but the table has ${formatQuantity(header.length, "column")}. ${remedy}`;
  }
}
