import { describe, expect, test } from "vitest";
import { clusterSQL, TableChangedError } from "../../../src/backends/sql/index.ts";
import { recordQueries } from "./database.ts";

const CHANGES = {
  "a row is added": (rows) => `${rows} UNION ALL SELECT 5, 5`,
  "a row is removed": (rows) => `${rows} WHERE i <> 4321`,
  "one value changes": (rows) => rows.replace("i AS x", "CASE WHEN i = 4321 THEN 4322 ELSE i END AS x"),
};

/** A query of a trillion rows, with the column `endless`. */
export function buildEndlessQuery({ buildSeries }) {
  const sides = [1, 2, 3].map((side) => `(SELECT i FROM ${buildSeries(10_000)}) AS side${side}`);
  return `SELECT side1.i + side2.i * side3.i AS endless FROM ${sides.join(" CROSS JOIN ")}`;
}

/** `countRunning(text)` counts the server's running queries that contain `text`, if the engine lists them. */
export function defineFailureSuite(database, countRunning = undefined) {
  describe("failure", () => {
    test("an engine's error reaches the caller, and leaves the connection usable", async () => {
      const from = await database.createTable("SELECT 'abc' AS word");
      const fit = (options) => clusterSQL(database.engine, { from, method: "kmeans", k: 2, ...options });
      await expect(fit({ from: "no_such_table", columns: ["x"] })).rejects.toThrow(/no_such_table/);
      await expect(fit({ columns: ["no_such_column"] })).rejects.toThrow(/no_such_column/);
      await expect(fit({ columns: ["word"] })).rejects.toThrow(/abc/);
      expect(await database.queryNumbers("SELECT 1")).toEqual([[1]]);
    });

    const cases = Object.keys(CHANGES).flatMap((change) => [
      [change, { columns: ["x"], method: "kmeans" }, 1],
      [change, { columns: ["x"], method: "kmeans" }, 2],
      [change, { columns: ["x"], method: "normal" }, 1],
      [change, { columns: ["x", "y"], method: "uniform" }, 4],
    ]);
    test.each(cases)(
      "throws TableChangedError if %s during %j, after pass %i",
      async (change, options, pass) => {
        const from = `changing_${process.pid}`;
        const rows = `SELECT i AS x, i % 9 AS y FROM ${database.buildSeries(60_000)}`;
        const replaceTable = async (query) => {
          await database.engine.query(`DROP TABLE IF EXISTS ${from}`);
          await database.createTable(query, from);
        };
        await replaceTable(rows);
        const engine = recordQueries(
          database.engine,
          (count) => count === pass && replaceTable(CHANGES[change](rows)),
        );
        await expect(clusterSQL(engine, { from, k: 3, ...options })).rejects.toThrow(TableChangedError);
      },
    );

    test("a signal cancels the running query", async () => {
      const from = { sql: buildEndlessQuery(database) };
      const controller = new AbortController();
      const fit = clusterSQL(database.engine, {
        from,
        columns: ["endless"],
        method: "kmeans",
        k: 2,
        signal: controller.signal,
      });
      const outcome = expect(fit).rejects.toThrow("user abort");
      if (countRunning) await expect.poll(() => countRunning("endless"), { timeout: 60_000 }).toBe(1);
      controller.abort(new Error("user abort"));
      await outcome;
      if (countRunning) await expect.poll(() => countRunning("endless"), { timeout: 60_000 }).toBe(0);
      expect(await database.queryNumbers("SELECT 1")).toEqual([[1]]);
    });
  });
}
