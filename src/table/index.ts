/**
 * Reads and writes tables, in Node and in browsers. `./node` opens paths and stdin.
 *
 * ```ts
 * const table = await openTable(createBlobSource(file));
 * const output = planTableOutput(table, "labeled.xlsx", ["cluster"]);
 * const { columns } = await selectColumns(table, undefined);
 * const data = await readColumns(table, { numbers: columns });
 * const download = await output.createBlob(data, [{ name: "cluster", type: "integer", values: labels }]);
 * ```
 */
export { decodeCategories, type TextColumn } from "./cells/categories.ts";
export { formatCell, isMissingText } from "./cells/cell.ts";
export type { ColumnKind } from "./cells/kind.ts";
export { parseIsoDate } from "./cells/time.ts";
export {
  type NumberColumn,
  type ReadRequest,
  readColumns,
  readGeometries,
  readRows,
  type TableData,
} from "./columns/read.ts";
export { findColumn, hasColumn } from "./columns/reference.ts";
export { type ColumnInfo, type ColumnSelection, describeColumns, selectColumns } from "./columns/select.ts";
export { type Comparison, type Filter, parseWhere } from "./columns/where.ts";
export { FORMATS, type Format } from "./formats.ts";
export { createBlobSource } from "./io/source.ts";
export { findMatchingNames, findNameIndex, formatNames } from "./names.ts";
export { openTable, readSheetNames, type Table } from "./open.ts";
export { COMMON_ENCODINGS, READ_OPTION_SPECS, type ReadOptions } from "./options.ts";
export { planTableOutput, type TableOutput } from "./output/plan.ts";
export type { AddedColumn, Cell, OnProgress, Source } from "./types.ts";
