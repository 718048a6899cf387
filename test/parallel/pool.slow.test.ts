import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { afterEach, expect, test, vi } from "vitest";
import { cluster } from "../../src/index.ts";
import { clusterAsync } from "../../src/parallel/index.ts";
import { createBlobs, THREE_GROUPS } from "../support/data.ts";

const { columns } = createBlobs({ n: 120_000, d: 3, k: 4, spread: 3 });
const KMEANS = { method: "kmeans", k: 4 };

afterEach(() => vi.unstubAllGlobals());

test("aborting a running or a queued fit rejects only that fit", async () => {
  const [running, queued] = [new AbortController(), new AbortController()];
  const results = Promise.allSettled([
    clusterAsync(columns, { ...KMEANS, signal: running.signal, onProgress: () => running.abort("running") }),
    clusterAsync(columns, { ...KMEANS, signal: queued.signal }),
    clusterAsync(THREE_GROUPS, { signal: AbortSignal.abort("before") }),
    clusterAsync(columns, KMEANS).then(({ k }) => k),
  ]);
  queued.abort("queued");
  expect((await results).map(({ reason, value }) => reason ?? value)).toEqual([
    "running",
    "queued",
    "before",
    4,
  ]);
});

test("a worker that exits rejects the call, and the next call starts another", async () => {
  const controller = new AbortController();
  const aborted = clusterAsync(columns, { ...KMEANS, signal: controller.signal });
  controller.abort();
  await expect(aborted).rejects.toMatchObject({ name: "AbortError" });
  await new Promise(setImmediate);

  const started = once(process, "worker");
  const failing = clusterAsync(columns, { ...KMEANS, threads: 1 });
  (await started)[0].terminate();
  await expect(failing).rejects.toThrow(/worker thread failed/);
  // Without shared memory, as in a page that is not cross-origin isolated.
  vi.stubGlobal("crossOriginIsolated", false);
  expect((await clusterAsync(columns, KMEANS)).withinSS).toBe(cluster(columns, KMEANS).withinSS);
});

test("a small fit starts no worker, and an idle pool lets the process exit", () => {
  const script = `import { clusterAsync } from ${JSON.stringify(new URL("../../src/parallel/index.ts", import.meta.url))};
    let workerCount = 0;
    process.on("worker", () => workerCount++);
    await clusterAsync([1, 2, 9], { k: 2 });
    await new Promise(setImmediate);
    console.log(workerCount);
    const x = new Float64Array(20_000).map((_, row) => row % 2);
    await clusterAsync({ x, y: x }, { method: "kmeans", k: 2, threads: 1 });
    const start = performance.now();
    process.on("exit", () => console.log(workerCount, performance.now() - start < 9000));`;
  expect(execFileSync(process.execPath, ["--input-type=module", "-e", script], { encoding: "utf8" })).toBe(
    "0\n1 true\n",
  );
});
