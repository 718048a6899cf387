// For any doubles, a one-column method returns a consistent result, or rejects input outside its domain.

import * as fc from "fast-check";
import { expect, test } from "vitest";
import { breaks, cluster, legend, parseModel, predict, probabilities } from "../../../src/index.ts";
import { BREAK_METHODS } from "../../../src/methods/breaks-registry.ts";
import { METHODS } from "../../../src/methods/registry.ts";
import { matchError } from "../../support/codes.ts";
import { CUT_METHODS } from "../../support/cut-methods.ts";
import { shuffleValues } from "../../support/data.ts";

const EDGE_VALUES = [
  0,
  -0,
  1,
  1 + 2 ** -52,
  -1,
  Number.MIN_VALUE,
  Number.MAX_VALUE,
  -Number.MAX_VALUE,
  1e12,
  1e12 + 1,
  -9999,
  Number.NaN,
];
const MIN_ALLOWED_VALUES = {
  exponential: 0,
  lognormal: Number.MIN_VALUE,
  gamma: Number.MIN_VALUE,
  weibull: Number.MIN_VALUE,
  geometric: Number.MIN_VALUE,
};
const anyValue = fc.oneof(fc.double(), fc.constantFrom(...EDGE_VALUES), fc.integer({ min: 1, max: 9 }));
const cases = fc.record({
  distinct: fc.array(anyValue, { minLength: 1, maxLength: 12 }),
  isPositive: fc.boolean(),
  copies: fc.constantFrom(1, 1, 70),
  weighting: fc.constantFrom(undefined, [0, 1, 2], [1e-9, 1e9], [0.1]),
  k: fc.integer({ min: 1, max: 8 }),
  extraOptions: fc.record(
    {
      closed: fc.constantFrom("left", "right"),
      round: fc.boolean(),
      trim: fc.constant(0.1),
      center: fc.constantFrom(0, 3),
    },
    { requiredKeys: [] },
  ),
});
const RUNS = Number(process.env.RUNS ?? 1);

/** The error that the documentation specifies for this input, if any. */
function getExpectedErrorCode(values, { method, weights, trim = 0 }) {
  const rows = values
    .map((value, row) => [value, weights?.[row] ?? 1])
    .filter(([value, weight]) => Number.isFinite(value) && weight > 0);
  if (rows.length === 0) return "NO_VALID_ROWS";
  const minAllowed = MIN_ALLOWED_VALUES[method];
  if (minAllowed === undefined) return undefined;
  const { min, max } = cluster(values, { method: "uniform", k: 1, weights, trim }).parameters ?? {};
  return min < max && min < minAllowed ? "OUTSIDE_SUPPORT" : undefined;
}

test.each(CUT_METHODS)("%s is consistent on extreme doubles", async (method) => {
  const property = fc.property(cases, ({ distinct, isPositive, copies, weighting, k, extraOptions }) => {
    const values = shuffleValues(
      new Array(copies).fill(isPositive ? distinct.map(Math.abs) : distinct).flat(),
    );
    const weights = weighting && values.map((_, row) => weighting[row % weighting.length]);
    const own = Object.entries(extraOptions).filter(([name]) => name in METHODS[method].univariate.options);
    const options = { method, k, weights, ...Object.fromEntries(own) };
    const expectedCode = getExpectedErrorCode(values, options);
    if (expectedCode) {
      expect(() => cluster(values, options)).toThrow(matchError(expectedCode));
      return;
    }
    const fit = cluster(values, options);
    const model = parseModel(JSON.stringify(fit.model));
    expect(predict(model, values)).toEqual(fit.labels);
    expect(fit.sizes).toEqual(
      fit.sizes.map((_, label) => fit.labels.filter((other) => other === label).length),
    );
    expect(fit.explained).toBeGreaterThanOrEqual(0);
    expect(
      fit.centers.filter((_, label) => (fit.weights ?? fit.sizes)[label] > 0).every(Number.isFinite),
    ).toBe(true);
    expect(probabilities(model, values).filter(Number.isNaN)).toHaveLength(fit.missing * fit.k);
    expect(new Set(legend(fit).map(({ label }) => label)).size).toBe(fit.k);
    if (method in BREAK_METHODS) expect(breaks(values, options)).toEqual(fit.cuts);
  });
  await fc.assert(property, { seed: RUNS, numRuns: 20 * RUNS });
});

test("a rounded cut near the largest double stays finite", () => {
  const values = [2, 1, 3, -Number.MAX_VALUE, -Number.MAX_VALUE];
  const cuts = breaks(values, { method: "quantile", k: 8, round: true, center: 0 });
  expect(cuts.filter((cut) => !Number.isFinite(cut))).toEqual([]);
});

test("extreme sentinel values do not shift a cut across the values between them", () => {
  const max = Number.MAX_VALUE;
  const ordinary = Array.from({ length: 100_000 }, (_, row) => row - 50_000);
  expect(breaks([-3.4e38, ...ordinary, 3.4e38], { method: "uniform", k: 2 })).toEqual([0]);
  expect(breaks([-3.4e38, -2, -1, 3, 8], { method: "uniform", k: 2, center: 0 })).toEqual([0]);
  const ends = new Array(70).fill([-max, max]).flat();
  expect(breaks(ends, { method: "normal", k: 2, center: 3, closed: "right" })).toEqual([3]);
});
