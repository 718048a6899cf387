// The tests of `distcut sql` that need a child process.
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { expect, test } from "vitest";
import { queryDatabase } from "../backends/sql/database.ts";
import { startMockTrino } from "../backends/sql/mock-trino.ts";
import { createWorkspace } from "./run.ts";

// Each is rejected before a connection is opened.
test.each([
  "sql -k postgres://ann:s3cret@127.0.0.1/db",
  "sql small.csv postgres://ann:s3cret@127.0.0.1/db",
  "sql small.csv --password=s3cret",
  "sql small.csv -c postgres://127.0.0.1/db?password=s3cret",
  "sql mysql://ann:s3cret@127.0.0.1/db --table t",
  "sql postgres://ann:s3cret/more@127.0.0.1/db --table t",
  "sql postgres://ann:s3cret@127.0.0.1:port/db --table t",
  "sql trino://ann:s3cret%@127.0.0.1/memory --table t",
])("the error for %s holds no password", (line) => {
  const { status, stdout, stderr } = createWorkspace().runCommand(line, {
    env: { ...process.env, DISTCUT_DEBUG: "1" },
  });
  expect(status).toBe(1);
  expect(stdout + stderr).not.toContain("s3cret");
});

test("Ctrl-C exits with 130 even if Trino rejects the cancellation", async () => {
  const polled = Promise.withResolvers();
  const { url, listRequests } = await startMockTrino(({ method }) => {
    if (method !== "GET") return method === "DELETE" ? { status: 403 } : undefined;
    polled.resolve();
    return "hang";
  });
  const child = createWorkspace().startCommand(
    `sql ${url.replace("http://", "trino://ann@")}/hive/shop --table t`,
  );
  await polled.promise;
  child.kill("SIGINT");
  const [stderr, exit] = await Promise.all([text(child.stderr), once(child, "exit")]);
  expect([exit, stderr]).toEqual([[130, null], expect.stringContaining("403")]);
  expect(listRequests().at(-1)).toBe("DELETE /q/1");
});

test("Ctrl-C stops a query, and leaves no table", async () => {
  const { getPath, startCommand, listFiles } = createWorkspace();
  const endless = "SELECT i AS x FROM range(1000000000000) AS series (i)";
  const child = startCommand(["sql", "duckdb:new.duckdb", "--query", endless, "--into", "labeled"]);
  await expect.poll(listFiles, { timeout: 30_000 }).toContain("new.duckdb");
  await setTimeout(300);
  child.kill("SIGINT");
  // On a slow machine, the signal may come before the command listens for it.
  expect([
    [130, null],
    [null, "SIGINT"],
  ]).toContainEqual(await once(child, "exit"));
  expect(await queryDatabase(getPath("new.duckdb"), "SHOW TABLES")).toEqual([]);
});
