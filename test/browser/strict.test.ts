// A site whose Content-Security-Policy forbids WebAssembly runs the scalar kernels. Node runs the SIMD ones.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "vite";
import { afterAll, expect, it } from "vitest";
import { servePage } from "../../src/cli/page-server.ts";
import { cluster } from "../../src/index.ts";
import { listMethodNames, METHODS } from "../../src/methods/registry.ts";
import { getVariant } from "../../src/methods/resolve-options.ts";
import { createBlobs, createColumn } from "../support/data.ts";
import { createCloseMatcher, openPage, testDirectory } from "./support.ts";

const outDir = join(testDirectory, "site");
await build({
  root: join(import.meta.dirname, "strict-app"),
  logLevel: "error",
  build: { outDir, assetsInlineLimit: 0 },
});
const { url, server } = await servePage(pathToFileURL(outDir), 0, "default-src 'self'; script-src 'self'");
afterAll(() => server.close());

it.each([
  ["one column", [...createColumn("lognormal", 5000)], 1],
  [
    "many columns",
    Object.fromEntries(
      Object.entries(createBlobs({ n: 1500, d: 3, k: 4, spread: 3 }).columns).map(([name, values]) => [
        name,
        [...values],
      ]),
    ),
    3,
  ],
])("every method gives Node's result on %s", async (_, data, columnCount) => {
  const page = await openPage(url);
  expect(await page.evaluate(() => allowsWebAssembly())).toBe(false);
  for (const method of listMethodNames(columnCount)) {
    const { clusterCount, defaultK = 4 } = getVariant(METHODS[method], columnCount).tags;
    const options = { method, k: clusterCount === "inferred" ? undefined : defaultK };
    const { labels, sizes, cuts, centers, explained } = cluster(data, options);
    const inBrowser = await page.evaluate((job) => fitAndDraw(...job), [data, options]);
    expect(inBrowser, method).toMatchObject({
      labels: [...labels],
      sizes,
      centers: createCloseMatcher(centers),
      explained: createCloseMatcher(explained),
    });
    expect(inBrowser.cuts, method).toEqual(createCloseMatcher(cuts));
    expect(await page.locator("body > svg").isVisible()).toBe(true);
  }
});

it("leaves linkedom out of the bundle", () => {
  const scripts = readdirSync(join(outDir, "assets")).map((name) =>
    readFileSync(join(outDir, "assets", name), "utf8"),
  );
  // Any copy of it would define this class.
  expect(scripts.join("")).not.toContain("HTMLMarqueeElement");
});
