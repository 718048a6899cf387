// Wraps an engine for the shared suites.
import { DuckDBInstance } from "@duckdb/node-api";
import { duckdb } from "../../../src/backends/sql/index.ts";

/** `buildSeries(n)` is a table with a bigint `i` from 0 to n - 1. */
export function createTestDatabase(engine, { double, buildSeries }) {
  let tableCount = 0;
  const formatNumber = (value) =>
    value === null
      ? `CAST(NULL AS ${double})`
      : `CAST('${Object.is(value, -0) ? "-0.0" : value}' AS ${double})`;
  const toNumbers = (rows) => rows.map((row) => row.map((cell) => (cell === null ? null : Number(cell))));

  async function createTable(query, name = `t${process.pid}_${tableCount++}`) {
    await engine.query(`CREATE TABLE "${name.replaceAll('"', '""')}" AS ${query}`);
    return name;
  }

  return {
    engine,
    double,
    buildSeries,
    createTable,
    queryNumbers: async (query) => toNumbers(await engine.query(query)),

    /** A table of an object of columns. */
    storeColumns(columns, name) {
      const valueLists = Object.values(columns);
      const rows = Array.from(
        valueLists[0],
        (_, row) => `(${valueLists.map((list) => formatNumber(list[row])).join(", ")})`,
      );
      const names = Object.keys(columns).map((column) => `"${column.replaceAll('"', '""')}"`);
      return createTable(`SELECT * FROM (VALUES ${rows.join(", ")}) AS given (${names.join(", ")})`, name);
    },

    /** A table whose columns are formulas of `i`, and of `u`, `v` and `t`, which are pseudorandom in (0, 1). */
    async generateTable(n, formulas) {
      const buildSeed = (factor) => `(i * ${factor} + 12345) % 2147483647`;
      const buildUniform = (name) =>
        `(CAST((${name} * ${name} % 2147483647) * (${name} + 7) % 2147483647 AS ${double}) + 1) / 2147483649 AS ${name}`;
      const seeds = `SELECT i, ${buildSeed(48271)} AS u, ${buildSeed(69621)} AS v, ${buildSeed(16807)} AS t FROM ${buildSeries(n)}`;
      const draws = `SELECT i, ${["u", "v", "t"].map(buildUniform).join(", ")} FROM (${seeds}) AS seeds`;
      const columns = Object.entries(formulas).map(
        ([name, formula]) => `CAST(${formula} AS ${double}) AS ${name}`,
      );
      const from = await createTable(`SELECT ${columns.join(", ")} FROM (${draws}) AS draws`);
      const rows = await engine.query(`SELECT * FROM ${from}`);
      const extractColumn = (index) => Float64Array.from(rows, (row) => Number(row[index] ?? Number.NaN));
      return {
        from,
        data: Object.fromEntries(Object.keys(formulas).map((name, index) => [name, extractColumn(index)])),
      };
    },
  };
}

export async function openDuckDB() {
  const connection = await (await DuckDBInstance.create()).connect();
  return createTestDatabase(duckdb(connection), {
    double: "DOUBLE",
    buildSeries: (n) => `range(${n}) AS series (i)`,
  });
}

/** The engine, with a list of its queries and of the number of rows that each returned. */
export function recordQueries(engine, afterQuery = async (_count) => {}) {
  const queries = [];
  async function query(sql, signal) {
    const rows = await engine.query(sql, signal);
    queries.push({ sql, rows: rows.length });
    await afterQuery(queries.length);
    return rows;
  }
  return { dialect: engine.dialect, query, queries };
}

/** The rows of the last statement, from a DuckDB file that is then closed. */
export async function queryDatabase(path, sql) {
  const instance = await DuckDBInstance.create(path);
  const connection = await instance.connect();
  const rows = (await connection.runAndReadAll(sql)).getRowsJS();
  connection.closeSync();
  instance.closeSync();
  return rows;
}
