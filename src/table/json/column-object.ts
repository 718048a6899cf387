import { createInputError } from "../../diagnostics/diagnostic.ts";
import { createAddedCellFormatter } from "../cells/cell.ts";
import { encodeText } from "../io/text.ts";
import { formatNames } from "../names.ts";
import type { AddedColumn, Cell, Reader } from "../types.ts";
import { appendChildren, type JsonText, type Member, type Span } from "./syntax.ts";

/** A reader for an object whose members are columns: arrays, or objects keyed by row, as pandas writes by default. */
export function createColumnObjectReader(
  json: JsonText,
  root: Span,
  spans: Span[],
  fileName: string,
  encoding?: string,
): Reader {
  const { text } = json;
  const header = spans.map(({ key = "" }) => key);
  const rowKeys = text[spans[0].start] === "{" ? [...json.getMembers(spans[0].start).keys()] : undefined;
  const lengths = spans.map((span) => {
    const column = json.parse(span) as object;
    return (Array.isArray(column) ? column : Object.keys(column)).length;
  });
  const [rowCount] = lengths;
  const raggedIndex = lengths.findIndex((length) => length !== rowCount);
  if (raggedIndex >= 0) {
    throw createInputError(
      "UNEQUAL_COLUMN_LENGTHS",
    )`${fileName}: the columns ${formatNames([header[0], header[raggedIndex]])} differ in length. Fill the gaps with null.`;
  }
  const parseColumn = (index: number, exact?: boolean): Cell[] => {
    const column = json.parse(spans[index], exact);
    return rowKeys ? rowKeys.map((key) => (column as Record<string, Cell>)[key]) : (column as Cell[]);
  };
  const formatColumn = (column: AddedColumn): Member => {
    const formatCell = createAddedCellFormatter(column, JSON.stringify);
    const cells = Array.from(
      { length: rowCount },
      (_, row) => (rowKeys ? `${JSON.stringify(rowKeys[row])}:` : "") + formatCell(row),
    );
    return [column.name, rowKeys ? `{${cells.join()}}` : `[${cells.join()}]`];
  };
  return {
    header,
    locationUnit: "record",
    hasTypedCells: true,
    readBatches: (indices, { exact } = {}) => [
      { rowCount, columns: indices.map((index) => parseColumn(index, exact)), progress: 1 },
    ],
    rewrite: ({ columns }) =>
      encodeText(
        [
          text.slice(0, root.start),
          appendChildren(text.slice(root.start, root.end), columns.map(formatColumn)),
          text.slice(root.end),
        ],
        encoding,
      ),
  };
}
