// distcut alone, in ms: every method at every size, and every form of input, on data and k that nothing was tuned to.
import { execFileSync } from "node:child_process";
import { cluster } from "distcut";
import { listMethodNames, METHODS } from "../src/methods/registry.ts";
import { createBlobs, createSamplers } from "../test/support/data.ts";
import { isSelected, measureTime } from "./harness.ts";

const SIZES = [100, 10_000, 1_000_000, 10_000_000];
const K = 6;
const getK = (method: string): number | undefined =>
  METHODS[method].multivariate?.tags.clusterCount === "inferred" ? undefined : K;

/** Prices: two skewed modes in integer cents, and a tie on a round number. */
function createPrices(n: number): Float64Array {
  const { uniform, normal } = createSamplers(31);
  const drawPrice = (): number =>
    uniform() < 0.7 ? Math.exp(3 + 0.5 * normal()) : Math.exp(5.5 + 0.8 * normal());
  return new Float64Array(n).map(() => (uniform() < 0.03 ? 99 : Math.ceil(100 * drawPrice()) / 100));
}

function printRow(job: string, cells: (number | string)[]): void {
  const texts = cells.map((cell) =>
    String(typeof cell === "number" ? Number(cell.toPrecision(3)) : cell).padStart(12),
  );
  console.log(job.padEnd(44) + texts.join(""));
}

/** A row for each selected job. `create` builds the data, outside the timing, and returns what is timed. */
function printTable(title: string, jobs: Record<string, (n: number) => () => unknown>): void {
  const selectedJobs = Object.entries(jobs).filter(([job]) => isSelected(`${title} ${job}`));
  if (selectedJobs.length > 0)
    printRow(
      title,
      SIZES.map((n) => n.toLocaleString("en")),
    );
  for (const [job, create] of selectedJobs)
    printRow(
      `  ${job}`,
      SIZES.map((n) => measureTime(create(n), 100)),
    );
}

function memoizeBySize<Data>(create: (n: number) => Data): (n: number) => Data {
  const cache = new Map<number, Data>();
  return (n) => cache.get(n) ?? (cache.set(n, create(n)).get(n) as Data);
}

// First, since a new process inherits its parent's peak of memory.
for (const n of [10_000_000, 100_000_000].filter(() => isSelected("memory"))) {
  const code = `const before = process.memoryUsage.rss(); const ms = measureFit({ method: "kmeans", k: 7 });
    console.log(ms, (1024 * process.resourceUsage().maxRSS - before - 4 * x.length) / 1e6)`;
  const [ms, megabytes] = runInNewProcess([], n, code);
  printRow(`memory beyond input and labels, n=${n}`, [ms, `${Math.round(megabytes)} MB`]);
}

const getPrices = memoizeBySize(createPrices);
const getBlobs = memoizeBySize((n) => createBlobs({ n, d: 5, k: K, spread: 3, seed: 31 }).columns);
const createFitJob = (data: unknown, options: object) => (): unknown => cluster(data, options);

for (const [title, columnCount, getData] of [
  ["one column", 1, getPrices],
  ["five columns", 5, getBlobs],
] as const) {
  printTable(title, {
    "no options": (n) => createFitJob(getData(n), {}),
    ...Object.fromEntries(
      listMethodNames(columnCount).map((method) => [
        method,
        (n: number) => createFitJob(getData(n), { method, k: getK(method) }),
      ]),
    ),
    "kmeans from k-means++": (n) => createFitJob(getData(n), { method: "kmeans", k: K, init: "kmeans++" }),
  });
}

const KMEANS = { method: "kmeans", k: K };
printTable("forms of one column, kmeans", {
  Float64Array: (n) => createFitJob(getPrices(n), KMEANS),
  Float32Array: (n) => createFitJob(new Float32Array(getPrices(n)), KMEANS),
  Int32Array: (n) => createFitJob(new Int32Array(getPrices(n)), KMEANS),
  "plain array": (n) => createFitJob(Array.from(getPrices(n)), KMEANS),
  "plain array with nulls": (n) =>
    createFitJob(
      Array.from(getPrices(n), (value, row) => (row % 10 === 3 ? null : value)),
      KMEANS,
    ),
  objects: (n) =>
    createFitJob(
      Array.from(getPrices(n), (price, id) => ({ id, price })),
      { ...KMEANS, columns: ["price"] },
    ),
  "a tenth NaN": (n) =>
    createFitJob(
      getPrices(n).map((value, row) => (row % 10 === 3 ? Number.NaN : value)),
      KMEANS,
    ),
  weights: (n) => createFitJob(getPrices(n), { ...KMEANS, weights: getPrices(n).toReversed() }),
  "k = 23": (n) => createFitJob(getPrices(n), { ...KMEANS, k: 23 }),
});

/** Runs code in a new process, with `x` as n values, and returns the numbers that it logs. */
function runInNewProcess(flags: string[], n: number, code: string): number[] {
  const script = `const started = performance.now(); const { cluster } = await import("distcut"); const loaded = performance.now();
    const x = new Float64Array(${n}); for (let i = 0; i < x.length; i++) x[i] = Math.exp(3 * Math.random());
    const measureFit = (options) => { const start = performance.now(); cluster(x, options); return performance.now() - start; }; ${code}`;
  return execFileSync(process.execPath, [...flags, "--input-type=module", "-e", script], { encoding: "utf8" })
    .split(" ")
    .map(Number);
}

for (const method of ["kmeans", "uniform", "quantile", "auto"]) {
  const call = `measureFit({ method: "${method}", k: ${K} })`;
  const jobs = {
    "first call in a process": [[], `console.log(${call})`],
    "without WebAssembly": [
      ["--no-expose-wasm"],
      `console.log(Math.min(...Array.from({ length: x.length > 1e6 ? 2 : 20 }, () => ${call})))`,
    ],
  } as const;
  for (const [name, [flags, code]] of Object.entries(jobs)) {
    if (isSelected(`${name} ${method}`))
      printRow(
        `${name}, ${method}`,
        SIZES.map((n) => runInNewProcess([...flags], n, code)[0]),
      );
  }
}

if (isSelected("import"))
  printRow("import in a new process", runInNewProcess([], 1, "console.log(loaded - started)"));
