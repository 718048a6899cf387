import type { Engine } from "../../backends/sql/index.ts";
import { createInputError } from "../../diagnostics/diagnostic.ts";

/** A column to append: doubles, or text with null for a missing value. */
export type ColumnValues = Float64Array | readonly (string | null)[];

/** An open connection. */
export interface Database {
  engine: Required<Engine>;
  /** The statements that begin and end a transaction in which every query sees the same rows. */
  snapshot?: [begin: string, end: string];
  /** Appends rows to a temporary table. Only DuckDB has it. */
  append?(table: string, columns: ColumnValues[]): Promise<void>;
  close(): Promise<void> | void;
}

/** Imports an engine's client, which is an optional peer dependency. */
export async function importClient<Client>(name: string, load: () => Promise<Client>): Promise<Client> {
  try {
    return await load();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw createInputError(
      "MISSING_PACKAGE",
    )`This needs the package ${name}. Install it beside distcut: npm install ${name} (with --global, if distcut is installed globally).`;
  }
}
