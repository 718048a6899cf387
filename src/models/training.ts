// What a model records about its training data, for outlier scores and drift. It holds no row.
import * as v from "valibot";
import { createFiniteSchema, createIndexSchema, createPositiveSchema } from "../preprocessing/schemas.ts";

export interface TrainingSummary {
  /** The fraction of the labeled rows in each cluster. The remainder is noise. */
  fractions: number[];
  /** The number of rows from which `columns` and `atypicality` were estimated. */
  sampleSize: number;
  /** The distribution of each raw column. Absent for a very small table, whose quantiles would disclose its rows. */
  columns?: ColumnDistribution[];
  /** A normal distribution for each cluster in each raw column, for a model that has no geometry of its own. */
  normals?: { means: number[]; sds: number[] }[];
  /** The interval of plausible values in each preprocessed column that the model ignores. */
  fences?: { column: number; low: number; high: number }[];
  /** The quantiles of the rows' atypicality at `ATYPICALITY_PROBABILITIES`. */
  atypicality: number[];
}

/** The fraction of the present cells below each threshold, or in each category. */
export type ColumnDistribution =
  { thresholds: number[]; fractions: number[] } | { categories: string[]; fractions: number[] };

/** A numeric column's distribution is estimated from at most this many rows, with a standard error of 0.03. */
export const MAX_DISTRIBUTION_ROWS = 256;

/** They are dense in the upper tail, where scores are compared with a threshold. */
export const ATYPICALITY_PROBABILITIES = [
  0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.925, 0.95, 0.975, 0.99, 0.995, 1,
];

export function createTrainingSchema(): v.GenericSchema {
  const numbers = v.array(createFiniteSchema());
  const fractions = v.array(v.pipe(v.number(), v.minValue(0), v.maxValue(1)));
  return v.object({
    fractions,
    sampleSize: v.pipe(createIndexSchema(), v.minValue(1)),
    columns: v.optional(
      v.array(
        v.union([
          v.object({ thresholds: numbers, fractions }),
          v.object({ categories: v.array(v.string()), fractions }),
        ]),
      ),
    ),
    normals: v.optional(v.array(v.object({ means: numbers, sds: v.array(createPositiveSchema()) }))),
    fences: v.optional(
      v.array(
        v.object({ column: createIndexSchema(), low: createFiniteSchema(), high: createFiniteSchema() }),
      ),
    ),
    atypicality: v.pipe(numbers, v.length(ATYPICALITY_PROBABILITIES.length)),
  });
}

export function validateTraining(
  { fractions, columns, normals }: TrainingSummary,
  k: number,
  inputCount: number,
): string | undefined {
  if (fractions.length !== k)
    return `training.fractions.length must equal k (${k}); received ${fractions.length}`;
  const isConsistent = (column: ColumnDistribution): boolean =>
    ("thresholds" in column ? column.thresholds : column.categories).length === column.fractions.length;
  if (columns && (columns.length !== inputCount || !columns.every(isConsistent)))
    return `training.columns must describe ${inputCount} columns`;
  if (normals && (normals.length !== k || normals.some(({ means, sds }) => means.length !== sds.length)))
    return `training.normals must describe ${k} clusters`;
  return undefined;
}
