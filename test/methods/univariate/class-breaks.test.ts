import { quantileSorted } from "d3-array";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { breaks, cluster, predict } from "../../../src/index.ts";
import { CUT_METHODS } from "../../support/cut-methods.ts";
import { createColumn, createSamplers, SHAPES, shuffleValues, THREE_GROUPS } from "../../support/data.ts";
import { readReferenceAnswers, readReferenceColumns } from "../../support/reference.ts";

const toCloseMatchers = (values) =>
  values.map((value) => expect.closeTo(value, 9 - Math.log10(Math.abs(value) + 1)));

describe("against classInt", () => {
  test.each(Object.entries(readReferenceAnswers("breaks").datasets))("%s", (_name, dataset) => {
    const values = readReferenceColumns(dataset)[dataset.column];
    const { classInt } = dataset;
    const getInnerBreaks = (ends) => ends.slice(1, -1);
    for (const k of [2, 3, 5, 7, 9]) {
      for (const [method, style] of [
        ["uniform", "equal"],
        ["pretty", "pretty"],
        ["stddev", "sd"],
      ]) {
        expect(breaks(values, { method, k })).toEqual(toCloseMatchers(getInnerBreaks(classInt[style][k])));
      }
      // On ties, classInt leaves classes empty, and cuts at every gap that equals a chosen one.
      const ends = classInt.quantile[k];
      const isFilled = getInnerBreaks(ends).every((cut, index) =>
        values.some((value) => value >= ends[index] && value < cut),
      );
      if (isFilled)
        expect(breaks(values, { method: "quantile", k })).toEqual(toCloseMatchers(getInnerBreaks(ends)));
      else expect(cluster(values, { method: "quantile", k }).sizes.filter(Boolean)).toHaveLength(k);
      const getGapWidth = (cut) =>
        values.reduce((a, b) => (b > cut && b < a ? b : a), dataset.max) -
        values.reduce((a, b) => (b < cut && b > a ? b : a), dataset.min);
      const getSortedWidths = (cuts) => cuts.map(getGapWidth).sort((a, b) => b - a);
      expect(getSortedWidths(breaks(values, { method: "gaps", k }))).toEqual(
        toCloseMatchers(getSortedWidths(getInnerBreaks(classInt.maximum[k])).slice(0, k - 1)),
      );
    }
    expect(breaks(values, { method: "headtail" })).toEqual(
      toCloseMatchers(getInnerBreaks(classInt.headtails)),
    );
    expect(breaks(values, { method: "box" })).toEqual(
      toCloseMatchers([...new Set(getInnerBreaks(classInt.box))]),
    );
  });
});

describe("quantile", () => {
  test.each(["uniform", "lognormal", "pareto", "integer"])("matches a sort of 50,000 %s values", (shape) => {
    const values = createColumn(shape, 50_000);
    const probabilities = [0.01, 0.1, 1 / 3, 0.5, 0.99];
    expect(breaks(values, { method: "quantile", probabilities })).toEqual(
      toCloseMatchers(probabilities.map((p) => quantileSorted(values.toSorted(), p))),
    );
  });

  test("assigns a dominant tied value one class, and divides the other rows equally", () => {
    expect(cluster([0, 0, 0, 0, 0, 0, 0, 3, 8, 20], { method: "quantile", k: 3 })).toMatchObject({
      sizes: [7, 1, 2],
      cuts: [1.5, 5.5],
    });
    const rest = createColumn("lognormal", 3000);
    expect(cluster([...new Array(7000).fill(0), ...rest], { method: "quantile", k: 4 }).sizes).toEqual([
      7000, 1000, 1000, 1000,
    ]);
    expect(cluster([...rest, ...new Array(7000).fill(1e3)], { method: "quantile", k: 4 }).sizes).toEqual([
      1000, 1000, 1000, 7000,
    ]);
  });

  test("fills k classes wherever there are k distinct values", async () => {
    const counts = fc.array(fc.oneof(fc.constant(1), fc.integer({ min: 1, max: 400 })), {
      minLength: 2,
      maxLength: 40,
    });
    const property = fc.property(
      counts,
      fc.integer({ min: 2, max: 12 }),
      fc.constantFrom("left", "right"),
      fc.boolean(),
      (weights, k, closed, isList) => {
        const values = weights.map((_, index) => 1.5 ** index);
        const probabilities = isList
          ? Array.from({ length: k - 1 }, (_, index) => ((index + 1) / k) ** 2)
          : undefined;
        const options = { method: "quantile", k, closed, probabilities };
        const fit = cluster(
          values.flatMap((value, index) => new Array(weights[index]).fill(value)),
          options,
        );
        expect(fit.sizes.filter(Boolean)).toHaveLength(Math.min(k, values.length));
        expect(breaks(values, { ...options, weights })).toEqual(fit.cuts);
      },
    );
    await fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe("gaps", () => {
  test.each(Object.keys(SHAPES))("matches a sort of 20,000 %s values", (shape) => {
    const sorted = [...new Set(createColumn(shape, 20_000).sort())];
    const gaps = sorted
      .slice(1)
      .map((value, index) => ({ width: value - sorted[index], middle: (value + sorted[index]) / 2 }));
    const expected = gaps
      .sort((a, b) => b.width - a.width)
      .slice(0, 6)
      .map(({ middle }) => middle)
      .sort((a, b) => a - b);
    expect(breaks(createColumn(shape, 20_000), { method: "gaps", k: 7 })).toEqual(toCloseMatchers(expected));
  });
});

describe("headtail", () => {
  test("terminates on a constant head", () =>
    expect(breaks([1, 1, 1, 2, 2, 3, 50, 50], { method: "headtail" })).toEqual([13.75]));
  test("treats k as an upper bound", () =>
    expect(breaks(createColumn("pareto", 1000), { method: "headtail", k: 3 })).toHaveLength(2));
  test("reports that it returns fewer classes than k", () => {
    const values = [1, 1, 1, 2, 2, 3, 50, 50];
    expect(cluster(values, { method: "headtail", k: 5 })).toMatchObject({
      k: 2,
      diagnostics: [{ code: "K_REDUCED" }],
    });
    expect(cluster(values, { method: "headtail" })).toMatchObject({ k: 2, diagnostics: [] });
  });
  test("reports a left tail", () => {
    const fit = cluster([1, 60, 95, 97, 98, 99, 100], { method: "headtail" });
    expect(fit).toMatchObject({
      cuts: toCloseMatchers([550 / 7]),
      diagnostics: [{ code: "NO_RIGHT_TAIL" }],
    });
  });
});

describe("round", () => {
  const countDigits = (cuts) => cuts.map((cut) => cut.toExponential().replace(/e.*|\D/g, "")).join("").length;

  test("picks the roundest number in each gap", () => {
    const fit = cluster([1.001, 1.004, 5.001, 5.004, 9.001, 9.004], { method: "kmeans", k: 3, round: true });
    expect(fit).toMatchObject({ cuts: [5, 7], sizes: [2, 2, 2] });
    expect(breaks(THREE_GROUPS, { k: 3, round: true })).toEqual([10, 20]);
    expect(breaks(THREE_GROUPS, { k: 3, round: true, closed: "right" })).toEqual([5, 20]);
    expect(breaks([-3, -2.5, 7, 8], { k: 2, round: true })).toEqual([0]);
  });

  test.each(CUT_METHODS)("changes no label with method %s", (method) => {
    for (const closed of ["left", "right"]) {
      for (const values of [
        THREE_GROUPS,
        createColumn("pareto", 300),
        createColumn("normal", 300).map((value) => value * 1e-9),
      ]) {
        const plain = cluster(values, { method, k: 6, closed });
        const rounded = cluster(values, { method, k: 6, closed, round: true });
        expect(predict(rounded.model, values)).toEqual(plain.labels);
        expect(countDigits(rounded.cuts)).toBeLessThanOrEqual(countDigits(plain.cuts));
      }
    }
  });
});

test.each(CUT_METHODS)("a right-closed class of %s holds its upper cut", (method) => {
  const values = shuffleValues([1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 13]);
  const { cuts, labels } = cluster(values, { method, k: 4, closed: "right" });
  expect([...labels]).toEqual(values.map((value) => cuts.filter((cut) => cut < value).length));
});

describe("center", () => {
  test("mirrors equal intervals", () =>
    expect(breaks([-2, -1, 3, 8], { method: "uniform", k: 4, center: 0 })).toEqual([-4, 0, 4]));

  test("partitions the distances from the center for kmeans and quantile", () => {
    const values = [-31, 30, -12, 11, 10, -3, 2, 1];
    expect(breaks(values, { k: 6, center: 0 })).toEqual([-20.75, -6.5, 0, 6.5, 20.75]);
    expect(breaks(values, { k: 5, center: 0 })).toEqual([-20.75, -6.5, 6.5, 20.75]);
    expect(breaks([-1, 2, -3, 4], { method: "quantile", k: 3, center: 0 })).toEqual([-2, 2]);
  });

  test.each(["uniform", "normal", "laplace", "stddev", "pretty", "quantile", "kmeans"])(
    "is symmetric under %s, rounded or not",
    (method) => {
      const { normal } = createSamplers(1);
      const values = Array.from({ length: 500 }, () => 103 + 9 * normal());
      for (const k of [4, 5]) {
        const plain = cluster(values, { method, k, center: 100 });
        const rounded = cluster(values, { method, k, center: 100, round: true });
        for (const { cuts } of [plain, rounded])
          expect(cuts.map((cut) => 200 - cut).reverse()).toEqual(toCloseMatchers(cuts));
        expect(predict(rounded.model, values)).toEqual(plain.labels);
      }
    },
  );
});

test("manual cuts are kept for any data", () => {
  const fit = cluster([1, 2, 25], { cuts: [10, 20] });
  expect(fit).toMatchObject({
    method: "manual",
    k: 3,
    sizes: [2, 0, 1],
    diagnostics: [{ code: "EMPTY_CLASSES" }],
  });
  expect([...predict(fit.model, [1, 2, 25])]).toEqual([0, 0, 2]);
  expect([...cluster([15, 15], { cuts: [10, 20] }).labels]).toEqual([1, 1]);
});
