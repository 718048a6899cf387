// Streams, exit codes and help, which need a real process.
import { closeSync, openSync } from "node:fs";
import { expect, test } from "vitest";
import { createWorkspace, SMALL_CSV } from "./run.ts";

test("--out to stdout keeps the summary out of the pipe", () => {
  const line = "- -c x -k 2 -m uniform --out - --name band --probabilities";
  const { stdout, stderr } = createWorkspace().runCommand(line, { input: "x\n1\n9\n" });
  expect(stdout).toBe("x,band,band_p0,band_p1\n1,0,1,0\n9,1,0,1\n");
  expect(stderr).toContain("2 clusters in x");
});

test.each(["--out -", "--json", "--legend"])("exits with 0 on a closed pipe, with %s", async (flag) => {
  const { startCommand, listFiles } = createWorkspace({ "long.csv": SMALL_CSV + "5,1,a\n".repeat(50_000) });
  const child = startCommand(`long.csv -c x -k 3 -m kmeans --save m.json ${flag}`);
  child.stdout.destroy();
  const stderr = (await child.stderr.toArray()).join("");
  const status = child.exitCode ?? (await new Promise((resolve) => child.on("exit", resolve)));
  expect(status).toBe(0);
  expect(stderr).not.toMatch(/EPIPE|distcut:/);
  expect(listFiles()).toContain("m.json");
});

test("a file redirected to stdin counts as the input", () => {
  const { getErrorMessage, getPath } = createWorkspace({ data: SMALL_CSV });
  const input = openSync(getPath("data"), "r");
  expect(getErrorMessage("- -c x --save data", { stdio: [input, "pipe", "pipe"] })).toContain("data");
  closeSync(input);
});

test.each(["URL", "-k 3 sql URL", "sql table URL", "sql table --url=URL"])(
  "distcut %s does not repeat a password",
  (line) => {
    const url = "postgres://ann:secret-that-is-longer-than-a-message-shows@127.0.0.1:1/shop";
    expect(createWorkspace().getErrorMessage(line.replace("URL", url))).not.toContain("secret");
  },
);

test("--help lists the commands, the methods and examples", () => {
  const { getOutput } = createWorkspace();
  const help = getOutput("--help");
  for (const part of ["distcut compare FILE", "headtail", "--decimal", "Examples:"])
    expect(help).toContain(part);
  expect(getOutput([])).toBe(help);
  expect(getOutput("help apply")).toContain("Usage: distcut apply");
});
