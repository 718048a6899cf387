// EM for a normal mixture on cells. The values in a cell have the same responsibilities, and their variance
// is retained.
import { getEmKernels } from "../../../kernels/em/kernels.ts";
import {
  BLOCK_BYTES,
  COMPONENT_BYTES,
  PAIR_BYTES,
  SQUARE_SUM,
  WEIGHT_SUM,
  Z_SUM,
} from "../../../kernels/em/layout.ts";
import { sumBy } from "../../../math/arrays.ts";
import { clamp } from "../../../math/floats.ts";
import type { TransformedBin } from "./cells.ts";
import type { CellMoments, TransformedBins } from "./transformed-bins.ts";

/** A normal component and its mixing weight. */
export type NormalComponent = CellMoments;

/** The constraints on the component sds. */
export interface ComponentConstraints {
  isTied: boolean;
  getMinSd(position: number): number;
}

/** Components, with the mean log density that they give the cells, or a close lower bound. */
export interface ScoredComponents {
  components: NormalComponent[];
  score: number;
}

const LOG_ROOT_TWO_PI = Math.log(2 * Math.PI) / 2;
const MIN_WEIGHT = 1e-250;
const STEP_GROWTH_FACTOR = 4;

/** One component per class. The sd has a floor, because very unequal weights can round it to 0. */
export function createComponents(
  classes: TransformedBin[],
  { getMinSd }: TransformedBins,
): NormalComponent[] {
  return classes.map(({ mean, sd, weight, min, max }) => ({
    mean,
    sd: Math.max(sd, getMinSd(mean), 1e-8 * (max - min)),
    weight,
  }));
}

/** The cells in the kernel's memory layout. */
export function packCells(cells: CellMoments[]): Float64Array {
  const packed = new Float64Array(Math.ceil(cells.length / 2) * (PAIR_BYTES >> 3));
  cells.forEach(({ mean, sd, weight }, index) => {
    const base = (index >> 1) * (PAIR_BYTES >> 3) + (index & 1);
    packed[base] = mean;
    packed[base + 2] = sd;
    packed[base + 4] = weight;
  });
  return packed;
}

/** The mean log density of the packed cells. */
export function computeMeanLogDensity(packed: Float64Array, components: NormalComponent[]): number {
  return loadCells(packed, components.length)(components);
}

/**
 * Runs EM until a cycle gains less than `tolerance`. A cycle is two EM steps and an extrapolation (SQUAREM;
 * Varadhan and Roland, 2008), which is accepted only if it increases the likelihood.
 */
export function runSquarem(
  packed: Float64Array,
  start: NormalComponent[],
  constraints: ComponentConstraints,
  tolerance: number,
  cycles: number,
): ScoredComponents {
  const runEStep = loadCells(packed, start.length);
  let components = applyConstraints(
    start.map(({ mean, sd, weight }) => ({ mean, sd, weight })),
    constraints,
  );
  let score = runEStep(components);
  let maxStepLength = STEP_GROWTH_FACTOR;
  for (let cycle = 0; cycle < cycles; cycle++) {
    const first = runMStep(components, constraints);
    const firstScore = runEStep(first);
    if (!(firstScore - score > tolerance / 100))
      return firstScore > score ? { components: first, score: firstScore } : { components, score };
    const second = runMStep(first, constraints);
    const length = clamp(computeStepLength(components, first, second), 1, maxStepLength);
    const extrapolated = applyConstraints(
      extrapolateParameters(components, first, second, length),
      constraints,
    );
    runEStep(extrapolated);
    let next = runMStep(extrapolated, constraints);
    let nextScore = runEStep(next);
    if (nextScore >= firstScore) {
      if (length === maxStepLength) maxStepLength *= STEP_GROWTH_FACTOR;
    } else {
      maxStepLength = Math.max(length / STEP_GROWTH_FACTOR, 1);
      next = second;
      nextScore = runEStep(second);
    }
    const gain = nextScore - score;
    components = next;
    score = nextScore;
    if (gain < tolerance) break;
  }
  return { components, score };
}

/** Copies the cells to kernel memory, and returns a function that runs the E step on them. */
function loadCells(packed: Float64Array, k: number): (components: NormalComponent[]) => number {
  const { kernels, heap, reserve } = getEmKernels();
  const start = k * COMPONENT_BYTES;
  reserve(start + packed.byteLength + (k + 3) * BLOCK_BYTES);
  const { f64 } = heap;
  f64.set(packed, start >> 3);
  return (components) => {
    f64.fill(0, 0, start >> 3);
    for (let j = 0; j < k; j++) {
      const { mean, sd, weight } = components[j];
      const index = (j * COMPONENT_BYTES) >> 3;
      f64[index] = mean;
      f64[index + 1] = 1 / sd;
      f64[index + 2] = Math.log(weight / sd);
    }
    return kernels.runEStep(k, start, start + packed.byteLength) - LOG_ROOT_TWO_PI;
  };
}

/** The M step, from the sums that the last E step left, which are in units of each component's sd. */
function runMStep(components: NormalComponent[], constraints: ComponentConstraints): NormalComponent[] {
  const { f64 } = getEmKernels().heap;
  const moved = components.map(({ mean, sd }, j) => {
    const index = (j * COMPONENT_BYTES) >> 3;
    const weight = Math.max(f64[index + (WEIGHT_SUM >> 3)] + f64[index + (WEIGHT_SUM >> 3) + 1], MIN_WEIGHT);
    const shift = (f64[index + (Z_SUM >> 3)] + f64[index + (Z_SUM >> 3) + 1]) / weight;
    const square = (f64[index + (SQUARE_SUM >> 3)] + f64[index + (SQUARE_SUM >> 3) + 1]) / weight;
    // After a large shift, the difference is dominated by rounding error.
    const variance = Math.max(square - shift * shift, 1e-12 * square);
    return { mean: mean + sd * shift, sd: sd * Math.sqrt(variance), weight };
  });
  return applyConstraints(moved, constraints);
}

/** Pools and floors the sds, and scales the weights to sum to 1, in place. */
function applyConstraints(
  components: NormalComponent[],
  { isTied, getMinSd }: ComponentConstraints,
): NormalComponent[] {
  let total = 0;
  let maxSd = Number.MIN_VALUE;
  for (const { weight, sd } of components) {
    total += weight;
    maxSd = Math.max(maxSd, sd);
  }
  let tiedSd = 0;
  if (isTied) {
    tiedSd = maxSd * Math.sqrt(sumBy(components, ({ weight, sd }) => weight * (sd / maxSd) ** 2) / total);
    for (const { mean } of components) tiedSd = Math.max(tiedSd, getMinSd(mean));
  }
  for (const component of components) {
    component.weight /= total;
    component.sd = isTied ? tiedSd : Math.max(component.sd, getMinSd(component.mean));
  }
  return components;
}

/** The SQUAREM step length: the norm of the first difference over that of the second, both dimensionless. */
function computeStepLength(
  start: NormalComponent[],
  first: NormalComponent[],
  second: NormalComponent[],
): number {
  let steps = 0;
  let changes = 0;
  const accumulate = (from: number, via: number, to: number, unit: number): void => {
    steps += ((via - from) / unit) ** 2;
    changes += ((to - via - (via - from)) / unit) ** 2;
  };
  start.forEach(({ mean, sd, weight }, j) => {
    const root = Math.sqrt(weight);
    accumulate(mean, first[j].mean, second[j].mean, sd / root);
    accumulate(sd, first[j].sd, second[j].sd, sd / root);
    accumulate(weight, first[j].weight, second[j].weight, root);
  });
  // Rounding to a power of √2 makes the iterates insensitive to rounding error.
  return Math.SQRT2 ** Math.round(Math.log2(steps / changes)) || 1;
}

function extrapolateParameters(
  start: NormalComponent[],
  first: NormalComponent[],
  second: NormalComponent[],
  length: number,
): NormalComponent[] {
  const extrapolate = (from: number, via: number, to: number): number =>
    from + 2 * length * (via - from) + length * length * (to - via - (via - from));
  return start.map(({ mean, sd, weight }, j) => ({
    mean: extrapolate(mean, first[j].mean, second[j].mean),
    sd: Math.max(extrapolate(sd, first[j].sd, second[j].sd), second[j].sd / STEP_GROWTH_FACTOR),
    weight: Math.max(
      extrapolate(weight, first[j].weight, second[j].weight),
      second[j].weight / STEP_GROWTH_FACTOR,
    ),
  }));
}
