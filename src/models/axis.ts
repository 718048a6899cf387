import * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";
import { createFiniteSchema } from "../preprocessing/schemas.ts";
import { createCutsSchema, predictCutLabels, predictCutProbabilities, validateCuts } from "./cuts.ts";
import type { Cuts, ModelHeader } from "./fields.ts";
import type { ModelKind } from "./kind.ts";

/**
 * A line through the data. A row's position on it is the sum of `(x - origins[j]) * axis[j]` over all columns,
 * added in float64 from the first column on.
 */
export interface Projection {
  /** A unit vector, in the data's units. */
  axis: number[];
  /** 0, except in a column whose offset would cost the position its precision. */
  origins: number[];
}

/** Thresholds on each row's position along a line. */
export interface AxisModel extends ModelHeader, Projection, Cuts {
  kind: "axis";
}

/** Cuts along an axis. */
export const axisKind: ModelKind<AxisModel> = {
  createSchema: () => ({
    axis: v.array(createFiniteSchema()),
    origins: v.array(createFiniteSchema()),
    ...createCutsSchema(),
  }),
  validate: (model) =>
    model.axis.length > 0 && model.axis.length === model.origins.length
      ? validateCuts(model)
      : "axis and origins must have one entry for each column",
  getColumnCount: ({ axis }) => axis.length,
  predictLabels: (model, data) => predictCutLabels(model, projectDataset(model, data)),
  predictProbabilities: (model, data) => predictCutProbabilities(model, projectDataset(model, data)),
};

/** Rows summed at a time, so that their positions stay in the cache from one column to the next. */
const BLOCK_SIZE = 2048;

/** Each row's position; NaN for a missing row. One that overflows is clamped to the largest double. */
export function projectDataset({ axis, origins }: Projection, { columns, rowCount }: Dataset): Float64Array {
  const positions = new Float64Array(rowCount);
  for (let start = 0; start < rowCount; start += BLOCK_SIZE) {
    const end = Math.min(start + BLOCK_SIZE, rowCount);
    columns.forEach((column, index) => {
      const origin = origins[index];
      const coefficient = axis[index];
      for (let row = start; row < end; row++) positions[row] += (column[row] - origin) * coefficient;
    });
    for (let row = start; row < end; row++) {
      if (Number.isFinite(positions[row])) continue;
      const isComplete = columns.every((column) => Number.isFinite(column[row]));
      positions[row] = isComplete ? Math.sign(positions[row] || 1) * Number.MAX_VALUE : Number.NaN;
    }
  }
  return positions;
}
