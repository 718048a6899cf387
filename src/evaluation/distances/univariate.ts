// On one column, the mean distance from x to a group is a convex function of x, given by prefix sums of the sorted group.
import { findFirstIndex } from "../../math/arrays.ts";
import type { MeanDistances } from "./multivariate.ts";

/** A group's values in ascending order, and the prefix sums of their offsets from `origin`. */
interface SortedGroup {
  values: Float64Array;
  origin: number;
  sums: Float64Array;
}

/** A group, and its number of values below each end of an interval. */
interface Candidate {
  group: SortedGroup;
  start: number;
  end: number;
}

/** The range is bisected into intervals of about this many rows, up to a maximum count. */
const ROWS_PER_INTERVAL = 256;
const MAX_INTERVALS = 4096;

/** The mean distances of each group's sorted rows. Sorts the groups in place. */
export function computeUnivariateDistances(columns: Float64Array[]): MeanDistances[] {
  const groups = columns.map(sortGroup);
  const edges = chooseEdges(groups);
  const candidateLists: Candidate[][] = [];
  const allCandidates = groups.map((group) => ({ group, start: 0, end: group.values.length }));
  bisectIntervals(edges, 0, edges.length - 1, allCandidates, candidateLists);

  return groups.map((group) => {
    const { values } = group;
    const own = new Float64Array(values.length);
    const nearest = new Float64Array(values.length);
    let interval = 0;
    for (let row = 0; row < values.length; row++) {
      const value = values[row];
      own[row] = sumDistances(group, value, row) / (values.length - 1);
      if (row > 0 && value === values[row - 1]) {
        nearest[row] = nearest[row - 1];
        continue;
      }
      while (value > edges[interval + 1]) interval++;
      let min = Number.POSITIVE_INFINITY;
      for (const candidate of candidateLists[interval]) {
        const other = candidate.group;
        if (other !== group)
          min = Math.min(min, sumDistances(other, value, countBelow(candidate, value)) / other.values.length);
      }
      nearest[row] = min;
    }
    return { own, nearest };
  });
}

function sortGroup(values: Float64Array): SortedGroup {
  values.sort();
  const origin = values[values.length >> 1];
  const sums = new Float64Array(values.length + 1);
  for (let row = 0; row < values.length; row++) sums[row + 1] = sums[row] + (values[row] - origin);
  return { values, origin, sums };
}

/** Ascending approximate quantiles of all rows, from their minimum to their maximum. */
function chooseEdges(groups: SortedGroup[]): Float64Array {
  let [rowCount, min, max] = [0, Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const { values } of groups) {
    rowCount += values.length;
    min = Math.min(min, values[0]);
    max = Math.max(max, values[values.length - 1]);
  }
  const stride = Math.max(ROWS_PER_INTERVAL, Math.ceil(rowCount / MAX_INTERVALS));
  const edges = [min, max];
  let row = 0;
  for (const { values } of groups) {
    for (; row < values.length; row += stride) edges.push(values[row]);
    // The extra 1 varies the phase, so that groups of equal size are not all sampled at the same quantiles.
    row = (row - values.length + 1) % stride;
  }
  return Float64Array.from(edges).sort();
}

/** Sets `lists[i]`, for i in [first, last), to the groups that can be one of the 2 nearest in interval i. */
function bisectIntervals(
  edges: Float64Array,
  first: number,
  last: number,
  candidates: Candidate[],
  lists: Candidate[][],
): void {
  const remaining = pruneCandidates(candidates, edges[first], edges[last]);
  if (last - first === 1) {
    lists[first] = remaining;
    return;
  }
  const middle = (first + last) >> 1;
  const splits = remaining.map((candidate) => countBelow(candidate, edges[middle]));
  const lower = remaining.map(({ group, start }, index) => ({ group, start, end: splits[index] }));
  const upper = remaining.map(({ group, end }, index) => ({ group, start: splits[index], end }));
  bisectIntervals(edges, first, middle, lower, lists);
  bisectIntervals(edges, middle, last, upper, lists);
}

/**
 * Removes the groups that are no nearer than 2 others throughout [low, high]. A convex function is below its chord, by
 * at most a quarter of the interval's width times the change in its slope.
 */
function pruneCandidates(candidates: Candidate[], low: number, high: number): Candidate[] {
  if (candidates.length <= 2) return candidates;
  const atLow = candidates.map(({ group, start }) => sumDistances(group, low, start) / group.values.length);
  const atHigh = candidates.map(({ group, end }) => sumDistances(group, high, end) / group.values.length);
  const isNearer = (a: number, b: number): boolean => atLow[a] + atHigh[a] < atLow[b] + atHigh[b];
  let [best, second] = isNearer(1, 0) ? [1, 0] : [0, 1];
  for (let index = 2; index < candidates.length; index++) {
    if (isNearer(index, second)) [best, second] = isNearer(index, best) ? [index, best] : [best, index];
  }
  const lowBound = Math.max(atLow[best], atLow[second]);
  const highBound = Math.max(atHigh[best], atHigh[second]);
  return candidates.filter(({ group, start, end }, index) => {
    const maxDeviation = ((high - low) * (end - start)) / group.values.length / 2;
    return (
      index === best ||
      index === second ||
      atLow[index] - maxDeviation < lowBound ||
      atHigh[index] - maxDeviation < highBound
    );
  });
}

/** The number of the group's values below `value`, which must lie in the candidate's interval. */
function countBelow({ group: { values }, start, end }: Candidate, value: number): number {
  return start === end
    ? start
    : start + findFirstIndex(end - start, (index) => values[start + index] >= value);
}

/** The sum of the distances from `value` to the group. `count` of its values are <= `value`, and the others >= it. */
function sumDistances({ values, origin, sums }: SortedGroup, value: number, count: number): number {
  return (value - origin) * (2 * count - values.length) + sums[values.length] - 2 * sums[count];
}
