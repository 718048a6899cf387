// The rules in docs/api.md that compare many fits.
import { describe, expect, test } from "vitest";
import { cluster, predict } from "../../src/index.ts";
import { catchInputError } from "../api/assertions.ts";

import { CASES, createFixture, mapCells, sumValues } from "./common-rules.ts";

describe.each(CASES)("$name on $columnCount column(s)", (testCase) => {
  const { columnCount, tags } = testCase;
  const { toData, addK, fitRows, repeatColumns, rows, samples } = createFixture(testCase);

  test("1. a label is the number of cuts at or below the value, and equal rows share it", () => {
    for (const data of samples) {
      const { labels, cuts, axis, k } = fitRows(data);
      const labelByRow = new Map(data.map((row, index) => [String(row), labels[index]]));
      expect(data.map((row) => labelByRow.get(String(row)))).toEqual([...labels]);
      if (columnCount === 1 && !tags.hasExactLabels) expect(cuts).toBeDefined();
      if (!cuts) continue;
      expect(cuts).toHaveLength(k - 1);
      expect(cuts).toEqual([...new Set(cuts)].sort((a, b) => a - b));
      const getPosition = (row) => sumValues(row.map((value, index) => value * (axis?.[index] ?? 1)));
      expect(data.map((row) => cuts.filter((cut) => cut <= getPosition(row)).length)).toEqual([...labels]);
    }
  });

  test("4. the same input gives the same result, and is not mutated", () => {
    const frozen = Object.freeze(toData(rows.map((row) => Object.freeze([...row]))));
    const options = Object.freeze({ ...addK(3) });
    expect(cluster(frozen, options)).toEqual(fitRows(rows));
    const columns = Object.fromEntries(
      rows[0].map((_, index) => [`x${index}`, Float64Array.from(rows, (row) => row[index])]),
    );
    const weights = Float64Array.from(rows, (_, index) => index % 3);
    const before = structuredClone({ columns, weights });
    cluster(columns, { ...options, weights, missingValues: [rows[0][0]] });
    expect({ columns, weights }).toEqual(before);
  });

  test("7. shifting or rescaling changes no label", () => {
    const { labels } = fitRows(rows);
    const scales = tags.dependsOnDecimalUnit ? [1e-150, 0.1, 1e150] : [2 ** -1000, 1e-150, 0.1, 7, 1e150];
    for (const scale of scales)
      expect(fitRows(mapCells(rows, (value) => value * scale)).labels, `${scale}`).toEqual(labels);
    if (tags.dependsOnOrigin) return;
    for (const shift of [-100, 1e12])
      expect(fitRows(mapCells(rows, (value) => value + shift)).labels).toEqual(labels);
  });

  test.skipIf(columnCount === 1 || tags.standardize === false)(
    "7. columns whose units are 1e300 apart give the same labels",
    () => {
      const rescaled = mapCells(rows, (value, index) => value * [1e-150, 1e150, 1][index]);
      expect(fitRows(rescaled).labels).toEqual(fitRows(rows).labels);
    },
  );

  test("8. an integer weight counts as that many copies, and fractions work too", () => {
    const weights = rows.map((_, index) => [1, 3, 0, 2][index % 4]);
    const weighted = fitRows(rows, { weights });
    const copied = fitRows(rows.flatMap((row, index) => new Array(weights[index]).fill(row)));
    expect(weighted.weights).toEqual(copied.sizes);
    expect(sumValues(weighted.sizes) + weighted.noise).toBe(rows.length);
    expect(weighted.withinSS / copied.withinSS).toBeCloseTo(1, 8);
    if (!tags.hasExactLabels) expect(weighted.labels).toEqual(predict(weighted.model, toData(rows)));
    expect(fitRows(rows, { weights: rows.map(() => 1 / rows.length) }).labels).toEqual(fitRows(rows).labels);
    const masked = fitRows([...repeatColumns([-3.4e38]), ...rows], { weights: [0, ...weights] });
    expect(masked.labels.subarray(1)).toEqual(weighted.labels);
    expect(masked.withinSS / weighted.withinSS).toBeCloseTo(1, 8);
    expect(catchInputError(() => fitRows(rows, { weights: rows.map(() => 0) })).code).toBe("NO_VALID_ROWS");
  });

  test.skipIf(tags.dependsOnRowOrder)("9. the order of the rows changes no label", () => {
    expect([...fitRows(rows.toReversed()).labels].reverse()).toEqual([...fitRows(rows).labels]);
  });
});
