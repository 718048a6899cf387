import * as fc from "fast-check";
import { expect, test } from "vitest";
import { formatColumn, formatNumber, formatPercent } from "../../src/format/numbers.ts";
import { cluster } from "../../src/index.ts";
import { buildFitDocument } from "../../src/report/fit.ts";
import { describeSelection } from "../../src/report/selection.ts";
import { buildClassTable, createBoundFormatter } from "../../src/report/tables.ts";
import { THREE_GROUPS } from "../support/data.ts";

test.each([
  [191.666, "191.7"],
  [2009, "2009"],
  [-32526562.4, "-32,526,562"],
  [0.1 + 0.2, "0.3"],
  [0.00012345678, "0.0001235"],
  [1e-9, "1e-9"],
  [-3.4e38, "-3.4e38"],
  [-0, "0"],
])("%d is written %s", (value, text) => {
  expect(formatNumber(value)).toBe(text);
});

test("formatPercent never rounds to exactly 0% or 100%", () => {
  expect([0, 1e-6, 0.25, 1 - 1e-6, 1].map((share) => formatPercent(share))).toEqual([
    "0.0%",
    "<0.1%",
    "25.0%",
    ">99.9%",
    "100.0%",
  ]);
});

test("a column shares its decimals, unless its magnitudes differ widely", () => {
  expect(formatColumn([2, 11, 30.5, Number.NaN])).toEqual(["2.00", "11.00", "30.50", "–"]);
  expect(formatColumn([0.001234, 5e6])).toEqual(["0.001234", "5,000,000"]);
});

test("printed cuts and ranges keep their order, at any offset and scale", async () => {
  const property = fc.property(
    fc.constantFrom(0, 1e6, -1.7e12),
    fc.constantFrom(1e-3, 1, 1e20),
    (offset, scale) => {
      const fit = cluster(
        THREE_GROUPS.map((value) => offset + value * scale),
        { method: "kmeans", k: 3 },
      );
      const bounds = [...fit.ranges.flat(), ...fit.cuts].sort((a, b) => a - b);
      const shown = bounds.map(createBoundFormatter(fit)).map((text) => Number(text.replaceAll(",", "")));
      expect(shown.every((value, index) => index === 0 || value > shown[index - 1])).toBe(true);
      const { head, rows } = buildClassTable(fit);
      expect(new Set(rows.map((row) => row[head.indexOf("Mean")])).size).toBe(3);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("describeSelection reports the BIC difference to the runner-up", () => {
  const fit = cluster({ x: THREE_GROUPS }, { method: "kmeans", k: 1 });
  const createCandidates = (bicDifference) => [
    { name: "normal", method: "mixture", k: 1, bic: 100, chosen: true },
    { name: "uniform", method: "uniform", k: 2, bic: 100 + bicDifference, chosen: false },
  ];
  expect(describeSelection(fit.candidates)).toBeUndefined();
  expect(describeSelection(createCandidates(1.5))).toMatch(
    /a single normal.*only just.*the uniform cut \(k = 2\).*1\.5/,
  );
  expect(describeSelection(createCandidates(40))).toMatch(/well ahead/);
  expect(describeSelection(createCandidates(-7))).toMatch(/BIC alone prefers the uniform cut.*by 7,/);
  const getTitle = (result) =>
    buildFitDocument({ fit: result, methodDescription: "", diagnostics: [] })[0].text;
  expect(getTitle(fit)).toBe("1 cluster in x");
  expect(getTitle({ ...fit, candidates: createCandidates(40) })).toBe("No groups in x");
});
