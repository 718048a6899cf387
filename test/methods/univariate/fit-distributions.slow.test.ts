import { expect, test } from "vitest";
import { fitDistributions } from "../../../src/api/fit-distributions.ts";
import { sumBy } from "../../../src/math/arrays.ts";
import { createDistribution } from "../../../src/statistics/distributions.ts";
import { createColumn } from "../../support/data.ts";

test.each(["pareto", "normal"])(
  "fitDistributions matches direct sums over 20,000 %s values with an outlier",
  (shape) => {
    const values = createColumn(shape, 20_000).with(0, 1e6);
    const sorted = values.toSorted();
    for (const { family, parameters, logLikelihood, bic, ksStatistic } of fitDistributions(values)) {
      const sumLogDensities = (changes) =>
        sumBy(values, createDistribution(family, { ...parameters, ...changes }).logDensity);
      expect(logLikelihood).toBeCloseTo(sumLogDensities(), 4);
      expect(bic).toBeCloseTo(
        -2 * logLikelihood + Object.keys(parameters).length * Math.log(values.length),
        6,
      );
      for (const [name, parameter] of Object.entries(parameters)) {
        for (const factor of [0.9999, 1.0001])
          expect(sumLogDensities({ [name]: parameter * factor })).toBeLessThan(logLikelihood + 1e-5);
      }
      const { cdf } = createDistribution(family, parameters);
      const distances = sorted.map((value, rank) => Math.abs(cdf(value) - (rank + 0.5) / sorted.length));
      expect(ksStatistic).toBeCloseTo(Math.max(...distances) + 0.5 / sorted.length, 12);
    }
  },
);
