import { createInputError, formatQuantity, formatValue } from "../../diagnostics/diagnostic.ts";
import { parsePlainNumber } from "../cells/number.ts";
import { parseDuration, parseIsoDate } from "../cells/time.ts";
import { EXCEL_LIMITS, MAX_SHEET_CELLS } from "../limits.ts";
import type { Cell } from "../types.ts";
import { readNumberConverters } from "./number-formats.ts";
import { type CellElement, forEachCell, iterateSheet } from "./walk.ts";
import { readRelatedPart, type Sheet, type Workbook } from "./workbook.ts";
import { createElementPattern, formatColumnLetters, unescapeXml } from "./xml.ts";

export interface SheetContent {
  sheet: Sheet;
  /** From row 1 and column A on. The rows that have content are equally long. */
  rows: Cell[][];
  /** The columns with any content, even a formula that displays nothing. */
  usedColumns: Set<number>;
  /** The number of columns up to the last cell element, even an empty one that only has a style. */
  styledColumnCount: number;
  /** By column, the cells with an error or an uncalculated formula, which are read as empty. */
  errorCells: Map<number, { count: number; firstReference: string }>;
}

const [STRING_ITEM, TEXT_RUN, PHONETIC_RUN, VALUE] = ["si", "t", "rPh", "v"].map(createElementPattern);
const FORMULA = /<(\w+:)?f\b/;

function parseRichText(xml: string): string {
  const runs = (xml.includes("rPh") ? xml.replace(PHONETIC_RUN, "") : xml).matchAll(TEXT_RUN);
  let text = "";
  for (const run of runs) text += unescapeXml(run[3] ?? "");
  return text;
}

/** A function from a cell's element to its value; undefined for an error or an uncalculated formula. */
function createCellParser(workbook: Workbook, usesStoredPercent: boolean): (element: CellElement) => Cell {
  const items = readRelatedPart(workbook, "sharedStrings").matchAll(STRING_ITEM);
  const sharedStrings = Array.from(items, (item) => parseRichText(item[3] ?? ""));
  const converters = readNumberConverters(workbook, usesStoredPercent);
  const convertNumber = (value: number, style = "0"): Cell => converters[Number(style)]?.(value) ?? value;
  return ({ type, style, simpleValue, content = "" }) => {
    if (type === "e") return undefined;
    if (type === "inlineStr" && simpleValue === undefined) return parseRichText(content);
    const plainNumber =
      (type ?? "n") === "n" && simpleValue !== undefined ? parsePlainNumber(simpleValue) : Number.NaN;
    if (!Number.isNaN(plainNumber)) return convertNumber(plainNumber, style);
    VALUE.lastIndex = 0;
    const text = unescapeXml(simpleValue ?? VALUE.exec(content)?.[3] ?? "");
    if (type === "str" || type === "inlineStr") return text;
    if (text === "") return FORMULA.test(content) ? undefined : null;
    if (type === "s") return sharedStrings[Number(text)];
    if (type === "b") return text === "1" || text === "true";
    if (type === "d")
      return parseDuration(text) ?? (Number.isNaN(parseIsoDate(text)) ? text : new Date(parseIsoDate(text)));
    const value = Number(text);
    return Number.isFinite(value) ? convertNumber(value, style) : text;
  };
}

/** A function that parses any sheet of the workbook. */
export function createSheetReader(
  workbook: Workbook,
  fileName: string,
  usesStoredPercent: boolean,
): (sheet: Sheet) => SheetContent {
  const parseCell = createCellParser(workbook, usesStoredPercent);
  return (sheet) => {
    const subject = `${fileName}, sheet ${formatValue(sheet.name)}`;
    const content: SheetContent = {
      sheet,
      rows: [],
      usedColumns: new Set(),
      styledColumnCount: 0,
      errorCells: new Map(),
    };
    const { rows, usedColumns, errorCells } = content;
    let columnCount = 0;
    let rowNumber = 0;
    let cells: Cell[] = [];
    let trailingXml = "";
    const addCell = (element: CellElement): void => {
      const { column } = element;
      if (column >= content.styledColumnCount) content.styledColumnCount = column + 1;
      if (element.simpleValue === undefined && !element.content) return;
      columnCount = Math.max(columnCount, column + 1);
      if (
        columnCount * Math.max(rowNumber, rows.length) > MAX_SHEET_CELLS ||
        columnCount > EXCEL_LIMITS.columns
      ) {
        throw createInputError(
          "SIZE_LIMIT",
        )`${subject} extends to ${formatColumnLetters(Math.min(columnCount, EXCEL_LIMITS.columns) - 1)}${rowNumber}; the limit is ${formatQuantity(MAX_SHEET_CELLS, "cell")}. Delete any cells far from the table, or save it as CSV.`;
      }
      usedColumns.add(column);
      const cell = parseCell(element);
      while (cells.length < column) cells.push(null);
      cells[column] = cell ?? null;
      if (cell !== undefined) return;
      const { count = 0, firstReference = formatColumnLetters(column) + rowNumber } =
        errorCells.get(column) ?? {};
      errorCells.set(column, { count: count + 1, firstReference });
    };
    for (const element of iterateSheet(workbook.parts[sheet.path])) {
      if (typeof element === "string") {
        trailingXml = element;
        continue;
      }
      rowNumber = element.rowNumber;
      cells = [];
      forEachCell(element.content, addCell);
      if (cells.length === 0) continue;
      while (rows.length < rowNumber - 1) rows.push([]);
      rows[rowNumber - 1] = cells;
    }
    if (!/<\/(\w+:)?worksheet>|<(\w+:)?worksheet[^<>]*\/>/.test(trailingXml))
      throw createInputError(
        "CORRUPT_FILE",
      )`${subject} is truncated. Open it in a spreadsheet and save it again.`;
    for (const row of rows) while (row.length > 0 && row.length < columnCount) row.push(null);
    return content;
  };
}
