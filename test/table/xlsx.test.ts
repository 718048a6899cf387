import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { expect, test, vi } from "vitest";
import { createBlobSource, readSheetNames } from "../../src/table/index.ts";
import { createXlsx } from "../../src/table/xlsx/create.ts";
import {
  expectError,
  expectThrownCode,
  readContent,
  readFixture,
  readFixtureTable,
  readRecords,
  writeBytes,
  writeText,
} from "./support.ts";

const shop = readFixture("shop.xlsx");
const file = "shop.xlsx";
const SHEET = "xl/worksheets/sheet2.xml";

test("finds the table behind a cover sheet, below a title and above a total", async () => {
  const { columns, codes, table } = await readContent(shop, { file });
  expect(columns).toEqual({
    price: [1.5, 20, 1234.25, Number.NaN],
    stock: [7, 8, 30, 5],
    worth: [10.5, 160, 37027.5, Number.NaN],
  });
  expect(codes).toEqual(["DEFAULT_SHEET", "SKIPPED_TITLES", "ERROR_CELLS", "SKIPPED_TOTALS"]);
  expect([table.sheetName, table.sheetNames]).toEqual(["Stock & prices", ["About", "Stock & prices"]]);
  expect(await readSheetNames(createBlobSource(new Blob([shop]), file))).toEqual(table.sheetNames);
});

test("reads dates, and sheets by any case or number", async () => {
  for (const sheet of ["stock & prices", "2"]) {
    expect((await readContent(shop, { file, sheet, columns: ["day"] })).columns.day[0]).toBe(
      Date.UTC(2024, 4, 1),
    );
  }
  await expectError(readContent(shop, { file, sheet: "Abuot" }), "UNKNOWN_SHEET", "About");
});

test("written back, it gains a column and its table grows; all else stays", async () => {
  const written = await writeBytes(shop, { file, name: "=a<b" });
  expect((await readContent(written, { file, columns: ["=a<b"] })).columns["=a<b"]).toEqual([
    0,
    1,
    2,
    Number.NaN,
  ]);
  const [before, after] = [unzipSync(shop), unzipSync(written)];
  const changed = Object.keys(before).filter((path) => !Buffer.from(before[path]).equals(after[path]));
  expect(changed.sort()).toEqual(["xl/tables/table1.xml", SHEET]);
  const findOldCells = (xml: Uint8Array) => strFromU8(xml).match(/<c r="[^G]\d+"[^>]*?(\/>|>.*?<\/c>)/g);
  expect(findOldCells(after[SHEET])).toEqual(findOldCells(before[SHEET]));
  expect(strFromU8(after["xl/tables/table1.xml"])).toMatch(
    /ref="B3:G7".*ref="B3:G7".*count="6".*id="6" name="=a&#60;b"/,
  );
});

test("rejects a cell in the far corner before allocating the sheet", async () => {
  const parts = unzipSync(shop);
  const far = '<row r="1000000"><c r="XFD1000000"><v>1</v></c></row></sheetData>';
  parts[SHEET] = strToU8(strFromU8(parts[SHEET]).replace("</sheetData>", far));
  await expectError(readContent(zipSync(parts), { file }), "SIZE_LIMIT", "XFD1000000");
});

test("rejects a workbook that decompresses past the limit", async () => {
  const bytes = Buffer.from(zipSync(unzipSync(shop), { level: 0 }));
  bytes.writeUInt32LE(2 ** 30, bytes.indexOf("PK\x01\x02") + 24);
  await expectError(readContent(bytes, { file }), "SIZE_LIMIT");
});

/** The shop's workbook with these rows as its table, and with a date format as the style 1. */
function createWorkbook(rows: string, prefix = "") {
  const sheet = `<worksheet><sheetData>${rows}</sheetData></worksheet>`.replace(/<\/?(?=\w)/g, `$&${prefix}`);
  const formats = ['0.0 "days"', "[Red]d\\-mmm"].map(
    (code, index) => `<numFmt numFmtId="${164 + index}" formatCode='${code}'/>`,
  );
  const styles = [164, 165].map((id) => `<xf numFmtId="${id}"/>`);
  return zipSync({
    ...unzipSync(shop),
    [SHEET]: strToU8(sheet),
    "xl/styles.xml": strToU8(
      `<styleSheet><numFmts>${formats.join("")}</numFmts><cellXfs>${styles.join("")}</cellXfs></styleSheet>`,
    ),
  });
}

test.each(["", "x:"])("reads each kind of cell, with the prefix %j", async (prefix) => {
  const createTextCell = (value: string) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const cells = [
    ['<c s="0"><v>2.5</v></c>', 2.5],
    ['<c s="1"><v>45413</v></c>', "2024-05-01"],
    ['<c t="d"><v>2024-05-01T10:30:00</v></c>', "2024-05-01T10:30:00.000Z"],
    ['<c t="b"><v>1</v></c>', true],
    ['<c t="str"><f>A1&amp;"x"</f><v>a&amp;x</v></c>', "a&x"],
    [createTextCell("<![CDATA[a< b&amp;]]>c"), "a< b&amp;c"],
    ['<c t="e"><v>#N/A</v></c>', null],
    ["<c><f>1+1</f><v/></c>", null],
    ['<c s="1"/>', null],
    [
      '<c t="inlineStr"><is><r><t>a</t></r>\n<r><t xml:space="preserve"> b</t></r><rPh><t>c</t></rPh></is></c>',
      "a b",
    ],
    [createTextCell("_x000D_&#233;&lt;&amp;&gt;"), "\ré<&>"],
  ];
  const rows = [
    [createTextCell("x"), createTextCell("y")],
    ...cells.map(([cell], row) => [`<c><v>${7 + row}.5</v></c>`, cell]),
  ].map(
    ([first, second], index) =>
      `<row r="${index + 1}"><c r="A${index + 1}"${first.slice(2)}<c r="B${index + 1}"${second.slice(2)}</row>`,
  );
  const workbook = createWorkbook(rows.join("\n"), prefix);
  const options = { file, sheet: "2", columns: ["x"] };
  const records = JSON.parse(await writeText(workbook, { ...options, out: "out.json" }));
  expect(records.map(({ y }) => y)).toEqual(cells.map(([, value]) => value));
  const labeled = await readContent(await writeBytes(workbook, options), {
    ...options,
    columns: ["cluster"],
  });
  expect(labeled.columns.cluster).toEqual([...cells.keys()]);
});

test.each(["zlib", "fflate"])("a new workbook keeps any text, compressed by %s", async (library) => {
  using _spy =
    library === "fflate" ? vi.spyOn(process, "getBuiltinModule").mockReturnValue(undefined) : undefined;
  const texts = ["=1+1", " a ", "<b>&\"'", "a\r\nb", "\u0001", "_x0041_", "é😀", "constructor", "__proto__"];
  const records = texts.map((text, row) => ({ x: row + 0.5, text }));
  const workbook = await writeBytes(JSON.stringify(records), { file: "in.json", out: "out.xlsx" });
  expect(await readRecords(workbook, { file, columns: ["x"] })).toEqual(
    records.map((record, cluster) => ({ ...record, cluster })),
  );
});

test("rejects a truncated sheet", async () => {
  const parts = unzipSync(shop);
  parts[SHEET] = parts[SHEET].subarray(0, parts[SHEET].length >> 1);
  await expectError(readContent(zipSync(parts), { file }), "CORRUPT_FILE");
});

test("rows that span the pieces in which a sheet is read stay whole", async () => {
  const records = Array.from({ length: 3000 }, (_, row) => ({
    x: row + 0.5,
    text: "é😀".repeat(row % 9) + row,
  }));
  const workbook = await writeBytes(JSON.stringify(records), {
    file: "in.json",
    out: "out.xlsx",
    name: "old",
  });
  const options = { file, columns: ["x"] };
  expect(await readRecords(await writeBytes(workbook, options), options)).toEqual(
    records.map((record, row) => ({ ...record, old: row, cluster: row })),
  );
});

test("rejects a new sheet past Excel's row limit before reading any row", () => {
  expectThrownCode(
    () => createXlsx({ names: ["x"], types: [], rowCount: 2 ** 20, batches: [] }),
    "SIZE_LIMIT",
  );
});

test.each([
  ["date1904_true.xlsx", "t", Date.UTC(2021, 0, 1, 10, 10, 10)],
  ["iso_datetime.xlsx", "t", Date.UTC(2021, 0, 1, 10, 10, 10)],
  ["iso_time.xlsx", "t", 10],
  ["duration.xlsx", "x", 2.5],
  ["no_cell_reference.xlsx", "x", 0.5],
  ["percent.xlsx", "x", 1],
])("%s starts column %s with %d, in any time zone", async (name, column, expected) => {
  vi.stubEnv("TZ", "America/New_York");
  const { columns } = await readFixtureTable(name, { columns: [column] }).finally(vi.unstubAllEnvs);
  expect(columns[column][0]).toBe(expected);
});

test("a percentage is read as displayed, like its CSV, unless the option says stored", async () => {
  expect((await readFixtureTable("percent.xlsx")).columns.x).toEqual([1, 2, 3, 10, 11, 12]);
  expect((await readFixtureTable("percent.xlsx", { percent: "stored" })).columns.x.at(-1)).toBe(0.12);
});

test.each([
  ["zeros.xlsx", "a,1,02136,000154,0"],
  ["percent.xlsx", "a,1%,0"],
  ["duration.xlsx", "a,2:30:00,0"],
])("%s converts to CSV as it is displayed", async (name, line) => {
  expect((await writeText(readFixture(name), { file: name, out: "out.csv" })).split("\n")[1]).toBe(line);
});

test("finds a workbook part that the package relationships put elsewhere", async () => {
  const movePath = (path) => path.replaceAll("xl/", "Book Data/").replace("workbook.xml", "main.xml");
  const parts = Object.entries(unzipSync(readFixture("percent.xlsx"))).map(([path, bytes]) => [
    movePath(path),
    path.endsWith(".rels") ? strToU8(movePath(strFromU8(bytes))) : bytes,
  ]);
  expect((await readContent(zipSync(Object.fromEntries(parts)), { file })).columns.x).toHaveLength(6);
});

test("a sparse cell beside the table costs no rows", async () => {
  expect((await readFixtureTable("side_cell.xlsx")).columns).toEqual({ x: [1, 2, 3, 10, 11, 12] });
});

async function readWrittenPart(name: string, path = "xl/worksheets/sheet1.xml") {
  return strFromU8(unzipSync(await writeBytes(readFixture(name), { file: name }))[path]);
}

test("the labels are not in a hidden column", async () => {
  expect((await readWrittenPart("hiddencols.xlsx")).match(/<col .*?>/g)).toEqual([
    '<col min="3" max="3" width="12" customWidth="1"/>',
    '<col min="4" max="16384" width="0" hidden="1" customWidth="1"/>',
  ]);
});

test("the labels adjoin the table, inside its filter, and a note further right stays", async () => {
  const sheet = await readWrittenPart("sidenote.xlsx");
  expect(sheet).toContain('<c r="C3"><v>1</v></c><c r="H3" t="s">');
  expect(sheet).toContain('<autoFilter ref="A1:C31"/>');
  expect(await readWrittenPart("sidenote.xlsx", "xl/workbook.xml")).toContain("$A$1:$C$31");
});
