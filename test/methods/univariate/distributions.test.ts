import { describe, expect, test } from "vitest";
import { breaks, cluster, predict, probabilities } from "../../../src/index.ts";
import { computeGammaQuantile } from "../../../src/math/gamma.ts";
import { matchError } from "../../support/codes.ts";
import { createColumn, THREE_GROUPS } from "../../support/data.ts";
import { readReferenceAnswers, readReferenceColumns } from "../../support/reference.ts";

describe("against scipy", () => {
  test.each(Object.entries(readReferenceAnswers("breaks").datasets))("%s", (name, dataset) => {
    const values = readReferenceColumns(dataset)[dataset.column];
    const tolerance = dataset.distributions.normal.params.sd * (name === "earthquake_times" ? 1e-6 : 1e-9);
    for (const method of ["normal", "lognormal", "exponential", "gamma", "laplace", "weibull", "logistic"]) {
      const answer = dataset.distributions[method];
      if (!answer) expect(() => cluster(values, { method, k: 3 })).toThrow(matchError("OUTSIDE_SUPPORT"));
      for (const [k, expected] of Object.entries(answer?.cuts ?? {})) {
        const { cuts } = cluster(values, { method, k: Number(k) });
        expect(Math.max(...expected.map((cut, index) => Math.abs(cut - cuts[index])))).toBeLessThan(
          tolerance,
        );
      }
    }
  });
});

test("gamma quantiles match scipy on both sides of the switch to a series", () => {
  const answers = [
    [0.05, 0.1, 5.844632057286505e-21],
    [399, 0.01, 354.00665775997635],
    [401, 0.01, 355.8903292119023],
    [1000, 0.7, 1016.3382513786677],
    [1000000.0, 0.999, 1003093.0823698544],
  ];
  for (const [shape, p, expected] of answers)
    expect(computeGammaQuantile(p, shape) / expected).toBeCloseTo(1, 8);
});

test("a value equal to a cut is in the upper class despite rounding error", () => {
  expect([...cluster([0, 0.3, 1], { method: "uniform", k: 10 }).labels]).toEqual([0, 3, 9]);
  const steps = Array.from({ length: 11 }, (_, index) => index);
  for (const [scale, shift] of [
    [0.1, 0],
    [0.07, 1.1],
    [1e-150, 0],
    [1 / 3, -2],
  ]) {
    const values = steps.map((step) => step * scale + shift);
    expect([...cluster(values, { method: "uniform", k: 10 }).labels]).toEqual([...steps.slice(0, 10), 9]);
    expect([...cluster(values, { method: "uniform", k: 10, closed: "right" }).labels]).toEqual([
      0,
      ...steps.slice(0, 10),
    ]);
    expect(cluster(values, { method: "normal", k: 2 }).sizes).toEqual([5, 6]);
    expect(breaks(values, { method: "uniform", k: 10 })).toEqual(
      cluster(values, { method: "uniform", k: 10 }).cuts,
    );
  }
  expect(breaks([1, 10, 100, 1000], { method: "geometric", k: 3 })).toEqual([10, 100]);
});

test("uniform accepts a long plain array and the full range of doubles", () => {
  expect(
    breaks(
      Array.from({ length: 500_000 }, (_, index) => index),
      { method: "uniform", k: 2 },
    ),
  ).toEqual([249999.5]);
  expect(cluster([-Number.MAX_VALUE, 1, Number.MAX_VALUE], { method: "uniform", k: 3 }).sizes).toEqual([
    1, 1, 1,
  ]);
});

test("normal is precise where the first value is a far outlier", () => {
  const values = createColumn("normal", 200_000).map((value) => 1e12 + Math.round(value));
  const { parameters } = cluster([0, ...values], { method: "normal", k: 3, trim: 1e-5 });
  expect(parameters.sd).toBeCloseTo(10, 1);
});

test.each(["lognormal", "geometric", "gamma", "weibull"])(
  "%s reports the count of values outside its support",
  (method) => {
    expect(() => cluster([0, 1, 10, 100, 1000], { method, k: 3 })).toThrow(
      matchError("OUTSIDE_SUPPORT", "1 value <= 0"),
    );
    expect(() => cluster([0, -1, 10], { method, k: 3 })).toThrow(
      matchError("OUTSIDE_SUPPORT", "2 values <= 0"),
    );
  },
);

test("trim excludes the tails from the fit, but labels them", () => {
  const values = [-500, ...Array.from({ length: 18 }, (_, index) => index + 1), 9000];
  for (const method of [
    "uniform",
    "normal",
    "lognormal",
    "exponential",
    "gamma",
    "laplace",
    "weibull",
    "logistic",
    "distribution",
    "geometric",
    "stddev",
    "pretty",
  ]) {
    const fit = cluster(values, { method, k: 3, trim: 0.05 });
    expect(fit.cuts).toEqual(
      cluster(values.slice(1, -1), { method, k: 3 }).cuts.map((cut) => expect.closeTo(cut, 10)),
    );
    expect([fit.labels[0], fit.labels[19]]).toEqual([0, fit.k - 1]);
    expect(predict(fit.model, values)).toEqual(fit.labels);
  }
});

test("cuts a caller's distribution", () => {
  const fit = cluster(THREE_GROUPS, { method: { quantile: (p) => 40 * p * p }, k: 4 });
  expect(fit).toMatchObject({ method: "custom", cuts: [2.5, 10, 22.5], sizes: [2, 1, 3, 2] });
  expect(() => cluster(THREE_GROUPS, { method: { quantile: (p) => -p }, k: 3 })).toThrow(
    matchError("INVALID_OPTION"),
  );
});

describe("probabilities are the posterior under the family fitted to each class", () => {
  const values = [1, 2, 4, 40, 80];
  const matchPosterior = (low, high) =>
    [low / (low + high), high / (low + high)].map((probability) => expect.closeTo(probability, 10));
  const computeNormalDensity = (x, mean, sd) => Math.exp(-(((x - mean) / sd) ** 2) / 2) / sd;
  const getProbabilities = (method, x) => [...probabilities(cluster(values, { method, k: 2 }).model, [x])];

  test("uniform", () =>
    expect([getProbabilities("uniform", 40), getProbabilities("uniform", 41)]).toEqual([
      [1, 0],
      [0, 1],
    ]));
  test("normal", () =>
    expect(getProbabilities("normal", 6)).toEqual(
      matchPosterior(
        3 * computeNormalDensity(6, 7 / 3, Math.sqrt(7 / 3)),
        2 * computeNormalDensity(6, 60, Math.sqrt(800)),
      ),
    ));
  test("lognormal", () => {
    // The logs' variance is log(1 + variance / mean²), and their mean lies half of that below log(mean).
    const computeDensity = (mean, variance) =>
      computeNormalDensity(Math.log(12), Math.log(mean) - variance / 2, Math.sqrt(variance));
    expect(getProbabilities("lognormal", 12)).toEqual(
      matchPosterior(3 * computeDensity(7 / 3, Math.log(10 / 7)), 2 * computeDensity(60, Math.log(11 / 9))),
    );
  });
  test("gamma", () => {
    // scipy's densities at 12, for shapes 7/3 and 4.5 with the classes' means.
    const [low, high] = [0.0001417732561409019, 0.0018130123395353071];
    expect(getProbabilities("gamma", 12)).toEqual(matchPosterior(3 * low, 2 * high));
  });
  test("exponential", () =>
    expect(getProbabilities("exponential", 9)).toEqual(
      matchPosterior((9 / 7) * Math.exp(-27 / 7), (2 / 60) * Math.exp(-9 / 60)),
    ));
  test("kmeans", () => {
    const sd = Math.sqrt((14 / 3 + 800) / 5);
    expect(getProbabilities("kmeans", 25)).toEqual(
      matchPosterior(computeNormalDensity(25, 7 / 3, sd), computeNormalDensity(25, 60, sd)),
    );
  });
});
