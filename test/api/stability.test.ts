import { expect, test } from "vitest";
import { measureStability } from "../../src/api/stability.ts";
import { computeBestJaccard } from "../../src/evaluation/jaccard.ts";
import { createBlobs, createColumn } from "../support/data.ts";

test("the Jaccard similarity counts only rows of positive weight, and noise matches nothing", () => {
  const labels = Int32Array.of(0, 0, 0, 1, 1, 2, -2, 1);
  const otherLabels = Int32Array.of(1, 1, 0, 0, -2, 0, 1, 1);
  const weights = Float64Array.of(1, 1, 1, 2, 1, 0, 1, 0);
  expect(computeBestJaccard(labels, 3, otherLabels, 2, weights)).toEqual([2 / 4, 2 / 4, Number.NaN]);
});

test("a separated cluster is stable, and the parts of a round one are not", () => {
  const { columns } = createBlobs({ n: 400, d: 4, k: 1, spread: 0 });
  for (let row = 0; row < 60; row++) columns.x0[row] += 40;
  const stability = measureStability(columns, { method: "kmeans", k: 4, standardize: false, resamples: 10 });
  expect(stability.clusters[3]).toBe(1);
  expect(Math.max(...stability.clusters.slice(0, 3))).toBeLessThan(0.75);
  expect(stability.overall).toBeCloseTo(stability.clusters.reduce((sum, value) => sum + value) / 4, 12);
  expect(stability.summary).toMatch(/^Cluster 3 is .* clusters 0, 1 and 2 are not/);
});

test("it is deterministic, accepts objects with weights and missing cells, and reports progress", () => {
  const rows = Array.from(createColumn("normal", 200), (x, row) => ({ x: row === 3 ? null : x, w: row % 3 }));
  const fractions = [];
  const options = { method: "quantile", k: 3, columns: ["x"], weights: "w" };
  const stability = measureStability(rows, { ...options, onProgress: ({ done }) => fractions.push(done) });
  expect(stability).toEqual(measureStability(rows, options));
  expect(stability).not.toEqual(measureStability(rows, { ...options, seed: 2 }));
  expect(fractions).toEqual(Array.from({ length: 21 }, (_, index) => index / 20));
});

test("rejects invalid options, and options that no resample can satisfy", () => {
  expect(() => measureStability([1, 2], { resamples: 0 })).toThrow(
    expect.objectContaining({ code: "INVALID_OPTION" }),
  );
  const options = { method: "kmeans", k: 1, minSize: 100 };
  expect(() => measureStability(createColumn("normal", 100), options)).toThrow(RangeError);
});
