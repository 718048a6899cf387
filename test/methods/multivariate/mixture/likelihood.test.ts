// Multivariate mixtures against independent formulas, and on degenerate data.
import * as fc from "fast-check";
import { determinant, inverse, Matrix } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { cluster, evaluate, parseModel, predict, probabilities } from "../../../../src/index.ts";
import { sumBy } from "../../../../src/math/arrays.ts";
import { getComponents } from "../../../../src/models/gaussians.ts";
import { shuffleValues } from "../../../support/data.ts";
import { DATASETS, defineFactorDataset } from "./datasets.ts";

const COVARIANCES = ["spherical", "diagonal", "tied", "full"];
const UNSCALED = { method: "mixture", standardize: false };

/** For each row, each component's weight times its density, by the textbook formula. */
function computeDensities(model, rows) {
  const components = getComponents(model).map(({ weight, mean, covariance }) => {
    const precision = inverse(new Matrix(covariance));
    const normalizer = weight / Math.sqrt((2 * Math.PI) ** mean.length * determinant(new Matrix(covariance)));
    return (row) => {
      const offset = Matrix.rowVector(row).subRowVector(mean);
      return normalizer * Math.exp(-offset.mmul(precision).dot(offset) / 2);
    };
  });
  return rows.map((row) => components.map((density) => density(row)));
}

describe.each([
  ["spherical", 4],
  ["diagonal", 4 * 6],
  ["tied", 21],
  ["full", 4 * 21],
])("%s covariances", (covariance, covarianceParameterCount) => {
  const { rows } = DATASETS.correlated(1);
  const fit = cluster(rows, { ...UNSCALED, k: 4, covariance });
  const densities = computeDensities(fit.model, rows);
  const totals = densities.map((rowDensities) => sumBy(rowDensities, Number));
  const responsibilities = densities.map((rowDensities, row) =>
    rowDensities.map((density) => density / totals[row]),
  );

  test("give the likelihood, BIC, labels and posterior of their own parameters", () => {
    const logLikelihood = sumBy(totals, Math.log);
    expect(fit.logLikelihood).toBeCloseTo(logLikelihood, 5);
    expect(fit.bic).toBeCloseTo(
      -2 * logLikelihood + (3 + 4 * 6 + covarianceParameterCount) * Math.log(rows.length),
      5,
    );
    expect([...fit.labels]).toEqual(
      densities.map((rowDensities) => rowDensities.indexOf(Math.max(...rowDensities))),
    );
    expect([...probabilities(fit.model, rows)]).toEqual(
      responsibilities.flat().map((responsibility) => expect.closeTo(responsibility, 8)),
    );
  });

  test("are a fixed point of EM", () => {
    const components = getComponents(fit.model);
    const scatters = components.map(({ weight, mean }, j) => {
      const computeMean = (term) =>
        sumBy(rows, (row, index) => responsibilities[index][j] * term(row)) / (weight * rows.length);
      expect(computeMean(() => 1)).toBeCloseTo(1, 3);
      expect(mean.map((_, a) => computeMean((row) => row[a] - mean[a]))).toEqual(
        mean.map(() => expect.closeTo(0, 2)),
      );
      return new Matrix(
        mean.map((_, a) => mean.map((_, b) => computeMean((row) => (row[a] - mean[a]) * (row[b] - mean[b])))),
      );
    });
    const pooled = scatters
      .map((scatter, j) => Matrix.mul(scatter, components[j].weight))
      .reduce((sum, part) => sum.add(part));
    scatters.forEach((scatter, j) => {
      const expected = {
        spherical: Matrix.eye(6, 6, scatter.trace() / 6),
        diagonal: Matrix.diag(scatter.diag()),
        tied: pooled,
        full: scatter,
      }[covariance];
      expect(Matrix.sub(expected, components[j].covariance).norm()).toBeLessThan(1e-3 * expected.norm());
    });
  });
});

describe("weights", () => {
  test("give the weighted mean and covariance", () => {
    const rows = [
      [0, 0],
      [0.001, 4],
      [10, 0.001],
      [10.001, 4.001],
    ];
    const { model } = cluster(rows, { ...UNSCALED, k: 1, covariance: "diagonal", weights: [3, 3, 1, 1] });
    const [{ mean, covariance }] = getComponents(model);
    expect([...mean, covariance[0][0], covariance[1][1]]).toEqual(
      [2.5, 2, 18.75, 4].map((value) => expect.closeTo(value, 2)),
    );
  });

  test("count as copies, also in choosing k and the covariances", () => {
    const { rows } = DATASETS.skewed(1);
    const weights = rows.map((_, row) => row % 3);
    const weighted = cluster(rows, { method: "mixture", weights });
    const copied = cluster(shuffleValues(rows.flatMap((row, index) => new Array(weights[index]).fill(row))), {
      method: "mixture",
    });
    expect(weighted.bic).toBeCloseTo(copied.bic, 4);
    expect(weighted.labels).toEqual(predict(copied.model, rows));
  });
});

test("excludes rows with a missing value", () => {
  const { rows } = DATASETS.skewed(2);
  const fit = cluster([[1, null, 1, 1], ...rows, [Number.NaN, 1, 1, Number.POSITIVE_INFINITY]], {
    method: "mixture",
    k: 3,
  });
  const complete = cluster(rows, { method: "mixture", k: 3 });
  expect([...fit.labels]).toEqual([-1, ...complete.labels, -1]);
  expect(fit.logLikelihood).toBeCloseTo(complete.logLikelihood, 6);
});

describe("singular data", () => {
  test.each([undefined, ...COVARIANCES])(
    "on a line has its mean and a note, with covariance %s",
    (covariance) => {
      const fit = cluster(
        [
          [1, 2],
          [2, 4],
          [3, 6],
        ],
        { method: "mixture", k: 1, covariance },
      );
      expect(fit.centers).toEqual([[2, 4]]);
      expect(fit.diagnostics).toContainEqual(expect.objectContaining({ code: "SINGULAR_COVARIANCE" }));
      expect(Number.isFinite(fit.logLikelihood)).toBe(true);
    },
  );

  test("keeps its clusters where one column is the sum of the others", () => {
    const { rows, truth } = DATASETS.parallel(1);
    const fit = cluster(
      rows.map(([x, y]) => [x, y, x + y]),
      { method: "mixture" },
    );
    expect(evaluate(fit.labels, truth).ari).toBeGreaterThan(0.99);
  });

  test("of any small shape gives nonempty clusters and a valid model", () => {
    const cell = fc.oneof(fc.integer({ min: 0, max: 2 }), fc.constantFrom(0.5, 1e-9, 1e12, -1e300));
    const tables = fc
      .constantFrom(2, 3, 5, 40)
      .chain((width) =>
        fc.array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 1, maxLength: 14 }),
      );
    const checkFit = (rows, k, covariance) => {
      const fit = cluster(rows, { method: "mixture", k, covariance });
      expect(fit.sizes).not.toContain(0);
      expect(predict(parseModel(JSON.stringify(fit.model)), rows)).toEqual(fit.labels);
      expect(sumBy([...probabilities(fit.model, rows)], Number)).toBeCloseTo(rows.length, 6);
      expect(Number.isFinite(fit.bic ?? 0)).toBe(true);
    };
    const choices = [
      fc.constantFrom(1, 2, 3, 6, "auto"),
      fc.constantFrom(undefined, undefined, ...COVARIANCES),
    ];
    return fc.assert(fc.property(tables, ...choices, checkFit), { seed: 1, numRuns: 60 });
  });
});

test("a sentinel row gets its own component and does not affect the others", () => {
  const { rows, truth } = DATASETS.parallel(1);
  for (const sentinel of [-999999999, -Number.MAX_VALUE]) {
    const { labels } = cluster([[sentinel, sentinel], ...rows], { method: "mixture", k: 4 });
    expect(evaluate(labels, [-5, ...truth].map(String)).ari).toBeGreaterThan(0.99);
  }
});

test("a model along principal axes gives the likelihood of its own parameters", () => {
  const { rows } = defineFactorDataset(40, 40)(1);
  const fit = cluster(rows, UNSCALED);
  expect(fit.model.covariance).toBe("tied principal");
  const logLikelihood = sumBy(computeDensities(fit.model, rows), (rowDensities) =>
    Math.log(sumBy(rowDensities, Number)),
  );
  expect(fit.logLikelihood).toBeCloseTo(logLikelihood, 5);
});

test("rejects unsupported options", () => {
  const wide = [0, 1, 2].map((row) => Array.from({ length: 1001 }, (_, column) => row * (column + 1)));
  expect(() => cluster(wide, { method: "mixture", k: 2, covariance: "full" })).toThrow(
    expect.objectContaining({ code: "TOO_MANY_COLUMNS" }),
  );
  expect(() => cluster(wide, { method: "mixture", family: "lognormal" })).toThrow(
    expect.objectContaining({ code: "INVALID_OPTION" }),
  );
});
