import { describe, expect, test } from "vitest";
import { cluster, measureDrift, scoreOutliers } from "../../src/index.ts";
import { createBlobs, createSamplers } from "../support/data.ts";
import { catchInputError, listCodes } from "./assertions.ts";

function createRows(count, seed) {
  const { normal, uniform } = createSamplers(seed);
  return Array.from({ length: count }, () => {
    const group = Math.floor(3 * uniform());
    return {
      x: 8 * group + (1 + group / 2) * normal(),
      y: 5 * (group % 2) + normal(),
      income: Math.exp(10 + normal()),
      plan: uniform() < 0.7 ? "free" : "pro",
    };
  });
}

const [training, fresh] = [createRows(2000, 1), createRows(4000, 2)];
const computeFraction = (scores, threshold) =>
  scores.filter((score) => score > threshold).length / scores.length;

describe("scoreOutliers", () => {
  test.each([
    { method: "quantile", columns: ["income"] },
    { method: "uniform", columns: ["x"] },
    { method: "kmeans", columns: ["x"] },
    ...["kmeans", "mixture", "normal", "fuzzy", "hdbscan"].map((method) => ({
      method,
      columns: ["x", "y"],
    })),
    { method: "kmeans", columns: ["x", "y", "income"], categorical: ["plan"], transform: { income: "log" } },
    { method: "kmeans", columns: ["x", "y", "income"], transform: "rank" },
  ])("is calibrated on new rows, and detects an extreme one, for %j", (options) => {
    const { model } = cluster(training, { k: 3, ...options });
    const scores = scoreOutliers(model, fresh);
    expect(Math.abs(computeFraction(scores, 0.95) - 0.05)).toBeLessThan(0.025);
    expect(Math.abs(computeFraction(scores, 0.5) - 0.5)).toBeLessThan(0.05);
    expect(scoreOutliers(model, [{ ...fresh[0], [options.columns[0]]: 1e9 }])[0]).toBeGreaterThan(0.995);
  });

  test("is calibrated for full covariances fitted to few rows", () => {
    const { columns } = createBlobs({ n: 3400, d: 7, k: 3, spread: 3 });
    const sliceRows = (start, end) =>
      Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values.slice(start, end)]));
    const { model } = cluster(sliceRows(0, 400), { method: "mixture", k: 3, covariance: "full" });
    expect(Math.abs(computeFraction(scoreOutliers(model, sliceRows(400)), 0.95) - 0.05)).toBeLessThan(0.025);
  });

  test("an extreme value in a column that the model ignores is an outlier", () => {
    const rows = training.map(({ x, y }) => [x, y, 7]);
    const { model } = cluster(rows, { method: "kmeans", k: 3 });
    expect(model.scaling.factors[2]).toBe(0);
    expect(
      Array.from(
        scoreOutliers(model, [
          [0, 0, 7],
          [0, 0, 7000],
        ]),
        (score) => score > 0.95,
      ),
    ).toEqual([false, true]);
  });

  test("a value in the gap between two classes is an outlier", () => {
    const { model } = cluster(
      training.map(({ y }, row) => y + 100 * (row % 2)),
      { method: "kmeans", k: 2 },
    );
    expect(scoreOutliers(model, [50])[0]).toBeGreaterThan(0.995);
  });

  test("follows the weights", () => {
    const weights = training.map(({ x }) => (x < 3 ? 1 : 0.001));
    const { model } = cluster(training, { method: "kmeans", k: 1, columns: ["x", "y"], weights });
    expect(
      computeFraction(
        scoreOutliers(
          model,
          fresh.filter(({ x }) => x > 10),
        ),
        0.95,
      ),
    ).toBe(1);
  });

  test("rejects a model without a training summary", () => {
    const { training: _, ...model } = cluster([1, 2, 9], { method: "kmeans", k: 2 }).model;
    expect(catchInputError(() => scoreOutliers(model, [1])).code).toBe("NO_TRAINING_SUMMARY");
    expect(measureDrift(model, [1])).toBeUndefined();
  });
});

describe("measureDrift", () => {
  const fit = cluster(training, {
    method: "kmeans",
    k: 3,
    columns: ["x", "y", "income"],
    categorical: ["plan"],
  });
  const listDrifted = (rows) =>
    measureDrift(fit.model, rows).columns.flatMap(({ name, hasDrifted }) => (hasDrifted ? name : []));

  test("reports nothing on batches of any size from the training distribution", () => {
    for (const size of [0, 1, 5, 20, 100, 4000]) expect(listDrifted(fresh.slice(0, size))).toEqual([]);
    const { fractions, trainingFractions } = measureDrift(fit.model, training);
    expect(fractions).toEqual(fit.sizes.map((size) => size / training.length));
    expect(trainingFractions).toEqual(fractions);
  });

  test.each([
    ["income", ({ income }) => income * 1000],
    ["income", ({ income }) => income / 100],
    ["y", ({ y }) => y + 3],
    ["plan", () => "enterprise"],
  ])("names %s after %s", (name, change) => {
    const rows = fresh.slice(0, 200).map((row) => ({ ...row, [name]: change(row) }));
    expect(listDrifted(rows)).toEqual([name]);
    expect(listCodes(measureDrift(fit.model, rows))).toEqual(["DRIFT"]);
  });
});
