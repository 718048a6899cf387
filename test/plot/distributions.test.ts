import { describe, expect, it } from "vitest";
import { getAxisValue } from "../../src/histogram/axis.ts";
import { cluster, fitDistributions } from "../../src/index.ts";
import { buildDistributionsScene, buildQQScene } from "../../src/plot/scene/distributions.ts";
import { plotDistributions, plotQQ } from "../../src/plot.ts";
import { createColumn, THREE_GROUPS } from "../support/data.ts";
import { getTexts, hasInvalidCoordinate, withCode } from "./support.ts";

const standardNormal = { family: "normal", parameters: { mean: 0, sd: 1 } };
const getQuantiles = ({ axes, points }) =>
  points.map((point) => point.map((position) => getAxisValue(axes[0], position)));

describe("plotQQ", () => {
  it("pairs each sorted value with the quantile at its plotting position", () => {
    // qnorm((1:4 - 0.5) / 4) in R.
    const expected = [
      [-1.150349, -2],
      [-0.318639, 0],
      [0.318639, 1],
      [1.150349, 3],
    ];
    expect(getQuantiles(buildQQScene([3, -2, null, 1, 0], standardNormal))).toEqual(
      expected.map((pair) => pair.map((value) => expect.closeTo(value, 5))),
    );
  });

  it("places a weighted value at its mid-rank", () => {
    const [, [fitted]] = getQuantiles(buildQQScene([1, 2, 3, 4], standardNormal, { weights: [1, 2, 1, 0] }));
    expect(fitted).toBeCloseTo(0);
  });

  it("keeps both extremes of a large sample, on the diagonal of its best family", () => {
    const values = createColumn("lognormal", 20_000);
    const scene = buildQQScene(values);
    const observed = getQuantiles(scene).map(([, value]) => value);
    expect([observed[0], observed.at(-1)]).toEqual(
      [Math.min(...values), Math.max(...values)].map((value) => expect.closeTo(value)),
    );
    expect(scene.points.length).toBeLessThanOrEqual(502);
    expect(Math.max(...scene.points.slice(50, -50).map(([x, y]) => Math.abs(x - y)))).toBeLessThan(0.02);
  });

  it("accepts the result of a distribution cut, and rejects any other", () => {
    expect(getTexts(plotQQ(THREE_GROUPS, cluster(THREE_GROUPS, { method: "gamma", k: 2 })))).toContain(
      "Quantiles of the fitted gamma distribution",
    );
    expect(() => plotQQ(THREE_GROUPS, cluster(THREE_GROUPS, { method: "kmeans", k: 2 }))).toThrow(
      withCode("INVALID_RESULT"),
    );
  });
});

describe("plotDistributions", () => {
  it("scales the best density to the bars", () => {
    const values = createColumn("normal", 50_000);
    const { bins, curves } = buildDistributionsScene(values, fitDistributions(values));
    const getPeak = (heights) => Math.max(...heights);
    expect(curves[0].name).toBe("normal");
    expect(
      getPeak(curves[0].points.map(([, y]) => y)) / getPeak(bins.map(({ height }) => height)),
    ).toBeCloseTo(1, 1);
  });

  it.each([[[1, 2]], [[0, 0, 0, 5]], [[-1e300, 0, 1e300]], [THREE_GROUPS]])(
    "has valid coordinates for %o, as has plotQQ",
    (values) => {
      expect([plotDistributions(values), plotQQ(values)].some(hasInvalidCoordinate)).toBe(false);
    },
  );
});
