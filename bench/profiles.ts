// The time that profiles add to a job: reading the unclustered categories, and summarizing every column per cluster.
import { randomLcg, randomNormal } from "d3-random";
import { runFitJob } from "../src/jobs/fit.ts";
import { addReportColumns, assignColumnRoles, readJobInput } from "../src/jobs/input.ts";
import { clusterAsync } from "../src/parallel/index.ts";
import { createBlobSource, openTable } from "../src/table/index.ts";
import { isSelected } from "./harness.ts";

const COLUMNS = ["a", "b", "c", "d"];
const RUN_COUNT = 3;

/** Four clusters in four numeric columns, beside an identifier and two columns of categories. */
function createFile(rowCount: number): File {
  const drawNormal = randomNormal.source(randomLcg(1))();
  const lines = Array.from({ length: rowCount }, (_, row) => {
    const values = [4 * (row % 4), 5 * (row % 2), 0, 0].map((mean) => (mean + drawNormal()).toFixed(3));
    return `${row},${values},plan ${row % 4},region ${row % 11}\n`;
  });
  return new File([`id,${COLUMNS},plan,region\n`, lines.join("")], "customers.csv");
}

async function measureJob(file: File, method: "auto" | "kmeans", hasProfiles: boolean): Promise<number> {
  const options = { method, k: 4, columns: COLUMNS };
  const start = performance.now();
  const table = await openTable(createBlobSource(file));
  const roles = await assignColumnRoles(table, options);
  if (hasProfiles) await runFitJob(await readJobInput(table, await addReportColumns(table, roles)), options);
  else await clusterAsync((await readJobInput(table, roles)).data, options);
  return performance.now() - start;
}

for (const rowCount of [10_000, 500_000]) {
  const file = createFile(rowCount);
  for (const method of ["kmeans", "auto"] as const) {
    const job = `${method}, ${rowCount} rows`;
    if (!isSelected(job)) continue;
    let [plainMs, profiledMs] = [Infinity, Infinity];
    for (let run = 0; run < RUN_COUNT; run++) {
      plainMs = Math.min(plainMs, await measureJob(file, method, false));
      profiledMs = Math.min(profiledMs, await measureJob(file, method, true));
    }
    const overhead = Math.round(100 * (profiledMs / plainMs - 1));
    console.log(
      `${job.padEnd(24)}${plainMs.toFixed(0)} ms, with profiles ${profiledMs.toFixed(0)} ms: +${overhead}%`,
    );
  }
}
