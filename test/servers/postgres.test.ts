import { once } from "node:events";
import { text } from "node:stream/consumers";
import pg from "pg";
import { afterAll, describe, expect, test } from "vitest";
import { clusterSQL, postgres } from "../../src/backends/sql/index.ts";
import { createTestDatabase } from "../backends/sql/database.ts";
import { buildEndlessQuery } from "../backends/sql/failure-suite.ts";
import { defineEngineSuite } from "../backends/sql/suite.ts";
import { createWorkspace } from "../cli/run.ts";
import { THREE_GROUPS } from "../support/data.ts";
import { defineCommandSuite } from "./command-suite.ts";
import { getRequiredVariable } from "./connect.ts";

const connectionString = getRequiredVariable("DISTCUT_TEST_POSTGRES");
const client = new pg.Client({ connectionString });
// Its one connection is busy while a query runs, so a cancellation cannot use it.
const pool = new pg.Pool({ connectionString, max: 1 });
await client.connect();
afterAll(() => Promise.all([client.end(), pool.end()]));

const buildSeries = (n) => `generate_series(0::bigint, ${n - 1}) AS series (i)`;
const database = createTestDatabase(postgres(client), { double: "DOUBLE PRECISION", buildSeries });
const createQueryCounter = (other) => async (text) => {
  const active = "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND backend_type = 'client backend'";
  return (await other.query(`${active} AND strpos(query, $1) > 0`, [text])).rowCount;
};

defineEngineSuite(database, createQueryCounter(pool));
defineCommandSuite(database, connectionString, createQueryCounter(pool));

describe("PostgreSQL", () => {
  test("fits and cancels through a pool", async () => {
    const from = await database.storeColumns({ x: THREE_GROUPS });
    const options = { columns: ["x"], method: "kmeans", k: 3 };
    expect((await clusterSQL(postgres(pool), { from, ...options })).cuts).toEqual([6.5, 20.75]);
    const sleepingQuery = {
      from: { sql: "SELECT 1 AS x FROM pg_sleep(600)" },
      signal: AbortSignal.timeout(200),
    };
    await expect(clusterSQL(postgres(pool), { ...sleepingQuery, ...options })).rejects.toThrow(/timeout/);
    expect(await createQueryCounter(client)("pg_sleep(600)")).toBe(0);
  });

  test("doubles are exact under extra_float_digits = 0, which is left unchanged", async () => {
    const from = await database.storeColumns({ x: [0.1 + 0.2, 1 / 3] });
    await client.query("SET extra_float_digits = 0");
    const fit = await clusterSQL(database.engine, { from, columns: ["x"], method: "kmeans", k: 1 });
    expect(fit.ranges).toEqual([[0.1 + 0.2, 1 / 3]]);
    expect((await client.query("SHOW extra_float_digits")).rows).toEqual([{ extra_float_digits: "0" }]);
    await client.query("RESET extra_float_digits");
  });

  test("the command takes a password from the environment, and never prints it", async () => {
    const { getOutput, getErrorMessage, readFile } = createWorkspace();
    const url = new URL(connectionString);
    const { password } = url;
    const job = [
      "--table",
      await database.storeColumns({ x: THREE_GROUPS }),
      "-k",
      "3",
      "--report",
      "r.html",
    ];
    expect(getOutput(["sql", url.href, ...job]) + readFile("r.html")).not.toContain(password);
    expect(readFile("r.html")).toContain("distcut:***@127.0.0.1");

    url.password = "not-the-password";
    expect(getErrorMessage(["sql", url.href, ...job])).toMatch(
      /^Cannot connect to PostgreSQL: password authentication failed for user "distcut"$/,
    );
    url.password = "";
    expect(getErrorMessage(["sql", url.href, ...job])).toContain("Set PGPASSWORD");
    expect(getOutput(["sql", url.href, ...job], { env: { ...process.env, PGPASSWORD: password } })).toContain(
      "CASE WHEN",
    );
  });

  test("clusters money", async () => {
    const from = await database.createTable(
      "SELECT CAST(CAST(x AS NUMERIC) AS MONEY) AS price FROM unnest(ARRAY[1.25, 2, 1200.5]) AS x",
    );
    const job = [
      "sql",
      connectionString,
      "--table",
      from,
      "-k",
      "2",
      "-m",
      "kmeans",
      "--into",
      `${from}_labeled`,
    ];
    expect(createWorkspace().getJson(job).centers).toEqual([1.625, 1200.5]);
    expect(await database.queryNumbers(`SELECT cluster FROM ${from}_labeled ORDER BY price`)).toEqual([
      [0],
      [0],
      [1],
    ]);
  });

  // The server's certificate is self-signed, for the name localhost.
  test.each([
    ["", {}, 1],
    ["sslmode=disable", {}, 0],
    ["sslmode=allow", {}, 0],
    ["sslmode=prefer", {}, 1],
    ["sslmode=require", {}, 1],
    ["", { PGSSLMODE: "require" }, 1],
    ["", { PGSSLMODE: "disable" }, 0],
    ["sslmode=verify-ca&sslrootcert=CERTIFICATE", {}, 1],
    ["sslmode=verify-full&sslrootcert=CERTIFICATE", {}, "rejected"],
    ["sslmode=verify-full", {}, "rejected"],
    ["sslmode=required", {}, "rejected"],
  ])("?%s with the environment %j gives psql's encryption: %s", (parameters, variables, expected) => {
    const url = `${connectionString}?${parameters.replace("CERTIFICATE", getRequiredVariable("DISTCUT_TEST_POSTGRES_CERTIFICATE"))}`;
    const query = "SELECT CAST(ssl AS INTEGER) AS x FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
    const { status, stdout } = createWorkspace().runCommand(
      ["sql", url, "--query", query, "-k", "1", "--json"],
      { env: { ...process.env, ...variables } },
    );
    expect(status === 0 ? JSON.parse(stdout).centers[0] : "rejected").toBe(expected);
  });

  test("if the cancel request fails, the command closes the connection, which ends the query", async () => {
    const url = new URL(connectionString);
    url.username = `limited_${process.pid}`;
    await client.query(`CREATE ROLE ${url.username} LOGIN PASSWORD '${url.password}' CONNECTION LIMIT 1`);
    const child = createWorkspace().startCommand([
      "sql",
      url.href,
      "--query",
      buildEndlessQuery(database),
      "-k",
      "2",
      "-m",
      "kmeans",
    ]);
    const countRunning = () => createQueryCounter(pool)("count(*)");
    await expect.poll(countRunning, { timeout: 30_000 }).toBe(1);
    child.kill("SIGINT");
    const [stderr, exit] = await Promise.all([text(child.stderr), once(child, "exit")]);
    expect([exit, stderr]).toEqual([
      [130, null],
      expect.stringMatching(/too many connections.*Closed the connection/),
    ]);
    await expect.poll(countRunning, { timeout: 10_000 }).toBe(0);
  });

  test("without --into, the command cannot write", async () => {
    await client.query("CREATE SEQUENCE IF NOT EXISTS counter");
    const job = ["sql", connectionString, "--query", "SELECT nextval('counter') AS x"];
    expect(createWorkspace().getErrorMessage(job)).toMatch(/read-only/);
  });
});
