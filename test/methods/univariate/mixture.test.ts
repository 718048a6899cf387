import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cluster, evaluate, parseModel, probabilities } from "../../../src/index.ts";
import { sumBy } from "../../../src/math/arrays.ts";
import { matchError } from "../../support/codes.ts";
import { createColumn, createSamplers, THREE_GROUPS, THREE_GROUPS_LABELS } from "../../support/data.ts";
import {
  computeLogLikelihood,
  createLognormalSampler,
  createNormalSampler,
  DATASETS,
  drawLabeledValues,
} from "../../support/mixtures.ts";
import { readExampleColumns } from "../../support/reference.ts";

const FAMILIES = ["normal", "lognormal", "uniform"];
const fitMixture = (values, options) => cluster(values, { method: "mixture", ...options });

describe("EM", () => {
  // From scikit-learn 1.9.1: GaussianMixture(k, tol=1e-10, reg_covar=0, max_iter=5000, n_init=2, random_state=0),
  // with covariance_type "tied" and "full". For lognormals it was given the logs, and their sum was subtracted.
  test.each([
    ["iris", "petal_length", 2, "normal", -248.2364, -200.5788],
    ["penguins", "flipper_length_mm", 2, "normal", -1343.6185, -1343.1618],
    ["penguins", "bill_length_mm", 2, "normal", -1045.8198, -1043.5584],
    ["penguins", "body_mass_g", 2, "lognormal", -2743.583, -2743.4032],
    ["county_unemployment", "rate", 3, "normal", 6303.1584, 6322.517],
  ])("reaches scikit-learn's likelihood on %s, %s", (file, name, k, family, tied, free) => {
    const values = readExampleColumns(file)[name];
    expect(fitMixture(values, { k, family, variances: "tied" }).logLikelihood).toBeCloseTo(tied, 2);
    expect(fitMixture(values, { k, family, variances: "free" }).logLikelihood).toBeCloseTo(free, 2);
  });

  test.each([
    ["unequal spreads", "normal", [10, 22, 60], [1.5, 4, 12]],
    ["unequal sizes", "normal", [20, 44, 68], [5, 5, 5]],
    ["lognormals", "lognormal", [1, 2.5, 4], [0.35, 0.35, 0.35]],
  ])("recovers %s from bins, and reports the likelihood of the values", (kind, family, locations, scales) => {
    const { values } = drawLabeledValues(DATASETS[kind], 1, 200);
    const { model, logLikelihood, bic, candidates } = fitMixture(values, { k: 3, family });
    model.densities.forEach(({ location, scale, weight }, j) => {
      expect(Math.abs(location - locations[j])).toBeLessThan(0.05 * scales[j]);
      expect(scale / scales[j]).toBeCloseTo(1, 1);
      expect(weight).toBeCloseTo(DATASETS[kind][j][0] / 600, 2);
    });
    expect(logLikelihood).toBeCloseTo(computeLogLikelihood(model.densities, values), 1);
    const isTied = scales[0] === scales[1];
    expect(candidates[0].name).toBe(`${family} mixture, ${isTied ? "tied" : "free"} variances`);
    expect(bic).toBeCloseTo(-2 * logLikelihood + (isTied ? 6 : 8) * Math.log(values.length), 5);
  });

  test.each([
    ["unequal spreads", "normal"],
    ["lognormals", "lognormal"],
  ])("cuts %s where adjacent components are equally probable", (kind, family) => {
    const { model, cuts } = fitMixture(drawLabeledValues(DATASETS[kind]).values, { k: 3, family });
    const posteriors = probabilities(model, cuts);
    expect(posteriors[0]).toBeCloseTo(posteriors[1], 6);
    expect(posteriors[4]).toBeCloseTo(posteriors[5], 6);
  });

  test("applies weights", () => {
    const [{ location, scale }] = fitMixture([0, 10], { k: 1, weights: [3, 1] }).model.densities;
    expect([location, scale ** 2]).toEqual([expect.closeTo(2.5, 9), expect.closeTo(18.75, 9)]);
  });

  test("does not collapse a component onto a tied value", () => {
    const { values, truth } = drawLabeledValues(
      [300, 300].map((size, j) => [size, createNormalSampler(4 + 5 * j, 1)]),
    );
    const { labels, model } = fitMixture(values.map(Math.round), { k: 2, variances: "free" });
    expect(evaluate(labels, truth).overlap).toBeLessThan(0.02);
    for (const { scale } of model.densities) expect(scale).toBeGreaterThan(0.9);
  });

  test("gives the zeros of a zero-inflated column a class", () => {
    const { values } = drawLabeledValues([
      [400, () => 0],
      [600, createLognormalSampler(3, 0.7)],
    ]);
    expect(fitMixture(values, { k: 2 }).sizes).toEqual([400, 600]);
  });

  test("reports nested components", () => {
    const { values } = drawLabeledValues(
      [500, 500].map((size, j) => [size, createNormalSampler(0, 1 + 9 * j)]),
    );
    const { sizes, diagnostics } = fitMixture(values, { k: 2 });
    expect(sizes).not.toContain(0);
    expect(diagnostics).toMatchObject([{ code: "NESTED_COMPONENTS" }]);
  });
});

test("the uniform mixture maximizes the likelihood over all partitions", () => {
  for (let seed = 1; seed <= 5; seed++) {
    const { normal } = createSamplers(seed);
    const values = Array.from({ length: 40 }, () => Math.round(4 * normal())).sort((a, b) => a - b);
    const scoreComponent = (from, to) => {
      const members = values.filter((value) => value >= from && value < to);
      return members.length * Math.log(members.length / values.length / (members.at(-1) - members[0] + 1));
    };
    const starts = [...new Set(values)].slice(1);
    const all = starts.flatMap((second, index) =>
      starts
        .slice(index + 1)
        .map(
          (third) => scoreComponent(-99, second) + scoreComponent(second, third) + scoreComponent(third, 99),
        ),
    );
    expect(fitMixture(values, { k: 3, family: "uniform" }).logLikelihood).toBeCloseTo(Math.max(...all), 8);
  }
});

test("the uniform mixture finds the gaps between components from bins", () => {
  const { values, truth } = drawLabeledValues(DATASETS["unequal uniforms"], 1, 100);
  expect(evaluate(fitMixture(values, { k: 3, family: "uniform" }).labels, truth).overlap).toBe(0);
});

describe.each(["normal", "uniform"])("the %s mixture", (family) => {
  test.each([-999999999, -3.4e38, -Number.MAX_VALUE])("isolates the sentinel value %d", (sentinel) => {
    expect([...fitMixture([sentinel, ...THREE_GROUPS], { k: 4, family }).labels]).toEqual([
      0,
      ...THREE_GROUPS_LABELS.map((j) => j + 1),
    ]);
    const { values, truth } = drawLabeledValues(DATASETS["unequal uniforms"], 1, 5);
    const { labels } = fitMixture([...values, sentinel], { k: 4, family });
    expect(evaluate(labels, [...truth, 3]).overlap).toBeLessThan(0.01);
  });

  test("is unaffected by a large offset", () => {
    const shifted = THREE_GROUPS.map((value) => value + 1.7e12);
    expect([...fitMixture(shifted, { k: 3, family }).labels]).toEqual(THREE_GROUPS_LABELS);
  });
});

test("has finite scores and k non-empty classes at any magnitudes and weights", async () => {
  const edges = [0, Number.MIN_VALUE, 1, 1 + 2 ** -52, 3.19e293, Number.MAX_VALUE, -Number.MAX_VALUE];
  const anyValue = fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.constantFrom(...edges));
  const property = fc.property(
    fc.array(anyValue, { minLength: 1, maxLength: 9 }),
    fc.constantFrom([1], [1e-9, 1e9], [1e-300, 1]),
    fc.constantFrom(...FAMILIES),
    fc.integer({ min: 1, max: 5 }),
    (drawn, weighting, family, k) => {
      const values = family === "lognormal" ? drawn.map((value) => Math.abs(value) || 1) : drawn;
      const weights = values.map((_, row) => weighting[row % weighting.length]);
      const { sizes, model, candidates = [] } = fitMixture(values, { k, family, weights });
      expect(sizes.filter((size) => size > 0)).toHaveLength(Math.min(k, new Set(values).size));
      expect(Number.isFinite(sumBy(candidates, ({ bic }) => bic))).toBe(true);
      expect(parseModel(JSON.stringify(model)).k).toBe(sizes.length);
    },
  );
  const examples = [
    [[3.19e293, 5e-324, 0], [1], "normal", 1],
    [[2, 3], [1e-9, 1e9], "normal", 2],
  ];
  await fc.assert(property, { seed: 1, numRuns: 300, examples });
});

test("mixture rejects values outside the support, conflicting options and k > 100", () => {
  expect(() => fitMixture([0, 1, 10], { k: 2, family: "lognormal" })).toThrow(
    matchError("OUTSIDE_SUPPORT", "1 value <= 0"),
  );
  expect(() => fitMixture(THREE_GROUPS, { k: 2, family: "uniform", variances: "tied" })).toThrow(
    matchError("CONFLICTING_OPTIONS"),
  );
  expect(() => fitMixture(createColumn("normal", 500), { k: 101 })).toThrow(
    matchError("INVALID_K", "kmeans"),
  );
});
