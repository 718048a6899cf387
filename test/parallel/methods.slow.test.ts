import { expect, test } from "vitest";
import { cluster } from "../../src/index.ts";
import { listMethodNames, METHODS } from "../../src/methods/registry.ts";
import { clusterAsync } from "../../src/parallel/index.ts";
import { createBlobs, createColumn } from "../support/data.ts";

const { columns } = createBlobs({ n: 100_000, d: 3, k: 4, spread: 6 });
columns.x2.fill(Number.NaN, 10, 20);

async function expectSameResult(data, options) {
  const expected = JSON.stringify(cluster(data, options));
  for (const threads of [1, 3])
    expect(
      JSON.stringify(await clusterAsync(data, { ...options, threads })) === expected,
      `${threads} threads`,
    ).toBe(true);
}

test.each(listMethodNames(3))("%s gives the same result on worker threads", async (method) => {
  const k = METHODS[method].multivariate.tags.clusterCount === "inferred" ? undefined : 4;
  await expectSameResult(columns, { method, k });
});

test.each([
  ["no options", columns, {}],
  ["one column", createColumn("lognormal", 1e6), {}],
  ["transforms and imputation", columns, { method: "kmeans", k: 3, transform: "rank", impute: true }],
  ["cosine distance", columns, { method: "kmeans", k: 3, metric: "cosine" }],
  [
    "categories",
    { ...columns, plan: Array.from(columns.x0, (x) => `${x > 0}`) },
    { k: 3, categorical: ["plan"] },
  ],
])("with %s, the result is the same on worker threads", (_name, data, options) =>
  expectSameResult(data, options),
);
