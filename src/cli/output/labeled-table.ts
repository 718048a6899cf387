import { buildAddedColumns, DEFAULT_LABEL_COLUMN, type Labeling } from "../../jobs/added-columns.ts";
import type { JobInput } from "../../jobs/input.ts";
import type { JobOptions } from "../../jobs/options.ts";
import { type FileTable, planFileOutput } from "../../table/node/index.ts";
import type { OutputFlags } from "../flags/output.ts";
import { clearProgress, createProgressListener } from "../progress.ts";
import { isStdout } from "./destinations.ts";

/** Validates `--out` before the table is read. The names of the other added columns depend on the result. */
export function checkLabeledTable(
  table: FileTable,
  { out, name = DEFAULT_LABEL_COLUMN }: OutputFlags,
  isPerColumn = false,
): void {
  if (out !== undefined) planFileOutput(table, out, isPerColumn ? [] : [name]);
}

export async function writeLabeledTable(
  input: JobInput,
  labeling: Labeling,
  path: string,
  options: JobOptions,
): Promise<void> {
  const columns = await buildAddedColumns(input, labeling, options);
  const output = planFileOutput(
    input.table,
    path,
    columns.map(({ name }) => name),
  );
  clearProgress();
  // A progress bar would interleave with the rows on stdout.
  await output.write(
    input.tableData,
    columns,
    isStdout(path) ? undefined : createProgressListener("writing"),
  );
}
