import { least } from "d3-array";
import { describe, expect, test } from "vitest";
import { cluster, evaluate } from "../../src/index.ts";
import { simulate } from "../../src/simulation/simulate.ts";

/** Mean overlaps in % from a separate simulation of 4000 runs: k-means, normal and uniform for each size. */
const EXPECTED = {
  bands: [8.16, 7.93, 1.78, 5.17, 8.18, 0.72, 2.62, 8.4, 0.18],
  normal: [7.31, 8, 7.85, 6.69, 8.26, 8.04, 6.43, 8.26, 8.74],
};
const PUBLISHED = [6.67, 6.67, 3.33, 8.67, 9.33, 2, 1.17, 9.83, 0.67];

describe("the default study", () => {
  const study = simulate();

  test.each(["bands", "normal"])("on %s has the expected means, to within sampling error", (design) => {
    const summaries = study.overlaps.filter((summary) => summary.design === design);
    expect(summaries.map(({ published }) => Number((100 * published).toFixed(2)))).toEqual(PUBLISHED);
    summaries.forEach(({ mean, low, high }, index) => {
      const standardError = ((high - low) / 3.92) * Math.sqrt(1 / 1000 + 1 / 4000);
      expect(Math.abs(mean - EXPECTED[design][index] / 100)).toBeLessThan(4 * standardError);
    });
  });

  test.each([
    ["bands", "uniform", 9],
    ["normal", "kmeans", 6],
  ])(
    "on %s ranks %s first at every size, and covers %i published overlaps",
    (design, method, coveredCount) => {
      const summaries = study.overlaps.filter((summary) => summary.design === design);
      const bySize = [...Map.groupBy(summaries, ({ size }) => size).values()];
      expect(bySize.map((group) => least(group, ({ mean }) => mean).method)).toEqual([
        method,
        method,
        method,
      ]);
      expect(
        summaries.filter(({ low, high, published }) => low <= published && published <= high),
      ).toHaveLength(coveredCount);
    },
  );

  test("returns samples whose evaluations and t statistics match their values", () => {
    for (const { values, size, fits } of study.samples) {
      const truth = values.map((_, row) => Math.floor(row / size));
      for (const { method, cuts, evaluation, tests } of fits) {
        const fit = cluster(values, method === "kmeans" ? { cuts } : { method, k: 3 });
        expect(evaluation).toEqual(evaluate(fit.labels, truth));
        expect(tests[1].t).toBeCloseTo(((fit.centers[1] - 40) / fit.sds[1]) * Math.sqrt(fit.sizes[1]), 8);
      }
    }
  });
});

test("a seed gives the same replications regardless of the other sizes", () => {
  const drawSample = (options) =>
    simulate({ repeats: 5, ...options }).samples.find(({ size }) => size === 30);
  expect(drawSample({ sizes: [10, 30] })).toEqual(drawSample({ sizes: [30] }));
  expect(drawSample({ sizes: [30], seed: 2 })).not.toEqual(drawSample({ sizes: [30] }));
});

test("spread scales both designs, and custom groups have no published overlap", () => {
  const { samples, overlaps } = simulate({ sizes: [200], centers: [0, 100], spread: 3, repeats: 2 });
  const [band, normal] = samples.map(({ values }) => values.slice(0, 200));
  expect(Math.max(...band.map(Math.abs))).toBeCloseTo(5, 0);
  expect(Math.hypot(...normal) / Math.sqrt(200)).toBeCloseTo(3, 0);
  expect(overlaps.every(({ mean, published }) => mean === 0 && published === undefined)).toBe(true);
});

test.each([
  [{ sizes: [1] }, "INVALID_OPTION", "sizes"],
  [{ centers: [5] }, "INVALID_OPTION", "centers"],
  [{ spread: 0 }, "INVALID_OPTION", "spread"],
  [{ runs: 10 }, "UNKNOWN_OPTION", "repeats"],
  [{ sizes: [1e6], repeats: 1e6 }, "STUDY_TOO_LARGE", "repeats"],
])("rejects %j with %s and names %s", (options, code, option) => {
  expect(() => simulate(options)).toThrow(
    expect.objectContaining({ code, parts: expect.arrayContaining([{ option }]) }),
  );
});
