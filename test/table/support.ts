import { readFileSync } from "node:fs";
import { expect } from "vitest";
import {
  createBlobSource,
  openTable,
  planTableOutput,
  type ReadOptions,
  readColumns,
  selectColumns,
} from "../../src/table/index.ts";

type Content = string | Uint8Array | Blob;
type Options = ReadOptions & { file?: string; columns?: string[] };

export function readFixture(name: string) {
  return readFileSync(new URL(`../fixtures/tables/${name}`, import.meta.url));
}

export function openContent(content: Content, { file = "data.csv", columns: _, ...options }: Options = {}) {
  return openTable(createBlobSource(new Blob([content]), file), options);
}

/** Opens and reads as the command does: the default columns unless some are named. */
export async function readContent(content: Content, options: Options = {}) {
  const table = await openContent(content, options);
  const selection = await selectColumns(table, options.columns);
  const data = await readColumns(table, { numbers: selection.columns });
  const columns = Object.fromEntries(data.numbers.map(({ name, values }) => [name, [...values]]));
  return { table, data, selection, columns, codes: data.diagnostics.map(({ code }) => code) };
}

export function readFixtureTable(file: string, options: Options = {}) {
  return readContent(readFixture(file), { file, ...options });
}

/** The file written back. Each row's label is its index, or -1 where its first column is missing. */
export async function writeBytes(content: Content, options: Options & { out?: string; name?: string } = {}) {
  const { out = options.file ?? "data.csv", name = "cluster", ...readOptions } = options;
  const { table, data } = await readContent(content, readOptions);
  const values = Int32Array.from(data.numbers[0].values, (value, row) => (Number.isNaN(value) ? -1 : row));
  const blob = await planTableOutput(table, out, [name]).createBlob(data, [
    { name, type: "integer", values },
  ]);
  return Buffer.from(await blob.arrayBuffer());
}

export async function writeText(...args: Parameters<typeof writeBytes>) {
  return (await writeBytes(...args)).toString();
}

/** Every cell of a file, as records. */
export async function readRecords(content: Content, options: Options) {
  const records = JSON.parse(await writeText(content, { ...options, out: "out.json", name: "row label" }));
  return records.map(({ "row label": _, ...record }) => record);
}

/** Expects an error with `code`, whose message holds `detail`: the location or value that it must identify. */
export async function expectError(promise: Promise<unknown>, code: string, detail = "") {
  await expect(promise).rejects.toMatchObject({ code, message: expect.stringContaining(detail) });
}

export function expectThrownCode(run: () => unknown, code: string) {
  expect(run).toThrow(expect.objectContaining({ code }));
}
