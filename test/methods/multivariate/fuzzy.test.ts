import { describe, expect, test } from "vitest";
import { cluster, evaluate, legend, parseModel, predict, probabilities } from "../../../src/index.ts";
import {
  createBlobs,
  createColumn,
  createSamplers,
  THREE_GROUPS,
  THREE_GROUPS_LABELS,
} from "../../support/data.ts";
import { readExampleColumns } from "../../support/reference.ts";

const { species: _, ...iris } = readExampleColumns("iris");
const toCloseMatchers = (values, digits) => values.map((value) => expect.closeTo(value, digits));

/** How far one step of Bezdek's textbook algorithm would move a center's coordinate, at most. */
function computeMaxUpdate(model, columns, weights) {
  const memberships = probabilities(model, columns);
  const steps = model.centers.flatMap((center, j) =>
    Object.values(columns).map((values, column) => {
      let [sum, total] = [0, 0];
      values.forEach((value, row) => {
        const membership = (weights?.[row] ?? 1) * memberships[row * model.k + j] ** model.fuzziness;
        sum += membership * value;
        total += membership;
      });
      return Math.abs(sum / total - center[column]);
    }),
  );
  return Math.max(...steps);
}

describe("fuzzy", () => {
  // From e1071's cmeans, run to convergence: the last center, the sizes, and the memberships of row 51.
  test.each([
    [undefined, [6.775011, 3.052382, 5.646782, 2.053547], [50, 60, 40], [0.044575, 0.45426, 0.501165]],
    [1.5, [6.827288, 3.066151, 5.705741, 2.066779], [50, 61, 39], [0.004657, 0.484898, 0.510445]],
    [3, [6.695036, 3.037433, 5.551441, 2.035431], [50, 59, 41], [0.128, 0.418951, 0.45305]],
  ])("matches R on iris with fuzziness %s", (fuzziness, center, sizes, memberships) => {
    const fit = cluster(iris, { method: "fuzzy", k: 3, standardize: false, fuzziness });
    expect(fit).toMatchObject({ sizes, notes: [], parameters: { fuzziness: fuzziness ?? 2 } });
    expect(fit.model.centers[2]).toEqual(toCloseMatchers(center, 5));
    expect([...probabilities(fit.model, iris).subarray(150, 153)]).toEqual(toCloseMatchers(memberships, 5));
  });

  test.each([1.01, 1.3, 2, 4.5])(
    "ends at a fixed point of all weighted rows, with fuzziness %s",
    (fuzziness) => {
      const { columns } = createBlobs({ n: 9001, d: 3, k: 4, spread: 4 });
      const weights = Array.from({ length: 9001 }, createSamplers(2).uniform);
      const { model } = cluster(columns, { method: "fuzzy", k: 4, fuzziness, weights });
      expect(computeMaxUpdate(model, columns, weights)).toBeLessThan(5e-4);
    },
  );

  test("on one column gives cuts halfway between its centers, and a legend", () => {
    const fit = cluster(THREE_GROUPS, { method: "fuzzy", k: 3 });
    const [low, middle, high] = fit.model.centers.flat();
    expect([...fit.labels]).toEqual(THREE_GROUPS_LABELS);
    expect(fit.cuts).toEqual(toCloseMatchers([(low + middle) / 2, (middle + high) / 2], 12));
    expect([...predict(fit.model, fit.cuts)]).toEqual([1, 2]);
    expect(legend(fit).map(({ count }) => count)).toEqual([3, 3, 2]);
    expect([...probabilities(fit.model, [middle])]).toEqual([0, 1, 0]);
    expect(cluster([5, 5], { method: "fuzzy", k: 2 })).toMatchObject({ cuts: [], ranges: [[5, 5]] });
  });

  test.each([-999999999, -Number.MAX_VALUE])(
    "gives the sentinel value %s a cluster of its own",
    (sentinel) => {
      const { labels } = cluster([sentinel, ...THREE_GROUPS], { method: "fuzzy", k: 4 });
      expect([...labels]).toEqual([0, ...THREE_GROUPS_LABELS.map((label) => label + 1)]);
    },
  );

  test.each(["normal", "lognormal", "integer"])(
    "on the bins of a long %s column is at a fixed point of its values",
    (shape) => {
      const values = createColumn(shape, 30_000);
      const weights = createColumn("uniform", 30_000, 2);
      const { model, withinSS, ...fit } = cluster(values, { method: "fuzzy", k: 5, weights });
      const sd = Math.sqrt(withinSS / fit.weights.reduce((sum, weight) => sum + weight));
      expect(computeMaxUpdate(model, { values }, weights)).toBeLessThan(1e-5 * sd);
    },
  );

  test("on a long column a sentinel value changes no other label", () => {
    const values = createColumn("normal", 30_000);
    const { labels } = cluster([-Number.MAX_VALUE, ...values], { method: "fuzzy", k: 4 });
    expect(labels.subarray(1).map((label) => label - 1)).toEqual(
      cluster(values, { method: "fuzzy", k: 3 }).labels,
    );
  });

  test("finds a distant cluster that a uniform sample would miss", () => {
    const { columns, truth } = createBlobs({ n: 100_000, d: 2, k: 2, spread: 20 });
    for (const row of [5, 40_000, 77_777]) [columns.x0[row], truth[row]] = [3000 + (row % 3), 2];
    const { labels } = cluster(columns, { method: "fuzzy", k: 3, standardize: false });
    expect(evaluate(labels, truth).overlap).toBe(0);
  });

  test("lowers the default fuzziness where centers would merge, but not one that is given", () => {
    const { columns, truth } = createBlobs({ n: 600, d: 40, k: 6, spread: 0.8 });
    const fit = cluster(columns, { method: "fuzzy", k: 6 });
    expect(evaluate(fit.labels, truth).ari).toBeGreaterThan(0.9);
    expect(fit.diagnostics).toMatchObject([{ code: "FUZZINESS_REDUCED" }]);
    const explicit = cluster(columns, { method: "fuzzy", k: 6, fuzziness: 2 });
    expect(explicit.parameters).toEqual({ fuzziness: 2 });
    expect(explicit.diagnostics[0].code).toBe("CENTERS_MERGED");
    expect(explicit.sizes).not.toContain(0);
  });

  test("finds rare values that its sample misses", () => {
    const values = new Float64Array(100_000);
    values.set([5, 9], 777);
    expect(cluster(values, { method: "fuzzy", k: 3 }).sizes).toEqual([99_998, 1, 1]);
  });

  test("rejects an invalid model", () => {
    const { model } = cluster(iris, { method: "fuzzy", k: 3 });
    for (const invalidFields of [{ fuzziness: 1 }, { k: 2 }, { centers: [[1], [2], [3]] }, { cuts: [1, 2] }])
      expect(() => parseModel({ ...model, ...invalidFields })).toThrow(
        expect.objectContaining({ code: "INVALID_MODEL" }),
      );
  });
});
