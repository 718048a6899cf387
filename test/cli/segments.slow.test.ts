// Mixed columns, profiles, stability, scoring, and many fits in one run.
import { describe, expect, test } from "vitest";
import { cluster, clusterByGroup, measureStability } from "../../src/index.ts";
import { readExampleColumns } from "../support/reference.ts";
import { enterWorkspace, listCodes } from "./in-process.ts";
import { getExamplePath } from "./run.ts";

/** 60 customers. Spend, visits and plan separate the even rows from the odd; region follows them but is not fitted. */
function createCustomers(spendFactor = 1) {
  const rows = Array.from({ length: 60 }, (_, row) => {
    const [spend, visits, plan, region] = row % 2 ? [900, 2, "business", "north"] : [50, 20, "free", "south"];
    return [
      `name ${row}`,
      (spend + ((row * 7) % 30)) * spendFactor,
      row === 4 ? "" : visits + (row % 7) / 4,
      plan,
      region,
    ];
  });
  return ["name,spend,visits,plan,region", ...rows.map((cells) => cells.join())].join("\n");
}

const FIT = "customers.csv -c spend,visits,plan -k 2 -m kmeans";
const enterCustomers = (files = {}) => enterWorkspace({ "customers.csv": createCustomers(), ...files });
const readColumn = (csv, name) => {
  const [header, ...rows] = csv
    .trimEnd()
    .split("\n")
    .map((line) => line.split(","));
  expect(header).toContain(name);
  return rows.map((cells) => cells[header.indexOf(name)]);
};

test("a text column in --columns is clustered, and profiles cover unclustered categories but not names", async () => {
  const { getJson, getOutput } = enterCustomers();
  const result = await getJson(FIT);
  expect(result).toMatchObject({ sizes: [29, 30], missing: 1, modes: { plan: ["free", "business"] } });
  expect(listCodes(result)).toContain("IMPUTABLE_ROWS");
  expect(result.profiles[1].columns.map(({ name }) => name).sort()).toEqual([
    "plan",
    "region",
    "spend",
    "visits",
  ]);
  const text = await getOutput(FIT);
  expect(text.indexOf(result.profiles[1].name)).toBeGreaterThan(0);
  expect(text.indexOf(result.profiles[1].name)).toBeLessThan(text.indexOf("Mean in cluster"));
  expect(text).toContain("--impute");
});

test("--impute labels an incomplete row, and apply repeats the labels on the raw file", async () => {
  const { getOutput, readFile } = enterCustomers();
  await getOutput(`${FIT} --impute --transform SPEND=log --save m.json --out fit.csv`);
  await getOutput("apply m.json customers.csv --out applied.csv");
  expect(readColumn(readFile("fit.csv"), "cluster")).toEqual(
    Array.from({ length: 60 }, (_, row) => String(row % 2)),
  );
  expect(readFile("applied.csv")).toBe(readFile("fit.csv"));
});

test("--stability equals measureStability", async () => {
  const { species, ...measurements } = readExampleColumns("iris");
  const { stability } = await enterWorkspace().getJson([
    getExamplePath("iris"),
    ..."-k 3 -m kmeans --stability".split(" "),
  ]);
  expect(stability).toEqual(measureStability(measurements, { k: 3, method: "kmeans" }));
});

test("apply shows training shares, names a drifted column, and scores outliers", async () => {
  const { getOutput, getJson, readFile } = enterCustomers({ "cents.csv": createCustomers(1000) });
  await getOutput(`${FIT} --save m.json`);
  expect(listCodes(await getJson("apply m.json customers.csv"))).not.toContain("DRIFT");
  const text = await getOutput("apply m.json cents.csv --out scored.csv --outlier-score");
  expect(text).toMatch(/Warning: .*"spend"/);
  expect(text).toMatch(/1 +59 +100\.0% +50\.8%/);
  const scores = readColumn(readFile("scored.csv"), "cluster_outlier_score");
  expect(scores.filter((score) => Number(score) > 0.95)).toHaveLength(59);
  expect(scores[4]).toBe("");
});

test("noise is counted apart, and written as -2", async () => {
  const { getOutput, readFile } = enterWorkspace({
    "d.csv": "x,y,kind\n0,0,a\n0,1,a\n1,0,a\n50,50,a\n9,9,b\n9,8,b\n8,9,b\n,1,b\n",
  });
  const text = await getOutput(
    "d.csv -c x,y -m dbscan --epsilon 2 --min-samples 2 --truth kind --out o.csv --report r.html",
  );
  expect(readColumn(readFile("o.csv"), "cluster")).toEqual(["0", "0", "0", "-2", "1", "1", "1", ""]);
  expect(text).toMatch(/\n +noise +1 +14\.3%/);
  expect(text).toMatch(/kind +0 +1 +noise +Total\n +a +3 +0 +1 +4/);
});

test("a result in which every row is noise has a summary and a report", async () => {
  const text = await enterWorkspace().getOutput(
    "small.csv -c x,w -m dbscan --epsilon 0.1 --min-samples 3 --report r.html",
  );
  expect(text).toMatch(/\n +noise +8 +100\.0%/);
  // dbscan rejects k.
  expect(text).not.toContain("-k");
});

describe("many fits", () => {
  test("--each writes a label column per column, and apply repeats them", async () => {
    const { getOutput, getJson, readFile } = enterWorkspace({
      "d.csv": "a,b\n1.5,30\n2.5,\n8.5,10\n9.5,11\n",
    });
    const { fits } = await getJson("d.csv -c a,b --each -k 2 -m kmeans --save m.json --out fit.csv");
    expect(fits.b.cuts).toEqual(cluster([30, 10, 11], { k: 2, method: "kmeans" }).cuts);
    expect(readFile("fit.csv")).toBe(
      "a,b,a_cluster,b_cluster\n1.5,30,0,1\n2.5,,0,\n8.5,10,1,0\n9.5,11,1,0\n",
    );
    await getOutput("apply m.json d.csv --out applied.csv");
    expect(readFile("applied.csv")).toBe(readFile("fit.csv"));
  });

  test("--by equals clusterByGroup, and apply gives an unseen group no label", async () => {
    const { getOutput, getJson, readFile } = enterWorkspace({ "new.csv": "group,x\nb,10\nz,10\na,10\n" });
    const { fits } = await getJson("small.csv -c x --by kind -k 2 -m uniform --save m.json");
    const data = { x: [1, 2, 3, 10, 11, 12, 30, 31], kind: [..."aaabbbcc"] };
    const expected = clusterByGroup(data, { by: "kind", k: 2, method: "uniform" });
    expect(Object.entries(fits).map(([group, { cuts }]) => [group, cuts])).toEqual(
      [...expected.fits].map(([group, { cuts }]) => [group, cuts]),
    );
    const result = await getJson("apply m.json new.csv --by group --out o.csv --class-label --locale en");
    expect(listCodes(result)).toContain("UNSEEN_GROUPS");
    expect(readColumn(readFile("o.csv"), "cluster")).toEqual(["0", "", "1"]);
    expect(readColumn(readFile("o.csv"), "cluster_label")).toEqual([
      expect.stringMatching(/<11/),
      "",
      expect.stringMatching(/≥2/),
    ]);
    expect(await getOutput("small.csv -c x --by kind -k 2 -m uniform")).toMatch(/\n +b +3 +2 .* 11\n/);
  });

  test.each(["--each", "--by region"])("apply detects drift under a model of %s", async (flag) => {
    const { getOutput, getJson } = enterCustomers({ "cents.csv": createCustomers(1000) });
    await getOutput(`customers.csv -c spend,visits -k 2 -m kmeans ${flag} --save m.json`);
    expect(listCodes(await getJson("apply m.json customers.csv"))).not.toContain("DRIFT");
    expect(listCodes(await getJson("apply m.json cents.csv"))).toContain("DRIFT");
  });

  test.each(["--each --by kind", "--each --truth kind", "--by kind --plot p.svg", "--by x"])(
    "rejects %s",
    async (flags) => {
      expect((await enterWorkspace().getError(`small.csv -c x ${flags}`)).code).toBe("CONFLICTING_OPTIONS");
    },
  );
});
