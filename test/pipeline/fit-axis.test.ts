import { Matrix, SVD } from "ml-matrix";
import { describe, expect, test } from "vitest";
import { cluster, evaluate, predict } from "../../src/index.ts";
import { computeDotProduct } from "../../src/math/vectors.ts";
import { catchInputError, listCodes } from "../api/assertions.ts";
import { toRowArrays } from "../methods/multivariate/kmeans-data.ts";
import { createBlobs, createSamplers } from "../support/data.ts";
import { readExampleColumns } from "../support/reference.ts";

const expectClose = (numbers, digits) => numbers.map((number) => expect.closeTo(number, digits));
const normalizeAxis = (vector) =>
  vector.map((coordinate) => (Math.sign(vector[0]) * coordinate) / Math.hypot(...vector));

/** Rows that vary mostly along one direction. */
function createElongatedRows(n, columnCount) {
  const { normal } = createSamplers(columnCount);
  const direction = Array.from({ length: columnCount }, normal);
  return Array.from({ length: n }, () => {
    const position = 3 * normal();
    return direction.map((coordinate, index) => index + position * coordinate + normal());
  });
}

/** The first principal axis by a singular value decomposition, as a direction in the data's units. */
function computePrincipalAxis(rows, standardize) {
  const matrix = new Matrix(rows).center("column");
  const sds = standardize ? matrix.standardDeviation("column") : rows[0].map(() => 1);
  const { rightSingularVectors } = new SVD(matrix.divRowVector(sds), { autoTranspose: true });
  return normalizeAxis(rightSingularVectors.getColumn(0).map((coordinate, index) => coordinate / sds[index]));
}

describe.each(["uniform", "normal"])("%s", (method) => {
  test("cuts a given axis as it cuts one column", () => {
    const rows = createElongatedRows(500, 2);
    const fit = cluster(rows, { method, k: 4, axis: [-30, 40], trim: 0.01 });
    const positions = rows.map(([x, y]) => -0.6 * x + 0.8 * y);
    const column = cluster(positions, { method, k: 4, trim: 0.01 });
    expect(fit.axis).toEqual(expectClose([-0.6, 0.8], 14));
    expect(fit.cuts).toEqual(expectClose(column.cuts, 10));
    expect(fit.labels).toEqual(column.labels);
  });

  test.each([0, 1e9])("gives hyperplanes in the data's units, at an offset of %d", (offset) => {
    const rows = createElongatedRows(500, 3).map(([x, y, z]) => [x + offset, 1000 * y, z]);
    const { hyperplanes, labels } = cluster(rows, { method, k: 5 });
    const countPlanesBelow = (row) =>
      hyperplanes.filter((plane) => computeDotProduct(plane.normal, row) >= plane.offset).length;
    expect(Int32Array.from(rows, countPlanesBelow)).toEqual(labels);
  });
});

test.each([2, 7, 33, 300])("the axis of %i columns is their first principal axis", (columnCount) => {
  const rows = createElongatedRows(columnCount > 10 ? 40 : 2500, columnCount);
  for (const standardize of [true, false]) {
    const { axis } = cluster(rows, { method: "normal", k: 3, standardize });
    expect(axis).toEqual(expectClose(computePrincipalAxis(rows, standardize), 7));
  }
});

test.each([3, 300])(
  "on %i columns, weights count as copies, and missing rows and constant columns are excluded",
  (columnCount) => {
    const rows = createElongatedRows(30, columnCount);
    const weights = rows.map((_, index) => index % 4);
    const copies = rows.flatMap((row, index) => new Array(weights[index]).fill(row));
    const data = [...rows.map((row) => [7, ...row]), [null, ...new Array(columnCount).fill(1e6)]];
    const fit = cluster(data, { method: "normal", k: 3, weights: [...weights, 5] });
    expect(fit.axis).toEqual(expectClose([0, ...computePrincipalAxis(copies, true)], 7));
    expect(fit).toMatchObject({
      missing: 1,
      diagnostics: [{ code: "CONSTANT_COLUMNS" }, { code: "IMPUTABLE_ROWS" }],
    });
    expect(predict(fit.model, data)).toEqual(fit.labels);
  },
);

test("a column of subnormal numbers does not affect the axis", () => {
  const data = { x: [1e-310, 3e-310, -2e-310, 7e-310], y: [0, 1, 1, 0] };
  expect(cluster(data, { method: "normal", k: 2, standardize: false }).axis).toEqual([0, 1]);
});

test("finds collinear groups", () => {
  const { species, ...iris } = readExampleColumns("iris");
  const { labels, notes } = cluster(iris, { method: "uniform", k: 3 });
  expect(evaluate(labels, species).overlap).toBeLessThan(0.15);
  expect(notes).toEqual([]);
});

test("a diagnostic reports an axis that explains little variance", () => {
  const rows = toRowArrays(createBlobs({ n: 2000, d: 4, k: 1, spread: 0 }).columns);
  expect(listCodes(cluster(rows, { method: "normal", k: 3 }))).toEqual(["WEAK_AXIS"]);
});

test.each([[[1, 2, 3]], [[0, 0]]])("rejects the axis %j on 2 columns", (axis) => {
  const error = catchInputError(() => cluster(createElongatedRows(10, 2), { method: "uniform", k: 2, axis }));
  expect(error).toMatchObject({
    code: "INVALID_OPTION",
    parts: expect.arrayContaining([{ option: "axis" }]),
  });
});
