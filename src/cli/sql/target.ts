// Resolves the command's URL and flags to a database and its rows.
import { existsSync } from "node:fs";
import type { From } from "../../backends/sql/index.ts";
import { createInputError, type InputError, option } from "../../diagnostics/diagnostic.ts";
import { getFileName } from "../../jobs/input.ts";
import type { SqlFlags } from "./context.ts";
import type { Database } from "./database.ts";
import { openDuckDB } from "./duckdb.ts";
import { expandGlob, isDataFile } from "./files.ts";
import { openPostgres } from "./postgres.ts";
import { openTrino } from "./trino.ts";

type TargetFlags = Pick<SqlFlags, "table" | "query" | "into">;

/** A database, and the rows in it. */
export interface Target {
  /** The name of the table or files. */
  title: string;
  /** A table or query, or data files. */
  rows: { from: From } | { paths: string[] };
  /** The files that no output may overwrite. */
  inputPaths: string[];
  open(): Promise<Database>;
}

/** The forms of the URL, for the help and for errors. */
export const URL_FORMS: [form: string, meaning: string][] = [
  ["postgres://user@host:5432/database", "the password comes from PGPASSWORD"],
  ["trino://user@host:8080/catalog/schema", "the password comes from TRINO_PASSWORD; trino+https:// for TLS"],
  ["duckdb:sales.duckdb", "a DuckDB database; duckdb: alone is an empty one in memory"],
  ["'sales/*.parquet'", "Parquet, CSV or other data files, fitted in DuckDB; they need no --table"],
];

export function resolveTarget(url: string, flags: TargetFlags): Target {
  const isWritable = flags.into !== undefined;
  if (/^postgres(ql)?:\/\//i.test(url)) {
    validateUserInfo(url);
    // A URL for a Unix socket has no host.
    if (!URL.canParse(url.replace("@/", "@host/"))) throw createUnknownUrlError();
    return { ...parseTableOrQuery(flags), inputPaths: [], open: () => openPostgres(url, isWritable) };
  }
  if (/^trino(\+https)?:\/\/[^/]/i.test(url)) {
    validateUserInfo(url);
    if (!URL.canParse(url) || url.includes("?")) throw createUnknownUrlError();
    return { ...parseTableOrQuery(flags), inputPaths: [], open: () => openTrino(new URL(url)) };
  }
  const path = url.replace(/^duckdb:(\/\/)?/i, "");
  if (path.includes("://") || (path === url && !isDataFile(path) && !existsSync(path)))
    throw createUnknownUrlError();
  if (!isDataFile(path))
    return createDuckDBTarget(path === "" || path === ":memory:" ? undefined : path, flags);
  if (flags.table === undefined && flags.query === undefined)
    return createDuckDBTarget(undefined, { ...flags, table: path });
  throw createInputError(
    "CONFLICTING_OPTIONS",
  )`A data file is already a table. Omit ${option("table")} and ${option("query")}, or use duckdb: as the URL.`;
}

function createDuckDBTarget(path: string | undefined, flags: TargetFlags): Target {
  const { table, into } = flags;
  const selection = parseTableOrQuery(flags);
  const files = table !== undefined && isDataFile(table) ? table : undefined;
  if (into !== undefined && (path === undefined || isDataFile(into))) {
    throw createInputError(
      "NO_DATABASE",
    )`${option("into")} creates a table, so it needs a database file, as in: distcut sql duckdb:new.duckdb --table 'sales/*.parquet' --into labeled.`;
  }
  // A new database is created only by a job that reads elsewhere and writes into it.
  const mayCreate = into !== undefined && (files !== undefined || table === undefined);
  if (path !== undefined && !mayCreate && !existsSync(path))
    throw createInputError("NO_DATABASE")`The database ${path} does not exist.`;
  const paths = files === undefined ? undefined : expandGlob(files);
  return {
    ...selection,
    ...(paths && { title: getFileName(selection.title), rows: { paths } }),
    inputPaths: [path, ...(paths ?? [])].filter((input) => input !== undefined),
    open: () => openDuckDB(path, into !== undefined),
  };
}

function parseTableOrQuery({ table, query }: TargetFlags): Pick<Target, "title" | "rows"> {
  if (table && query === undefined) return { title: table, rows: { from: table } };
  if (query && table === undefined) return { title: "the query", rows: { from: { sql: query } } };
  throw createInputError(
    "MISSING_OPTION",
  )`Select the rows with either ${option("table")} NAME or ${option("query")} SQL.`;
}

/** With an unescaped delimiter, part of the password would be parsed as the host or database, and printed in errors. */
function validateUserInfo(url: string): void {
  const hasUnescapedDelimiter = /:\/\/[^/:]*:.*[/?#].*@/.test(url) && !/^[^@]*:\d+\/[^@]*\?/.test(url);
  if (!hasUnescapedDelimiter && !/%(?![\da-f]{2}).*@/i.test(url)) return;
  throw createInputError(
    "INVALID_URL",
  )`The URL's password contains /, ?, # or %. Encode those as %2F, %3F, %23 and %25, or set PGPASSWORD or TRINO_PASSWORD instead.`;
}

/** The message omits the URL, which may hold a password. */
function createUnknownUrlError(): InputError {
  return createInputError(
    "INVALID_URL",
  )`The URL is neither an existing file nor of a known form: ${URL_FORMS.map(([form]) => form).join(", ")}.`;
}
