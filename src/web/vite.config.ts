import { readFileSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { defineConfig, type Plugin } from "vite";
import { createNoticesPlugin } from "../../scripts/notices.ts";
import { REPORT_CSS } from "../report/html/style.ts";
import { CONTENT_SECURITY_POLICY } from "../report/page-policy.ts";

const OUTPUT_DIRECTORY = resolve(import.meta.dirname, "../../dist/web");
/** The worker is bundled inside a plugin, which the bundler would report as slow. */
const CHECKS = { bundlerTimings: false };
const REPORT_STYLE_ID = "virtual:report.css";

/** Serves the report's CSS, which is a string, as a style sheet. */
const reportStylePlugin: Plugin = {
  name: "report-style",
  resolveId: (id) => (id === REPORT_STYLE_ID ? id : undefined),
  load: (id) => (id === REPORT_STYLE_ID ? REPORT_CSS : undefined),
};

/** Embeds the Content-Security-Policy, so that it applies on any host. It would block Vite's development server. */
const policyPlugin: Plugin = {
  name: "policy",
  apply: "build",
  transformIndexHtml: () => [
    {
      tag: "meta",
      attrs: { "http-equiv": "Content-Security-Policy", content: CONTENT_SECURITY_POLICY },
      injectTo: "head-prepend",
    },
  ],
};

/** Vite's `emptyOutDir` runs after the worker's notices are written, and would delete them. */
const cleanPlugin: Plugin = {
  name: "clean",
  apply: "build",
  buildStart: () => rmSync(OUTPUT_DIRECTORY, { recursive: true, force: true }),
};

/** The examples are bundled, so their credits and licenses are shipped beside them. */
const exampleNoticesPlugin: Plugin = {
  name: "example-notices",
  apply: "build",
  generateBundle() {
    const source = readFileSync(resolve(import.meta.dirname, "../../examples/README.md"));
    this.emitFile({ type: "asset", fileName: "EXAMPLE-NOTICES.txt", source });
  },
};

export default defineConfig({
  base: "./",
  logLevel: "warn",
  plugins: [
    cleanPlugin,
    reportStylePlugin,
    policyPlugin,
    exampleNoticesPlugin,
    createNoticesPlugin(resolve(OUTPUT_DIRECTORY, "THIRD-PARTY-NOTICES.txt")),
  ],
  worker: {
    format: "es",
    plugins: () => [createNoticesPlugin(resolve(OUTPUT_DIRECTORY, "THIRD-PARTY-NOTICES-WORKER.txt"))],
    rolldownOptions: { checks: { ...CHECKS, ineffectiveDynamicImport: false } },
  },
  build: {
    outDir: OUTPUT_DIRECTORY,
    emptyOutDir: false,
    rolldownOptions: { checks: CHECKS },
    // The worker holds the whole library.
    chunkSizeWarningLimit: 1200,
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
  },
});
