import { describe, expect, test } from "vitest";
import { readGeometries } from "../../src/table/index.ts";
import { expectError, readContent, readFixture, readFixtureTable, writeText } from "./support.ts";

const file = "data.json";

test.each([
  [
    "objects",
    '[{"9":"]}\\"","x":1.50,"id":12345678901234567890},{"x":null}]',
    '[{"9":"]}\\"","x":1.50,"id":12345678901234567890,"cluster":0},{"x":null,"cluster":null}]',
  ],
  [
    "indented objects",
    '\ufeff[\n  {\n    "x": 5\n  },\n  {}\n]\n',
    '\ufeff[\n  {\n    "x": 5,\n    "cluster": 0\n  },\n  {"cluster":null}\n]\n',
  ],
  ["Python's NaN", '[{"x": 5}, {"x": NaN}]', '[{"x": 5, "cluster": 0}, {"x": NaN, "cluster": null}]'],
  ["records under a key", '{"count":1,"data":[{"x":5}]}', '{"count":1,"data":[{"x":5,"cluster":0}]}'],
  ["rows below names", '[["x","a"],[5,"p"],[7]]', '[["x","a","cluster"],[5,"p",0],[7,null,1]]'],
  ["rows beside names", '{"columns":["x"],"data":[[5]]}', '{"columns":["x","cluster"],"data":[[5,0]]}'],
  ["columns", '{"x":[5,null]}\n', '{"x":[5,null],"cluster":[0,null]}\n'],
  ["columns keyed by row", '{"x":{"0":5,"1":7}}', '{"x":{"0":5,"1":7},"cluster":{"0":0,"1":1}}'],
  [
    "rows keyed by index",
    '{"1":{"a":"p","x":5},"0":{"x":7}}',
    '{"1":{"a":"p","x":5,"cluster":0},"0":{"x":7,"cluster":1}}',
  ],
  ["rows keyed by name", '{"p":{"a":"q","x":5}}', '{"p":{"a":"q","x":5,"cluster":0}}'],
  ["values keyed by index", '{"0":5,"1":7}', '{"0":{"value":5,"cluster":0},"1":{"value":7,"cluster":1}}'],
  ["spaced lines", '{"x": 5}\n{"x": 7}', '{"x": 5, "cluster": 0}\n{"x": 7, "cluster": 1}'],
  [
    "RFC 8142 sequences",
    '\x1e{"type":"Feature","properties":{"x":5}}\n\x1e{"type":"Feature","properties":{"x":7}}\n',
    '\x1e{"type":"Feature","properties":{"x":5,"cluster":0}}\n\x1e{"type":"Feature","properties":{"x":7,"cluster":1}}\n',
  ],
  [
    "multi-line sequences",
    '\x1e{\n"x":5}\n\x1e{\n"x":7}',
    '\x1e{\n"x":5,\n"cluster":0}\n\x1e{\n"x":7,\n"cluster":1}',
  ],
  ["bare numbers", "[5.0, 7]", '[{"value":5.0,"cluster":0}, {"value":7,"cluster":1}]'],
  ["lines", '{"a":"p"}\r\n\r\n{"x":1e2} \n', '{"a":"p","cluster":null}\r\n\r\n{"x":1e2,"cluster":1} \n'],
  [
    "features",
    '{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"x":5},"geometry":{"coordinates":[1.10,2]}},{"type":"Feature","properties":null}]}',
    '{"type":"FeatureCollection","features":[{"type":"Feature","properties":{"x":5,"cluster":0},"geometry":{"coordinates":[1.10,2]}},{"type":"Feature","properties":{"cluster":null}}]}',
  ],
])("%s are written back as they were spelled", async (_, text, expected) => {
  expect(await writeText(text, { file })).toBe(expected);
});

test("numbers in quotes are read, and an invalid cell is reported with its record", async () => {
  expect((await readContent('[{"x":"1,234.5"},{"x":2}]', { file })).columns).toEqual({ x: [1234.5, 2] });
  await expectError(
    readContent('[{"x":1},{"x":2},{"x":[3]}]', { file }),
    "INVALID_CELL",
    'record 3, column "x"',
  );
});

test("a key that objects inherit is missing where a record lacks it", async () => {
  expect((await readContent('[{"constructor":5},{}]', { file })).columns).toEqual({
    constructor: [5, Number.NaN],
  });
});

test.each([
  ['[\n  {"x": 1},\n  {"x": 2},\n]', "INVALID_JSON", "line 4"],
  ['[\n  {"x": 1},\n  {"x": 2,\n "y": oops}\n]', "INVALID_JSON", "line 4"],
  ['{"x":1}\n{"x":2}\n{"x":\n', "INVALID_JSON", "line 3"],
  ['{"data":[{"x":1}],\n"count":oops}', "INVALID_JSON", "line 2"],
  ['[{"x":1}', "INVALID_JSON", "line 1"],
  ['[{"x":1}] 5', "INVALID_JSON", "line 1"],
  ['{"x":[1,2],"y":[1]}', "UNEQUAL_COLUMN_LENGTHS", '"x", "y"'],
  ['{"a":[{"x":1}],"b":[{"x":2}]}', "SEVERAL_TABLES", '"a", "b"'],
  ['"text"', "NOT_A_TABLE", ""],
])("rejects %j", async (text, code, detail) => {
  await expectError(readContent(text, { file }), code, detail);
});

test("rejects a value past the nesting limit", async () => {
  const record = `{"x":1,"y":${"[".repeat(5000)}${"]".repeat(5000)}}`;
  await expectError(readContent(`[${record}]`, { file }), "NESTING_LIMIT");
  await expectError(readContent(`{"x":2}\n${record}\n`, { file }), "NESTING_LIMIT", "line 2");
});

test("the option sheet chooses among several lists", async () => {
  expect((await readContent('{"a":[{"x":1}],"b":[{"x":2}]}', { file, sheet: "b" })).columns).toEqual({
    x: [2],
  });
});

test("pandas' index layout is read, and its table layout lists the labels", async () => {
  expect((await readFixtureTable("pd_index.json")).columns.x.slice(0, 3)).toEqual([1.5, 2.25, 3]);
  const { schema, data } = JSON.parse(await writeText(readFixture("pd_table.json"), { file }));
  expect(schema.fields.map(({ name }) => name)).toEqual(["index", "name", "x", "cluster"]);
  expect(data[1].cluster).toBe(1);
});

test.each(["lines", "array"])("uniform and irregular records agree across chunks, as %s", async (layout) => {
  const records = Array.from({ length: 6000 }, (_, row) => ({
    text: `é"x":\\${row}`,
    max: row % 3,
    x: row % 50 ? Math.sin(row) * 1e-7 : null,
  }));
  records[5000] = { late: 7, x: 5 };
  const format = (rows) =>
    layout === "lines" ? `${rows.map((row) => JSON.stringify(row)).join("\n")}\n` : JSON.stringify(rows);
  const options = { file, columns: ["x", "late"] };
  const { columns } = await readContent(format(records), options);
  expect(columns.x).toEqual(records.map(({ x }) => x ?? Number.NaN));
  expect(columns.late.indexOf(7)).toBe(5000);
  const labeled = records.map((record, row) => ({ ...record, cluster: record.x === null ? null : row }));
  expect((await writeText(format(records), options)) === format(labeled)).toBe(true);
});

describe("list columns", () => {
  test("are vectors, whose elements have names", async () => {
    const text = '[{"a":"p","v":[5,2]},{"a":"q","v":null},{"a":"r","v":[7,4]}]';
    expect((await readContent(text, { file })).columns).toEqual({
      "v[0]": [5, Number.NaN, 7],
      "v[1]": [2, Number.NaN, 4],
    });
    expect((await readContent(text, { file, columns: ["V[1]"] })).columns).toEqual({
      "v[1]": [2, Number.NaN, 4],
    });
  });

  test("must have one length", async () => {
    await expectError(
      readContent('[{"v":[5,2]},{"v":[7,4]},{"v":[1,2,3]}]', { file }),
      "INVALID_CELL",
      "record 3",
    );
  });
});

describe("geometry", () => {
  const createPoints = (...properties) =>
    JSON.stringify({
      type: "FeatureCollection",
      features: properties.map((own, row) => ({
        type: "Feature",
        id: `p${row}`,
        properties: own,
        geometry: { type: "Point", coordinates: [10.5 + row, 50.5 - row] },
      })),
    });

  test("points give the default columns where no property is numeric", async () => {
    const { columns, table } = await readContent(createPoints({ a: "p" }, null), { file });
    expect(table.columnNames).toEqual(["a", "id", "longitude", "latitude"]);
    expect(columns).toEqual({ longitude: [10.5, 11.5], latitude: [50.5, 49.5] });
    expect((await readContent(createPoints({ x: 5 }, { x: 7 }), { file })).columns).toEqual({ x: [5, 7] });
  });

  test("geometries follow the data rows", async () => {
    const { table, data } = await readContent(createPoints({ x: 5 }, { x: 7 }), { file, where: "x > 5" });
    expect(await readGeometries(table, data)).toEqual([{ type: "Point", coordinates: [11.5, 49.5] }]);
  });

  test("TopoJSON is decoded, and written back", async () => {
    const createTopology = (first, second) => ({
      type: "Topology",
      transform: { scale: [2, 1], translate: [10, 0] },
      objects: {
        outline: { type: "Polygon", arcs: [[0]] },
        regions: {
          type: "GeometryCollection",
          geometries: [
            { type: "LineString", arcs: [0], id: "01001", properties: { x: 5, ...first } },
            { type: null, ...second },
          ],
        },
      },
      arcs: [
        [
          [0, 0],
          [1, 3],
        ],
      ],
    });
    const [text, options] = [JSON.stringify(createTopology()), { file: "map.topojson" }];
    const { table, data, columns } = await readContent(text, options);
    expect([table.sheetNames, table.sheetName, columns]).toEqual([
      ["outline", "regions"],
      "regions",
      { x: [5, Number.NaN] },
    ]);
    expect(await readGeometries(table, data)).toEqual([
      {
        type: "LineString",
        coordinates: [
          [10, 0],
          [12, 3],
        ],
      },
      null,
    ]);
    expect(await writeText(text, options)).toBe(
      JSON.stringify(createTopology({ cluster: 0 }, { properties: { cluster: null } })),
    );
  });
});

test("without an extension, the content gives the format", async () => {
  expect((await readContent('{"x":5}\n{"x":7}\n', { file: "stdin" })).table.format).toBe("jsonl");
  expect((await readContent('[{"x":5}]', { file: "stdin" })).table.format).toBe("json");
});

test.each([
  '[{"name":"a","2020":5}]',
  '{"name":"a","2020":5}\n{"name":"b","2020":7}',
  '{"name":["a"],"2020":[5]}',
])("columns keep the order of %s", async (text) => {
  expect((await readContent(text, { file })).table.columnNames).toEqual(["name", "2020"]);
});
