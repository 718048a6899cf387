// Principal component analysis. The axes of a sample come from subspace iteration; the first axis of a whole table,
// which cuts depend on, is computed to full precision.
import { runAssignmentPass, sumCrossProducts } from "../kernels/centers/passes.ts";
import { type AffineScaling, type ColumnTable, countFeatures, forEachBlock } from "../kernels/row-blocks.ts";
import { sumBy } from "../math/arrays.ts";
import type { DenseMatrix } from "../math/dense-matrix.ts";
import { computeLeadingEigenpair } from "../math/lanczos.ts";
import { decomposeSymmetric } from "../math/matrix.ts";
import type { Random } from "../math/random.ts";
import { addMultiple, computeDotProduct, orthonormalize } from "../math/vectors.ts";

/** Orthonormal vectors. An axis beyond the rank of the data may be the zero vector. */
export type Axes = Float64Array[];

export interface PrincipalComponents {
  axes: Axes;
  /** The variance along each axis. */
  variances: number[];
  totalVariance: number;
}

/** Above this, a few passes over the rows cost less than a covariance matrix and its eigendecomposition. */
const MAX_DENSE_FEATURES = 256;
const DEFAULT_ITERATIONS = 8;

/** Approximates the first `count` eigenvectors of a symmetric matrix, orthogonal to the unit vectors `orthogonalTo`. */
export function findPrincipalAxes(
  multiplyByCovariance: (vector: Float64Array) => Float64Array,
  options: { dimension: number; count: number; iterations: number; orthogonalTo?: Axes },
  random: Random,
): Axes {
  const { dimension, count, iterations, orthogonalTo = [] } = options;
  let axes: Axes = Array.from({ length: count }, () => new Float64Array(dimension).map(() => random() - 0.5));
  for (let iteration = 0; iteration < iterations; iteration++) {
    axes = axes.map((axis) => multiplyByCovariance(axis));
    for (const [index, axis] of axes.entries())
      orthonormalize(axis, [...orthogonalTo, ...axes.slice(0, index)]);
  }
  return axes;
}

/** The first `count` principal components of weighted rows. */
export function computePrincipalComponents(
  matrix: DenseMatrix,
  count: number,
  random: Random,
  { iterations = DEFAULT_ITERATIONS, orthogonalTo }: { iterations?: number; orthogonalTo?: Axes } = {},
): PrincipalComponents {
  const { values, rowCount, columnCount: dimension, weights } = matrix;
  const rows = Array.from({ length: rowCount }, (_, row) =>
    values.slice(row * dimension, (row + 1) * dimension),
  );
  const totalWeight = sumBy(rows, (_, row) => weights?.[row] ?? 1);
  const fractions = rows.map((_, row) => (weights?.[row] ?? 1) / totalWeight);
  const mean = new Float64Array(dimension);
  for (const [index, row] of rows.entries()) addMultiple(mean, fractions[index], row);
  for (const row of rows) addMultiple(row, -1, mean);

  const multiply = (vector: Float64Array): Float64Array => {
    const product = new Float64Array(dimension);
    for (let row = 0; row < rowCount; row++)
      addMultiple(product, fractions[row] * computeDotProduct(rows[row], vector), rows[row]);
    return product;
  };
  const axes = findPrincipalAxes(multiply, { dimension, count, iterations, orthogonalTo }, random);
  return {
    axes,
    variances: axes.map((axis) =>
      sumBy(rows, (row, index) => fractions[index] * computeDotProduct(row, axis) ** 2),
    ),
    totalVariance: sumBy(rows, (row, index) => fractions[index] * computeDotProduct(row, row)),
  };
}

/** The rows' coordinates along the axes. */
export function projectOntoAxes<Matrix extends DenseMatrix>(matrix: Matrix, axes: Axes): Matrix {
  const { rowCount, columnCount } = matrix;
  const values = new Float64Array(rowCount * axes.length);
  for (let row = 0, index = 0; row < rowCount; row++) {
    const point = matrix.values.subarray(row * columnCount, (row + 1) * columnCount);
    for (const axis of axes) values[index++] = computeDotProduct(axis, point);
  }
  return { ...matrix, values, columnCount: axes.length };
}

/** A unit vector in scaled coordinates, and the fraction of the total variance along it. */
export interface FirstAxis {
  vector: number[];
  varianceFraction: number;
}

/** The first principal axis from the lower triangle of a covariance matrix, or of any multiple of it. */
export function findFirstAxisOfCovariance(covariance: ArrayLike<number>, featureCount: number): FirstAxis {
  const { values, vectors } = decomposeSymmetric(covariance, featureCount);
  return { vector: vectors[0], varianceFraction: values[0] / sumBy(values, (value) => value) };
}

/** The first principal axis of all complete rows, which have at least one feature and weigh `totalWeight`. */
export function findFirstAxisOfTable(
  scaling: AffineScaling,
  table: ColumnTable,
  totalWeight: number,
): FirstAxis {
  const featureCount = countFeatures(scaling);
  if (featureCount <= MAX_DENSE_FEATURES)
    return findFirstAxisOfCovariance(computeCovariance(scaling, table, totalWeight), featureCount);

  const { offsets, squares } = runAssignmentPass(scaling, table, { centers: new Float64Array(featureCount) });
  const means = offsets.map((sum) => sum / totalWeight);
  const { value, vector } = computeLeadingEigenpair((direction) => {
    // The centered projections sum to 0, so the rows themselves need no centering.
    const product = new Float64Array(featureCount);
    const origin = computeDotProduct(means, direction);
    forEachBlock(scaling, table, ({ values, rowCount, weights }) => {
      for (let i = 0; i < rowCount; i++) {
        const row = values.subarray(i * featureCount, (i + 1) * featureCount);
        addMultiple(
          product,
          (computeDotProduct(row, direction) - origin) * ((weights?.[i] ?? 1) / totalWeight),
          row,
        );
      }
    });
    return product;
  }, featureCount);
  return { vector, varianceFraction: value / (squares[0] / totalWeight - computeDotProduct(means, means)) };
}

/** The lower triangle of the covariance matrix of all complete rows, in scaled coordinates. */
export function computeCovariance(
  scaling: AffineScaling,
  table: ColumnTable,
  totalWeight: number,
): Float64Array {
  const { sums, products } = sumCrossProducts(scaling, table);
  const means = sums.map((sum) => sum / totalWeight);
  return products.map(
    (product, index) =>
      product / totalWeight - means[Math.floor(index / means.length)] * means[index % means.length],
  );
}
