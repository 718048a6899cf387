// Rows that are labeled as totals need less exact arithmetic than unlabeled ones.
import type { SummaryRowCandidate } from "../types.ts";
import { Aggregate } from "./aggregate.ts";
import { isMeanLabel } from "./labels.ts";

/** Published parts are rounded or suppressed, so they miss their sum, and more so their mean, by a small fraction. */
const SUM_TOLERANCE = 0.002;
const MEAN_TOLERANCE = 0.01;
/** How far from the end of a table a block of statistics can start. */
const MAX_STATISTIC_ROWS = 20;

/**
 * The candidates that, in some column, hold the sum or mean of all rows before `dataEnd`, or of the section above or
 * below them. Those in `knownRows` count as confirmed.
 */
export function confirmLabeledTotals(
  candidates: SummaryRowCandidate[],
  columns: Float64Array[],
  dataEnd: number,
  knownRows: { has(row: number): boolean },
): Set<SummaryRowCandidate> {
  const confirmed = new Set(candidates.filter(({ row }) => knownRows.has(row)));
  const boundaries = [-1, ...candidates.map(({ row }) => row), dataEnd];
  for (const values of confirmed.size < candidates.length ? columns : []) {
    const whole = new Aggregate();
    const sections = boundaries.slice(1).map((boundary, index) => {
      const [start, end] = [boundaries[index] + 1, Math.min(boundary, dataEnd)];
      whole.addAll(values, start, end);
      return new Aggregate().addAll(values, start, end);
    });
    for (const [index, candidate] of candidates.entries()) {
      const isMean = isMeanLabel(candidate.label);
      const isMatch = ({ sum, mean, termCount }: Aggregate): boolean => {
        const [expected, tolerance] = isMean ? [mean, MEAN_TOLERANCE] : [sum, SUM_TOLERANCE];
        return termCount > 1 && Math.abs(values[candidate.row] - expected) <= tolerance * Math.abs(expected);
      };
      if ([whole, sections[index], sections[index + 1]].some(isMatch)) confirmed.add(candidate);
    }
  }
  // Rows with the same label share the majority's outcome: a few lack parts, and a few match by chance.
  const votes = new Map<string, number>();
  for (const candidate of candidates)
    votes.set(candidate.label, (votes.get(candidate.label) ?? 0) + (confirmed.has(candidate) ? 1 : -1));
  return new Set(candidates.filter(({ label, row }) => (votes.get(label) ?? 0) >= 0 || knownRows.has(row)));
}

/** The first of the candidate rows that end the table. Max is also a name, so that row must hold an extreme. */
export function findDataEnd(
  candidates: SummaryRowCandidate[],
  columns: Float64Array[],
  rowCount: number,
): number {
  let first = candidates.length;
  while (first > 0 && candidates[first - 1].row === rowCount - (candidates.length - first) - 1) first--;
  const isName = ({ label, row }: SummaryRowCandidate): boolean =>
    /^m(in|ax)$/i.test(label) &&
    (row < rowCount - MAX_STATISTIC_ROWS || !columns.some((values) => isExtremeOfRowsAbove(values, row)));
  return candidates.slice(first).find((candidate) => !isName(candidate))?.row ?? rowCount;
}

function isExtremeOfRowsAbove(values: Float64Array, row: number): boolean {
  const { min, max } = new Aggregate().addAll(values, 0, row);
  return values[row] === min || values[row] === max;
}
