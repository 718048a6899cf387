import { afterEach, expect, test, vi } from "vitest";
import { CUT_METHODS } from "../support/cut-methods.ts";
import { createColumn } from "../support/data.ts";

afterEach(() => vi.unstubAllGlobals());

/** A fresh copy of the library, which has compiled nothing yet. */
async function importFreshLibrary() {
  vi.resetModules();
  return await import("../../src/index.ts");
}

test("compiles WebAssembly on first use, and only once", async () => {
  const Module = vi.fn(WebAssembly.Module);
  vi.stubGlobal("WebAssembly", Object.create(WebAssembly, { Module: { value: Module } }));
  const { breaks } = await importFreshLibrary();
  expect(Module).not.toHaveBeenCalled();
  breaks([1, 2, 3]);
  breaks([1, 2, 3]);
  expect(Module).toHaveBeenCalledTimes(1);
});

test("one-column results are bit-identical without WebAssembly", async () => {
  const weights = createColumn("uniform", 2503, 2);
  const computeResults = ({ cluster }) =>
    CUT_METHODS.flatMap((method) =>
      ["pareto", "normal"].flatMap((shape) => {
        const values = createColumn(shape, 2503).fill(Number.NaN, 2000, 2002);
        return [
          cluster(values, { method, k: 4 }),
          cluster(values, { method, k: method === "auto" || method === "mixture" ? 2 : 30, weights }),
        ];
      }),
    );
  const withSimd = computeResults(await importFreshLibrary());
  vi.stubGlobal("WebAssembly", undefined);
  expect(computeResults(await importFreshLibrary())).toEqual(withSimd);
});

test("logarithms are accurate from the smallest positive double to the largest", async () => {
  const { cluster } = await importFreshLibrary();
  for (const low of [Number.MIN_VALUE, 3e-310, 1e-100, 0.7, 1, Math.SQRT2, 1e307]) {
    const { meanlog } = cluster([low, 9 * low], { method: "lognormal", k: 2 }).parameters;
    expect(meanlog / (Math.log(low) + Math.log(3))).toBeCloseTo(1, 14);
  }
});
