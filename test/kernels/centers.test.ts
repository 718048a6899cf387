import { afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { createSamplers } from "../support/data.ts";

afterEach(() => vi.unstubAllGlobals());

/** New instances of the modules, with the SIMD or the scalar kernels. */
function importModules(isSimd) {
  vi.resetModules();
  if (!isSimd) vi.stubGlobal("WebAssembly", undefined);
  return import("../../src/kernels/centers/assignment-buffers.ts");
}

/** Coordinates on which f32 scores are exact, tie, lose precision, underflow or overflow. */
const COORDINATES = {
  normal: ({ normal }) => normal(),
  tied: ({ uniform }) => Math.floor(3 * uniform()),
  "nearly tied": ({ uniform }) => Math.floor(3 * uniform()) + 1e-8 * uniform(),
  offset: ({ normal }) => 3000 + normal(),
  tiny: ({ normal }) => 1e-22 * normal(),
  huge: ({ normal }) => 1e14 * normal(),
  "of any size": ({ normal, uniform }) => normal() * 10 ** (120 * uniform() ** 4 - 20),
};

describe.each([true, false])("with SIMD %s", (isSimd) => {
  let withAssignmentBuffers;
  beforeAll(async () => ({ withAssignmentBuffers } = await importModules(isSimd)));

  test.each(Object.keys(COORDINATES))(
    "labels are exact and gaps are lower bounds on %s coordinates",
    (kind) => {
      const source = createSamplers(1);
      for (let trial = 0; trial < 40; trial++) {
        const [rowCount, k, columnCount] = [100, 13, 20].map((max) => 1 + Math.floor(max * source.uniform()));
        const drawRows = (length) =>
          Array.from({ length }, () => Array.from({ length: columnCount }, () => COORDINATES[kind](source)));
        const [rows, centers] = [drawRows(rowCount), drawRows(k)];
        const [labels, gaps] = withAssignmentBuffers(
          { values: new Float64Array(rows.flat()), rowCount, columnCount },
          k,
          (buffers) => {
            buffers.assignAndAccumulate(new Float64Array(centers.flat()));
            return [[...buffers.labels], [...buffers.gaps]];
          },
        );
        const squares = rows.map((row) =>
          centers.map((center) => row.reduce((sum, x, j) => sum + (x - center[j]) * (x - center[j]), 0)),
        );
        expect(labels).toEqual(squares.map((list) => list.indexOf(Math.min(...list))));
        const overstated = squares.filter((list, row) => {
          const [smallest, secondSmallest = Number.POSITIVE_INFINITY] = list
            .toSorted((a, b) => a - b)
            .map(Math.sqrt);
          return !(gaps[row] <= (secondSmallest - smallest) * (1 + 1e-6));
        });
        expect(overstated).toEqual([]);
      }
    },
  );
});
