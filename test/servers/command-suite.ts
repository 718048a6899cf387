import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { buildEndlessQuery } from "../backends/sql/failure-suite.ts";
import { createWorkspace } from "../cli/run.ts";
import { THREE_GROUPS } from "../support/data.ts";

/** `distcut sql` against a server. `countRunning(text)` counts the server's running queries that contain `text`. */
export function defineCommandSuite(database, url, countRunning) {
  describe("distcut sql", () => {
    test("fits a table, and writes a labeled copy once", async () => {
      const { getJson, getErrorMessage } = createWorkspace();
      const from = await database.storeColumns({ x: [...THREE_GROUPS, null] });
      const job = ["sql", url, "--table", from, "-k", "3", "-m", "kmeans", "--into", `${from}_labeled`];
      expect(getJson(job)).toMatchObject({ cuts: [6.5, 20.75], sizes: [3, 3, 2], missing: 1 });
      const labeled = await database.queryNumbers(`SELECT cluster FROM ${from}_labeled ORDER BY x`);
      expect(labeled.flat()).toEqual([0, 0, 0, 1, 1, 1, 2, 2, null]);
      expect(getErrorMessage(job)).toContain(`${from}_labeled`);
    });

    test("Ctrl-C cancels the query on the server", async () => {
      const child = createWorkspace().startCommand([
        "sql",
        url,
        "--query",
        buildEndlessQuery(database),
        "-k",
        "2",
        "-m",
        "kmeans",
      ]);
      await expect.poll(() => countRunning("count(*)"), { timeout: 60_000 }).toBe(1);
      child.kill("SIGINT");
      expect(await once(child, "exit")).toEqual([130, null]);
      await expect.poll(() => countRunning("count(*)"), { timeout: 60_000 }).toBe(0);
    });
  });
}
