import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { resolve } from "node:path";
import { expect, test } from "vitest";
import { PROJECT_ROOT, readCodeBlocks } from "../support/examples.ts";
import { createWorkspace } from "./run.ts";

test.skipIf(process.platform === "win32")("docs/segments.md quotes the output of its commands", () => {
  const { getPath } = createWorkspace();
  cpSync(resolve(PROJECT_ROOT, "examples"), getPath("examples"), { recursive: true });
  const script = ['distcut() { "$NODE" "$MAIN" "$@"; }', ...readCodeBlocks("docs/segments.md", "sh")].join(
    "\n",
  );
  const env = { ...process.env, NODE: process.execPath, MAIN: resolve(PROJECT_ROOT, "dist/cli/main.js") };
  const output = execFileSync("bash", ["-ec", script], { cwd: getPath("."), env, encoding: "utf8" });
  const quotes = readCodeBlocks("docs/segments.md", "text");
  expect(quotes).toHaveLength(3);
  for (const quote of quotes) expect(output).toContain(quote);
});
