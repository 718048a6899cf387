// Resolves the flags to the rows and columns of a table.
import { resolveDialect } from "../../backends/sql/dialect.ts";
import type { Engine, Field } from "../../backends/sql/index.ts";
import { isDateType, isNumericType } from "../../backends/sql/inputs.ts";
import { formatTableReference } from "../../backends/sql/source.ts";
import { SqlBuilder } from "../../backends/sql/sql-builder.ts";
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  joinParts,
  option,
  value,
} from "../../diagnostics/diagnostic.ts";
import { assignColumnRoles } from "../../jobs/input.ts";
import { parseNumber, splitColumns } from "../../jobs/option-text.ts";
import {
  findMatchingNames,
  findNameIndex,
  formatNames,
  parseWhere,
  READ_OPTION_SPECS,
} from "../../table/index.ts";
import { openInput } from "../input.ts";
import { formatFilteredTable, type RowSelection, type SqlFlags } from "./context.ts";
import type { Database } from "./database.ts";
import { buildParquetQuery, loadFiles } from "./files.ts";
import { querySentinels } from "./sentinels.ts";
import type { Target } from "./target.ts";
import { buildCondition } from "./where.ts";

/** The number of cells that decide whether a text column holds numbers. */
const TEXT_SAMPLE_SIZE = 1000;

export async function selectRows(
  database: Database,
  { title, rows }: Target,
  flags: SqlFlags,
  signal: AbortSignal,
): Promise<RowSelection> {
  const builder = new SqlBuilder(resolveDialect(database.engine.dialect));
  const query: Engine["query"] = (sql) => database.engine.query(sql, signal);
  const paths = "paths" in rows ? rows.paths : undefined;
  const from = "paths" in rows ? { sql: buildParquetQuery(builder, rows.paths) ?? "" } : rows.from;
  const readOption = Object.keys(READ_OPTION_SPECS).find(
    (name) => name !== "where" && name !== "percent" && Object(flags)[name] !== undefined,
  );
  if (paths && (readOption || !Object(from).sql)) return loadFiles(database, builder, paths, flags, signal);
  if (readOption)
    throw createInputError(
      "UNSUPPORTED_OPTION",
    )`${option(readOption)} applies to files, not to a database table. Remove it.`;

  const table = `${formatTableReference(builder, from)} AS source`;
  const fields = await database.engine.describe(`SELECT * FROM ${table}`, signal);
  const names = fields.map(({ name }) => name);
  const findField = (name: string): Field => fields[findNameIndex(name, names, "column", title)];
  const findFields = (texts: readonly string[]): Field[] =>
    splitColumns(texts, (text) => findMatchingNames(text, names).length > 0).map(findField);
  const [weights, truth, by] = [flags.weights, flags.truth, flags.by].map((name) =>
    name === undefined ? name : findField(name).name,
  );
  const { columns, diagnostics } = flags.columns
    ? { columns: flags.columns, diagnostics: [] }
    : paths
      ? await assignColumnRoles(await openInput(paths[0], {}), flags)
      : selectOnlyNumericColumn(fields, [weights, truth, by], title);
  const selected = findFields(columns);
  // The main reader expands a list into its coordinates.
  if (paths && selected.some(({ type }) => type === "other"))
    return loadFiles(database, builder, paths, flags, signal);

  const categorical = new Set(findFields(flags.categorical ?? []));
  for (const field of selected)
    if (!categorical.has(field) && (await holdsCategories(query, builder, table, field)))
      categorical.add(field);
  const condition =
    flags.where === undefined ? undefined : buildCondition(builder, parseWhere(flags.where), findField);
  const selection = {
    builder,
    from,
    condition,
    columnTypes: Object.fromEntries(fields.map(({ name, type }) => [name, type])),
    by,
    columns: [...new Set([...selected, ...categorical])].map(({ name }) => name),
    categorical: [...categorical].map(({ name }) => name),
    weights,
    truth,
    dates: selected.filter(({ type }) => isDateType(type)).map(({ name }) => name),
    missingValues: flags.missingValues,
    diagnostics,
  };
  if (!paths || flags.missingValues) return selection;
  const numeric = selected.filter((field) => isNumericType(field.type) && !categorical.has(field));
  const sentinels = await querySentinels(query, builder, formatFilteredTable(selection), numeric);
  const missingValues = [...new Set(sentinels.flatMap((column) => column.sentinels))].sort((a, b) => a - b);
  if (missingValues.length === 0) return selection;
  // `missingValues` applies to all columns, so only the main reader can drop a value from one and keep it in another.
  if (sentinels.some(({ min, max }) => missingValues.some((sentinel) => sentinel >= min && sentinel <= max)))
    return loadFiles(database, builder, paths, flags, signal);
  const note = createDiagnostic(
    "SENTINEL_CELLS",
  )`Read ${joinParts(missingValues.map(value))} as missing: a conventional sentinel, far outside the rest of its column. To keep it, use ${option("missingValues", [])}.`;
  return { ...selection, missingValues, diagnostics: [...diagnostics, note] };
}

/** A table's numeric columns are mostly keys and codes, so there is a default only if there is one candidate. */
function selectOnlyNumericColumn(
  fields: Field[],
  excluded: (string | undefined)[],
  title: string,
): { columns: string[]; diagnostics: Diagnostic[] } {
  const others = fields.filter(({ name }) => !excluded.includes(name));
  const columns = others.filter(({ type }) => isNumericType(type)).map(({ name }) => name);
  if (columns.length !== 1)
    throw createInputError(
      "MISSING_OPTION",
    )`${option("columns")} is required. The ${columns.length > 0 ? "numeric " : ""}columns of ${title} are ${formatNames(columns.length > 0 ? columns : others.map(({ name }) => name))}.`;
  const note = createDiagnostic("DEFAULT_COLUMNS")`Used the numeric column ${{ column: columns[0] }}.`;
  return { columns, diagnostics: fields.length > 1 ? [note] : [] };
}

/** A text column that mostly holds numbers is numeric, so that any other cell in it is an error. */
async function holdsCategories(
  query: Engine["query"],
  builder: SqlBuilder,
  table: string,
  { name, type }: Field,
): Promise<boolean> {
  if (type !== "text" && type !== "other") return type === "boolean";
  const text = builder.toText(`source.${builder.quoteName(name)}`);
  const cells = await query(`SELECT ${text} FROM ${table} WHERE ${text} <> '' LIMIT ${TEXT_SAMPLE_SIZE}`);
  return 2 * cells.filter(([cell]) => typeof parseNumber(String(cell)) === "number").length < cells.length;
}
