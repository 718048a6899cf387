import { formatCell } from "../cells/cell.ts";
import { isNumber } from "../cells/number.ts";
import { encodeText } from "../io/text.ts";
import type { Cell, ConvertedTable } from "../types.ts";

/** A new UTF-8 file with a header and LF line endings. */
export function createCsv({ names, batches }: ConvertedTable, delimiter: string): AsyncIterable<Uint8Array> {
  const formatField = (cell: Cell): string =>
    typeof cell === "number" ? String(cell) : escapeCsvText(formatCell(cell), delimiter);
  const formatLine = (cells: Cell[]): string => `${cells.map(formatField).join(delimiter)}\n`;
  async function* generateText(): AsyncGenerator<string> {
    yield formatLine(names);
    for await (const rows of batches) yield rows.map(formatLine).join("");
  }
  return encodeText(generateText());
}

/** Text as a field. A leading apostrophe keeps a spreadsheet from evaluating it as a formula. */
export function escapeCsvText(text: string, delimiter: string, quote = '"'): string {
  const inertText = /^(\s*[=+\-@]|[\t\r])./s.test(text) && !isNumber(text) ? `'${text}` : text;
  // A spreadsheet may split on another delimiter, and so start a cell inside this one.
  const needsQuotes =
    /[",;\t\r\n]/.test(inertText) || inertText.includes(delimiter) || inertText.includes(quote);
  return needsQuotes ? quote + inertText.replaceAll(quote, quote + quote) + quote : inertText;
}
