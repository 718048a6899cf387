import { afterEach, expect, test, vi } from "vitest";
import { createBlobs, createColumn } from "../support/data.ts";

afterEach(() => vi.unstubAllGlobals());

/** Odd and even widths, and rows that end within a block and within a chunk. */
const SIZES = [
  { n: 13, d: 2 },
  { n: 257, d: 3 },
  { n: 301, d: 6 },
  { n: 150, d: 9 },
];

async function fitWithReloadedModules() {
  vi.resetModules();
  const { cluster, probabilities } = await import("../../src/index.ts");
  return SIZES.flatMap((size) => {
    const { columns } = createBlobs({ ...size, k: 3, spread: 2 });
    columns.x1[5] = Number.NaN;
    const data = { constant: new Float64Array(size.n), ...columns };
    const distantRows = Object.fromEntries(Object.keys(data).map((name) => [name, [1e300, -1e9]]));
    return [
      {},
      { covariance: "diagonal" },
      { covariance: "full", weights: createColumn("uniform", size.n) },
    ].map((options) => {
      const fit = cluster(data, { method: "mixture", k: 3, ...options });
      return [fit, probabilities(fit.model, data), probabilities(fit.model, distantRows)];
    });
  });
}

test("the scalar and SIMD Gaussian kernels give bit-identical mixtures", async () => {
  const withSimd = await fitWithReloadedModules();
  vi.stubGlobal("WebAssembly", undefined);
  expect(await fitWithReloadedModules()).toEqual(withSimd);
});
