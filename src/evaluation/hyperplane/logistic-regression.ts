// Unpenalized logistic regression between two groups, by Newton's method on standardized columns.
import { computeGramMatrix } from "../../kernels/products/kernels.ts";
import { sumBy } from "../../math/arrays.ts";
import { addMultiple, computeDotProduct } from "../../math/vectors.ts";
import { computeShiftedMoments } from "../groups.ts";

/** The log odds of the upper group are `coefficients` · (row - `center`) + `intercept`. */
export interface LogisticFit {
  coefficients: number[];
  center: number[];
  intercept: number;
  misclassificationRate: number;
}

/** The negative log-likelihood at some coefficients, the last of which is the intercept, and its derivatives. */
interface Objective {
  loss: number;
  gradient: Float64Array;
  hessian: Float64Array;
  errorCount: number;
}

/** This ridge penalty keeps the estimate finite and unique if columns are collinear or the groups only touch. */
const RIDGE = 1e-8;
/** Newton's method stops at this predicted gain in log-likelihood per row. */
const GAIN_TOLERANCE = 1e-13;
const MAX_ITERATIONS = 100;
const BLOCK_ROWS = 256;
/** A fit to this many rows per coefficient, if that is at most a quarter of them, initializes the fit to all rows. */
const WARM_START_ROWS_PER_COEFFICIENT = 1000;

/** `groups` are the columns of the lower and of the upper group. */
export function fitLogisticRegression(groups: Float64Array[][]): LogisticFit {
  const sizes = groups.map(([values]) => values.length);
  const rowCount = sizes[0] + sizes[1];
  const center: number[] = [];
  const factors = groups[0].map((_, column) => {
    const [lower, upper] = groups.map((columns) => computeShiftedMoments(columns[column]));
    const difference = upper.origin - lower.origin + (upper.offset - lower.offset);
    center.push(lower.origin + (lower.offset + (difference * sizes[1]) / rowCount));
    const squares = lower.squares + upper.squares + (difference ** 2 * sizes[0] * sizes[1]) / rowCount;
    return squares > 0 ? 1 / Math.sqrt(squares / rowCount) : 0;
  });
  const size = factors.length + 1;

  let solution: Float64Array = new Float64Array(size);
  const stride = Math.floor(rowCount / (WARM_START_ROWS_PER_COEFFICIENT * size));
  if (stride >= 4) {
    const sample = groups.map((columns) =>
      columns.map((values) =>
        new Float64Array(Math.ceil(values.length / stride)).map((_, row) => values[row * stride]),
      ),
    );
    const evaluateSample = (point: Float64Array): Objective =>
      evaluateObjective(sample, center, factors, point);
    solution = minimizeLoss(evaluateSample, solution, rowCount / stride).solution;
  }
  const result = minimizeLoss(
    (point) => evaluateObjective(groups, center, factors, point),
    solution,
    rowCount,
  );
  return {
    coefficients: factors.map((factor, column) => factor * result.solution[column]),
    center,
    intercept: result.solution[size - 1],
    misclassificationRate: result.errorCount / rowCount,
  };
}

function minimizeLoss(
  evaluate: (point: Float64Array) => Objective,
  start: Float64Array,
  rowCount: number,
): { solution: Float64Array; errorCount: number } {
  let solution = start;
  let current = evaluate(solution);
  // A warm start that separates its sample can be worse than no information.
  if (current.loss > rowCount * Math.LN2) current = evaluate(solution.fill(0));
  let step = solveCholesky(current.hessian, current.gradient);
  for (let iteration = 0, length = 1; iteration < MAX_ITERATIONS; iteration++) {
    if (!(length * computeDotProduct(step, current.gradient) > GAIN_TOLERANCE * rowCount)) break;
    const trial = solution.slice();
    addMultiple(trial, -length, step);
    const next = evaluate(trial);
    if (next.loss < current.loss) {
      [solution, current, length] = [trial, next, 1];
      step = solveCholesky(current.hessian, current.gradient);
    } else {
      length /= 4;
    }
  }
  return { solution, errorCount: current.errorCount };
}

function evaluateObjective(
  groups: Float64Array[][],
  center: number[],
  factors: number[],
  point: Float64Array,
): Objective {
  const size = point.length;
  const gradient = point.map((coefficient) => RIDGE * coefficient);
  const hessian = new Float64Array(size * size);
  for (let index = 0; index < size; index++) hessian[index * (size + 1)] = RIDGE;
  let loss = (RIDGE / 2) * sumBy([...point], (coefficient) => coefficient ** 2);
  let errorCount = 0;
  const [logOdds, residuals, rootWeights] = [0, 1, 2].map(() => new Float64Array(BLOCK_ROWS));

  groups.forEach((columns, side) => {
    const sign = 2 * side - 1;
    for (let start = 0; start < columns[0].length; start += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, columns[0].length - start);
      logOdds.fill(point[size - 1]);
      columns.forEach((values, column) => {
        const [origin, coefficient] = [center[column], point[column] * factors[column]];
        for (let row = 0; row < count; row++) logOdds[row] += coefficient * (values[start + row] - origin);
      });
      // Each factor is at most 2, so a block's product cannot overflow, and one log replaces BLOCK_ROWS of them.
      let product = 1;
      let residualSum = 0;
      for (let row = 0; row < count; row++) {
        const margin = sign * logOdds[row];
        const rootOdds = Math.exp(-Math.abs(margin) / 2);
        const total = 1 + rootOdds * rootOdds;
        product *= total;
        if (margin < 0) loss -= margin;
        if (Number(logOdds[row] > 0) !== side) errorCount++;
        residuals[row] = (-sign * (margin < 0 ? 1 : rootOdds * rootOdds)) / total;
        residualSum += residuals[row];
        rootWeights[row] = rootOdds / total;
      }
      loss += Math.log(product);
      gradient[size - 1] += residualSum;
      const gram = computeGramMatrix(size, count, (column, target, offset) => {
        if (column === size - 1) {
          for (let row = 0; row < count; row++) target[offset + 4 * row] = rootWeights[row];
          return;
        }
        const [values, origin, factor] = [columns[column], center[column], factors[column]];
        let slope = 0;
        for (let row = 0; row < count; row++) {
          const standardized = (values[start + row] - origin) * factor;
          slope += standardized * residuals[row];
          target[offset + 4 * row] = standardized * rootWeights[row];
        }
        gradient[column] += slope;
      });
      addMultiple(hessian, 1, gram);
    }
  });
  return { loss, gradient, hessian, errorCount };
}

/** Solves `matrix` x = `vector`, and overwrites `matrix`. A pivot lost to rounding error is replaced by a bound on it. */
function solveCholesky(matrix: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  const solution = vector.slice();
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let sum = matrix[i * size + j];
      for (let index = 0; index < j; index++) sum -= matrix[i * size + index] * matrix[j * size + index];
      matrix[i * size + j] =
        j < i ? sum / matrix[j * (size + 1)] : Math.sqrt(Math.max(sum, 1e-13 * matrix[i * size + j]));
    }
    for (let j = 0; j < i; j++) solution[i] -= matrix[i * size + j] * solution[j];
    solution[i] /= matrix[i * (size + 1)];
  }
  for (let i = size - 1; i >= 0; i--) {
    solution[i] /= matrix[i * (size + 1)];
    for (let j = 0; j < i; j++) solution[j] -= matrix[i * size + j] * solution[i];
  }
  return solution;
}
