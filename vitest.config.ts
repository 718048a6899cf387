import { defineConfig } from "vitest/config";

const SLOW_TESTS = "test/**/*.slow.test.ts";
/** These replace globals or reset modules, so they cannot share a module cache with other files. */
const ISOLATED_TESTS = [
  "test/kernels/**/*.test.ts",
  "test/{docs,parallel}/*.test.ts",
  "test/report/terminal.test.ts",
  "test/table/xlsx.test.ts",
];
const SHORT_TIMEOUTS = { testTimeout: 60_000 };
const LONG_TIMEOUTS = { testTimeout: 300_000, hookTimeout: 600_000 };

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "simd",
          ...SHORT_TIMEOUTS,
          include: ["test/**/*.test.ts"],
          exclude: ["test/{browser,servers,package}/**", SLOW_TESTS, ...ISOLATED_TESTS],
          // Importing the library again for each file would take a quarter of the time.
          isolate: false,
        },
      },
      { test: { name: "isolated", ...SHORT_TIMEOUTS, include: ISOLATED_TESTS, exclude: [SLOW_TESTS] } },
      {
        // The method tests again, with WebAssembly disabled so that the scalar kernels run.
        test: {
          name: "scalar",
          ...SHORT_TIMEOUTS,
          include: ["test/*.test.ts", "test/{api,pipeline,methods,neighbors}/**/*.test.ts"],
          // These are slow without SIMD, and test/kernels checks that both kernels agree bit for bit.
          exclude: ["test/methods/multivariate/mixture*", "test/methods/multivariate/mixture/**", SLOW_TESTS],
          setupFiles: ["test/support/disable-wasm.ts"],
        },
      },
      { test: { name: "slow", ...LONG_TIMEOUTS, include: [SLOW_TESTS] } },
      ...["browser", "servers", "package"].map((name) => ({
        test: { name, ...LONG_TIMEOUTS, include: [`test/${name}/**/*.test.ts`] },
      })),
    ],
  },
});
