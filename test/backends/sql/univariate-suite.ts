import { beforeAll, describe, expect, test } from "vitest";
import { clusterSQL, toSQL } from "../../../src/backends/sql/index.ts";
import { cluster } from "../../../src/index.ts";
import { sumBy } from "../../../src/math/arrays.ts";
import { THREE_GROUPS } from "../../support/data.ts";
import { buildNormalVariate, expectSameAsInMemory, expectSameLabelsAsPredict } from "./assertions.ts";
import { recordQueries } from "./database.ts";

const MAX = Number.MAX_VALUE;

const METHODS = [
  ...[
    "kmeans",
    "uniform",
    "normal",
    "lognormal",
    "exponential",
    "gamma",
    "laplace",
    "weibull",
    "logistic",
    "distribution",
    "quantile",
  ].map((method) => ({ method, k: 7 })),
  ...["geometric", "stddev", "pretty", "gaps"].map((method) => ({ method, k: 5 })),
  { method: "headtail" },
  { method: "box" },
  { cuts: [1, 2.5, 1e6] },
  { method: { quantile: (p) => 3 * p }, k: 3 },
  { method: "kmeans", k: 40, closed: "right", round: true },
  { method: "kmeans", k: 3, minSize: 9000 },
  { method: "kmeans", k: 5, center: 2 },
  { method: "normal", k: 4, trim: 0.01 },
  { method: "quantile", k: 300 },
];

const EXTREME_COLUMNS = {
  "missing values": [...THREE_GROUPS, null, Number.NaN, Infinity, -Infinity],
  "a sentinel value": [-3.4e38, ...THREE_GROUPS],
  "the largest doubles": [-MAX, ...THREE_GROUPS, MAX],
  "tiny values": THREE_GROUPS.map((value) => value * 1e-300),
  "tiny values among others": [0, 1e-200, 5e-324, 1e-170, ...THREE_GROUPS],
  "a large offset": THREE_GROUPS.map((value) => value + 1e15),
  "signed zeros": [-0, 0, -0, 0, 5, 6, -7],
  "one value": [4.1, 4.1, 4.1],
};

/** The univariate methods, on a table too large to be fetched in one pass. */
export function defineUnivariateSuite(database) {
  describe("one column", () => {
    let table;
    beforeAll(async () => {
      table = await database.generateTable(60_000, {
        x: `CASE WHEN i % 100 > 0 THEN exp(${buildNormalVariate("u", "v")}) END`,
        integers: "floor(1000 * u * u)",
        groups: `20 * (i % 3) + (1 + i % 3) * ${buildNormalVariate("u", "v")}`,
        sizes: `exp(1 + 1.5e0 * (i % 3) + 0.35e0 * ${buildNormalVariate("u", "v")})`,
        w: "floor(4 * t) / 2",
      });
    });

    test.each(METHODS)("gives the in-memory result for %j", async (options) => {
      await expectSameAsInMemory(database.engine, table, { columns: ["x"], ...options });
    });

    test.each(["kmeans", "quantile", "normal"])("%s applies weights, including 0", async (method) => {
      await expectSameAsInMemory(database.engine, table, { columns: ["x"], weights: "w", method, k: 5 });
    });

    test.each(["kmeans", "quantile"])("%s keeps ties together", async (method) => {
      await expectSameAsInMemory(database.engine, table, { columns: ["integers"], method, k: 40 });
    });

    test.each([{}, { method: "mixture", k: 3 }, { method: "kmeans" }])(
      "%j finds the groups",
      async (options) => {
        const fit = await expectSameAsInMemory(database.engine, table, { columns: ["groups"], ...options });
        expect(fit.k).toBe(3);
      },
    );

    test("auto finds lognormal groups, with log-spaced bins", async () => {
      const fit = await expectSameAsInMemory(database.engine, table, { columns: ["sizes"], weights: "w" });
      expect(fit.model.densities.map(({ family }) => family)).toEqual(Array(3).fill("lognormal"));
    });

    test.each([
      ["uniform values", "u"],
      ["a heavy tail", "power(u, -0.7e0)"],
    ])("exact k-means of a million rows takes few scans, on %s", async (_, formula) => {
      const engine = recordQueries(database.engine);
      const draws = `SELECT CAST(i * 48271 % 1000003 + 1 AS ${database.double}) / 1000004 AS u FROM ${database.buildSeries(1_000_000)}`;
      const from = { sql: `SELECT ${formula} AS x FROM (${draws}) AS draws` };
      const fit = await clusterSQL(engine, { from, columns: ["x"], method: "kmeans", k: 7 });
      expect(sumBy(fit.sizes, Number)).toBe(1_000_000);
      expect(engine.queries.length).toBeLessThanOrEqual(6);
      expect(sumBy(engine.queries, (query) => query.rows)).toBeLessThan(200_000);
    });

    test.each(Object.keys(EXTREME_COLUMNS))("handles %s", async (name) => {
      const data = { x: EXTREME_COLUMNS[name] };
      const from = await database.storeColumns(data);
      for (const method of ["kmeans", "normal"])
        await expectSameAsInMemory(database.engine, { from, data }, { columns: ["x"], method, k: 3 }, 0);
    });

    // Up to 65,536 rows, a poor fit takes one more scan to name a better family.
    test.each([
      ["uniform", "a large offset", "1e9 - ln(u)"],
      ["normal", "a large offset", "1e9 - ln(u)"],
      [
        "uniform",
        "a heavy tail",
        `CASE WHEN u < 0.0003e0 THEN 1e6 ELSE exp(${buildNormalVariate("t", "v")}) END`,
      ],
    ])("%s takes two scans on %s", async (method, _, formula) => {
      const { from, data } = await database.generateTable(70_000, { x: formula });
      const engine = recordQueries(database.engine);
      const fit = await clusterSQL(engine, {
        from: { sql: `SELECT x FROM ${from}; -- comment` },
        columns: ["x"],
        method,
        k: 7,
      });
      expect(engine.queries.length).toBe(2);
      expect(fit.sizes).toEqual(cluster(data, { method, k: 7 }).sizes);
    });

    test("reads integers, decimals and single floats as doubles", async () => {
      const types =
        "CAST(i AS INTEGER) AS n, CAST(i / 4e0 AS DECIMAL(9, 2)) AS d, CAST(i / 1e1 AS REAL) AS r";
      const from = await database.createTable(`SELECT ${types} FROM ${database.buildSeries(8)}`);
      const fetchRanges = async (name) =>
        (await clusterSQL(database.engine, { from, columns: [name], method: "kmeans", k: 2 })).ranges.flat();
      expect(await fetchRanges("n")).toEqual([0, 3, 4, 7]);
      expect(await fetchRanges("d")).toEqual([0, 0.75, 1, 1.75]);
      expect(await fetchRanges("r")).toEqual([0, 0.3, 0.4, 0.7].map(Math.fround));
    });

    test("reads missingValues as missing, and stores them in the model", async () => {
      const data = { x: [-9999, ...THREE_GROUPS, -9999] };
      const from = await database.storeColumns(data);
      const options = { columns: ["x"], method: "kmeans", k: 3, missingValues: [-9999] };
      const fit = await clusterSQL(database.engine, { from, ...options });
      expect(fit).toMatchObject({ sizes: [3, 3, 2], missing: 2 });
      const { diagnostics } = await clusterSQL(database.engine, {
        from,
        ...options,
        missingValues: undefined,
      });
      expect(diagnostics.map(({ code }) => code)).toContain("LIKELY_SENTINEL");
      expect(await expectSameLabelsAsPredict(database, from, fit.model)).toEqual([3, 3, 2]);
    });

    test.each([
      ["DATE '2020-01-10'", "DATE '2023-06-02'", "2020-01-10", "2023-06-02"],
      [
        "TIMESTAMP '1969-12-31 23:00:00.125'",
        "TIMESTAMP '2023-06-02 01:00:00'",
        "1969-12-31T23:00:00.125Z",
        "2023-06-02T01:00Z",
      ],
      ...[["2020-01-10 05:00:00+05:00", "2023-06-02 00:00:00-01:00"]].map((texts) => [
        ...texts.map((text) => `CAST('${text}' AS TIMESTAMP WITH TIME ZONE)`),
        "2020-01-10",
        "2023-06-02T01:00Z",
      ]),
    ])("reads %s as milliseconds since 1970", async (first, second, ...expected) => {
      const from = await database.createTable(
        `SELECT * FROM (VALUES (${first}), (${second})) AS given (moment)`,
      );
      const { centers, model, columnTypes } = await clusterSQL(database.engine, {
        from,
        columns: ["moment"],
        method: "kmeans",
        k: 2,
      });
      expect(centers).toEqual(expected.map(Date.parse));
      const label = toSQL(model, { dialect: database.engine.dialect, columnTypes });
      expect(await database.queryNumbers(`SELECT ${label} FROM ${from} ORDER BY moment`)).toEqual([[0], [1]]);
    });

    test("rounds a wide decimal once", async () => {
      const from = await database.createTable("SELECT CAST('590.73' AS DECIMAL(38, 18)) AS x");
      const fit = await clusterSQL(database.engine, { from, columns: ["x"], method: "kmeans", k: 1 });
      expect(fit.ranges).toEqual([[590.73, 590.73]]);
    });

    test("quotes table and column names", async () => {
      const [table, column] = [`odd "table"; --${process.pid}`, `it's "x", 1) --`];
      await database.storeColumns(
        { [column]: THREE_GROUPS, x0: THREE_GROUPS.map(() => 1), w: THREE_GROUPS },
        table,
      );
      const fit = await clusterSQL(database.engine, {
        from: table,
        columns: [column],
        weights: "x0",
        method: "kmeans",
        k: 3,
      });
      expect([fit.cuts, fit.weights, fit.model.columns]).toEqual([[6.5, 20.75], [3, 3, 2], [column]]);
    });

    test("rejects an invalid weight, but only on a usable row", async () => {
      const from = await database.storeColumns({
        x: [1, 2, 3, null],
        valid: [1, 1, 1, -1],
        invalid: [-1, null, Number.NaN, 1],
      });
      const fit = (weights) =>
        clusterSQL(database.engine, { from, columns: ["x"], weights, method: "uniform", k: 2 });
      expect(await fit("valid")).toMatchObject({ sizes: [1, 2], missing: 1 });
      await expect(fit("invalid")).rejects.toMatchObject({ code: "INVALID_WEIGHT" });
    });

    test.each(["kmeans", "normal"])("%s rejects a table without a usable value", async (method) => {
      const from = await database.storeColumns({ x: [null, Number.NaN] });
      await expect(clusterSQL(database.engine, { from, columns: ["x"], method, k: 2 })).rejects.toMatchObject(
        { code: "NO_VALID_ROWS" },
      );
    });
  });
}
