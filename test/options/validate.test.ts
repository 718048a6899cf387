import { expect, test } from "vitest";
import { breaks, cluster } from "../../src/index.ts";
import { ALL_OPTION_SPECS } from "../../src/methods/registry.ts";
import { catchInputError } from "../api/assertions.ts";
import { THREE_GROUPS } from "../support/data.ts";

const listOptionNames = ({ parts }) => parts.flatMap((part) => part.option ?? []);

test.each([
  [3, "INVALID_OPTION", []],
  [{ n_clusters: 3 }, "UNKNOWN_OPTION", ["k"]],
  [{ method: "toString" }, "UNKNOWN_METHOD", []],
  [{ method: "custom" }, "UNKNOWN_METHOD", []],
  [{ method: 3 }, "INVALID_OPTION", ["method"]],
  [{ k: "3" }, "INVALID_OPTION", ["k"]],
  [{ k: 1001 }, "INVALID_OPTION", ["k"]],
  [{ k: [5, 2] }, "INVALID_OPTION", ["k"]],
  [{ method: "uniform", k: "auto" }, "INVALID_K", ["method", "k"]],
  [{ method: "kmeans", init: "random", k: [2, 4] }, "INVALID_K", ["init", "k"]],
  [{ method: "dbscan", k: 3 }, "INVALID_K", ["method", "k"]],
  [{ method: "hdbscan", k: [2, 4] }, "INVALID_K", ["method", "k"]],
  [{ method: "uniform", minSize: 2 }, "UNSUPPORTED_OPTION", ["method", "minSize"]],
  [{ method: "uniform", axis: [1] }, "UNSUPPORTED_OPTION", ["method", "axis"]],
  [{ method: "uniform", toString: 1 }, "UNKNOWN_OPTION", []],
  [{ method: "kmeans", init: "random", minSize: 2 }, "CONFLICTING_OPTIONS", ["init", "minSize"]],
  [{ round: true, significantDigits: 2 }, "CONFLICTING_OPTIONS", ["round", "significantDigits"]],
  [{ method: "uniform", trim: 5 }, "INVALID_OPTION", ["trim"]],
  [{ cuts: [20, 10] }, "INVALID_OPTION", ["cuts"]],
  [{ cuts: [10], k: 3 }, "INVALID_K", ["cuts", "k"]],
  [{ method: "manual" }, "MISSING_OPTION", ["method", "cuts"]],
  [{ method: "quantile", probabilities: [25, 50] }, "INVALID_OPTION", ["probabilities"]],
  [{ method: "quantile", metric: "cosine" }, "INVALID_METRIC", ["method", "metric"]],
  [{ transform: "sqrt" }, "INVALID_OPTION", ["transform"]],
  [{ missingValues: -999 }, "INVALID_OPTION", ["missingValues"]],
])("rejects %j with %s", (options, code, optionNames) => {
  const error = catchInputError(() => cluster(THREE_GROUPS, options));
  expect(error.code).toBe(code);
  expect(listOptionNames(error)).toEqual(expect.arrayContaining(optionNames));
});

test.each([
  [{ method: "jenks" }, '"kmeans"?'],
  [{ method: "quantiles" }, '"quantile"'],
  [{ method: "uniform", k: "auto" }, "auto, kmeans, mixture"],
  [{ method: "uniform", minSize: 2 }, "kmeans"],
])("the error for %j suggests %s", (options, suggestion) => {
  expect(() => cluster(THREE_GROUPS, options)).toThrow(suggestion);
});

test("an undefined option counts as absent, and a false one conflicts with nothing", () => {
  const options = { k: 3, method: undefined, trim: undefined, closed: undefined };
  expect(breaks(THREE_GROUPS, options)).toEqual([6.5, 20.75]);
  expect(breaks(THREE_GROUPS, { k: 3, round: false, significantDigits: 1 })).toEqual([7, 20]);
});

test("rejects a method that the entry point or the column count does not support", () => {
  expect(catchInputError(() => breaks(THREE_GROUPS, { method: "mixture" })).code).toBe("UNSUPPORTED_OPTION");
  expect(catchInputError(() => breaks([[1, 2]])).code).toBe("TOO_MANY_COLUMNS");
  expect(catchInputError(() => cluster([[1, 2]], { method: "quantile" })).code).toBe("TOO_MANY_COLUMNS");
});

test("every option that an interface can parse has help, and accepts its own choices", () => {
  for (const [name, { help, choices = [], isValid }] of Object.entries(ALL_OPTION_SPECS)) {
    if (name !== "onProgress") expect(help, name).toBeTruthy();
    expect(choices.filter((choice) => !isValid(choice))).toEqual([]);
  }
});
