import { createInputError, joinParts, option, value } from "../../diagnostics/diagnostic.ts";
import { formatSuggestion } from "../../diagnostics/suggest.ts";
import {
  addExponent,
  DUCKDB_SYNTAX,
  type FunctionalSyntax,
  POSTGRES_SYNTAX,
  TRINO_SYNTAX,
} from "./functional-syntax.ts";

/**
 * The SQL types that differ in their conversion to a double. "date" includes timestamps without a time zone, which are
 * read as UTC. "decimal" is one with more than 6 fraction digits, which a direct cast would round twice.
 */
export const COLUMN_TYPES = [
  "number",
  "decimal",
  "money",
  "date",
  "timestamptz",
  "boolean",
  "text",
  "other",
] as const;

export type ColumnType = (typeof COLUMN_TYPES)[number];

/** How an engine's SQL differs from the standard. Only `double` is required; the other fields add speed or safety. */
export interface Dialect {
  /** The name of the 64-bit floating-point type. */
  double: string;
  /** Quotes an identifier. The default uses double quotes. */
  quote?(name: string): string;
  /** A string literal. The default doubles single quotes. */
  string?(text: string): string;
  /** A `double` literal, from a number's shortest decimal text. The default casts that text. */
  number?(text: string): string;
  /** An array of doubles, indexed from 1. Without it, CASE is used. */
  array?(values: readonly number[]): string;
  /** For each type that needs one, an expression that is then cast to `double`. Dates become milliseconds since 1970. */
  conversions?: Partial<Record<ColumnType, (column: string) => string>>;
  /** Whether `width_bucket(x, array)` counts the items <= x. Without it, CASE is used. */
  hasWidthBucket?: boolean;
  /** Whether `TRY_CAST` exists, with which numeric categories match a floating-point column of undeclared type. */
  hasTryCast?: boolean;
  /** Hashes a double to a non-negative integer of at least 24 bits, for checksums and sampling. */
  hash?(double: string): string;
  /** A random double in [0, 1), for an engine whose row order is not deterministic. */
  random?: string;
  /** Whether floating-point overflow and underflow are errors. */
  trapsRange?: boolean;
  /** An optimization barrier that ends a subquery, so that each of its columns is computed once. */
  fence?: string;
  /** Variables and arrays inside an expression. Without it, the SQL of a large model repeats shared terms. */
  functional?: FunctionalSyntax;
}

/** The built-in dialects. */
export type DialectName = "duckdb" | "postgres" | "trino";

/** Hashes are reduced modulo this. */
export const HASH_MODULUS = 2 ** 24;

const castToText = (column: string): string => `CAST(${column} AS VARCHAR)`;
const convertDuckDBTime = (column: string): string => `epoch_us(${column}) / 1000`;
const convertPostgresTime = (column: string): string => `extract(epoch FROM ${column}) * 1000`;
const convertTrinoTime = (column: string): string => `round(to_unixtime(${column}) * 1000)`;

const DIALECTS: Record<DialectName, Dialect> = {
  duckdb: {
    double: "DOUBLE",
    number: addExponent,
    array: (values) => `[${values.map((item) => addExponent(String(item))).join(", ")}]`,
    conversions: { decimal: castToText, date: convertDuckDBTime, timestamptz: convertDuckDBTime },
    hash: (double) => `CAST(hash(${double}) & ${HASH_MODULUS - 1} AS BIGINT)`,
    hasTryCast: true,
    functional: DUCKDB_SYNTAX,
  },
  postgres: {
    double: "DOUBLE PRECISION",
    // The E prefix makes a backslash mean the same under either value of standard_conforming_strings.
    string: (text) => `${text.includes("\\") ? "E" : ""}'${text.replace(/['\\]/g, "$&$&")}'`,
    number: (text) => `'${text}'::float8`,
    array: (values) => `('{${values.join(",")}}'::float8[])`,
    conversions: {
      money: (column) => `CAST(${column} AS NUMERIC)`,
      boolean: (column) => `CAST(${column} AS INTEGER)`,
      date: convertPostgresTime,
      timestamptz: convertPostgresTime,
    },
    hasWidthBucket: true,
    hash: (double) => `(hashfloat8(${double}) & ${HASH_MODULUS - 1})`,
    trapsRange: true,
    fence: "OFFSET 0",
    functional: POSTGRES_SYNTAX,
  },
  trino: {
    double: "DOUBLE",
    number: addExponent,
    // ARRAY[...] is limited to 254 items.
    array: (values) => `CAST(split('${values.join(",")}', ',') AS ARRAY(DOUBLE))`,
    conversions: {
      decimal: castToText,
      date: (column) => convertTrinoTime(`with_timezone(CAST(${column} AS TIMESTAMP(3)), 'UTC')`),
      timestamptz: convertTrinoTime,
    },
    hasWidthBucket: true,
    hash: (double) =>
      `bitwise_and(from_big_endian_64(xxhash64(to_ieee754_64(${double}))), ${HASH_MODULUS - 1})`,
    random: "random()",
    hasTryCast: true,
    functional: TRINO_SYNTAX,
  },
};

/** Returns a built-in dialect by name, or the caller's own. */
export function resolveDialect(dialect: unknown): Dialect {
  if (typeof Object(dialect).double === "string") return dialect as Dialect;
  if (typeof dialect === "string" && Object.hasOwn(DIALECTS, dialect))
    return DIALECTS[dialect as DialectName];
  const names = Object.keys(DIALECTS);
  const suggestion = typeof dialect === "string" ? formatSuggestion(dialect, names) : "";
  throw createInputError(
    "INVALID_OPTION",
  )`${option("dialect")} must be one of ${joinParts(names.map(value))}, or an object such as { double: "DOUBLE" }; received ${value(dialect)}.${suggestion}`;
}
