// Maximum likelihood for a location-scale family with a log-concave density. The likelihood is summed over a
// histogram whose bins are narrow relative to the scale, so the Newton iterations need no pass.
import { findIndices, sumBy } from "../../../math/arrays.ts";
import { clamp } from "../../../math/floats.ts";
import {
  createShiftScale,
  hasDistinctValues,
  type IntervalStatistics,
  transformValue,
} from "../../../math/interval-statistics.ts";
import { subdivideBins } from "../../../passes/histogram.ts";
import type { ColumnStatistics, PassGenerator } from "../../../passes/request.ts";

/** Writes a standard log density at `z`, and its first and second derivatives, to `out`. */
export type LogDensityDerivatives = (z: number, out: Float64Array) => void;

/** The estimate for x, or for log x. */
export interface LocationScale {
  location: number;
  scale: number;
  meanLogDensity: number;
}

/** Weighted points in [0, 1]. The weights sum to 1. */
interface Quadrature {
  positions: number[];
  weights: number[];
}

/** A bin is replaced by two points with its mean and variance. The error is below its width cubed over 100. */
const MAX_BIN_WIDTH_IN_SCALES = 1 / 128;
const BIN_COUNT = 4096;
const MAX_REFINEMENTS = 8;
const MAX_ITERATIONS = 200;
/** Convergence is quadratic, so the step that predicts a gain below this leaves only rounding error. */
const GAIN_TOLERANCE = 1e-13;

/** Fits the family with the standard log density `evaluate` to the column, or to its logs if `log`. */
export function* estimateLocationScale(
  column: ColumnStatistics,
  evaluate: LogDensityDerivatives,
  log: boolean,
): PassGenerator<LocationScale> {
  const { origin, scale: factor } = createShiftScale(column.min, column.max, log);
  const toPosition = (value: number): number => transformValue(value, log) * factor - origin * factor;
  // Adjacent doubles can have the same log.
  if (toPosition(column.max) === 0)
    return { location: origin, scale: Number.EPSILON, meanLogDensity: -Math.log(Number.EPSILON) };

  let bins: IntervalStatistics[] = [column];
  let openIndices = [0];
  for (let refinement = 1; ; refinement++) {
    bins = yield* subdivideBins(column, bins, openIndices, BIN_COUNT, log);
    const { location, scale, meanLogDensity } = maximizeLikelihood(
      createQuadrature(bins, toPosition, factor),
      evaluate,
    );
    openIndices = findIndices(
      bins,
      ({ min, max }) => toPosition(max) - toPosition(min) > MAX_BIN_WIDTH_IN_SCALES * scale,
    );
    if (openIndices.length > 0 && refinement < MAX_REFINEMENTS) continue;
    return {
      location: (origin * factor + location) / factor,
      scale: clamp(scale / factor, Number.MIN_VALUE, Number.MAX_VALUE),
      meanLogDensity: meanLogDensity + Math.log(factor),
    };
  }
}

function createQuadrature(
  bins: IntervalStatistics[],
  toPosition: (value: number) => number,
  factor: number,
): Quadrature {
  const totalWeight = sumBy(bins, (bin) => bin.weight);
  const positions: number[] = [];
  const weights: number[] = [];
  for (const bin of bins) {
    const min = toPosition(bin.min);
    const weight = bin.weight / totalWeight;
    if (hasDistinctValues(bin)) {
      const mean = min + bin.relativeMean * (toPosition(bin.max) - min);
      const sd = bin.sd * factor || 0;
      positions.push(mean - sd, mean + sd);
      weights.push(weight / 2, weight / 2);
    } else {
      positions.push(min);
      weights.push(weight);
    }
  }
  return { positions, weights };
}

/** Newton's method with backtracking. With z = (x - location) / scale, the likelihood is concave in (1, location) / scale. */
function maximizeLikelihood(
  { positions, weights }: Quadrature,
  evaluate: LogDensityDerivatives,
): LocationScale {
  const derivatives = new Float64Array(3);
  /** The mean log density, and the Newton step as a shift and a relative stretch of z. */
  const computeStep = (
    location: number,
    scale: number,
  ): Record<"score" | "shift" | "stretch" | "gain", number> => {
    let [score, shiftSlope, stretchSlope, shiftCurvature, crossCurvature, stretchCurvature] = [
      -Math.log(scale),
      0,
      1,
      0,
      0,
      1,
    ];
    for (let index = 0; index < positions.length; index++) {
      const z = (positions[index] - location) / scale;
      const weight = weights[index];
      evaluate(z, derivatives);
      score += weight * derivatives[0];
      shiftSlope += weight * derivatives[1];
      stretchSlope += weight * derivatives[1] * z;
      shiftCurvature -= weight * derivatives[2];
      crossCurvature -= weight * derivatives[2] * z;
      stretchCurvature -= weight * derivatives[2] * z * z;
    }
    const determinant = shiftCurvature * stretchCurvature - crossCurvature ** 2;
    const shift = (stretchCurvature * shiftSlope - crossCurvature * stretchSlope) / determinant;
    const stretch = (shiftCurvature * stretchSlope - crossCurvature * shiftSlope) / determinant;
    return { score, shift, stretch, gain: (shift * shiftSlope + stretch * stretchSlope) / 2 };
  };

  let location = sumBy(weights, (weight, index) => weight * positions[index]);
  const variance = sumBy(weights, (weight, index) => weight * (positions[index] - location) ** 2);
  // The second term keeps every initial z below 4, where no density underflows.
  let scale = Math.max(0.7 * Math.sqrt(variance), (positions[positions.length - 1] - location) / 4, 1e-150);
  let step = computeStep(location, scale);
  for (let iteration = 0, length = 1; iteration < MAX_ITERATIONS; iteration++) {
    const nextScale = scale / (1 + length * step.stretch);
    const nextLocation = location - length * step.shift * nextScale;
    const next = computeStep(nextLocation, nextScale);
    const hasConverged = step.gain < GAIN_TOLERANCE;
    if (next.score > step.score - GAIN_TOLERANCE)
      [location, scale, step, length] = [nextLocation, nextScale, next, 1];
    else length /= 2;
    if (hasConverged) break;
  }
  return { location, scale, meanLogDensity: step.score };
}
