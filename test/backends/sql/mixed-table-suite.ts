import { beforeAll, describe, expect, test } from "vitest";
import { clusterSQL, toSQL } from "../../../src/backends/sql/index.ts";
import { cluster, clusterByGroup, clusterEachColumn, evaluate, predict } from "../../../src/index.ts";
import { buildNormalVariate, expectClose } from "./assertions.ts";

const PLANS = ["free", "it's \\ paid", "business"];

/** Categories, missing cells, noise and composite models, on a table with three planted segments. */
export function defineMixedTableSuite(database) {
  const { engine } = database;

  /** The table, and its columns in the order of `id`. */
  async function createMixedTable(rowCount) {
    const { from: numbers } = await database.generateTable(rowCount, {
      id: "i",
      spend: `CASE WHEN i % 11 > 0 THEN exp(2 * (i % 3) + 0.2e0 * ${buildNormalVariate("u", "v")}) END`,
      visits: `CASE WHEN i % 13 > 0 THEN 8 * ((i + 1) % 3) + ${buildNormalVariate("t", "(u + v)")} END`,
      code: "CASE WHEN i % 17 > 0 THEN i % 2 END",
    });
    const plans = PLANS.map((plan, index) => `WHEN ${index} THEN '${plan.replace("'", "''")}'`).join(" ");
    const plan = `CASE WHEN id = 5 THEN 'rare' WHEN id = 7 THEN '' ELSE CASE CAST(id AS INTEGER) % 3 ${plans} END END`;
    const from = await database.createTable(
      `SELECT *, ${plan} AS plan, visits > 4 AS active FROM ${numbers}`,
    );
    const names = ["id", "spend", "visits", "code", "plan", "active"];
    const rows = await engine.query(`SELECT ${names.join(", ")} FROM ${from} ORDER BY id`);
    return {
      from,
      data: Object.fromEntries(names.map((name, index) => [name, rows.map((row) => row[index])])),
    };
  }

  async function queryLabels(from, expression) {
    const rows = await database.queryNumbers(`SELECT ${expression} FROM ${from} ORDER BY id`);
    return Int32Array.from(rows, ([label]) => label ?? -1);
  }

  describe("a mixed table", () => {
    let small;
    beforeAll(async () => {
      small = await createMixedTable(600);
    });
    const buildSql = (model, options) =>
      toSQL(JSON.parse(JSON.stringify(model)), { dialect: engine.dialect, ...options });

    test.each([
      { categorical: ["plan"] },
      { categorical: ["code", "plan", "active"] },
      { impute: true },
      { impute: true, categorical: ["plan"], transform: { spend: "log", visits: "rank" } },
      { impute: true, method: "auto" },
    ])("clusterSQL and toSQL agree with memory for %j", async (extraOptions) => {
      const options = { columns: ["spend", "visits"], method: "kmeans", k: 3, ...extraOptions };
      const memory = cluster(small.data, options);
      expect(await queryLabels(small.from, buildSql(memory.model))).toEqual(memory.labels);

      const fit = await clusterSQL(engine, { from: small.from, ...options });
      const labels = await queryLabels(small.from, buildSql(fit.model, { columnTypes: fit.columnTypes }));
      expect(labels).toEqual(predict(fit.model, small.data));
      expect([fit.missing, fit.sizes]).toEqual([
        memory.missing,
        fit.sizes.map((_, label) => labels.filter((other) => other === label).length),
      ]);
      expect(evaluate(labels, memory.labels).ari).toBeGreaterThan(0.95);
    });

    test.each([
      { method: "hdbscan" },
      { method: "dbscan", epsilon: 0.3, minSamples: 4 },
      { method: "dbscan", epsilon: 1e-9, minSamples: 4 },
      { method: "hierarchical", k: 3 },
    ])("toSQL labels clusters and noise as predict does for %j", async (options) => {
      const { model } = cluster(small.data, { columns: ["spend", "visits"], ...options });
      const expected = predict(model, small.data);
      expect(expected.includes(-2) || options.method !== "dbscan").toBe(true);
      expect(await queryLabels(small.from, buildSql(model))).toEqual(expected);
    });

    test("counts noise apart from missing rows", async () => {
      const outliers = "SELECT 1000 + i, 900 * i, -70 * i * i FROM (VALUES (1), (2), (3)) AS outliers (i)";
      const from = await database.createTable(
        `SELECT id, spend, visits FROM ${small.from} UNION ALL ${outliers}`,
      );
      const fit = await clusterSQL(engine, {
        from,
        columns: ["spend", "visits"],
        method: "mixture",
        k: 3,
        noise: true,
      });
      const labels = await queryLabels(from, buildSql(fit.model));
      expect([...labels.slice(-3)]).toEqual([-2, -2, -2]);
      expect([fit.missing, fit.noise]).toEqual(
        [-1, -2].map((label) => labels.filter((other) => other === label).length),
      );
    });

    test.each(["plan", "code", "active"])("toSQL labels each group of %s with its own model", async (by) => {
      const training = { ...small.data, [by]: small.data[by].map((cell) => (cell === "rare" ? null : cell)) };
      const { model } = clusterByGroup(training, { by, columns: ["spend"], method: "quantile", k: 3 });
      expect(await queryLabels(small.from, buildSql(model))).toEqual(predict(model, small.data));
    });

    test("toSQL gives an expression for each column of clusterEachColumn", async () => {
      const { model, fits } = clusterEachColumn(small.data, {
        columns: ["spend", "visits"],
        method: "quantile",
        k: 4,
      });
      const expressions = buildSql(model);
      for (const name of ["spend", "visits"])
        expect(await queryLabels(small.from, expressions[name])).toEqual(fits[name].labels);
    });

    test("toSQL reads a vector from an array column", async () => {
      const vectors = small.data.id.map((id) => [id % 3, (id % 7) + 1]);
      const { model, labels } = cluster({ vector: vectors }, { method: "kmeans", metric: "cosine", k: 3 });
      const withVectors = `(SELECT id, ARRAY[CAST(id AS INTEGER) % 3, CAST(id AS INTEGER) % 7 + 1] AS vector FROM ${small.from}) AS vectors`;
      expect(await queryLabels(withVectors, buildSql(model))).toEqual(labels);
    });

    test("fits a sample of a large table, and summarizes all rows", async () => {
      const { from, data } = await createMixedTable(70_000);
      const options = {
        columns: ["spend", "visits"],
        categorical: ["plan"],
        impute: true,
        method: "mixture",
        k: 3,
      };
      const fit = await clusterSQL(engine, { from, ...options });
      const labels = predict(fit.model, data);
      expect(fit.k).toBe(3);
      expect(
        evaluate(
          labels,
          data.id.map((id) => id % 3),
        ).ari,
      ).toBeGreaterThan(0.95);
      expectClose(
        fit.sizes,
        [0, 1, 2].map((label) => labels.filter((other) => other === label).length),
        0,
      );
      expect(fit.modes.plan).toEqual(PLANS);
    });
  });
}
