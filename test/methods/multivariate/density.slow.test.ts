import { expect, test } from "vitest";
import { cluster, evaluate, predict } from "../../../src/index.ts";
import { catchInputError, listCodes } from "../../api/assertions.ts";
import { createNoisyBlobs } from "../../support/curves.ts";
import { createBlobs } from "../../support/data.ts";

test.each(["hdbscan", "dbscan", "hierarchical"])("%s handles 500,000 copies of 40 rows", (method) => {
  const x = new Float64Array(500_000).map((_, row) => 100 * (row % 2) + (row % 40) / 40);
  const options = { hdbscan: { k: 2 }, dbscan: { epsilon: 1 }, hierarchical: { k: 2 } }[method];
  expect(cluster({ x, y: x }, { method, ...options }).sizes).toEqual([250_000, 250_000]);
});

test("dbscan stores no neighbor lists if epsilon spans all rows", () => {
  const { columns } = createNoisyBlobs({ rowCount: 200_000, columnCount: 2, k: 20 });
  expect(cluster(columns, { method: "dbscan", epsilon: 1000 }).sizes).toEqual([200_000]);
});

test.each([
  [{ method: "dbscan", epsilon: 0.3, minSamples: 4 }, 2, 1000],
  [{ method: "dbscan", epsilon: 1.5, minSamples: 10 }, 8, 10],
  [{ method: "hdbscan", minSize: 5 }, 2, 1000],
])(
  "the agreement of %j on %i columns is measured on all rows, and is at least 0.97",
  (options, columnCount, minK) => {
    const noiseFraction = columnCount === 2 ? 0.8 : 0.05;
    const { columns } = createNoisyBlobs({ rowCount: 40_000, columnCount, k: 20, noiseFraction });
    const { model, labels, agreement, k } = cluster(columns, options);
    expect(k).toBeGreaterThan(minK);
    expect(predict(model, columns).filter((label, row) => label === labels[row]).length / 40_000).toBeCloseTo(
      agreement,
      9,
    );
    expect(agreement).toBeGreaterThanOrEqual(0.97);
  },
);

test.each(["ward", "average"])("%s linkage merges landmarks above 20,000 distinct rows", (linkage) => {
  const { columns, truth } = createBlobs({ n: 20_001, d: 3, k: 5, spread: 20 });
  const fit = cluster(columns, { method: "hierarchical", linkage, k: 5 });
  expect(listCodes(fit)).toEqual(["LANDMARK_FIT"]);
  expect(fit.tree.sizes.at(-1)).toBe(20_001);
  expect(evaluate(fit.labels, truth).ari).toBeGreaterThan(0.999);
});

test("a search that would take too long is rejected", () => {
  const column = new Float64Array(600_000).map((_, row) => row);
  const wide = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`x${index}`, column]));
  expect(catchInputError(() => cluster(wide, { method: "dbscan" })).code).toBe("TOO_MANY_ROWS");
  expect(catchInputError(() => cluster(column, { method: "hdbscan", minSize: 50_000 }))).toMatchObject({
    code: "INVALID_OPTION",
    parts: expect.arrayContaining([{ option: "minSamples" }]),
  });
});

test.each(["spectral", "kernel"])("%s separates 100 clusters", (method) => {
  const { columns, truth } = createBlobs({ n: 10_000, d: 8, k: 100, spread: 8 });
  expect(evaluate(cluster(columns, { method, k: 100 }).labels, truth).ari).toBeGreaterThan(0.98);
});
