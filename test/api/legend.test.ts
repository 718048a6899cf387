import * as fc from "fast-check";
import { expect, test } from "vitest";
import { breaks, cluster, legend } from "../../src/index.ts";
import { createColumn, THREE_GROUPS } from "../support/data.ts";
import { readExampleColumns } from "../support/reference.ts";

const getLabels = (values, options, legendOptions) =>
  legend(cluster(values, { method: "kmeans", k: 3, ...options }), { locale: "en", ...legendOptions }).map(
    ({ label }) => label,
  );

const scaleGroups = (divisor) => THREE_GROUPS.map((value) => value / divisor);
const parseNumbers = (label) =>
  label
    .replaceAll(",", "")
    .match(/-?[\d.]+/g)
    .map(Number);

test("returns a label, the unrounded bounds and the row count of each class", () => {
  expect(legend(cluster(THREE_GROUPS, { method: "kmeans", k: 3 }), { locale: "en" })).toEqual([
    { label: "1 – <7", from: 1, to: 6.5, count: 3 },
    { label: "7 – <21", from: 6.5, to: 20.75, count: 3 },
    { label: "21 – 31", from: 20.75, to: 31, count: 2 },
  ]);
});

test("marks the open end of right-closed classes", () => {
  expect(getLabels(THREE_GROUPS, { closed: "right" })).toEqual(["1 – 6", ">6 – 20", ">20 – 31"]);
});

test("formats years as integers without a separator", () => {
  expect(getLabels([2000, 2001, 2002, 2003], { k: 2 })).toEqual(["2000 – <2002", "2002 – 2003"]);
});

test("rounds a cut between integers to the nearest one only in a wide class", () => {
  const options = { method: "uniform", k: 3 };
  expect(getLabels([0, 1, 8, 10], options)[0]).toBe("0 – <4");
  expect(getLabels([0, 1, 800, 1000], options)[0]).toBe("0 – <333");
  expect(getLabels([0, 333, 800, 1000], options)[0]).toBe("0 – <334");
});

test("labels a one-value class by its value only at an end, or if its interval has one integer", () => {
  expect(getLabels([-9, 1, 2], { k: 2 })).toEqual(["-9", "-3 – 2"]);
  expect(getLabels([5, 5, 5])).toEqual(["5"]);
  expect(getLabels([1, 2, 2, 3])).toEqual(["1", "2", "3"]);
  expect(getLabels([1, 2, 3, 14, 14, 25, 26, 27], { method: "pretty" })[1]).toBe("10 – <20");
});

test("rounds a cut to the nearest displayed digit", () => {
  const values = [0, 100.5, 12079.92];
  expect(getLabels(values, { method: "uniform", k: 2 })[0]).toBe("0 – <6,040");
  const property = fc.property(
    fc.integer({ min: 1, max: 1000 }),
    fc.integer({ min: -4, max: 6 }),
    (seed, power) => {
      const data = createColumn("normal", 60, seed).map((value) => value * 10 ** power);
      for (const { label, to } of legend(cluster(data, { method: "kmeans", k: 4 }), { locale: "en" }).slice(
        1,
        -1,
      )) {
        const decimalCount = label.split("<")[1].split(".")[1]?.length ?? 0;
        expect(parseNumbers(label)[1]).toBe(Number(to.toFixed(decimalCount)));
      }
    },
  );
  return fc.assert(property, { seed: 1, numRuns: 60 });
});

test("prints recorded extremes as they are", () => {
  const labels = getLabels([0.012, 0.02, 0.15, 0.16, 0.29, 0.301], {}, { format: { style: "percent" } });
  expect(labels).toEqual(["1.2% – <8.6%", "8.6% – <22.5%", "22.5% – 30.1%"]);
});

test("adds a digit to an explicit format rather than print 30.1% as 31%", () => {
  const format = { style: "percent", maximumFractionDigits: 0 };
  expect(getLabels([0.012, 0.02, 0.15, 0.16, 0.29, 0.301], { round: true }, { format })[2]).toBe(
    "20.0% – 30.1%",
  );
});

test.each(["kmeans", "quantile", "normal"])("uses one decimal count for all bounds of %s", (method) => {
  const labels = getLabels(readExampleColumns("county_unemployment").rate, { method, k: 5 });
  expect(
    new Set(
      labels
        .join(" ")
        .match(/\.\d+/g)
        .map(({ length }) => length),
    ).size,
  ).toBe(1);
});

test("formats dates, with each day on its side of the cut", () => {
  const times = ["2020-01-10", "2020-01-11", "2020-01-14", "2020-01-15"].map(Date.parse);
  expect(getLabels(times, { k: 2 }, { dates: true })).toEqual([
    "2020-01-10 – <2020-01-13",
    "2020-01-13 – 2020-01-15",
  ]);
  expect(getLabels(times, { k: 2, closed: "right" }, { dates: true })[0]).toBe("2020-01-10 – 2020-01-12");
});

test("formats the cuts of a saved model of dates to the minute", () => {
  const { model } = cluster([new Date("2020-01-10"), new Date("2020-01-13")], { method: "uniform", k: 2 });
  expect(legend(model).map(({ label }) => label)).toEqual(["<2020-01-11 12:00", "≥2020-01-11 12:00"]);
});

test("labels manual cuts independently of the data", () => {
  const options = { method: "manual", k: undefined, cuts: [10, 20.5] };
  expect(getLabels([1, 2, 25], options)).toEqual(["<10.0", "10.0 – <20.5", "≥20.5"]);
  expect(getLabels([15], { ...options, closed: "right" })).toEqual(["≤10.0", ">10.0 – 20.5", ">20.5"]);
});

test("accepts a saved model, its JSON text and the output of breaks", () => {
  const { model } = cluster(THREE_GROUPS, { method: "kmeans", k: 3 });
  for (const source of [model, JSON.stringify(model), breaks(THREE_GROUPS, { k: 3 })]) {
    expect(legend(source, { locale: "en" })).toEqual([
      { label: "<6.50", from: -Infinity, to: 6.5 },
      { label: "6.50 – <20.75", from: 6.5, to: 20.75 },
      { label: "≥20.75", from: 20.75, to: Infinity },
    ]);
  }
  expect(legend([5], { closed: "right" }).map(({ label }) => label)).toEqual(["≤5", ">5"]);
});

test("applies locale and format", () => {
  expect(getLabels(scaleGroups(10), {}, { locale: "de" })[0]).toBe("0,10 – <0,65");
  expect(getLabels(THREE_GROUPS, {}, { format: { style: "currency", currency: "USD" } })[0]).toBe(
    "$1.00 – <$7.00",
  );
  expect(getLabels(scaleGroups(1e-6), {}, { format: { notation: "compact" } })[0]).toBe("1M – <6.5M");
  expect(getLabels(scaleGroups(10), {}, { format: { maximumFractionDigits: 1 } })[1]).toBe("0.7 – <2.1");
});

test("adds digits if format would list a value in the wrong class", () => {
  expect(getLabels(scaleGroups(1e4), {}, { format: { maximumFractionDigits: 2 } })[1]).toBe(
    "0.0007 – <0.0021",
  );
});

test("labels are distinct, and each value satisfies only the label of its class", () => {
  const isListedIn = (label, value) => {
    const [first, second] = label.replaceAll(",", "").split(" – ");
    const satisfiesBound = (text, testUnsigned) => {
      const bound = Number(text.replace(/^[<>≤≥]/, ""));
      return (
        { "<": value < bound, ">": value > bound, "≤": value <= bound, "≥": value >= bound }[text[0]] ??
        testUnsigned(bound)
      );
    };
    if (second === undefined) return satisfiesBound(first, (bound) => value === bound);
    return (
      satisfiesBound(first, (bound) => value >= bound) && satisfiesBound(second, (bound) => value <= bound)
    );
  };
  const cases = fc.record({
    shape: fc.constantFrom("normal", "pareto", "integer"),
    n: fc.integer({ min: 2, max: 200 }),
    seed: fc.integer({ min: 1, max: 1000 }),
    scale: fc.constantFrom(1, -1, 1e-5, 1e20, 1e-150),
    offset: fc.constantFrom(0, 0, -50, 1e12),
    options: fc.record({
      method: fc.constantFrom("kmeans", "uniform", "quantile", "box", "normal"),
      k: fc.integer({ min: 1, max: 9 }),
      closed: fc.constantFrom("left", "right"),
    }),
    format: fc.constantFrom(undefined, { maximumFractionDigits: 0 }, { maximumSignificantDigits: 2 }),
  });
  const property = fc.property(cases, ({ shape, n, seed, scale, offset, options, format }) => {
    const values = createColumn(shape, n, seed).map((value) => (value + offset) * scale);
    const fit = cluster(values, options);
    const labels = legend(fit, { locale: "en", format }).map(({ label }) => label);
    expect(new Set(labels).size).toBe(fit.k);
    const matchingLabels = Array.from(values, (value) => labels.filter((label) => isListedIn(label, value)));
    expect(matchingLabels).toEqual(Array.from(fit.labels, (label) => [labels[label]]));
  });
  return fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  [
    "a fit without cuts",
    () =>
      legend(
        cluster(
          [
            [1, 2],
            [3, 1],
            [9, 9],
          ],
          { method: "kmeans", k: 2 },
        ),
      ),
    "NO_CUTS",
  ],
  ["unsorted cuts", () => legend([2, 1]), "INVALID_CUTS"],
  ["an invalid locale", () => legend([1], { locale: "not a locale" }), "INVALID_OPTION"],
  [
    "a closed side that contradicts the model",
    () => getLabels(THREE_GROUPS, {}, { closed: "right" }),
    "CONFLICTING_OPTIONS",
  ],
])("rejects %s", (_, call, code) => {
  expect(call).toThrow(expect.objectContaining({ code }));
});
