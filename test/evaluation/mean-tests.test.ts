import { expect, test } from "vitest";
import { compareMeans, meanTests } from "../../src/evaluation/mean-tests.ts";
import { matchError } from "../support/codes.ts";
import { readReferenceAnswers } from "../support/reference.ts";

test("meanTests tests each cluster and excludes missing rows", () => {
  const [pair, single, empty] = meanTests([1, 3, null, 7, 100, 50], [0, 0, 0, 1, -1, -2], [1, 7, 9]);
  // With one degree of freedom t is Cauchy, and P(abs(t) > 1) = 0.5.
  expect(pair).toEqual({
    n: 2,
    mean: 2,
    sd: Math.SQRT2,
    t: expect.closeTo(1, 12),
    df: 1,
    p: expect.closeTo(0.5, 12),
  });
  expect(single).toMatchObject({ n: 1, mean: 7, sd: Number.NaN, p: Number.NaN });
  expect(empty).toMatchObject({ n: 0, mean: Number.NaN, p: Number.NaN });
});

test("gives p = 0 to a constant cluster with another mean", () => {
  expect(meanTests([2, 2], [0, 0], [1])[0]).toMatchObject({ t: Number.POSITIVE_INFINITY, p: 0 });
});

test("meanTests rejects a cluster without a finite mean", () => {
  expect(() => meanTests([1, 2], [0, 1], [1])).toThrow(matchError("LABEL_OUT_OF_RANGE", "labels[1]"));
  expect(() => meanTests([1, 2], [0, 0], [null])).toThrow(matchError("INVALID_ARGUMENT", "means[0]"));
});

test("matches scipy", () => {
  for (const { x, mu, t, df, p } of readReferenceAnswers("clusters").ttests.oneSample) {
    const [result] = meanTests(
      x,
      x.map(() => 0),
      [mu],
    );
    expect(result.df).toBe(df);
    expect(result.t / t).toBeCloseTo(1, 8);
    expect(Math.abs(result.p - p)).toBeLessThanOrEqual(1e-8 * p);
  }
});

test("compareMeans tests each pair of groups, and excludes missing rows and noise", () => {
  const pairs = compareMeans([4, 5, 6, 1, 2, 3, null, 9, 50, 70], [..."bbbaaaac", -1, -2]);
  expect(pairs).toEqual([
    {
      a: "a",
      b: "b",
      difference: -3,
      t: expect.closeTo(-3.674235, 6),
      df: 4,
      p: expect.closeTo(0.0213116, 7),
    },
    { a: "a", b: "c", difference: -7, t: Number.NaN, df: Number.NaN, p: Number.NaN },
    { a: "b", b: "c", difference: -4, t: Number.NaN, df: Number.NaN, p: Number.NaN },
  ]);
});

test("compareMeans matches scipy's Welch test at any scale", () => {
  const [{ a, b, t, df, p }] = readReferenceAnswers("clusters").ttests.welch;
  for (const scale of [1, 1e300, 1e-300]) {
    const [result] = compareMeans(
      [...a, ...b].map((value) => value * scale),
      [...a.map(() => 0), ...b.map(() => 1)],
    );
    expect([result.t / t, result.df / df, result.p / p]).toEqual([1, 1, 1].map(() => expect.closeTo(1, 9)));
  }
});

test("compareMeans gives p = 0 for two different constant groups, and rejects several columns", () => {
  expect(compareMeans([1, 1, 2, 2], [0, 0, 1, 1])).toMatchObject([{ t: Number.NEGATIVE_INFINITY, p: 0 }]);
  expect(() =>
    compareMeans(
      [
        [1, 2],
        [3, 4],
      ],
      [0, 1],
    ),
  ).toThrow(matchError("TOO_MANY_COLUMNS"));
});
