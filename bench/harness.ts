import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** The directory with `python` and `Rscript` for the native peers, if they should run. */
export const PEERS_DIRECTORY = process.env.DISTCUT_PEERS;

/** Words on the command line after the suite's name choose the jobs whose names hold all of them. */
export function isSelected(job: string): boolean {
  return process.argv.slice(3).every((word) => job.includes(word));
}

/** The median time of a call, in ms, after a warm-up. A slow call runs only once. */
export function measureTime(run: () => unknown, budgetMs = 400): number {
  const times: number[] = [];
  for (
    let elapsedMs = 0;
    elapsedMs < budgetMs || (times.length < 3 && elapsedMs < 2000);
    elapsedMs += times.at(-1) ?? 0
  ) {
    const start = performance.now();
    run();
    times.push(performance.now() - start);
  }
  const warmTimes = times.slice(times.length >> 1).sort((a, b) => a - b);
  return warmTimes[warmTimes.length >> 1];
}

/** Prints one comparison, with whether it reaches its target ratio. */
export function printComparison(
  job: string,
  distcutMs: number,
  peer: string,
  peerMs: number,
  target?: number,
): void {
  const ratio = peerMs / distcutMs;
  const status = target === undefined ? "" : `  (target ${target}x${ratio < target ? ": MISSED" : ""})`;
  const formatMs = (value: number): string => `${Number(value.toPrecision(3))} ms`.padStart(11);
  console.log(
    `${job.padEnd(48)}${formatMs(distcutMs)}  ${peer.padEnd(28)}${formatMs(peerMs)}${`${ratio.toFixed(1)}x`.padStart(9)}${status}`,
  );
}

const PRELUDES = {
  python: `import json, sys, time, numpy as np
X = np.stack([np.fromfile(path) for path in sys.argv[1:]], axis=1); x = np.ascontiguousarray(X[:, 0])
def timed(run):
    times = []
    while len(times) < 5 and sum(times) < 3000:
        start = time.perf_counter(); result = run(); times.append(1000 * (time.perf_counter() - start))
    return float(np.median(times)), result
def answer(**fields): print(json.dumps(fields))
`,
  Rscript: `X <- do.call(cbind, lapply(commandArgs(TRUE), function(path) readBin(path, "double", file.size(path) / 8))); x <- X[, 1]
timed <- function(run) {
  times <- c()
  while (length(times) < 5 && sum(times) < 3000) times <- c(times, 1000 * system.time(result <- run())[["elapsed"]])
  list(ms = median(times), result = result)
}
answer <- function(...) cat(jsonlite::toJSON(list(...), auto_unbox = TRUE, digits = NA), "\\n")
`,
};

/**
 * Runs a native peer on the same data. The script has the matrix `X`, its first column `x`, `timed(run)`, which
 * gives the median ms and the result, and `answer(name = value, ...)`, whose fields come back from here.
 */
export function runNativePeer(
  program: keyof typeof PRELUDES,
  script: string,
  columns: Float64Array[],
): Record<string, number> {
  const directory = mkdtempSync(join(tmpdir(), "distcut-bench-"));
  const writeFile = (name: string, content: string | Float64Array): string => {
    writeFileSync(join(directory, name), content);
    return join(directory, name);
  };
  try {
    const files = [
      writeFile("script", PRELUDES[program] + script),
      ...columns.map((column, index) => writeFile(`${index}.bin`, column)),
    ];
    // These two variables would restrict OpenBLAS to slower kernels.
    const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
    const { status, stdout, stderr, error } = spawnSync(join(PEERS_DIRECTORY ?? "", program), files, {
      encoding: "utf8",
      env,
    });
    if (status !== 0) throw new Error(`${program} failed: ${error?.message ?? stderr}`);
    return JSON.parse(stdout.trim().split("\n").at(-1) ?? "");
  } finally {
    rmSync(directory, { recursive: true });
  }
}
