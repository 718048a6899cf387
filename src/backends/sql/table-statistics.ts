// The first pass over a table, which the last pass is checked against.
import { createNoValidRowsError } from "../../data/read-column.ts";
import { createInputError, formatQuantity } from "../../diagnostics/diagnostic.ts";
import { sumBy } from "../../math/arrays.ts";
import { type IntervalStatistics, toIntervalStatistics } from "../../math/interval-statistics.ts";
import { HASH_MODULUS } from "./dialect.ts";
import { TableChangedError } from "./errors.ts";
import { buildUnscaledOffset, MAX_UNSCALED_VALUE } from "./offset.ts";
import type { Source } from "./source.ts";
import { buildSelect } from "./sql-builder.ts";

export interface TableStatistics {
  /** The numbers of missing rows, of usable rows, and of usable rows with positive weight. */
  missingCount: number;
  usableCount: number;
  fittedCount: number;
  /** The number of missing rows that have at least one cell. */
  imputableCount: number;
  /** Of the fitted rows. */
  checksum: number;
  /** Of the fitted rows. Without `includeMoments`, they are not well-conditioned. */
  columns: IntervalStatistics[];
}

export async function queryTableStatistics(
  source: Source,
  includeMoments: boolean,
): Promise<TableStatistics> {
  const [row] = await source.query(buildStatisticsQuery(source, includeMoments));
  const [rowCount, usableCount, checksum, invalidWeightCount, count, weight, imputableCount] = row.splice(
    0,
    7,
  );
  if (invalidWeightCount > 0) {
    throw createInputError(
      "INVALID_WEIGHT",
    )`A weight must be a finite number >= 0, but ${{ column: source.options.weights as string }} is negative, missing or infinite in ${formatQuantity(invalidWeightCount, "row")}. Use 0 to exclude a row from the fit.`;
  }
  if (count === 0) throw createNoValidRowsError();
  const columns = source.columns.map(() => {
    const [min, max, origin, sum, sumOfSquares = NaN] = row.splice(0, includeMoments ? 5 : 4);
    const sums =
      Math.max(-min, max) <= MAX_UNSCALED_VALUE ? { sum, sumOfSquares } : { sum: NaN, sumOfSquares: NaN };
    return toIntervalStatistics({ count, weight, min, max, ...sums }, { origin, scale: 1, log: false });
  });
  return {
    missingCount: rowCount - usableCount,
    usableCount,
    fittedCount: count,
    imputableCount,
    checksum,
    columns,
  };
}

/** Throws unless `groups`, which partition the usable or the fitted rows, match the first pass in count and checksum. */
export function assertUnchanged(
  statistics: TableStatistics,
  groups: { count: number; checksum: number }[],
  rowSet: "usable" | "fitted" = "usable",
): void {
  const count = sumBy(groups, (group) => group.count);
  const checksum = sumBy(groups, (group) => group.checksum) % HASH_MODULUS;
  if (count !== statistics[`${rowSet}Count`] || checksum !== statistics.checksum)
    throw new TableChangedError();
}

/** A pass that only checks that the table is unchanged since the first. */
export async function verifyChecksum(source: Source, statistics: TableStatistics): Promise<void> {
  const [[count, checksum]] = await source.query(
    buildSelect(["count(*)", source.buildChecksum()], source.usableRows),
  );
  assertUnchanged(statistics, [{ count, checksum }]);
}

function buildStatisticsQuery(source: Source, includeMoments: boolean): string {
  const { builder, columns, isWeighted } = source;
  const validWeightCount = `count(CASE WHEN ${builder.isBetween("w", 0, Number.MAX_VALUE)} THEN 1 END)`;
  const buildMoments = (column: string): string[] => [
    `min(origin_${column})`,
    source.buildWeightedSum(`d_${column}`),
    source.buildWeightedSum(`d_${column} * d_${column}`),
  ];
  // An approximate mean is enough to detect a heavy tail.
  const buildUnshiftedSum = (column: string): string[] => [
    "0",
    source.buildWeightedSum(buildUnscaledOffset(builder, column, "0")),
  ];
  const aggregates = [
    "count(*)",
    "count(marker)",
    source.buildChecksum("marker IS NOT NULL"),
    isWeighted ? `count(marker) - ${validWeightCount}` : "0",
    `count(${source.maskZeroWeight("marker")})`,
    isWeighted ? "sum(w)" : "count(marker)",
    "count(imputable)",
    ...columns.flatMap((column) => [
      `min(${source.maskZeroWeight(column)})`,
      `max(${source.maskZeroWeight(column)})`,
      ...(includeMoments ? buildMoments(column) : buildUnshiftedSum(column)),
    ]),
  ];
  const hasAnyCell =
    columns.length > 1 ? columns.map((column) => builder.isFinite(column)).join(" OR ") : "1 = 0";
  const fields = source.fields.map((field) => `CASE WHEN usable THEN ${field} END AS ${field}`);
  const rows = builder.buildFencedSubquery(
    [
      ...fields,
      "CASE WHEN usable THEN 1 END AS marker",
      `CASE WHEN usable THEN NULL WHEN ${hasAnyCell} THEN 1 END AS imputable`,
    ],
    builder.buildSubquery(["*", `${source.usableCondition} AS usable`], source.rows),
  );
  return buildSelect(aggregates, includeMoments ? addFirstRowOffsets(source, rows) : rows);
}

/** Adds offsets from the first row, which keep the sums well-conditioned unless that row is an outlier. */
function addFirstRowOffsets(source: Source, rows: string): string {
  const { builder, columns } = source;
  const origins = columns.map((column) => `${column} AS origin_${column}`);
  const firstRow = `(${buildSelect(origins, source.usableRows, source.positiveWeightConditions)} LIMIT 1) AS first_row`;
  const offsets = columns.map(
    (column) =>
      `${buildUnscaledOffset(builder, source.maskZeroWeight(column), `origin_${column}`)} AS d_${column}`,
  );
  return builder.buildFencedSubquery(["*", ...offsets], `${rows} CROSS JOIN ${firstRow}`);
}
