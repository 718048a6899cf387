// The entry distcut/table in Node.
import { fileURLToPath } from "node:url";
import { openFile } from "./table/node/open.ts";
import { type DataTable, type ReadTableOptions, readBlobTable, readDataTable } from "./table/read-table.ts";

export type { ReadOptions } from "./table/options.ts";
export type { DataTable, ReadTableOptions };

/** Reads the table in a file, a Blob or a File. The result can be passed to `cluster` as its data. */
export async function readTable(
  source: string | URL | Blob,
  options: ReadTableOptions = {},
): Promise<DataTable> {
  if (typeof source !== "string" && !(source instanceof URL)) return readBlobTable(source, options);
  const { columns, ...readOptions } = options;
  return readDataTable(
    await openFile(source instanceof URL ? fileURLToPath(source) : source, readOptions),
    columns,
  );
}
