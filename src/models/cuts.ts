import * as v from "valibot";
import type { Column } from "../kernels/column/column.ts";
import { scanLabels } from "../kernels/column/scan.ts";
import { getClassEdges } from "../math/interval-statistics.ts";
import { createFiniteSchema, createPositiveSchema } from "../preprocessing/schemas.ts";
import { createLogDensity } from "./density.ts";
import type { Cuts, CutsModel } from "./fields.ts";
import type { ModelKind } from "./kind.ts";

/** Thresholds on one column. */
export const cutsKind: ModelKind<CutsModel> = {
  createSchema: createCutsSchema,
  validate: validateCuts,
  getColumnCount: () => 1,
  predictLabels: (model, { columns }) => predictCutLabels(model, columns[0]),
  predictProbabilities: (model, { columns }) => predictCutProbabilities(model, columns[0]),
};

/** The schemas of the fields of `Cuts`. */
export function createCutsSchema(): v.ObjectEntries {
  const density = v.object({
    family: v.picklist(["normal", "lognormal", "laplace", "exponential", "gamma"]),
    weight: v.pipe(createFiniteSchema(), v.minValue(0)),
    location: createFiniteSchema(),
    scale: createPositiveSchema(),
    shape: v.optional(createPositiveSchema()),
  });
  return {
    cuts: v.array(createFiniteSchema()),
    closed: v.picklist(["left", "right"]),
    densities: v.optional(v.array(density)),
  };
}

export function validateCuts({ k, cuts, densities }: Cuts & { k: number }): string | undefined {
  if (cuts.length !== k - 1) return `cuts.length must equal k - 1 (${k - 1}); received ${cuts.length}`;
  if (cuts.some((cut, index) => cut <= cuts[index - 1])) return "cuts must be strictly ascending";
  if (densities && densities.length !== k)
    return `densities.length must equal k (${k}); received ${densities.length}`;
  if (densities?.some(({ family, shape }) => family === "gamma" && !shape))
    return "a gamma density must have a shape";
  return undefined;
}

/** Each value's class; -1 where it is missing. */
export function predictCutLabels({ cuts, closed }: Cuts, values: Column): Int32Array {
  return scanLabels(values, getClassEdges(cuts, closed));
}

/** The posterior under the model's densities. If all of them are 0 at a value, its class is certain. */
export function predictCutProbabilities(model: Cuts, values: Column): Float64Array {
  const k = model.cuts.length + 1;
  const labels = predictCutLabels(model, values);
  const result = new Float64Array(values.length * k);
  const densities = (model.densities ?? []).map(createLogDensity);
  for (let row = 0, offset = 0; row < values.length; row++, offset += k) {
    if (labels[row] < 0) {
      result.fill(Number.NaN, offset, offset + k);
      continue;
    }
    let largest = Number.NEGATIVE_INFINITY;
    for (let j = 0; j < densities.length; j++) {
      result[offset + j] = densities[j](values[row]);
      largest = Math.max(largest, result[offset + j]);
    }
    if (Number.isFinite(largest)) normalizeLogDensities(result, offset, k, largest);
    else result.fill(0, offset, offset + k)[offset + labels[row]] = 1;
  }
  return result;
}

/** Turns the k log densities from `offset`, whose maximum is `largest`, into probabilities, in place. */
export function normalizeLogDensities(
  values: Float64Array,
  offset: number,
  k: number,
  largest: number,
): void {
  let total = 0;
  for (let j = offset; j < offset + k; j++) {
    values[j] = Math.exp(values[j] - largest);
    total += values[j];
  }
  for (let j = offset; j < offset + k; j++) values[j] /= total;
}
