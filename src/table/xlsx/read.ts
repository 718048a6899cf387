import { createDiagnostic, formatQuantity, formatValue, option } from "../../diagnostics/diagnostic.ts";
import { isFilled } from "../cells/cell.ts";
import { isNumber } from "../cells/number.ts";
import type { GridRow } from "../grid/body.ts";
import { findLayout, LAYOUT_SAMPLE_ROWS } from "../grid/layout.ts";
import { RowClassifier } from "../grid/rows.ts";
import { findNameIndex, formatNames } from "../names.ts";
import type { ResolvedReadOptions } from "../options.ts";
import type { Batch, BatchOptions, Cell, Reader, Source } from "../types.ts";
import { rewriteWorkbook } from "./rewrite.ts";
import { createSheetReader, type SheetContent } from "./sheet.ts";
import { readWorkbook, type Sheet } from "./workbook.ts";

const ROWS_PER_BATCH = 4096;
/** A cover sheet has a number or two at most. */
const MIN_NUMERIC_ROWS = 3;

/** Opens one sheet of a workbook. */
export async function openXlsx(source: Source, options: ResolvedReadOptions): Promise<Reader> {
  const workbook = await readWorkbook(source);
  const readSheet = createSheetReader(workbook, source.name, options.percent === "stored");
  const names = workbook.sheets.map(({ name }) => name);
  const content =
    options.sheet === undefined
      ? readDefaultSheet(workbook.sheets, readSheet)
      : readSheet(workbook.sheets[findNameIndex(options.sheet, names, "sheet", source.name)]);
  const { sheet, rows, errorCells } = content;
  const otherNames = names.filter((name) => name !== sheet.name);
  const subject = otherNames.length > 0 ? `${source.name}, sheet ${formatValue(sheet.name)}` : source.name;
  const layout = findLayout(getSampleRows(rows, Number(options.header) || 0), subject, "row", options.header);
  if (otherNames.length > 0 && options.sheet === undefined) {
    layout.diagnostics.unshift(
      createDiagnostic(
        "DEFAULT_SHEET",
      )`Read the sheet ${formatValue(sheet.name)}. Choose another with ${option("sheet")}: ${formatNames(otherNames)}.`,
    );
  }

  function* readBatches(indices: number[], { diagnostics }: BatchOptions = {}): Generator<Batch> {
    const classifier = new RowClassifier(layout, indices);
    for (let start = 0; start < rows.length; start += ROWS_PER_BATCH) {
      const batchRows = rows.slice(start, start + ROWS_PER_BATCH);
      const rowNumbers = batchRows.map((_, index) => start + index + 1);
      yield classifier.createBatch(batchRows, rowNumbers, (start + batchRows.length) / rows.length);
    }
    diagnostics?.push(...classifier.getDiagnostics());
    for (const { count, firstReference } of indices.flatMap((index) => errorCells.get(index) ?? [])) {
      const cells =
        count > 1 ? `${formatQuantity(count, "cell")}, from ${firstReference} down,` : firstReference;
      diagnostics?.push(
        createDiagnostic("ERROR_CELLS")`Read ${cells} as missing: an error, or an uncalculated formula.`,
      );
    }
  }

  return {
    header: layout.header,
    locationUnit: "row",
    hasTypedCells: true,
    hasInferredHeader: true,
    sheets: { names, selected: sheet.name },
    readBatches,
    rewrite: (request) => rewriteWorkbook(workbook, content, layout.headerLine, request),
  };
}

/** The first visible sheet that looks like a table of numbers, or else the one that comes closest. */
function readDefaultSheet(sheets: Sheet[], readSheet: (sheet: Sheet) => SheetContent): SheetContent {
  let best: SheetContent | undefined;
  let maxNumericRows = -1;
  for (const sheet of sheets.filter(({ isHidden }) => !isHidden)) {
    const content = readSheet(sheet);
    const numericRows = getSampleRows(content.rows, 0).filter(({ cells }) => cells.some(isNumber)).length;
    if (numericRows >= MIN_NUMERIC_ROWS) return content;
    if (numericRows > maxNumericRows) [best, maxNumericRows] = [content, numericRows];
  }
  return best ?? readSheet(sheets[0]);
}

function getSampleRows(rows: Cell[][], headerRowNumber: number): GridRow[] {
  const sample: GridRow[] = [];
  for (let index = 0, filledCount = 0; index < rows.length && filledCount < LAYOUT_SAMPLE_ROWS; index++) {
    sample.push({ cells: rows[index], line: index + 1 });
    if (index >= headerRowNumber && rows[index].some(isFilled)) filledCount++;
  }
  return sample;
}
