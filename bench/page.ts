// The page in Chromium, and the figures and reports in Node, all on a million rows. Run `npm run build` first.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { median } from "d3-array";
import type { Page } from "playwright-core";
import { launchChromium } from "../scripts/chromium.ts";
import { servePage } from "../src/cli/page-server.ts";
import { cluster } from "../src/index.ts";
import { plot, report, toSVG } from "../src/plot.ts";
import { createBlobs, createColumn } from "../test/support/data.ts";
import { isSelected, measureTime } from "./harness.ts";

const ROWS = 1_000_000;
const MAX_REDRAW_MS = 200;
const MAX_FIGURE_KB = 300;
const K_VALUES = [2, 3, 4, 5, 6, 7, 8, 9];

const COLUMNS: Record<string, () => Float64Array> = {
  "three groups": () => createColumn("normal", ROWS).map((value, row) => value + 60 * (row % 3)),
  lognormal: () => createColumn("lognormal", ROWS),
};

function printMeasurement(job: string, figures: string, value?: number, limit?: number, unit?: string): void {
  const isMissed = value !== undefined && limit !== undefined && value >= limit;
  const targetText =
    limit === undefined ? "" : `  (target under ${limit} ${unit}${isMissed ? ": MISSED" : ""})`;
  console.log(`${job.padEnd(48)}${figures}${targetText}`);
}

const formatMilliseconds = (value: number): string => `${Math.round(value)} ms`.padStart(8);

/** The time from typing a k to the frame that shows its result. */
function timeRedraw(page: Page, k: number): Promise<number> {
  return page.evaluate(async (requestedK) => {
    const result = document.getElementById("result") as HTMLElement;
    const field = document.getElementById("k") as HTMLInputElement;
    const start = performance.now();
    field.value = String(requestedK);
    field.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise((resolve) => new MutationObserver(resolve).observe(result, { childList: true }));
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    if (!result.querySelector("figure")) throw new Error(`Nothing was drawn for k = ${requestedK}.`);
    return performance.now() - start;
  }, k);
}

async function timePage(page: Page, name: string, file: string): Promise<void> {
  const start = performance.now();
  await page.setInputFiles("#file", file);
  await page.waitForSelector("#result[aria-busy=false] figure");
  printMeasurement(`page: ${name}, file to first figure`, formatMilliseconds(performance.now() - start));
  for (const method of ["auto", "kmeans"]) {
    await page.selectOption("#method", method);
    await page.waitForSelector("#result[aria-busy=false] figure");
    const times: number[] = [];
    for (const k of K_VALUES) times.push(await timeRedraw(page, k));
    const slowest = Math.max(...times);
    const figures = `${formatMilliseconds(median(times) as number)} median${formatMilliseconds(slowest)} at most`;
    printMeasurement(`page: ${name}, ${method}, k = 2 to 9`, figures, slowest, MAX_REDRAW_MS, "ms");
  }
}

async function timePages(): Promise<void> {
  const directory = mkdtempSync(join(tmpdir(), "distcut-bench-"));
  const { url, server } = await servePage(new URL("../dist/web/", import.meta.url), 0);
  const browser = await launchChromium();
  try {
    for (const [name, createValues] of Object.entries(COLUMNS)) {
      const file = join(directory, "values.csv");
      writeFileSync(
        file,
        `value\n${Array.from(createValues(), (value) => value.toPrecision(7)).join("\n")}\n`,
      );
      const page = await browser.newPage();
      await page.goto(url);
      await timePage(page, name, file);
      await page.close();
    }
  } finally {
    await browser.close();
    server.close();
    rmSync(directory, { recursive: true });
  }
}

function timeFiles(name: string, data: Parameters<typeof plot>[0]): void {
  const fit = cluster(data, { method: "kmeans", k: 8 });
  const writers = { figure: () => toSVG(plot(data, fit)), report: () => report(data, fit) };
  for (const [kind, write] of Object.entries(writers)) {
    const size = Buffer.byteLength(write()) / 1000;
    const figures = `${formatMilliseconds(measureTime(write))}${`${Math.round(size)} kB`.padStart(9)}`;
    printMeasurement(
      `files: ${kind} of ${name}`,
      figures,
      size,
      kind === "figure" ? MAX_FIGURE_KB : undefined,
      "kB",
    );
  }
}

if (isSelected("page")) await timePages();
if (isSelected("files")) {
  timeFiles("1M values", COLUMNS.lognormal());
  for (const d of [2, 8]) timeFiles(`1M x ${d}`, createBlobs({ n: ROWS, d, k: 8, spread: 2 }).columns);
}
