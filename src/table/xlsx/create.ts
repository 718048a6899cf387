import { createInputError, formatQuantity } from "../../diagnostics/diagnostic.ts";
import { formatCell } from "../cells/cell.ts";
import { MAX_EXACT_DIGITS } from "../cells/number.ts";
import { DAY_MS } from "../cells/time.ts";
import { EXCEL_LIMITS } from "../limits.ts";
import type { Cell, ConvertedTable } from "../types.ts";
import { UNIX_EPOCH_SERIAL } from "./number-formats.ts";
import { formatColumnLetters, formatTextCell } from "./xml.ts";
import { createZip } from "./zip-write.ts";

/** Excel's calendar starts in 1900, and is wrong until March of that year. */
const DATE_RANGE = [Date.UTC(1900, 2, 1), Date.UTC(10_000, 0, 1)];
/** Indices into cellXfs below. */
const STYLE = { header: 1, date: 2, dateTime: 3 };

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = "http://schemas.openxmlformats.org";
const MAIN_NAMESPACE = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;

function formatRelationships(targets: Record<string, string>): string {
  const elements = Object.entries(targets).map(
    ([type, target], index) =>
      `<Relationship Id="rId${index + 1}" Type="${RELATIONSHIPS}/${type}" Target="${target}"/>`,
  );
  return `${DECLARATION}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${elements.join("")}</Relationships>`;
}

const formatOverride = (path: string, type: string): string =>
  `<Override PartName="/xl/${path}.xml" ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.${type}+xml"/>`;

const FIXED_PARTS = {
  "[Content_Types].xml": `${DECLARATION}<Types xmlns="${SCHEMAS}/package/2006/content-types">\
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>\
<Default Extension="xml" ContentType="application/xml"/>\
${formatOverride("workbook", "sheet.main")}${formatOverride("worksheets/sheet1", "worksheet")}${formatOverride("styles", "styles")}</Types>`,
  "_rels/.rels": formatRelationships({ officeDocument: "xl/workbook.xml" }),
  "xl/_rels/workbook.xml.rels": formatRelationships({
    worksheet: "worksheets/sheet1.xml",
    styles: "styles.xml",
  }),
  "xl/workbook.xml": `${DECLARATION}<workbook ${MAIN_NAMESPACE} xmlns:r="${RELATIONSHIPS}">\
<bookViews><workbookView/></bookViews><sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>`,
  "xl/styles.xml": `${DECLARATION}<styleSheet ${MAIN_NAMESPACE}>\
<numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/><numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts>\
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font><font><b/><sz val="11"/><name val="Calibri"/></font></fonts>\
<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>\
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>\
<cellXfs count="4"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>\
<xf xfId="0" numFmtId="164" applyNumberFormat="1"/><xf xfId="0" numFmtId="165" applyNumberFormat="1"/></cellXfs>\
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>`,
};

/** A new workbook of one sheet, with a frozen header. */
export function createXlsx(table: ConvertedTable): AsyncIterable<Uint8Array> {
  checkExcelLimit(table.rowCount + 1, EXCEL_LIMITS.rows, "rows");
  checkExcelLimit(table.names.length, EXCEL_LIMITS.columns, "columns");
  return createZip({ ...FIXED_PARTS, "xl/worksheets/sheet1.xml": generateSheet(table) });
}

async function* generateSheet({ names, types, rowCount, batches }: ConvertedTable): AsyncGenerator<string> {
  const letters = names.map((_, column) => formatColumnLetters(column));
  const widths = names.map((name, column) => {
    const width = Math.min(Math.max(name.length + 2, types[column] === "date" ? 20 : 12), 40);
    return `<col min="${column + 1}" max="${column + 1}" width="${width}" customWidth="1"/>`;
  });
  const header = names.map((name, column) =>
    formatTextCell(` r="${letters[column]}1" s="${STYLE.header}"`, name),
  );
  yield `${DECLARATION}<worksheet ${MAIN_NAMESPACE}><dimension ref="A1:${letters.at(-1)}${rowCount + 1}"/>\
<sheetViews><sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>\
<cols>${widths.join("")}</cols><sheetData><row r="1">${header.join("")}</row>`;
  let rowNumber = 1;
  for await (const rows of batches) {
    let xml = "";
    for (const cells of rows) {
      xml += `<row r="${++rowNumber}">`;
      for (let column = 0; column < cells.length; column++)
        xml += formatSheetCell(` r="${letters[column]}${rowNumber}"`, cells[column]);
      xml += "</row>";
    }
    yield xml;
  }
  yield "</sheetData></worksheet>";
}

function formatSheetCell(reference: string, cell: Cell): string {
  if (cell === null || Number.isNaN(cell)) return "";
  if (Number.isFinite(cell) || (typeof cell === "bigint" && String(cell).length <= MAX_EXACT_DIGITS))
    return `<c${reference}><v>${cell}</v></c>`;
  if (typeof cell === "boolean") return `<c${reference} t="b"><v>${Number(cell)}</v></c>`;
  const time = cell instanceof Date ? cell.getTime() : Number.NaN;
  if (time >= DATE_RANGE[0] && time < DATE_RANGE[1]) {
    const style = time % DAY_MS === 0 ? STYLE.date : STYLE.dateTime;
    return `<c${reference} s="${style}"><v>${time / DAY_MS + UNIX_EPOCH_SERIAL[1900]}</v></c>`;
  }
  const text = formatCell(cell);
  checkExcelLimit(text.length, EXCEL_LIMITS.cellCharacters, "characters in a cell");
  return formatTextCell(reference, text);
}

export function checkExcelLimit(count: number, limit: number, noun: string): void {
  if (count <= limit) return;
  throw createInputError(
    "SIZE_LIMIT",
  )`The output has ${formatQuantity(count, noun, noun)}, but a sheet holds at most ${formatQuantity(limit, noun, noun)}. Write CSV or Parquet.`;
}
