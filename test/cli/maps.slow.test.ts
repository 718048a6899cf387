import { expect, test } from "vitest";
import { enterWorkspace, listCodes } from "./in-process.ts";

/** ColorBrewer's Blues for 3 classes. */
const BLUES = ["#deebf7", "#9ecae1", "#3182bd"];

function createSquares(propertyList) {
  const features = propertyList.map((properties, x) => ({
    type: "Feature",
    properties,
    geometry: {
      type: "Polygon",
      coordinates: [
        [
          [x, 0],
          [x + 1, 0],
          [x + 1, 1],
          [x, 1],
          [x, 0],
        ],
      ],
    },
  }));
  return JSON.stringify({ type: "FeatureCollection", features });
}

const listFills = (svg) => [...svg.matchAll(/<path[^>]* fill="(#\w+)"/g)].map(([, color]) => color);

test("--map colors a file's own geometry, and --out has the same colors and the class labels", async () => {
  const { getOutput, readFile } = enterWorkspace({
    "d.geojson": createSquares([{ rate: 9.5 }, { rate: 1.5 }, { rate: 5.5 }]),
  });
  await getOutput(
    "d.geojson --cuts 3,7 --scheme Blues --locale en --map m.svg --report r.html --out o.csv --color --class-label",
  );
  expect(listFills(readFile("m.svg"))).toEqual([BLUES[2], BLUES[0], BLUES[1]]);
  expect(listFills(readFile("r.html"))).toEqual(expect.arrayContaining(BLUES));
  expect(readFile("o.csv").split(/\r?\n/).slice(0, 3)).toEqual([
    expect.stringMatching(/,cluster,cluster_label,cluster_color$/),
    expect.stringMatching(/,2,≥7,#3182bd$/),
    expect.stringMatching(/,0,<3,#deebf7$/),
  ]);
});

test("--geometry joins by key, matches 01001 to 1001, and counts unmatched keys", async () => {
  const { getJson, readFile } = enterWorkspace({
    "shapes.json": createSquares([{ code: 1003 }, { code: 1001 }]),
    "d.csv": "fips,rate\n01001,1.5\n01003,9.5\n99999,5.5\n",
  });
  const result = await getJson("d.csv -c rate --cuts 3,7 --scheme Blues --geometry shapes.json --map m.svg");
  expect(listFills(readFile("m.svg"))).toEqual([BLUES[2], BLUES[0]]);
  expect(listCodes(result)).toContain("UNMATCHED_KEYS");
});

test("--map draws points from unclustered longitude and latitude columns", async () => {
  const { getOutput, readFile } = enterWorkspace({
    "d.csv": "lat,lon,depth\n10.5,20.5,1.5\n11.5,25.5,9.5\n14.5,21.5,5.5\n",
  });
  await getOutput("d.csv -c depth --cuts 3,7 --scheme Blues --map m.svg");
  for (const color of BLUES) expect(readFile("m.svg").split(color).length).toBeGreaterThan(2);
});

test.each([
  ["small.csv -c x --map m.svg", "MISSING_OPTION"],
  ["small.csv -c x --key kind --map m.svg", "MISSING_OPTION"],
  ["small.csv -c x --geometry small.csv --key kind --map m.svg", "INVALID_GEOMETRY"],
  ["small.csv -c x --map m.png", "OUTPUT_EXTENSION"],
])("%s fails with %s", async (line, code) => {
  expect((await enterWorkspace().getError(line)).code).toBe(code);
});

test("apply --map colors new rows with the saved classes", async () => {
  const { getOutput, readFile } = enterWorkspace({ "new.geojson": createSquares([{ x: 99 }, { x: 11 }]) });
  await getOutput("small.csv -c x -k 3 -m kmeans --save m.json");
  await getOutput("apply m.json new.geojson --scheme Blues --map m.svg");
  expect(listFills(readFile("m.svg"))).toEqual([BLUES[2], BLUES[1]]);
});

test("an invalid location is a note in a report, and an error for --map", async () => {
  const rows = Array.from({ length: 30 }, (_, row) => `${row === 9 ? "north" : row + 0.5},20.5,${row % 7}.5`);
  const { getJson, getError, listFiles } = enterWorkspace({ "d.csv": ["lat,lon,depth", ...rows].join("\n") });
  expect((await getError("d.csv -c depth --cuts 3 --map m.svg")).code).toBe("NO_MAP");
  expect(listCodes(await getJson("d.csv -c depth --cuts 3 --report r.html"))).toContain("NO_MAP");
  expect(listFiles()).toEqual(["d.csv", "r.html", "small.csv"]);
});
