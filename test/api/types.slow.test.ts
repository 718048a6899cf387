import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT } from "../support/examples.ts";

test("the public types accept and reject the usages in usage-types.ts", () => {
  const flags =
    "--ignoreConfig --noEmit --strict --skipLibCheck --allowImportingTsExtensions --target esnext --module preserve --types node";
  const compiler = resolve(PROJECT_ROOT, "node_modules/typescript/bin/tsc");
  const file = resolve(import.meta.dirname, "usage-types.ts");
  const { status, stdout } = spawnSync(process.execPath, [compiler, ...flags.split(" "), file], {
    cwd: PROJECT_ROOT,
    encoding: "utf8",
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: "" });
});
