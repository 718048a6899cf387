import { expect, test } from "vitest";
import { cluster, describeClusters } from "../../src/index.ts";
import { createProfiles } from "../../src/jobs/profiles.ts";
import { createColumn } from "../support/data.ts";

test("the profiles from a sample of a large cluster are close to the exact ones, and a small cluster's are exact", () => {
  const x = Float64Array.from(createColumn("normal", 60_000), (value, row) => value + (row < 30 ? 1e4 : 0));
  const data = { x, y: x.map((_, row) => row % 100) };
  const fit = cluster(data, { method: "kmeans", k: 2, standardize: false });
  const [sampled, exact] = [createProfiles(fit, { data }), describeClusters(data, fit.labels)];
  const findColumn = ({ columns }) => columns.find(({ name }) => name === "y");
  expect(sampled.map(({ size, fraction }) => [size, fraction])).toEqual([
    [59_970, 0.9995],
    [30, 0.0005],
  ]);
  expect(findColumn(sampled[1]).quartiles).toEqual(findColumn(exact[1]).quartiles);
  expect(findColumn(sampled[0]).mean).not.toBe(findColumn(exact[0]).mean);
  expect(Math.abs(findColumn(sampled[0]).median - findColumn(exact[0]).median)).toBeLessThanOrEqual(2);
  expect(findColumn(sampled[1]).effectSize).toBeCloseTo(findColumn(exact[1]).effectSize, 1);
});
