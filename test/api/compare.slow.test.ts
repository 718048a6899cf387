import { expect, test } from "vitest";
import { compare } from "../../src/api/compare.ts";
import { cluster, evaluate, silhouette } from "../../src/index.ts";
import { listMethodNames } from "../../src/methods/registry.ts";
import { readExampleColumns } from "../support/reference.ts";

const listNames = (entries) => entries.map(({ name }) => name);
const { species, ...iris } = readExampleColumns("iris");

test("each entry is the method's own result, with its scores", () => {
  const { methods } = compare(iris, { truth: species, seed: 4 });
  expect(listNames(methods).sort()).toEqual(listMethodNames(4).sort());
  for (const entry of methods) {
    const k = entry.name === "dbscan" ? undefined : 3;
    const { labels, strengths, tree, ...fit } = cluster(iris, { method: entry.name, k, seed: 4 });
    expect(entry).toMatchObject(fit);
    expect(entry.evaluation).toEqual(evaluate(labels, species));
    if (entry.k > 1) expect(entry.silhouette).toBe(silhouette(iris, labels, { standardize: true }));
  }
  const overlaps = methods.filter(({ k }) => k === 3).map(({ evaluation }) => evaluation.overlap);
  expect(overlaps).toEqual(overlaps.toSorted((a, b) => a - b));
});
