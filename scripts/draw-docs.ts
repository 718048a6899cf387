// Draws docs/images with the product itself. Run `npm run build` first, for the screenshot of the page.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { range } from "d3-array";
import { compare } from "../src/api/compare.ts";
import { servePage } from "../src/cli/page-server.ts";
import { cluster } from "../src/index.ts";
import {
  arrangeSideBySide,
  createFigure,
  createTextBlock,
  getDefaultDocument,
} from "../src/plot/draw/canvas.ts";
import { createPanelsBlock } from "../src/plot/draw/panels.ts";
import type { PanelsScene } from "../src/plot/scene/comparison.ts";
import { buildComparisonScene } from "../src/plot/scene/scene.ts";
import { plot, plotComparison, plotMap, toSVG } from "../src/plot.ts";
import { createSamplers } from "../test/support/data.ts";
import { readExampleColumns } from "../test/support/reference.ts";
import { launchChromium } from "./chromium.ts";

const outputDirectory = new URL("../docs/images/", import.meta.url);
const canvas = { document: getDefaultDocument(), width: 840, legend: true };

function drawPenguins(): SVGSVGElement {
  const { species: _, bill_length_mm, flipper_length_mm, ...otherColumns } = readExampleColumns("penguins");
  const flippers = { "Flipper length (mm)": flipper_length_mm };
  const panels = [
    { from: "one column", data: flippers },
    { from: "four columns", data: { "Bill length (mm)": bill_length_mm, ...flippers, ...otherColumns } },
  ];
  const both = arrangeSideBySide(canvas, panels, ({ from, data }, { width }) => {
    const fit = cluster(data);
    const node = plot(data, fit, {
      title: `${fit.k} groups of penguins, found in ${from}`,
      width,
      height: 330,
      x: 0,
    });
    return { node, height: Number(node.getAttribute("height")) };
  });
  return createFigure(canvas, "The clusters that distcut finds in measurements of 342 penguins", [both]);
}

function drawUnivariateMethods(): SVGSVGElement {
  const data = { "Unemployment rate": readExampleColumns("county_unemployment").rate };
  const methods = ["kmeans", "uniform", "normal", "lognormal", "quantile", "geometric", "mixture"] as const;
  const fits = methods.map((method) => cluster(data, { method, k: 5 }));
  return plotComparison(data, fits, {
    title: "Five classes of unemployment in 3,218 US counties",
    width: canvas.width,
  });
}

function drawChoropleth(): SVGSVGElement {
  const { fips, rate } = readExampleColumns("county_unemployment_by_fips");
  const counties = JSON.parse(
    readFileSync(new URL("../examples/us_counties.topojson", import.meta.url), "utf8"),
  );
  return plotMap(counties, cluster(rate, { method: "kmeans", k: 5, round: true }), {
    keys: fips,
    title: "Unemployment in US counties, in five k-means classes",
    locale: "en",
    format: { style: "percent" },
    width: canvas.width,
  });
}

function drawShapes(): SVGSVGElement {
  const { uniform, normal } = createSamplers(3);
  const drawNormalPoint = (x: number, y: number, sd: number): number[] => [
    x + sd * normal(),
    y + sd * normal(),
  ];
  const drawUnequalPoint = (group: number): number[] =>
    group === 0 ? drawNormalPoint(0, 0, 2) : drawNormalPoint(6.5, 4 * group - 6, 0.45);
  const drawParallelPoint = (group: number, along = 2.5 * normal()): number[] =>
    drawNormalPoint(along, along + 2.4 * group, 0.2);
  const drawRingPoint = (group: number, angle = 2 * Math.PI * uniform()): number[] =>
    drawNormalPoint((1 + 1.6 * group) * Math.cos(angle), (1 + 1.6 * group) * Math.sin(angle), 0.13);
  const sets = [
    { title: "A wide group beside two tight ones", k: 3, draw: drawUnequalPoint },
    { title: "Long parallel groups", k: 3, draw: drawParallelPoint },
    { title: "Rings", k: 2, draw: drawRingPoint },
  ];
  const rows = sets.flatMap(({ title, k, draw }) => {
    const truth = range(300).map((row) => row % k);
    const points = truth.map((group) => draw(group));
    const fits = ["kmeans", "mixture", "spectral"].map(
      (name) => compare(points, { truth, methods: [name] }).methods[0],
    );
    const { panels } = buildComparisonScene(points, fits, {}) as PanelsScene;
    const heading = createTextBlock(canvas, title, { "font-weight": 600, "font-size": 13 });
    return [{ ...heading, height: 26 }, createPanelsBlock(panels, canvas)];
  });
  return createFigure(canvas, "K-means, a mixture and spectral clustering on three shapes", rows);
}

async function captureScreenshot(): Promise<Buffer> {
  const { url, server } = await servePage(new URL("../dist/web/", import.meta.url), 0);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 900 } });
    await page.goto(url);
    await page.click("text=Unemployment");
    await page.waitForSelector("#result[aria-busy=false] h1");
    await page.mouse.move(0, 0);
    return await page.screenshot();
  } finally {
    await browser.close();
    server.close();
  }
}

mkdirSync(outputDirectory, { recursive: true });
writeFileSync(new URL("penguins.svg", outputDirectory), toSVG(drawPenguins()));
writeFileSync(new URL("methods.svg", outputDirectory), toSVG(drawUnivariateMethods()));
writeFileSync(new URL("choropleth.svg", outputDirectory), toSVG(drawChoropleth()));
writeFileSync(new URL("shapes.svg", outputDirectory), toSVG(drawShapes()));
writeFileSync(new URL("page.png", outputDirectory), await captureScreenshot());
