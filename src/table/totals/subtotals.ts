import { Aggregate } from "./aggregate.ts";
import { UNEXPLAINED_ROW_PENALTY } from "./grand-total.ts";
import type { ColumnMatcher, SummaryMatch } from "./match.ts";

/** Rows between two sections, such as totals of a higher level. */
const MAX_SKIPPED_ROWS = 3;
const MAX_SECTION_ROWS = 10_000;
/** A partition whose chance exceeds this is abandoned. It is also the penalty for one that stops before the end. */
const MAX_CHANCE = 1000;
/** Penalties by term count. One term is a repeated value, and two-term sums such as 1, 2, 3 are common in real data. */
const SECTION_PENALTIES = [0, 2, 10];
const DEFAULT_SECTION_PENALTY = 2;
const RECURRING_VALUE_PENALTY = 2;
const RECURRENCE_WINDOW = 200;

/** A partition of the first rows into sections that each end with their sum, as a linked list. */
interface Partition {
  logChance: number;
  skippedCount: number;
  lastSubtotal?: { row: number; previous: Partition["lastSubtotal"] };
}

/**
 * The most convincing partition of a column into sections with subtotals, by dynamic programming over section starts.
 * `step` is 1 for subtotals below their sections, and -1 for subtotals above. Ordinary data ends it within a few rows.
 */
export function matchSubtotals(matcher: ColumnMatcher, step: 1 | -1): SummaryMatch[] {
  const { values } = matcher;
  const getRow = (position: number): number => (step > 0 ? position : values.length - 1 - position);
  // Without negative values, a running sum that has passed the maximum cannot match again.
  const { min, max } = matcher.aggregate;
  const maxSum = min >= 0 ? max + matcher.getSumTolerance(matcher.aggregate) : Number.POSITIVE_INFINITY;
  const partitions = new Map<number, Partition>([[0, { logChance: 0, skippedCount: 0 }]]);
  const offerPartition = (end: number, partition: Partition): void => {
    if (partition.logChance < (partitions.get(end)?.logChance ?? Math.log(MAX_CHANCE)))
      partitions.set(end, partition);
  };
  let best: Partition = { logChance: 0, skippedCount: 0 };
  let remainingSteps = 10 * (values.length + MAX_SECTION_ROWS);
  for (let start = 0; partitions.size > 0 && remainingSteps > 0; start++) {
    const partition = partitions.get(start);
    if (!partition) continue;
    partitions.delete(start);
    const logChance = partition.logChance + (start < values.length ? Math.log(MAX_CHANCE) : 0);
    if (logChance < best.logChance) best = { ...partition, logChance };
    if (start === values.length) break;
    if (!Number.isFinite(values[getRow(start)])) {
      offerPartition(start + 1, partition);
      continue;
    }
    if (partition.skippedCount < MAX_SKIPPED_ROWS) {
      offerPartition(start + 1, {
        logChance: partition.logChance + Math.log(UNEXPLAINED_ROW_PENALTY),
        skippedCount: partition.skippedCount + 1,
        lastSubtotal: partition.lastSubtotal,
      });
    }
    const terms = new Aggregate();
    for (let position = start; position < Math.min(start + MAX_SECTION_ROWS, values.length); position++) {
      const row = getRow(position);
      let chance = matchSection(matcher, values[row], terms);
      if (chance !== undefined && chance < 1) {
        // Periodic, gridded and mirrored data add up by construction, to values that recur.
        if (isInFibonacciSeries(values, row, step) || recursNearby(values, row))
          chance = RECURRING_VALUE_PENALTY;
      }
      if (chance !== undefined) {
        const lastSubtotal = { row, previous: partition.lastSubtotal };
        offerPartition(position + 1, {
          logChance: partition.logChance + Math.log(chance),
          skippedCount: 0,
          lastSubtotal,
        });
      }
      terms.add(values[row]);
      if (terms.sum > maxSum) break;
      remainingSteps--;
    }
  }
  const rows: number[] = [];
  for (let subtotal = best.lastSubtotal; subtotal; subtotal = subtotal.previous) rows.push(subtotal.row);
  // A single coincidence, padded with repeated values, is not a pattern.
  if (rows.filter((row) => !recursNearby(values, row)).length < 2) return [];
  return [{ kind: "subtotals", rows, chance: Math.exp(best.logChance), exactTermCount: 0, outerRows: [] }];
}

/** Whether a row next to `row` is also the sum of the two before it. */
function isInFibonacciSeries(values: Float64Array, row: number, step: number): boolean {
  return [row - step, row + step].some(
    (other) =>
      Math.abs(values[other - step] + values[other - 2 * step] - values[other]) <=
      1e-9 * Math.abs(values[other]),
  );
}

/** Whether another row within RECURRENCE_WINDOW has the same magnitude. */
function recursNearby(values: Float64Array, row: number): boolean {
  const end = Math.min(row + RECURRENCE_WINDOW, values.length);
  for (let other = Math.max(row - RECURRENCE_WINDOW, 0); other < end; other++)
    if (other !== row && Math.abs(values[other]) === Math.abs(values[row])) return true;
  return false;
}

function matchSection(matcher: ColumnMatcher, value: number, terms: Aggregate): number | undefined {
  const { termCount, sum } = terms;
  const difference = Math.abs(value - sum);
  if (termCount === 1) return difference === 0 ? SECTION_PENALTIES[1] : undefined;
  if (termCount === 0 || !(difference <= matcher.getSumTolerance(terms))) return undefined;
  // Terms of both signs cancel, so their running sum passes through the range of the values again and again.
  const excess = Math.abs(value) - terms.maxMagnitude;
  const scale = excess > 0 ? excess : terms.absoluteSum / termCount ** 2;
  return (
    ((SECTION_PENALTIES[termCount] ?? DEFAULT_SECTION_PENALTY) *
      (2 * difference + matcher.getGridStep(value))) /
    scale
  );
}
