import { describe, expect, test } from "vitest";
import { clusterSQL, duckdb, toSQL } from "../../../src/backends/sql/index.ts";
import { cluster } from "../../../src/index.ts";
import { expectSameAsInMemory, expectSameLabelsAsPredict } from "./assertions.ts";
import { openDuckDB } from "./database.ts";
import { defineExpressionSuite } from "./expression-suite.ts";
import { defineUnivariateSuite } from "./univariate-suite.ts";

const database = await openDuckDB();

// duckdb.slow.test.ts runs the other suites.
defineUnivariateSuite(database);
defineExpressionSuite(database);

test("a custom engine needs only the name of its double type", async () => {
  const engine = { dialect: { double: "DOUBLE" }, query: database.engine.query };
  const table = await database.generateTable(60_000, { x: "-ln(u)" });
  const { model } = await expectSameAsInMemory(engine, table, { columns: ["x"], method: "quantile", k: 20 });
  await expectSameLabelsAsPredict({ ...database, engine }, table.from, model);
});

describe("invalid input", () => {
  test.each([
    [{ method: "spectral" }, "UNSUPPORTED_IN_SQL"],
    [{ method: "quantile", columns: ["x", "y"] }, "TOO_MANY_COLUMNS"],
    [{ from: undefined }, "MISSING_OPTION"],
    [{ from: { query: "SELECT 1" } }, "INVALID_OPTION"],
    [{ from: "./sales.parquet" }, "INVALID_OPTION"],
    [{ weights: [1, 2] }, "INVALID_OPTION"],
    [{ colums: ["x"] }, "UNKNOWN_OPTION"],
  ])("%j is rejected before any query", async (options, code) => {
    const engine = { dialect: "duckdb", query: () => expect.unreachable() };
    const fit = clusterSQL(engine, { from: "t", columns: ["x"], k: 2, ...options });
    await expect(fit).rejects.toMatchObject({ code });
  });

  test("duckdb() rejects a missing connection", () => {
    expect(() => duckdb(undefined)).toThrow(expect.objectContaining({ code: "INVALID_CLIENT" }));
  });

  test.each([
    [{ dialect: "postgresql", columns: ["x"] }, "INVALID_OPTION"],
    [{ dialect: "duckdb", columns: ["x"], columnTypes: { x: "day" } }, "INVALID_OPTION"],
    [{ dialect: "duckdb" }, "COLUMN_COUNT_MISMATCH"],
  ])("toSQL rejects %j", (options, code) => {
    const { model } = cluster([1, 2, 9], { method: "kmeans", k: 2 });
    expect(() => toSQL(model, options)).toThrow(expect.objectContaining({ code }));
  });
});
