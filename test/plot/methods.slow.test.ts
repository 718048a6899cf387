import { describe, expect, it } from "vitest";
import { cluster } from "../../src/index.ts";
import { listMethodNames } from "../../src/methods/registry.ts";
import { plot } from "../../src/plot.ts";
import { readExampleColumns } from "../support/reference.ts";
import { hasInvalidCoordinate, selectAll } from "./support.ts";

const { species: _, ...iris } = readExampleColumns("iris");
const petals = { length: iris.petal_length, width: iris.petal_width };

describe("the scatter", () => {
  it.each(listMethodNames(2))("has a dot for each row, in its cluster's color, for %s", (method) => {
    for (const data of [petals, iris]) {
      const fit = cluster(data, { method, ...(method !== "dbscan" && { k: 3 }) });
      const figure = plot(data, fit);
      const sizes = selectAll(figure, "[aria-label=rows] > g").map(({ children }) => children.length);
      expect(sizes.sort()).toEqual([...fit.sizes, fit.noise].filter(Boolean).sort());
      expect(hasInvalidCoordinate(figure)).toBe(false);
    }
  });
});
