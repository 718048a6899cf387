// How the read options reach the fit, the saved model and the report.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { enterWorkspace } from "./in-process.ts";

const K2 = "-k 2 -m kmeans";
const SENTINEL_CSV = `x\n${[1, 2, 3, 4, 5, 21, 22, 23, 24, 25, -9999].join("\n")}\n`;

test("--where filters rows in every command, and they are written back without a label", async () => {
  const { getJson, readFile } = enterWorkspace({ "d.csv": "area,x\nA,1\nEuro area,500\nB,2\nC,9\nD,11\n" });
  const where = ["--where", 'area != "Euro area"', "--where", "x < 10"];
  await getJson([...`d.csv -c x ${K2} --save m.json --out o.csv`.split(" "), ...where]);
  expect(readFile("o.csv")).toBe("area,x,cluster\nA,1,0\nEuro area,500,\nB,2,0\nC,9,1\nD,11,\n");
  expect((await getJson(["apply", "m.json", "d.csv", ...where])).sizes).toEqual([2, 1]);
  expect(
    (await getJson([..."compare d.csv -c x -k 2 --methods kmeans".split(" "), ...where])).methods[0].sizes,
  ).toEqual([2, 1]);
  expect((await getJson(["fit", "d.csv", "-c", "x", ...where])).sampleSize).toBe(3);
});

test.each([
  ["", [-9999], [5, 5]],
  [" --missing-values none", [], [1, 10]],
  [" --missing-values -9999,25", [-9999, 25], [5, 4]],
])("the model stores the sentinels of d.csv%s, and apply follows it", async (flags, missingValues, sizes) => {
  const { getJson } = enterWorkspace({ "d.csv": SENTINEL_CSV });
  expect(await getJson(`d.csv ${K2} --save m.json${flags}`)).toMatchObject({
    sizes,
    model: { missingValues },
  });
  expect((await getJson("apply m.json d.csv")).sizes).toEqual(sizes);
});

test("a model of 12% in a CSV file labels 12% in a workbook, and a version 1 model still reads 0.12", async () => {
  const { getJson } = enterWorkspace({
    "percent.csv": "x\n1%\n2%\n3%\n10%\n11%\n12%\n",
    "percent.xlsx": readFileSync(new URL("fixtures/percent.xlsx", import.meta.url)),
    "old.json": JSON.stringify({
      format: "distcut",
      version: 1,
      kind: "cuts",
      method: "kmeans",
      k: 2,
      cuts: [0.065],
      closed: "left",
    }),
  });
  await getJson(`percent.csv ${K2} --save m.json`);
  expect((await getJson("apply m.json percent.xlsx")).sizes).toEqual([3, 3]);
  expect((await getJson("apply old.json percent.xlsx")).sizes).toEqual([3, 3]);
});

test("a version 1 model reads a sentinel as a number", async () => {
  const model = {
    format: "distcut",
    version: 1,
    kind: "cuts",
    method: "kmeans",
    k: 2,
    cuts: [-5000],
    closed: "left",
  };
  const { getJson } = enterWorkspace({ "d.csv": SENTINEL_CSV, "old.json": JSON.stringify(model) });
  expect((await getJson("apply old.json d.csv")).sizes).toEqual([1, 10]);
});

test.each(["", "compare ", "fit "])("the report of distcut %shas no absolute path", async (command) => {
  const { getOutput, getPath, readFile } = enterWorkspace({
    "sales.csv": "Sales\n\nname,x\na,1\nb,2\nc,9\nd,-9999\nTotal,12\n",
  });
  await getOutput([
    ...command.split(" ").filter(Boolean),
    getPath("sales.csv"),
    `--report=${getPath("r.html")}`,
    "--totals",
    "skip",
  ]);
  expect(readFile("r.html")).toContain("sales.csv");
  expect(readFile("r.html")).not.toContain("distcut-test-");
});
