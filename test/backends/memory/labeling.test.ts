import { expect, test } from "vitest";
import { breaks, cluster } from "../../../src/index.ts";
import { createColumn } from "../../support/data.ts";

const SIZE = 20_001;
const COLUMNS = {
  "a heavy right tail": createColumn("pareto", SIZE),
  "a heavy left tail and missing values": createColumn("pareto", SIZE)
    .map((value) => -value)
    .fill(Number.NaN, 50, 60)
    .fill(Number.POSITIVE_INFINITY, 70, 72),
  "sorted values": createColumn("sorted", SIZE),
  "sorted values with ties": createColumn("lognormal", SIZE).map(Math.floor).sort(),
  "sorted values after a sentinel": createColumn("sorted", SIZE).with(0, -3.4e38),
  "sorted values before a missing value": createColumn("sorted", SIZE).with(-1, Number.POSITIVE_INFINITY),
};

const toCloseMatchers = (values) =>
  values.map((value) =>
    Number.isNaN(value) ? value : expect.closeTo(value, 9 - Math.log10(Math.abs(value) + 1)),
  );

// A plain array takes no shortcut.
test.each(Object.keys(COLUMNS))("the shortcuts give the result of the general passes on %s", (name) => {
  const values = COLUMNS[name];
  const plain = [...values];
  for (const options of [
    { method: "uniform", k: 7 },
    { method: "uniform", k: 2, closed: "right" },
    { method: "quantile", k: 7 },
    { method: "kmeans", k: 3 },
  ]) {
    const fit = cluster(values, options);
    const { cuts, sizes, ranges, centers, sds, labels } = cluster(plain, options);
    expect(fit).toMatchObject({
      cuts,
      sizes,
      ranges,
      centers: toCloseMatchers(centers),
      sds: toCloseMatchers(sds),
    });
    expect(fit.labels.findIndex((label, row) => label !== labels[row])).toBe(-1);
    expect(breaks(values, options)).toEqual(cuts);
  }
});
