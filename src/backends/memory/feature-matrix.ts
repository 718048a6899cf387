import type { Dataset } from "../../data/dataset.ts";
import { createNoValidRowsError } from "../../data/read-column.ts";
import { selectValues } from "../../data/select-rows.ts";
import type { Column } from "../../kernels/column/column.ts";
import type { IntervalStatistics } from "../../math/interval-statistics.ts";
import { requestMoments, requestSummary } from "../../passes/class-statistics.ts";
import type { PassGenerator } from "../../passes/request.ts";
import type { FeatureMatrix } from "../../preprocessing/feature-matrix.ts";
import {
  type ColumnSummary,
  fitFeatureScaling,
  validateColumnCount,
} from "../../preprocessing/feature-scaling.ts";
import { applySteps } from "../../preprocessing/registry.ts";
import type { PreprocessingStep } from "../../preprocessing/step.ts";
import { executeOnColumn, MEMORY_BUDGET } from "./column.ts";

/** The number of evenly spaced rows from which a column's robust scale is estimated. */
const ROBUST_SAMPLE_SIZE = 31;

/** Finds the valid rows of `data`, and fits their scaling. Throws NO_VALID_ROWS if there is none. */
export function createFeatureMatrix(data: Dataset, { standardize }: { standardize: boolean }): FeatureMatrix {
  validateColumnCount(data.columns.length);
  const completeMoments = data.hasZeroWeights ? undefined : computeMomentsIfComplete(data);
  const validRows = completeMoments ? undefined : findValidRows(data);
  const moments = completeMoments ?? computeMomentsOfRows(data, validRows as Int32Array);
  const columns = moments.map(
    ({ min, max, mean, sd }, index): ColumnSummary => ({
      min,
      max,
      mean,
      sd,
      robustScale: estimateRobustScale(data.columns[index], validRows),
      ...(data.isIndicator?.[index] && { isIndicator: true }),
    }),
  );
  const { count, weight } = moments[0];
  const statistics = { columns, names: data.names, count, weight, isWeighted: !!data.weights };
  return {
    ...fitFeatureScaling(statistics, standardize),
    data,
    validRows,
    steps: [],
    metric: "euclidean",
    autoTransformColumns: [],
    isSample: false,
  };
}

/** The features after further steps, or under another scaling. A method that fits them returns them in `ModelFit.features`. */
export function deriveFeatures(
  features: FeatureMatrix,
  steps: readonly PreprocessingStep[],
  { standardize }: { standardize: boolean },
): FeatureMatrix {
  if (steps.length === 0) return { ...features, ...fitFeatureScaling(features, standardize) };
  const isNormalized = steps.some(({ type }) => type === "normalize");
  return {
    ...createFeatureMatrix(applySteps(steps, features.data), { standardize }),
    steps: [...features.steps, ...steps],
    metric: isNormalized ? "cosine" : features.metric,
    isSample: features.isSample,
  };
}

/** The statistics of the finite values of one column that have positive weight. */
export function computeColumnMoments(
  values: Column,
  { weights, hasZeroWeights }: Pick<Dataset, "weights" | "hasZeroWeights">,
): IntervalStatistics {
  return executeOnColumn(requestAccurateSummary(), { values, weights, hasZeroWeights });
}

function* requestAccurateSummary(): PassGenerator<IntervalStatistics> {
  const summary = yield* requestSummary(MEMORY_BUDGET);
  return summary.count === 0 ? summary : yield* requestMoments(summary);
}

function computeMomentsIfComplete(data: Dataset): IntervalStatistics[] | undefined {
  const moments: IntervalStatistics[] = [];
  for (const values of data.columns) {
    const columnMoments = computeColumnMoments(values, data);
    if (columnMoments.count < data.rowCount) return undefined;
    moments.push(columnMoments);
  }
  return moments;
}

function findValidRows({ columns, rowCount, weights }: Dataset): Int32Array {
  const rows = new Int32Array(rowCount);
  let count = 0;
  for (let row = 0; row < rowCount; row++) if (!weights || weights[row] > 0) rows[count++] = row;
  for (const column of columns) {
    let completeCount = 0;
    for (let i = 0; i < count; i++) if (Number.isFinite(column[rows[i]])) rows[completeCount++] = rows[i];
    count = completeCount;
  }
  if (count === 0) throw createNoValidRowsError(rowCount);
  return rows.subarray(0, count);
}

function computeMomentsOfRows(data: Dataset, rows: Int32Array): IntervalStatistics[] {
  const weights = data.weights && selectValues(data.weights, rows);
  const buffer = new Float64Array(rows.length);
  return data.columns.map((column) => computeColumnMoments(selectValues(column, rows, buffer), { weights }));
}

/** The median of a few rows, and the median of their nonzero distances from it. */
function estimateRobustScale(
  column: Column,
  validRows: Int32Array | undefined,
): ColumnSummary["robustScale"] {
  const count = (validRows ?? column).length;
  const sample = new Float64Array(Math.min(ROBUST_SAMPLE_SIZE, count));
  for (let i = 0; i < sample.length; i++) {
    const index = Math.floor(((i + 0.5) * count) / sample.length);
    sample[i] = column[validRows ? validRows[index] : index];
  }
  const middle = sample.sort()[sample.length >> 1];
  const distances = sample.map((value) => Math.abs(value - middle)).sort();
  const tieCount = distances.lastIndexOf(0) + 1;
  return tieCount < distances.length
    ? { middle, spread: distances[(tieCount + distances.length - 1) >> 1] }
    : undefined;
}
