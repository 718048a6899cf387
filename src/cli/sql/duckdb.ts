import { duckdb } from "../../backends/sql/index.ts";
import { type Database, importClient } from "./database.ts";

/** DuckDB's vector size. */
const CHUNK_ROW_COUNT = 2048;

/** Opens the database file at `path`, or without one an in-memory database. */
export async function openDuckDB(path: string | undefined, isWritable: boolean): Promise<Database> {
  const { DuckDBInstance, DuckDBDataChunk, DOUBLE, VARCHAR } = await importClient(
    "@duckdb/node-api",
    () => import("@duckdb/node-api"),
  );
  const instance = await DuckDBInstance.create(path ?? ":memory:", {
    autoinstall_known_extensions: "false",
    ...(path !== undefined && !isWritable && { access_mode: "READ_ONLY" }),
  });
  const connection = await instance.connect();
  return {
    engine: duckdb(connection),
    async append(table, columns) {
      const appender = await connection.createAppender(table, "main", "temp");
      const types = columns.map((values) => (values instanceof Float64Array ? DOUBLE : VARCHAR));
      for (let start = 0; start < columns[0].length; start += CHUNK_ROW_COUNT) {
        const rowCount = Math.min(CHUNK_ROW_COUNT, columns[0].length - start);
        const chunk = DuckDBDataChunk.create(types, rowCount);
        for (const [index, values] of columns.entries()) {
          const vector = chunk.getColumnVector(index);
          for (let row = 0; row < rowCount; row++) vector.setItem(row, values[start + row]);
          vector.flush();
        }
        appender.appendDataChunk(chunk);
      }
      appender.closeSync();
    },
    close() {
      connection.closeSync();
      instance.closeSync();
    },
  };
}
