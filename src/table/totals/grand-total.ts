import { Aggregate } from "./aggregate.ts";
import type { ColumnMatcher, SummaryMatch } from "./match.ts";

/** How many summary rows may start or end a table. */
const MAX_EDGE_ROWS = 6;
/** The factor by which each row that a match leaves unexplained weakens it. */
export const UNEXPLAINED_ROW_PENALTY = 10;
/** Too weak for an error in one column; ambiguous in two, and conclusive in three. */
const MIN_CENTRAL_ROW_CHANCE = 0.05;

/** The rows of one column that could be the sum or mean of all other rows, at either edge or in between. */
export function matchGrandTotals(matcher: ColumnMatcher): SummaryMatch[] {
  const { values } = matcher;
  const { count, mean, min, max } = matcher.aggregate;
  if (count < 3) return [];
  const edges = [findEdgeRows(values, 0, 1), findEdgeRows(values, values.length - 1, -1)];
  const dominantRow = values.indexOf(max >= -min ? max : min);
  const centralRow = findNearestRow(values, mean);

  // The rows that no match can consist of are aggregated once.
  const testedRows = [...new Set([...edges.flat(), dominantRow, centralRow])].sort((a, b) => a - b);
  const untested = new Aggregate();
  for (const [index, end] of [...testedRows, values.length].entries())
    untested.addAll(values, (testedRows[index - 1] ?? -1) + 1, end);
  const aggregateExcept = (rows: number[]): Aggregate =>
    untested.clone().addAll(testedRows.filter((row) => !rows.includes(row)).map((row) => values[row]));

  const blocks = edges.flatMap((rows) => rows.map((_, index) => rows.slice(0, index + 1).reverse()));
  const matches = [...blocks, [dominantRow]].map((block) =>
    matchBlock(matcher, block, aggregateExcept(block)),
  );
  const centralMatch = matchBlock(matcher, [centralRow], aggregateExcept([centralRow]));
  // Some row is always nearest to the mean.
  if (centralMatch)
    matches.push({ ...centralMatch, chance: Math.max(count * centralMatch.chance, MIN_CENTRAL_ROW_CHANCE) });
  return matches.filter((match) => match !== undefined);
}

/** Tests whether `block`, from its innermost row outward, summarizes `terms`, which are all other rows. */
function matchBlock(matcher: ColumnMatcher, block: number[], terms: Aggregate): SummaryMatch | undefined {
  const match: SummaryMatch = { kind: "mean", rows: [], chance: 1, exactTermCount: 0, outerRows: [] };
  for (const row of block) {
    const value = matcher.values[row];
    const sumChance = match.kind === "sum" ? undefined : matcher.matchSum(value, terms);
    const chance = sumChance ?? matcher.matchMean(value, terms);
    if (row === block[0] && !Number.isFinite(chance)) return undefined;
    (chance === undefined ? match.outerRows : match.rows).push(row);
    match.chance *= chance === undefined ? UNEXPLAINED_ROW_PENALTY : Math.min(chance, 1);
    if (sumChance === undefined) continue;
    match.kind = "sum";
    if (block.length === 1 && sumChance < 1 && matcher.isExactSum(value, terms))
      match.exactTermCount = terms.termCount;
  }
  const maxOuterRows = match.kind === "sum" ? (terms.termCount - 1) / 2 : 0;
  return match.outerRows.length <= maxOuterRows ? match : undefined;
}

function findEdgeRows(values: Float64Array, start: number, step: number): number[] {
  const rows: number[] = [];
  for (let row = start; row >= 0 && row < values.length && rows.length < MAX_EDGE_ROWS; row += step)
    if (Number.isFinite(values[row])) rows.push(row);
  return rows;
}

function findNearestRow(values: Float64Array, target: number): number {
  let nearestRow = 0;
  let minDistance = Number.POSITIVE_INFINITY;
  for (let row = 0; row < values.length; row++) {
    const distance = Math.abs(values[row] - target);
    if (distance >= minDistance || Number.isNaN(distance)) continue;
    minDistance = distance;
    nearestRow = row;
  }
  return nearestRow;
}
