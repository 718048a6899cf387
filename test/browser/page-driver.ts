// Serves the built page with `distcut ui`, and operates it.
import { execSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll } from "vitest";
import { COMMAND_PATH, openPage, ROOT_DIRECTORY, testDirectory } from "./support.ts";

const server = spawn(process.execPath, [COMMAND_PATH, "ui"]);
export const [pageUrl] = String(await once(server.stdout, "data")).match(/http:\S+/);
afterAll(() => server.kill());

// The directory becomes a project with distcut installed, in which copied snippets run.
mkdirSync(join(testDirectory, "node_modules/.bin"), { recursive: true });
symlinkSync(ROOT_DIRECTORY, join(testDirectory, "node_modules/distcut"));
symlinkSync(COMMAND_PATH, join(testDirectory, "node_modules/.bin/distcut"));
cpSync(join(ROOT_DIRECTORY, "examples"), testDirectory, { recursive: true });

export const getPath = (name) => join(testDirectory, name);
export const readTestFile = (name) => readFileSync(getPath(name), "utf8");
export const runInShell = (command) => execSync(command, { cwd: testDirectory, encoding: "utf8" });

export const waitUntilIdle = (page) =>
  page.waitForSelector("#result[aria-busy=false]", { state: "attached" });
export const getHeading = (page) => page.textContent("#result[aria-busy=false] h1");

export async function getError(page, selector = "#error") {
  await waitUntilIdle(page);
  return (await page.isVisible(selector)) ? page.textContent(selector) : undefined;
}

export async function chooseFile(page, name, content) {
  if (content !== undefined) writeFileSync(getPath(name), content);
  await page.setInputFiles("#file", getPath(name));
  await waitUntilIdle(page);
}

export async function openFile(name, content, options) {
  const page = await openPage(pageUrl, options);
  await chooseFile(page, name, content);
  return page;
}

/** Opens an example, with "More options" expanded. */
export async function openExample(title) {
  const page = await openPage(pageUrl);
  await page.click(`text=${title}`);
  await waitUntilIdle(page);
  await page.click("text=More options");
  return page;
}

/** Commits the text, as leaving the field does. */
export async function enterText(page, selector, text) {
  await page.fill(selector, text);
  await page.locator(selector).blur();
}

export function listTickedColumns(page) {
  return page.locator("#columns label:has(:checked) span").allTextContents();
}

/** Clicks a download button, and saves the file in the test's directory. */
export async function download(page, buttonName) {
  const [file] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: buttonName, exact: true }).click(),
  ]);
  const name = file.suggestedFilename();
  await file.saveAs(getPath(name));
  return { name, text: readTestFile(name) };
}

/** Runs the displayed code in Node, and returns the JSON value of `expression`. */
export async function runDisplayedCode(page, expression) {
  await waitUntilIdle(page);
  writeFileSync(
    getPath("snippet.mjs"),
    `${await page.textContent("#code")}\nconsole.log(JSON.stringify(${expression}));`,
  );
  return JSON.parse(runInShell("node snippet.mjs").trim().split("\n").at(-1));
}

/** Runs the displayed command, and returns its JSON output. */
export async function runDisplayedCommand(page, extraFlags = "") {
  await waitUntilIdle(page);
  return JSON.parse(runInShell(`${await page.textContent("#command")} --json ${extraFlags}`));
}
