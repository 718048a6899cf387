import { createInputError, formatValue, option, value } from "../../diagnostics/diagnostic.ts";
import { CODECS } from "../codecs.ts";
import type { TableData } from "../columns/read.ts";
import { FORMATS, type Format, findFormat, getExtension } from "../formats.ts";
import { pipeThrough } from "../io/compression.ts";
import type { Table } from "../open.ts";
import { type AddedColumn, type OnProgress, ROW_STATE } from "../types.ts";

/** A validated way to write a table. Each added column has one value for each row of `data`. */
export interface TableOutput {
  format: Format;
  createChunks(data: TableData, columns: AddedColumn[], onProgress?: OnProgress): AsyncIterable<Uint8Array>;
  createBlob(data: TableData, columns: AddedColumn[], onProgress?: OnProgress): Promise<Blob>;
}

/**
 * Checks, before any long work, that `table` can be written as `fileName` with columns named `addedNames`. The
 * extension gives the format. In the input's own format, the existing content is preserved.
 */
export function planTableOutput(table: Table, fileName: string, addedNames: readonly string[]): TableOutput {
  const format = resolveOutputFormat(table, fileName);
  const isGzipped = /\.gz$/i.test(fileName);
  checkAddedNames(table, addedNames);

  async function* createChunks(
    data: TableData,
    added: AddedColumn[],
    onProgress: OnProgress = () => {},
  ): AsyncGenerator<Uint8Array> {
    checkAddedNames(
      table,
      added.map(({ name }) => name),
    );
    const request = {
      ...data.fileRows,
      columns: added.map((column) => expandToFileRows(column, data)),
      onProgress,
    };
    const { create } = CODECS[format];
    const content =
      create && !preservesInput(table, format)
        ? await create(await (await import("./convert.ts")).convertTable(table, data, request, format))
        : table.reader.rewrite(request);
    yield* isGzipped ? pipeThrough(content, new CompressionStream("gzip")) : content;
  }

  const createBlob: TableOutput["createBlob"] = async (...args) => {
    const chunks = (await Array.fromAsync(createChunks(...args))) as Uint8Array<ArrayBuffer>[];
    return new Blob(chunks, { type: isGzipped ? "application/gzip" : CODECS[format].mediaType });
  };

  return { format, createChunks, createBlob };
}

/** Whether writing `format` copies the input, as opposed to converting it. */
export function preservesInput(table: Table, format: Format): boolean {
  return format === table.format || table.reader.compatibleFormats?.includes(format) === true;
}

function resolveOutputFormat(table: Table, fileName: string): Format {
  const [extension, inputExtension] = [fileName, table.name].map(getExtension);
  const hasInputExtension = extension === inputExtension && (extension !== "" || fileName === table.name);
  const format = hasInputExtension ? table.format : findFormat(fileName);
  const reject = (reason: string): never => {
    throw createInputError("UNSUPPORTED_OUTPUT")`Cannot write ${formatValue(fileName)}: ${reason}`;
  };
  if (!format)
    return reject(
      `its format is unknown. End its name in one of ${FORMATS.map((name) => `.${name}`).join(", ")}.`,
    );
  if (/\.zst$/i.test(fileName)) reject("zstd is only read. End its name in .gz, or in the format alone.");
  if (!preservesInput(table, format) && !CODECS[format].create)
    reject(`only ${format} input can be written as ${format}. Choose another format, such as .json.`);
  const changesMacroType = extension === "xlsm" || (inputExtension === "xlsm" && table.format === "xlsx");
  if (format === "xlsx" && !hasInputExtension && changesMacroType)
    reject("Excel opens .xlsm only with macros, and .xlsx only without. Use the other extension.");
  return format;
}

function checkAddedNames(table: Table, names: readonly string[]): void {
  // Spreadsheets and databases ignore the case of names.
  const existingNames = new Map(table.columnNames.map((name) => [name.toLowerCase(), name]));
  for (const name of names) {
    if (name.trim() === "" || /\p{Cc}/u.test(name))
      throw createInputError(
        "INVALID_OPTION",
      )`${option("name")} must be one line of text; received ${value(name)}.`;
    const existingName = existingNames.get(name.trim().toLowerCase());
    if (existingName === undefined) continue;
    throw createInputError(
      "COLUMN_EXISTS",
    )`${table.name} already has a column ${{ column: existingName }}. Give the new one another name with ${option("name")}.`;
  }
}

/** The column with an empty cell in each row of the file that is not data. */
function expandToFileRows(column: AddedColumn, { rowCount, fileRows: { states } }: TableData): AddedColumn {
  if (column.values.length !== rowCount)
    throw new Error(`Column ${column.name} has ${column.values.length} values for ${rowCount} rows.`);
  if (rowCount === states.length) return column;
  const values =
    column.type === "number"
      ? new Float64Array(states.length).fill(Number.NaN)
      : new Int32Array(states.length).fill(-1);
  for (let fileRow = 0, row = 0; fileRow < states.length; fileRow++)
    if (states[fileRow] === ROW_STATE.data) values[fileRow] = column.values[row++];
  return { ...column, values } as AddedColumn;
}
