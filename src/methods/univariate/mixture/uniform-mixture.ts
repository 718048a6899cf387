// A mixture of disjoint uniform components, each spanning the range of its values.
import { computePrefixSums, mapCuts, sumBy } from "../../../math/arrays.ts";
import { type Boundaries, TIE_FACTOR, type TransformedBin } from "./cells.ts";
import type { TransformedBins } from "./transformed-bins.ts";

/** The contribution to the mean log density of a component on cells [start, end). */
type ComponentScore = (start: number, end: number) => number;

/** Scores within this tolerance tie, and the lower boundary is kept. */
const TIE_TOLERANCE = 1e-11;
const MAX_ITERATIONS = 8;
/**
 * Additional BIC parameters per boundary, since a boundary can always be placed in a random gap. The larger
 * penalty applies if the gap lacks fewer than `MIN_GAP_ROWS` rows, where the components may approximate one
 * mode by steps.
 */
const GAP_PENALTY = 1.5;
const STEP_PENALTY = 4;
const MIN_GAP_ROWS = 3.3;

/** Returns the boundaries of the best k components. */
export type UniformMixtureSolver = (k: number) => Boundaries;

/** Restricts boundaries to `edges`. The dynamic program's layers are computed on demand and cached. */
export function createUniformMixtureSolver(
  cells: TransformedBin[],
  transformed: TransformedBins,
  edges: Boundaries,
): UniformMixtureSolver {
  const size = edges.length;
  const score = createComponentScore(cells, transformed);
  const scores = new Float64Array((size * size) >> 1);
  const getRowOffset = (end: number): number => (end * (end - 1)) >> 1;
  for (let end = 1; end < size; end++) {
    for (let start = 0; start < end; start++)
      scores[getRowOffset(end) + start] = score(edges[start], edges[end]);
  }
  let best = new Float64Array(size).fill(Number.NEGATIVE_INFINITY, 1);
  const starts: Int32Array[] = [];

  const addLayer = (): void => {
    const previous = best;
    const first = starts.length;
    const layer = new Int32Array(size).fill(first);
    best = new Float64Array(size);
    for (let end = 0; end < size; end++) {
      const row = getRowOffset(end);
      let bestScore = Number.NEGATIVE_INFINITY;
      for (let start = first; start < end; start++) {
        const total = previous[start] + scores[row + start];
        if (!(total > bestScore + TIE_TOLERANCE)) continue;
        bestScore = total;
        layer[end] = start;
      }
      best[end] = bestScore;
    }
    starts.push(layer);
  };

  return (k) => {
    while (starts.length < k) addLayer();
    const boundaries = [size - 1];
    for (let j = k - 1; j >= 0; j--) boundaries.unshift(starts[j][boundaries[0]]);
    return boundaries.map((index) => edges[index]);
  };
}

/**
 * Coordinate ascent on the fine cells: moves each boundary to its optimum between its neighbors, until none
 * moves.
 */
export function refineUniformBoundaries(
  transformed: TransformedBins,
  start: Boundaries,
): { boundaries: Boundaries; score: number } {
  const score = createComponentScore(transformed.cells, transformed);
  const boundaries = [...start];
  for (let iteration = 0, hasMoved = true; hasMoved && iteration < MAX_ITERATIONS; iteration++) {
    hasMoved = false;
    for (let j = 1; j + 1 < boundaries.length; j++) {
      const scoreEdge = (edge: number): number =>
        score(boundaries[j - 1], edge) + score(edge, boundaries[j + 1]);
      let bestScore = scoreEdge(boundaries[j]);
      for (let edge = boundaries[j - 1] + 1; edge < boundaries[j + 1]; edge++) {
        const total = scoreEdge(edge);
        if (!(total > bestScore + TIE_TOLERANCE)) continue;
        bestScore = total;
        boundaries[j] = edge;
        hasMoved = true;
      }
    }
  }
  const scores = mapCuts(boundaries.length, (j) => score(boundaries[j - 1], boundaries[j]));
  return { boundaries, score: sumBy(scores, (componentScore) => componentScore) };
}

/**
 * The mean log density under one uniform. For discretized values, its ends may cover a fraction of a step.
 */
export function scoreSingleUniform(transformed: TransformedBins): number {
  const { cells, getStep } = transformed;
  const score = createComponentScore(cells, transformed);
  const last = cells.length - 1;
  const step = getStep(cells[0].mean);
  const isPartial = (end: number, next: number): boolean =>
    last > 2 &&
    cells[end].min === cells[end].max &&
    Math.abs(cells[end].mean - cells[next].mean) < 1.5 * step &&
    cells[end].weight * (cells[last].max - cells[0].min) * TIE_FACTOR < step;
  const start = isPartial(0, 1) ? 1 : 0;
  const end = isPartial(last, last - 1) ? last : last + 1;
  return (start > 0 ? score(0, 1) : 0) + score(start, end) + (end === last ? score(last, last + 1) : 0);
}

/** The parameter count of `components` in the BIC penalty. */
export function countUniformParameters(
  components: TransformedBin[],
  transformed: TransformedBins,
  sampleSize: number,
): number {
  if (components.length === 1) return 2;
  const isGap = mapCuts(
    components.length,
    (j) => estimateRowsInGap(components[j - 1], components[j], transformed, sampleSize) > MIN_GAP_ROWS,
  );
  return 3 * components.length + sumBy(isGap, (gap) => (gap ? GAP_PENALTY : STEP_PENALTY));
}

/** The expected row count in the gap between two components, at the lower of their densities. */
function estimateRowsInGap(
  lower: TransformedBin,
  upper: TransformedBin,
  { getStep, gap }: TransformedBins,
  sampleSize: number,
): number {
  const getRowDensity = ({ weight, min, max }: TransformedBin): number =>
    (sampleSize * weight) / (max - min + gap);
  return (upper.min - lower.max - getStep(lower.max)) * Math.min(getRowDensity(lower), getRowDensity(upper));
}

/** For discretized values, a component extends half a step beyond each end. */
function createComponentScore(cells: TransformedBin[], { gap, getStep }: TransformedBins): ComponentScore {
  const cumulativeWeights = computePrefixSums(cells, (cell) => cell.weight);
  const step = getStep(cells[0].mean);
  return (start, end) => {
    const weight = cumulativeWeights[end] - cumulativeWeights[start];
    const width = Math.max(cells[end - 1].max - cells[start].min + step, gap);
    return weight > 0 ? weight * Math.log(weight / width) : 0;
  };
}
