import { resolve } from "node:path";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { expect, test } from "vitest";

const entry = resolve(import.meta.dirname, "../../dist/index.js");

/** What a user's bundler makes of some code that imports the built package. */
async function bundleCode(code) {
  const plugin = {
    name: "user-code",
    resolveId: (id) => (id === "user-code" ? id : undefined),
    load: (id) => (id === "user-code" ? code : undefined),
  };
  const { output } = await build({
    configFile: false,
    logLevel: "error",
    plugins: [plugin],
    resolve: { alias: { distcut: entry } },
    build: { write: false, modulePreload: false, rolldownOptions: { input: "user-code" } },
  });
  return output[0].code;
}

test("breaks alone is at most 20 kB, minified and gzipped", async () => {
  const code = await bundleCode(
    'import { breaks } from "distcut"; globalThis.result = breaks([1, 2, 10, 11], { k: 2 });',
  );
  expect(runInNewContext(`${code}; String(result)`)).toBe("6");
  expect(gzipSync(code).length).toBeLessThanOrEqual(20_000);
});

test("the main entry needs no global of Node or the DOM", async () => {
  const code = await bundleCode('import * as all from "distcut"; globalThis.distcut = all;');
  const use =
    'String(["auto", "gamma", "kmeans"].map((method) => distcut.cluster([1, 2, 10, 11], { k: 2, method }).sizes))';
  expect(runInNewContext(`${code}; ${use}`)).toBe("2,2,2,2,2,2");
});
