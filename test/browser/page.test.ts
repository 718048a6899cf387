// What the page can do. page-state.test.ts covers sequences of changes.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { servePage } from "../../src/cli/page-server.ts";
import { FIT_OPTION_SPECS } from "../../src/jobs/fit-options.ts";
import { JOB_OPTION_SPECS } from "../../src/jobs/options.ts";
import { listMethodNames } from "../../src/methods/registry.ts";
import { parseHtml } from "../plot/support.ts";
import { createBlobs } from "../support/data.ts";
import {
  download,
  enterText,
  getError,
  getHeading,
  getPath,
  openExample,
  openFile,
  pageUrl,
  readTestFile,
  runDisplayedCode,
  runDisplayedCommand,
  waitUntilIdle,
} from "./page-driver.ts";
import {
  createCloseMatcher,
  HOSTILE_CLASS,
  HOSTILE_COLUMN,
  HOSTILE_CSV,
  hasHorizontalOverflow,
  openPage,
  PHONE,
  ROOT_DIRECTORY,
  runCommand,
} from "./support.ts";

test("the downloads equal the outputs of the copied command and code", async () => {
  const page = await openFile("penguins.csv", undefined, {
    permissions: ["clipboard-read", "clipboard-write"],
  });
  await page.getByLabel("body_mass_g", { exact: true }).uncheck();
  await page.selectOption("#method", "kmeans");
  await page.fill("#k", "4");
  await page.click("text=More options");
  await page.selectOption("#truth", "species");
  await page.click("text=How to read the file");
  await enterText(page, "#where", 'body_mass_g > 3000 and species != "Gentoo"');
  expect(await getHeading(page)).toBe("4 clusters in bill_length_mm, bill_depth_mm and flipper_length_mm");

  await page.click("#copy-command");
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const { model } = await runDisplayedCommand(page, "--out own.csv");
  expect(await download(page, "Labeled file")).toEqual({
    name: "penguins-labeled.csv",
    text: readTestFile("own.csv"),
  });
  expect(JSON.parse((await download(page, "Model")).text)).toEqual(createCloseMatcher(model));
  expect(await runDisplayedCode(page, "result.model")).toEqual(createCloseMatcher(model));
  expect((await download(page, "Figure")).text).toMatch(/<svg.*<\/svg>/s);
  expect(parseHtml((await download(page, "Report")).text).querySelector("pre").textContent).toBe(command);
});

test.each(["xlsx", "parquet", "json", "csv.gz"])("reads and writes .%s", async (extension) => {
  expect(runCommand("penguins.csv", "-k", "2", "--name", "first", "--out", `in.${extension}`).status).toBe(0);
  const page = await openFile(`in.${extension}`);
  await page.fill("#k", "3");
  const { sizes } = await runDisplayedCommand(page);
  const { name } = await download(page, "Labeled file");
  expect(name).toBe(`in-labeled.${extension}`);
  expect(JSON.parse(runCommand(name, "-c", "cluster", "--cuts", "0.5,1.5", "--json").stdout).sizes).toEqual(
    sizes,
  );
});

test("opens a dropped file, and escapes its names and classes", async () => {
  const page = await openPage(pageUrl);
  await page.evaluate((text) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], "<b>.csv"));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, HOSTILE_CSV);
  await page.click("text=More options");
  await page.selectOption("#truth", "kind");
  await page.fill("#k", "2");
  expect(await getHeading(page)).toBe(`2 clusters in ${HOSTILE_COLUMN}`);
  expect(await page.textContent("#result")).toContain(`${HOSTILE_CLASS}, a&amp;b`);
  expect(await page.locator("#workspace :is(script, img, b)").count()).toBe(0);
});

test.each([
  ["empty.csv", "", "empty.csv"],
  ["invalid.csv", "price\n1\n2\n3\n4\n5\n6\n7\n8\n9.5\nabout ten\n11\n", "line 11"],
  ["words.csv", "name\nAda\nBo\n", "words.csv"],
  ["broken.json", '[{"a": 1},', "broken.json"],
])("reports the error in %s without naming a flag", async (name, content, location) => {
  const message = await getError(await openFile(name, content));
  expect(message).toContain(location);
  expect(message).not.toMatch(/--[a-z]/);
});

test.each([
  ["Populations", 1],
  ["Irises", 4],
])("runs every method on the example %s", async (title, columnCount) => {
  const page = await openExample(title);
  const offered = await page.locator("#method option").allTextContents();
  expect(offered.filter((name) => name !== "manual")).toEqual(listMethodNames(columnCount));
  for (const method of listMethodNames(columnCount)) {
    await page.selectOption("#method", method);
    expect(await getError(page, "[role=alert]:visible"), method).toBeUndefined();
    expect(await page.textContent("#command")).toContain(`--method ${method}`);
  }
});

test("has a field for every option of the command", async () => {
  const page = await openExample("Irises");
  await page.setInputFiles("#geometry", getPath("penguins.csv"));
  const ids = new Set();
  const collectIds = async () => {
    for (const id of await page.$$eval("#settings [id]", (elements) => elements.map(({ id }) => id)))
      ids.add(id);
  };
  const collectForEachMethod = async () => {
    for (const method of await page.locator("#method option").allTextContents()) {
      await page.selectOption("#method", method);
      await collectIds();
    }
  };
  await collectForEachMethod();
  await page.click("#no-columns");
  await collectForEachMethod();
  await page.getByLabel("Compare methods").check();
  await collectIds();
  expect(Object.keys({ ...FIT_OPTION_SPECS, ...JOB_OPTION_SPECS }).filter((name) => !ids.has(name))).toEqual(
    [],
  );
});

test("applies manual cuts", async () => {
  const page = await openExample("Unemployment");
  await page.selectOption("#method", "manual");
  expect(await getError(page, "#field-error")).toContain("“Cuts”");
  await enterText(page, "#cuts", "0.05, 0.1");
  expect(await getHeading(page)).toBe("3 clusters in rate");
});

test("ranks the distributions of one column", async () => {
  const page = await openExample("Penguins");
  await page.getByLabel("Distributions", { exact: true }).check();
  await page.selectOption("#distributionColumn", "body_mass_g");
  expect(await getHeading(page)).toContain("body_mass_g");
  const [{ family }] = await runDisplayedCode(page, "result");
  expect(await page.locator("[aria-label=Families] td").first().textContent()).toContain(family);
  expect((await runDisplayedCommand(page)).fits[0].family).toBe(family);
});

test("applies a saved model", async () => {
  runCommand("penguins.csv", "-c", "body_mass_g", "-k", "3", "--save", "mass.json", "--out", "expected.csv");
  const page = await openFile("penguins.csv");
  await page.getByLabel("Apply model").check();
  await page.setInputFiles("#model", getPath("mass.json"));
  const { sizes } = await runDisplayedCommand(page);
  expect((await download(page, "Labeled file")).text).toBe(readTestFile("expected.csv"));
  expect(await runDisplayedCode(page, "result.filter((label) => label === 0).length")).toBe(sizes[0]);
});

test("clusters a category beside numbers, and fills in missing cells", async () => {
  const lines = Array.from({ length: 90 }, (_, row) => [
    row % 9 ? 10 * (row % 3) + row / 50 : "",
    (row % 7) + 0.5,
    "abc"[row % 3],
  ]);
  const page = await openFile("mixed.csv", `spend,visits,plan\n${lines.join("\n")}\n`);
  await page.locator("#columns").getByLabel("plan").check();
  await page.click("text=More options");
  await page.getByLabel("Fill in missing cells").check();
  const { model, missing } = await runDisplayedCommand(page);
  expect(missing).toBe(0);
  expect(await runDisplayedCode(page, "result.model")).toEqual(createCloseMatcher(model));
});

test.each([
  ["each column", (page) => page.getByLabel("Fit each column separately").check()],
  ["each group", (page) => page.selectOption("#by", "species")],
])("fits %s separately", async (_, selectMode) => {
  const page = await openExample("Penguins");
  await selectMode(page);
  await page.fill("#k", "2");
  await runDisplayedCommand(page, "--out own.csv");
  expect((await download(page, "Labeled file")).text).toBe(readTestFile("own.csv"));
  expect(await runDisplayedCode(page, "result.model")).toEqual(
    createCloseMatcher(JSON.parse((await download(page, "Model")).text)),
  );
});

test("draws a choropleth of a table that is joined to a geometry", async () => {
  const page = await openFile("county_unemployment_by_fips.csv");
  await page.fill("#k", "5");
  await page.click("text=More options");
  await page.setInputFiles("#geometry", getPath("us_counties.topojson"));
  await waitUntilIdle(page);
  const { name, text } = await download(page, "Map");
  await runDisplayedCommand(page);
  expect(text.match(/<path/g).length).toBe(readTestFile(name).match(/<path/g).length);
});

test("the map example has a geometry, which can be removed", async () => {
  const page = await openExample("Unemployment");
  expect(await page.isVisible("#save-map")).toBe(true);
  await page.getByRole("button", { name: "Remove us_counties.topojson" }).click();
  await waitUntilIdle(page);
  expect(await page.isVisible("#save-map")).toBe(false);
});

test("fits a large table on several threads, with the command's result", async () => {
  const { x0, x1, x2 } = createBlobs({ n: 300_000, d: 3, k: 5, spread: 3 }).columns;
  const lines = Array.from(x0, (_, row) => [x0, x1, x2].map((column) => column[row].toFixed(3)));
  const page = await openFile("wide.csv", `a,b,c\n${lines.join("\n")}\n`);
  await page.selectOption("#method", "kmeans");
  await page.fill("#k", "5");
  const { model } = await runDisplayedCommand(page);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  expect(JSON.parse((await download(page, "Model")).text)).toEqual(createCloseMatcher(model));
});

test("shows dates as the command's report does", async () => {
  const page = await openFile("days.csv", "day\n2020-01-10\n2020-01-12\n2023-06-02\n2023-06-04\n");
  await page.locator("#columns input").check();
  await page.selectOption("#method", "kmeans");
  await page.fill("#k", "2");
  await waitUntilIdle(page);
  const { stdout } = runCommand("days.csv", "-c", "day", "-m", "kmeans", "-k", "2", "--report", "-");
  for (const markup of [await page.innerHTML("#result"), stdout])
    expect(markup).toContain("2020-01-10 to 2020-01-12");
});

test("works on a static host under any path, where it also may not connect", async () => {
  cpSync(join(ROOT_DIRECTORY, "dist/web"), getPath("site/tools/groups"), { recursive: true });
  writeFileSync(getPath("site/index.html"), "");
  const host = await servePage(pathToFileURL(getPath("site")), 0, "");
  onTestFinished(() => host.server.close());
  const page = await openPage(host.url, {}, "tools/groups/index.html");
  await page.click("text=Unemployment");
  expect(await getHeading(page)).toBe("5 clusters in rate");
  expect(await page.getAttribute("meta[http-equiv]", "content")).toMatch(
    /^default-src 'none'; (?!.*connect-src)/,
  );
});

test("works by keyboard, at phone width, in the dark scheme", async () => {
  const page = await openPage(pageUrl, PHONE);
  const pressButton = async (label) => {
    const hasFocus = () =>
      page.evaluate(
        (expected) =>
          document.activeElement.matches("button") &&
          (document.activeElement.ariaLabel ?? document.activeElement.textContent).startsWith(expected),
        label,
      );
    for (let pressCount = 0; pressCount < 30 && !(await hasFocus()); pressCount++)
      await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
  };
  await pressButton("Populations");
  expect(await getHeading(page)).toBe("5 clusters in population");
  await pressButton("More clusters");
  expect(await getHeading(page)).toBe("6 clusters in population");
  await Promise.all([page.waitForEvent("download"), pressButton("Labeled file")]);
  expect(await hasHorizontalOverflow(page)).toBe(false);
  expect(await page.$eval("figure text", (text) => getComputedStyle(text).fill)).toBe("rgb(230, 233, 238)");
});

test("shows long column names in full, and prints without the form", async () => {
  const names = ["2023", "2024"].map(
    (year) => `median_household_income_in_the_past_twelve_months_inflation_adjusted_${year}`,
  );
  const page = await openFile("long.csv", `${names}\n1,2.5\n2,1\n8,9\n9.5,7\n`);
  expect(
    await page.$$eval("#columns span", (spans) => spans.map((span) => span.scrollWidth <= span.clientWidth)),
  ).toEqual([true, true]);
  await page.emulateMedia({ media: "print" });
  expect(await page.locator("button:visible, input:visible, select:visible").count()).toBe(0);
  expect(await page.isVisible("#result h1")).toBe(true);
});
