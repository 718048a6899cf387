import { formatCell, isBlank, isFilled } from "../cells/cell.ts";
import { BodyProfile, type FilledRow, type GridRow, isSeparatorRow, isUnitRow, isWord } from "./body.ts";

/** Where a table starts among a file's first rows. */
export interface TableStart {
  header?: GridRow;
  /** The line of the first row that can be data. */
  firstDataLine: number;
}

/** How many rows of titles and metadata may precede the header. */
const MAX_PREAMBLE_ROWS = 40;
/** Survey tools put two rows between the names and the data. */
const MAX_DESCRIPTION_ROWS = 2;

/** Finds the column names below any titles, and the first data row below any units. */
export function findTableStart(sample: GridRow[]): TableStart {
  const rows = findFilledRows(sample);
  if (rows.length === 0) return { firstDataLine: 1 };
  const body = new BodyProfile(rows);
  const wideRows = rows.filter((row) => body.isWideRow(row));
  const tableRows = wideRows.slice(countPreambleRows(wideRows, body));
  const firstDataIndex = tableRows.findIndex((row) => body.isDataRow(row));
  const headerCandidates = tableRows.slice(0, firstDataIndex < 0 ? 1 : firstDataIndex);
  if (headerCandidates.length === 0 && !body.isNumericHeader(tableRows[0]))
    return findHeaderlessStart(rows, tableRows[0], body);
  const header = headerCandidates.length > 0 ? selectHeader(headerCandidates, body) : tableRows[0];
  let lastHeaderRow = header;
  for (const row of rows.slice(rows.indexOf(header) + 1).slice(0, MAX_DESCRIPTION_ROWS)) {
    if (!body.isDescriptionRow(row) && !body.isPeriodRow(row, header)) break;
    lastHeaderRow = row;
  }
  return { header, firstDataLine: lastHeaderRow.line + 1 };
}

function findFilledRows(sample: GridRow[]): FilledRow[] {
  const rows: FilledRow[] = [];
  let followsEmptyRow = false;
  for (const row of sample) {
    const filledCount = row.cells.filter(isFilled).length;
    if (filledCount > 0 && !isSeparatorRow(row.cells)) rows.push({ ...row, filledCount, followsEmptyRow });
    followsEmptyRow = filledCount === 0;
  }
  return rows;
}

/** Metadata such as "Rows, 150" or "Year, 2024" can pass for data, but a header follows it. */
function countPreambleRows(rows: FilledRow[], body: BodyProfile): number {
  const firstText = formatCell(rows[0].cells[0]);
  const firstRows = rows.slice(0, Math.min(MAX_PREAMBLE_ROWS, rows.length / 2 + 1));
  const separatedIndex = firstRows.findLastIndex(
    (row) =>
      row.followsEmptyRow &&
      body.isNameRow(row) &&
      row.filledCount >= rows[0].filledCount &&
      formatCell(row.cells[0]) !== firstText,
  );
  // A single word after an empty row is as likely to be an invalid cell among numbers.
  const isInvalidCell = (index: number): boolean =>
    rows[index].filledCount === 1 && rows.slice(0, index).some((row) => body.isDataRow(row));
  if (separatedIndex > 0 && !isInvalidCell(separatedIndex)) return separatedIndex;

  // Without an empty row between them, the metadata must be pairs of a key and a value, and the header complete.
  const headerIndex = firstRows.findIndex((row) => body.isNameRow(row));
  const header = rows[headerIndex];
  const isKeyValuePair = ({ cells, filledCount }: FilledRow): boolean =>
    isWord(cells[0]) && (filledCount === 2 || filledCount < header.filledCount);
  const names = new Set(header?.cells.filter(isWord));
  const isComplete = names.size >= Math.max(body.medianFilledCount, 2) && !isUnitRow(header);
  return isComplete && rows.slice(0, headerIndex).every(isKeyValuePair) ? headerIndex : 0;
}

/** The row with the most distinct names. Among equals it is the first, unless that one is a title. */
function selectHeader(rows: FilledRow[], body: BodyProfile): FilledRow {
  const nameRows = rows.filter((row, index) => index === 0 || (body.isNameRow(row) && !isUnitRow(row)));
  const countDistinct = (row: FilledRow): number => new Set(row.cells.filter(isFilled)).size;
  const isTitle = ({ filledCount, cells }: FilledRow): boolean =>
    filledCount > body.columnCount ||
    (filledCount === 1 ? /\S\s+\S|^[#`]/ : /^#\s/).test(cells.map(formatCell).join(""));
  return nameRows.reduce((best, row) =>
    countDistinct(row) > countDistinct(best) || isTitle(best) ? row : best,
  );
}

/** No wide row is a header. A narrow one directly above the data still is, if its first cell is empty. */
function findHeaderlessStart(rows: FilledRow[], firstWideRow: FilledRow, body: BodyProfile): TableStart {
  const isData = (row: FilledRow): boolean =>
    body.isDataRow(row) && row.cells.length >= firstWideRow.cells.length;
  const firstIndex = rows.findIndex((row) => row === firstWideRow || isData(row));
  const [rowAbove, firstRow] = [rows[firstIndex - 1], rows[firstIndex]];
  if (rowAbove && !firstRow.followsEmptyRow && isBlank(rowAbove.cells[0]) && body.isNameRow(rowAbove))
    return { header: rowAbove, firstDataLine: rowAbove.line + 1 };
  return { firstDataLine: firstRow.line };
}
