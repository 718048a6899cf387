import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cluster, legend } from "../../src/index.ts";
import { plot, plotComparison, report } from "../../src/plot.ts";
import { getTexts, hasInvalidCoordinate, parseHtml, withCode } from "./support.ts";

const days = ["2020-01-10", "2020-01-11", "2020-01-12", "2023-06-01", "2023-06-02", "2023-06-04"];
const dates = days.map((day) => new Date(day));
const fitKMeans = (data, options = {}) => cluster(data, { method: "kmeans", k: 2, ...options });

describe("dates", () => {
  it.each([
    ["a list", dates, {}, {}],
    ["a column", { day: dates }, {}, {}],
    ["objects", dates.map((day) => ({ day })), { columns: ["day"] }, {}],
    ["numbers named by the dates option", { day: dates.map(Number) }, {}, { dates: ["day"] }],
  ])("are shown as dates, given %s", (_, data, options, plotOptions) => {
    const fit = fitKMeans(data, options);
    expect(getTexts(plot(data, fit, plotOptions))).toEqual(
      expect.arrayContaining(["2021-01", "2021-09-22", "< 2021-09-22· 3 rows"]),
    );
    expect(getTexts(plotComparison(data, [fit], plotOptions))).toContainEqual(
      expect.stringMatching(/^2022(-01)?$/),
    );
    const table = parseHtml(report(data, fit, plotOptions)).querySelector("table");
    expect(table.textContent).toContain("2020-01-10 to 2020-01-12");
  });

  it("label only their own axis of a scatter", () => {
    const rows = dates.map((day, row) => [row, day]);
    expect(getTexts(plot(rows, fitKMeans(rows)))).toEqual(expect.arrayContaining(["2", "2022-01"]));
  });

  it.each([
    ["left", "2020-01-13"],
    ["right", "2020-01-12"],
  ])("have the same day for a %s-closed cut in the figure and the legend", (closed, day) => {
    const times = ["2020-01-10", "2020-01-11", "2020-01-14", "2020-01-15"].map((text) => new Date(text));
    const fit = fitKMeans(times, { closed });
    expect(getTexts(plot(times, fit))).toContain(`${closed === "left" ? "<" : "≤"} ${day}· 2 rows`);
    expect(legend(fit)[0].label.endsWith(day)).toBe(true);
  });

  it("reject a column that was not clustered", () => {
    expect(() => plot({ day: dates }, fitKMeans({ day: dates }), { dates: ["dya"] })).toThrow(
      withCode("UNKNOWN_COLUMN"),
    );
  });

  it("get ticks for any span, from a millisecond to millennia", () => {
    const offsets = fc.array(fc.integer({ min: 0, max: 1000 }), { minLength: 1, maxLength: 12 });
    const property = fc.property(offsets, fc.integer({ min: 0, max: 11 }), (list, power) => {
      const times = list.map((offset) => new Date(1.7e12 + offset * 10 ** power));
      const figure = plot(times, fitKMeans(times));
      expect(hasInvalidCoordinate(figure)).toBe(false);
      expect(getTexts(figure.querySelector("[aria-label='x-axis tick label']"))[0]).toMatch(/^≤?\d{4}/);
    });
    return fc.assert(property, { seed: 1, numRuns: 60 });
  });
});
