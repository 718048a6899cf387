import { afterEach, expect, test, vi } from "vitest";
import { createBlobs } from "../support/data.ts";

afterEach(() => vi.unstubAllGlobals());

/** A new instance of the library, with the SIMD or the scalar kernels. */
function importModules(isSimd) {
  vi.resetModules();
  if (!isSimd) vi.stubGlobal("WebAssembly", undefined);
  return import("../../src/index.ts");
}

test("k-means and axis cuts agree bit for bit on the scalar kernels", async () => {
  const jobs = [
    { n: 101, d: 2, k: 5, spread: 0 },
    { n: 10_003, d: 3, k: 4, spread: 1 },
    { n: 503, d: 18, k: 9, spread: 1 },
  ];
  const runJobs = ({ cluster }) =>
    jobs.flatMap((job) => {
      const { columns, truth } = createBlobs(job);
      columns.x1.fill(Number.NaN, 50, 52);
      const methods = [{ method: "kmeans" }, { method: "kmeans", init: "kmeans++" }, { method: "normal" }];
      return methods.flatMap((options) =>
        [undefined, truth].map((weights) => cluster(columns, { ...options, k: job.k, weights })),
      );
    });
  const withSimd = runJobs(await importModules(true));
  expect(runJobs(await importModules(false))).toEqual(withSimd);
});
