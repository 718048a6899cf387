import { expect, test } from "vitest";
import {
  computeGramMatrix,
  createScalarProductKernels,
  getProductKernels,
} from "../../src/kernels/products/kernels.ts";
import { createColumn } from "../support/data.ts";

test.each([
  [1, 1],
  [7, 3],
  [12, 50],
])("the Gram matrix of %i vectors of length %i equals direct sums", (count, depth) => {
  const vectors = Array.from({ length: count }, (_, index) => createColumn("normal", depth, index + 1));
  const gram = computeGramMatrix(count, depth, (vector, target, offset) => {
    for (let index = 0; index < depth; index++) target[offset + 4 * index] = vectors[vector][index];
  });
  expect([...gram]).toEqual(
    vectors.flatMap((a) => vectors.map((b) => a.reduce((sum, value, index) => sum + value * b[index], 0))),
  );
});

test("the scalar product kernels are bit-identical to the SIMD kernels", () => {
  const { kernels, heap } = getProductKernels();
  expect(String(kernels.multiplyPanels)).toContain("native code");
  const scalarHeap = { f64: new Float64Array(1024) };
  const [simd, scalar] = [
    [kernels, heap],
    [createScalarProductKernels(scalarHeap), scalarHeap],
  ].map(([implementation, { f64 }]) => {
    f64.set(createColumn("normal", 1024));
    implementation.multiplyPanels(0, 8, 8 * 80, 12, 10, 8 * 200);
    return f64.slice(0, 1024);
  });
  expect(scalar).toEqual(simd);
});
