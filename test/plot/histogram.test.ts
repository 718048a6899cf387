import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { createClampedScale, createPositionScale, getAxisValue } from "../../src/histogram/axis.ts";
import { chooseAxis } from "../../src/histogram/choose-axis.ts";
import { cluster, NOISE_LABEL } from "../../src/index.ts";
import { listMethodNames } from "../../src/methods/registry.ts";
import { NOISE_COLOR } from "../../src/plot/draw/colors.ts";
import { buildFitScene } from "../../src/plot/scene/scene.ts";
import { plot } from "../../src/plot.ts";
import { createColumn, THREE_GROUPS } from "../support/data.ts";
import { readExampleColumns } from "../support/reference.ts";
import { getBars, getTexts, hasInvalidCoordinate } from "./support.ts";

const fitKMeans = (values, k) => cluster(values, { method: "kmeans", k });
const sum = (values) => values.reduce((total, value) => total + value, 0);
/** The sum of the bins' heights; a divided bin counts once. */
const sumHeights = ({ bars }) => sum(bars.map(({ base, height, isLast }) => (isLast ? height - base : 0)));

describe("the histogram", () => {
  it("colors the bars by cluster, and draws each cut between them", () => {
    const figure = plot({ price: THREE_GROUPS }, fitKMeans({ price: THREE_GROUPS }, 3));
    const cuts = [...figure.querySelector("[stroke-dasharray]").children].map(
      (line) => +line.getAttribute("x1"),
    );
    const bars = getBars(figure);
    const fills = [...new Set(bars.map(({ fill }) => fill))];
    expect(fills).toHaveLength(3);
    for (const { left, fill } of bars)
      expect(cuts.filter((cut) => cut < left)).toHaveLength(fills.indexOf(fill));
    expect(getTexts(figure)).toEqual(
      expect.arrayContaining(["price", "Rows", "6.5", "20.8", "< 6.5· 3 rows", "6.5 – 20.8· 3 rows"]),
    );
  });

  it.each(listMethodNames(1))("counts every row once for %s", (method) => {
    const values = [...createColumn("lognormal", 300), Number.NaN];
    const fit = cluster(values, { method, ...(!["box", "dbscan"].includes(method) && { k: 3 }) });
    expect(sumHeights(buildFitScene(values, fit, {}))).toBeCloseTo(300);
    expect(hasInvalidCoordinate(plot(values, fit))).toBe(false);
  });

  it.each([
    ["normal", { method: "normal" }],
    ["lognormal", { method: "lognormal" }],
    ["lognormal", { method: "mixture", family: "lognormal" }],
    ["normal", { method: "mixture" }],
    ["uniform", { method: "uniform" }],
    ["bands", { method: "mixture", family: "uniform" }],
  ])("matches the fitted density to the bars of %s values, with %o", (shape, options) => {
    const values =
      shape === "bands"
        ? createColumn("uniform", 100_000).map((value) => (value < 50 ? value : 3 * value))
        : createColumn(shape, 100_000);
    const { bars, curves } = buildFitScene(values, cluster(values, { ...options, k: 2 }), {});
    const isInner = ({ from, to }) =>
      bars.some((bar) => Math.abs(bar.to - from) < 1e-9) &&
      bars.some((bar) => Math.abs(bar.from - to) < 1e-9);
    const fullBars = bars.filter((bar) => isInner(bar) && bar.to - bar.from > 1 / 92 && bar.height > 800);
    expect(fullBars.length).toBeGreaterThan(20);
    for (const { from, to, height } of fullBars) {
      const [, expected] = curves.total.find(([position]) => position >= (from + to) / 2);
      expect(Math.abs(expected / height - 1)).toBeLessThan(0.15);
    }
  });

  it("colors the bars by the exact labels of a density method, with noise in gray", () => {
    const values = [...createColumn("uniform", 60).map((value) => value / 50), 5, 9];
    const fit = cluster(values, { method: "dbscan", epsilon: 0.5, minSamples: 4 });
    const { bars } = buildFitScene(values, fit, {});
    expect(
      sum(bars.map(({ cluster, base, height }) => (cluster === NOISE_LABEL ? height - base : 0))),
    ).toBeCloseTo(2);
    expect(getBars(plot(values, fit)).at(-1).fill).toBe(NOISE_COLOR);
  });

  it("uses the caller's colors", () => {
    const figure = plot(THREE_GROUPS, fitKMeans(THREE_GROUPS, 2), { colors: ["pink", "navy"] });
    expect([...new Set(getBars(figure).map(({ fill }) => fill))]).toEqual(["pink", "navy"]);
  });

  it("draws no density where none was fitted", () => {
    expect(buildFitScene(THREE_GROUPS, fitKMeans(THREE_GROUPS, 3), {}).curves).toBeUndefined();
  });

  it("stacks a point mass at zero under the next cluster in its bin", () => {
    const values = [...new Array(800).fill(0), ...createColumn("uniform", 200).map((value) => value + 0.01)];
    const { bars } = buildFitScene(values, cluster(values, { cuts: [0.001] }), {});
    expect(bars[0]).toMatchObject({ cluster: 0, base: 0, height: 800 });
  });

  it("stacks a tall bar whose cut would give half its width to a few of its rows", () => {
    const values = [...new Array(800).fill(0), ...createColumn("uniform", 200)];
    const { to } = buildFitScene(values, fitKMeans(values, 1), { scale: "linear" }).bars[0];
    const { bars } = buildFitScene(values, cluster(values, { cuts: [50 * to] }), { scale: "linear" });
    expect(bars.slice(0, 2)).toMatchObject([
      { cluster: 0, to },
      { cluster: 1, from: bars[0].from, base: bars[0].height },
    ]);
  });

  it("aligns bins to integer data, so that uniform counts have equal heights", () => {
    const values = Array.from({ length: 7000 }, (_, row) => row % 100);
    expect(
      new Set(buildFitScene(values, fitKMeans(values, 1), {}).bars.map(({ height }) => height)).size,
    ).toBe(1);
  });

  it("shows weight where there are weights", () => {
    const weights = THREE_GROUPS.map(() => 2.5);
    const scene = buildFitScene(THREE_GROUPS, cluster(THREE_GROUPS, { method: "kmeans", k: 3, weights }), {
      weights,
    });
    expect([scene.unit, sumHeights(scene)]).toEqual(["Weight", 20]);
  });

  it("scales a sample up to the table, for a result without labels", () => {
    const values = createColumn("normal", 50_000);
    const { labels: _, ...fit } = fitKMeans(values, 3);
    const scene = buildFitScene(values.subarray(0, 1000), fit, {});
    expect(sumHeights(scene)).toBeCloseTo(50_000);
    expect(scene.captions).toEqual(["Drawn from a sample of 1,000 rows"]);
  });

  it("draws any finite numbers", () => {
    const values = fc.array(
      fc.oneof(fc.double({ noNaN: true, noDefaultInfinity: true }), fc.integer({ min: -3, max: 9 })),
      { minLength: 1, maxLength: 30 },
    );
    const property = fc.property(values, fc.constantFrom("kmeans", "uniform", "normal"), (list, method) => {
      const fit = cluster(list, { method, k: 3 });
      expect(sumHeights(buildFitScene(list, fit, {}))).toBeCloseTo(list.length);
      expect(hasInvalidCoordinate(plot(list, fit))).toBe(false);
    });
    return fc.assert(property, { seed: 1, numRuns: 150, examples: [[[-6.4e-323], "kmeans"]] });
  });
});

describe("the axis", () => {
  const getCentralFraction = (values) => {
    const sorted = Float64Array.from(values).sort();
    const getPosition = createClampedScale(chooseAxis(values, { label: "" }));
    return (
      getPosition(sorted[Math.floor(0.9 * sorted.length)]) -
      getPosition(sorted[Math.floor(0.1 * sorted.length)])
    );
  };
  const cauchy = createColumn("uniform", 2000).map((value) => Math.tan(Math.PI * (value / 100 - 0.5)));

  it.each([
    ["populations", readExampleColumns("country_populations").population, "log"],
    [
      "two modes of different magnitude",
      createColumn("lognormal", 4000).map((value, row) => (row % 3 ? value : 30 + 2 * value)),
      "log",
    ],
    ["tails on both sides", cauchy, "symlog"],
    ["tails around a large offset", cauchy.map((value) => value + 1.7e12), "symlog"],
    ["a sentinel value", [-1.7976931348623157e308, ...THREE_GROUPS], "linear"],
    ["one gross outlier", [...createColumn("normal", 500), 9999], "linear"],
    ["a mild skew", readExampleColumns("county_unemployment").rate, "linear"],
  ])("gives the central 80% at least 15% of its length, for %s", (_, values, kind) => {
    expect(chooseAxis(values, { label: "" }).spacing.kind).toBe(kind);
    expect(getCentralFraction(values)).toBeGreaterThan(0.15);
  });

  it("maps positions back to their values", () => {
    const axis = chooseAxis(cauchy, { label: "" });
    for (const value of [-50, -0.01, 0.3, 200])
      expect(getAxisValue(axis, createPositionScale(axis)(value))).toBeCloseTo(value, 8);
  });

  it("applies the scale option, and names it in the title", () => {
    expect(getTexts(plot(THREE_GROUPS, fitKMeans(THREE_GROUPS, 3), { scale: "log" }))).toContain(
      "Value (log scale)",
    );
    expect(chooseAxis(cauchy, { label: "" }, "linear").spacing.kind).toBe("linear");
  });
});
