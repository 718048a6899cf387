import { createInputError } from "../../diagnostics/diagnostic.ts";
import type { TableData } from "../columns/read.ts";
import { planTableOutput, preservesInput } from "../output/plan.ts";
import type { AddedColumn, OnProgress } from "../types.ts";
import { checkDestination, isSameFile, writeAtomically } from "./atomic.ts";
import type { FileTable } from "./open.ts";

/** A validated way to write a table to a path or to stdout. */
export interface FileOutput {
  /** Writes the input with the added columns, atomically. */
  write(data: TableData, columns: AddedColumn[], onProgress?: OnProgress): Promise<void>;
}

/**
 * Checks, before any long work, that `table` can be written to `path` with columns named `addedNames`. "-" is stdout:
 * a delimited input goes there in its own dialect, any other as CSV. The input may be replaced if nothing is lost.
 */
export function planFileOutput(table: FileTable, path: string, addedNames: readonly string[]): FileOutput {
  checkDestination(path);
  const isStream = path === "-" || path.startsWith("/dev/std") || path === "/dev/null";
  const output = planTableOutput(
    table,
    isStream ? `stdout.${table.format === "tsv" ? "tsv" : "csv"}` : path,
    addedNames,
  );
  if (
    table.path !== undefined &&
    !isStream &&
    isSameFile(path, table.path) &&
    !preservesInput(table, output.format)
  ) {
    throw createInputError(
      "OVERWRITES_INPUT",
    )`Cannot write ${path}: it is the input, which would lose its format. Choose another name.`;
  }
  return {
    write: (...args) => writeAtomically(path === "/dev/stdout" ? "-" : path, output.createChunks(...args)),
  };
}
