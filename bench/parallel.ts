// clusterAsync against cluster on large jobs. The pool is warm, as it is in a server.
import { cluster } from "distcut";
import { clusterAsync } from "distcut/parallel";
import { createBlobs } from "../test/support/data.ts";
import { isSelected, printComparison } from "./harness.ts";

const TARGET_SPEED_UP = 1.6;
const REPETITIONS = 3;
const JOBS = [
  {
    name: "kmeans, 1M x 16, k=64",
    data: { n: 1e6, d: 16, k: 64, spread: 1.5 },
    options: { method: "kmeans", k: 64 },
  },
  {
    name: "kmeans, 2M x 4, k=200",
    data: { n: 2e6, d: 4, k: 200, spread: 30 },
    options: { method: "kmeans", k: 200 },
  },
  {
    name: "mixture, 500k x 16, k=16",
    data: { n: 5e5, d: 16, k: 16, spread: 1 },
    options: { method: "mixture", k: 16, covariance: "full" },
  },
  { name: "hdbscan, 500k x 2", data: { n: 5e5, d: 2, k: 20, spread: 30 }, options: { method: "hdbscan" } },
  { name: "hdbscan, 50k x 8", data: { n: 5e4, d: 8, k: 20, spread: 5 }, options: { method: "hdbscan" } },
];

async function measureFastest(run: () => unknown): Promise<number> {
  let fastestMs = Number.POSITIVE_INFINITY;
  for (let repetition = 0; repetition < REPETITIONS; repetition++) {
    const start = performance.now();
    await run();
    fastestMs = Math.min(fastestMs, performance.now() - start);
  }
  return fastestMs;
}

for (const { name, data, options } of JOBS.filter(({ name }) => isSelected(name))) {
  const { columns } = createBlobs(data);
  const syncMs = await measureFastest(() => cluster(columns, options));
  const asyncMs = await measureFastest(() => clusterAsync(columns, options));
  printComparison(`clusterAsync, ${name}`, asyncMs, "cluster", syncMs, TARGET_SPEED_UP);
}
