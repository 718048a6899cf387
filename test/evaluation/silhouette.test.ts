import { describe, expect, test } from "vitest";
import { silhouette } from "../../src/evaluation/silhouette.ts";
import { matchError } from "../support/codes.ts";
import { createBlobs, createSamplers, THREE_GROUPS, THREE_GROUPS_LABELS } from "../support/data.ts";
import { readReferenceAnswers, readReferenceColumns } from "../support/reference.ts";

/** A direct implementation of the definition. */
function computeReferenceSilhouette(rows, labels) {
  const widths = rows.map((row, index) => {
    const computeMeanDistance = (label) => {
      const others = rows.filter((_, other) => labels[other] === label && other !== index);
      const distances = others.map((other) => Math.hypot(...other.map((value, j) => value - row[j])));
      return distances.reduce((sum, distance) => sum + distance, 0) / others.length;
    };
    const own = computeMeanDistance(labels[index]);
    const next = Math.min(
      ...[...new Set(labels)].filter((label) => label !== labels[index]).map(computeMeanDistance),
    );
    return (next - own) / Math.max(own, next) || 0;
  });
  return widths.reduce((sum, width) => sum + width) / rows.length;
}

describe("silhouette", () => {
  test("is the mean, not the maximum", () => {
    expect(silhouette([0, 1, 5, 9], [0, 0, 1, 1])).toBeCloseTo(0.58275, 5);
  });

  test("matches scikit-learn on real data", () => {
    for (const dataset of Object.values(readReferenceAnswers("clusters").datasets)) {
      const { stored, columns } = dataset;
      const data = readReferenceColumns(dataset);
      expect(silhouette(data, stored.labels, { columns })).toBeCloseTo(stored.raw.silhouette, 8);
      const standardized = silhouette(data, stored.labels, { columns, standardize: true });
      expect(standardized).toBeCloseTo(stored.zscored.silhouette, 8);
    }
  });

  test("matches the definition with ties, singleton groups and interleaved groups", () => {
    for (let seed = 1; seed <= 60; seed++) {
      const { uniform } = createSamplers(seed);
      const drawInteger = (max) => Math.floor(max * uniform());
      const labels = Array.from({ length: seed === 1 ? 600 : 3 + drawInteger(40) }, (_, row) =>
        row < 2 ? row : drawInteger(1 + (seed % 9)),
      );
      const rows = labels.map((label) =>
        Array.from({ length: 1 + (seed % 3) }, () => drawInteger(5) + (seed % 4) * label),
      );
      expect(silhouette(rows, labels)).toBeCloseTo(computeReferenceSilhouette(rows, labels), 12);
    }
  });

  test("excludes missing rows and labels, and accepts text labels", () => {
    const score = silhouette([0, 1, 7, null, 5, 9, 3], ["a", "a", null, "a", "b", "b", -1]);
    expect(score).toBeCloseTo(0.58275, 5);
  });

  test.each([
    ["interleaved groups", ({ uniform }) => Math.floor(150 * uniform())],
    ["contiguous groups", (_, value) => Math.floor(30 * value) + 200],
    ["overlapping groups", ({ normal }, value) => Math.floor(20 * value + 3 * normal()) + 200],
  ])("on one column equals the pairwise sums for many %s", (_name, drawLabel) => {
    for (const transform of [Number, (value) => Math.round(20 * value)]) {
      const source = createSamplers(1);
      const draws = Array.from({ length: 3000 }, source.normal);
      const labels = draws.map((value) => drawLabel(source, value));
      const x = draws.map(transform);
      expect(silhouette(x, labels)).toBeCloseTo(silhouette({ x, y: x.map(() => 0) }, labels), 11);
    }
  });

  test("in f32 keeps 7 digits, also with duplicate rows, an offset and a sentinel value", () => {
    const { columns, truth } = createBlobs({ n: 2603, d: 15, k: 4, spread: 1 });
    for (const values of Object.values(columns)) values.copyWithin(0, 1000, 1010);
    columns.x0[20] = -3.4e38;
    truth[20] = 4;
    columns.x1 = columns.x1.map((value) => value + 1e9);
    // The constant 16th column selects the f32 kernel.
    const difference =
      silhouette({ ...columns, constant: truth.map(() => 0) }, truth) - silhouette(columns, truth);
    expect(difference).not.toBe(0);
    expect(Math.abs(difference)).toBeLessThan(1e-7);
  });

  test("excludes noise", () => {
    expect(silhouette([0, 1, 3, 5, 9, 4], [0, 0, -2, 1, 1, -2])).toBeCloseTo(0.58275, 5);
  });

  test("does not depend on offset or scale", () => {
    const expected = silhouette(THREE_GROUPS, THREE_GROUPS_LABELS);
    for (const change of [(x) => x + 1e12, (x) => x * 1e300, (x) => x * 1e-300]) {
      const values = THREE_GROUPS.map(change);
      expect(silhouette(values, THREE_GROUPS_LABELS)).toBeCloseTo(expected, 12);
      expect(silhouette({ x: values, y: values }, THREE_GROUPS_LABELS)).toBeCloseTo(expected, 12);
      expect(
        silhouette({ x: values, y: THREE_GROUPS }, THREE_GROUPS_LABELS, { standardize: true }),
      ).toBeCloseTo(expected, 12);
    }
  });

  test("retains precision with a sentinel value in a group of its own", () => {
    const values = [-3.4e38, ...THREE_GROUPS];
    const expected = (silhouette(THREE_GROUPS, THREE_GROUPS_LABELS) * 8) / 9;
    expect(silhouette(values, [3, ...THREE_GROUPS_LABELS])).toBeCloseTo(expected, 12);
    expect(silhouette({ x: values, y: values }, [3, ...THREE_GROUPS_LABELS])).toBeCloseTo(expected, 12);
  });

  test("on a sample is within 0.02 of the exact score, and includes a 2-row group", () => {
    const { columns, truth } = createBlobs({ n: 4000, d: 2, k: 3, spread: 5 });
    // Two rows in the middle of another group are the nearest group to all of its rows.
    const members = [...truth.keys()].filter((row) => truth[row] === 0);
    truth[members[0]] = truth[members[1]] = 3;
    const sampled = silhouette(columns, truth, { sample: 1000 });
    expect(Math.abs(sampled - silhouette(columns, truth))).toBeLessThan(0.02);
    expect(silhouette(columns, truth, { sample: 1000 })).toBe(sampled);
    expect(silhouette(columns, truth, { sample: 1000, seed: 2 })).not.toBe(sampled);
  });

  test("never samples one column, and does not modify it", () => {
    const { columns, truth } = createBlobs({ n: 900, d: 1, k: 4, spread: 3 });
    const before = columns.x0.slice();
    const exact = silhouette({ x: columns.x0, y: new Float64Array(900) }, truth);
    expect(silhouette(columns, truth, { sample: 10 })).toBeCloseTo(exact, 12);
    expect(columns.x0).toEqual(before);
  });

  test("is NaN for one group, and rejects invalid input", () => {
    expect(silhouette([1, 2], [0, 0])).toBeNaN();
    expect(() => silhouette([1, 2], [0])).toThrow(matchError("LENGTH_MISMATCH"));
    expect(() => silhouette([1, 2], [-1, null])).toThrow(matchError("NO_VALID_ROWS"));
    expect(() => silhouette(THREE_GROUPS, THREE_GROUPS_LABELS, { sample: 0 })).toThrow(
      matchError("INVALID_OPTION"),
    );
    expect(() => silhouette(THREE_GROUPS, THREE_GROUPS_LABELS, { standardise: true })).toThrow(
      matchError("UNKNOWN_OPTION", "standardize"),
    );
  });
});
