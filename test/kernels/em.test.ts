import { expect, test } from "vitest";
import { getEmKernels } from "../../src/kernels/em/kernels.ts";
import { COMPONENT_BYTES, PAIR_BYTES, SQUARE_SUM, WEIGHT_SUM, Z_SUM } from "../../src/kernels/em/layout.ts";
import { createScalarEmKernels } from "../../src/kernels/em/scalar.ts";
import { sumBy } from "../../src/math/arrays.ts";
import { packCells } from "../../src/methods/univariate/mixture/em.ts";
import { createSamplers } from "../support/data.ts";

const SUMS = [WEIGHT_SUM, Z_SUM, SQUARE_SUM];

function generateMoments(count, width, seed) {
  const { uniform, normal } = createSamplers(seed);
  return Array.from({ length: count }, () => ({
    mean: width * normal(),
    sd: 0.1 + uniform(),
    weight: uniform() / count,
  }));
}

/** One E step: the log-likelihood, then each component's three sums. */
function runKernelEStep(kernels, { f64 }, cells, components) {
  const start = components.length * COMPONENT_BYTES;
  f64.fill(0).set(packCells(cells), start / 8);
  components.forEach(({ mean, sd, weight }, j) => {
    f64.set([mean, 1 / sd, Math.log(weight / sd)], (j * COMPONENT_BYTES) / 8);
  });
  const score = kernels.runEStep(components.length, start, start + Math.ceil(cells.length / 2) * PAIR_BYTES);
  const addresses = components.flatMap((_, j) => SUMS.map((sum) => (j * COMPONENT_BYTES + sum) / 8));
  return [score, ...addresses.map((at) => f64[at] + f64[at + 1])];
}

function runReferenceEStep(cells, components) {
  const computeZ = (cell, { mean, sd }) => (cell.mean - mean) / sd;
  const computeSquare = (cell, component) => computeZ(cell, component) ** 2 + (cell.sd / component.sd) ** 2;
  const computeDensity = (cell, component) =>
    (component.weight / component.sd) * Math.exp(-computeSquare(cell, component) / 2);
  const computeTotal = (cell) => sumBy(components, (component) => computeDensity(cell, component));
  const sums = components.flatMap((component) =>
    [() => 1, computeZ, computeSquare].map((term) =>
      sumBy(
        cells,
        (cell) =>
          (cell.weight * computeDensity(cell, component) * term(cell, component)) / computeTotal(cell),
      ),
    ),
  );
  return [sumBy(cells, (cell) => cell.weight * Math.log(computeTotal(cell))), ...sums];
}

test.each([
  [1, 1],
  [7, 2],
  [64, 9],
  [33, 100],
])("the E step on %i cells and %i components matches a direct implementation", (count, k) => {
  const { kernels, heap, reserve } = getEmKernels();
  reserve(1 << 17);
  const [cells, components] = [generateMoments(count, 1, 1), generateMoments(k, 1, 2)];
  const expected = runReferenceEStep(cells, components).map((sum) => expect.closeTo(sum, 9));
  expect(runKernelEStep(kernels, heap, cells, components)).toEqual(expected);
});

test.each([1, 30, 1e200])("the scalar kernel is bit-identical and finite on values %d apart", (width) => {
  const { kernels, heap } = getEmKernels();
  expect(String(kernels.runEStep)).toContain("native code");
  const plain = { f64: new Float64Array(heap.f64.length) };
  for (const k of [1, 3, 20]) {
    const [cells, components] = [generateMoments(101, width, k), generateMoments(k, width, k + 1)];
    const withSimd = runKernelEStep(kernels, heap, cells, components);
    expect(withSimd.every(Number.isFinite)).toBe(true);
    expect(runKernelEStep(createScalarEmKernels(plain), plain, cells, components)).toEqual(withSimd);
  }
});
