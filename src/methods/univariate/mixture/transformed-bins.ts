// Bins in the coordinates of a mixture: x or log x, shifted and scaled to retain precision.

import { sumBy } from "../../../math/arrays.ts";
import { clamp, computeFiniteWidth, computeUnitScale } from "../../../math/floats.ts";
import {
  hasDistinctValues,
  type IntervalStatistics,
  mergeIntervals,
} from "../../../math/interval-statistics.ts";
import { mergeBinsBetween } from "../../../passes/histogram.ts";
import { type Boundaries, coarsenCells, type TransformedBin } from "./cells.ts";
import { estimateResolution, type Resolution } from "./resolution.ts";

/** The statistics of a cell that EM uses. */
export type CellMoments = Pick<TransformedBin, "mean" | "sd" | "weight">;

export interface TransformedBins extends CoordinateTransform {
  /** One for each bin. */
  cells: TransformedBin[];
  /**
   * Two points per bin that match its weight, mean and variance. Sums over them approximate sums over the
   * values.
   */
  quadraturePoints: CellMoments[];
  /** The merged cells on which EM trials run, and their edges as indices into `cells`. */
  coarse: TransformedBin[];
  coarseEdges: Boundaries;
  /** `Resolution.gap` in transformed coordinates. */
  gap: number;
  /** The minimum sd of a component at `position`. */
  getMinSd(position: number): number;
  /** Added to a mean log density in transformed coordinates, it gives the one in data units. */
  logJacobian: number;
}

interface CoordinateTransform {
  log: boolean;
  /** The position of `value + offset`, without rounding that sum. */
  toPosition(value: number, offset?: number): number;
  toValue(position: number): number;
  /** Converts a position to x or log x. `unit` is the factor that converts a distance. */
  toLocation(position: number): number;
  unit: number;
  /** `Resolution.step` in transformed coordinates at `position`. */
  getStep(position: number): number;
}

/**
 * With an sd of half a step, a normal density sums to 1.01 over the steps, so ties do not inflate the
 * likelihood.
 */
const MIN_SD_IN_STEPS = 0.5;
/** Lower bounds on lengths and weights, so that no density overflows or underflows. */
const MIN_LENGTH = 1e-200;
const MIN_WEIGHT_FRACTION = 1e-100;

/** Requires at least 2 bins, with positive values if `log`. */
export function transformBins(
  bins: IntervalStatistics[],
  log: boolean,
  coarseCount: number,
): TransformedBins {
  const transform = (log ? createLogTransform : createLinearTransform)(
    bins[0].min,
    bins[bins.length - 1].max,
    estimateResolution(bins),
  );
  const total = sumBy(bins, (bin) => bin.weight);
  const quadraturePoints: CellMoments[] = [];
  const cells = bins.map((bin) =>
    transformBin(bin, Math.max(bin.weight / total, MIN_WEIGHT_FRACTION), transform, quadraturePoints),
  );
  const coarseEdges = coarsenCells(cells, coarseCount);
  const coarse = mergeBinsBetween(cells, coarseEdges);
  const whole = mergeIntervals(coarse);
  const gap = Math.max(estimateResolution(cells).gap, MIN_LENGTH);
  // The floor does not exceed the column's sd, unless very unequal weights have rounded that to 0.
  const maxSdFloor = Math.max(whole.sd, 1e-8 * gap);
  return {
    ...transform,
    cells,
    quadraturePoints,
    coarse,
    coarseEdges,
    gap,
    getMinSd: (position) =>
      Math.min(MIN_SD_IN_STEPS * Math.max(gap, transform.getStep(position)), maxSdFloor),
    logJacobian: log ? -transform.toLocation(whole.mean) : -Math.log(transform.unit),
  };
}

function createLinearTransform(min: number, max: number, { gap, step }: Resolution): CoordinateTransform {
  const origin = clamp(0, min, max);
  // The geometric mean of the smallest and the largest distance keeps both representable.
  const width = computeFiniteWidth(min, max);
  const scale = computeUnitScale(Math.max(Math.sqrt(gap) * Math.sqrt(width), MIN_LENGTH * width));
  const toValue = (position: number): number => origin + position / scale;
  return {
    log: false,
    toPosition: (value, offset = 0) => (value - origin) * scale + offset * scale,
    toValue,
    toLocation: toValue,
    unit: 1 / scale,
    getStep: () => step * scale,
  };
}

function createLogTransform(min: number, _max: number, { step }: Resolution): CoordinateTransform {
  const origin = Math.log(min);
  const toValue = (position: number): number =>
    position < 1 ? min + min * Math.expm1(position) : Math.exp(origin + position);
  return {
    log: true,
    toPosition: (value, offset = 0) =>
      value < 2 * min ? Math.log1p((value - min + offset) / min) : Math.log(value + offset) - origin,
    toValue,
    toLocation: (position) => origin + position,
    unit: 1,
    getStep: (position) => (step > 0 ? Math.min(step / toValue(position), 1) : 0),
  };
}

/** Converts `bin` to a cell and appends its quadrature points, which are exact for 1 or 2 distinct values. */
function transformBin(
  bin: IntervalStatistics,
  weight: number,
  transform: CoordinateTransform,
  quadraturePoints: CellMoments[],
): TransformedBin {
  const { count, shiftScale } = bin;
  const min = transform.toPosition(bin.min);
  if (!hasDistinctValues(bin)) {
    quadraturePoints.push({ mean: min, sd: 0, weight });
    return { count, weight, min, max: min, mean: min, sd: 0, relativeMean: 0, shiftScale };
  }
  const width = computeFiniteWidth(bin.min, bin.max);
  const relativeMean = clamp(bin.relativeMean, 1e-12, 1 - 1e-12);
  const relativeSpread = Math.min((bin.sd || 0) / width / Math.sqrt(relativeMean * (1 - relativeMean)), 1);
  const low = transform.toPosition(bin.min, width * relativeMean * (1 - relativeSpread));
  const high = transform.toPosition(bin.min, width * (relativeMean + (1 - relativeMean) * relativeSpread));
  quadraturePoints.push(
    { mean: low, sd: 0, weight: weight * (1 - relativeMean) },
    { mean: high, sd: 0, weight: weight * relativeMean },
  );
  const max = transform.toPosition(bin.max);
  const mean = low + (high - low) * relativeMean;
  const sd = (high - low) * Math.sqrt(relativeMean * (1 - relativeMean));
  return {
    count,
    weight,
    min,
    max,
    mean,
    sd,
    relativeMean: max > min ? (mean - min) / (max - min) : 0,
    shiftScale,
  };
}
