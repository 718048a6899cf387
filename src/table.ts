// The entry distcut/table in browsers.
export type { ReadOptions } from "./table/options.ts";
export { type DataTable, type ReadTableOptions, readBlobTable as readTable } from "./table/read-table.ts";
