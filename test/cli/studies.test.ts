import { expect, test } from "vitest";
import { fitDistributions } from "../../src/index.ts";
import { simulate } from "../../src/simulation/simulate.ts";
import { readExampleColumns } from "../support/reference.ts";
import { enterWorkspace } from "./in-process.ts";
import { getExamplePath } from "./run.ts";

test("paper prints four tables, and the runs beside the published figures", async () => {
  const text = await enterWorkspace().getOutput("paper --repeats 20");
  expect(text.match(/^Table \d/gm)).toEqual(["Table 1", "Table 2", "Table 3", "Table 4"]);
  expect(text).toMatch(/Method +K-means +Normal +Uniform\n +Cluster( +1 +2 +3){3}\n/);
  expect(text).toMatch(/200 +K-means +1\.17 /);
});

test("paper passes its flags to the study", async () => {
  const printed = await enterWorkspace().getJson(
    "paper --sizes 5,8 --centers -1,1 --spread 0.3 --width 2.5 --repeats 3 --seed 9",
  );
  const study = simulate({ sizes: [5, 8], centers: [-1, 1], spread: 0.3, width: 2.5, repeats: 3, seed: 9 });
  expect(printed).toEqual(JSON.parse(JSON.stringify(study)));
});

test("compare ranks the methods, and says why one was skipped", async () => {
  const { getOutput } = enterWorkspace({ "d.csv": "x,kind\n0,a\n1,a\n2,a\n10,b\n11,b\n50,c\n" });
  const text = await getOutput("compare d.csv --truth kind --methods uniform,kmeans,lognormal");
  expect(text).toMatch(/kmeans \(best\) +0\.00% .* 3\/2\/1\n +uniform +33\.33% .* 5\/0\/1\n/);
  expect(text).toContain("The least overlap is 0.00%, by kmeans.");
  expect(text).toMatch(/Skipped lognormal: /);
});

test("fit ranks the families as fitDistributions does, and draws densities and a Q-Q plot", async () => {
  const { rate } = readExampleColumns("county_unemployment");
  const { getJson, readFile } = enterWorkspace();
  const { fits } = await getJson(["fit", getExamplePath("county_unemployment"), "--report", "r.html"]);
  expect(fits).toEqual(fitDistributions(rate));
  expect(fits[0].family).toBe("gamma");
  expect(readFile("r.html").match(/<figure>/g)).toHaveLength(2);
});

test("fit lists the families that do not apply, and requires one column", async () => {
  const { getOutput, getError } = enterWorkspace({ "d.csv": "x\n-3.5\n1.5\n2.5\n7.5\n" });
  expect(await getOutput("fit d.csv")).toMatch(/Skipped .*lognormal/);
  expect((await getError("fit small.csv -c kind")).code).toBe("INVALID_CELL");
  expect((await getError("fit small.csv")).code).toBe("TOO_MANY_COLUMNS");
});

test("a distribution cut prints its parameters", async () => {
  const text = await enterWorkspace({ "d.csv": "x\n2\n4\n6\n" }).getOutput("d.csv -m normal -k 2");
  expect(text).toContain("Parameters: mean 4, sd 2\n");
});
