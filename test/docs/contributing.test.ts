import { rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { cluster, predict } from "../../src/index.ts";
import { METHODS } from "../../src/methods/registry.ts";
import { readCodeBlocks, writeScratchFile } from "../support/examples.ts";

test("the example method in CONTRIBUTING.md works after one registry line", async () => {
  const [code] = readCodeBlocks("CONTRIBUTING.md", "ts");
  const path = writeScratchFile(
    "method",
    "ts",
    code.replaceAll('"../', '"../../../src/methods/multivariate/../'),
  );
  METHODS.farthestFirst = (await import(path)).farthestFirstMethod;
  onTestFinished(() => {
    delete METHODS.farthestFirst;
    rmSync(path);
  });
  const data = { x: [9, 0, 1, null, 10], y: [9, 0, 1, 1, 10] };
  const fit = cluster(data, { method: "farthestFirst", k: 2, maxRows: 100 });
  expect([...fit.labels]).toEqual([1, 0, 0, -1, 1]);
  expect(predict(fit.model, data)).toEqual(fit.labels);
});
