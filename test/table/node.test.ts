import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  appendFileSync,
  chmodSync,
  chownSync,
  lstatSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeEach, expect, test } from "vitest";
import { readColumns } from "../../src/table/index.ts";
import { checkDestination, openFile, planFileOutput, writeAtomically } from "../../src/table/node/index.ts";
import { expectError, expectThrownCode } from "./support.ts";

const ORIGINAL = "x\n5\n7\n";
const NAMES = ["cluster"];
const LABELS = [{ name: "cluster", type: "integer", values: Int32Array.of(0, 1) }];
let directory: string;
let path: string;

beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), "distcut-test-"));
  path = join(directory, "data.csv");
  writeFileSync(path, ORIGINAL, { mode: 0o600 });
  return () => rmSync(directory, { recursive: true });
});

function expectUntouched() {
  expect(readdirSync(directory)).toEqual(["data.csv"]);
  expect(readFileSync(path, "utf8")).toBe(ORIGINAL);
}

test("the input is replaced through a symbolic link, and keeps its mode", async () => {
  const link = join(directory, "link.csv");
  symlinkSync(path, link);
  const table = await openFile(path);
  await planFileOutput(table, link, NAMES).write(await readColumns(table, { numbers: ["x"] }), LABELS);
  expect(readFileSync(path, "utf8")).toBe("x,cluster\n5,0\n7,1\n");
  expect([lstatSync(link).isSymbolicLink(), statSync(path).mode & 0o777]).toEqual([true, 0o600]);
});

test.skipIf(process.getuid?.() !== 0)("a file that root replaces keeps its owner", async () => {
  chownSync(path, 1234, 5678);
  chmodSync(path, 0o664);
  await writeAtomically(path, "new");
  const { uid, gid, mode } = statSync(path);
  expect([uid, gid, mode & 0o777]).toEqual([1234, 5678, 0o664]);
});

test("an unusable path is rejected before any work", async () => {
  const table = await openFile(path);
  symlinkSync(path, join(directory, "link.json"));
  expectThrownCode(() => planFileOutput(table, join(directory, "link.json"), NAMES), "OVERWRITES_INPUT");
  expectThrownCode(() => checkDestination(path, path), "OVERWRITES_INPUT");
  expectThrownCode(() => planFileOutput(table, join(directory, "no", "out.csv"), NAMES), "UNWRITABLE_FILE");
  expectThrownCode(() => planFileOutput(table, directory, NAMES), "UNWRITABLE_FILE");
  await expectError(openFile(join(directory, "no.csv")), "UNREADABLE_FILE");
  await expectError(openFile(directory), "UNREADABLE_FILE");
});

test("an input that changes between reading and writing is not labeled", async () => {
  const table = await openFile(path);
  const data = await readColumns(table, { numbers: ["x"] });
  appendFileSync(path, "9\n");
  await expectError(
    planFileOutput(table, join(directory, "out.csv"), NAMES).write(data, LABELS),
    "FILE_CHANGED",
  );
  expect(readdirSync(directory)).toEqual(["data.csv"]);
});

test("a failure leaves the existing file and no temporary one", async () => {
  async function* generateAndFail() {
    yield "half";
    throw new Error("stopped");
  }
  await expect(writeAtomically(path, generateAndFail())).rejects.toThrow("stopped");
  expectUntouched();
});

test("SIGINT removes the temporary file", async () => {
  const script = `import { writeAtomically } from "${new URL("../../src/table/node/atomic.ts", import.meta.url)}";
    await writeAtomically(process.argv[1], (async function* () {
      yield "half";
      console.log("writing");
      await new Promise((resolve) => setTimeout(resolve, 30000));
    })());`;
  const child = spawn(process.execPath, ["--input-type=module", "-e", script, path]);
  await once(child.stdout, "data");
  expect(readdirSync(directory)).toHaveLength(2);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
  expectUntouched();
});
