import { assignColumnRoles, type ColumnRoles, type JobInput, readJobInput } from "../jobs/input.ts";
import type { JobOptions } from "../jobs/options.ts";
import type { ReadOptions, Table } from "../table/index.ts";
import { type FileTable, openFile } from "../table/node/index.ts";
import { getReadOptions } from "./flags/read.ts";
import { createProgressListener } from "./progress.ts";

/** The path to compare with the outputs. Stdin may be a redirected file. */
export function getInputPath(file: string): string {
  return file === "-" ? "/dev/stdin" : file;
}

/** Opens a file, or stdin for "-". */
export async function openInput(file: string, flags: ReadOptions): Promise<FileTable> {
  return { ...(await openFile(file, getReadOptions(flags))), path: getInputPath(file) };
}

export function selectInputColumns(table: Table, options: JobOptions): Promise<ColumnRoles> {
  return assignColumnRoles(table, options, createProgressListener("reading"));
}

export function readInput(table: Table, roles: ColumnRoles): Promise<JobInput> {
  return readJobInput(table, roles, createProgressListener("reading"));
}
