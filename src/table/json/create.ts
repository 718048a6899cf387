import { formatJson } from "../cells/cell.ts";
import { encodeText } from "../io/text.ts";
import type { Cell, ConvertedTable } from "../types.ts";

/** A new file with one object on each line, as JSON Lines or inside an array. */
export function createJson(
  { names, batches }: ConvertedTable,
  layout: "lines" | "array",
): AsyncIterable<Uint8Array> {
  const keys = names.map((name) => `${JSON.stringify(name)}:`);
  const formatRecord = (cells: Cell[]): string =>
    `{${cells.map((cell, column) => keys[column] + formatJson(cell)).join(",")}}`;
  const [opening, separator, closing] = layout === "lines" ? ["", "\n", "\n"] : ["[\n", ",\n", "\n]\n"];
  async function* generateText(): AsyncGenerator<string> {
    let prefix = opening;
    for await (const rows of batches) {
      yield prefix + rows.map(formatRecord).join(separator);
      prefix = separator;
    }
    yield closing;
  }
  return encodeText(generateText());
}
