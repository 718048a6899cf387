import { spawnSync } from "node:child_process";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { nestBlocks, PAGES, PROJECT_ROOT, readCodeBlocks, writeScratchFile } from "../support/examples.ts";

/** TypeScript widens `method: "kmeans"` to a string in a variable, unless it is declared `as const`. */
const keepLiteralTypes = (code) => code.replace(/^(const \w+ = \{.*\bmethod: .*\});$/gm, "$1 as const;");

test("the manual's JavaScript examples compile as strict TypeScript against the built package", () => {
  const paths = PAGES.map((page) =>
    writeScratchFile(
      page,
      "ts",
      `export {};\n${nestBlocks(readCodeBlocks(page, "js").map(keepLiteralTypes))}`,
    ),
  );
  onTestFinished(() => {
    for (const path of paths) rmSync(path);
  });
  // The examples have no type annotations, and some import packages that have no types.
  const flags =
    "--ignoreConfig --noEmit --strict --noImplicitAny false --skipLibCheck --module nodenext --types node";
  const tsc = resolve(PROJECT_ROOT, "node_modules/.bin/tsc");
  const { stdout, status } = spawnSync(tsc, [...flags.split(" "), ...paths], {
    cwd: PROJECT_ROOT,
    encoding: "utf8",
  });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});
