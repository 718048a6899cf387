import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { evaluate } from "../../src/index.ts";
import { matchError } from "../support/codes.ts";
import { readReferenceAnswers, readReferenceColumns } from "../support/reference.ts";

test("evaluate matches clusters to classes independently of label values", () => {
  expect(evaluate([2, 2, 0, 0, 0, 1], [..."aaabbc"])).toMatchObject({
    overlap: 1 / 6,
    classes: ["a", "b", "c"],
    confusion: [
      [1, 0, 2],
      [2, 0, 0],
      [0, 1, 0],
    ],
    matching: [1, 2, 0],
  });
});

test("evaluate accepts unequal numbers of clusters and classes", () => {
  expect(evaluate([0, 0, 1, 1, 1, 2], [..."aabbbb"])).toMatchObject({ overlap: 1 / 6, matching: [0, 1, -1] });
  expect(evaluate([0, 0, 0, 1, 1, 1], [..."aabccc"])).toMatchObject({ overlap: 1 / 6, matching: [0, 2] });
});

test("evaluate excludes and counts rows without a label or a class, and accepts -1 as a class", () => {
  expect(evaluate([0, -1, 1, 1, 0], [-1, 1, 1, null, Number.NaN])).toMatchObject({
    overlap: 0,
    classes: [-1, 1],
    missing: 3,
  });
});

test("scores the same partition 1, also with a single class or with text labels", () => {
  expect(evaluate([0, 0], ["a", "a"])).toMatchObject({ overlap: 0, ari: 1, nmi: 1 });
  expect(evaluate(["y", "x", "x"], [10, 9, 9])).toMatchObject({
    ari: 1,
    nmi: 1,
    classes: [9, 10],
    clusters: ["x", "y"],
  });
});

test("overlap is the minimum over all matchings", async () => {
  const listPermutations = (items) =>
    items.length === 0
      ? [[]]
      : items.flatMap((item) =>
          listPermutations(items.filter((other) => other !== item)).map((rest) => [item, ...rest]),
        );
  const rows = fc.array(fc.tuple(fc.nat(3), fc.nat(3)), { minLength: 1, maxLength: 30 });
  const property = fc.property(rows, (pairs) => {
    const errors = listPermutations([0, 1, 2, 3]).map(
      (order) => pairs.filter(([label, truth]) => order[label] !== truth).length,
    );
    const { overlap } = evaluate(
      pairs.map(([label]) => label),
      pairs.map(([, truth]) => truth),
    );
    expect(overlap).toBe(Math.min(...errors) / pairs.length);
  });
  await fc.assert(property, { seed: 1 });
});

test("evaluate rejects unequal lengths, no labeled row and object labels", () => {
  expect(() => evaluate([0, 1], ["a"])).toThrow(matchError("LENGTH_MISMATCH"));
  expect(() => evaluate([-1], ["a"])).toThrow(matchError("NO_VALID_ROWS"));
  expect(() => evaluate([0], [{}])).toThrow(TypeError);
});

describe("noise", () => {
  const truth = [..."aaaabbbb"];

  test("is counted apart from missing rows, in a last column that matches no class", () => {
    expect(evaluate([0, 0, 0, -2, 1, 1, -2, -1], truth)).toMatchObject({
      noise: 2,
      missing: 1,
      clusters: [0, 1, -2],
      confusion: [
        [3, 0, 1],
        [0, 2, 1],
      ],
      matching: [0, 1, -1],
      overlap: 2 / 7,
    });
    expect(evaluate(["x", -2, "y"], [1, 1, 2])).toMatchObject({ noise: 1, clusters: ["x", "y", -2] });
  });

  test("earns no credit for a whole class or for all rows", () => {
    const { overlap, ari, nmi } = evaluate([0, 0, 0, 0, -2, -2, -2, -2], truth);
    // With 4 singletons, 6 of the 12 true pairs are found, and 12 * 6 / 28 are expected.
    expect([overlap, ari, nmi]).toEqual([0.5, expect.closeTo(8 / 15, 12), expect.closeTo(0.5, 12)]);
    for (const classes of [truth, truth.map(() => "a"), [..."abcdefgh"]])
      expect(evaluate(new Array(8).fill(-2), classes)).toMatchObject({ overlap: 1, ari: 0, nmi: 0 });
  });

  test("never lowers the overlap", async () => {
    const rows = fc.array(fc.tuple(fc.nat(3), fc.nat(3), fc.boolean()), { minLength: 1, maxLength: 30 });
    const property = fc.property(rows, (triples) => {
      const classes = triples.map((row) => row[1]);
      const withNoise = evaluate(
        triples.map(([label, , isNoise]) => (isNoise ? -2 : label)),
        classes,
      );
      expect(withNoise.overlap).toBeGreaterThanOrEqual(
        evaluate(
          triples.map(([label]) => label),
          classes,
        ).overlap,
      );
    });
    await fc.assert(property, { seed: 1 });
  });

  test("is correct where the true class is the noise label", () => {
    const labels = [0, 0, -2, -2, 1];
    expect(evaluate(labels, labels)).toMatchObject({ overlap: 0, ari: 1, nmi: 1, noise: 2 });
  });
});

describe("against scikit-learn", () => {
  test.each(Object.entries(readReferenceAnswers("clusters").datasets))("%s", (_name, dataset) => {
    const { overlap, ari, nmi } = evaluate(dataset.stored.labels, readReferenceColumns(dataset).label);
    expect(overlap).toBeCloseTo(dataset.stored.misclassificationRate, 12);
    expect(ari).toBeCloseTo(dataset.stored.ari, 12);
    expect(nmi).toBeCloseTo(dataset.stored.nmi, 12);
  });
});
