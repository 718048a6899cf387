import { createExpression } from "@maplibre/maplibre-gl-style-spec";
import { parseHTML } from "linkedom";
import { parse, View } from "vega";
import { compile } from "vega-lite";
import { beforeAll, expect, test, vi } from "vitest";
import { cluster } from "../../src/index.ts";
import { runExamples } from "../support/examples.ts";

let recipes;
// Values on the cuts are the ones that tools disagree about.
const values = [1, 6.49, 6.5, 20.74, 20.75, 31];
const getExpectedColors = () =>
  Array.from(cluster(values, { cuts: recipes.cuts }).labels, (label) => recipes.colors[label]);

beforeAll(async () => {
  vi.stubGlobal("window", parseHTML("<html></html>"));
  recipes = await runExamples("docs/recipes.md", ["cuts", "colors", "color", "figure", "spec", "paint"]);
  vi.unstubAllGlobals();
});

test("d3 colors each value by its label", () => {
  expect(values.map(recipes.color)).toEqual(getExpectedColors());
});

test("Observable Plot colors each value by its label", () => {
  expect(values.map(recipes.figure.scale("color").apply)).toEqual(getExpectedColors());
});

test("Vega-Lite colors each value by its label", async () => {
  const view = await new View(parse(compile(recipes.spec).spec), { renderer: "none" }).runAsync();
  expect(values.map(view.scale("color"))).toEqual(getExpectedColors());
});

test("MapLibre colors each value by its label, and missing values gray", () => {
  const { value: expression } = createExpression(recipes.paint["fill-color"], "fill-color");
  const getColor = (rate) => expression.evaluate({ zoom: 0 }, { properties: { rate } });
  expect([...values, null].map(getColor)).toEqual([...getExpectedColors(), "#cccccc"]);
});
