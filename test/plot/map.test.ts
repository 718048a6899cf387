import { describe, expect, it } from "vitest";
import { cluster } from "../../src/index.ts";
import { buildMapScene } from "../../src/plot/map/scene.ts";
import { plot, plotMap, toSVG } from "../../src/plot.ts";
import { createColumn } from "../support/data.ts";
import { getNumber, getTexts, hasInvalidCoordinate, MARKUP_TEXT, selectAll, withCode } from "./support.ts";

const scheme = ["red", "blue"];
const fitKMeans = (data, k = 2) => cluster(data, { method: "kmeans", k });
const fit = fitKMeans({ rate: [1, 2, 10] });

/** A counterclockwise square, as RFC 7946 specifies. */
const createSquare = (x, y, size = 1) => [
  [
    [x, y],
    [x + size, y],
    [x + size, y + size],
    [x, y + size],
    [x, y],
  ],
];
const createCollection = (polygons) => ({
  type: "FeatureCollection",
  features: polygons.map((coordinates, index) => ({
    type: "Feature",
    id: `0100${index + 1}`,
    properties: { name: ["Ada", "Bay", "Cob"][index], rate: [1, 2, 10][index] },
    geometry: { type: "Polygon", coordinates },
  })),
});
const squares = [0, 1, 2].map((x) => createSquare(x, 0));
const collection = createCollection(squares);
const getFills = (figure) =>
  selectAll(figure, "[aria-label=areas] path").map((path) => path.getAttribute("fill"));
const getStarts = ({ areas }) => areas.map(({ path }) => path.match(/\d+/g).slice(0, 2).map(Number));
const getCodes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

describe("a choropleth", () => {
  it("colors feature i by row i, or by its properties under a saved model", () => {
    expect(getFills(plotMap(collection, fit, { scheme }))).toEqual(["red", "red", "blue"]);
    expect(getFills(plotMap(collection, fit.model, { scheme }))).toEqual(["red", "red", "blue"]);
    expect(getFills(plotMap(collection, [5], { scheme, data: [9, 1, null] }))).toEqual([
      "blue",
      "red",
      "#cccccc",
    ]);
  });

  it("is the same for either winding order, and keeps the aspect ratio", () => {
    const scene = buildMapScene(collection, fit);
    expect(buildMapScene(createCollection(squares.map(([ring]) => [ring.toReversed()])), fit)).toEqual(scene);
    expect(scene.width / scene.height).toBeCloseTo(3, 0);
  });

  it("keeps features adjacent across the antimeridian", () => {
    const scene = buildMapScene(createCollection([179, -180, -179].map((x) => createSquare(x, 0))), fit);
    const [first, second, third] = getStarts(scene).map(([x]) => x);
    expect((second - first) / (third - second)).toBeCloseTo(1, 2);
  });

  it("draws projected coordinates with north up", () => {
    const [south, , north] = getStarts(
      buildMapScene(createCollection([0, 1, 2].map((y) => createSquare(5e5, 4e6 + 1000 * y, 1000))), fit),
    );
    expect(north[1]).toBeLessThan(south[1]);
  });

  it("selects the TopoJSON object that matches the rows", () => {
    const geometries = collection.features.map(({ id }, index) => ({ type: "Polygon", id, arcs: [[index]] }));
    const topology = {
      type: "Topology",
      arcs: squares.map(([ring]) => ring),
      objects: {
        land: { type: "Polygon", arcs: [[0]] },
        counties: { type: "GeometryCollection", geometries },
      },
    };
    expect(buildMapScene(topology, fit)).toEqual(buildMapScene(collection, fit));
    expect(getFills(plotMap(topology, fit, { scheme, keys: [1003, 1002, 1001] }))).toEqual([
      "blue",
      "red",
      "red",
    ]);
  });

  it("insets Alaska and Puerto Rico on a map of the US", () => {
    const scene = buildMapScene(
      createCollection([createSquare(-150, 63), createSquare(-100, 40), createSquare(-66.6, 18, 0.3)]),
      fit,
    );
    const [alaska, kansas] = getStarts(scene);
    expect([scene.areas.length, alaska[1] > kansas[1]]).toEqual([3, true]);
  });

  it("reports the features that its projection omits", () => {
    const geometry = createCollection([createSquare(-100, 40), createSquare(-90, 40), createSquare(10, 50)]);
    expect(getCodes(buildMapScene(geometry, fit, { projection: "albers-usa" }))).toEqual([
      "OUTSIDE_PROJECTION",
    ]);
  });
});

describe("a join", () => {
  it.each([
    ["numbers that lost their leading zero", [1003, 1002, 1001], {}],
    ["codes written as floats", ["1003.0", " 1002", "01001"], {}],
    ["names in another case", ["COB", "bay", "Ada"], {}],
    ["an accessor", ["C", "B", "A"], { featureKey: ({ properties }) => properties.name[0] }],
  ])("matches %s", (_, keys, options) => {
    expect(getFills(plotMap(collection, fit, { scheme, keys, ...options }))).toEqual(["blue", "red", "red"]);
  });

  it("counts unmatched keys and features, and escapes them", () => {
    const keys = [1001, MARKUP_TEXT, 1003];
    expect(getCodes(buildMapScene(collection, fit, { keys }))).toEqual([
      "UNMATCHED_KEYS",
      "UNMATCHED_FEATURES",
    ]);
    const figure = plotMap(collection, fit, { scheme, keys });
    expect(getFills(figure)).toEqual(["red", "#cccccc", "blue"]);
    expect(getTexts(figure)).toContain("No data");
    expect(toSVG(figure)).not.toContain("<script");
  });

  it.each([
    [collection, { keys: ["x", "y", "z"] }, "NO_MATCHING_KEYS"],
    [collection, { keys: [1001, 1002, 1001] }, "DUPLICATE_KEY"],
    [collection, { keys: [1001] }, "LENGTH_MISMATCH"],
    [collection, { keys: [1, 2, 3], featureKey: "nmae" }, "INVALID_OPTION"],
    [createCollection(squares.slice(1)), {}, "LENGTH_MISMATCH"],
    [createCollection([[1], [null], 3]), {}, "INVALID_GEOMETRY"],
    ["counties.json", {}, "INVALID_GEOMETRY"],
  ])("rejects invalid input %#", (geometry, options, code) => {
    expect(() => plotMap(geometry, fit, options)).toThrow(withCode(code));
  });
});

describe("points", () => {
  it("are drawn by plot with east right and north up, whatever the column order", () => {
    const data = { latitude: [30, 31, 47, 48, 47.5], longitude: [-120, -121, -75, -74, -73] };
    const [[northeast], [southwest]] = selectAll(plot(data, fitKMeans(data)), "[aria-label=rows] g").map(
      ({ children }) => children,
    );
    expect(getNumber(northeast, "cx")).toBeGreaterThan(getNumber(southwest, "cx"));
    expect(getNumber(northeast, "cy")).toBeLessThan(getNumber(southwest, "cy"));
  });

  it.each([
    ["one location", [5, 5, 5], [5, 5, 5]],
    ["a pole", [0, 120, -120], [89, 89, 90]],
    ["the whole globe", [-180, 0, 100], [-90, 0, 90]],
  ])("have valid coordinates at %s", (_, longitude, latitude) => {
    const figure = plotMap({ longitude, latitude }, fit);
    expect([selectAll(figure, "circle").length, hasInvalidCoordinate(figure)]).toEqual([3, false]);
  });

  it("without a location are counted", () => {
    expect(getCodes(buildMapScene({ longitude: [1, null, 2], latitude: [1, 1, 2] }, fit))).toEqual([
      "MISSING_GEOMETRY",
    ]);
  });

  it("are merged where they coincide, which bounds the figure's size", () => {
    const [longitude, latitude] = [1, 2].map((seed) => createColumn("lognormal", 60_000, seed));
    const { dots } = buildMapScene({ longitude, latitude }, fitKMeans(longitude));
    expect(dots.flatMap(({ points }) => points).length).toBeLessThanOrEqual(20_000);
  });
});
