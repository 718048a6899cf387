// The shortest vector w with w · c >= 1 for a set of constraints c, by the dual method of Goldfarb and Idnani
// (1983). It uses a QR factorization of the constraints, because their Gram matrix cannot resolve a margin
// below 1e-8 of the range.
import { addMultiple, computeDotProduct } from "../../math/vectors.ts";

/** The solver state. The active constraints are the product of `basis` and `triangle`. */
export interface QuadraticProgram {
  solution: Float64Array;
  activeConstraints: Float64Array[];
  /** Orthonormal vectors. */
  basis: Float64Array[];
  /** Each constraint's coordinates along the basis vectors up to its own. */
  triangle: Float64Array[];
  /** Each constraint's Lagrange multiplier. */
  multipliers: number[];
  /** An iteration limit, since rounding error could make the method cycle. */
  remainingSteps: number;
}

/** Each pass of Gram-Schmidt or of correction gains up to 16 digits, and columns can differ by 60. */
const MAX_REFINEMENT_PASSES = 10;

export function createQuadraticProgram(width: number): QuadraticProgram {
  const solution = new Float64Array(width);
  return {
    solution,
    activeConstraints: [],
    basis: [],
    triangle: [],
    multipliers: [],
    remainingSteps: 1000 + 200 * width,
  };
}

/** Updates the solution to satisfy `constraint`, and removes the constraints that become inactive. */
export function addConstraint(
  program: QuadraticProgram,
  constraint: Float64Array,
): "met" | "impossible" | "stuck" {
  if (program.remainingSteps-- <= 0) return "stuck";
  const { basis, triangle, multipliers } = program;
  let slack = 1 - computeDotProduct(program.solution, constraint);
  let multiplier = 0;
  for (;;) {
    const { coordinates, remainder, squared } = orthogonalizeVector(program, constraint);
    const rates = backSubstitute(triangle, coordinates);
    let step = squared > 0 ? Math.max(slack, 0) / squared : Number.POSITIVE_INFINITY;
    let blockingIndex = -1;
    rates.forEach((rate, index) => {
      if (rate > 0 && multipliers[index] / rate < step)
        [step, blockingIndex] = [multipliers[index] / rate, index];
    });
    if (step === Number.POSITIVE_INFINITY) return "impossible";
    addMultiple(multipliers, -step, rates);
    multiplier += step;
    slack -= step * squared;
    if (blockingIndex >= 0) {
      removeConstraint(program, blockingIndex);
      continue;
    }
    const length = Math.sqrt(squared);
    program.activeConstraints.push(constraint);
    basis.push(remainder.map((component) => component / length));
    triangle.push(Float64Array.of(...coordinates, length));
    multipliers.push(multiplier);
    program.solution = solveActiveConstraints(program);
    return "met";
  }
}

/**
 * Gram-Schmidt with reorthogonalization. `squared` is the squared norm of the remainder; 0 if the basis spans
 * `vector`.
 */
function orthogonalizeVector(
  { activeConstraints, basis }: QuadraticProgram,
  vector: Float64Array,
): { coordinates: Float64Array; remainder: Float64Array; squared: number } {
  const coordinates = new Float64Array(basis.length);
  const remainder = vector.slice();
  // The tolerance is relative to each column's own magnitude.
  const isRounding = (component: number, column: number): boolean =>
    [vector, ...activeConstraints].some(
      (other) => Math.abs(component) <= 4 * Number.EPSILON * Math.abs(other[column]),
    );
  for (let pass = 0, hasConverged = false; !hasConverged && pass < MAX_REFINEMENT_PASSES; pass++) {
    hasConverged = true;
    for (const [index, direction] of basis.entries()) {
      const coefficient = computeDotProduct(direction, remainder);
      hasConverged &&= Math.abs(coefficient) <= 16 * getDotErrorBound(direction, remainder);
      addMultiple(remainder, -coefficient, direction);
      coordinates[index] += coefficient;
    }
    if (remainder.every(isRounding)) return { coordinates, remainder, squared: 0 };
  }
  return { coordinates, remainder, squared: computeDotProduct(remainder, remainder) };
}

/** Removes a constraint, and restores the triangle with Givens rotations. */
function removeConstraint(
  { activeConstraints, basis, triangle, multipliers }: QuadraticProgram,
  index: number,
): void {
  activeConstraints.splice(index, 1);
  triangle.splice(index, 1);
  multipliers.splice(index, 1);
  for (let position = index; position < triangle.length; position++) {
    const length = Math.hypot(triangle[position][position], triangle[position][position + 1]);
    const cos = triangle[position][position] / length;
    const sin = triangle[position][position + 1] / length;
    const rotatePair = (first: Float64Array, i: number, second: Float64Array, j: number): void => {
      const rotated = cos * first[i] + sin * second[j];
      second[j] = cos * second[j] - sin * first[i];
      first[i] = rotated;
    };
    for (let later = position; later < triangle.length; later++)
      rotatePair(triangle[later], position, triangle[later], position + 1);
    for (let column = 0; column < basis[position].length; column++)
      rotatePair(basis[position], column, basis[position + 1], column);
    triangle[position] = triangle[position].subarray(0, position + 1);
  }
  basis.pop();
}

/** The minimum-norm solution of the active constraints, with iterative refinement. */
function solveActiveConstraints({
  activeConstraints,
  basis,
  triangle,
  solution: last,
}: QuadraticProgram): Float64Array {
  const solution = new Float64Array(last.length);
  for (let iteration = 0; iteration < MAX_REFINEMENT_PASSES; iteration++) {
    const residuals = activeConstraints.map((constraint) =>
      iteration === 0 ? 1 : 1 - computeDotProduct(solution, constraint),
    );
    if (
      residuals.every(
        (residual, index) => Math.abs(residual) <= 2 * getDotErrorBound(solution, activeConstraints[index]),
      )
    )
      break;
    const coordinates = new Float64Array(activeConstraints.length);
    triangle.forEach((column, index) => {
      coordinates[index] = (residuals[index] - computeDotProduct(column, coordinates)) / column[index];
      addMultiple(solution, coordinates[index], basis[index]);
    });
  }
  return solution;
}

/** The coefficients of the active constraints whose combination has these `coordinates`. */
function backSubstitute(triangle: Float64Array[], coordinates: Float64Array): Float64Array {
  const coefficients = coordinates.slice();
  for (let index = coefficients.length - 1; index >= 0; index--) {
    const coefficient = coefficients[index] / triangle[index][index];
    addMultiple(coefficients, -coefficient, triangle[index]);
    coefficients[index] = coefficient;
  }
  return coefficients;
}

/** A bound on the change in the dot product when the entries of one vector are rounded. */
export function getDotErrorBound(first: Float64Array, other: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < first.length; index++) sum += Math.abs(first[index] * other[index]);
  return Number.EPSILON * sum;
}
