// What the jobs of `distcut sql` share.
import { type ColumnType, type Engine, type From, toSQL } from "../../backends/sql/index.ts";
import { formatTableReference } from "../../backends/sql/source.ts";
import type { SqlBuilder } from "../../backends/sql/sql-builder.ts";
import type { ColumnRoles } from "../../jobs/input.ts";
import type { JobOptions } from "../../jobs/options.ts";
import type { SavedModel } from "../../models/composite.ts";
import type { ReadOptions } from "../../table/index.ts";
import type { OutputFlags } from "../flags/output.ts";
import type { JobOutputs } from "../output/write.ts";

export interface SqlFlags extends JobOptions, Omit<ReadOptions, "percent">, OutputFlags {
  table?: string;
  query?: string;
  into?: string;
  model?: string;
  printSql?: boolean;
}

/** The rows of a job, and the role of each selected column, in the table's own spelling. */
export interface RowSelection extends ColumnRoles {
  builder: SqlBuilder;
  from: From;
  /** The condition of `--where`, on the alias `source`. */
  condition?: string;
  /** Of all columns, by name. */
  columnTypes: Record<string, ColumnType>;
  /** The selected columns that hold dates. */
  dates: string[];
  missingValues?: readonly number[];
}

export interface SqlContext {
  engine: Engine;
  /** The engine's, with `signal`. */
  query: Engine["query"];
  signal: AbortSignal;
  /** The name of the table or files. */
  title: string;
  selection: RowSelection;
  flags: SqlFlags;
}

export interface SqlOutcome {
  model: SavedModel;
  /** It runs no query, so the connection can close first. */
  createOutputs(): Promise<JobOutputs>;
}

/** The rows that pass `--where`. */
export function getFilteredRows({ builder, from, condition }: RowSelection): From {
  return condition
    ? { sql: `SELECT * FROM ${formatTableReference(builder, from)} AS source WHERE ${condition}` }
    : from;
}

/** The rows that pass `--where`, with the alias `source`. */
export function formatFilteredTable(selection: RowSelection): string {
  return `${formatTableReference(selection.builder, getFilteredRows(selection))} AS source`;
}

/** The expression that labels the selected columns, or one for each by name. */
export function buildLabelExpressions(
  { builder, columns, columnTypes }: RowSelection,
  model: SavedModel,
): string | Record<string, string> {
  return toSQL(model, { dialect: builder.dialect, columns, columnTypes });
}
