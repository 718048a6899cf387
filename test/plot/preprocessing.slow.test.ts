// Every figure accepts every combination of preprocessing and model kind.
import { expect, test } from "vitest";
import { cluster } from "../../src/index.ts";
import { plot, plotComparison, plotLegend } from "../../src/plot.ts";
import { readExampleColumns } from "../support/reference.ts";
import { hasInvalidCoordinate } from "./support.ts";

const { species, ...measurements } = readExampleColumns("penguins");
const { bill_length_mm: length, bill_depth_mm: depth, body_mass_g: mass } = measurements;
const removeEvery = (column, stride) => column.map((value, row) => (row % stride ? value : null));

const CASES = {
  "a vector column": [{ vector: species.map((_, row) => [length[row], depth[row], mass[row]]) }, {}],
  ranks: [measurements, { transform: "rank" }],
  "the logarithm of one column": [{ mass }, { transform: "log" }],
  "a category and logarithms": [
    { species, length, mass },
    { categorical: ["species"], transform: "log" },
  ],
  "a category among many columns": [{ species, ...measurements }, { categorical: ["species"] }],
  "imputed cells": [{ length: removeEvery(length, 7), depth: removeEvery(depth, 5) }, { impute: true }],
  "a sentinel": [{ length: length.with(0, -9999) }, { missingValues: [-9999] }],
  "zero weights": [measurements, { weights: species.map((_, row) => row % 3) }],
  "constant columns": [{ mass, first: mass.map(() => 1), second: mass.map(() => 2) }, {}],
};

test.each(
  Object.keys(CASES).flatMap((name) =>
    ["auto", "kmeans", "mixture", "uniform", "hdbscan"].map((method) => [method, name]),
  ),
)("figures of %s with %s have valid coordinates", (method, name) => {
  const [data, options] = CASES[name];
  const fit = cluster(data, { method, k: 2, ...options });
  const figures = [
    plot(data, fit),
    plot(data, { ...fit, labels: undefined }),
    plotComparison(data, [fit]),
    plotLegend(fit),
  ];
  expect(figures.map(hasInvalidCoordinate)).toEqual([false, false, false, false]);
});
