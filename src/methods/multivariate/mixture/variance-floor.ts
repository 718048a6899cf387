// Limits on the evidence in a sample. Without them, ties and large weights give every distinct value a component.
import { type DenseMatrix, extractColumn, sumValues } from "../../../math/dense-matrix.ts";
import { createZeros, getDiagonalIndex, type PackedMatrix } from "../../../math/packed-matrix.ts";

/** Keeps the squares of whitened coordinates finite. */
const MIN_VARIANCE_FLOOR = 1e-60;
/** A row with this fraction of the total weight, such as a row of zeros, is a point mass. */
const POINT_MASS_FRACTION = 0.1;
/** Exceeds the 0.05 per row that is gained by splitting a cluster on a binary column. */
const TIED_COLUMN_PENALTY = 0.09;

/**
 * The n of BIC for distinct rows that represent `nominalSize` rows, and the weight of one observation. Weights such as
 * populations are not independent draws, so their n is Kish's effective sample size.
 */
export function computeEffectiveSampleSize(
  points: Required<DenseMatrix>,
  nominalSize: number,
): { sampleSize: number; weightPerObservation: number } {
  const { rowCount } = points;
  const totalWeight = sumValues(points.weights);
  const fractions = points.weights.map((weight) => weight / totalWeight).sort();
  const isUneven = nominalSize > 2 * rowCount || fractions[rowCount >> 1] < 0.5 / rowCount;
  if (!isUneven || !isSparse(points)) return { sampleSize: nominalSize, weightPerObservation: 1 };
  const ordinary = fractions.filter((fraction) => fraction < POINT_MASS_FRACTION);
  const effective = sumValues(ordinary) / sumValues(ordinary.map((fraction) => fraction * fraction));
  const sampleSize = Math.min(nominalSize, Math.round(effective) || rowCount);
  return { sampleSize, weightPerObservation: Math.max((sampleSize * (ordinary.at(-1) ?? 0)) / 2, 1) };
}

/** Whether the rows occupy so few cells of the columns' value grid that duplicates cannot be due to chance. */
function isSparse(points: DenseMatrix): boolean {
  const counts = createZeros(points.columnCount).map(
    (_, column) => new Set(extractColumn(points, column)).size,
  );
  return counts.reduce((cellCount, values) => cellCount * values) > 20 * points.rowCount;
}

/**
 * Each column's minimum variance, from its step: the lower quartile of the gaps between its distinct values. A
 * Gaussian with variance step² / 2π gives a tied value probability 1; a narrower one would exceed it.
 */
export function computeVarianceFloors(points: DenseMatrix): number[] {
  return createZeros(points.columnCount).map((_, column) => {
    const sorted = extractColumn(points, column).sort();
    const gaps = sorted
      .subarray(1)
      .map((value, row) => value - sorted[row])
      .sort();
    const tieCount = gaps.lastIndexOf(0) + 1;
    // A column that is constant in a sample has rare other values, at least one scaled unit away.
    const step = gaps[tieCount + ((gaps.length - tieCount) >> 2)] ?? 1;
    return Math.max(step ** 2 / (2 * Math.PI), MIN_VARIANCE_FLOOR);
  });
}

/**
 * The penalty on the log density of a component that is about as narrow as the step. Its density, summed over the
 * value grid, exceeds 1 by up to 9% per column, which would favor one component per rounded value.
 */
export function computeDiscretizationPenalty(
  covariance: PackedMatrix,
  whitening: PackedMatrix,
  varianceFloors: number[],
): number {
  let penalty = 0;
  for (let i = 0; i < varianceFloors.length; i++) {
    const index = getDiagonalIndex(whitening, varianceFloors.length, i);
    // The variance conditional on the earlier columns, and that of the rows, as multiples of the floor.
    const conditionalVariance = 1 / (whitening[index] ** 2 * varianceFloors[i]);
    const sampleVariance = Math.max(covariance[index] / varianceFloors[i], 0);
    if (conditionalVariance < 5) penalty += Math.log1p(2 * Math.exp(-Math.PI * conditionalVariance));
    if (sampleVariance < 1) penalty += TIED_COLUMN_PENALTY * (1 - sampleVariance);
  }
  return penalty;
}
