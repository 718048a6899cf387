import { createInputError, option, value } from "../../diagnostics/diagnostic.ts";
import { findIndices } from "../../math/arrays.ts";
import type { ClusterOptions, CutOptions } from "../../methods/option-types.ts";
import { CLUSTER_METHODS } from "../../methods/registry.ts";
import { getVariant, resolveVariant, selectMethod } from "../../methods/resolve-options.ts";
import type { Clustering, ColumnClustering } from "../../models/clustering.ts";
import { createRule } from "../../options/spec.ts";
import { validateOptions } from "../../options/validate.ts";
import { executeAsync } from "../../passes/multivariate.ts";
import { fitMultivariate } from "../../pipeline/fit-multivariate.ts";
import { validateColumnCount } from "../../preprocessing/feature-scaling.ts";
import type { ColumnType } from "./dialect.ts";
import type { Engine } from "./engines/engine.ts";
import { isDateType } from "./inputs.ts";
import { createSqlBackend } from "./multivariate/backend.ts";
import { openSource, type Selection, type Source } from "./source.ts";
import { fitUnivariateInSql } from "./univariate/fit.ts";

interface SQLFields {
  /** The option of `toSQL`. Present if a column needs more than a cast, as a date does. */
  columnTypes?: Record<string, ColumnType>;
}

/** The result of `clusterSQL`. The labels stay in the database: `toSQL` gives their expression. */
export type SQLClustering = Omit<Clustering, "labels"> & SQLFields;

/** The result of `clusterSQL` on one column. */
export type SQLColumnClustering = Omit<ColumnClustering, "labels"> & SQLFields;

/** The options of `cluster`, and the rows to fit. */
export type SQLOptions = ClusterOptions & Selection;

type SQLColumnOptions = CutOptions & Selection & { columns: readonly [string] };

/** The covariance query has a column for each pair, and PostgreSQL allows 1664. */
const MAX_COLUMNS = 50;

const EXAMPLE = '{ from: "orders", columns: ["amount"] }';

const isText = (text: unknown): boolean => typeof text === "string" && text.trim() !== "";
const isPath = (parts: unknown): boolean => Array.isArray(parts) && parts.length > 0 && parts.every(isText);

const RULES = {
  from: createRule(
    'a table name, a list such as ["schema", "table"], or { sql: "SELECT ..." }',
    (from) => isPath(typeof from === "string" ? from.split(".") : from) || isText(Object(from).sql),
  ),
  columns: createRule("a list of column names", isPath),
  weights: createRule("a column name", isText),
  signal: createRule("an AbortSignal", (signal) => signal instanceof AbortSignal),
};

/**
 * Runs `cluster` inside a database. Only aggregates and small samples leave it, and nothing is written.
 *
 * @example
 * const fit = await clusterSQL(duckdb(connection), { from: "orders", columns: ["amount"], method: "kmeans", k: 5 });
 * toSQL(fit.model, { dialect: "duckdb" }); // CASE WHEN ... END
 */
export function clusterSQL(engine: Engine, options: SQLColumnOptions): Promise<SQLColumnClustering>;
export function clusterSQL(engine: Engine, options: SQLOptions): Promise<SQLClustering>;
export async function clusterSQL(engine: Engine, options: SQLOptions): Promise<SQLClustering> {
  if (typeof engine?.query !== "function" || engine.dialect === undefined)
    throw createInputError(
      "INVALID_ENGINE",
    )`The engine must have a dialect and a query function; received ${value(engine)}. Use duckdb(connection), postgres(client) or trino(settings).`;
  const { from, weights, signal, ...clusterOptions }: Partial<SQLOptions> = options ?? {};
  validateOptions(RULES, { from, weights, signal }, EXAMPLE);
  if (from === undefined || clusterOptions.columns === undefined)
    throw createInputError(
      "MISSING_OPTION",
    )`${option(from ? "columns" : "from")} is required, as in ${EXAMPLE}.`;
  const selection = selectMethod(clusterOptions, CLUSTER_METHODS);
  const { method } = selection;
  const columns = [...new Set([...clusterOptions.columns, ...(clusterOptions.categorical ?? [])])];
  validateOptions(RULES, { columns }, EXAMPLE);
  const { variantName, options: resolvedOptions } = resolveVariant(selection, columns.length);
  if (!method[variantName]?.tags.sql) {
    const names = listSqlMethods(variantName === "univariate" ? 1 : 2).join(", ");
    throw createInputError(
      "UNSUPPORTED_IN_SQL",
    )`${option("method", selection.name)} needs all rows in memory, so it cannot run in a database. Use one of ${names}; or fit a sample with cluster, and label the table with toSQL.`;
  }
  validateColumnCount(columns.length, MAX_COLUMNS, "a fit in a database");

  // The source reports the progress, by scans.
  const { onProgress, ...fitOptions } = resolvedOptions;
  const source = await openSource(engine, { ...resolvedOptions, from, columns, weights, signal });
  const fit =
    variantName === "univariate"
      ? await fitUnivariateInSql(source, method, fitOptions)
      : await executeAsync(fitMultivariate(method, fitOptions), await createSqlBackend(source, fitOptions));
  onProgress?.({ stage: "done", done: 1 });
  const dateColumns = findIndices(source.types, isDateType);
  const model = { ...fit.model, ...(dateColumns.length > 0 && { dateColumns }) };
  return { ...fit, model, ...describeColumnTypes(source) };
}

/** The names of the methods that run in a database on `columnCount` columns. */
export function listSqlMethods(columnCount: number): string[] {
  const { methods } = CLUSTER_METHODS;
  return Object.keys(methods).filter(
    (name) => name !== "custom" && getVariant(methods[name], columnCount)?.tags.sql,
  );
}

function describeColumnTypes({ builder, types, options, categoryColumns }: Source): SQLFields {
  const entries = types.flatMap((type, index) =>
    type && (categoryColumns[index] || builder.dialect.conversions?.[type])
      ? [[options.columns[index], type]]
      : [],
  );
  return entries.length > 0 ? { columnTypes: Object.fromEntries(entries) } : {};
}
