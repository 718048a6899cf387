import { describe, expect, test } from "vitest";
import { describeColumns, readColumns, selectColumns } from "../../src/table/index.ts";
import { expectError, openContent, readContent, readFixtureTable } from "./support.ts";

const createCsv = (header: string, rowCount: number, createRow: (row: number) => unknown[]) =>
  `${header}\n${Array.from({ length: rowCount }, (_, row) => createRow(row).join()).join("\n")}\n`;

describe("default columns", () => {
  test("exclude identifiers and columns with another role", async () => {
    const table = await openContent(
      ",userId,county,n,valid,w,name\n7,31,01001,1,5,1.5,a\n2,12,48201,2,9,2,b\n4,99,06037,3,2,1,c\n",
    );
    const { columns, diagnostics } = await selectColumns(table, undefined, { excluded: ["W"] });
    expect(columns).toEqual(["valid"]);
    expect(diagnostics).toMatchObject([
      { code: "DEFAULT_COLUMNS", message: expect.stringContaining('"column1", "userId", "county", "n"') },
    ]);
  });

  test("exclude postal codes, account numbers and timestamps", async () => {
    expect((await readFixtureTable("identifiers.csv")).selection.columns).toEqual(["temp"]);
    const text = createCsv("Kundennummer,PLZ,a,b,c,amountpaid,number,population", 30, (row) => [
      40_000 + ((row * 7) % 11),
      10_115 + ((row * 977) % 80_000),
      1_700_000_000_000 + row ** 2,
      20_240_101 + (row % 28),
      1001 + row,
      1000 + row ** 2,
      row % 4,
      7 * 3 ** (row % 17),
    ]);
    expect((await readContent(text)).selection.columns).toEqual(["amountpaid", "number", "population"]);
  });

  test("fall back on a timestamp, but not on an id", async () => {
    expect((await readContent("name,time\na,1700000000\nb,1700000060\n")).selection.columns).toEqual([
      "time",
    ]);
    expect((await readContent("date,x\n45296,5\n45339,7\n")).selection.columns).toEqual(["x"]);
    await expectError(readContent("name,id\na,17\nb,5\n"), "ONLY_IDENTIFIERS");
    await expectError(readContent("name,kind\na,b\nc,d\n"), "NO_NUMERIC_COLUMNS");
  });

  test("leave 80% of the rows, and a note names the sparse column", async () => {
    const { selection } = await readFixtureTable("sparse.csv");
    expect(selection.columns).toEqual(["temp", "hum"]);
    expect(selection.diagnostics[1]).toMatchObject({ code: "EXCLUDED_SPARSE_COLUMNS" });
    expect(selection.diagnostics[1].parts).toContainEqual({ column: "discount" });
    const { data } = await readFixtureTable("sparse.csv", { columns: ["temp", "discount"] });
    expect(data.diagnostics).toMatchObject([
      { code: "SPARSE_COLUMNS", parts: expect.arrayContaining([{ column: "discount" }]) },
    ]);
  });

  test("count missing cells jointly, and beyond the sample", async () => {
    const text = createCsv("x,y,z", 20_000, (row) => [
      Math.sin(row),
      row > 17_000 ? "" : row % 7,
      row % 8 ? row % 5 : "",
    ]);
    expect((await readContent(text)).selection.columns).toEqual(["x", "z"]);
    expect((await selectColumns(await openContent(text), undefined, { impute: true })).columns).toEqual([
      "x",
      "y",
      "z",
    ]);
  });

  test("include a numeric column with an invalid cell, which is then reported", async () => {
    await expectError(readContent("x,y\n5,oops\n7,2\n9,3\n"), "INVALID_CELL", 'line 2, column "y"');
  });
});

test("kinds are inferred, even after a long empty start", async () => {
  const table = await openContent(
    `a,b,c,d,e,f,g\n${"5,,TRUE,2:30,1.2.2001,<18,\n5,,FALSE,2:30,,18-64,\n".repeat(2000)}7,2,,,,,\n`,
  );
  const kinds = (await describeColumns(table)).map(({ kind }) => kind);
  expect(kinds).toEqual(["number", "number", "boolean", "duration", "date", "text", "empty"]);
});

describe("named columns", () => {
  test("match in any case and spacing, and a misspelling gets a suggestion", async () => {
    const text = " Sepal Length ,kind\n5,a\n";
    expect((await readContent(text, { columns: ["sepal_length"] })).columns).toEqual({ "Sepal Length": [5] });
    await expectError(readContent(text, { columns: ["sepal lenght"] }), "UNKNOWN_COLUMN", '"Sepal Length"?');
    await expectError(readContent(text, { columns: ["1", "sepal length"] }), "DUPLICATE_COLUMN");
  });

  test("may omit a unit in brackets, but not change it", async () => {
    const text = "Spend (€),kind\n5,a\n";
    expect((await readContent(text, { columns: ["spend"] })).columns).toEqual({ "Spend (€)": [5] });
    await expectError(readContent(text, { columns: ["Spend ($)"] }), "UNKNOWN_COLUMN");
  });

  test("are categories if they hold text or booleans, but not numbers with suffixes", async () => {
    const table = await openContent("x,plan,vip,size,zone\n5,free,true,5k,1\n7,pro,false,1.2 M,2\n");
    const selection = await selectColumns(table, ["x", "plan", "vip", "size"], { categorical: ["Zone"] });
    expect(selection.columns).toEqual(["x", "plan", "vip", "size", "zone"]);
    expect(selection.categorical.toSorted()).toEqual(["plan", "vip", "zone"]);
  });

  test("of text are dictionary-encoded, without the labels of skipped rows", async () => {
    const table = await openContent("kind,x\nb,1\n a ,2\nNA,3\nb,4\nTotal,10\n");
    const { text } = await readColumns(table, { numbers: ["x"], text: ["kind"] });
    expect(text).toEqual([{ name: "kind", codes: Int32Array.of(0, 1, -1, 0), values: ["b", "a"] }]);
  });
});

describe("where", () => {
  const TEXT =
    "country;Year (AD);day;ok;x\nEuro area;2019;2024-01-05;TRUE;1,5\nTrinidad and Tobago;2020;2024-02-05;FALSE;20\nCôte d'Ivoire;2021;2024-03-05;TRUE;300\n;;;;4000\n";
  const readValues = async (where) => (await readContent(TEXT, { columns: ["x"], where })).columns.x;

  test.each([
    ['country != "Euro area"', [20, 300, 4000]],
    ["country!=Euro area", [20, 300, 4000]],
    ["country == 'Trinidad and Tobago'", [20]],
    ["country = Côte d'Ivoire", [300]],
    ['country = ""', [4000]],
    ["Year (AD) >= 2020", [20, 300]],
    ["year <> 2020 AND x < 1000", [1.5, 300]],
    ["x = 1.5 or x > 10 and ok = true", [1.5, 300]],
    ["(x = 1.5 or x > 100) and (year > 2019)", [300]],
    ["year in (2019, 2021)", [1.5, 300]],
    ['country not in (Euro area, "Trinidad and Tobago")', [300, 4000]],
    ["day < 2024-03-01", [1.5, 20]],
    [
      ["x > 10", "x <= 300"],
      [20, 300],
    ],
  ])("%j keeps %j", async (where, expected) => {
    expect(await readValues(where)).toEqual(expected);
  });

  test.each([
    ["year", "INVALID_FILTER"],
    ["year >", "INVALID_FILTER"],
    ["(year > 5", "INVALID_FILTER"],
    ["1 < x < 5", "INVALID_FILTER"],
    ['country = "Euro', "INVALID_FILTER"],
    ["year > soon", "INVALID_FILTER"],
    ["yaer > 5", "UNKNOWN_COLUMN"],
    ["year > 3000", "NO_MATCHING_ROWS"],
  ])("rejects %j", async (where, code) => {
    await expectError(readValues(where), code);
  });

  test("a value that no row has gets a note", async () => {
    expect((await readContent(TEXT, { columns: ["x"], where: "country != Euro aera" })).codes).toEqual([
      "UNMATCHED_FILTER_VALUE",
    ]);
  });

  test("filtered rows are not validated, and locations skip them", async () => {
    const { data } = await readContent("a,x\np,$5\nq,€7\nr,$9\nq,oops\ns,$2\n", { where: "a != q" });
    expect([data.rowCount, data.formatLocation(1)]).toEqual([3, "data.csv, line 4"]);
  });
});
