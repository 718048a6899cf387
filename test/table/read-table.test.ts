import { expect, test } from "vitest";
import { cluster, predict } from "../../src/index.ts";
import { readTable as readBrowserTable } from "../../src/table.ts";
import { readTable } from "../../src/table-node.ts";
import { expectError, expectThrownCode } from "./support.ts";

const FILE = new File(
  ["id;plan;x;y\n1;a;1,5;7\n2;b;2;oops\n3;a;-9999;8\n4;b;10;9\n5;a;11,5;7\n"],
  "data.csv",
);

test("cluster fits the default columns of a path", async () => {
  const table = await readTable(new URL("../fixtures/tables/identifiers.csv", import.meta.url));
  const fit = cluster(table, { k: 2, method: "kmeans" });
  expect(fit.model.columns).toEqual(["temp"]);
  expect(predict(fit.model, table)).toEqual(fit.labels);
});

test("any column can be named, and one with an invalid cell fails only when it is used", async () => {
  const table = await readBrowserTable(FILE);
  expect(table).toMatchObject({ rowCount: 5, columnNames: ["id", "plan", "x", "y"], missingValues: [-9999] });
  expect([...cluster(table, { columns: ["x"], k: 2, method: "kmeans" }).labels]).toEqual([0, 0, -1, 1, 1]);
  expect(table.getChild("Plan")).toEqual(["a", "b", "a", "b", "a"]);
  expectThrownCode(() => cluster(table), "INVALID_CELL");
});

test("the option columns reads only those, and validates them at once", async () => {
  const table = await readTable(FILE, { columns: ["X"], where: "plan = b" });
  expect([table.defaultColumns, [...table.getChild("x")]]).toEqual([["x"], [2, 10]]);
  await expectError(readTable(FILE, { columns: ["y"] }), "INVALID_CELL", "line 3");
});

test("rejects a source that is not a file", async () => {
  await expectError(readBrowserTable("data.csv"), "INVALID_SOURCE");
  await expectError(readTable("no such file.csv"), "UNREADABLE_FILE");
});
