import { describe, expect, test } from "vitest";
import {
  cluster,
  clusterByGroup,
  clusterEachColumn,
  parseModel,
  predict,
  probabilities,
  scoreOutliers,
} from "../../src/index.ts";
import { readExampleColumns } from "../support/reference.ts";
import { catchInputError, listCodes } from "./assertions.ts";

const { species, ...measurements } = readExampleColumns("iris");
const saveAndLoad = ({ model }) => parseModel(JSON.stringify(model));

describe("clusterEachColumn", () => {
  const options = { method: "quantile", k: 4 };

  test("equals one fit for each column, and its model labels all of them", () => {
    const result = clusterEachColumn(measurements, options);
    expect(Object.keys(result.fits)).toEqual(Object.keys(measurements));
    const labels = predict(saveAndLoad(result), { species, ...measurements });
    for (const [name, values] of Object.entries(measurements)) {
      expect(result.fits[name]).toEqual(cluster({ [name]: values }, options));
      expect(labels[name]).toEqual(result.fits[name].labels);
    }
  });

  test("a missing cell affects only its own column", () => {
    const { fits } = clusterEachColumn({ a: [1, null, 3], b: [1, 2, 3] }, { method: "uniform", k: 2 });
    expect([fits.a.missing, fits.b.missing]).toEqual([1, 0]);
  });

  test("an error keeps its code and names the column", () => {
    expect(
      catchInputError(() => clusterEachColumn({ a: [1, 2], b: [-1, 2] }, { method: "lognormal" })),
    ).toMatchObject({
      code: "OUTSIDE_SUPPORT",
      parts: expect.arrayContaining([{ column: "b" }]),
    });
    expect(catchInputError(() => clusterEachColumn([1, 2])).code).toBe("INVALID_DATA");
  });
});

describe("clusterByGroup", () => {
  const data = { species, ...measurements };

  test.each([
    { method: "quantile", k: 3, columns: ["petal_length"] },
    { method: "kmeans", k: 2 },
  ])("equals one fit for each group under %j", (options) => {
    const result = clusterByGroup(data, { by: "species", ...options });
    expect([...result.fits.keys()]).toEqual([...new Set(species)]);
    for (const [group, fit] of result.fits) {
      const selectGroup = (values) => values.filter((_, row) => species[row] === group);
      const subset = Object.fromEntries(
        Object.entries(measurements).map(([name, values]) => [name, selectGroup(values)]),
      );
      expect(fit).toEqual(cluster(subset, options));
      expect(selectGroup(result.labels)).toEqual(fit.labels);
    }
    expect(predict(saveAndLoad(result), data)).toEqual(result.labels);
  });

  test("a missing, empty or unseen group gets no label", () => {
    const rows = [
      [1, 10],
      [1, 20],
      [2, 5],
      [null, 7],
      [3, null],
    ].map(([region, x]) => ({ region, x }));
    const result = clusterByGroup(rows, { by: "region", columns: ["x"], method: "kmeans", k: 2 });
    expect([...result.labels]).toEqual([0, 1, 0, -1, -1]);
    expect([...result.fits.keys()]).toEqual([1, 2]);
    expect(listCodes(result)).toEqual(["MISSING_GROUP", "EMPTY_GROUPS"]);

    const newRows = [
      { region: "1", x: 20 },
      { region: 2, x: 5 },
      { region: 9, x: 20 },
    ];
    expect([...predict(result.model, newRows)]).toEqual([1, 0, -1]);
    expect([...probabilities(result.model, newRows)]).toEqual([0, 1, 1, 0, Number.NaN, Number.NaN]);
    expect(Array.from(scoreOutliers(result.model, newRows), Number.isNaN)).toEqual([false, false, true]);
  });

  test("requires by to name a column", () => {
    expect(catchInputError(() => clusterByGroup(data, {})).code).toBe("INVALID_OPTION");
    expect(catchInputError(() => clusterByGroup(data, { by: "specie" })).code).toBe("UNKNOWN_COLUMN");
  });
});
