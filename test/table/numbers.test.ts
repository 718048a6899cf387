import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseNumber, parsePlainNumber } from "../../src/table/cells/number.ts";
import { expectError, readContent } from "./support.ts";

/** Reads cells as the column x of a file with that delimiter. */
async function readCells(cells: string[], delimiter = ",", options = {}) {
  const text = [`name${delimiter}x`, ...cells.map((cell) => `a${delimiter}"${cell}"`)].join("\n");
  const { columns, codes } = await readContent(text, { columns: ["x"], ...options });
  return { values: columns.x, codes };
}

test.each([
  [
    ["(12.5)", "3-", "−4", "+5", "1e-3", ".5", "7."],
    [-12.5, -3, -4, 5, 0.001, 0.5, 7],
  ],
  [
    ["-$1,234.50", "$-2", "($3)", "$ 4", " $-   "],
    [-1234.5, -2, -3, 4, 0],
  ],
  [
    ["1.234,5 €", "2,5 €"],
    [1234.5, 2.5],
  ],
  [
    ["1 234,5", "12\u202f345", "1'000"],
    [1234.5, 12345, 1000],
  ],
  [
    ["12,34,567", "１２.５"],
    [1234567, 12.5],
  ],
  [
    ["12.5%", "0", "100 %"],
    [12.5, 0, 100],
  ],
  [
    ["1", "NA", "n/a", "null", "-", "?", "#DIV/0!", "", "inf"],
    [1, ...new Array(7).fill(Number.NaN), Infinity],
  ],
  [
    ["9007199254740993", "0.1234567890123456789"],
    [2 ** 53, 0.12345678901234568],
  ],
  [
    ["2024-03-01", "2024-03-01 01:30", "2024-03-01T01:30:00+01:00"],
    [0, 90, 30].map((minute) => Date.UTC(2024, 2, 1, 0, minute)),
  ],
])("reads %j", async (cells, values) => {
  expect((await readCells(cells)).values).toEqual(values);
});

test.each([
  "0x10",
  "1.2.3",
  "12,34,5",
  "1e",
  "5 kg",
  "5k",
  "1.2 M",
  "3 bn",
  "10²",
  "(5",
  "--5",
  "01.02.2024",
])("%s is reported with its line and column", async (cell) => {
  await expectError(readCells(["1.5", cell, "2"]), "INVALID_CELL", `data.csv, line 3, column "x": "${cell}"`);
});

test.each([
  [["red", "blue", "red", "red"], "INVALID_CELL", "red"],
  [["5 kg", "7 kg"], "INVALID_CELL", "5 kg"],
  [["1.5", "2,5"], "INVALID_CELL", "2,5"],
  [["$5", "€5"], "MIXED_UNITS", "€5"],
  [["50%", "0.5"], "MIXED_UNITS", "50%"],
  [["50 s", "3 d"], "MIXED_UNITS", "3 d"],
  [["2:30", "1:02:30"], "MIXED_UNITS", "1:02:30"],
  [["2024-01-01", "2024-02-30"], "INVALID_CELL", "2024-02-30"],
  [["31/01/2024", "01/31/2024"], "INVALID_CELL", "01/31/2024"],
  [["01/02/2024", "03/04/2024"], "AMBIGUOUS_DATE", "dateOrder"],
])("rejects the column %j", async (cells, code, detail) => {
  await expectError(readCells(cells), code, detail);
});

describe("annotated numbers", () => {
  test.each([
    [
      ["3.0 p", "3.3", "3.1 bep", ": c", "9.9*", "4 (e)"],
      [3, 3.3, 3.1, Number.NaN, 9.9, 4],
    ],
    [
      ["21000", "250,000+", "<0.5", "≥ 7", "(X)"],
      [21_000, 250_000, 0.5, 7, Number.NaN],
    ],
    [
      ["1962", "1939-", "2008", "1939-"],
      [1962, 1939, 2008, 1939],
    ],
    [
      ["21,000.5", "2,500-", "74,000"],
      [21_000.5, 2500, 74_000],
    ],
  ])("%j are read as their numbers, with a note", async (cells, values) => {
    expect(await readCells(cells)).toEqual({ values, codes: expect.arrayContaining(["ANNOTATED_NUMBERS"]) });
  });

  test.each([
    [
      ["12-", "100", "250"],
      [-12, 100, 250],
    ],
    [
      ["5", "12-", "30"],
      [5, -12, 30],
    ],
    [
      ["100-", "200-", "300"],
      [-100, -200, 300],
    ],
    [
      ["100.00-", "250.50", "300.00"],
      [-100, 250.5, 300],
    ],
  ])("the trailing minus in %j is a sign", async (cells, values) => {
    expect(await readCells(cells)).toEqual({ values, codes: ["TRAILING_MINUS"] });
  });

  test("a flagged first row is data", async () => {
    const { columns } = await readContent(
      "region\t2021\t2022\nAA\t3.1 e\t3.0 p\nBB\t3.2\t3.3\nCC\t9.5\t9.9\n",
    );
    expect(columns[2022]).toEqual([3, 3.3, 9.9]);
  });
});

describe("sentinels", () => {
  test.each([-9999, -999, -666_666_666, 99_999_999, -3.4e38, Math.fround(-999.9)])(
    "%d is missing",
    async (sentinel) => {
      const records = JSON.stringify([19.8, sentinel, -4.2, 21].map((x) => ({ x })));
      const { columns, codes, data } = await readContent(records, { file: "data.json" });
      expect([columns.x, codes, data.missingValues]).toEqual([
        [19.8, Number.NaN, -4.2, 21],
        ["SENTINEL_CELLS"],
        [sentinel],
      ]);
      expect((await readContent(records, { file: "data.json", missingValues: [] })).columns.x[1]).toBe(
        sentinel,
      );
    },
  );

  test.each([[[-1010, -999, -985]], [[-999, -985, -500]], [[199, 999, 450]], [[-9998, 5, 7]]])(
    "%j has none",
    async (values) => {
      expect(await readCells(values.map(String))).toEqual({ values, codes: [] });
    },
  );

  test("the option replaces the detection", async () => {
    expect((await readCells(["-1", "5", "-9999"], ",", { missingValues: [-1] })).values).toEqual([
      Number.NaN,
      5,
      -9999,
    ]);
  });

  test("one that is real in another column is not offered to the model", async () => {
    const { columns, data } = await readContent("x,y\n-999,-1010\n5,-999\n7,-985\n9,-970\n8,-975\n");
    expect([columns.x[0], columns.y[1], data.missingValues]).toEqual([Number.NaN, -999, []]);
  });
});

describe("dates", () => {
  test.each([
    ["2001/01/31 00:47", "2001/02/01 13:05"],
    ["31.01.2001 00:47", "01.02.2001 13:05"],
    ["01/31/2001 12:47 AM", "2/1/2001 1:05 PM"],
    ["1/31/01 0:47", "2/1/01 13:05"],
    ["Jan 31 2001 00:47", "February 1, 2001 13:05"],
    ["31-Jan-2001 00:47", "1 Feb 2001 14:05 +0100"],
  ])("reads %s, %s", async (...cells) => {
    const expected = [Date.UTC(2001, 0, 31, 0, 47), Date.UTC(2001, 1, 1, 13, 5)];
    expect((await readCells(cells)).values).toEqual(expected);
  });

  test("the option, or a cell far down the column, gives the order", async () => {
    expect((await readCells(["01/02/2024"], ",", { dateOrder: "dmy" })).values).toEqual([
      Date.UTC(2024, 1, 1),
    ]);
    expect((await readCells([...new Array(3000).fill("01/02/2024"), "13/02/2024"])).values[0]).toBe(
      Date.UTC(2024, 1, 1),
    );
  });
});

describe("the ambiguous number 1.234", () => {
  test("is a fraction in a comma-delimited file", async () => {
    expect(await readCells(["1.234", "987"])).toEqual({ values: [1.234, 987], codes: [] });
  });

  test.each([
    [["1.234", "2.500"], ";"],
    [["1.234", "987"], "\t"],
    [["1,234", "2,500"], "\t"],
  ])("%j between %j needs the option", async (cells, delimiter) => {
    await expectError(readCells(cells, delimiter), "AMBIGUOUS_NUMBER", "line 2");
    const decimal = cells[0].includes(".") ? "comma" : "point";
    expect((await readCells(cells, delimiter, { decimal })).values[0]).toBe(1234);
  });

  test("the usual reading comes with a note", async () => {
    expect(await readCells(["1,234", "2,500"])).toEqual({
      values: [1234, 2500],
      codes: ["ASSUMED_DECIMAL_SEPARATOR"],
    });
  });

  test("is resolved by another column", async () => {
    expect((await readContent("x;y\n1.234;0,5\n2.500;7\n")).columns.x).toEqual([1234, 2500]);
  });

  test("is resolved by a cell far down the column", async () => {
    const { values } = await readCells([...new Array(5000).fill("1.234"), "1.234,5"], "\t");
    expect([values[0], values.at(-1)]).toEqual([1234, 1234.5]);
  });
});

test("plain numbers are rounded as JavaScript rounds them", async () => {
  await fc.assert(
    fc.property(fc.stringMatching(/^-?\d{1,12}\.\d{0,9}$/), (text) => {
      expect(parsePlainNumber(text, 46)).toBe(Number(text));
      expect(parsePlainNumber(text.replace(".", ","), 44)).toBe(Number(text));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("numbers survive a round trip through each locale", async () => {
  const locales = {
    "en-US": ".",
    "de-DE": ",",
    "fr-FR": ",",
    "de-CH": ".",
    "en-IN": ".",
    "sv-SE": ",",
    "pt-BR": ",",
  } as const;
  const styles = [
    {},
    { style: "currency", currency: "EUR" },
    { style: "currency", currency: "USD", currencyDisplay: "narrowSymbol", currencySign: "accounting" },
  ] as const;
  for (const [locale, separator] of Object.entries(locales)) {
    for (const { format } of styles.map((style) => new Intl.NumberFormat(locale, style))) {
      const checkRoundTrip = (cents: number) => {
        expect(parseNumber(format(cents / 100))?.[separator]).toBe(cents / 100);
      };
      await fc.assert(fc.property(fc.integer(), checkRoundTrip), { seed: 1, numRuns: 50 });
    }
  }
});
