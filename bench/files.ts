// Whole processes of the built command on files: run `npm run build` first.
import { spawnSync } from "node:child_process";
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { randomLcg, randomLogNormal } from "d3-random";
import { isSelected, measureTime, PEERS_DIRECTORY, printComparison } from "./harness.ts";

const COMMAND = join(import.meta.dirname, "../dist/cli/main.js");
const CITIES = ["Lisbon", "Oslo", '"Portland, Maine"', "Nairobi", "Quito", "Hanoi", "São Paulo"];
const MEGABYTES_PER_MILLION_ROWS = 47;
const RUN_COUNT = 3;
const PRINT_PEAK_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
const POLARS_SCRIPT = `import sys, resource, polars as pl
format, input, output = sys.argv[1:]
table = getattr(pl, "read_" + format)(input)
price = table["price"]
labels = pl.Series([price.quantile(j / 7) for j in range(1, 7)]).search_sorted(price)
getattr(table.with_columns(cluster=labels), "write_" + format)(output)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr)`;
const POLARS_FORMATS: Record<string, string> = { csv: "csv", jsonl: "ndjson", parquet: "parquet" };

const directory = mkdtempSync(join(tmpdir(), "distcut-bench-"));

/** A CSV file of sales with six columns. Beyond 100 MB its rows repeat. */
function createSalesFile(megabytes: number): string {
  const path = join(directory, "sales.csv");
  const random = randomLcg(1);
  const drawPrice = randomLogNormal.source(random)(5, 1);
  const drawInteger = (limit: number): number => Math.floor(random() * limit);
  const lines: string[] = [];
  for (let size = 0; size < Math.min(megabytes, 100) * 1e6; size += lines[lines.length - 1].length) {
    const day = `2024-0${1 + drawInteger(9)}-${10 + drawInteger(19)}`;
    const score = drawInteger(1e6) / 1e6;
    lines.push(
      `${lines.length},${CITIES[drawInteger(CITIES.length)]},${day},${drawPrice().toFixed(2)},${drawInteger(500)},${score}\n`,
    );
  }
  const body = Buffer.from(lines.join(""));
  writeFileSync(path, "id,city,day,price,quantity,score\n");
  while (statSync(path).size < megabytes * 1e6) appendFileSync(path, body);
  return path;
}

/** Runs a program whose last line on stderr is its peak memory in kB, and which writes `outputPath`. */
function runProcess(program: string, args: string[], outputPath: string): { ms: number; megabytes: number } {
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
  rmSync(outputPath, { force: true });
  const start = performance.now();
  const { status, stderr } = spawnSync(program, [...args, outputPath], { encoding: "utf8", env });
  if (status !== 0) throw new Error(`${program} failed: ${stderr}`);
  return {
    ms: performance.now() - start,
    megabytes: Math.round(Number(stderr.trim().split("\n").at(-1)) / 1024),
  };
}

function runCommand(inputPath: string, outputPath: string, name = "cluster"): ReturnType<typeof runProcess> {
  const args = [
    COMMAND,
    inputPath,
    "--columns",
    "price",
    "-k",
    "7",
    "--method",
    "kmeans",
    "--name",
    name,
    "--out",
  ];
  return runProcess(process.execPath, ["--import", PRINT_PEAK_MEMORY, ...args], outputPath);
}

function selectMedianRun(
  run: () => ReturnType<typeof runProcess>,
  runCount = RUN_COUNT,
): ReturnType<typeof runProcess> {
  return Array.from({ length: runCount }, run).sort((a, b) => a.ms - b.ms)[runCount >> 1];
}

function measureStartup(job: string): void {
  const [inputPath, outputPath] = [createSalesFile(0.005), join(directory, "labeled.csv")];
  const nodeMs = measureTime(() => spawnSync(process.execPath, ["-e", "0"]), 1000);
  const commandMs = measureTime(() => runCommand(inputPath, outputPath), 2000);
  console.log(`${job.padEnd(48)}${(commandMs - nodeMs).toFixed(0)} ms more than node -e 0 (target 100 ms)`);
}

/** Labels a file in its own format, beside polars where that has the format. */
function measureWriteBack(job: string, extension: string, csvMegabytes: number, target?: number): void {
  let inputPath = createSalesFile(csvMegabytes);
  let conversion = "";
  if (extension !== "csv") {
    const convertedPath = join(directory, `converted.${extension}`);
    const { ms, megabytes } = runCommand(inputPath, convertedPath, "previous");
    conversion = `; from CSV: ${ms.toFixed(0)} ms, ${megabytes} MB`;
    inputPath = convertedPath;
  }
  const outputPath = join(directory, `labeled.${extension}`);
  const own = selectMedianRun(() => runCommand(inputPath, outputPath), csvMegabytes > 100 ? 1 : RUN_COUNT);
  console.log(`${job.padEnd(48)}${own.ms.toFixed(0)} ms, ${own.megabytes} MB${conversion}`);
  if (!PEERS_DIRECTORY || target === undefined) return;
  const args = ["-c", POLARS_SCRIPT, POLARS_FORMATS[extension], inputPath];
  const polars = selectMedianRun(() =>
    runProcess(join(PEERS_DIRECTORY as string, "python"), args, outputPath),
  );
  printComparison(job, own.ms, `polars (${polars.megabytes} MB)`, polars.ms, target);
}

function measurePaper(job: string): void {
  const ms = measureTime(() => spawnSync(process.execPath, [COMMAND, "paper"]), 4000);
  console.log(`${job.padEnd(48)}${ms.toFixed(0)} ms (target 2000 ms)`);
}

const JOBS: Record<string, (job: string) => void> = {
  "small CSV, written back": measureStartup,
  "100 MB CSV, written back": (job) => measureWriteBack(job, "csv", 100, 1),
  "1 GB CSV, written back": (job) => measureWriteBack(job, "csv", 1000),
  "1M rows of a JSON array, written back": (job) => measureWriteBack(job, "json", MEGABYTES_PER_MILLION_ROWS),
  "1M rows of JSON Lines, written back": (job) =>
    measureWriteBack(job, "jsonl", MEGABYTES_PER_MILLION_ROWS, 1),
  "1.75M rows of Parquet, written back": (job) =>
    measureWriteBack(job, "parquet", 1.75 * MEGABYTES_PER_MILLION_ROWS, 1.5),
  "200k rows of xlsx, written back": (job) => measureWriteBack(job, "xlsx", 0.2 * MEGABYTES_PER_MILLION_ROWS),
  "distcut paper, 1000 runs": measurePaper,
};

try {
  for (const [job, measure] of Object.entries(JOBS)) if (isSelected(job)) measure(job);
} finally {
  rmSync(directory, { recursive: true });
}
