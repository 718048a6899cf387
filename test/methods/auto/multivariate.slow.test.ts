import * as fc from "fast-check";
import { expect, test } from "vitest";
import { cluster, parseModel, predict } from "../../../src/index.ts";
import { computeInlierAri, DESIGNS, drawPopulation, POPULATIONS } from "./datasets.ts";

const SEED = 42;

test("at least 95% of single populations are one cluster", () => {
  const sizes = [
    [100, 2],
    [100, 10],
    [300, 5],
    [300, 20],
    [1000, 2],
    [20_000, 6],
  ];
  const results = Object.keys(POPULATIONS).flatMap((name) =>
    sizes.map(([n, d]) => cluster(drawPopulation(name, n, d, SEED)).k),
  );
  expect(results.filter((k) => k === 1).length / results.length).toBeGreaterThanOrEqual(0.95);
}, 120_000);

test("the mean ARI over all planted designs exceeds 0.9 without k", () => {
  const scores = Object.values(DESIGNS).map((draw) => {
    const { rows, truth } = draw(SEED);
    return computeInlierAri(cluster(rows).labels, truth);
  });
  expect(scores.reduce((sum, score) => sum + score) / scores.length).toBeGreaterThan(0.9);
}, 120_000);

test("embeddings are not standardized, and their topics are recovered with k", () => {
  const { rows, truth, k } = DESIGNS.embeddings(SEED);
  const fit = cluster(rows, { k });
  expect(fit.diagnostics.map(({ code }) => code)).toContain("NOT_STANDARDIZED");
  expect(computeInlierAri(fit.labels, truth)).toBeGreaterThan(0.9);
}, 60_000);

test("degenerate tables give nonempty clusters and a model that reproduces the labels", () => {
  const cell = fc.oneof(
    fc.integer({ min: 0, max: 2 }),
    fc.double({ min: -50, max: 50, noNaN: true }),
    fc.constantFrom(1e-9, 1e12, -1e300),
  );
  const tables = fc
    .constantFrom(2, 3, 5, 40)
    .chain((d) =>
      fc.array(fc.array(cell, { minLength: d, maxLength: d }), { minLength: 1, maxLength: 70, size: "max" }),
    );
  const checkFit = (rows, k, noise, isWeighted) => {
    const weights = isWeighted ? rows.map((_, row) => 10 ** ((row % 7) - 3)) : undefined;
    const fit = cluster(rows, { k, noise, weights });
    expect(fit.sizes).not.toContain(0);
    expect(predict(parseModel(JSON.stringify(fit.model)), rows)).toEqual(fit.labels);
  };
  const property = fc.property(
    tables,
    fc.constantFrom("auto", 1, 2, 3, 9),
    fc.boolean(),
    fc.boolean(),
    checkFit,
  );
  return fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
}, 120_000);
