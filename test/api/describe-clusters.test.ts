import { quantile } from "d3-array";
import { expect, test } from "vitest";
import { describeClusters } from "../../src/api/describe-clusters.ts";
import { cluster } from "../../src/index.ts";
import { createColumn, createSamplers } from "../support/data.ts";
import { readExampleColumns } from "../support/reference.ts";

function createCustomers(rowCount) {
  const { normal, uniform } = createSamplers(3);
  const labels = Int32Array.from({ length: rowCount }, (_, row) => Number(row >= 0.8 * rowCount));
  const rows = Array.from(labels, (label, id) => ({
    id,
    age: Math.round(40 + 10 * normal()),
    visits: Math.round(Math.exp(normal() - 1.2 * label + 2)),
    plan: uniform() < (label ? 0.7 : 0.2) ? "business" : "personal",
    spend: id % 50 === 7 ? null : Math.exp(normal() + 3 * label),
    address: { city: "Oslo" },
  }));
  return { rows, labels };
}

test("names each cluster by its distinctive columns, and skips row numbers and nested values", () => {
  const { rows, labels } = createCustomers(500);
  const [, profile] = describeClusters(rows, labels);
  expect(profile).toMatchObject({
    label: 1,
    size: 100,
    fraction: 0.2,
    name: "high spend, low visits, plan = business",
  });
  expect(profile.columns.map(({ name }) => name)).toEqual(["spend", "visits", "plan", "age"]);
});

test("effect sizes equal Cliff's delta over all pairs, and quartiles equal d3's", () => {
  const { rows, labels } = createCustomers(300);
  labels.fill(-2, 0, 20);
  for (const { label, columns } of describeClusters(rows, labels)) {
    for (const column of columns) {
      const getValue = (row) =>
        column.categories ? Number(row.plan === column.categories[0].value) : row[column.name];
      const [members, others] = [true, false].map((isMember) =>
        rows
          .filter((_, row) => (labels[row] === label) === isMember)
          .map(getValue)
          .filter(Number.isFinite),
      );
      const signs = members.flatMap((member) => others.map((other) => Math.sign(member - other)));
      expect(column.effectSize).toBeCloseTo(signs.reduce((sum, sign) => sum + sign) / signs.length, 12);
      if (column.categories) continue;
      expect([column.quartiles[0], column.median, column.quartiles[1]]).toEqual(
        [0.25, 0.5, 0.75].map((p) => expect.closeTo(quantile(members, p), 10)),
      );
    }
  }
});

test("an integer weight counts as that many copies", () => {
  const { rows, labels } = createCustomers(200);
  const weights = rows.map((_, row) => row % 3);
  const repeat = (items) => Array.from(items).flatMap((item, row) => new Array(weights[row]).fill(item));
  const columns = ["spend", "plan"];
  const round = (profiles) =>
    JSON.stringify(profiles, (key, value) => (key === "size" ? 0 : (value.toFixed?.(9) ?? value)));
  expect(round(describeClusters(rows, labels, { columns, weights }))).toBe(
    round(describeClusters(repeat(rows), repeat(labels), { columns })),
  );
});

test("on 100,000 rows the sampled effect size is within 0.02 of its expectation", () => {
  const values = createColumn("uniform", 100_000).map((value, row) => value + 50 * (row % 2));
  const [, { columns }] = describeClusters(
    values,
    values.map((_, row) => row % 2),
  );
  expect(Math.abs(columns[0].effectSize - 0.75)).toBeLessThan(0.02);
});

test("classes of one column get distinct names, and an empty class has no statistics", () => {
  const { body_mass_g: mass } = readExampleColumns("penguins");
  const names = describeClusters({ mass }, cluster(mass, { method: "quantile", k: 5 }).labels).map(
    ({ name }) => name,
  );
  expect(names.map((name) => name.replace(/\d+/, "N"))).toEqual([
    "low mass (mass ≈ N)",
    "low mass (mass ≈ N)",
    "medium mass",
    "high mass (mass ≈ N)",
    "high mass (mass ≈ N)",
  ]);
  expect(new Set(names).size).toBe(5);
  expect(describeClusters([1, 2], [0, 2])[1]).toMatchObject({
    size: 0,
    columns: [{ median: Number.NaN, effectSize: 0 }],
  });
});

test("accepts text labels and category codes, and rejects labels of another length", () => {
  const data = { code: [7, 7, 9, 9] };
  expect(describeClusters(data, ["b", "b", "a", "a"], { categorical: ["code"] })).toMatchObject([
    { label: "a", name: "code = 9" },
    { label: "b", name: "code = 7" },
  ]);
  expect(() => describeClusters(data, [0])).toThrow(expect.objectContaining({ code: "LENGTH_MISMATCH" }));
});
