// Data files as DuckDB queries. DuckDB scans Parquet itself. Any other format is parsed by the main command's reader
// and copied to a temporary table, so that both commands read the same rows and report the same errors.
import { existsSync, globSync } from "node:fs";
import type { SqlBuilder } from "../../backends/sql/sql-builder.ts";
import { createInputError } from "../../diagnostics/diagnostic.ts";
import { resolveFitOptions } from "../../jobs/fit-options.ts";
import { assignColumnRoles, type JobInput, readJobInput } from "../../jobs/input.ts";
import { findFormat, getExtension } from "../../table/formats.ts";
import { decodeCategories, findColumn, formatCell, readRows } from "../../table/index.ts";
import { openInput } from "../input.ts";
import { showProgress } from "../progress.ts";
import type { RowSelection, SqlFlags } from "./context.ts";
import type { ColumnValues, Database } from "./database.ts";

const TABLE_NAME = "distcut_rows";

/** Whether a path or glob names data files, as opposed to a database or a table. */
export function isDataFile(path: string): boolean {
  return findFormat(path) !== undefined || ["txt", "dat"].includes(getExtension(path));
}

/** An existing path is never a glob. */
export function expandGlob(pattern: string): string[] {
  const paths = existsSync(pattern) ? [pattern] : globSync(pattern).sort();
  if (paths.length === 0) throw createInputError("FILE_NOT_FOUND")`No file matches ${pattern}.`;
  return paths;
}

/** The query of all rows of `paths`, if they are Parquet files. */
export function buildParquetQuery(builder: SqlBuilder, paths: string[]): string | undefined {
  if (!paths.every((path) => findFormat(path) === "parquet")) return undefined;
  const literals = paths.map((path) => builder.formatString(path.replace(/[[*?]/g, "[$&]")));
  return `SELECT * FROM read_parquet([${literals.join(", ")}], union_by_name = true)`;
}

/** Copies the selected columns to a temporary table, one file at a time. With `into`, the others are copied as text. */
export async function loadFiles(
  database: Database,
  builder: SqlBuilder,
  paths: string[],
  flags: SqlFlags,
  signal: AbortSignal,
): Promise<RowSelection> {
  const tableTypes = new Map<string, string>();
  const inputs: Pick<JobInput, "roles" | "dates" | "diagnostics">[] = [];
  const sentinels = new Set<number>();
  for (const path of paths) {
    const table = await openInput(path, flags);
    const roles = await assignColumnRoles(table, {
      ...flags,
      columns: inputs[0]?.roles.columns ?? flags.columns,
    });
    const input = await readJobInput(table, roles, (done) => {
      signal.throwIfAborted();
      showProgress({ stage: `reading ${table.name}`, done });
    });
    // Later files may spell a name differently, so the selected columns take the first file's names.
    const firstRoles = inputs[0]?.roles ?? roles;
    const renames = new Map(
      [...firstRoles.columns, firstRoles.weights, firstRoles.truth, firstRoles.by].flatMap((name) =>
        name === undefined ? [] : [[findColumn(table, name), name]],
      ),
    );
    for await (const batch of flags.into === undefined ? [getParsedColumns(input)] : readAllColumns(input)) {
      const columns = new Map([...batch].map(([name, values]) => [renames.get(name) ?? name, values]));
      await appendColumns(database, tableTypes, columns);
    }
    inputs.push({ roles, dates: input.dates, diagnostics: input.diagnostics });
    for (const sentinel of (resolveFitOptions(input, {}).missingValues ?? []) as number[])
      sentinels.add(sentinel);
  }

  const [{ roles, dates }] = inputs;
  const selected = [...tableTypes].map(([name, type], index) => {
    const value = type === "DOUBLE" ? `CASE WHEN isfinite(c${index}) THEN c${index} END` : `c${index}`;
    return `${dates.includes(name) ? `make_timestamp(CAST(1000 * ${value} AS BIGINT))` : value} AS ${builder.quoteName(name)}`;
  });
  const diagnostics = inputs.flatMap((input) => input.diagnostics);
  return {
    ...roles,
    builder,
    from: { sql: `SELECT ${selected.join(", ")} FROM temp.${TABLE_NAME}` },
    columnTypes: Object.fromEntries(
      Array.from(tableTypes, ([name, type]) => [
        name,
        dates.includes(name) ? "date" : type === "DOUBLE" ? "number" : "text",
      ]),
    ),
    dates,
    missingValues: flags.missingValues ?? (sentinels.size > 0 ? [...sentinels] : undefined),
    diagnostics: [...new Map(diagnostics.map((diagnostic) => [diagnostic.message, diagnostic])).values()],
  };
}

function getParsedColumns({ tableData }: JobInput): Map<string, ColumnValues> {
  return new Map<string, ColumnValues>([
    ...tableData.text.map((column) => [column.name, decodeCategories(column)] as const),
    ...tableData.numbers.map(({ name, values }) => [name, values] as const),
  ]);
}

async function* readAllColumns(input: JobInput): AsyncGenerator<Map<string, ColumnValues>> {
  const { table, tableData } = input;
  const parsedColumns = getParsedColumns(input);
  let start = 0;
  for await (const rows of readRows(table, tableData)) {
    const columns = new Map<string, ColumnValues>(
      table.columnNames.map((name, index) => [name, rows.map((cells) => formatCell(cells[index]) || null)]),
    );
    for (const [name, values] of parsedColumns) columns.set(name, values.slice(start, start + rows.length));
    start += rows.length;
    yield columns;
  }
}

/** Adds any new names to the table and to `tableTypes`. The table's own column names are c0, c1 and so on. */
async function appendColumns(
  { engine, append }: Database,
  tableTypes: Map<string, string>,
  columns: Map<string, ColumnValues>,
): Promise<void> {
  const isNew = tableTypes.size === 0;
  const definitions: string[] = [];
  for (const [name, values] of columns) {
    if (tableTypes.has(name)) continue;
    const type = values instanceof Float64Array ? "DOUBLE" : "VARCHAR";
    definitions.push(`c${tableTypes.size} ${type}`);
    tableTypes.set(name, type);
  }
  if (isNew) await engine.query(`CREATE TEMPORARY TABLE ${TABLE_NAME} (${definitions.join(", ")})`);
  else
    for (const definition of definitions)
      await engine.query(`ALTER TABLE temp.${TABLE_NAME} ADD COLUMN ${definition}`);
  const [{ length: rowCount }] = columns.values();
  await append?.(
    TABLE_NAME,
    [...tableTypes.keys()].map((name) => columns.get(name) ?? new Array(rowCount).fill(null)),
  );
}
