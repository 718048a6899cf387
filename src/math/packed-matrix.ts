// Packed symmetric and triangular matrices: the lower triangle in row order, or only the diagonal. EM factorizes
// thousands of small ones, for which a matrix library's allocations would cost more than the arithmetic.
import { sumBy } from "./arrays.ts";
import { computeDotProduct } from "./vectors.ts";

/** A packed matrix. It is diagonal if its length equals its size. */
export type PackedMatrix = number[];

/** The inverse Cholesky factor of a covariance. */
export interface CholeskyFactor {
  /** The lower triangle W for which WᵀW is the inverse of the covariance. */
  whitening: PackedMatrix;
  logDeterminant: number;
  /** Whether a variance was raised to its floor. */
  isFloored: boolean;
}

/** A conditional variance below this fraction of the marginal variance is rounding error. */
const RELATIVE_VARIANCE_FLOOR = 1e-12;

/** The entry count of a lower triangle with `rows` rows, which is also the offset of the next row. */
export function getTriangleSize(rows: number): number {
  return (rows * (rows + 1)) / 2;
}

/** The entries are -0, so that engines allocate an array of doubles. */
export function createZeros(length: number): number[] {
  return new Array<number>(length).fill(-0);
}

/** The index of diagonal entry `i`. */
export function getDiagonalIndex(matrix: PackedMatrix, size: number, i: number): number {
  return matrix.length > size ? getTriangleSize(i) + i : i;
}

export function getDiagonal(matrix: PackedMatrix, size: number): number[] {
  return matrix.length > size ? createZeros(size).map((_, i) => matrix[getTriangleSize(i) + i]) : matrix;
}

/** The rows of a packed matrix, each up to the diagonal. */
export function unpackRows(matrix: PackedMatrix, size: number): number[][] {
  return createZeros(size).map((_, i) =>
    matrix.length > size ? matrix.slice(getTriangleSize(i), getTriangleSize(i + 1)) : [matrix[i]],
  );
}

/** The sum of each matrix times its factor. */
export function combineMatrices(matrices: PackedMatrix[], factors: number[]): PackedMatrix {
  const sum = createZeros(matrices[0].length);
  for (let j = 0; j < matrices.length; j++) {
    for (let index = 0; index < sum.length; index++) sum[index] += factors[j] * matrices[j][index];
  }
  return sum;
}

/** Adds `factor` times the outer product of `vector` with itself. */
export function addOuterProduct(matrix: PackedMatrix, vector: ArrayLike<number>, factor: number): void {
  const isDense = matrix.length > vector.length;
  for (let i = 0, index = 0; i < vector.length; i++) {
    const scaled = factor * vector[i];
    for (let j = isDense ? 0 : i; j <= i; j++) matrix[index++] += scaled * vector[j];
  }
}

/**
 * The inverse Cholesky factorization. Each conditional variance is raised to its floor, which regularizes a singular
 * covariance and leaves any other unchanged.
 */
export function factorizeCovariance(covariance: PackedMatrix, floors: number[]): CholeskyFactor {
  const size = floors.length;
  const isDense = covariance.length > size;
  const whitening = createZeros(covariance.length);
  let logDeterminant = 0;
  let isFloored = false;
  for (let i = 0; i < size; i++) {
    const start = isDense ? getTriangleSize(i) : 0;
    let variance = covariance[start + i];
    for (let j = 0, row = 0; isDense && j < i; row += ++j) {
      let loading = 0;
      for (let l = 0; l <= j; l++) loading += whitening[row + l] * covariance[start + l];
      for (let l = 0; l <= j; l++) whitening[start + l] -= loading * whitening[row + l];
      variance -= loading * loading;
    }
    const floor = Math.max(floors[i], RELATIVE_VARIANCE_FLOOR * covariance[start + i]);
    if (!(variance >= floor)) {
      variance = floor;
      isFloored = true;
    }
    const scale = 1 / Math.sqrt(variance);
    for (let l = 0; isDense && l < i; l++) whitening[start + l] *= scale;
    whitening[start + i] = scale;
    logDeterminant += Math.log(variance);
  }
  return { whitening, logDeterminant, isFloored };
}

/** The inverse of a covariance, with its variances floored. */
export function invertCovariance(covariance: PackedMatrix, floors: number[]): PackedMatrix {
  const { whitening } = factorizeCovariance(covariance, floors);
  if (whitening.length === floors.length) return whitening.map((entry) => entry * entry);
  const inverse = createZeros(whitening.length);
  for (let row = 0, start = 0; row < floors.length; start += ++row) {
    for (let i = 0, index = 0; i <= row; i++) {
      for (let j = 0; j <= i; j++) inverse[index++] += whitening[start + i] * whitening[start + j];
    }
  }
  return inverse;
}

/** The trace of the product of two symmetric matrices. */
export function computeProductTrace(first: PackedMatrix, second: PackedMatrix, size: number): number {
  let trace = 0;
  for (let index = 0; index < first.length; index++) trace += 2 * first[index] * second[index];
  for (let i = 0; i < size; i++) {
    const index = getDiagonalIndex(first, size, i);
    trace -= first[index] * second[index];
  }
  return trace;
}

/** The square layout that matrix.ts reads, from a dense packed matrix. */
export function unpackLowerTriangle(matrix: PackedMatrix, size: number): number[] {
  const square = createZeros(size * size);
  for (let i = 0, index = 0; i < size; i++)
    for (let j = 0; j <= i; j++) square[i * size + j] = matrix[index++];
  return square;
}

export function computeTrace(matrix: PackedMatrix, size: number): number {
  return sumBy(getDiagonal(matrix, size), (entry) => entry);
}

/** A copy with `amount` added to the diagonal. */
export function addToDiagonal(matrix: PackedMatrix, size: number, amount: number): PackedMatrix {
  const sum = [...matrix];
  for (let i = 0; i < size; i++) sum[getDiagonalIndex(matrix, size, i)] += amount;
  return sum;
}

/** A dense symmetric matrix times a vector. */
export function multiplyVector(matrix: PackedMatrix, vector: Float64Array): Float64Array {
  const product = new Float64Array(vector.length);
  for (let i = 0, index = 0; i < vector.length; i++) {
    let sum = 0;
    for (let j = 0; j < i; j++, index++) {
      sum += matrix[index] * vector[j];
      product[j] += matrix[index] * vector[i];
    }
    product[i] = sum + matrix[index++] * vector[i];
  }
  return product;
}

/** The covariance of the projections onto `directions`, from a dense covariance. */
export function projectCovariance(covariance: PackedMatrix, directions: Float64Array[]): PackedMatrix {
  const result = createZeros(getTriangleSize(directions.length));
  for (let i = 0, index = 0; i < directions.length; i++) {
    const product = multiplyVector(covariance, directions[i]);
    for (let j = 0; j <= i; j++) result[index++] = computeDotProduct(product, directions[j]);
  }
  return result;
}

/** The dense covariance that has this whitening, which may be diagonal. */
export function computeCovarianceFromWhitening(whitening: PackedMatrix, size: number): PackedMatrix {
  const covariance = createZeros(getTriangleSize(size));
  if (whitening.length === size) {
    for (let i = 0; i < size; i++) covariance[getTriangleSize(i) + i] = whitening[i] ** -2;
    return covariance;
  }
  // Forward substitution gives each column of the Cholesky factor.
  for (let column = 0; column < size; column++) {
    const solution = createZeros(size);
    for (let i = column; i < size; i++) {
      const start = getTriangleSize(i);
      let remainder = Number(i === column);
      for (let j = column; j < i; j++) remainder -= whitening[start + j] * solution[j];
      solution[i] = remainder / whitening[start + i];
    }
    addOuterProduct(covariance, solution, 1);
  }
  return covariance;
}
