// Runs the built command in a child process.
import { spawn, spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { expect, onTestFinished } from "vitest";

const MAIN = resolve(import.meta.dirname, "../../dist/cli/main.js");

export const getExamplePath = (name) => resolve(import.meta.dirname, "../../examples", `${name}.csv`);

/** The three groups {1, 2, 3}, {10, 11, 12} and {30, 31}, with a weight and a class for each row. */
export const SMALL_CSV = "x,w,kind\n1,1,a\n2,1,a\n3,1,a\n10,2,b\n11,2,b\n12,2,b\n30,1,c\n31,3,c\n";

/** A temporary working directory with `files` and small.csv, removed after the test. */
export function createWorkspace(files = {}) {
  const cwd = mkdtempSync(join(tmpdir(), "distcut-test-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const getPath = (name) => join(cwd, name);
  for (const [name, content] of Object.entries({ "small.csv": SMALL_CSV, ...files }))
    writeFileSync(getPath(name), content);
  const splitArguments = (line) => (Array.isArray(line) ? line : line.split(" "));
  const runCommand = (line, options = {}) =>
    spawnSync(process.execPath, [MAIN, ...splitArguments(line)], { cwd, encoding: "utf8", ...options });

  /** The stdout of a run that must succeed with an empty stderr. */
  function getOutput(line, options = {}) {
    const { status, stdout, stderr } = runCommand(line, options);
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    return stdout;
  }

  /** The message of a run that must fail with one line on stderr. */
  function getErrorMessage(line, options = {}) {
    const { status, stdout, stderr } = runCommand(line, options);
    expect({ status, stdout }).toEqual({ status: 1, stdout: "" });
    expect(stderr).toMatch(/^distcut: [^\n]+\n$/);
    return stderr.slice("distcut: ".length, -1);
  }

  return {
    getPath,
    runCommand,
    getOutput,
    getErrorMessage,
    getJson: (line) => JSON.parse(getOutput([...splitArguments(line), "--json"])),
    startCommand: (line) => spawn(process.execPath, [MAIN, ...splitArguments(line)], { cwd }),
    readFile: (name) => readFileSync(getPath(name), "utf8"),
    listFiles: () => readdirSync(cwd).sort(),
  };
}
