import { expect, test } from "vitest";
import { breaks, cluster } from "../../src/index.ts";
import { listCodes } from "../api/assertions.ts";
import { createColumn } from "../support/data.ts";

const values = createColumn("lognormal", 2000).map((value) => 1000 * value);

test.each(["left", "right"])(
  "significantDigits rounds each cut, and counts the moved rows, closed %s",
  (closed) => {
    const options = { method: "kmeans", k: 5, closed };
    const exact = cluster(values, options);
    const fit = cluster(values, { ...options, significantDigits: 2 });
    expect(fit.cuts).toEqual(exact.cuts.map((cut) => Number(cut.toPrecision(2))));
    expect(breaks(values, { ...options, significantDigits: 2 })).toEqual(fit.cuts);
    expect([...fit.labels]).toEqual(
      Array.from(values, (value) => fit.cuts.filter((cut) => cut <= value).length),
    );
    expect(fit.movedRows).toBe(fit.labels.filter((label, row) => label !== exact.labels[row]).length);
    expect(listCodes(fit)).toEqual(["ROWS_MOVED"]);
  },
);

test("cuts that would collide keep more digits", () => {
  expect(breaks([1000, 1003], { method: "uniform", k: 3, significantDigits: 1 })).toEqual([1001, 1002]);
});

test("cuts stay symmetric around center", () => {
  expect(breaks([63, 137], { method: "uniform", k: 3, center: 100, significantDigits: 1 })).toEqual([
    90, 110,
  ]);
});

test("a method that returns fewer classes than k has a diagnostic, unless k was not set", () => {
  const uniform = createColumn("uniform", 500);
  expect(listCodes(cluster(uniform, { method: "headtail", k: 5 }))).toContain("K_REDUCED");
  expect(listCodes(cluster(values, { method: "headtail" }))).not.toContain("K_REDUCED");
});
