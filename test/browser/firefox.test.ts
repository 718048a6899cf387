// The main flows in Firefox. Playwright drives only its own patched build, so this file uses Puppeteer.
import { mkdirSync, writeFileSync } from "node:fs";
import puppeteer from "puppeteer-core";
import { afterAll, afterEach, describe, expect, test } from "vitest";
import { findExecutable } from "../../scripts/chromium.ts";
import { getPath, pageUrl, readTestFile, runInShell } from "./page-driver.ts";

const executablePath = process.env.FIREFOX ?? findExecutable(["firefox-esr", "firefox"]);

describe.skipIf(!executablePath)("in Firefox", async () => {
  if (!executablePath) return;
  mkdirSync(getPath("downloads"));
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": getPath("downloads") },
  });
  const errors = [];
  afterEach(() => expect(errors.splice(0)).toEqual([]));
  afterAll(() => browser.close());

  async function openPage(fragment = "") {
    const page = await browser.newPage();
    page.on("pageerror", (error) => errors.push(error.message));
    await page.setViewport({ width: 1280, height: 900 });
    await page.goto(pageUrl + fragment);
    return page;
  }

  async function getText(page, selector) {
    await page.waitForSelector("#result[aria-busy=false]");
    return page.$eval(selector, (element) => element.textContent);
  }

  async function chooseFile(page, name) {
    await (await page.$("#file")).uploadFile(getPath(name));
  }

  test("a file's labeled download equals the output of the displayed command", async () => {
    const page = await openPage();
    await chooseFile(page, "penguins.csv");
    await getText(page, "h1");
    await page.select("#method", "kmeans");
    await page.type("#k", "4");
    runInShell(`${await getText(page, "#command")} --out expected.csv`);
    expect(await getText(page, "#result h1")).toMatch(/^4 clusters in /);
    await page.click("#save-labeled");
    await expect
      .poll(() => readTestFile("downloads/penguins-labeled.csv"), { timeout: 30_000 })
      .toBe(readTestFile("expected.csv"));
  });

  test("an example opens from its URL, Use this applies a method, and Back returns to the start", async () => {
    const page = await openPage("#example=country_populations&tab=compare&k=4");
    expect(await getText(page, "#result h1")).toMatch(/methods on population, with k = 4$/);
    await page.click("[aria-label='Use this: quantile']");
    expect(await getText(page, "#command")).toContain("--method quantile -k 4");
    expect(await page.$$("#result figure svg")).not.toHaveLength(0);
    await page.evaluate(() => history.back());
    await page.waitForSelector("#welcome", { visible: true });
  });

  test("a wrong encoding and an invalid k mark their fields", async () => {
    writeFileSync(getPath("latin.csv"), Buffer.from("größe\n1\n2\n8\n9.5\n", "latin1"));
    const page = await openPage();
    await chooseFile(page, "latin.csv");
    await page.waitForSelector("#encoding[aria-invalid=true]", { visible: true });
    await page.select("#encoding", "windows-1252");
    expect(await getText(page, "#result h1")).toContain("größe");
    await page.type("#k", "e");
    expect(await getText(page, "#field-error")).toMatch(/^k must be/);
    expect(await page.$("#k[aria-invalid=true]")).not.toBeNull();
  });
});
