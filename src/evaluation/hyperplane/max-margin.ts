import { computeUnitScale } from "../../math/floats.ts";
import { computeDotProduct } from "../../math/vectors.ts";
import { findNearestPoints } from "./nearest-points.ts";
import { addConstraint, createQuadraticProgram, getDotErrorBound } from "./quadratic-program.ts";
import { addCandidatesBeyond, findFarthestCandidate, readRow, type WorkingSet } from "./working-set.ts";

/** The margin between two groups, and a support vector of each. */
export interface Margin {
  /** Points from `below` to `above`. */
  normal: Float64Array;
  below: Float64Array;
  above: Float64Array;
  /** Measured with `distanceFactors` applied. */
  width: number;
}

/** The relative tolerance of the margin width. */
const MARGIN_TOLERANCE = 1e-11;

/** Lower bound on a column's width relative to the widest column, so that no square underflows. */
const MIN_WIDTH_RATIO = 2 ** -200;

/** Below this ratio of column widths, the solver can lose all precision. */
const ILL_SCALED_WIDTH_RATIO = 2 ** -30;

/** From this column count, SMO is tried before the exact solver, whose time is cubic in it. */
const MIN_SMO_COLUMNS = 24;

/** A group's rows, and the range of each column. */
export interface BoundedGroup {
  columns: Float64Array[];
  extents: [number, number][];
}

export function computeExtents(columns: Float64Array[]): BoundedGroup {
  const extents = columns.map((values): [number, number] => {
    let [min, max] = [values[0], values[0]];
    for (let row = 1; row < values.length; row++) {
      if (values[row] < min) min = values[row];
      if (values[row] > max) max = values[row];
    }
    return [min, max];
  });
  return { columns, extents };
}

/** The maximum margin between two groups; undefined if they are not linearly separable. */
export function findMaxMargin(
  lower: BoundedGroup,
  upper: BoundedGroup,
  distanceFactors: number[],
): Margin | undefined {
  const widths = distanceFactors.map((distanceFactor, column) => {
    const ends = [...lower.extents[column], ...upper.extents[column]];
    return distanceFactor * (Math.max(...ends) - Math.min(...ends));
  });
  const maxWidth = widths.reduce((max, width) => Math.max(max, width));
  const solveWithScaling = (minWidthRatio: number): Margin | undefined => {
    const factors = widths.map(
      (width, column) =>
        distanceFactors[column] * computeUnitScale(Math.min(maxWidth, width / minWidthRatio) || maxWidth),
    );
    return solveHardMargin(createWorkingSet(lower), createWorkingSet(upper), factors, distanceFactors);
  };
  if (widths.length >= MIN_SMO_COLUMNS) {
    const scale = computeUnitScale(maxWidth);
    const factors = distanceFactors.map((factor) => factor * scale);
    const nearest = findNearestPoints([lower.columns, upper.columns], factors);
    if (nearest) {
      const normal = nearest.direction.map((component, column) => component * factors[column]);
      const [below, above] = [lower, upper].map(({ columns }, side) => readRow(columns, nearest.rows[side]));
      const gap = computeDotProduct(
        normal,
        above.map((value, column) => value - below[column]),
      );
      return createMargin({ normal, below, above }, gap, distanceFactors);
    }
  }
  // Separability is scale invariant, so a failure is checked again with equal column widths.
  const isUnbalanced = widths.some((width) => width > 0 && width < ILL_SCALED_WIDTH_RATIO * maxWidth);
  return solveWithScaling(MIN_WIDTH_RATIO) ?? (isUnbalanced ? solveWithScaling(1) : undefined);
}

/**
 * The hard-margin support vector machine on the columns times `factors`: the shortest w with w · (above -
 * below) >= 1 for every pair of an upper and a lower row. It repeatedly adds the most violated constraint,
 * and scans all rows only when the working sets have no violation.
 */
function solveHardMargin(
  lower: WorkingSet,
  upper: WorkingSet,
  factors: number[],
  distanceFactors: number[],
): Margin | undefined {
  const program = createQuadraticProgram(factors.length);
  let normal = new Float64Array(factors.length);
  let below = readRow(lower.columns, 0);
  let above = readRow(upper.columns, 0);
  for (;;) {
    const backward = normal.map((component) => -component);
    below = findFarthestCandidate(lower, normal, below);
    above = findFarthestCandidate(upper, backward, above);
    const difference = above.map((value, column) => value - below[column]);
    const gap = computeDotProduct(normal, difference);
    const rounding = getDotErrorBound(normal, difference);
    if (gap < 1 - MARGIN_TOLERANCE - 4 * rounding) {
      const constraint = difference.map((component, column) => component * factors[column]);
      const outcome = addConstraint(program, constraint);
      if (outcome === "impossible") return undefined;
      normal = program.solution.map((component, column) => component * factors[column]);
      if (outcome === "met") continue;
    }
    const grown = [addCandidatesBeyond(lower, normal, below), addCandidatesBeyond(upper, backward, above)];
    if (!grown.includes(true)) return createMargin({ normal, below, above }, gap, distanceFactors);
  }
}

function createWorkingSet({ columns }: BoundedGroup): WorkingSet {
  return { columns, candidates: new Map() };
}

/**
 * Rows that touch in decimal, such as (0.1, 0.2) and the segment from (0, 0.3) to (0.3, 0), can be a rounding
 * error apart in binary. Such a margin is rejected unless it is axis-aligned, where rounding preserves ties.
 */
function createMargin(
  sides: Omit<Margin, "width">,
  gap: number,
  distanceFactors: number[],
): Margin | undefined {
  const { below, above } = sides;
  const isOblique = sides.normal.filter((component) => component !== 0).length > 1;
  const rounding = (getDotErrorBound(sides.normal, below) + getDotErrorBound(sides.normal, above)) / 2;
  if (!(gap > (isOblique ? rounding : 0))) return undefined;
  const length = sides.normal.reduce(
    (total, component, column) => Math.hypot(total, component / distanceFactors[column]),
    0,
  );
  const normal = sides.normal.map((component) => component / length);
  const width = computeDotProduct(
    normal,
    above.map((value, column) => value - below[column]),
  );
  return { normal, below, above, width };
}
