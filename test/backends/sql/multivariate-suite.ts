import { beforeAll, describe, expect, test } from "vitest";
import { clusterSQL } from "../../../src/backends/sql/index.ts";
import { cluster, evaluate, predict } from "../../../src/index.ts";
import { buildNormalVariate, expectClose, expectSameAsInMemory } from "./assertions.ts";

const columns = ["x", "y"];

const BLOBS = {
  x: `CASE WHEN i % 50 > 0 THEN 1e6 + 4 * (i % 3) + ${buildNormalVariate("u", "v")} END`,
  y: `(3 * ((i + 1) % 3) + ${buildNormalVariate("t", "(u + v)")}) / 1000`,
  same: "7",
  w: "i % 4",
};

/** The multivariate methods. The large table has extraOptions rows than the sample. */
export function defineMultivariateSuite(database) {
  describe("many columns", () => {
    let small;
    let large;
    beforeAll(async () => {
      small = await database.generateTable(900, BLOBS);
      large = await database.generateTable(80_000, BLOBS);
    });

    test.each([
      { method: "uniform", k: 3 },
      { method: "normal", k: 20, weights: "w", standardize: false },
      { method: "normal", k: 3, axis: [1, 500], closed: "right" },
    ])("gives the in-memory cuts along an axis for %j", async (options) => {
      await expectSameAsInMemory(database.engine, large, { columns, ...options });
    });

    test.each([
      { method: "kmeans", k: 3, columns: ["x", "same", "y"] },
      { method: "kmeans", k: 3, weights: "w" },
      { method: "kmeans", k: 1 },
    ])("gives a small table the in-memory result for %j", async (options) => {
      await expectSameAsInMemory(database.engine, small, { columns, ...options });
    });

    test.each([
      { method: "mixture", k: 3, covariance: "full" },
      { method: "mixture", k: 3, weights: "w" },
    ])("gives a small table the in-memory mixture for %j", async (options) => {
      const fit = await clusterSQL(database.engine, { from: small.from, columns, ...options });
      const memory = cluster(small.data, { columns, ...options });
      expect([fit.method, fit.sizes]).toEqual([memory.method, memory.sizes]);
      expectClose(
        [fit.logLikelihood, fit.bic, fit.centers],
        [memory.logLikelihood, memory.bic, memory.centers],
        1e-4,
      );
    });

    test.each([{}, { weights: "w" }])("refines k-means on all rows for %j", async (extraOptions) => {
      const options = { columns, method: "kmeans", k: 3, ...extraOptions };
      const fit = await clusterSQL(database.engine, { from: large.from, ...options });
      expect(fit.withinSS).toBeLessThan(cluster(large.data, options).withinSS * (1 + 5e-6));
      expectSummaryOfAllRows(fit, large.data, extraOptions.weights);
    });

    test("fits a mixture to a sample, and computes its likelihood on all rows", async () => {
      const options = { columns, method: "mixture", k: 3, covariance: "diagonal" };
      const fit = await clusterSQL(database.engine, { from: large.from, ...options });
      const memory = cluster(large.data, options);
      expectClose([fit.logLikelihood, fit.bic], [memory.logLikelihood, memory.bic], 2e-4);
      expect(fit.diagnostics.map(({ code }) => code)).toContain("SAMPLED_FIT");
      expectSummaryOfAllRows(fit, large.data);
    });

    test.each([
      [
        "two rings",
        2,
        {
          x: "(1 + 2 * (i % 2) + 0.4e0 * t) * cos(2 * pi() * u)",
          y: "(1 + 2 * (i % 2) + 0.4e0 * t) * sin(2 * pi() * u)",
        },
      ],
      [
        "three lognormal groups",
        3,
        {
          x: `exp(3 * (i % 3) + 0.4e0 * ${buildNormalVariate("u", "v")})`,
          y: `exp(3 * ((i + 1) % 3) + 0.4e0 * ${buildNormalVariate("t", "(u + v)")})`,
        },
      ],
      ["one skewed population", 1, { x: "-ln(u)", y: "-ln(v)" }],
    ])("auto finds the in-memory groups of %s from a sample", async (_, k, formulas) => {
      const { from, data } = await database.generateTable(70_000, formulas);
      const fit = await clusterSQL(database.engine, { from, columns });
      const memory = cluster(data);
      expect([fit.k, memory.k]).toEqual([k, k]);
      expect(evaluate(predict(fit.model, data), memory.labels).overlap).toBeLessThan(0.005);
      expectSummaryOfAllRows(fit, data);
    });

    test("finds one distant row that a uniform sample would miss", async () => {
      const rows = "SELECT i % 1000 AS x, CASE WHEN i = 777777 THEN 1000000 ELSE i % 7 END AS y";
      const from = { sql: `${rows} FROM ${database.buildSeries(1_000_000)}` };
      const fit = await clusterSQL(database.engine, {
        from,
        columns,
        method: "kmeans",
        k: 2,
        standardize: false,
      });
      expect(fit.sizes).toEqual([999_999, 1]);
    });

    test.each(["kmeans", "uniform", "auto"])("%s makes one cluster of equal rows", async (method) => {
      const data = { x: [2, 2, 2], y: [5, 5, 5] };
      await expectSameAsInMemory(
        database.engine,
        { from: await database.storeColumns(data), data },
        { columns, method, k: 2 },
      );
    });

    test("keeps the other clusters precise beside a sentinel value", async () => {
      const data = { x: [1, 2, 3, 11, 12, 13, -3.4e38], y: [1, 2, 1, 7, 8, 7, 3] };
      const options = { columns, method: "kmeans", k: 3, standardize: false };
      await expectSameAsInMemory(database.engine, { from: await database.storeColumns(data), data }, options);
    });
  });
}

/** Sizes and centers, from a plain loop over the rows and their predicted labels. */
function expectSummaryOfAllRows(fit, data, weights) {
  const labels = predict(fit.model, data);
  const clusters = fit.sizes.map((_, label) => [...labels.keys()].filter((row) => labels[row] === label));
  const sumWeighted = (rows, term) =>
    rows.reduce((sum, row) => sum + term(row) * (weights ? data[weights][row] : 1), 0);
  const means = clusters.map((rows) =>
    columns.map((name) => sumWeighted(rows, (row) => data[name][row]) / sumWeighted(rows, () => 1)),
  );
  expect(fit.sizes).toEqual(clusters.map((rows) => rows.length));
  expect(fit.missing).toBe(labels.filter((label) => label < 0).length);
  expectClose(fit.centers, means, 1e-11, 1e-3);
  expect(means.map(([x]) => x)).toEqual(means.map(([x]) => x).sort((a, b) => a - b));
}
