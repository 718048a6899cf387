import { tableFromArrays, tableFromIPC, tableToIPC } from "apache-arrow";
import { expect, test } from "vitest";
import {
  expectError,
  readContent,
  readFixture,
  readFixtureTable,
  readRecords,
  writeBytes,
} from "./support.ts";

const options = { file: "types.feather", columns: ["x"] };

test("a Feather file holds the same cells as its Parquet source", async () => {
  const removeDuration = ({ wait: _, ...record }) => record;
  const expected = await readRecords(readFixture("types.parquet"), { ...options, file: "types.parquet" });
  expect((await readRecords(readFixture(options.file), options)).map(removeDuration)).toEqual(
    expected.map(removeDuration),
  );
});

test("reads an LZ4 frame whose blocks refer to earlier ones", async () => {
  const { columns } = await readFixtureTable("lz4.feather");
  expect(columns.x).toEqual(Array.from({ length: 20_000 }, (_, row) => (row % 1000) + 0.5));
});

test("written back, another library finds the same types and metadata, and the labels", async () => {
  const output = await writeBytes(readFixture(options.file), options);
  const table = tableFromIPC(output);
  expect([...table.getChild("cluster")]).toEqual([0, null, 2, 3]);
  expect(table.schema.metadata.has("owner")).toBe(true);
  expect(String(table.getChild("when").type)).toMatch(/^Timestamp<NANOSECOND, /);
  expect(await readRecords(output, options)).toMatchObject(
    await readRecords(readFixture(options.file), options),
  );
});

test.each([0.1, 0.5, 0.99])("rejects a file that is truncated to %d of its length", async (fraction) => {
  const bytes = readFixture(options.file);
  await expectError(
    readContent(bytes.subarray(0, Math.floor(fraction * bytes.length)), options),
    "CORRUPT_FILE",
  );
});

test("a stream is recognized by its content", async () => {
  const stream = tableToIPC(tableFromArrays({ x: Float64Array.of(5, 7), name: ["a", "b"] }), "stream");
  expect((await readContent(stream, { file: "stdin" })).columns).toEqual({ x: [5, 7] });
});
