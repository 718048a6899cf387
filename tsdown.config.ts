import { defineConfig } from "tsdown";
import { createNoticesPlugin } from "./scripts/notices.ts";

const shared = {
  fixedExtension: false,
  logLevel: "warn",
  outputOptions: { comments: { legal: false, jsdoc: false } },
  deps: { onlyBundle: false },
} as const;

const WORKER_ENTRIES = { worker: "src/parallel/worker.ts", "csv-worker": "src/table/node/csv-worker.ts" };

/** A pool names its worker by a URL, which the bundler does not rewrite. */
const workerUrlPlugin = {
  name: "worker-url",
  transform: (code: string, id: string) =>
    /(threads|csv-pool)\.ts$/.test(id) ? code.replace(/("\.\/(?:csv-)?worker)\.ts"/g, '$1.js"') : undefined,
};

// Bundlers remove an unused file more reliably than unused code. Each group gets its dependencies that no earlier group has.
const groups = [
  { name: "breaks", test: /src[\\/]api[\\/]breaks\.ts$/ },
  { name: "predict", test: /src[\\/]api[\\/]predict\.ts$/ },
  { name: "cluster", test: /src[\\/]api[\\/]cluster\.ts$/ },
  { name: "legend", test: /src[\\/]api[\\/]legend\.ts$/ },
  {
    name: "library",
    test: /src[\\/](?![\w-]+\.ts|(plot|report|histogram|table|parallel|backends[\\/]sql)[\\/]).*(?<!\.d)\.ts$/,
  },
];

export default defineConfig([
  {
    ...shared,
    entry: {
      index: "src/index.ts",
      plot: "src/plot.ts",
      sql: "src/backends/sql/index.ts",
      table: "src/table.ts",
      "table-node": "src/table-node.ts",
      parallel: "src/parallel/index.ts",
      ...WORKER_ENTRIES,
    },
    outputOptions: { ...shared.outputOptions, codeSplitting: { groups } },
    platform: "neutral",
    deps: { ...shared.deps, neverBundle: [/^node:/] },
    inputOptions: { resolve: { mainFields: ["module", "main"] } },
    dts: true,
    plugins: [workerUrlPlugin, createNoticesPlugin("dist/THIRD-PARTY-NOTICES.txt")],
  },
  {
    ...shared,
    entry: { main: "src/cli/main.ts", ...WORKER_ENTRIES },
    outDir: "dist/cli",
    // One small file for all that a CSV job needs takes a quarter off the command's start-up.
    outputOptions: {
      ...shared.outputOptions,
      codeSplitting: {
        groups: [
          {
            name: "job",
            test: /cli[\\/](failure|program|commands[\\/]cluster)\.ts$|csv[\\/]read\.ts$|evaluation[\\/]profiles\.ts$/,
          },
        ],
      },
    },
    minify: { compress: true, mangle: { keepNames: true } },
    platform: "node",
    dts: false,
    plugins: [workerUrlPlugin, createNoticesPlugin("dist/cli/THIRD-PARTY-NOTICES.txt")],
  },
]);
