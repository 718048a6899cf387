import type { ColumnType } from "../dialect.ts";
import { cancelOnAbort, type Engine, validateClient } from "./engine.ts";

/** The methods used of a connected `Client`, or a `Pool`, from `pg`. */
export interface PostgresClient {
  query(config: { text: string; rowMode: "array" }): Promise<unknown>;
}

interface QueryResult {
  rows: unknown[][];
  fields: { name: string; dataTypeID: number }[];
}

interface Connection {
  connect(): Promise<unknown>;
  query(text: string, values: string[]): Promise<unknown>;
  end(): Promise<unknown>;
}

type ConnectionClass = new (settings: unknown) => Connection;

/** The properties in which a pool, and a client, hold their connection settings. */
type ConnectionSource =
  | { Client: ConnectionClass; options: unknown }
  | { constructor: ConnectionClass; connectionParameters: unknown };

/**
 * Some servers are configured to round doubles to 15 digits, and JIT compilation of a long expression can take longer
 * than its execution. Both settings end with the transaction.
 */
const SETTINGS = "SET LOCAL extra_float_digits = 3; SET LOCAL jit = off;";

/** By the object identifiers of `pg_type`, which are fixed for built-in types. */
const TYPES: Record<number, ColumnType> = {
  16: "boolean",
  20: "number", // int8
  21: "number", // int2
  23: "number", // int4
  25: "text",
  700: "number", // float4
  701: "number", // float8
  790: "money",
  1042: "text", // char
  1043: "text", // varchar
  1082: "date",
  1114: "date", // timestamp
  1184: "timestamptz",
  1700: "number", // numeric
};

/**
 * The engine for a PostgreSQL client or pool.
 *
 * @example
 * const engine = postgres(new pg.Pool({ connectionString }));
 */
export function postgres(client: PostgresClient): Required<Engine> {
  validateClient(client, "query", "postgres", "a connected pg.Client, or a pg.Pool (npm install pg)");
  async function execute(sql: string, signal?: AbortSignal): Promise<QueryResult> {
    const tag = `/* distcut ${crypto.randomUUID()} */`;
    const statement = client.query({ text: `${tag} ${SETTINGS} ${sql}`, rowMode: "array" });
    const cancel = (): Promise<void> => cancelStatement(client as unknown as ConnectionSource, tag);
    return ((await cancelOnAbort(statement, signal, cancel)) as QueryResult[]).at(-1) as QueryResult;
  }
  return {
    dialect: "postgres",
    query: async (sql, signal) => (await execute(sql, signal)).rows,
    async describe(sql, signal) {
      const { fields } = await execute(`${sql} LIMIT 0`, signal);
      return fields.map(({ name, dataTypeID }) => ({ name, type: TYPES[dataTypeID] ?? "other" }));
    },
  };
}

/** Uses a second connection. It finds the statement by `tag`, since behind a pooler the client's process id is not the server's. */
async function cancelStatement(source: ConnectionSource, tag: string): Promise<void> {
  const connection =
    "Client" in source
      ? new source.Client(source.options)
      : new source.constructor(source.connectionParameters);
  try {
    await connection.connect();
    await connection.query(
      "SELECT pg_cancel_backend(pid) FROM pg_stat_activity WHERE starts_with(query, $1)",
      [tag],
    );
  } finally {
    await connection.end();
  }
}
