import { describe, expect, it } from "vitest";
import { getAxisValue } from "../../src/histogram/axis.ts";
import { cluster } from "../../src/index.ts";
import { NOISE_COLOR } from "../../src/plot/draw/colors.ts";
import { buildFitScene } from "../../src/plot/scene/scene.ts";
import { plot } from "../../src/plot.ts";
import { createBlobs } from "../support/data.ts";
import { readExampleColumns } from "../support/reference.ts";
import { getNumber, getTexts, hasInvalidCoordinate, selectAll, withCode } from "./support.ts";

const { species, ...iris } = readExampleColumns("iris");
const petals = { length: iris.petal_length, width: iris.petal_width };
const fitKMeans = (data, k) => cluster(data, { method: "kmeans", k, standardize: false });
const toDataUnits = ({ axes }, point) => point.map((position, index) => getAxisValue(axes[index], position));

function isInside([x, y], outline) {
  const crossed = outline.slice(1).filter(([x2, y2], index) => {
    const [x1, y1] = outline[index];
    return y1 > y !== y2 > y && x < x1 + ((y - y1) * (x2 - x1)) / (y2 - y1);
  });
  return crossed.length % 2 === 1;
}

describe("the scatter", () => {
  it("shows many columns on their principal axes", () => {
    // The fractions are those of R's prcomp(iris[1:4], scale. = TRUE).
    const labels = ["Principal axis 1 (73% of the variance)", "Principal axis 2 (23% of the variance)"];
    expect(getTexts(plot(iris, fitKMeans(iris, 3)))).toEqual(expect.arrayContaining(labels));
  });

  it("shows chosen columns, and positions the centers on them", () => {
    const fit = fitKMeans(iris, 3);
    const scene = buildFitScene(iris, fit, { x: "petal_width", y: 0 });
    expect(scene.axes.map(({ label }) => label)).toEqual(["petal_width", "sepal_length"]);
    expect(toDataUnits(scene, scene.centers[2])).toEqual([
      expect.closeTo(fit.centers[2][3]),
      expect.closeTo(fit.centers[2][0]),
    ]);
    expect(() => plot(iris, fit, { x: "petal_widht" })).toThrow(withCode("UNKNOWN_COLUMN"));
  });

  it.each([{}, { x: "width" }])("draws k-means' boundary halfway between the centers, with %o", (view) => {
    const fit = fitKMeans(petals, 2);
    const scene = buildFitScene(petals, fit, view);
    expect(scene.boundaries.length).toBeGreaterThan(20);
    for (const point of scene.boundaries.flat()) {
      const [x, y] = view.x ? toDataUnits(scene, point).reverse() : toDataUnits(scene, point);
      const [one, other] = fit.centers.map((center) => Math.hypot(x - center[0], y - center[1]));
      expect(one).toBeCloseTo(other, 2);
    }
  });

  it("draws an axis's cuts with each row on its own side", () => {
    const { points, boundaries } = buildFitScene(iris, cluster(iris, { method: "uniform", k: 3 }), {});
    for (const { x, cluster } of points.dots)
      expect(boundaries.filter(([[cut]]) => cut <= x)).toHaveLength(cluster);
  });

  it.each(["mixture", "kmeans"])("draws ellipses that hold 95 in 100 rows, for %s", (method) => {
    const { columns } = createBlobs({ n: 3000, d: 4, k: 3, spread: 6 });
    const { points, ellipses } = buildFitScene(columns, cluster(columns, { method, k: 3 }), {});
    const inside = points.dots.filter(({ x, y, cluster }) => isInside([x, y], ellipses[cluster]));
    expect(inside.length / 3000).toBeCloseTo(0.95, 1.5);
  });

  it("draws a transformed model in the data's units", () => {
    const { columns } = createBlobs({ n: 2000, d: 2, k: 2, spread: 4 });
    const data = { spend: columns.x0.map(Math.exp), age: columns.x1 };
    const scene = buildFitScene(
      data,
      cluster(data, { method: "mixture", k: 2, transform: { spend: "log" } }),
      {},
    );
    const { x, y } = scene.points.dots[0];
    expect(toDataUnits(scene, [x, y])).toEqual([expect.closeTo(data.spend[0]), expect.closeTo(data.age[0])]);
    const inside = scene.points.dots.filter((dot) => isInside([dot.x, dot.y], scene.ellipses[dot.cluster]));
    expect(inside.length / 2000).toBeCloseTo(0.95, 1.5);
  });

  it("draws noise in gray, under the clusters, and lists it", () => {
    const figure = plot(petals, cluster(petals, { method: "dbscan", epsilon: 0.15, minSamples: 5 }));
    expect(figure.querySelector("[aria-label=rows] > g").getAttribute("fill")).toBe(NOISE_COLOR);
    expect(getTexts(figure)).toContainEqual(expect.stringMatching(/^Noise· \d+ rows$/));
  });

  it("draws a result in which every row is noise", () => {
    const figure = plot(iris, cluster(iris, { method: "dbscan", epsilon: 1e-6, minSamples: 9 }));
    expect([selectAll(figure, "[aria-label=rows] circle").length, hasInvalidCoordinate(figure)]).toEqual([
      150,
      false,
    ]);
  });

  it("puts a categorical column on an axis, and counts imputed rows that lack a coordinate", () => {
    const data = { length: iris.petal_length.with(0, null), species };
    const texts = getTexts(
      plot(data, cluster(data, { method: "kmeans", k: 3, categorical: ["species"], impute: true })),
    );
    expect(texts).toEqual(
      expect.arrayContaining([...new Set(species), "Not drawn: 1 row with a missing coordinate"]),
    );
  });

  it("projects imputed rows on the principal axes", () => {
    const data = { ...iris, petal_length: iris.petal_length.with(0, null), species };
    const fit = cluster(data, { method: "kmeans", k: 3, categorical: ["species"], impute: true });
    expect(buildFitScene(data, fit, {}).points.dots).toHaveLength(150);
  });

  it("reads accessor columns", () => {
    const rows = [1, 2, 9, 8].map((x) => ({ point: { x, y: x * x } }));
    const columns = [({ point }) => point.x, ({ point }) => point.y];
    expect(
      buildFitScene(rows, cluster(rows, { method: "kmeans", k: 2, columns }), { columns }).points.dots,
    ).toHaveLength(4);
  });

  it("moves center markers off a small cluster, which stays dots in a binned scatter", () => {
    const { columns } = createBlobs({ n: 5000, d: 2, k: 1, spread: 0 });
    columns.x0.set([12, 12.1]);
    const figure = plot(
      columns,
      cluster(columns, {
        method: "kmeans",
        init: [
          [0, 0],
          [12, 0],
        ],
        standardize: false,
      }),
    );
    const dots = selectAll(figure, "[aria-label=rows] circle");
    expect(dots).toHaveLength(2);
    for (const marker of selectAll(figure, "[aria-label=centers] > g")) {
      const [x, y] = marker.getAttribute("transform").match(/[\d.]+/g);
      for (const dot of dots)
        expect(Math.hypot(getNumber(dot, "cx") - x, getNumber(dot, "cy") - y)).toBeGreaterThan(14);
    }
  });

  it("omits missing rows, and handles constant columns and outliers", () => {
    const data = {
      a: [1, 2, 3, null, 11, 12, -1e300],
      b: [5, 5, 5, 5, 5, 5, 5],
      c: [1, 3, 2, 1, 7, 9, 8],
      d: [1, 2, 3, 4, 5, 6, 9],
    };
    for (const columns of [
      ["a", "b"],
      ["a", "b", "c"],
      ["a", "b", "c", "d"],
    ]) {
      const figure = plot(data, cluster(data, { method: "kmeans", k: 2, columns }));
      expect([selectAll(figure, "[aria-label=rows] circle").length, hasInvalidCoordinate(figure)]).toEqual([
        6,
        false,
      ]);
    }
  });
});
