import { inspect } from "node:util";
import { BasicAuth, Trino } from "trino-client";
import { describe, expect, test } from "vitest";
import { clusterSQL, trino } from "../../src/backends/sql/index.ts";
import { cluster } from "../../src/index.ts";
import { createTestDatabase, recordQueries } from "../backends/sql/database.ts";
import { defineEngineSuite } from "../backends/sql/suite.ts";
import { defineCommandSuite } from "./command-suite.ts";
import { buildTrinoSeries, connectTrino, getRequiredVariable } from "./connect.ts";

const server = getRequiredVariable("DISTCUT_TEST_TRINO");
const database = createTestDatabase(await connectTrino(), {
  double: "DOUBLE",
  buildSeries: buildTrinoSeries,
});

/** Lists the server's queries that contain `text`, except for such listings. */
const buildQueryList = (text) =>
  `SELECT query_id, state FROM system.runtime.queries WHERE strpos(query, '${text}') > 0 AND strpos(query, 'system.runtime') = 0`;
const countRunning = async (text) =>
  (await database.engine.query(`${buildQueryList(text)} AND state = 'RUNNING'`)).length;

defineEngineSuite(database, countRunning);
defineCommandSuite(database, `trino://test@${new URL(server).host}/memory/default`, countRunning);

describe("Trino", () => {
  const options = { columns: ["x"], method: "kmeans", k: 7 };

  test("both nodes scan rows in every pass", async () => {
    const engine = recordQueries(database.engine);
    const from = { sql: `SELECT sqrt(i) AS x /* spread */ FROM ${buildTrinoSeries(200_000)}` };
    await clusterSQL(engine, { from, ...options });
    // Stage 0 gathers the result; the highest stage reads the table.
    const tasks = `SELECT query_id, node_id, raw_input_rows, rank() OVER (PARTITION BY query_id ORDER BY stage_id DESC) AS depth
      FROM system.runtime.tasks JOIN (${buildQueryList("/* spread */")}) USING (query_id)`;
    const scans = await database.engine.query(
      `SELECT count(DISTINCT node_id) FROM (${tasks}) WHERE depth = 1 AND raw_input_rows > 0 GROUP BY query_id`,
    );
    expect(scans.flat()).toEqual(engine.queries.map(() => 2));
  });

  test("a failed request does not show the password", async () => {
    // Trino rejects a password over plain HTTP.
    const client = Trino.create({ server, auth: new BasicAuth("test", "hidden-word") });
    const error = await clusterSQL(trino(client), { from: "t", ...options }).catch((thrown) => thrown);
    expect(error.message).toMatch(/request to Trino failed/);
    expect(inspect(error, { depth: null, showHidden: true })).not.toContain("hidden-word");
  });

  // This is last, since the worker stays down.
  test("a worker that stops during a fit gives an error or the correct result", async () => {
    const { from, data } = await database.generateTable(70_000, { x: "u" });
    const stopWorker = (count) =>
      count === 1 && process.kill(Number(getRequiredVariable("DISTCUT_TEST_TRINO_WORKER")), "SIGKILL");
    const outcome = await clusterSQL(recordQueries(database.engine, stopWorker), { from, ...options }).catch(
      (error) => error,
    );
    if (outcome instanceof Error) expect(outcome.message).toMatch(/worker|node|table changed/i);
    else expect(outcome.sizes).toEqual(cluster(data, options).sizes);
  });
});
