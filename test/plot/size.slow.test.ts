import { describe, expect, it } from "vitest";
import { cluster } from "../../src/index.ts";
import { buildFitScene } from "../../src/plot/scene/scene.ts";
import { plot, toSVG } from "../../src/plot.ts";
import { createColumn } from "../support/data.ts";
import { getBars } from "./support.ts";

describe("a histogram", () => {
  it("keeps a million rows under 300 kB, with a visible bar for the maximum", () => {
    const values = createColumn("pareto", 1_000_000);
    const figure = plot(values, cluster(values, { method: "kmeans", k: 50 }));
    expect(toSVG(figure).length).toBeLessThan(300_000);
    expect(getBars(figure).at(-1).height).toBeGreaterThan(1);
  });
});

describe("a scatter", () => {
  it("keeps a million rows under 300 kB, even if the clusters overlap everywhere", () => {
    const data = Object.fromEntries(
      ["a", "b", "c"].map((name, seed) => [name, createColumn("uniform", 1_000_000, seed + 1)]),
    );
    const fit = cluster(data, { method: "uniform", k: 12, axis: [0, 0, 1] });
    expect(
      buildFitScene(data, fit, { x: "a" }).points.cells.counts.reduce((total, count) => total + count),
    ).toBe(1_000_000);
    expect(toSVG(plot(data, fit, { x: "a" })).length).toBeLessThan(300_000);
  });
});
