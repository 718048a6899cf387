import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { enterWorkspace } from "./in-process.ts";
import { SMALL_CSV } from "./run.ts";

const FIT = "small.csv -c x -k 3 -m kmeans";

describe("invalid input gets a coded error that names the flag or cell", () => {
  const files = { "bad.csv": "x,w,none\n1,1,\n2,-3,\n3,1,\n" };
  test.each([
    ["small.csv --colums x", "commander.unknownOption", "--columns"],
    ["comapre small.csv", "UNKNOWN_COMMAND", '"compare"'],
    ["small.csv -c x w", "EXTRA_ARGUMENT", '"w"'],
    ["small.csv -k three", "INVALID_OPTION", "-k "],
    ["small.csv -c x -m normal --min-size 2", "UNSUPPORTED_OPTION", "--min-size"],
    ["small.csv -c x -m quantile -k 2 --quantiles 0.1,0.5", "INVALID_K", "--quantiles"],
    ["bad.csv -c x --weights w", "INVALID_WEIGHT", 'bad.csv, line 3, column "w"'],
    ["bad.csv -c none", "NO_VALID_ROWS", '"none"'],
    ["bad.csv -c x --truth none", "INVALID_TRUTH", "--truth"],
    ["small.csv --transform x=sqrt", "INVALID_OPTION", '"sqrt"'],
    ["small.csv --locale xx_", "INVALID_OPTION", "--locale"],
    ["small.csv --probabilities", "OUT_REQUIRED", "--probabilities"],
    ["paper --centers 40,20", "INVALID_OPTION", "--centers"],
  ])("%s", async (line, code, subject) => {
    expect(await enterWorkspace(files).getError(line)).toEqual({
      code,
      message: expect.stringContaining(subject),
    });
  });
});

describe("no output replaces the input or another output", () => {
  test.each([
    ["--save ./small.csv", "small.csv"],
    ["--report link.html", "link.html"],
    ["--out o.json --save ./o.json", "--out and --save"],
    ["--out - --json", "--json and --out"],
    ["--save other.csv", ".json"],
    ["--save --json", "--save"],
    ["--out o.csv --plot absent/p.svg", "absent"],
    ["--out o.csv --name kind", '"kind"'],
  ])("%s", async (flags, subject) => {
    const { getError, getPath, listFiles, readFile } = enterWorkspace();
    symlinkSync(getPath("small.csv"), getPath("link.html"));
    expect((await getError(`${FIT} ${flags}`)).message).toContain(subject);
    expect(listFiles()).toEqual(["link.html", "small.csv"]);
    expect(readFile("small.csv")).toBe(SMALL_CSV);
  });

  test("outputs are validated before the data is read", async () => {
    const { getError } = enterWorkspace({ "word.csv": "x\n1\nthree\n4\n" });
    expect((await getError("word.csv -c x --out o.docx")).message).toContain("o.docx");
  });
});
