import { strFromU8 } from "fflate";
import { getAddedCell, isFilled } from "../cells/cell.ts";
import { EXCEL_LIMITS } from "../limits.ts";
import { type AddedColumn, type RewriteRequest, ROW_STATE } from "../types.ts";
import { checkExcelLimit } from "./create.ts";
import type { SheetContent } from "./sheet.ts";
import { forEachCell, iterateSheet, type RowElement } from "./walk.ts";
import { findRelatedParts, type Workbook } from "./workbook.ts";
import {
  createElementPattern,
  createTagPattern,
  escapeXml,
  findTags,
  formatColumnLetters,
  formatTextCell,
  getAttribute,
  parseColumnIndex,
} from "./xml.ts";
import { createZip, type ZipEntry } from "./zip-write.ts";

/** The added columns, and where they go. */
interface Insertion {
  columns: AddedColumn[];
  /** The indices of the first and the last added column. */
  firstColumn: number;
  lastColumn: number;
  headerRowNumber?: number;
  /** Whether some row has cell elements at or beyond `firstColumn`. */
  hasCellsToTheRight: boolean;
}

const PIECE_LENGTH = 2 ** 20;
const ADDED_COLUMN_WIDTH = 12;
const COLUMN_RANGE = createElementPattern("col");

/** The workbook with cells added to one sheet. Formulas, formatting, charts and other sheets are copied. */
export function rewriteWorkbook(
  { parts, mainPath }: Workbook,
  { sheet, rows, usedColumns, styledColumnCount }: SheetContent,
  headerRowNumber: number | undefined,
  request: RewriteRequest,
): AsyncIterable<Uint8Array> {
  const { columns, locations } = request;
  // The first free columns after the header. Notes further to the right do not belong to the table.
  let firstColumn = rows[(headerRowNumber ?? locations.getLocation(0)) - 1].findLastIndex(isFilled) + 1;
  while (columns.some((_, offset) => usedColumns.has(firstColumn + offset))) firstColumn++;
  const lastColumn = firstColumn + columns.length - 1;
  checkExcelLimit(lastColumn + 1, EXCEL_LIMITS.columns, "columns");
  const insertion = {
    columns,
    firstColumn,
    lastColumn,
    headerRowNumber,
    hasCellsToTheRight: styledColumnCount > firstColumn,
  };
  const entries: Record<string, ZipEntry> = {
    ...parts,
    [mainPath]: widenFilterName(strFromU8(parts[mainPath]), sheet.index, insertion),
    [sheet.path]: generateSheet(parts[sheet.path], insertion, request),
  };
  for (const path of findRelatedParts(parts, sheet.path, "table").values())
    entries[path] = addTableColumns(strFromU8(parts[path]), insertion);
  return createZip(entries);
}

function* generateSheet(
  sheet: Uint8Array,
  insertion: Insertion,
  { locations, states, onProgress }: RewriteRequest,
): Generator<string> {
  const letters = insertion.columns.map((_, offset) => formatColumnLetters(insertion.firstColumn + offset));
  let output = "";
  let row = 0;
  for (const element of iterateSheet(sheet)) {
    if (typeof element === "string") {
      output += element.includes("<")
        ? unhideColumns(widenRanges(element, "(?:dimension|autoFilter)", insertion), insertion)
        : element;
    } else if (element.rowNumber === insertion.headerRowNumber) {
      output += extendRow(element, insertion, letters);
    } else if (element.rowNumber === locations.getLocation(row)) {
      output += states[row] === ROW_STATE.summary ? element.xml : extendRow(element, insertion, letters, row);
      row++;
    } else {
      output += element.xml;
    }
    if (output.length < PIECE_LENGTH) continue;
    yield output;
    output = "";
    onProgress(row / locations.rowCount);
  }
  yield output;
}

/** A row's XML with the added cells of `row` or, if that is undefined, with the columns' names. */
function extendRow(
  { rowNumber, prefix, attributes, content }: RowElement,
  insertion: Insertion,
  letters: string[],
  row?: number,
): string {
  // Cell elements in the added columns hold only a style, and are replaced.
  let leftEnd = content.length;
  let rightStart = content.length;
  let leftStyle: string | undefined;
  if (insertion.hasCellsToTheRight || row === undefined) {
    [leftEnd, rightStart] = [0, 0];
    forEachCell(content, ({ column, end, style }) => {
      if (column <= insertion.lastColumn) rightStart = end;
      if (column < insertion.firstColumn) [leftEnd, leftStyle] = [end, style];
    });
  }
  let cells = "";
  insertion.columns.forEach((column, offset) => {
    const reference = ` r="${letters[offset]}${rowNumber}"`;
    const cell = row === undefined ? column.name : getAddedCell(column, row);
    // A name looks like the name to its left.
    if (typeof cell === "string")
      cells += formatTextCell(
        reference + (row === undefined && leftStyle ? ` s="${leftStyle}"` : ""),
        cell,
        prefix,
      );
    else
      cells +=
        cell === null
          ? `<${prefix}c${reference}/>`
          : `<${prefix}c${reference}><${prefix}v>${cell}</${prefix}v></${prefix}c>`;
  });
  // `spans` is an optional hint that no longer holds.
  const rowAttributes = attributes.replace(/\sspans="[^"]*"/, "");
  return `<${prefix}row${rowAttributes}>${content.slice(0, leftEnd)}${cells}${content.slice(rightStart)}</${prefix}row>`;
}

/** Extends ranges to the last added column. Otherwise sorting by a filter would separate rows from their labels. */
function widenRanges(xml: string, tagName: string, { lastColumn }: Insertion): string {
  return xml.replace(createTagPattern(tagName), (tag) =>
    tag.replace(/(?<=\sref=["'][A-Z]+\d+:)[A-Z]+/, (letters) =>
      formatColumnLetters(Math.max(parseColumnIndex(letters), lastColumn)),
    ),
  );
}

/** The workbook repeats a sheet's filter range in a hidden name. */
function widenFilterName(workbookXml: string, sheetIndex: number, { lastColumn }: Insertion): string {
  return workbookXml.replace(
    /(<[^<>]*_xlnm\._FilterDatabase[^<>]*>)([^<]*:\$)([A-Z]+)/g,
    (match, tag, start, letters) =>
      getAttribute(tag, "localSheetId") === String(sheetIndex)
        ? tag + start + formatColumnLetters(Math.max(parseColumnIndex(letters), lastColumn))
        : match,
  );
}

/** Splits any hidden range of columns around the added ones. */
function unhideColumns(xml: string, { firstColumn, lastColumn }: Insertion): string {
  return xml.replace(COLUMN_RANGE, (element, prefix = "", attributes) => {
    const [min, max] = ["min", "max"].map((name) => Number(getAttribute(attributes, name)));
    const [first, last] = [Math.max(min, firstColumn + 1), Math.min(max, lastColumn + 1)];
    const isHidden =
      /^(1|true)$/.test(getAttribute(attributes, "hidden") ?? "") ||
      Number(getAttribute(attributes, "width")) === 0;
    if (!isHidden || !(first <= last)) return element;
    const createRange = (start: number, end: number): string =>
      start > end
        ? ""
        : `<${prefix}col min="${start}" max="${end}"${attributes.replace(/\s(min|max)=["']\d+["']/g, "")}/>`;
    const visible = `<${prefix}col min="${first}" max="${last}" width="${ADDED_COLUMN_WIDTH}" customWidth="1"/>`;
    return createRange(min, first - 1) + visible + createRange(last + 1, max);
  });
}

/** An Excel table that ends just before the added columns grows to include them. */
function addTableColumns(xml: string, insertion: Insertion): string {
  const [, firstRow, lastLetters = ""] =
    /(\d+):([A-Z]+)/.exec(getAttribute(findTags(xml, "table")[0] ?? "", "ref") ?? "") ?? [];
  const isAdjacent =
    parseColumnIndex(lastLetters) === insertion.firstColumn - 1 &&
    Number(firstRow) === insertion.headerRowNumber;
  // A table that a query fills must have exactly the query's columns.
  if (!isAdjacent || xml.includes("queryTable")) return xml;
  const ids = findTags(xml, "tableColumn").map((tag) => Number(getAttribute(tag, "id")));
  const formatColumns = (prefix: string): string =>
    insertion.columns
      .map(
        ({ name }, index) =>
          `<${prefix}tableColumn id="${Math.max(...ids) + 1 + index}" name="${escapeXml(name)}"/>`,
      )
      .join("");
  return widenRanges(xml, "(?:table|autoFilter)", insertion)
    .replace(/(?<=tableColumns count=")\d+/, String(ids.length + insertion.columns.length))
    .replace(/<\/(\w+:)?tableColumns>/, (endTag, prefix = "") => formatColumns(prefix) + endTag);
}
