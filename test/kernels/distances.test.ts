import { describe, expect, test } from "vitest";
import { getDistanceKernels } from "../../src/kernels/distances/kernels.ts";
import { PointSet } from "../../src/kernels/distances/point-set.ts";
import { createScalarDistanceKernels } from "../../src/kernels/distances/scalar.ts";
import { computeSquaredDistance } from "../../src/math/dense-matrix.ts";
import { createSamplers } from "../support/data.ts";

const HEAP_LENGTH = 4096;
const [TILE, POINT, WEIGHTS, OUTPUT] = [0, 2048, 2560, 3072].map((offset) => 8 * offset);

/** Runs a kernel call with SIMD and with the scalar fallback on equal memory, and returns each result and heap. */
function runBothKernels(scale, call) {
  const { kernels, heap } = getDistanceKernels();
  expect(String(kernels.computeSquaredDistances)).toContain("native code");
  const { uniform } = createSamplers(1);
  const scalarHeap = { f64: new Float64Array(HEAP_LENGTH).map(() => scale * uniform()) };
  heap.f64.set(scalarHeap.f64);
  return [
    [call(kernels) ?? 0, ...heap.f64.subarray(0, HEAP_LENGTH)],
    [call(createScalarDistanceKernels(scalarHeap)) ?? 0, ...scalarHeap.f64],
  ];
}

function computeMaxRelativeError([actual, expected]) {
  return Math.max(...actual.map((value, index) => Math.abs(value / expected[index] - 1) || 0));
}

describe.each([1e-60, 1, 1e60])("SIMD and scalar kernels at scale %d", (scale) => {
  test.each([
    [8, 1, 8],
    [40, 7, 16],
    [16, 100, 8],
  ])("compute identical squared distances on %i x %i", (rowCount, columnCount, step) => {
    const [simd, scalar] = runBothKernels(scale, (kernels) =>
      kernels.computeSquaredDistances(TILE, rowCount, columnCount, POINT, step, OUTPUT),
    );
    expect(simd).toEqual(scalar);
  });

  test.each([1, 2, 37])("compute identical sums of %i square roots", (count) => {
    const results = runBothKernels(scale, (kernels) => kernels.accumulateRoots(TILE, count, OUTPUT));
    // The SIMD kernel clears the source value that pads an odd count.
    const [simd, scalar] = results.map((values) => values.toSpliced(1 + count, 1));
    expect(simd).toEqual(scalar);
  });

  test.each([1.1, 1.5, 2, 3.7])("agree on memberships at fuzziness %d", (fuzziness) => {
    const results = runBothKernels(scale, (kernels) =>
      kernels.computeMemberships(TILE, 24, 5, fuzziness, WEIGHTS),
    );
    expect(computeMaxRelativeError(results)).toBeLessThan(1e-11);
  });

  test("agree on weighted offsets", () => {
    const results = runBothKernels(scale, (kernels) =>
      kernels.accumulateOffsets(TILE, 24, 9, POINT, WEIGHTS, OUTPUT),
    );
    expect(computeMaxRelativeError(results)).toBeLessThan(1e-11);
  });
});

test("PointSet measures the same distances as computeSquaredDistance, across tiles", () => {
  const values = new Float64Array(3 * 200).map(createSamplers(2).normal);
  const points = new PointSet({ values, rowCount: 200, columnCount: 3 });
  points.moveToward(5, 180, 1);
  values.copyWithin(15, 540, 543);
  const expected = new Float64Array(190).map((_, row) => computeSquaredDistance(values, 101, values, row, 3));
  expect(points.measureFrom(101, 190)).toEqual(expected);
});
