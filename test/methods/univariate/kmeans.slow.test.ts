import { ckmeans } from "simple-statistics";
import { expect, test } from "vitest";
import { breaks, cluster } from "../../../src/index.ts";
import { computeWithinSS } from "../../support/best-partition.ts";
import { createColumn, SHAPES, shuffleValues } from "../../support/data.ts";

const fitKMeans = (values, k) => cluster(values, { method: "kmeans", k });

test("reads a Uint8Array of 1e8 values without a Float64Array copy", () => {
  const bytes = new Uint8Array(1e8);
  for (let value = 0; value < 250; value++) bytes[value] = value;
  for (let filled = 250; filled < bytes.length; filled *= 2) bytes.copyWithin(filled, 0, filled);
  const before = process.resourceUsage().maxRSS;
  expect(breaks(bytes, { k: 5 })).toEqual([49.5, 99.5, 149.5, 199.5]);
  expect((process.resourceUsage().maxRSS - before) / 1024).toBeLessThan(200);
});

test.each(Object.keys(SHAPES))("is as good as simple-statistics on 30,000 %s values", (shape) => {
  const values = createColumn(shape, 30_000);
  for (const k of [7, 30, 200]) {
    const peerResult = ckmeans([...values], k).reduce(
      (sum, group) =>
        sum +
        computeWithinSS(
          group,
          group.map(() => 0),
        ),
      0,
    );
    expect(fitKMeans(values, k).withinSS).toBeLessThanOrEqual(peerResult * (1 + 1e-12));
  }
});

test("breaks a tie identically for any row order, scale or row count", () => {
  for (const n of [10, 1000, 100_000]) {
    const values = Array.from({ length: n }, (_, index) => index + 1);
    const third = Math.floor(n / 3);
    for (const scale of [1, 0.1, 3e-7]) {
      expect(
        fitKMeans(
          shuffleValues(values).map((value) => value * scale),
          3,
        ).sizes,
      ).toEqual([third, third, third + 1]);
    }
  }
});
