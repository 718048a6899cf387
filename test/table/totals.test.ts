import { randomLcg, randomLogNormal } from "d3-random";
import { describe, expect, test } from "vitest";
import { expectError, readContent, readFixture, readFixtureTable } from "./support.ts";

async function readValues(text, options = {}) {
  return (await readContent(text, { columns: ["x"], ...options })).columns.x;
}

const formatRows = (values) => `name,x\n${values.map((value, row) => `r${row},${value}`).join("\n")}\n`;
const sumValues = (values) => values.reduce((sum, value) => sum + value, 0);
const roundToCents = (value) => Number(value.toFixed(2));

describe("labeled totals", () => {
  test("are confirmed by any column", async () => {
    expect(await readValues("name,x,n\nA,0.5,10\nB,0.7,30\nTotal,0.65,40\n")).toEqual([0.5, 0.7]);
  });

  test("need no label where chance is ruled out", async () => {
    expect(await readValues("name,x\nA,10.5\nB,200.25\nC,3\n,213.75\n")).toEqual([10.5, 200.25, 3]);
    expect(await readValues("x\n1\n3\n4\n8\n")).toEqual([1, 3, 4, 8]);
    expect(await readValues("x\n1\n4\n5\n2\n12\n")).toEqual([1, 4, 5, 2, 12]);
  });

  test.each([
    ["after their group's name", "area,name,x\nN,a,10\nN,b,25\nN,Total,35\nS,c,31\nS,d,4\nS,Total,35\n"],
    ["as a pivot table's margin", "name,x\na,10\nb,25\nc,31\nd,4\nAll,70\n"],
    ["among other statistics", "name,x\na,10\nb,25\nc,31\nd,4\n\nMin,4\nTotal,70\nAverage,17.5\nCount,4\n"],
  ])("are found %s", async (_, text) => {
    expect(await readValues(text)).toEqual([10, 25, 31, 4]);
  });

  test("are a category where every row is one", async () => {
    expect((await readContent("geo,sex,x\nAT,Total,5\nBE,Total,7\nDE,Total,2\n")).columns).toEqual({
      x: [5, 7, 2],
    });
  });

  test("may come first, under the whole's own name", async () => {
    expect(await readValues("name,x\nWorld,213.75\nA,10.5\nB,200.25\nC,3\n")).toEqual([10.5, 200.25, 3]);
  });

  test("a closing median needs the option, but Max is a name", async () => {
    await expectError(readValues("name,x\na,10\nb,25\nc,31\nMedian,25\n"), "AMBIGUOUS_TOTAL", "line 5");
    expect(await readValues("name,x\nAl,10\nBo,25\nMax,31\nTotal,66\n")).toEqual([10, 25, 31]);
  });

  test("a label alone drops nothing", async () => {
    expect(await readValues("id,grade,x\n1,Good,5\n2,Poor,7\n3,Good,9\n4,Average,3\n")).toEqual([5, 7, 9, 3]);
    expect(await readValues("name,x\nBP,5\nTotal,6\nShell,9\nTotal Recall,3\n")).toEqual([5, 6, 9, 3]);
    expect(
      await readValues("grade,x\nGood,100\nPoor,101\nAverage,100\nGood,100\nAverage,100\n"),
    ).toHaveLength(5);
  });

  test("an ambiguous last row needs the option", async () => {
    const text = "name,x\nBP,5\nShell,9\nTotal,6\n";
    await expectError(readValues(text), "AMBIGUOUS_TOTAL", "line 4");
    expect(await readValues(text, { totals: "skip" })).toEqual([5, 9]);
    expect(await readValues(text, { totals: "keep" })).toEqual([5, 9, 6]);
  });
});

describe("totals by arithmetic", () => {
  const amounts = Array.from({ length: 40 }, randomLogNormal.source(randomLcg(1))(7, 0.5));
  const parts = amounts.map(roundToCents);
  const [total, mean] = [sumValues(amounts), sumValues(amounts) / amounts.length].map(roundToCents);
  const groups = [parts.slice(0, 12), parts.slice(12, 13), parts.slice(13, 30), parts.slice(30)];
  const computeSubtotal = (...sections) => roundToCents(sumValues(sections.flat()));
  const withSubtotals = groups.map((group) => [...group, computeSubtotal(group)]);

  test.each([
    ["a total of unrounded parts", [...parts, roundToCents(total + 0.02)]],
    ["a total without decimals", [...parts, Math.round(total)]],
    ["a total first", [total, ...parts]],
    ["a total in mid-table", parts.toSpliced(17, 0, total)],
    ["a mean", [...parts, sumValues(parts) / parts.length]],
    ["a total, then a mean", [...parts, total, mean]],
    ["a mean, then a total", [...parts, mean, total]],
    ["subtotals", withSubtotals.flat()],
    ["subtotals and a total", [...withSubtotals.flat(), total, mean]],
    [
      "subtotals above their sections",
      [total, ...groups.flatMap((group) => [computeSubtotal(group), ...group])],
    ],
    [
      "two levels of subtotals",
      [
        withSubtotals[0],
        withSubtotals[1],
        computeSubtotal(groups[0], groups[1]),
        withSubtotals[2],
        withSubtotals[3],
        computeSubtotal(groups[2], groups[3]),
        total,
      ].flat(),
    ],
  ])("skips %s", async (_, values) => {
    expect(await readValues(formatRows(values))).toEqual(parts);
    expect(await readValues(JSON.stringify(values.map((x) => ({ x }))), { file: "data.json" })).toEqual(
      parts,
    );
    expect(await readValues(formatRows(values), { totals: "keep" })).toEqual(values);
  });

  test("skips a total of profits and losses", async () => {
    const profits = parts.map((part) => roundToCents(part - 1200));
    expect(await readValues(formatRows([...profits, computeSubtotal(profits)]))).toEqual(profits);
  });

  test("a column that was not chosen can reveal an aggregate", async () => {
    expect(
      await readValues("geo,n,x\nA,1013,0.5\nB,5107,0.7\nWorld,12931,0.6\nC,5623,0.2\nD,1188,0.9\n"),
    ).toEqual([0.5, 0.7, 0.2, 0.9]);
  });

  test.each([undefined, "skip"])("skips German totals with totals: %s", async (totals) => {
    const text = `${readFixture("rounded_total.csv")}Schnitt;;6.192,67 €;46,8;\n`;
    expect((await readContent(text, { totals })).data.rowCount).toBe(60);
    expect((await readFixtureTable("rounded_total.csv", { totals })).data.rowCount).toBe(60);
    expect((await readFixtureTable("subtotals.csv", { totals })).data.rowCount).toBe(36);
  });

  test.each(["24,Total", "6,Average", "24,Total\n6,Schnitt"])(
    "skips %j, where the label follows the value",
    async (rows) => {
      expect(await readValues(`x,name\n1,a\n2,b\n10,c\n11,d\n${rows}\n`)).toEqual([1, 2, 10, 11]);
    },
  );

  test.each([
    ["a sum of few digits", [10, 25, 31, 41, 107], "line 6"],
    ["a row beyond a total", [...parts, total, 977.5], "line 43"],
  ])("%s is ambiguous, and the option skips the row that the error names", async (_, values, location) => {
    await expectError(readValues(formatRows(values)), "AMBIGUOUS_TOTAL", location);
    expect(await readValues(formatRows(values), { totals: "skip" })).not.toContain(values.at(-1));
  });

  test("where can select totals, or remove the aggregate that hides one", async () => {
    const text = "geo,sex,x\nA,F,1013\nA,M,1291\nA,Total,2304\nB,F,5107\nB,M,5623\nB,Total,10730\n";
    expect(await readValues(text, { where: "sex = Total" })).toEqual([2304, 10730]);
    expect(await readValues(text, { where: "geo = B" })).toEqual([5107, 5623]);
    const aggregates = "geo,x\nA,1013\nWorld,13034\nEuro area,6398\nB,1291\nC,5107\nD,5623\n";
    expect(await readValues(aggregates, { where: "geo != Euro area" })).toEqual([1013, 1291, 5107, 5623]);
  });

  test.each([
    ["a doubling series", Array.from({ length: 20 }, (_, power) => 2 ** power)],
    ["a regular grid with its center last", [0.0125, 0.5125, 1.5125, 2.0125, 1.0125]],
    ["a sum on a grid of quarters", [0.25, 0.5, 0.75, 1.5]],
    ["multiples of a price", [9.99, 29.97, 9.99, 9.99]],
    ["a Fibonacci series", [53, 97, 150, 247, 397, 644, 1041, 1685, 2726, 4411, 7137, 11_548]],
    ["mirrored pairs", [0.15, 0.15, 0.15, ...parts.flatMap((part) => [part, -part, part, -part])]],
    ["two similar large values", [1, 2, 3, 10_000, 10_006]],
    ["a repeated pattern", new Array(30).fill([100, 250, 350]).flat()],
    ["values imputed with the mean", [...parts.toSpliced(5, 0, total / 40), total / 40]],
  ])("keeps %s", async (_, values) => {
    expect(await readValues(formatRows(values))).toEqual(values);
  });
});
