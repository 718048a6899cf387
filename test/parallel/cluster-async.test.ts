import { expect, test } from "vitest";
import { cluster, InputError } from "../../src/index.ts";
import { clusterAsync } from "../../src/parallel/index.ts";
import { createBlobs, THREE_GROUPS } from "../support/data.ts";

const { columns, truth } = createBlobs({ n: 120_000, d: 3, k: 4, spread: 3 });
const KMEANS = { method: "kmeans", k: 4 };

test("the result equals that of cluster for any thread count, with weights and missing rows", async () => {
  const data = { ...columns, x1: Array.from(columns.x1, (value, row) => (row % 997 === 0 ? null : value)) };
  const options = { ...KMEANS, weights: truth };
  const expected = JSON.stringify(cluster(data, options));
  for (const threads of [1, 2]) {
    const fit = await clusterAsync(data, { ...options, threads });
    expect(JSON.stringify(fit) === expected).toBe(true);
    expect(fit.labels.buffer).toBeInstanceOf(ArrayBuffer);
  }
});

test("concurrent calls get their own results and progress, and a later write to the input has no effect", async () => {
  const data = structuredClone(columns);
  const fractions = [];
  const pending = [2, 3].map((k) =>
    clusterAsync(data, { ...KMEANS, k, onProgress: ({ done }) => k === 3 && fractions.push(done) }),
  );
  data.x0.fill(0);
  const sizes = (await Promise.all(pending)).map((fit) => fit.sizes);
  expect(sizes).toEqual([2, 3].map((k) => cluster(columns, { ...KMEANS, k }).sizes));
  expect(fractions.length).toBeGreaterThan(2);
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test("an error in a worker keeps its class and code", async () => {
  const error = await clusterAsync(columns, { method: "kmeans", init: [[1, 2]] }).catch((reason) => reason);
  expect(error).toBeInstanceOf(InputError);
  expect(error.code).toBe("INVALID_OPTION");
});

test.each([{ threads: 0 }, { signal: true }])("rejects %j", async (options) => {
  await expect(clusterAsync(THREE_GROUPS, options)).rejects.toMatchObject({ code: "INVALID_OPTION" });
});
