import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, expect } from "vitest";
import { launchChromium } from "../../scripts/chromium.ts";

export const ROOT_DIRECTORY = join(import.meta.dirname, "../..");
export const COMMAND_PATH = join(ROOT_DIRECTORY, "dist/cli/main.js");

if (!existsSync(COMMAND_PATH))
  throw new Error("The browser tests run on the built package. Run npm run build first.");

/** A directory for one test file's inputs and outputs. */
export const testDirectory = mkdtempSync(join(tmpdir(), "distcut-"));

const browser = await launchChromium();
let violations = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  const recorded = violations;
  violations = [];
  expect(recorded).toEqual([]);
});

afterAll(async () => {
  await browser.close();
  rmSync(testDirectory, { recursive: true });
});

/** Opens a page. A console error, a dialog other than that of `beforeunload`, or a request for anything but the page's own files fails the test. */
export async function openPage(url, options = {}, path = "") {
  const context = await browser.newContext(options);
  const isOwnRequest = (request) =>
    request.method() === "GET" &&
    request
      .url()
      .replace(/^blob:/, "")
      .startsWith(url);
  context.on("request", (request) => isOwnRequest(request) || violations.push(`request: ${request.url()}`));
  context.on(
    "console",
    (message) => ["error", "warning"].includes(message.type()) && violations.push(message.text()),
  );
  context.on("weberror", (error) => violations.push(error.error().message));
  context.on("dialog", (dialog) => {
    if (dialog.type() !== "beforeunload") violations.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  const page = await context.newPage();
  // Long enough for a loaded machine.
  page.setDefaultTimeout(60_000);
  await page.goto(url + path);
  return page;
}

/** Runs the built command in `testDirectory`. */
export function runCommand(...args) {
  return spawnSync(process.execPath, [COMMAND_PATH, ...args], { cwd: testDirectory, encoding: "utf8" });
}

export const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };

export function hasHorizontalOverflow(page) {
  return page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
}

export const HOSTILE_COLUMN = "<script>alert(1)</script>";
export const HOSTILE_CLASS = "<img src=x onerror=alert(2)>";
export const HOSTILE_CSV = `${HOSTILE_COLUMN},kind\n${[1, 2, 3, 20, 21, 23].map((value) => `${value},${value < 9 ? HOSTILE_CLASS : "a&amp;b"}\n`).join("")}`;

/** Matches numbers at any depth to 7 decimals, since JavaScript engines differ in the last digit of a logarithm. */
export function createCloseMatcher(value) {
  if (Array.isArray(value)) return value.map(createCloseMatcher);
  if (Object(value) === value)
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, createCloseMatcher(item)]));
  return Number.isFinite(value) ? expect.closeTo(value, 7) : value;
}
