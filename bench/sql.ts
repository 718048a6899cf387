// npm run bench -- sql [WORD...]: exact k-means inside DuckDB, beside that engine's own quantile_cont.
// The word "billion" runs a billion generated rows instead, and "trino" 100 million on the test cluster:
//   npm run test:servers -- --run npm run bench -- sql trino
import { DuckDBInstance } from "@duckdb/node-api";
import { clusterSQL, duckdb, type Engine, type From } from "../dist/sql.js";
import { recordQueries } from "../test/backends/sql/database.ts";
import { buildTrinoSeries, connectTrino } from "../test/servers/connect.ts";
import { isSelected, printComparison } from "./harness.ts";

const ROWS = 100_000_000;
const K = 7;
const MAX_SCANS = { kmeans: 6, uniform: 2, normal: 2 };
const MAX_RETURNED_ROWS = 200_000;
const MAX_MEGABYTES = 500;

/** Formulas of `u` and `v`, which are uniform between 0 and 1. */
const SHAPES = {
  uniform: "100 * u",
  normal: "50 + 10 * sqrt(-2 * ln(u)) * cos(2 * pi() * v)",
  lognormal: "exp(sqrt(-2 * ln(u)) * cos(2 * pi() * v))",
  pareto: "pow(u, -1 / 1.5e0)",
};

function buildGeneratorQuery(formula: string, rows: number): string {
  const buildUniform = (index: string): string =>
    `(CAST(hash(${index}) >> 11 AS BIGINT) + 0.5e0) / ${2 ** 53}e0`;
  return `SELECT ${formula} AS x FROM (SELECT ${buildUniform("1 + i")} AS u, ${buildUniform("-1 - i")} AS v FROM range(${rows}) AS series (i))`;
}

/** In ms. A query takes seconds, so it runs once. */
async function timeOnce(run: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await run();
  return performance.now() - start;
}

function formatAgainstTarget(measured: number, unit: string, target: number): string {
  return `${measured} ${unit} (target ${target}${measured > target ? ": MISSED" : ""})`;
}

/** Times a fit, and prints its scan count and the number of rows returned. */
async function timeFit(
  job: string,
  engine: Engine,
  from: From,
  method: keyof typeof MAX_SCANS,
): Promise<number> {
  const recordingEngine = recordQueries(engine);
  const ms = await timeOnce(() => clusterSQL(recordingEngine, { from, columns: ["x"], method, k: K }));
  const scans = formatAgainstTarget(recordingEngine.queries.length, "scans", MAX_SCANS[method]);
  const rows = recordingEngine.queries.reduce((sum, query) => sum + query.rows, 0);
  console.log(
    `${job}, ${method}: ${(ms / 1000).toFixed(2)} s, ${scans}, ${formatAgainstTarget(rows, "rows returned", MAX_RETURNED_ROWS)}`,
  );
  return ms;
}

async function connectDuckDB(): Promise<Engine> {
  return duckdb(await (await DuckDBInstance.create()).connect());
}

async function compareWithQuantiles(engine: Engine, job: string, formula: string): Promise<void> {
  await engine.query(`CREATE OR REPLACE TABLE numbers AS ${buildGeneratorQuery(formula, ROWS)}`);
  await timeFit(job, engine, "numbers", "uniform");
  await timeFit(job, engine, "numbers", "normal");
  const distcutTime = await timeFit(job, engine, "numbers", "kmeans");
  const sevenths = Array.from({ length: K - 1 }, (_, index) => (index + 1) / K);
  for (const [name, probabilities] of [
    ["median", "0.5"],
    [`${K - 1} cuts`, `[${sevenths}]`],
  ]) {
    const peerTime = await timeOnce(() =>
      engine.query(`SELECT quantile_cont(x, ${probabilities}) FROM numbers`),
    );
    printComparison(job, distcutTime, `quantile_cont, ${name}`, peerTime, 2);
  }
}

if (process.argv.includes("trino")) {
  const sql = `SELECT 100 * CAST(i * 2654435761 % 4294967296 AS DOUBLE) / 4294967296 AS x FROM ${buildTrinoSeries(ROWS)}`;
  await timeFit("Trino, 100M generated, uniform", await connectTrino(), { sql }, "kmeans");
} else if (process.argv.includes("billion")) {
  const sql = buildGeneratorQuery(SHAPES.uniform, 10 * ROWS);
  await timeFit("DuckDB, 1000M generated, uniform", await connectDuckDB(), { sql }, "kmeans");
  console.log(
    formatAgainstTarget(
      Math.round((process.resourceUsage().maxRSS * 1024) / 1e6),
      "MB at the peak",
      MAX_MEGABYTES,
    ),
  );
} else {
  const engine = await connectDuckDB();
  for (const [shape, formula] of Object.entries(SHAPES)) {
    const job = `DuckDB, 100M stored, ${shape} data`;
    if (isSelected(job)) await compareWithQuantiles(engine, job, formula);
  }
}
