import { expect, test } from "vitest";
import { cluster, predict } from "../../../src/index.ts";
import { createBlobs } from "../../support/data.ts";

test.each([1, 2])(
  "on large data without groups, it stops within 0.3% of a converged fit (seed %i)",
  (seed) => {
    const { columns } = createBlobs({ n: 150_000, d: 8, k: 1, spread: 0, seed });
    const options = { method: "kmeans", k: 8, standardize: false };
    let iterationCount = 0;
    const fit = cluster(columns, { ...options, onProgress: () => iterationCount++ });
    expect(iterationCount).toBeLessThan(60);
    expect(fit.notes).toEqual([]);
    expect(predict(fit.model, columns).every((label, row) => label === fit.labels[row])).toBe(true);
    expect(fit.withinSS / cluster(columns, { ...options, init: fit.centers }).withinSS).toBeLessThan(1.003);
  },
);
