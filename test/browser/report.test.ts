import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import {
  HOSTILE_COLUMN,
  HOSTILE_CSV,
  hasHorizontalOverflow,
  openPage,
  PHONE,
  ROOT_DIRECTORY,
  runCommand,
  testDirectory,
} from "./support.ts";

writeFileSync(join(testDirectory, "hostile.csv"), HOSTILE_CSV);
const penguinsPath = join(ROOT_DIRECTORY, "examples/penguins.csv");

function writeOutput(flag, name, args) {
  expect(runCommand(...args, flag, name)).toMatchObject({ status: 0, stderr: "" });
  return pathToFileURL(join(testDirectory, name)).href;
}

/** The texts of the visible figures that extend beyond the viewport. */
function listClippedTexts(page) {
  return page.$$eval("figure text", (texts) =>
    texts
      .filter(
        (text) => text.getBoundingClientRect().left < 0 || text.getBoundingClientRect().right > innerWidth,
      )
      .map(({ textContent }) => textContent),
  );
}

it.each([
  ["fit", [penguinsPath, "--truth", "species"], /^\d clusters in /],
  ["comparison", ["compare", penguinsPath, "-c", "flipper_length_mm"], /^\d+ methods on flipper_length_mm,/],
  ["paper", ["paper", "--repeats", "20"], /^The paper's study/],
  ["hostile", ["hostile.csv", "-k", "2", "--truth", "kind"], HOSTILE_COLUMN],
])("the %s report loads nothing, and fits a desktop and a phone viewport", async (name, args, heading) => {
  const url = writeOutput("--report", `${name}.html`, args);
  for (const device of [{}, PHONE]) {
    const page = await openPage(url, device);
    expect(await page.textContent("h1")).toMatch(heading);
    expect(await page.textContent("pre")).toMatch(/^distcut /);
    expect(await page.locator("figure svg:visible").count()).toBe(await page.locator("figure").count());
    expect(await page.locator("script, img").count()).toBe(0);
    expect(await hasHorizontalOverflow(page)).toBe(false);
    expect(await listClippedTexts(page)).toEqual([]);
  }
});

it("a figure is a valid SVG file, whose background follows the color scheme", async () => {
  const url = writeOutput("--plot", "figure.svg", ["hostile.csv", "-k", "2"]);
  for (const [device, background] of [
    [{}, "rgb(255, 255, 255)"],
    [PHONE, "rgb(20, 23, 28)"],
  ]) {
    const page = await openPage(url, device);
    expect(await page.$eval(":root > rect", (rect) => getComputedStyle(rect).fill)).toBe(background);
    expect(await page.locator("text").allTextContents()).toContain(HOSTILE_COLUMN);
    expect(await page.locator("parsererror, script").count()).toBe(0);
  }
});
