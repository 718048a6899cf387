import { sumBy } from "../../../math/arrays.ts";
import { getNextUp } from "../../../math/floats.ts";
import { createShiftScale, type ValueRange } from "../../../math/interval-statistics.ts";
import { buildScaledOffset } from "../offset.ts";
import type { Source } from "../source.ts";
import type { TableStatistics } from "../table-statistics.ts";

/** The values that a univariate pass reads: a column, projections onto an axis, or distances from a center. */
export interface ScalarQuery {
  source: Source;
  statistics: TableStatistics;
  /** A subquery with the source's fields, and the value as x. */
  rows: string;
}

/** A filter by grid cell is faster only if it excludes most rows and the list of cells is short. */
const MAX_CELL_FILTER_FRACTION = 1 / 4;
const CELLS_PER_RANGE = 32;

/** `double` is an expression of the columns of the subquery `rows`. */
export function createScalarQuery(
  source: Source,
  statistics: TableStatistics,
  double: string,
  rows: string,
): ScalarQuery {
  return {
    source,
    statistics,
    rows: source.builder.buildSubquery([...source.fields, `${double} AS x`], rows),
  };
}

/**
 * A subquery of the positive-weight rows in `ranges`, and of some rows between them. It adds
 * `region`: twice the index of a row's range, or an odd number in a gap.
 */
export function selectRowsNearRanges(
  { source, statistics, rows }: ScalarQuery,
  ranges: ValueRange[],
): string {
  const { builder } = source;
  const conditions = [
    builder.isBetween("x", ranges[0].min, ranges[ranges.length - 1].max),
    ...source.positiveWeightConditions,
  ];
  const edges = ranges.flatMap(({ min, max }) => [min, getNextUp(max)]).slice(1, -1);
  const isSelective =
    sumBy(ranges, (range) => range.count) < statistics.fittedCount * MAX_CELL_FILTER_FRACTION;
  if (edges.length > 0 && isSelective && !builder.dialect.hasWidthBucket)
    conditions.push(buildCellCondition(source, ranges));
  return builder.buildFencedSubquery(
    ["*", `${builder.findInterval("x", edges)} AS region`],
    rows,
    conditions,
  );
}

/** Whether x is in a cell of a uniform grid that intersects one of `ranges`. One hash lookup is cheaper than a CASE search. */
function buildCellCondition({ builder }: Source, ranges: ValueRange[]): string {
  const shiftScale = createShiftScale(ranges[0].min, ranges[ranges.length - 1].max, false);
  const computeOffset = (value: number): number =>
    value * shiftScale.scale - shiftScale.origin * shiftScale.scale;
  const totalWidth = sumBy(ranges, ({ min, max }) => computeOffset(max) - computeOffset(min));
  const density = Math.min(Math.ceil((CELLS_PER_RANGE * ranges.length) / totalWidth), 2 ** 30);
  const cells = new Set<number>();
  for (const { min, max } of ranges) {
    const last = Math.floor(computeOffset(max) * density);
    for (let cell = Math.floor(computeOffset(min) * density); cell <= last; cell++) cells.add(cell);
  }
  const literals = [...cells].map((cell) => builder.formatNumber(cell));
  return `floor(${buildScaledOffset(builder, "x", [shiftScale])} * ${builder.formatNumber(density)}) IN (${literals.join(", ")})`;
}
