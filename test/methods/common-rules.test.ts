// The rules in docs/api.md that need few fits. The others are in common-rules.slow.test.ts.
import { describe, expect, test } from "vitest";
import {
  MISSING_LABEL,
  NOISE_LABEL,
  parseModel,
  predict,
  probabilities,
  scoreOutliers,
} from "../../src/index.ts";
import { catchInputError, listCodes } from "../api/assertions.ts";

import { CASES, createFixture, sumValues } from "./common-rules.ts";

describe.each(CASES)("$name on $columnCount column(s)", (testCase) => {
  const { columnCount, tags } = testCase;
  const { toData, fitRows, repeatColumns, rows, samples } = createFixture(testCase);

  test("2. the model predicts the labels, also after a JSON round trip", () => {
    for (const data of [...samples, repeatColumns([5, 5, 5]), repeatColumns([4, 4, 9])]) {
      const { model, labels, k, agreement = 1 } = fitRows(data);
      const saved = parseModel(JSON.stringify(model));
      expect(saved).toEqual(model);
      const newRows = toData([...data, ...repeatColumns([1e9, -1e9, Number.NaN])]);
      const predicted = predict(saved, newRows);
      expect(labels.filter((label, row) => label === predicted[row]).length / data.length).toBeCloseTo(
        agreement,
        9,
      );
      expect(agreement).toBeGreaterThanOrEqual(tags.hasExactLabels ? (data.length > 100 ? 0.97 : 0.75) : 1);

      const matrix = probabilities(saved, newRows);
      for (let row = 0; row < data.length + 2; row++) {
        const entries = matrix.subarray(row * k, (row + 1) * k);
        expect(Math.min(...entries)).toBeGreaterThanOrEqual(0);
        if (predicted[row] === NOISE_LABEL) expect(sumValues(entries)).toBe(0);
        else if (tags.emitsNoise) expect(sumValues(entries)).toBeLessThan(1 + 1e-9);
        else expect(sumValues(entries)).toBeCloseTo(1, 9);
      }
      expect([...matrix.subarray((data.length + 2) * k)]).toEqual(new Array(k).fill(Number.NaN));
    }
  });

  test("3. clusters ascend by center, and the result describes them", () => {
    const fit = fitRows(rows, { standardize: false });
    const centers = fit.centers.map((center) => [center].flat());
    const positions = centers
      .map((center) =>
        sumValues(center.map((value, index) => value * (fit.axis?.[index] ?? Number(index === 0)))),
      )
      .filter((_, label) => fit.sizes[label] > 0);
    expect(positions).toEqual(positions.toSorted((a, b) => a - b));
    expect(typeof fit.centers[0]).toBe(columnCount === 1 ? "number" : "object");

    const computeMean = (members) =>
      rows[0].map((_, index) => sumValues(members.map((row) => row[index])) / members.length);
    const sumSquares = (members, mean = computeMean(members)) =>
      sumValues(members.flatMap((row) => row.map((value, index) => (value - mean[index]) ** 2)));
    const groups = centers.map((_, label) => rows.filter((_, row) => fit.labels[row] === label));
    const withinSS = sumValues(groups.map((members) => sumSquares(members)));
    const noiseRows = rows.filter((_, row) => fit.labels[row] === NOISE_LABEL);
    expect(fit.sizes).toEqual(groups.map((members) => members.length));
    expect(fit.noise).toBe(noiseRows.length);
    if (!tags.emitsNoise) expect(fit.noise).toBe(0);
    expect(centers).toEqual(
      groups.map((members) =>
        computeMean(members).map((mean) => (members.length > 0 ? expect.closeTo(mean, 9) : Number.NaN)),
      ),
    );
    expect(fit.withinSS / withinSS).toBeCloseTo(1, 9);
    expect(fit.explained).toBeCloseTo(
      1 - (withinSS + sumSquares(noiseRows, computeMean(rows))) / sumSquares(rows),
      9,
    );
    expect(fit.notes).toEqual(fit.diagnostics.map(({ message }) => message));
  });

  test("5. missing rows are excluded, counted and labeled -1; text and empty data are errors", () => {
    const missingCells = [
      null,
      undefined,
      Number.NaN,
      Number.POSITIVE_INFINITY,
      Number.NEGATIVE_INFINITY,
      -9999,
    ];
    const incomplete = missingCells.map((cell) => [...rows[0].slice(1), cell]);
    const complete = fitRows(rows);
    const data = [incomplete[0], ...rows, ...incomplete.slice(1)];
    const fit = fitRows(data, { missingValues: [-9999] });
    expect([...fit.labels]).toEqual([MISSING_LABEL, ...complete.labels, ...new Array(5).fill(MISSING_LABEL)]);
    expect(fit).toMatchObject({ missing: 6, sizes: complete.sizes, noise: complete.noise });
    expect([...predict(fit.model, toData(incomplete))]).toEqual(new Array(6).fill(MISSING_LABEL));
    expect(() => fitRows([rows[0], rows[1].map(String)])).toThrow(TypeError);
    for (const empty of [[], incomplete.slice(0, 5)])
      expect(catchInputError(() => fitRows(empty)).code).toBe("NO_VALID_ROWS");
  });

  test("6. an empty class or a reduced k has a diagnostic, and a constant is one class", () => {
    expect(fitRows(repeatColumns([5, 5, 5]), {}, 4)).toMatchObject({ k: 1, sizes: [3], withinSS: 0 });
    const fit = fitRows(repeatColumns([4, 4, 4, 9, 9]), {}, 4);
    if (fit.sizes.includes(0)) expect(listCodes(fit)).toContain("EMPTY_CLASSES");
    else if (!tags.emitsNoise && tags.clusterCount !== "approximate") expect(fit.sizes).toEqual([3, 2]);
    if (fit.k < 4 && tags.clusterCount !== "inferred")
      expect(listCodes(fit).join()).toMatch(/K_(REDUCED|APPROXIMATED|IGNORED)/);
  });

  test("10. an error has a code, and names the option, the value and the row", () => {
    expect(catchInputError(() => fitRows(rows, { seed: 2.5 }))).toMatchObject({
      code: "INVALID_OPTION",
      parts: expect.arrayContaining([{ option: "seed" }, { value: 2.5 }]),
    });
    expect(
      catchInputError(() => fitRows(rows, { weights: rows.map((_, index) => 1 - index) })),
    ).toMatchObject({
      code: "INVALID_WEIGHT",
      parts: expect.arrayContaining([{ option: "weights" }, { row: 2 }, { value: -1 }]),
    });
  });

  test("11. a model holds no row of several columns, and scores a distant row as an outlier", () => {
    const { model } = fitRows(rows, { standardize: false });
    const scores = scoreOutliers(model, toData([...rows, ...repeatColumns([1e6, Number.NaN])]));
    expect(scores.at(-1)).toBeNaN();
    expect(scores.at(-2)).toBeGreaterThan(0.99);
    expect(sumValues(scores.subarray(0, rows.length)) / rows.length).toBeCloseTo(0.5, 1);
    if (columnCount === 1 || !model.scaling) return;
    const { origins, factors } = model.scaling;
    const points = (model.landmarks ?? model.centers ?? []).map((point) =>
      point.map((value, j) => origins[j] + value / factors[j]),
    );
    const isRow = (point) => rows.some((row) => row.every((value, j) => Math.abs(value - point[j]) < 1e-9));
    expect(points.filter(isRow)).toEqual([]);
  });
});
