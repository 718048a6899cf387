// The package as users get it: installed in an empty directory, from a tarball and from a git URL.
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, test } from "vitest";

const PROJECT_ROOT = resolve(import.meta.dirname, "../..");
const tempDirectory = mkdtempSync(join(tmpdir(), "distcut-install-"));
const runCommand = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe" });

afterAll(() => rmSync(tempDirectory, { recursive: true, force: true }));

const SOURCES = {
  tarball: () =>
    join(
      tempDirectory,
      runCommand(PROJECT_ROOT, "npm", "pack", "--silent", "--pack-destination", tempDirectory)
        .trim()
        .split("\n")
        .at(-1),
    ),
  git: () =>
    `git+${pathToFileURL(PROJECT_ROOT)}#${runCommand(PROJECT_ROOT, "git", "rev-parse", "HEAD").trim()}`,
};

describe.each(Object.keys(SOURCES))("from a %s", (source) => {
  const directory = join(tempDirectory, source);
  const runScript = (name, text) => {
    writeFileSync(join(directory, name), text);
    return runCommand(directory, process.execPath, name);
  };

  beforeAll(() => {
    mkdirSync(directory);
    writeFileSync(join(directory, "package.json"), '{ "private": true, "type": "module" }');
    runCommand(directory, "npm", "install", "--no-audit", "--no-fund", SOURCES[source]());
  });

  test("each entry loads, by import and by require", () => {
    const imports = `import { breaks } from "distcut"; import "distcut/plot"; import { toSQL } from "distcut/sql";
      console.log(String(breaks([1, 2, 10, 11], { k: 2 })), typeof toSQL);`;
    expect(runScript("imports.js", imports)).toBe("6 function\n");
    expect(runScript("requires.cjs", 'console.log(typeof require("distcut").cluster)')).toBe("function\n");
  });

  test("readTable feeds clusterAsync, whose workers load", () => {
    const code = `import { clusterAsync } from "distcut/parallel"; import { readTable } from "distcut/table";
      const lines = Array.from({ length: 20000 }, (_, row) => [row % 2 + (row % 7) / 100, (row % 2) * 3.5]);
      const table = await readTable(new File(["x,y\\n" + lines.join("\\n")], "points.csv"));
      console.log(String((await clusterAsync(table, { method: "kmeans", k: 2 })).sizes));`;
    expect(runScript("threads.js", code)).toBe("10000,10000\n");
  });

  test("the command works, with its lazily loaded parts", () => {
    const runDistcut = (...args) => runCommand(directory, "npx", "--no", "distcut", ...args);
    runDistcut(
      "node_modules/distcut/examples/penguins.csv",
      "--method",
      "kmeans",
      "-k",
      "3",
      "--out",
      "out.parquet",
      "--report",
      "out.html",
    );
    runDistcut("out.parquet", "--columns", "body_mass_g", "-k", "2", "--name", "size", "--out", "out.xlsx");
    const result = JSON.parse(
      runDistcut("out.xlsx", "--columns", "flipper_length_mm", "-k", "3", "--method", "uniform", "--json"),
    );
    expect(result.cuts).toEqual([172 + 59 / 3, 172 + 118 / 3]);
  });

  test("the types allow only the options that a method has", () => {
    writeFileSync(
      join(directory, "types.ts"),
      `import { breaks, cluster, legend, predict } from "distcut";
      const fit = cluster([1, null, 3], { method: "kmeans", k: 2, minSize: 1 });
      export const cuts: number[] = fit.cuts;
      export const center: number = fit.centers[0];
      export const labels: Int32Array = predict(cluster([{ x: 1, name: "a" }], { columns: ["x"] }).model, { x: [1] });
      export const label: string = legend(fit)[0].label;
      // @ts-expect-error
      cluster([1], { method: "uniform", minSize: 2 });
      // @ts-expect-error
      breaks([1], { method: "mixture" });
      // @ts-expect-error
      cluster(["1"]);`,
    );
    const flags = ["--noEmit", "--strict", "--module", "nodenext", "--lib", "es2023"];
    expect(runCommand(directory, join(PROJECT_ROOT, "node_modules/.bin/tsc"), ...flags, "types.ts")).toBe("");
  });
});
