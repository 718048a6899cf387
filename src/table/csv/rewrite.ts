import { createAddedCellFormatter } from "../cells/cell.ts";
import type { Layout } from "../grid/layout.ts";
import { editLines, type LineBuffer } from "../io/edit-lines.ts";
import { type Dialect, type RewriteRequest, ROW_STATE, type Source } from "../types.ts";
import { escapeCsvText } from "./create.ts";
import { NO_CHARACTER } from "./records.ts";

/** The records that span several lines, or whose cell count differs from the header's, in file order. */
export class IrregularRecords {
  readonly firstLines: number[] = [];
  readonly lastLines: number[] = [];
  /** Negative for a record with empty cells after the last column. */
  readonly missingCellCounts: number[] = [];

  add(firstLine: number, lastLine: number, missingCellCount: number): void {
    this.firstLines.push(firstLine);
    this.lastLines.push(lastLine);
    this.missingCellCounts.push(missingCellCount);
  }
}

/** A file that has been read to its end. */
interface CsvFile {
  source: Source;
  dialect: Dialect;
  layout: Layout;
  irregularRecords: IrregularRecords;
}

/** The file with cells appended to its records. */
export function rewriteCsv(
  { source, dialect, layout, irregularRecords }: CsvFile,
  { locations, states, columns, decimalSeparator, onProgress }: RewriteRequest,
): AsyncIterable<Uint8Array> {
  // A single column of numbers with commas needs another delimiter for its second column.
  const delimiter = dialect.delimiter === NO_CHARACTER ? ";" : dialect.delimiter;
  const quote = dialect.quote === NO_CHARACTER ? '"' : dialect.quote;
  const usesComma = decimalSeparator === "," && delimiter[0] !== ",";
  // Between aligned columns, an empty cell would leave no trace.
  const emptyCell = dialect.isAligned ? "NA" : "";
  const formatField = (cell: number | string | null): string => {
    if (typeof cell === "string") return delimiter + escapeCsvText(cell, delimiter, quote);
    return delimiter + (usesComma ? String(cell ?? emptyCell).replace(".", ",") : (cell ?? emptyCell));
  };
  const formatters = columns.map((column) => createAddedCellFormatter(column, formatField));
  const { firstLines, lastLines, missingCellCounts } = irregularRecords;
  let line = 0;
  let row = 0;
  let rowLine = locations.getLocation(0);
  let irregularIndex = 0;

  function editLine(buffer: LineBuffer): void {
    let recordLine = ++line;
    let missingCount = 0;
    if (irregularIndex < firstLines.length && firstLines[irregularIndex] <= line) {
      if (line < lastLines[irregularIndex]) return;
      recordLine = firstLines[irregularIndex];
      missingCount = missingCellCounts[irregularIndex++];
    }
    const isTableRow = recordLine === rowLine;
    if (isTableRow) rowLine = locations.getLocation(++row);
    if (isTableRow && states[row - 1] !== ROW_STATE.summary) {
      const extraCells = missingCount === 0 ? "" : fitToColumnCount(buffer, missingCount, delimiter);
      for (let index = 0; index < formatters.length; index++) buffer.append(formatters[index](row - 1));
      if (extraCells) buffer.append(extraCells);
    } else if (recordLine === layout.headerLine) {
      for (const { name } of columns) buffer.append(formatField(name));
    } else if (recordLine > (layout.headerLine ?? layout.firstDataLine - 1) && missingCount === 0) {
      // Totals and units stay as wide as the table. Titles, footnotes and empty lines stay as they are.
      if (buffer.getLine().trim() !== "") buffer.append(formatField(null).repeat(columns.length));
    }
  }

  return editLines(source, dialect.encoding, editLine, onProgress);
}

/** Makes the line end at the table's last column. Returns the empty cells that followed it. */
function fitToColumnCount(buffer: LineBuffer, missingCount: number, delimiter: string): string {
  if (missingCount > 0) {
    buffer.append(delimiter.repeat(missingCount));
    return "";
  }
  const text = buffer.getLine();
  let end = text.length;
  for (let count = missingCount; count < 0; count++) end = text.lastIndexOf(delimiter, end - 1);
  buffer.replaceLine(text.slice(0, Math.max(end, 0)));
  return text.slice(Math.max(end, 0));
}
