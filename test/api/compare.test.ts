import { expect, test } from "vitest";
import { compare } from "../../src/api/compare.ts";
import { predict } from "../../src/index.ts";
import { listMethodNames } from "../../src/methods/registry.ts";
import { createColumn, THREE_GROUPS, THREE_GROUPS_LABELS } from "../support/data.ts";
import { readExampleColumns } from "../support/reference.ts";
import { catchInputError } from "./assertions.ts";

const listNames = (entries) => entries.map(({ name }) => name);
const { species: _, ...iris } = readExampleColumns("iris");

test("every method that applies is run or skipped with its reason", () => {
  const { methods, skipped } = compare([0, ...THREE_GROUPS], { k: 3 });
  expect(listNames([...methods, ...skipped]).sort()).toEqual(listMethodNames(1).sort());
  expect(listNames(skipped)).toEqual(["lognormal", "gamma", "weibull", "geometric"]);
  expect(new Set(skipped.map(({ code }) => code))).toEqual(new Set(["OUTSIDE_SUPPORT"]));
});

test("without a truth, exact k-means ranks first, and methods with another k rank last", () => {
  const { methods } = compare(createColumn("lognormal", 300), { k: 2 });
  expect(methods[0].name).toBe("kmeans");
  const others = methods.slice(methods.findIndex(({ k }) => k !== 2));
  expect(listNames(others)).toContain("box");
  expect(others.every(({ k }) => k !== 2)).toBe(true);
});

test("k is the number of true classes, else what auto finds, else 5", () => {
  const methods = ["uniform"];
  const unimodal = Array.from(createColumn("normal", 300));
  expect(compare(THREE_GROUPS, { methods, truth: THREE_GROUPS_LABELS }).k).toBe(3);
  expect(compare([...unimodal, ...unimodal.map((value) => value + 100)], { methods }).k).toBe(2);
  expect(compare(unimodal, { methods })).toMatchObject({ k: 5, diagnostics: [{ code: "NO_CLUSTERS" }] });
});

test("data, weights and truth that can be read only once serve every method", () => {
  const options = { k: 3, methods: ["uniform", "kmeans"] };
  const weights = [1, 1, 1, 2, 2, 2, 1, 3];
  const fromIterators = compare(THREE_GROUPS.values(), {
    ...options,
    weights: weights.values(),
    truth: THREE_GROUPS_LABELS.values(),
  });
  expect(fromIterators).toEqual(compare(THREE_GROUPS, { ...options, weights, truth: THREE_GROUPS_LABELS }));
  expect(fromIterators.methods[0].weights).toEqual([3, 6, 4]);
});

test("a model of unnamed data takes any one column", () => {
  const [{ model }] = compare(THREE_GROUPS, { k: 3, methods: ["kmeans"] }).methods;
  expect([...predict(model, { other: THREE_GROUPS })]).toEqual(THREE_GROUPS_LABELS);
});

test("progress never decreases, and ends at 1", () => {
  const fractions = [];
  compare(THREE_GROUPS, { k: 2, onProgress: ({ done }) => fractions.push(done) });
  expect(fractions).toEqual(fractions.toSorted((a, b) => a - b));
  expect(fractions.at(-1)).toBe(1);
});

test.each([
  [[Number.NaN], { k: 2 }, "NO_VALID_ROWS"],
  [THREE_GROUPS, { truth: [1, 2] }, "LENGTH_MISMATCH"],
  [THREE_GROUPS, { methods: ["jenks"] }, "UNKNOWN_METHOD"],
  [THREE_GROUPS, { trim: 0.1 }, "UNKNOWN_OPTION"],
])("invalid input %j, %j is the error %s, not a list of skipped methods", (data, options, code) => {
  expect(catchInputError(() => compare(data, options)).code).toBe(code);
});

test("a method gains no explained variance by labeling rows as noise", () => {
  const { methods } = compare(iris, { k: 2, methods: ["hdbscan", "dbscan", "kmeans"], standardize: true });
  expect(methods.find(({ name }) => name === "dbscan").noise).toBeGreaterThan(0);
  expect(methods[0].explained).toBeCloseTo(methods.find(({ name }) => name === "kmeans").explained, 12);
});

test("a metric applies to every method, and one without it is skipped", () => {
  const { methods, skipped } = compare(iris, { k: 3, metric: "cosine", methods: ["kmeans", "normal"] });
  expect(methods).toMatchObject([{ name: "kmeans", model: { preprocessing: [{ type: "normalize" }] } }]);
  expect(skipped).toMatchObject([{ name: "normal", code: "INVALID_METRIC" }]);
});
