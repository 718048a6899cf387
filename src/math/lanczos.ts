import { decomposeSymmetric } from "./matrix.ts";
import { createRandom } from "./random.ts";
import { computeDotProduct, orthonormalize } from "./vectors.ts";

const MAX_ITERATIONS = 200;
const ITERATIONS_PER_CHECK = 4;
/** The residual, relative to the eigenvalue, at which the iteration stops. */
const TOLERANCE = 1e-9;

/**
 * The largest eigenvalue and its unit eigenvector, for a positive semi-definite matrix that is known only by its
 * product with a vector. This is the Lanczos method with full reorthogonalization.
 */
export function computeLeadingEigenpair(
  multiplyByMatrix: (vector: Float64Array) => Float64Array,
  size: number,
): { value: number; vector: number[] } {
  const random = createRandom(1);
  const basis = [new Float64Array(size).map(() => random() - 0.5)] as Float64Array[];
  orthonormalize(basis[0], []);
  const diagonal: number[] = [];
  const subdiagonal: number[] = [];
  for (let steps = 1; ; steps++) {
    const next = multiplyByMatrix(basis[steps - 1]);
    diagonal.push(computeDotProduct(next, basis[steps - 1]));
    const length = orthonormalize(next, basis);
    const isLast = steps === Math.min(size, MAX_ITERATIONS) || length <= TOLERANCE * Math.max(...diagonal);
    if (isLast || steps % ITERATIONS_PER_CHECK === 0) {
      const { values, vectors } = decomposeSymmetric(createTridiagonalMatrix(diagonal, subdiagonal), steps);
      if (isLast || Math.abs(length * vectors[0][steps - 1]) <= TOLERANCE * values[0]) {
        const computeCoordinate = (index: number): number =>
          basis.reduce((sum, vector, step) => sum + vectors[0][step] * vector[index], 0);
        return { value: values[0], vector: Array.from(next, (_, index) => computeCoordinate(index)) };
      }
    }
    subdiagonal.push(length);
    basis.push(next);
  }
}

function createTridiagonalMatrix(diagonal: number[], subdiagonal: number[]): Float64Array {
  const size = diagonal.length;
  const matrix = new Float64Array(size * size);
  for (let i = 0; i < size; i++) matrix[i * size + i] = diagonal[i];
  for (let i = 1; i < size; i++) matrix[i * size + i - 1] = subdiagonal[i - 1];
  return matrix;
}
