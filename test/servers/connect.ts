// Connections to the servers that scripts/test-servers.sh starts.
import { setTimeout } from "node:timers/promises";
import { trino } from "../../src/backends/sql/index.ts";

export function getRequiredVariable(name) {
  if (process.env[name]) return process.env[name];
  throw new Error(`${name} is not set. Run these tests with npm run test:servers.`);
}

/** Waits until both nodes are active, since a table created earlier would be stored on one node. */
export async function connectTrino() {
  const server = getRequiredVariable("DISTCUT_TEST_TRINO");
  const engine = trino({ server, user: "test", catalog: "memory", schema: "default" });
  for (const deadline = Date.now() + 280_000; Date.now() < deadline; await setTimeout(1000)) {
    const rows = await engine
      .query("SELECT * FROM system.runtime.nodes WHERE state = 'active'")
      .catch(() => []);
    if (rows.length === 2) return engine;
  }
  throw new Error("Trino's two nodes did not start.");
}

/** A table with a bigint `i` from 0 to n - 1. The suppliers are generated in splits, on both nodes. */
export function buildTrinoSeries(n) {
  const each = Math.ceil(n / 10_000);
  const numbers = `SELECT (suppkey - 1) * ${each} + j AS i FROM tpch.sf1.supplier CROSS JOIN UNNEST(sequence(0, ${each - 1})) AS inner_rows (j)`;
  return `(SELECT i FROM (${numbers}) WHERE i < ${n}) AS series`;
}
