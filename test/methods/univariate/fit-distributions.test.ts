import {
  randomExponential,
  randomGamma,
  randomLcg,
  randomLogistic,
  randomLogNormal,
  randomNormal,
  randomUniform,
  randomWeibull,
} from "d3-random";
import { describe, expect, test } from "vitest";
import { analyzeDistribution, fitDistributions } from "../../../src/api/fit-distributions.ts";
import { cluster } from "../../../src/index.ts";
import { createDistribution, DISTRIBUTION_FAMILIES } from "../../../src/statistics/distributions.ts";
import { listCodes, matchError } from "../../support/codes.ts";
import { readExampleColumns } from "../../support/reference.ts";

const SAMPLERS = {
  uniform: (source) => randomUniform.source(source)(3, 9),
  normal: (source) => randomNormal.source(source)(50, 10),
  lognormal: (source) => randomLogNormal.source(source)(1, 0.7),
  exponential: (source) => randomExponential.source(source)(0.2),
  gamma: (source) => randomGamma.source(source)(3, 2),
  laplace: (source) => () => 20 + Math.log((1 - source()) / (1 - source())),
  weibull: (source) => randomWeibull.source(source)(2.2, 0, 5),
  logistic: (source) => randomLogistic.source(source)(40, 2),
};

const drawSample = (family, size, seed = 1) => new Float64Array(size).map(SAMPLERS[family](randomLcg(seed)));
const { rate: RATES } = readExampleColumns("county_unemployment");

describe("fitDistributions", () => {
  test("matches scipy on the unemployment rates", () => {
    // [family, log-likelihood, kstest(...).statistic] at the maximum-likelihood parameters, from scipy.stats.
    const expected = [
      ["gamma", 6317.61992, 0.025182],
      ["lognormal", 6285.34748, 0.051504],
      ["weibull", 6184.68108, 0.052084],
      ["logistic", 6178.69705, 0.039657],
      ["laplace", 6124.15158, 0.054268],
      ["normal", 6092.6789, 0.071715],
      ["exponential", 4533.80373, 0.315115],
      ["uniform", 3994.59541, 0.479137],
    ];
    expect(
      fitDistributions(RATES).map(({ family, logLikelihood, ksStatistic }) => [
        family,
        logLikelihood,
        ksStatistic,
      ]),
    ).toEqual(
      expected.map(([family, logLikelihood, statistic]) => [
        family,
        expect.closeTo(logLikelihood, 3),
        expect.closeTo(statistic, 4),
      ]),
    );
  });

  test.each(DISTRIBUTION_FAMILIES)("ranks %s first on a sample of 5,000 from it", (family) => {
    expect(fitDistributions(drawSample(family, 5000))[0].family).toBe(family);
  });

  test("treats an integer weight as duplicate rows, and excludes missing values", () => {
    const values = [...drawSample("gamma", 300)];
    const weights = values.map((_, row) => row % 4);
    const duplicated = fitDistributions(
      [null, -9999, ...values.flatMap((value, row) => new Array(weights[row]).fill(value))],
      { missingValues: [-9999] },
    );
    expect(fitDistributions(values, { weights })).toMatchObject(
      duplicated.map(({ family, bic, ksStatistic }) => ({
        family,
        bic: expect.closeTo(bic, 7),
        ksStatistic: expect.closeTo(ksStatistic, 9),
      })),
    );
  });

  test.each([1e-200, 1e200])("has the same ranking and statistics after scaling by %d", (scale) => {
    expect(fitDistributions(RATES.map((rate) => rate * scale))).toMatchObject(
      fitDistributions(RATES).map(({ family, ksStatistic }) => ({
        family,
        ksStatistic: expect.closeTo(ksStatistic, 8),
      })),
    );
  });

  test("rejects no valid row, a constant column and several columns", () => {
    expect(() => fitDistributions([null])).toThrow(matchError("NO_VALID_ROWS"));
    expect(() => fitDistributions([3, 3])).toThrow(matchError("CONSTANT_DATA"));
    expect(() => fitDistributions({ x: [1, 2], y: [3, 4] })).toThrow(matchError("TOO_MANY_COLUMNS"));
  });
});

test("each quantile function inverts its CDF, including at a large gamma shape", () => {
  const fits = [
    ...fitDistributions(RATES),
    ...[401, 1e7].map((shape) => ({ family: "gamma", parameters: { shape, scale: 2 } })),
  ];
  for (const { family, parameters } of fits) {
    const { cdf, quantile } = createDistribution(family, parameters);
    for (const p of [0.0001, 0.3, 0.5, 0.999]) expect(cdf(quantile(p))).toBeCloseTo(p, 10);
  }
});

describe("analyzeDistribution", () => {
  test("lists the families whose support excludes the data", () => {
    const listReasons = (values) =>
      analyzeDistribution(values).inapplicable.map(({ family, reason }) => `${family} ${reason.code}`);
    const positiveOnly = ["lognormal", "gamma", "weibull"].map((family) => `${family} OUTSIDE_SUPPORT`);
    expect(listReasons([0, 1, 5])).toEqual(positiveOnly);
    expect(listReasons([-1, 1, 5])).toEqual(["exponential OUTSIDE_SUPPORT", ...positiveOnly]);
  });

  test("reports that no family fits bimodal data, and that a mixture does", () => {
    const analysis = analyzeDistribution(readExampleColumns("iris").petal_length);
    expect(listCodes(analysis)).toEqual(["NO_FAMILY_FITS", "MIXTURE_FITS_BETTER"]);
    expect(analysis.mixture.bic).toBeLessThan(analysis.fits[0].bic - 100);
  });

  test.each(DISTRIBUTION_FAMILIES)("has no diagnostic for a %s sample", (family) => {
    for (const size of [30, 1000])
      expect(listCodes(analyzeDistribution(drawSample(family, size, 2)))).toEqual([]);
  });
});

describe("a distribution cut", () => {
  test.each(DISTRIBUTION_FAMILIES)(
    "%s reports the likelihood of fitDistributions, and no poor fit to its own family",
    (family) => {
      const values = drawSample(family, 500, 3);
      const { logLikelihood, bic } = fitDistributions(values).find((fit) => fit.family === family);
      expect(cluster(values, { method: family })).toMatchObject({
        logLikelihood: expect.closeTo(logLikelihood, 6),
        bic: expect.closeTo(bic, 6),
        diagnostics: [],
      });
    },
  );

  test.each([
    ["normal", "lognormal", 5],
    ["uniform", "normal", 2],
    ["exponential", "gamma", 3],
    ["lognormal", "uniform", 7],
    ["normal", "exponential", 5],
    ["normal", "laplace", 4],
  ])("%s reports a poor fit to %s data, and names that family", (method, family, k) => {
    for (const size of [5000, 70_000]) {
      const { parts } = cluster(drawSample(family, size), { method, k }).diagnostics.find(
        ({ code }) => code === "POOR_FIT",
      );
      expect(parts).toContainEqual({ option: "method", value: family });
    }
  });

  test("distribution gives the cuts of the best family, and lists all as candidates", () => {
    const { method, cuts, parameters, candidates } = cluster(RATES, { method: "distribution", k: 4 });
    expect(cluster(RATES, { method: "gamma", k: 4 })).toMatchObject({ method, cuts, parameters });
    expect(candidates.map(({ id, chosen }) => [id, chosen])).toEqual(
      fitDistributions(RATES).map(({ family }) => [family, family === "gamma"]),
    );
  });
});
