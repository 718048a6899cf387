// Bezdek's update moves each center by its sum of offsets divided by its total membership, which is a preconditioned
// gradient step. L-BFGS (Nocedal 1980) with that preconditioner reaches the same fixed point in far fewer passes.
import type { MembershipSums } from "../../../kernels/distances/sums.ts";
import { addMultiple, computeDotProduct } from "../../../math/vectors.ts";

/** An earlier step, and the change in the gradient that it caused. */
interface CorrectionPair {
  step: Float64Array;
  gradientChange: Float64Array;
  curvature: number;
}

const HISTORY_SIZE = 10;
const MAX_PASSES = 500;

/** Moves the centers until Bezdek's update would lower the objective by less than the fraction `tolerance`. */
export function minimizeObjective(
  initialCenters: Float64Array,
  computeSums: (centers: Float64Array) => MembershipSums,
  tolerance: number,
): Float64Array {
  let centers = initialCenters;
  let sums = computeSums(centers);
  let history: CorrectionPair[] = [];
  for (let pass = 1; pass < MAX_PASSES; pass++) {
    if (!(computeDotProduct(computeStep(sums, []), sums.offsets) > tolerance * sums.objective)) break;
    const step = computeStep(sums, history);
    const nextCenters = centers.map((value, index) => value + step[index]);
    const nextSums = computeSums(nextCenters);
    if (!(nextSums.objective < sums.objective)) {
      // Bezdek's update always lowers the objective, except for rounding error.
      if (history.length === 0) break;
      history = [];
      continue;
    }
    const gradientChange = sums.offsets.map((offset, index) => offset - nextSums.offsets[index]);
    const curvature = computeDotProduct(step, gradientChange);
    if (curvature > 0) history = [{ step, gradientChange, curvature }, ...history].slice(0, HISTORY_SIZE);
    centers = nextCenters;
    sums = nextSums;
  }
  const finalStep = computeStep(sums, []);
  return centers.map((value, index) => value + finalStep[index]);
}

/** The two-loop recursion, with the latest pair first. With an empty history, it gives Bezdek's update. */
function computeStep({ offsets, totals }: MembershipSums, history: CorrectionPair[]): Float64Array {
  const residual = offsets.slice();
  const coefficients = history.map(({ step, gradientChange, curvature }) => {
    const coefficient = computeDotProduct(step, residual) / curvature;
    addMultiple(residual, -coefficient, gradientChange);
    return coefficient;
  });
  const result = residual.map((value, index) => (totals[index] > 0 ? value / totals[index] : 0));
  for (let index = history.length - 1; index >= 0; index--) {
    const { step, gradientChange, curvature } = history[index];
    addMultiple(result, coefficients[index] - computeDotProduct(gradientChange, result) / curvature, step);
  }
  return result;
}
