import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { breaks, cluster } from "../../../src/index.ts";
import { computeWithinSS, solveByBruteForce, solveByDynamicProgram } from "../../support/best-partition.ts";
import { matchError } from "../../support/codes.ts";
import {
  createColumn,
  createSamplers,
  SHAPES,
  shuffleValues,
  THREE_GROUPS,
  THREE_GROUPS_LABELS,
} from "../../support/data.ts";
import { readReferenceAnswers, readReferenceColumns } from "../../support/reference.ts";

const fitKMeans = (values, k, options) => cluster(values, { method: "kmeans", k, ...options });
const fitLabels = (values, k, options) => [...fitKMeans(values, k, options).labels];

const HARD_SHAPES = {
  ...SHAPES,
  ties: ({ uniform }) => Math.floor(6 * uniform()),
  clusters: ({ uniform, normal }) => 1000 ** Math.floor(4 * uniform()) + normal(),
  narrowClusters: ({ uniform, normal }) => Math.floor(3 * uniform()) + 1e-12 * normal(),
  cauchy: ({ normal }) => normal() / normal(),
  wideLognormal: ({ normal }) => Math.exp(12 * normal()),
  mostlyZero: ({ uniform, normal }) => (uniform() < 0.8 ? 0 : Math.exp(normal())),
  halfSentinels: ({ uniform }) => (uniform() < 0.5 ? -999 : uniform()),
};

const createColumnArbitrary = (min, max) =>
  fc
    .record({
      shape: fc.constantFrom(...Object.keys(HARD_SHAPES)),
      n: fc.integer({ min, max }),
      seed: fc.integer({ min: 1, max: 1e5 }),
      offset: fc.constantFrom(0, 0, 1e12),
      sentinels: fc.subarray([-3.4e38, -999999999, 1e20, 3.4e38], { maxLength: 2 }),
      isWeighted: fc.boolean(),
    })
    .map(({ shape, n, seed, offset, sentinels, isWeighted }) => {
      const source = createSamplers(seed);
      const values = [...Array.from({ length: n }, () => HARD_SHAPES[shape](source) + offset), ...sentinels];
      return {
        values,
        weights: isWeighted ? values.map(() => 1 + Math.floor(50 * source.uniform() ** 3) / 2) : undefined,
      };
    });

function expectOptimal(solve, { values, weights }, k, minSize) {
  const fit = fitKMeans(values, k, { weights, minSize });
  expect(computeWithinSS(values, fit.labels, weights)).toBeLessThanOrEqual(
    solve(values, fit.k, { weights, minSize }) * (1 + 1e-9),
  );
  expect(Math.min(...(fit.weights ?? fit.sizes))).toBeGreaterThanOrEqual(minSize ?? 1);
  if (fit.k < k) expect(solve(values, fit.k + 1, { weights, minSize })).toBe(Number.POSITIVE_INFINITY);
}

const RUNS = Number(process.env.RUNS ?? 1);
const checkProperty = (numRuns, ...rest) =>
  fc.assert(fc.property(...rest), { seed: RUNS, numRuns: numRuns * RUNS, endOnFailure: true });
const kArbitrary = fc.integer({ min: 1, max: 7 });

describe("kmeans minimizes the sum of squares", () => {
  test("against brute force", async () => {
    await checkProperty(100, createColumnArbitrary(1, 10), kArbitrary, (data, k) =>
      expectOptimal(solveByBruteForce, data, k),
    );
  });

  test("against a sorted dynamic program, where it prunes", async () => {
    await checkProperty(15, createColumnArbitrary(300, 1200), fc.integer({ min: 2, max: 12 }), (data, k) =>
      expectOptimal(solveByDynamicProgram, data, k),
    );
  });

  test("with minSize", async () => {
    await checkProperty(
      50,
      createColumnArbitrary(4, 10),
      kArbitrary,
      fc.integer({ min: 2, max: 4 }),
      (data, k, minSize) => expectOptimal(solveByBruteForce, data, k, minSize),
    );
    await checkProperty(
      10,
      createColumnArbitrary(300, 1000),
      kArbitrary,
      fc.constantFrom(2, 20, 100, 150),
      (data, k, minSize) => expectOptimal(solveByDynamicProgram, data, k, minSize),
    );
  });

  test("at any scale", async () => {
    await checkProperty(
      15,
      createColumnArbitrary(5, 800),
      kArbitrary,
      fc.constantFrom(2 ** -500, 2 ** 500, 2 ** -800, 2 ** 800),
      ({ values, weights }, k, scale) => {
        expect(
          fitLabels(
            values.map((value) => value * scale),
            k,
            { weights },
          ),
        ).toEqual(fitLabels(values, k, { weights }));
      },
    );
  });
});

test("cuts at the midpoints of adjacent centers", () => {
  expect(fitKMeans(THREE_GROUPS, 3)).toMatchObject({
    cuts: [6.5, 20.75],
    centers: [2, 11, 30.5],
    sizes: [3, 3, 2],
  });
  expect(breaks(THREE_GROUPS, { k: 3 })).toEqual([6.5, 20.75]);
  expect(breaks(THREE_GROUPS)).toHaveLength(4);
});

test.each([
  ["ties stay together", [4, 4, 4, 9, 9], 3, [0, 0, 0, 1, 1]],
  ["fewer values than k", [6, 15], 4, [0, 1]],
  ["missing values", [4, Number.NaN, 5, null, 20, 22], 2, [0, -1, 0, -1, 1, 1]],
  ["a large offset", THREE_GROUPS.map((value) => value + 1.7e12), 3, THREE_GROUPS_LABELS],
  ["where heuristics fail", [5, 40, 41, 43, 200], 3, [0, 1, 1, 1, 2]],
  ["numbering", [90, 1, 2, 91], 2, [1, 0, 0, 1]],
  ["adjacent doubles", [1, 1 + 2 ** -52, 1 + 2 ** -51], 3, [0, 1, 2]],
  ["subnormals", THREE_GROUPS.map((value) => value * Number.MIN_VALUE), 3, THREE_GROUPS_LABELS],
])("%s", (_name, values, k, labels) => {
  expect(fitLabels(values, k)).toEqual(labels);
});

test.each([999999999, 3.4e38, 1e200, Number.MAX_VALUE])("isolates sentinel values of ±%d", (sentinel) => {
  for (const values of [THREE_GROUPS, createColumn("normal", 5000)]) {
    const alone = fitKMeans(values, 3);
    const fit = fitKMeans([-sentinel, ...values, sentinel], 5);
    expect(fit.sizes).toEqual([1, ...alone.sizes, 1]);
    expect(fit.withinSS / alone.withinSS).toBeCloseTo(1, 9);
    expect(fitKMeans([-sentinel, ...values], 4).sizes).toEqual([1, ...alone.sizes]);
  }
});

test("is exact on large inputs", () => {
  expect(fitKMeans(shuffleValues(new Array(1000).fill(THREE_GROUPS).flat()), 3).sizes).toEqual([
    3000, 3000, 2000,
  ]);
  expect(
    fitKMeans(
      Array.from({ length: 100_000 }, (_, index) => index + 1),
      5,
    ).sizes,
  ).toEqual(new Array(5).fill(20_000));
});

test("satisfies minSize, or reduces k", () => {
  expect(fitLabels([1, 2, 3, 4, 5, 6, 7, 8, 9, 1000], 3, { minSize: 2 })).toEqual([
    0, 0, 0, 0, 1, 1, 1, 1, 2, 2,
  ]);
  expect(fitKMeans(THREE_GROUPS, 3, { minSize: 4 })).toMatchObject({
    sizes: [4, 4],
    diagnostics: [{ code: "K_REDUCED" }],
  });
  expect(() => fitKMeans(THREE_GROUPS, 3, { minSize: 9 })).toThrow(matchError("INVALID_OPTION", "minSize"));
});

describe("against Ckmeans.1d.dp", () => {
  test.each(Object.entries(readReferenceAnswers("breaks").datasets))("%s", (_name, dataset) => {
    const data = readReferenceColumns(dataset);
    for (const [answers, weights] of [
      [dataset.ckmeans],
      [dataset.ckmeansWeighted ?? {}, data[dataset.weightColumn]],
    ]) {
      for (const [k, answer] of Object.entries(answers)) {
        const fit = fitKMeans(data[dataset.column], Number(k), { weights });
        expect(fit.sizes).toEqual(answer.sizes);
        expect(fit.ranges).toEqual(answer.lower.map((lower, index) => [lower, answer.upper[index]]));
        expect(fit.withinSS / answer.totWithinssExact).toBeCloseTo(1, 10);
      }
    }
  });
});

// `breaks` always runs the dynamic program, and `cluster` runs the Lagrangian relaxation at these sizes.
test.each(Object.keys(HARD_SHAPES))(
  "the Lagrangian relaxation is as good as the dynamic program on %s values",
  (shape) => {
    const source = createSamplers(1);
    const values = Array.from({ length: 2000 }, () => HARD_SHAPES[shape](source));
    for (const [k, sentinels] of [
      [50, []],
      [120, [-3.4e38, 1e20]],
    ]) {
      const data = [...values, ...sentinels];
      const fit = fitKMeans(data, k);
      const reference = cluster(data, { cuts: breaks(data, { k }) });
      expect(fit.k).toBe(reference.k);
      expect(computeWithinSS(data, fit.labels)).toBeLessThanOrEqual(
        computeWithinSS(data, reference.labels) * (1 + 1e-9),
      );
      if (["uniform", "normal", "lognormal", "pareto"].includes(shape))
        expect(fit.sizes).toEqual(reference.sizes);
    }
  },
);

test.each([1500, 1000, 999])(
  "divides %i equally spaced values into classes whose sizes differ by at most 1",
  (n) => {
    const { sizes } = fitKMeans(
      Array.from({ length: n }, (_, index) => index),
      700,
    );
    expect([sizes.length, Math.min(...sizes), Math.max(...sizes)]).toEqual([
      700,
      Math.floor(n / 700),
      Math.ceil(n / 700),
    ]);
  },
);
