import { describe, expect, test } from "vitest";
import { findNearestPoints } from "../../src/evaluation/hyperplane/nearest-points.ts";
import { separability } from "../../src/evaluation/separability.ts";
import { matchError } from "../support/codes.ts";
import { createSamplers } from "../support/data.ts";
import {
  hasReference,
  readExampleColumns,
  readReferenceAnswers,
  readReferenceColumns,
} from "../support/reference.ts";

const computeDot = (one, other) => one.reduce((sum, value, index) => sum + value * other[index], 0);

function separatePair(lower, upper, options) {
  const labels = [...lower.map(() => 0), ...upper.map(() => 1)];
  return separability([...lower, ...upper], labels, options).pairs[0];
}

function expectSeparated({ hyperplane: { normal, offset } }, lower, upper) {
  expect(lower.every((row) => computeDot(normal, row) < offset)).toBe(true);
  expect(upper.every((row) => computeDot(normal, row) > offset)).toBe(true);
}

/** In the plane, the widest gap lies along or across the line through some two rows. */
function computeBruteForceMargin(lower, upper) {
  const rows = [...lower, ...upper];
  const directions = rows.flatMap(([x, y]) =>
    rows.flatMap(([u, v]) => [
      [x - u, y - v],
      [y - v, u - x],
    ]),
  );
  const gaps = directions.map((direction) => {
    const projectRows = (side) => side.map((row) => computeDot(direction, row));
    return (
      (Math.min(...projectRows(upper)) - Math.max(...projectRows(lower))) / Math.hypot(...direction) || 0
    );
  });
  return Math.max(0, ...gaps);
}

/** Two groups whose faces lie `gap` apart across a random direction. */
function generateSeparatedGroups({ n, d, gap, seed }) {
  const { normal } = createSamplers(seed);
  const drawVector = () => Array.from({ length: d }, normal);
  const raw = drawVector();
  const direction = raw.map((part) => part / Math.hypot(...raw));
  const moveToHeight = (row, height) => {
    const shift = height - computeDot(row, direction);
    return row.map((value, column) => value + shift * direction[column]);
  };
  const drawSide = (sign) =>
    Array.from({ length: n }, (_, row) =>
      moveToHeight(drawVector(), sign * (gap / 2 + (row % 2) * Math.abs(normal()))),
    );
  return [drawSide(-1), drawSide(1)];
}

describe("separability", () => {
  test("separates setosa from both other species, but not versicolor from virginica", () => {
    const { species, ...columns } = readExampleColumns("iris");
    const { separable, pairs } = separability(columns, species);
    expect(separable).toBe(false);
    expect(pairs).toMatchObject([
      { a: "setosa", b: "versicolor", separable: true, margin: expect.closeTo(1.635, 3) },
      { a: "setosa", b: "virginica", separable: true, margin: expect.closeTo(3.1335, 3) },
      { a: "versicolor", b: "virginica", separable: false, margin: 0, hyperplane: null },
    ]);
  });

  test.skipIf(!hasReference)("matches scipy where the columns' scales differ widely", () => {
    const expected = { wdbc: [8.274274e-5], wine: [0.7750276, 2.6576163, 0.617649] };
    for (const [name, margins] of Object.entries(expected)) {
      const { label, ...columns } = readReferenceColumns(readReferenceAnswers("clusters").datasets[name]);
      const ratios = separability(columns, label).pairs.map(({ margin }, index) => margin / margins[index]);
      expect(ratios).toEqual(margins.map(() => expect.closeTo(1, 6)));
    }
  });

  test("agrees with brute force on a grid, where groups often touch, also as decimals and at an offset", () => {
    for (let seed = 1; seed <= 300; seed++) {
      const { uniform } = createSamplers(seed);
      const drawInteger = (max) => Math.floor(max * uniform());
      const drawSide = (shift) =>
        Array.from({ length: 1 + drawInteger(6) }, () => [shift + drawInteger(5), shift + drawInteger(5)]);
      const sides = [drawSide(0), drawSide(seed % 3)];
      const margin = computeBruteForceMargin(...sides);
      for (const [offset, divisor] of [
        [0, 1],
        [0, 10],
        [1000, 10],
        [1e12, 1],
        [0, 1e150],
        [0, 1e-150],
      ]) {
        const pair = separatePair(
          ...sides.map((rows) => rows.map((row) => row.map((x) => (x + offset) / divisor))),
        );
        expect(pair.separable).toBe(margin > 0);
        expect(pair.margin * divisor).toBeCloseTo(margin, 9);
      }
    }
  });

  test.each([2, 5, 20])(
    "distinguishes a gap of 1e-10 from contact and from an overlap of 1e-10, on %i columns",
    (d) => {
      const sides = generateSeparatedGroups({ n: 2000, d, gap: 1e-10, seed: d });
      const pair = separatePair(...sides);
      expect(pair.margin / 1e-10).toBeCloseTo(1, 3);
      expectSeparated(pair, ...sides);
      for (const gap of [0, -1e-10])
        expect(separatePair(...generateSeparatedGroups({ n: 2000, d, gap, seed: d })).separable).toBe(false);
    },
  );

  test("does not depend on the column scales", () => {
    for (let seed = 1; seed <= 30; seed++) {
      const { uniform } = createSamplers(seed);
      const scales = Array.from({ length: 8 }, () => 10 ** ((seed % 2 ? 40 : 280) * (uniform() - 0.5)));
      const createScaled = (gap) =>
        generateSeparatedGroups({ n: 150, d: 8, gap, seed }).map((rows) =>
          rows.map((row) => row.map((x, j) => x * scales[j])),
        );
      expectSeparated(separatePair(...createScaled(1e-3)), ...createScaled(1e-3));
      expect(separatePair(...createScaled(-1e-3)).separable).toBe(false);
    }
  });

  test("is unaffected by a sentinel value on the far side of a group", () => {
    const [lower, upper] = [
      [
        [0, 0],
        [1, 2],
        [2, -1],
      ],
      [
        [3, 3],
        [4, 0],
        [5, 5],
      ],
    ];
    const withSentinel = [[-3.4e38, 1], ...lower];
    expect(separatePair(withSentinel, upper).margin).toBeCloseTo(computeBruteForceMargin(lower, upper), 12);
  });

  test("on one column returns the gap and its midpoint, down to adjacent doubles", () => {
    expect(separability([9, 6, null, 1, 2, 4], ["a", "a", "a", "b", "b", -1])).toEqual({
      separable: true,
      pairs: [
        {
          a: "a",
          b: "b",
          separable: true,
          margin: 4,
          hyperplane: { normal: [-1], offset: -4 },
          logistic: null,
        },
      ],
    });
    expect(separatePair([0, 1], [1 + 2 ** -52, 2]).margin).toBe(2 ** -52);
    expect(separatePair([0, 1], [1, 2]).separable).toBe(false);
    expect(separatePair([0, 3], [1, 2]).separable).toBe(false);
  });

  test("with standardize measures in sds, but gives the hyperplane in the data's units", () => {
    const { margin, hyperplane } = separatePair([[0, 0, 5]], [[3, 400, 5]], { standardize: true });
    expect(margin).toBeCloseTo(2, 12);
    expect(hyperplane.normal[0] / hyperplane.normal[1]).toBeCloseTo(400 / 3, 9);
    expect(hyperplane.offset).toBeCloseTo(computeDot(hyperplane.normal, [1.5, 200, 5]), 12);
  });

  test("has no pairs for one group, and rejects identifiers as labels", () => {
    expect(separability([1, 2], [0, 0])).toEqual({ separable: true, pairs: [] });
    const ids = Array.from({ length: 1001 }, (_, row) => row);
    expect(() => separability(ids, ids)).toThrow(matchError("TOO_MANY_GROUPS"));
  });
});

describe("separability on many columns", () => {
  test.each([0.5, 1e-9, -0.01])("finds a planted gap of %d on 30 columns", (gap) => {
    const sides = generateSeparatedGroups({ n: 400, d: 30, gap, seed: 1 });
    const pair = separatePair(...sides);
    expect(pair.margin / Math.abs(gap)).toBeCloseTo(Number(gap > 0), gap > 0.1 ? 9 : 3);
    if (gap > 0) expectSeparated(pair, ...sides);
  });

  test("SMO on 40 columns agrees with the exact solver on their 20-dimensional span", () => {
    const { normal } = createSamplers(3);
    const sides = [0, 2].map((shift) =>
      Array.from({ length: 200 }, () => Array.from({ length: 20 }, () => shift + normal())),
    );
    const padded = sides.map((rows) => rows.map((row) => [...row, ...row.map(() => 7)]));
    const groups = padded.map((rows) =>
      rows[0].map((_, column) => Float64Array.from(rows, (row) => row[column])),
    );
    const { direction } = findNearestPoints(groups, new Array(40).fill(1));
    const { margin } = separatePair(...sides);
    expect([Math.hypot(...direction), separatePair(...padded).margin]).toEqual([
      expect.closeTo(margin, 8),
      expect.closeTo(margin, 8),
    ]);
  });
});

describe("the logistic boundary", () => {
  const { species, ...columns } = readExampleColumns("iris");

  test("matches scikit-learn on versicolor and virginica, at any column scales", () => {
    // LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    const [coefficients, intercept] = [[-2.46522, -6.680887, 9.429385, 18.286137], -42.637804];
    for (const scales of [
      [1, 1, 1, 1],
      [1e-9, 1, 1e6, 3],
    ]) {
      const scaled = Object.fromEntries(
        Object.entries(columns).map(([name, values], j) => [name, values.map((value) => value * scales[j])]),
      );
      const { hyperplane, misclassificationRate } = separability(scaled, species).pairs[2].logistic;
      expect(misclassificationRate).toBe(0.02);
      expect(hyperplane.normal.map((component, j) => (component * scales[j]) / hyperplane.offset)).toEqual(
        coefficients.map((coefficient) => expect.closeTo(-coefficient / intercept, 5)),
      );
    }
  });

  test("is unaffected by a duplicate and a constant column", () => {
    const extended = { ...columns, copy: columns.petal_width, constant: species.map(() => 3) };
    expect(separability(extended, species).pairs[2].logistic.misclassificationRate).toBe(0.02);
  });

  test("approaches the Bayes boundary on 40,000 rows", () => {
    const { normal } = createSamplers(1);
    const sides = [0, 2].map((shift) =>
      Array.from({ length: 20_000 }, () => [1e9 + shift + normal(), normal()]),
    );
    const { hyperplane, misclassificationRate } = separatePair(...sides).logistic;
    expect(misclassificationRate).toBeCloseTo(0.1587, 2);
    expect(hyperplane.offset / hyperplane.normal[0] - 1e9).toBeCloseTo(1, 1);
  });

  test("is finite for groups that touch, and has no hyperplane for identical groups", () => {
    const { hyperplane, misclassificationRate } = separatePair([0, 1], [1, 2]).logistic;
    expect([hyperplane, misclassificationRate]).toEqual([
      { normal: [1], offset: expect.closeTo(1, 6) },
      0.25,
    ]);
    expect(separatePair([0, 1], [0, 1]).logistic).toEqual({ hyperplane: null, misclassificationRate: 0.5 });
  });
});
