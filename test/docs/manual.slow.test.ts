// The manual's examples run, and its links resolve.
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { listMethodNames } from "../../src/methods/registry.ts";
import { createWorkspace } from "../cli/run.ts";
import { PAGES, PROJECT_ROOT, readCodeBlocks, runExamples } from "../support/examples.ts";

const readPage = (page) => readFileSync(resolve(PROJECT_ROOT, page), "utf8");

function extractCommands(page) {
  return readCodeBlocks(page, "sh")
    .flatMap((block) => block.replaceAll("\\\n", "").split("\n"))
    .map((line) => line.replace(/^(npm install && )?npx /, ""))
    .filter((line) => /(^|\| )distcut /.test(line));
}

function createExampleDirectory() {
  const { getPath } = createWorkspace();
  cpSync(resolve(PROJECT_ROOT, "examples"), getPath("examples"), { recursive: true });
  return getPath(".");
}

// The recipes have a test of their own.
test.each(PAGES.filter((page) => page !== "docs/recipes.md" && readCodeBlocks(page, "js").length > 0))(
  "the JavaScript in %s",
  async (page) => {
    process.chdir(createExampleDirectory());
    onTestFinished(() => process.chdir(PROJECT_ROOT));
    await expect(runExamples(page)).resolves.toEqual({});
  },
);

test.each(PAGES.filter((page) => extractCommands(page).length > 0))("the commands in %s", (page) => {
  const cwd = createExampleDirectory();
  const env = { ...process.env, NODE: process.execPath, MAIN: resolve(PROJECT_ROOT, "dist/cli/main.js") };
  for (const command of extractCommands(page)) {
    const script = `set -o pipefail; distcut() { "$NODE" "$MAIN" "$@"; }; ${command}`;
    const { status, stderr } = spawnSync("bash", ["-c", script], { cwd, env, encoding: "utf8" });
    expect(status, `${command}\n${stderr}`).toBe(0);
  }
});

test.each(PAGES)("the links in %s", (page) => {
  const listAnchors = (file) =>
    [...readPage(file).matchAll(/^#+ (.*)$/gm)].map(([, title]) =>
      title
        .toLowerCase()
        .replace(/[^\w -]/g, "")
        .replaceAll(" ", "-"),
    );
  const broken = [...readPage(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(
    ([, path, anchor]) => {
      const file = path ? resolve(PROJECT_ROOT, dirname(page), path) : page;
      return !existsSync(resolve(PROJECT_ROOT, file)) || (anchor && !listAnchors(file).includes(anchor));
    },
  );
  expect(broken.map(([link]) => link)).toEqual([]);
});

test("every method is explained", () => {
  expect(
    listMethodNames(1).filter((method) => !readPage("docs/methods.md").includes(`\`${method}\``)),
  ).toEqual([]);
});
