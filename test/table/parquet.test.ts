import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { DuckDBInstance } from "@duckdb/node-api";
import { Message } from "apache-arrow";
import { parquetMetadata } from "hyparquet";
import { expect, onTestFinished, test } from "vitest";
import { readContent, readFixture, readFixtureTable, writeBytes, writeText } from "./support.ts";

const path = fileURLToPath(new URL("../fixtures/tables/types.parquet", import.meta.url));
const types = readFileSync(path);
const options = { file: "types.parquet", columns: ["x"] };

test("reads integers, decimals and times as numbers, across row groups", async () => {
  const { columns } = await readContent(types, { ...options, columns: ["small", "big", "money", "day"] });
  expect(columns).toEqual({
    small: [1, -2, 3, 4],
    big: [2 ** 63, 1, 2, Number.NaN],
    money: [1.2345678901234568e18, -1.5, Number.NaN, 0.05],
    day: new Array(4).fill(Date.UTC(2024, 1, 29)),
  });
});

test("written back, DuckDB finds the same rows and types, and the labels", async () => {
  const directory = mkdtempSync(join(tmpdir(), "distcut-test-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  const outputPath = join(directory, "out.parquet");
  writeFileSync(outputPath, await writeBytes(types, options));
  const database = await (await DuckDBInstance.create()).connect();
  const runQuery = async (sql: string) => (await database.runAndReadAll(sql)).getRowsJson();
  for (const start of ["", "DESCRIBE"]) {
    expect(await runQuery(`${start} SELECT * EXCLUDE (cluster) FROM '${outputPath}'`)).toEqual(
      await runQuery(`${start} FROM '${path}'`),
    );
  }
  expect(await runQuery(`SELECT cluster FROM '${outputPath}'`)).toEqual([[0], [null], [2], [3]]);
});

test("Arrow's schema keeps its types and lists the new column", async () => {
  const listArrowFields = (bytes: Uint8Array) => {
    const stored = parquetMetadata(bytes).key_value_metadata?.find(({ key }) => key === "ARROW:schema");
    const schema = Message.decode(Buffer.from(stored?.value ?? "", "base64").subarray(8)).header();
    return [schema.metadata.get("owner"), ...schema.fields.map(String)];
  };
  expect(listArrowFields(await writeBytes(types, { ...options, name: "größe" }))).toEqual([
    ...listArrowFields(types),
    "größe: Int32",
  ]);
});

test("a wide decimal is rounded once", async () => {
  expect((await readFixtureTable("decimal_38_18.parquet")).columns.x).toEqual([
    590.72, 590.73, 590.74, 12.5, 700.1,
  ]);
});

test("reads the LZ4 codec", async () => {
  expect((await readFixtureTable("pyarrow_lz4.parquet")).columns.x.slice(0, 3)).toEqual([1.5, 2.25, 3]);
});

test("an embedding is the default, element by element", async () => {
  const { selection, columns } = await readFixtureTable("vectors.parquet");
  expect(selection.columns).toHaveLength(8);
  expect(columns["embedding[3]"]).toEqual([3, 43, 19, Number.NaN]);
});

async function readWrittenMetadata(file: string) {
  const bytes = Uint8Array.from(await writeBytes(readFixture(file), { file }));
  return Object.fromEntries(
    parquetMetadata(bytes.buffer).key_value_metadata.map(({ key, value }) => [key, value]),
  );
}

test("Spark's and Avro's schemas are removed, since they lack the new column", async () => {
  expect(Object.keys(await readWrittenMetadata("vectors.parquet")).sort()).toEqual(["ARROW:schema", "owner"]);
});

test.each([
  ["pandas_pivot.parquet", "cluster"],
  ["pandas_integer_names.parquet", "cluster"],
  ["pandas_multicolumn.parquet", '("cluster", "")'],
])("pandas' metadata in %s admits the new name", async (file, name) => {
  const { columns, column_indexes: levels } = JSON.parse((await readWrittenMetadata(file)).pandas);
  expect(columns.at(-1)).toMatchObject({ name, field_name: "cluster" });
  expect(new Set(levels.map((level) => level.pandas_type))).toEqual(new Set(["unicode"]));
});

test("a conversion loses no digit", async () => {
  const [first] = (await writeText(types, { ...options, out: "out.jsonl" })).split("\n");
  expect(first).toBe(
    '{"x":1.5,"small":1,"big":9223372036854775813,"money":"1234567890123456789.01","when":"2023-11-14T22:13:20.123456789Z","day":"2024-02-29","wait":1,"kind":"a","tags":[1,2],"point":{"a":1,"b":"é"},"raw":"ff00","ok":true,"cluster":0}',
  );
});
