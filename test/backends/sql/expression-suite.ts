import { beforeAll, describe, expect, test } from "vitest";
import { toSQL } from "../../../src/backends/sql/index.ts";
import { cluster } from "../../../src/index.ts";
import { getNextDown, getNextUp } from "../../../src/math/floats.ts";
import { createBlobs, createColumn } from "../../support/data.ts";
import { expectSameLabelsAsPredict } from "./assertions.ts";

const SPECIAL_VALUES = [
  null,
  Number.NaN,
  Infinity,
  -Infinity,
  0,
  -0,
  -3.4e38,
  Number.MAX_VALUE,
  -Number.MAX_VALUE,
];

/** `toSQL` against `predict`. */
export function defineExpressionSuite(database) {
  describe("toSQL", () => {
    test.each([
      [1, "left"],
      [5, "left"],
      [5, "right"],
      [300, "left"],
      [300, "right"],
    ])("labels values on and beside the cuts of %i classes, closed %s", async (k, closed) => {
      const { model, cuts } = cluster(
        { x: createColumn("normal", 1000).map((value) => value - 50) },
        { method: "normal", k, closed },
      );
      const from = await database.storeColumns({
        x: [...SPECIAL_VALUES, ...cuts.flatMap((cut) => [getNextDown(cut), cut, getNextUp(cut)])],
      });
      expect(await expectSameLabelsAsPredict(database, from, model)).not.toContain(0);
    });

    describe("on many columns", () => {
      const { columns } = createBlobs({ n: 200, d: 3, k: 4, spread: 3 });
      let from;
      beforeAll(async () => {
        const appendSpecialValues = (name, shift) => [
          ...columns[name],
          ...SPECIAL_VALUES.slice(0, -2).map((_, index, all) => all[(index + shift) % all.length]),
        ];
        from = await database.storeColumns({
          x0: appendSpecialValues("x0", 0),
          x1: appendSpecialValues("x1", 0),
          x2: appendSpecialValues("x2", 6),
        });
      });

      test.each([
        { method: "kmeans" },
        { method: "kmeans", standardize: false },
        { method: "normal" },
        { method: "mixture", covariance: "full" },
        { method: "mixture", covariance: "spherical" },
        { method: "fuzzy" },
        { method: "spectral" },
        { method: "kernel" },
        { method: "kmeans", transform: "log" },
        { method: "mixture", transform: { x0: "rank", x2: "log" } },
        { method: "normal", transform: "rank" },
        { method: "kmeans", metric: "cosine" },
        { method: "kmeans", metric: "haversine", columns: ["x0", "x1"] },
      ])("labels as predict does for %j", async (options) => {
        const { model } = cluster(columns, { k: 4, ...options });
        expect(await expectSameLabelsAsPredict(database, from, model)).not.toContain(0);
      });

      test("writes the formula of a full mixture once, for 20 columns and k = 10", async () => {
        const { columns: wide } = createBlobs({ n: 300, d: 20, k: 10, spread: 3 });
        const { model } = cluster(wide, { method: "mixture", covariance: "full", k: 10 });
        expect(toSQL(model, { dialect: database.engine.dialect }).length).toBeLessThan(150_000);
        const table = await database.storeColumns(wide);
        expect(await expectSameLabelsAsPredict(database, table, model)).not.toContain(0);
      });

      test("gives a tie to the first center, and handles the largest doubles", async () => {
        const { model } = cluster({ x: [0, 0, 1, 1], y: [0, 1, 0, 1] }, { method: "kmeans", k: 4 });
        const ties = await database.storeColumns({
          x: [0.5, 0.5, 1, 1, Number.MAX_VALUE],
          y: [0.5, 1, 0.5, 1, -Number.MAX_VALUE],
        });
        expect(await expectSameLabelsAsPredict(database, ties, model)).toEqual([2, 1, 1, 1]);
      });
    });
  });
}
