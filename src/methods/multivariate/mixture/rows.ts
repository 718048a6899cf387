// The input of EM: a dense sample, or all rows in their columns.
import type { ColumnSource } from "../../../kernels/gaussians/passes.ts";
import { type DenseMatrix, extractColumn, sumValues } from "../../../math/dense-matrix.ts";
import { createZeros } from "../../../math/packed-matrix.ts";
import { createColumnSource } from "../../../models/gaussians.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { computeEffectiveSampleSize, computeVarianceFloors } from "./variance-floor.ts";

/** The limits that prevent a component from collapsing onto a few rows. */
export interface Regularization {
  /** The minimum variance of each scaled coordinate. */
  varianceFloors: number[];
  /** The weight of one observation, if some weights are far above 1. */
  weightPerObservation?: number;
}

export interface EmRows extends Regularization {
  /** Its weights count rows, and sum to `sampleSize`. */
  source: ColumnSource;
  /** The n of BIC. */
  sampleSize: number;
  /** If present, the mixture has a uniform background component over a region of this log volume. */
  logVolume?: number;
}

/** Rows with random access. */
export interface DenseSample extends EmRows {
  points: Required<DenseMatrix>;
}

export function wrapAllRows(
  { scaling, data, sampleSize, weight }: FeatureMatrix,
  varianceFloors: number[],
): EmRows {
  const weights =
    sampleSize === weight
      ? data.weights
      : data.weights?.map((rowWeight) => (rowWeight / weight) * sampleSize);
  return {
    source: createColumnSource(scaling, { ...data, weights }),
    sampleSize,
    varianceFloors,
  };
}

/** A sample that represents `nominalSize` rows. It is sorted, so that the search is independent of row order. */
export function createDenseSample(
  matrix: Required<DenseMatrix>,
  nominalSize: number,
  varianceFloors = computeVarianceFloors(matrix),
): DenseSample {
  const { rowCount, columnCount: featureCount } = matrix;
  const { sampleSize, weightPerObservation } = computeEffectiveSampleSize(matrix, nominalSize);
  const order = [...matrix.weights.keys()].sort((a, b) => {
    let column = 0;
    while (
      column < featureCount - 1 &&
      matrix.values[a * featureCount + column] === matrix.values[b * featureCount + column]
    )
      column++;
    return matrix.values[a * featureCount + column] - matrix.values[b * featureCount + column];
  });
  const totalWeight = matrix.weights.reduce((sum, weight) => sum + weight);
  const weights = new Float64Array(order.map((row) => matrix.weights[row] / (totalWeight / sampleSize)));
  const values = new Float64Array(rowCount * featureCount);
  for (let row = 0; row < rowCount; row++) {
    for (let column = 0; column < featureCount; column++)
      values[row * featureCount + column] = matrix.values[order[row] * featureCount + column];
  }
  const points = { values, rowCount, columnCount: featureCount, weights };
  return {
    source: createPointSource(points),
    sampleSize,
    varianceFloors,
    weightPerObservation,
    points,
  };
}

/** A matrix of scaled coordinates as kernel input. */
export function createPointSource(points: Required<DenseMatrix>): ColumnSource {
  const origins = createZeros(points.columnCount);
  const columns = origins.map((_, column) => extractColumn(points, column));
  return createColumnSource(
    { origins, factors: origins.map(() => 1) },
    { columns, rowCount: points.rowCount, weights: points.weights },
  );
}

/** Rows whose weights already count observations, in their given order. */
export function wrapSample(points: Required<DenseMatrix>): DenseSample {
  const sampleSize = sumValues(points.weights);
  const { weightPerObservation } = computeEffectiveSampleSize(points, sampleSize);
  return {
    source: createPointSource(points),
    sampleSize,
    varianceFloors: computeVarianceFloors(points),
    weightPerObservation,
    points,
  };
}
