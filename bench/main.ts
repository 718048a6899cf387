// npm run bench [SUITE [WORD...]]: runs bench/SUITE.ts, or the suites below, each in a process of its own.
import { spawnSync } from "node:child_process";
import { join } from "node:path";

const DEFAULT_SUITES = ["column", "mixture", "kmeans", "statistics"];
// simple-statistics needs over 4 GB at k = 256.
const FLAGS = ["--max-old-space-size=12000"];

const [requestedSuite, ...words] = process.argv.slice(2);
for (const suite of requestedSuite ? [requestedSuite] : DEFAULT_SUITES) {
  console.log(`\n# ${suite}`);
  const file = join(import.meta.dirname, `${suite}.ts`);
  const { status } = spawnSync(process.execPath, [...FLAGS, file, suite, ...words], { stdio: "inherit" });
  if (status !== 0) process.exit(status ?? 1);
}
