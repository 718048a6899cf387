import { tableFromArrays, vectorFromArray } from "apache-arrow";
import { describe, expect, test } from "vitest";
import { breaks, cluster, predict } from "../../src/index.ts";
import { catchInputError } from "../api/assertions.ts";
import { THREE_GROUPS, THREE_GROUPS_LABELS } from "../support/data.ts";

const fitLabels = (data, options) => [...cluster(data, { method: "kmeans", k: 3, ...options }).labels];

describe("one column may be", () => {
  test.each([
    ["a Float32Array", Float32Array.from(THREE_GROUPS)],
    ["a Uint8Array", Uint8Array.from(THREE_GROUPS)],
    ["a BigInt64Array", BigInt64Array.from(THREE_GROUPS, BigInt)],
    ["bigints", THREE_GROUPS.map(BigInt)],
    ["Dates", THREE_GROUPS.map((day) => new Date(2020, 0, day))],
    ["a Set", new Set(THREE_GROUPS)],
    ["an iterator", THREE_GROUPS.values()],
    ["an Arrow vector", vectorFromArray(THREE_GROUPS)],
    ["an Arrow table", tableFromArrays({ x: Float64Array.from(THREE_GROUPS) })],
    ["rows of one number", THREE_GROUPS.map((value) => [value])],
    ["an object of one column", { x: THREE_GROUPS }],
  ])("%s", (_name, data) => expect(fitLabels(data)).toEqual(THREE_GROUPS_LABELS));

  test("a property of objects, which some lack", () => {
    expect(
      fitLabels([{ y: 1 }, null, ...THREE_GROUPS.map((x) => ({ x, name: "a" }))], { columns: ["x"] }),
    ).toEqual([-1, -1, ...THREE_GROUPS_LABELS]);
  });

  test("an array with holes, or an Arrow vector with nulls", () => {
    expect(fitLabels(Object.assign([...THREE_GROUPS], { length: 9 }))).toEqual([...THREE_GROUPS_LABELS, -1]);
    expect(fitLabels(vectorFromArray([null, ...THREE_GROUPS]))).toEqual([-1, ...THREE_GROUPS_LABELS]);
  });
});

test("many columns give the same result in every shape", () => {
  const rows = THREE_GROUPS.map((x) => [x, x % 7]);
  const expected = fitLabels(rows);
  expect(fitLabels(rows.map((row) => Float64Array.from(row)))).toEqual(expected);
  expect(
    fitLabels(
      rows.map(([x, y]) => ({ y, x })),
      { columns: ["x", "y"] },
    ),
  ).toEqual(expected);
  expect(
    fitLabels({ x: THREE_GROUPS, note: ["a"], y: rows.map(([, y]) => y) }, { columns: ["x", "y"] }),
  ).toEqual(expected);
});

test("weights may be named, and a missing row needs none", () => {
  const fit = cluster({ x: [0, 10, null], w: [3, 1, null] }, { method: "uniform", k: 1, weights: "w" });
  expect(fit).toMatchObject({ centers: [2.5], sizes: [2], weights: [4], missing: 1 });
});

test("predict matches columns by name, and else by position", () => {
  const { model } = cluster({ x: THREE_GROUPS }, { method: "kmeans", k: 3 });
  expect([...predict(model, [{ y: 0, x: 31 }])]).toEqual([2]);
  expect([...predict(model, [31, null])]).toEqual([2, -1]);
  expect([...predict(model, [])]).toEqual([]);
  expect(catchInputError(() => predict(model, { y: [1] })).code).toBe("UNKNOWN_COLUMN");
  expect(catchInputError(() => predict(model, [[1, 2]])).code).toBe("COLUMN_COUNT_MISMATCH");
});

test("accessor functions select columns and weights", () => {
  const features = THREE_GROUPS.map((population) => ({ properties: { population, area: 2 } }));
  const columns = [({ properties }) => properties.population];
  expect(breaks(features, { k: 3, columns })).toEqual([6.5, 20.75]);
  const fit = cluster(features, {
    method: "kmeans",
    k: 3,
    columns,
    weights: ({ properties }) => properties.area,
  });
  expect(fit.weights).toEqual([6, 6, 4]);
  expect([...predict(fit.model, [...features, null], { columns })]).toEqual([...THREE_GROUPS_LABELS, -1]);
  expect(catchInputError(() => predict(fit.model, features)).code).toBe("MISSING_OPTION");
});

test("a table supplies its default columns, and the model records its dates and sentinels", () => {
  const columns = { id: [1, 2, 3], day: [0, 864e5, 9e9] };
  const table = {
    schema: { fields: [{ name: "id" }, { name: "day" }] },
    getChild: (name) => columns[name],
    defaultColumns: ["day"],
    dateColumns: ["day"],
    missingValues: [-1],
  };
  expect(cluster(table, { k: 2 }).model).toMatchObject({
    columns: ["day"],
    dateColumns: [0],
    missingValues: [-1],
  });
  expect(cluster([null, new Date(0), new Date(9e9)], { k: 2 }).model.dateColumns).toEqual([0]);
});

test.each([
  [["900", "1000", "80"], {}, 'data[0] must be a number, a bigint, a Date or null; received "900"'],
  [[1, true], {}, "data[1]"],
  [[{ x: 1 }, { x: "2" }], { columns: ["x"] }, "data[1].x"],
  [{ x: [1, "2"] }, {}, 'data["x"][1]'],
  ["1,2,3", {}, '"1,2,3"'],
  [Promise.resolve(THREE_GROUPS), {}, "a promise"],
])("%j with %j is a TypeError that names %s", (data, options, location) => {
  for (const run of [cluster, breaks]) {
    expect(() => run(data, options)).toThrow(TypeError);
    expect(() => run(data, options)).toThrow(location);
  }
});

test.each([
  [[{ price: 1 }], {}, "MISSING_OPTION"],
  [[{ price: 1 }], { columns: ["prise"] }, "UNKNOWN_COLUMN"],
  [[{ price: 1 }], { columns: ["constructor"] }, "UNKNOWN_COLUMN"],
  [THREE_GROUPS, { columns: ["x"] }, "UNKNOWN_COLUMN"],
  [{ x: [1] }, { columns: [() => 1] }, "INVALID_OPTION"],
  [THREE_GROUPS, { weights: [1] }, "LENGTH_MISMATCH"],
  [[1, 2], { weights: [1, null] }, "INVALID_WEIGHT"],
  [[], { columns: ["x"] }, "NO_VALID_ROWS"],
])("rejects %j with %j as %s", (data, options, code) => {
  for (const run of [cluster, breaks]) expect(catchInputError(() => run(data, options)).code).toBe(code);
});

test.each([[[[1, 2], [3]]], [{ x: [1, 2], y: [3] }], [{ x: [[1, 2], [3]] }]])(
  "rejects the unequal lengths in %j",
  (data) => {
    expect(catchInputError(() => cluster(data)).code).toBe("LENGTH_MISMATCH");
  },
);
