import { describe, expect, test } from "vitest";
import { expectError, readContent, readFixtureTable } from "./support.ts";

describe("the header", () => {
  test.each([
    ["none", "1.5,2\n3,4\n", { column1: [1.5, 3], column2: [2, 4] }],
    ["years", "country,2019,2020\nPeru,5,6\nChad,7,9\n", { 2019: [5, 7], 2020: [6, 9] }],
    ["pandas' numbers", "0,1\n1.5,2.5\n3.5,4.5\n", { 0: [1.5, 3.5], 1: [2.5, 4.5] }],
    ["a pandas series with its index", ",0\n0,15\n1,35\n2,17\n", { 0: [15, 35, 17] }],
    [
      "pandas' numbers above integers",
      "0,1,2\n57,40,99\n19,94,9\n62,58,89\n29,90,67\n",
      { 0: [57, 19, 62, 29], 1: [40, 94, 58, 90], 2: [99, 9, 89, 67] },
    ],
    ["a first row of 0, 1 in sorted data", "0,1\n10,7\n20,5\n", { column1: [0, 10, 20], column2: [1, 7, 5] }],
    ["NumPy's footer", "# x y\n1.5 2\n3 4\n7 1\n# end\n", { x: [1.5, 3, 7], y: [2, 4, 1] }],
    ["a column of bounds, which are categories", "age,x\n18+,1\n65+,5\n", { x: [1, 5] }],
    ["a first value of 0", "0\n0.5\n1\n7\n", { column1: [0, 0.5, 1, 7] }],
    ["empty and repeated names", "x,,x,x_2\n5,6,7,8\n", { x: [5], column2: [6], x_3: [7], x_2: [8] }],
    ["a title with a comma over one column", "Sales, 2024\nx\n5\n7\n9\n", { x: [5, 7, 9] }],
    ["first rows with no numbers", ",name,x\na,Al,NA\nb,Bo,5\n", { x: [Number.NaN, 5] }],
    ["spaces between columns", '"x" "y"\n"1" 5.5 6\n"2" 7 8\n"3" 9 1\n', { x: [5.5, 7, 9], y: [6, 8, 1] }],
    ["aligned columns", "   x     y\n 1.5   2.5\n10.5     3 \n", { x: [1.5, 10.5], y: [2.5, 3] }],
    [
      "pandas' printed table",
      "     x    y\n0  1.5  2.5\n1  7.5  3.0\n2  4.0  1.0\n",
      { x: [1.5, 7.5, 4], y: [2.5, 3, 1] },
    ],
    ["Markdown", "```\n| x | y |\n|---|--:|\n| 5 | 2 |\n| 7 | 9 |\n```\n", { x: [5, 7], y: [2, 9] }],
    ["psql", " x | y\n---+---\n 5 | 2\n 7 | 9\n(2 rows)\n", { x: [5, 7], y: [2, 9] }],
    ["years below the names", "town,x,x\n,2023,2024\nA,5,6\nB,7,9\n", { x: [5, 7], x_2: [6, 9] }],
    [
      "years below merged names",
      ",x,,y\ntown,2023,2024,2024\nA,5,6,1\nB,7,9,8\n",
      { x: [5, 7], column3: [6, 9], y: [1, 8] },
    ],
    [
      "a first row that only looks like years",
      "town,x,y\nA,2023,1990\nB,7,9\n",
      { x: [2023, 7], y: [1990, 9] },
    ],
    [
      "a survey's three rows",
      "x,y\nYour age,Your pay\nQID1,QID2\n5,6\n7,9\n8,1\n",
      { x: [5, 7, 8], y: [6, 9, 1] },
    ],
    ["spaces within numbers", "net sales\n1 234\n5 678\n", { "net sales": [1234, 5678] }],
  ])("%s", async (_, text, columns) => {
    expect((await readContent(text)).columns).toEqual(columns);
  });

  test("the option header overrides the inference", async () => {
    expect((await readContent("10,20\n5,6\n", { header: "1" })).columns).toEqual({ 10: [5], 20: [6] });
    expect((await readContent("a,2020\nb,6\n", { header: "none" })).columns).toEqual({ column2: [2020, 6] });
  });

  test("a header of numbers gets a note", async () => {
    expect((await readContent("1999,2001\n1500,1700\n1200,1600\n")).codes).toEqual(["NUMERIC_HEADER"]);
  });

  test("two spaces can still be an empty cell", async () => {
    const { columns } = await readContent("x y z\n5  6\n7 8 9\n", { delimiter: "space" });
    expect(columns).toEqual({ x: [5, 7], y: [Number.NaN, 8], z: [6, 9] });
  });

  test("pandas' name for a series is not a value", async () => {
    expect((await readFixtureTable("pandas_series.csv")).columns[0]).toHaveLength(20);
    expect((await readContent(`0\n${"100\n120\n".repeat(6)}`)).columns[0]).toHaveLength(12);
  });

  test("a title with a year is not the header", async () => {
    const { selection, data } = await readFixtureTable("title_with_year.csv");
    expect([selection.columns, data.rowCount]).toEqual([["Stück", "Umsatz"], 40]);
  });

  test("each kind of skipped row gets a note with its location", async () => {
    const { data } = await readContent("Title\n\nname,x\nAl,5\n\nBo\nCy,7\nTotal,12\n\nSource: the shop\n");
    expect(data.diagnostics.map(({ code, message }) => [code, /\((.*?)\)/.exec(message)?.[1]])).toEqual([
      ["SKIPPED_TITLES", undefined],
      ["SKIPPED_ROWS", "lines 5, 9"],
      ["SHORT_ROWS", "line 6"],
      ["SKIPPED_TOTALS", "line 8"],
      ["SKIPPED_FOOTNOTES", "line 10"],
    ]);
    expect([data.rowCount, data.formatLocation(2)]).toEqual([3, "data.csv, line 7"]);
  });
});

test.each([
  ["", {}, "EMPTY_FILE"],
  ["x,y\n", {}, "NO_ROWS"],
  ["a,x\np,1\nq,r,2\ns,3\n", {}, "WRONG_CELL_COUNT", "line 3"],
  ["x    y    z\n1    2    3\n40        6\n7    8    9\n", {}, "WRONG_CELL_COUNT", "line 3"],
  ['a,x\np,1\n"q,2\nr,3\n', {}, "UNCLOSED_QUOTE", "line 3"],
  [Buffer.from("é,x\np,1\n", "latin1"), {}, "INVALID_ENCODING"],
  [Buffer.from("name,x\np,1\n", "utf16le"), {}, "INVALID_ENCODING", "utf-16le"],
  ["x\n1\n", { encoding: "klingon" }, "INVALID_OPTION", "klingon"],
  ["x\n1\n", { decimal: "dash" }, "INVALID_OPTION", "dash"],
  ["x\n1\n", { sheet: "a" }, "INVALID_OPTION", "sheet"],
  ["x\n1\n", { delimeter: ";" }, "UNKNOWN_OPTION", "delimiter"],
  ["x\n1\n", { file: "old.xls" }, "UNSUPPORTED_FORMAT"],
  ["x\n1\n", { file: "data.xlsx" }, "CORRUPT_FILE"],
  ["x\n1\n2\n3\n4\n", { file: "data.parquet" }, "CORRUPT_FILE"],
  ["x\n1\n2\n3\n4\n", { file: "data.arrow" }, "CORRUPT_FILE"],
  [Uint8Array.of(0x1f, 0x8b, 8, 0, 0), {}, "CORRUPT_FILE"],
  ['<svg xmlns="x"><path d="M1,2 3,4"/></svg>', { file: "chart.svg" }, "NOT_A_TABLE"],
  [Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), {}, "NOT_A_TABLE"],
  [Uint8Array.of(0xff, 0xd8, 0xff, 0xe0), { file: "stdin" }, "NOT_A_TABLE"],
])("rejects %j with %j", async (content, options, code, detail = "") => {
  await expectError(readContent(content, options), code, detail);
});
