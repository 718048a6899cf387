// Small dense matrices, stored row by row in a Float64Array. Only the lower triangle is read.
import { CholeskyDecomposition, EigenvalueDecomposition, Matrix } from "ml-matrix";
import { computeUnitScale } from "./floats.ts";

/** Eigenvalues in descending order, each with its unit eigenvector. */
export interface Eigendecomposition {
  values: number[];
  vectors: number[][];
}

/** The eigenvalues and eigenvectors of a finite symmetric matrix of `size` rows. */
export function decomposeSymmetric(matrix: ArrayLike<number>, size: number): Eigendecomposition {
  const symmetric = toSymmetricMatrix(matrix, size);
  const scale = computeUnitScale(Math.max(symmetric.max(), -symmetric.min()));
  // Subnormal entries would produce NaN. Adding and subtracting a small number rounds them to 0.
  symmetric.mul(scale).add(1e-100).sub(1e-100);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(symmetric, {
    assumeSymmetric: true,
  });
  const order = [...realEigenvalues.keys()].sort((a, b) => realEigenvalues[b] - realEigenvalues[a]);
  return {
    values: order.map((index) => realEigenvalues[index] / scale),
    vectors: order.map((index) => eigenvectorMatrix.getColumn(index)),
  };
}

/** The lower triangular L with L Lᵀ = `matrix`; undefined where the matrix is not positive definite. */
export function decomposeCholesky(matrix: ArrayLike<number>, size: number): Float64Array | undefined {
  const factors = new CholeskyDecomposition(toSymmetricMatrix(matrix, size));
  if (!factors.isPositiveDefinite()) return undefined;
  return new Float64Array(factors.lowerTriangularMatrix.to1DArray());
}

/** ml-matrix requires exact symmetry. */
function toSymmetricMatrix(matrix: ArrayLike<number>, size: number): Matrix {
  const symmetric = new Matrix(size, size);
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) symmetric.set(i, j, matrix[i * size + j]).set(j, i, matrix[i * size + j]);
  }
  return symmetric;
}
