// Sequences of changes, after which the form, the result, the downloads and the URL must agree.
import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { createColumn } from "../support/data.ts";
import {
  chooseFile,
  download,
  enterText,
  getError,
  getHeading,
  getPath,
  listTickedColumns,
  openExample,
  openFile,
  pageUrl,
  runDisplayedCommand,
  waitUntilIdle,
} from "./page-driver.ts";
import { openPage } from "./support.ts";

const LARGE_CSV = `value\n${createColumn("lognormal", 400_000).join("\n")}\n`;

const listLabels = (csv) =>
  new Set(
    csv
      .trim()
      .split("\n")
      .slice(1)
      .map((line) => line.split(",")[1]),
  );

/** A minimal workbook, from the rows of each named sheet. */
function createWorkbook(sheets) {
  const [main, relationships] = ["spreadsheetml/2006/main", "officeDocument/2006/relationships"].map(
    (path) => `http://schemas.openxmlformats.org/${path}`,
  );
  const formatCell = (value, column, row) =>
    `<c r="${"ABC"[column]}${row + 1}"${typeof value === "number" ? `><v>${value}</v>` : ` t="inlineStr"><is><t>${value}</t></is>`}</c>`;
  const formatRelationships = (items) =>
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">${items.map(([type, target], index) => `<Relationship Id="rId${index}" Type="${relationships}/${type}" Target="${target}"/>`).join("")}</Relationships>`;
  const names = Object.keys(sheets);
  const parts = {
    "_rels/.rels": formatRelationships([["officeDocument", "xl/workbook.xml"]]),
    "xl/_rels/workbook.xml.rels": formatRelationships(
      names.map((name) => ["worksheet", `worksheets/${name}.xml`]),
    ),
    "xl/workbook.xml": `<workbook xmlns="${main}" xmlns:r="${relationships}"><sheets>${names.map((name, index) => `<sheet name="${name}" sheetId="${index + 1}" r:id="rId${index}"/>`).join("")}</sheets></workbook>`,
  };
  for (const [name, rows] of Object.entries(sheets))
    parts[`xl/worksheets/${name}.xml`] =
      `<worksheet xmlns="${main}"><sheetData>${rows.map((cells, row) => `<row r="${row + 1}">${cells.map((value, column) => formatCell(value, column, row)).join("")}</row>`).join("")}</sheetData></worksheet>`;
  return zipSync(Object.fromEntries(Object.entries(parts).map(([path, xml]) => [path, strToU8(xml)])));
}

test("a download right after a change has the new k, and a later change does not affect it", async () => {
  const page = await openFile("large.csv", LARGE_CSV);
  await page.selectOption("#method", "kmeans");
  await page.fill("#k", "5");
  await waitUntilIdle(page);
  const downloaded = page.waitForEvent("download");
  await page.evaluate(() => {
    const enterK = (value) =>
      Object.assign(document.getElementById("k"), { value }).dispatchEvent(new Event("input"));
    enterK("8");
    document.getElementById("save-labeled").click();
    enterK("3");
  });
  const stream = await (await downloaded).createReadStream();
  expect(listLabels(Buffer.concat(await stream.toArray()).toString()).size).toBe(8);
  expect(await getHeading(page)).toBe("3 clusters in value");
});

test("shows the result of the last of several rapid changes", async () => {
  const page = await openFile("large.csv", LARGE_CSV);
  await page.selectOption("#method", "spectral");
  await page.selectOption("#method", "kmeans");
  for (const k of ["3", "40", "7"]) await page.fill("#k", k);
  expect(await getHeading(page)).toBe("7 clusters in value");
  expect(await page.textContent("#result header")).toMatch(/400,000 rows.*kmeans/);
});

test("a download's error outlasts the next fit", async () => {
  const page = await openExample("Penguins");
  await enterText(page, "#name", "species");
  await page.click("#save-labeled");
  await page.waitForSelector("#download-status .error");
  await page.fill("#k", "4");
  expect(await getHeading(page)).toMatch(/^4 clusters/);
  expect(await page.textContent("#download-status .error")).toContain("species");
});

test("Use this reproduces a compared method's result", async () => {
  const page = await openExample("Penguins");
  await page.selectOption("#method", "normal");
  await enterText(page, "#trim", "20%");
  await page.getByLabel("Compare methods").check();
  const { methods } = await runDisplayedCommand(page);
  expect(await page.textContent("tr[data-key]")).toContain("(best)");
  for (const { name, sizes } of methods.filter(
    ({ name }, index) => index === 0 || /normal|dbscan/.test(name),
  )) {
    await page.getByLabel("Compare methods").check();
    await page.getByLabel(`Use this: ${name}`, { exact: true }).click();
    expect((await runDisplayedCommand(page)).sizes, name).toEqual(sizes);
  }
});

test.each(["#truth", "#weights"])("stepping through %s keeps the ticked columns", async (selector) => {
  const page = await openExample("Irises");
  await page.selectOption("#truth", "");
  const ticked = await listTickedColumns(page);
  await page.focus(selector);
  await page.keyboard.press("ArrowDown");
  expect(await listTickedColumns(page)).toEqual(ticked.slice(1));
  for (const key of [...Array(3).fill("ArrowDown"), ...Array(4).fill("ArrowUp")])
    await page.keyboard.press(key);
  expect(await listTickedColumns(page)).toEqual(ticked);
});

test("a read option, or a second column that is ticked and unticked, keeps the other settings", async () => {
  const page = await openFile("weighted.csv", "x,y,w\n1.5,5,1\n2,3,2\n8,9,1\n9.5,7,3\n20,1,1\n");
  await page.click("text=More options");
  await page.selectOption("#weights", "w");
  await page.getByLabel("y", { exact: true }).uncheck();
  await page.selectOption("#method", "quantile");
  await page.fill("#k", "2");
  await page.getByLabel("Round the cuts").check();
  await waitUntilIdle(page);
  const command = await page.textContent("#command");
  expect(command).toMatch(/quantile.*--weights w.*--round/);
  await page.getByLabel("y", { exact: true }).check();
  expect(await page.inputValue("#method")).toBe("auto");
  await page.getByLabel("y", { exact: true }).uncheck();
  await page.click("text=How to read the file");
  await page.selectOption("#decimal", "point");
  await waitUntilIdle(page);
  expect(await page.textContent("#command")).toBe(`${command} --decimal point`);
});

test("an example's settings survive a reload, and Back returns to the start", async () => {
  const page = await openExample("Penguins");
  await page.fill("#k", "4");
  await page.getByLabel("body_mass_g", { exact: true }).check();
  const heading = await getHeading(page);
  await page.reload();
  expect(await getHeading(page)).toBe(heading);
  await page.goBack();
  await page.waitForSelector("#welcome");
  await page.goForward();
  expect(await getHeading(page)).toBe(heading);
});

test("Back keeps a local file, whose name is not in the URL, and the logo asks before discarding it", async () => {
  const page = await openFile("penguins.csv");
  await page.click("#more");
  const heading = await getHeading(page);
  expect(page.url()).toBe(`${pageUrl}#file`);
  await page.goBack();
  await page.click("text=Return to penguins.csv");
  const [dialog] = await Promise.all([
    page.waitForEvent("dialog"),
    page.click(".brand", { noWaitAfter: true }),
  ]);
  expect(dialog.type()).toBe("beforeunload");
  expect(await getHeading(page)).toBe(heading);
});

test("an invalid k or all-zero weights get a message beside the field", async () => {
  const page = await openFile("zeros.csv", "x,w\n1.5,0\n2,0\n8,0\n9.5,0\n");
  for (const k of ["0", "e", "3,5"]) {
    await page.fill("#k", k);
    expect(await getError(page, "#job-settings #field-error")).toMatch(/^k must be/);
    expect(await page.getAttribute("#k", "aria-invalid")).toBe("true");
    expect(await page.isVisible("#downloads")).toBe(false);
  }
  await page.fill("#k", "2");
  await page.click("text=More options");
  await page.selectOption("#weights", "w");
  expect(await getError(page, "#fit-fields #field-error")).toContain("“Weights”");
  expect(await page.$$eval("[aria-invalid]", (controls) => controls.map(({ id }) => id))).toEqual([
    "weights",
  ]);
});

test("no ticked column gives a message", async () => {
  const page = await openExample("Irises");
  await page.click("#no-columns");
  expect(await getError(page)).toBe("Tick at least one column.");
  await page.click("#all-columns");
  expect(await getError(page)).toBeUndefined();
});

test("opening a file clears the previous file's error at once", async () => {
  const page = await openFile("empty.csv", "");
  expect(await getError(page)).toBeDefined();
  writeFileSync(getPath("large.csv"), LARGE_CSV);
  await page.setInputFiles("#file", getPath("large.csv"));
  expect(await page.isVisible("#error")).toBe(false);
});

test("a workbook has a menu of sheets, each with its own default columns", async () => {
  const rows = [
    [1.5, 7],
    [2, 3],
    [8, 9],
    [9.5, 1.5],
  ];
  const page = await openFile(
    "two.xlsx",
    createWorkbook({ first: [["a", "b"], ...rows], second: [["b", "c"], ...rows] }),
  );
  await page.getByLabel("a", { exact: true }).uncheck();
  await page.selectOption("#sheet", "second");
  expect(await getHeading(page)).toMatch(/ in b and c$/);
});

test("a file that is not UTF-8 opens the menu of encodings", async () => {
  const page = await openFile("latin.csv", Buffer.from("größe\n1\n2\n8\n9.5\n", "latin1"));
  expect(await page.getAttribute("#encoding:visible", "aria-invalid")).toBe("true");
  await page.selectOption("#encoding", "windows-1252");
  expect(await getHeading(page)).toContain("größe");
  expect(await page.textContent("#command")).toContain("--encoding windows-1252");
});

test("a file that changes on disk must be opened again", async () => {
  const page = await openFile("edited.csv", "x\n1.5\n2\n8\n9\n");
  writeFileSync(getPath("edited.csv"), "x\n1.5\n2\n8\n9\n30\n");
  utimesSync(getPath("edited.csv"), 1, 1);
  await page.fill("#k", "2");
  expect(await getError(page)).toContain("Open it again");
  await chooseFile(page, "edited.csv");
  expect(await page.textContent("#result header")).toContain("5 rows");
});

test("a dropped directory gets a message", async () => {
  const page = await openPage(pageUrl);
  mkdirSync(getPath("directory"));
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [getPath("directory")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"])
    await session.send("Input.dispatchDragEvent", { type, x: 200, y: 200, data });
  expect(await page.textContent("[role=alert]:visible")).toContain("directory");
  expect(await page.isVisible("#welcome")).toBe(true);
});

test("headtail notes that it made fewer than k classes", async () => {
  const page = await openFile("short-tail.csv", "x\n1.5\n2\n3\n4\n5\n6\n7\n8\n");
  await page.selectOption("#method", "headtail");
  await page.fill("#k", "5");
  expect(await getHeading(page)).toBe("2 clusters in x");
  expect(await page.textContent("#result section:last-child")).toMatch(/^Notes.*5/);
  expect(JSON.parse((await download(page, "Model")).text).k).toBe(2);
});
