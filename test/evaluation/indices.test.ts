import { describe, expect, test } from "vitest";
import { calinskiHarabasz, daviesBouldin } from "../../src/evaluation/indices.ts";
import { THREE_GROUPS, THREE_GROUPS_LABELS } from "../support/data.ts";
import { readReferenceAnswers, readReferenceColumns } from "../support/reference.ts";

describe.each([
  // Centers 0.5 and 7, radii 0.5 and 2; sums of squares 42.25 between and 8.5 within.
  ["calinskiHarabasz", calinskiHarabasz, 42.25 / (8.5 / 2)],
  ["daviesBouldin", daviesBouldin, 2.5 / 6.5],
])("%s", (name, score, expected) => {
  test("matches its formula and excludes missing rows", () => {
    expect(score([0, 1, NaN, 5, 9, 4], ["a", "a", "a", "b", "b", null])).toBeCloseTo(expected, 12);
  });

  test("matches scikit-learn on real data", () => {
    for (const dataset of Object.values(readReferenceAnswers("clusters").datasets)) {
      const { stored, columns } = dataset;
      const data = readReferenceColumns(dataset);
      expect(score(data, stored.labels, { columns }) / stored.raw[name]).toBeCloseTo(1, 8);
      expect(score(data, stored.labels, { columns, standardize: true }) / stored.zscored[name]).toBeCloseTo(
        1,
        8,
      );
    }
  });

  test("does not depend on offset, scale or a constant column", () => {
    const labels = [0, 0, 1, 0, 1, 1, 2, 2];
    for (const change of [(x) => x + 1e12, (x) => x * 1e300, (x) => x * 1e-300]) {
      expect(score(THREE_GROUPS.map(change), labels)).toBeCloseTo(score(THREE_GROUPS, labels), 10);
      const data = { x: THREE_GROUPS.map(change), y: THREE_GROUPS.map(() => 7) };
      expect(score(data, labels, { standardize: true })).toBeCloseTo(score(THREE_GROUPS, labels), 10);
    }
  });

  test("excludes noise", () => {
    expect(score([0, 1, 70, 5, 9, -40], [0, 0, -2, 1, 1, -2])).toBeCloseTo(expected, 12);
  });

  test("is NaN for one group", () => {
    expect(
      score(
        THREE_GROUPS,
        THREE_GROUPS_LABELS.map(() => 0),
      ),
    ).toBeNaN();
  });
});

test("zero-variance groups have the best scores, and groups with equal centers the worst", () => {
  expect(calinskiHarabasz([1, 1, 2, 2], [0, 0, 1, 1])).toBe(Infinity);
  expect(daviesBouldin([1, 1, 2, 2], [0, 0, 1, 1])).toBe(0);
  expect(calinskiHarabasz([1, 5, 2, 4], [0, 0, 1, 1])).toBe(0);
  expect(daviesBouldin([1, 5, 2, 4], [0, 0, 1, 1])).toBe(Infinity);
});
