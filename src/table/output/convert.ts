import { getAddedCell, isBlank } from "../cells/cell.ts";
import { readRows, type TableData } from "../columns/read.ts";
import type { Format } from "../formats.ts";
import type { Table } from "../open.ts";
import { type Cell, type ConvertedTable, type RewriteRequest, ROW_STATE } from "../types.ts";
import { createTextInferrer, createTypedInferrer } from "./column-type.ts";

/** The fraction of a conversion's time that inferring the types takes. */
const INFERENCE_PROGRESS = 0.4;

/** The table's rows with the added columns, for a new file. Titles, totals and footnotes are omitted. */
export async function convertTable(
  table: Table,
  data: TableData,
  { columns: addedColumns, states, decimalSeparator, onProgress }: RewriteRequest,
  format: Format,
): Promise<ConvertedTable> {
  const { header, hasTypedCells } = table.reader;
  const isDelimitedOutput = format === "csv" || format === "tsv";
  const separators = new Map(data.numbers.map((column) => [column.name, column.decimalSeparator]));
  const inferrers = table.columnNames.map((name) =>
    hasTypedCells || isDelimitedOutput
      ? createTypedInferrer(isDelimitedOutput)
      : createTextInferrer(separators.get(name) ?? decimalSeparator, separators.has(name)),
  );
  const readBatches = (start: number, end: number): AsyncIterable<Cell[][]> =>
    readRows(table, data, {
      includeFiltered: true,
      onProgress: (fraction) => onProgress(start + fraction * (end - start)),
    });
  const needsInference = !isDelimitedOutput || header.some(isBlank);
  for await (const rows of needsInference ? readBatches(0, INFERENCE_PROGRESS) : []) {
    for (const cells of rows)
      for (let column = 0; column < cells.length; column++) inferrers[column].addCell(cells[column]);
  }
  // A margin, or a delimiter at the end of each line, is not a column.
  const keptColumns = [...header.keys()].filter(
    (column) => !(isBlank(header[column]) && inferrers[column].isEmpty),
  );

  async function* generateBatches(): AsyncGenerator<Cell[][]> {
    let fileRow = -1;
    for await (const rows of readBatches(needsInference ? INFERENCE_PROGRESS : 0, 1)) {
      yield rows.map((cells) => {
        do fileRow++;
        while (states[fileRow] === ROW_STATE.summary);
        const converted = keptColumns.map((column) => inferrers[column].convertCell(cells[column]));
        for (const column of addedColumns) converted.push(getAddedCell(column, fileRow));
        return converted;
      });
    }
  }

  return {
    names: [
      ...keptColumns.map((column) => table.columnNames[column]),
      ...addedColumns.map(({ name }) => name),
    ],
    types: [
      ...keptColumns.map((column) => inferrers[column].getType()),
      ...addedColumns.map(({ type }) => type),
    ],
    rowCount: states.reduce((count, state) => count + Number(state !== ROW_STATE.summary), 0),
    batches: generateBatches(),
  };
}
