import { mapCuts } from "../../../math/arrays.ts";
import type { PrefixSums } from "./prefix-sums.ts";

/** The first and last point at which a boundary may lie. There are k + 1: the two ends, and the cuts. */
export type BoundaryWindow = [first: number, last: number];

/** The maximum gain of j clusters that end at `point` in window j; -Infinity if that is infeasible. */
export type GainTable = (j: number, point: number) => number;

/** The gains at the points of one window are at `offset + point` in the table. */
type LayerOffset = number;

/** Relative tolerance within which gains tie. */
const TIE_TOLERANCE = 16 * Number.EPSILON;

/** The windows that let each cut lie at any point from 0 to `last`. */
export function createFullWindows(last: number, k: number): BoundaryWindow[] {
  return [[0, 0], ...mapCuts(k, (): BoundaryWindow => [0, last]), [last, last]];
}

/** The dynamic program: one layer for each cluster. */
export function computeGainTable(prefixSums: PrefixSums, windows: BoundaryWindow[]): GainTable {
  let cellCount = 0;
  const offsets = windows.map(([first, last]): LayerOffset => {
    cellCount += last - first + 1;
    return cellCount - last - 1;
  });
  const gains = new Float64Array(cellCount);
  for (let j = 1; j < windows.length; j++) {
    const [firstEnd, lastEnd] = windows[j];
    const [firstStart, lastStart] = windows[j - 1];
    fillLayer(prefixSums, gains, offsets[j - 1], offsets[j], firstEnd, lastEnd, firstStart, lastStart);
  }
  return (j, point) => gains[offsets[j] + point];
}

/** The boundaries of the optimal partition. Ties go to the partition whose upper cuts are lowest. */
export function backtrackBoundaries(
  prefixSums: PrefixSums,
  windows: BoundaryWindow[],
  gains: GainTable,
): number[] {
  const { weights, sums, firstStarts, lastStarts } = prefixSums;
  const k = windows.length - 1;
  const tolerance = TIE_TOLERANCE * gains(k, windows[k][0]);
  const boundaries = [windows[k][0]];
  for (let j = k; j > 0; j--) {
    const end = boundaries[k - j];
    const minGain = gains(j, end) - tolerance;
    const last = Math.min(windows[j - 1][1], lastStarts[end]);
    let start = Math.max(windows[j - 1][0], firstStarts[end]);
    while (
      start < last &&
      gains(j - 1, start) + computeGain(weights[end] - weights[start], sums[end] - sums[start]) < minGain
    )
      start++;
    boundaries.push(start);
  }
  return boundaries.reverse();
}

/** Divide and conquer: the optimal start is monotonic in the end, so the middle end bounds the others. */
function fillLayer(
  prefixSums: PrefixSums,
  gains: Float64Array,
  previous: LayerOffset,
  layer: LayerOffset,
  firstEnd: number,
  lastEnd: number,
  firstStart: number,
  lastStart: number,
): void {
  const { weights, sums, firstStarts, lastStarts } = prefixSums;

  while (firstEnd <= lastEnd) {
    const end = (firstEnd + lastEnd) >> 1;
    const from = Math.max(firstStart, firstStarts[end]);
    const to = Math.min(lastStart, lastStarts[end]);
    const weight = weights[end];
    const sum = sums[end];
    let best = Number.NEGATIVE_INFINITY;
    let bestStart = -1;
    for (let start = from; start <= to; start++) {
      const gain = gains[previous + start] + computeGain(weight - weights[start], sum - sums[start]);
      if (gain > best) {
        best = gain;
        bestStart = start;
      }
    }
    gains[layer + end] = best;
    // If this end is infeasible, its candidate starts are infeasible for every other end too.
    const lastForEarlier = bestStart < 0 ? Math.min(from, lastStart) : bestStart;
    if (firstEnd < end)
      fillLayer(prefixSums, gains, previous, layer, firstEnd, end - 1, firstStart, lastForEarlier);
    firstEnd = end + 1;
    firstStart = bestStart < 0 ? Math.max(to, firstStart) : bestStart;
  }
}

/** The gain of a cluster with this weight and this sum. */
export function computeGain(weight: number, sum: number): number {
  return weight > 0 ? sum * (sum / weight) : 0;
}
