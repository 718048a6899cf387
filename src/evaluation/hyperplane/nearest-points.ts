// The maximum margin as the shortest vector between two convex hulls, by sequential minimal optimization (SMO) on a
// working set. On many columns it is much faster than the exact solver, but it resolves only wide margins.
import { computeGramMatrix } from "../../kernels/products/kernels.ts";
import { computeDotProduct } from "../../math/vectors.ts";

/** A row with its sign applied (negative in the lower group), and its weight in the nearest point of its hull. */
interface SupportVector {
  row: number;
  values: Float64Array;
  weight: number;
}

/** The relative duality gap at which the solution is accepted. */
const GAP_TOLERANCE = 1e-10;
/** Below this ratio of squared margin to squared row norm, rounding error in the Gram matrix exceeds the tolerance. */
const MIN_SQUARED_MARGIN_RATIO = 1e-5;
/** Each round adds up to this many of a group's most violating rows to the working set. */
const ROWS_PER_ROUND = 48;
const MAX_ROUNDS = 40;
/** A round of SMO reduces the duality gap by this factor, since rows outside the working set may invalidate it. */
const GAP_REDUCTION = 0.02;
const MAX_STEPS_PER_ROW = 400;
/** Successive over-relaxation: any factor below 2 converges, and this one about halves the number of steps. */
const RELAXATION_FACTOR = 1.7;

/**
 * The shortest vector from the convex hull of `groups[0]` to that of `groups[1]`, with each column multiplied by its
 * factor, and the row of each group that is farthest toward the other. Undefined if it is not certified optimal.
 */
export function findNearestPoints(
  groups: Float64Array[][],
  factors: number[],
): { direction: Float64Array; rows: number[] } | undefined {
  const origin = groups[0].map((values) => values[0]);
  const readSignedRow = (side: number, row: number): SupportVector => {
    const values = new Float64Array(factors.length);
    for (let column = 0; column < values.length; column++)
      values[column] = (2 * side - 1) * factors[column] * (groups[side][column][row] - origin[column]);
    return { row, values, weight: 0 };
  };
  let workingSets: SupportVector[][] = [[], []];
  let direction = Float64Array.from(
    factors,
    (factor, column) => factor * (estimateMean(groups[1][column]) - estimateMean(groups[0][column])),
  );
  const projections = groups.map(([values]) => new Float64Array(values.length));

  for (let iteration = 0; iteration < MAX_ROUNDS; iteration++) {
    const rows = groups.map((columns, side) => {
      const coefficients = direction.map((component, column) => (2 * side - 1) * component * factors[column]);
      return projectRows(columns, origin, coefficients, projections[side]);
    });
    const squaredNorm = computeDotProduct(direction, direction);
    const gap = 1 - (projections[0][rows[0]] + projections[1][rows[1]]) / squaredNorm;
    if (iteration > 0 && gap <= GAP_TOLERANCE) return { direction, rows };

    let addedCount = 0;
    workingSets = workingSets.map((workingSet, side) => {
      const support = workingSet.filter(({ weight }) => weight > 0);
      const added = findViolatingRows(projections[side], support).map((row) => readSignedRow(side, row));
      if (iteration === 0) for (const vector of added) vector.weight = 1 / added.length;
      addedCount += added.length;
      return [...support, ...added];
    });
    const tolerance = addedCount === 0 ? 0 : GAP_REDUCTION * Math.min(gap, 1);
    if (!optimizeWeights(workingSets, Math.max(tolerance, GAP_TOLERANCE / 4))) return undefined;
    direction = new Float64Array(factors.length);
    for (const { values, weight } of workingSets.flat())
      for (let column = 0; column < values.length; column++) direction[column] += weight * values[column];
  }
  return undefined;
}

/** The mean of up to 64 evenly spaced values. */
function estimateMean(values: Float64Array): number {
  const count = Math.min(values.length, 64);
  let sum = 0;
  for (let index = 0; index < count; index++) sum += values[Math.floor((index * values.length) / count)];
  return sum / count;
}

/** Fills `projections` with `coefficients` · (row - origin), and returns the row with the lowest one. */
function projectRows(
  columns: Float64Array[],
  origin: number[],
  coefficients: Float64Array,
  projections: Float64Array,
): number {
  projections.fill(0);
  for (let column = 0; column < columns.length; column += 2) {
    const next = Math.min(column + 1, columns.length - 1);
    const [first, second, firstOrigin, secondOrigin] = [
      columns[column],
      columns[next],
      origin[column],
      origin[next],
    ];
    const [firstFactor, secondFactor] = [coefficients[column], next > column ? coefficients[next] : 0];
    for (let row = 0; row < projections.length; row++)
      projections[row] +=
        firstFactor * (first[row] - firstOrigin) + secondFactor * (second[row] - secondOrigin);
  }
  let lowest = 0;
  for (let row = 1; row < projections.length; row++) if (projections[row] < projections[lowest]) lowest = row;
  return lowest;
}

/** The rows outside `support` with the lowest projections, among those below the highest support vector's. */
function findViolatingRows(projections: Float64Array, support: SupportVector[]): number[] {
  const threshold =
    support.length > 0 ? Math.max(...support.map(({ row }) => projections[row])) : Number.POSITIVE_INFINITY;
  const supportRows = new Set(support.map(({ row }) => row));
  const rows: number[] = [];
  for (let row = 0; row < projections.length; row++)
    if (projections[row] < threshold && !supportRows.has(row)) rows.push(row);
  return rows.sort((a, b) => projections[a] - projections[b]).slice(0, ROWS_PER_ROUND);
}

/**
 * Moves weight between pairs of rows of one group, selected by second-order gain (Fan, Chen and Lin, 2005), until
 * the relative duality gap is within `tolerance`. Returns false if the margin is too narrow to converge.
 */
function optimizeWeights(workingSets: SupportVector[][], tolerance: number): boolean {
  const vectors = workingSets.flat();
  const count = vectors.length;
  const gram = computeGramMatrix(count, vectors[0].values.length, (index, target, offset) => {
    const { values } = vectors[index];
    for (let column = 0; column < values.length; column++) target[offset + 4 * column] = values[column];
  });
  const weights = Float64Array.from(vectors, ({ weight }) => weight);
  const diagonal = weights.map((_, index) => gram[index * (count + 1)]);
  const gradient = weights.map((_, index) => computeDotProduct(weights, gram.subarray(index * count)));
  const minSquaredNorm = MIN_SQUARED_MARGIN_RATIO * Math.max(...diagonal);
  let squaredNorm = computeDotProduct(weights, gradient);
  const split = workingSets[0].length;

  for (let step = 0, optimalSides = 0; optimalSides < 2; step++) {
    if (step > MAX_STEPS_PER_ROW * count || !(squaredNorm > minSquaredNorm)) return false;
    const start = step & 1 ? split : 0;
    const end = step & 1 ? count : split;
    let to = start;
    let lowest = gradient[start];
    for (let index = start + 1; index < end; index++) {
      if (gradient[index] >= lowest) continue;
      lowest = gradient[index];
      to = index;
    }
    const minViolation = (tolerance / 2) * squaredNorm;
    const toRow = to * count;
    let from = -1;
    let bestSquare = 0;
    let bestCurvature = 1;
    for (let index = start; index < end; index++) {
      const violation = gradient[index] - lowest;
      const curvature = diagonal[index] + diagonal[to] - 2 * gram[toRow + index];
      if (
        violation * violation * bestCurvature > bestSquare * curvature &&
        violation > minViolation &&
        weights[index] > 0
      ) {
        from = index;
        bestSquare = violation * violation;
        bestCurvature = curvature;
      }
    }
    optimalSides = from < 0 ? optimalSides + 1 : 0;
    if (from < 0) continue;
    const violation = gradient[from] - lowest;
    const shift =
      bestCurvature > 0
        ? Math.min((RELAXATION_FACTOR * violation) / bestCurvature, weights[from])
        : weights[from];
    weights[from] -= shift;
    weights[to] += shift;
    squaredNorm += shift * (shift * bestCurvature - 2 * violation);
    const fromRow = from * count;
    for (let index = 0; index < count; index++)
      gradient[index] += shift * (gram[toRow + index] - gram[fromRow + index]);
  }
  vectors.forEach((vector, index) => {
    vector.weight = weights[index];
  });
  return true;
}
