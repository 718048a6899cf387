import { describe, expect, it } from "vitest";
import { breaks, cluster } from "../../src/index.ts";
import { createColorScale, plotLegend, SCHEME_NAMES } from "../../src/plot.ts";
import { THREE_GROUPS } from "../support/data.ts";
import { getTexts, selectAll, withCode } from "./support.ts";

const fit = cluster(THREE_GROUPS, { method: "kmeans", k: 3 });
/** From colorbrewer2.org. */
const BLUES = ["#deebf7", "#9ecae1", "#3182bd"];

describe("createColorScale", () => {
  it("colors values alike for a result, a saved model and cuts", () => {
    for (const source of [fit, JSON.stringify(fit.model), breaks(THREE_GROUPS, { k: 3 })]) {
      const scale = createColorScale(source, { scheme: "Blues" });
      expect(THREE_GROUPS.map(scale)).toEqual(Array.from(fit.labels, (label) => BLUES[label]));
    }
  });

  it.each([
    ["left", 1],
    ["right", 0],
  ])("gives a value on a %s-closed cut the color of its label", (closed, label) => {
    const scale = createColorScale(cluster([1, 5, 9], { cuts: [5], closed }));
    expect(scale(5)).toBe(scale.colors[label]);
  });

  it("has separate colors for missing values, sentinels and noise", () => {
    const scale = createColorScale({ ...fit.model, missingValues: [-9999] }, { missingColor: "pink" });
    expect([null, undefined, Number.NaN, "", -9999].map(scale)).toEqual(new Array(5).fill("pink"));
    expect([-1, -2].map(scale.getLabelColor)).toEqual(["pink", scale.noiseColor]);
  });

  it("puts the neutral color of a diverging scheme at the center", () => {
    const getColors = (cuts, options) => createColorScale(cuts, { scheme: "RdBu", ...options }).colors;
    expect(getColors([-1, 1, 2])).toEqual(["#f4a582", "#f7f7f7", "#92c5de", "#0571b0"]);
    expect(getColors([10, 20], { center: 10 })).toEqual(["#f4a582", "#92c5de", "#0571b0"]);
    expect(getColors([10, 20], { center: 10, reverse: true })).toEqual(["#92c5de", "#f4a582", "#ca0020"]);
  });

  it("has a distinct color for each class, for every scheme and class count", () => {
    for (const scheme of Object.entries(SCHEME_NAMES).flat(2)) {
      for (const k of [1, 2, 3, 8, 12, 20]) {
        const { colors } = createColorScale(
          Array.from({ length: k - 1 }, (_, index) => index + 1),
          { scheme },
        );
        expect(new Set(colors.filter((color) => /^#[\da-f]{6}$/.test(color))).size).toBe(k);
      }
    }
  });

  it("maps the labels of a many-column fit to categorical colors", () => {
    const scale = createColorScale(
      cluster(
        [
          [1, 2],
          [2, 1],
          [9, 9],
        ],
        { method: "kmeans", k: 2 },
      ),
    );
    expect([0, 1].map(scale)).toEqual(["#1b9e77", "#d95f02"]);
  });

  it.each([
    [{ scheme: "Bleus" }, "INVALID_OPTION"],
    [{ scheme: ["red"] }, "INVALID_OPTION"],
    [{ missingColor: 'red" onload="x' }, "INVALID_OPTION"],
    [{ scheme: "Blues", center: 0 }, "CONFLICTING_OPTIONS"],
  ])("rejects %o", (options, code) => {
    expect(() => createColorScale(fit, options)).toThrow(withCode(code));
  });
});

it("plotLegend has a swatch, a label and a count for each class, and one for missing values", () => {
  const figure = plotLegend(cluster([...THREE_GROUPS, null], { method: "kmeans", k: 3 }), {
    scheme: "Blues",
    locale: "en",
  });
  expect(selectAll(figure, "rect").map((swatch) => swatch.getAttribute("fill"))).toEqual([
    ...BLUES,
    "#cccccc",
  ]);
  expect(getTexts(figure)).toEqual(["1 – <7(3)", "7 – <21(3)", "21 – 31(2)", "No data"]);
});
