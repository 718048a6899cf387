import { expect, test } from "vitest";
import { cluster } from "../../../src/index.ts";
import { matchError } from "../../support/codes.ts";
import { createColumn, THREE_GROUPS } from "../../support/data.ts";

function runReferenceLloyd(values, start) {
  const findNearestCenter = (centers, value) =>
    centers.reduce(
      (best, center, index) => (Math.abs(value - center) < Math.abs(value - centers[best]) ? index : best),
      0,
    );
  for (let centers = start; ;) {
    const labels = values.map((value) => findNearestCenter(centers, value));
    const moved = centers
      .map((_, label) => values.filter((_, row) => labels[row] === label))
      .map((members) => members.reduce((a, b) => a + b) / members.length);
    if (String(moved) === String(centers)) return labels;
    centers = moved;
  }
}

test.each(["uniform", "normal", "lognormal"])("matches a direct implementation on %s values", (shape) => {
  for (let seed = 1; seed <= 5; seed++) {
    const values = [...createColumn(shape, 400, seed)];
    const init = Object.freeze(values.slice(0, 4).sort((a, b) => a - b));
    expect([...cluster(values, { method: "kmeans", init }).labels]).toEqual(runReferenceLloyd(values, init));
  }
});

test("converges to a local optimum", () => {
  expect(cluster(THREE_GROUPS, { method: "kmeans", init: [6, 30, 31] }).sizes).toEqual([6, 1, 1]);
});

test("reseeds an empty cluster at the farthest value", () => {
  expect(cluster([50, 50, 60], { method: "kmeans", init: [50, 50] }).centers).toEqual([50, 60]);
  expect(cluster(THREE_GROUPS, { method: "kmeans", init: [-300, -200, -100] }).k).toBe(3);
});

test("initializes from the seed, and k-means++ reaches the optimum more often", () => {
  const countOptimalRuns = (init) =>
    Array.from({ length: 60 }, (_, seed) =>
      cluster(THREE_GROUPS, { method: "kmeans", k: 3, init, seed }),
    ).filter(({ withinSS }) => withinSS < 5).length;
  expect(countOptimalRuns("random")).toBeGreaterThan(10);
  expect(countOptimalRuns("kmeans++")).toBeGreaterThan(countOptimalRuns("random"));
});

test("rejects initial centers that do not match k or the column count", () => {
  expect(() => cluster(THREE_GROUPS, { method: "kmeans", k: 3, init: [1, 2] })).toThrow(
    matchError("INVALID_K"),
  );
  expect(() =>
    cluster(THREE_GROUPS, {
      method: "kmeans",
      init: [
        [1, 2],
        [3, 4],
      ],
    }),
  ).toThrow(matchError("INVALID_OPTION", "init"));
});
