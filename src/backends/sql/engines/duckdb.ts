import type { ColumnType } from "../dialect.ts";
import { cancelOnAbort, classifyType, type Engine, validateClient } from "./engine.ts";

/** The methods used of a connection from `@duckdb/node-api`. */
export interface DuckDBClient {
  runAndReadAll(sql: string): Promise<{ getRows(): unknown[][] }>;
  interrupt(): void;
}

const TYPE_PATTERNS: [ColumnType, RegExp][] = [
  ["decimal", /^DECIMAL\(\d+,([7-9]|\d\d)\)$/],
  ["number", /^(U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\(.*\))$/],
  ["timestamptz", /^TIMESTAMP WITH TIME ZONE$/],
  ["date", /^(DATE|TIMESTAMP\w*)$/],
  ["boolean", /^BOOLEAN$/],
  ["text", /^(VARCHAR|ENUM\(.*\))$/s],
];

/**
 * The engine for a DuckDB connection.
 *
 * @example
 * const instance = await DuckDBInstance.create("sales.duckdb");
 * const engine = duckdb(await instance.connect());
 */
export function duckdb(connection: DuckDBClient): Required<Engine> {
  const expected = "a connection, from `await instance.connect()` (npm install @duckdb/node-api)";
  validateClient(connection, "runAndReadAll", "duckdb", expected);
  const query: Engine["query"] = async (sql, signal) => {
    const result = await cancelOnAbort(connection.runAndReadAll(sql), signal, () => connection.interrupt());
    return result.getRows();
  };
  return {
    dialect: "duckdb",
    query,
    async describe(sql, signal) {
      const rows = await query(`DESCRIBE ${sql}`, signal);
      return rows.map(([name, type]) => ({
        name: String(name),
        type: classifyType(String(type), TYPE_PATTERNS),
      }));
    },
  };
}
