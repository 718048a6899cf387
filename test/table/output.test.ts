import { parquetReadObjects } from "hyparquet";
import { expect, test } from "vitest";
import { planTableOutput } from "../../src/table/index.ts";
import {
  expectThrownCode,
  openContent,
  readContent,
  readFixture,
  readRecords,
  writeBytes,
  writeText,
} from "./support.ts";

const CSV = 'x,zip,id,picks,note,\n1.50,007,12345678901234567890,"1,2",=1+1,\nNA,10,2,3,,\n';
const ROWS = [
  { x: 1.5, zip: "007", id: "12345678901234567890", picks: "1,2", note: "=1+1", cluster: 0 },
  { x: null, zip: "10", id: "2", picks: "3", note: null, cluster: null },
];
const columns = ["x"];

test("a converted column holds numbers only if that loses nothing", async () => {
  expect(JSON.parse(await writeText(CSV, { columns, out: "out.json" }))).toEqual(ROWS);
  const parquet = Uint8Array.from(await writeBytes(CSV, { columns, out: "out.parquet" }));
  expect(await parquetReadObjects({ file: parquet.buffer })).toEqual(ROWS);
  for (const file of ["out.xlsx", "out.arrow"])
    expect(await readRecords(await writeBytes(CSV, { columns, out: file }), { file, columns })).toEqual(ROWS);
});

test("a column that was not chosen keeps its text, unless the number prints back the same", async () => {
  const [first] = await readRecords(readFixture("convert.csv"), { columns });
  expect(first).toEqual({
    x: 1,
    version: "1.10",
    phone: "+4412345678",
    code: "12E3",
    country: "NA",
    pct: "5%",
    id15: 123_456_789_012_345,
    paren: "(12)",
    date: "2024-01-02",
    flag: "TRUE",
    dash: "10-",
    expo: "1e400",
  });
  const floats = await readRecords("x,y\n5,3.0\n7,1e-05\n9,2.5\n4,0.0000001\n", { columns });
  expect(floats.map(({ y }) => y)).toEqual([3, 1e-5, 2.5, 1e-7]);
});

test("a chosen column keeps its annotations", async () => {
  expect(await readRecords("x\n1939-\n1962\n1970\n", {})).toEqual([
    { x: "1939-" },
    { x: "1962" },
    { x: "1970" },
  ]);
});

test("a conversion omits titles and totals, and parses decimal commas", async () => {
  expect(await writeText("Title\n\na;x\np;1,5\nq;1.000\nTotal;1.001,5\n", { out: "out.jsonl" })).toBe(
    '{"a":"p","x":1.5,"cluster":0}\n{"a":"q","x":1000,"cluster":1}\n',
  );
});

test("text in a converted CSV is not a formula, and numbers stay numbers", async () => {
  const json = '[{"x":-5,"=a":"@SUM(A1)","b":"-2","c":"p;=1","id":12345678901234567890}]';
  expect(await writeText(json, { file: "data.json", columns, out: "out.csv" })).toBe(
    `x,'=a,b,c,id,cluster\n-5,'@SUM(A1),-2,"p;=1",12345678901234567890,0\n`,
  );
  expect(await writeText("x\n5\n", { name: "=A1" })).toBe("x,'=A1\n5,0\n");
});

const ADDED_COLUMNS = [
  { name: "label", type: "integer", values: Int32Array.of(1, -2, -1) },
  { name: "score", type: "number", values: Float64Array.of(0.25, 1, Number.NaN) },
  {
    name: "class",
    type: "text",
    values: Int32Array.of(1, 0, -1),
    categories: ["#ff0000", '1,000 – <2,000 "é"'],
  },
];

async function writeAddedColumns(content, file: string, out: string) {
  const { table, data } = await readContent(content, { file, columns, where: "a != skip" });
  const names = ADDED_COLUMNS.map(({ name }) => name);
  return planTableOutput(table, out, names).createBlob(data, ADDED_COLUMNS);
}

const INPUT = "a;x\np;1,5\nskip;3\nq;7\nr;\n";

test("added numbers use the file's decimal separator", async () => {
  expect(await (await writeAddedColumns(INPUT, "data.csv", "out.csv")).text()).toBe(
    'a;x;label;score;class\np;1,5;1;0,25;"1,000 – <2,000 ""é"""\nskip;3;;;\nq;7;-2;1;#ff0000\nr;;;;\n',
  );
});

test.each(["json", "jsonl", "parquet", "arrow", "xlsx"])(
  "%s gains noise labels, numbers and text, and filtered rows stay unlabeled",
  async (format) => {
    const file = `data.${format}`;
    const existing = await writeBytes(INPUT, { out: file, name: "old" });
    for (const output of [
      await writeAddedColumns(INPUT, "data.csv", file),
      await writeAddedColumns(existing, file, file),
    ]) {
      expect(await readRecords(output, { file, columns })).toMatchObject([
        { a: "p", label: 1, score: 0.25, class: '1,000 – <2,000 "é"' },
        { a: "skip", label: null, score: null, class: null },
        { a: "q", label: -2, score: 1, class: "#ff0000" },
        { a: "r", label: null, score: null, class: null },
      ]);
    }
  },
);

test("an impossible output is rejected before any work", async () => {
  const table = await openContent("x,Cluster\n5,1\n");
  expectThrownCode(() => planTableOutput(table, "out.csv", ["group", "cluster"]), "COLUMN_EXISTS");
  expectThrownCode(() => planTableOutput(table, "out.csv", ["a\nb"]), "INVALID_OPTION");
  for (const name of ["out.doc", "out.geojson", "out.xlsm", "out.csv.zst"])
    expectThrownCode(() => planTableOutput(table, name, ["group"]), "UNSUPPORTED_OUTPUT");
});
