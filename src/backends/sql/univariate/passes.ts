// The univariate passes, each as one aggregate query.
import {
  type BinnedRange,
  createTiedStatistics,
  type IntervalStatistics,
  type MomentSums,
  toIntervalStatistics,
  type ValueRange,
} from "../../../math/interval-statistics.ts";
import type { ClassesPass } from "../../../passes/request.ts";
import { buildScaledOffset } from "../offset.ts";
import type { Source } from "../source.ts";
import { buildSelect } from "../sql-builder.ts";
import { type ScalarQuery, selectRowsNearRanges } from "./scalar-query.ts";

const FINITE_RANGE = { min: -Number.MAX_VALUE, max: Number.MAX_VALUE };
const EMPTY_SUMS: MomentSums = {
  count: 0,
  weight: 0,
  min: Infinity,
  max: -Infinity,
  sum: 0,
  sumOfSquares: 0,
};

/** The statistics of each non-empty bin. */
export async function queryHistogram(
  scalar: ScalarQuery,
  ranges: BinnedRange[],
): Promise<IntervalStatistics[]> {
  const { source } = scalar;
  const { builder } = source;
  const mapRegions = <Item>(item: (range: BinnedRange) => Item, gapItem: Item): Item[] =>
    ranges.flatMap((range) => [gapItem, item(range)]).slice(1);
  // A scale of 0 puts all of a gap in one bin.
  const shiftScales = mapRegions((range) => range.shiftScale, { origin: 0, scale: 0, log: false });
  const densities = mapRegions(({ density }) => (Number.isFinite(density) ? density : 0), 0);
  const offsets = builder.buildFencedSubquery(
    ["*", `${buildScaledOffset(builder, "x", shiftScales, "region")} AS d`],
    selectRowsNearRanges(scalar, ranges),
  );
  const isLongTail = ranges.length === 1 && ranges[0].knee !== undefined;
  const bin = isLongTail
    ? buildSquareRootBin(source, ranges[0])
    : `floor(d * ${builder.getItem(densities, "region")})`;
  const [region, keys] = ranges.length > 1 ? ["region", `region, ${bin}`] : ["0", bin];
  const rows = await source.query(
    `${buildSelect([region, ...buildMomentAggregates(source)], offsets)} GROUP BY ${keys}`,
  );
  return rows
    .filter((row) => row[0] % 2 === 0)
    .map((row) => toIntervalStatistics(parseMomentSums(row), shiftScales[row[0]]))
    .sort(compareByMin);
}

/** The statistics of each distinct value in `ranges`. */
export async function queryDistinctValues(
  scalar: ScalarQuery,
  ranges: ValueRange[],
): Promise<IntervalStatistics[]> {
  const { source } = scalar;
  // Adding zero normalizes -0 to 0.
  const value = `CASE WHEN region % 2 = 0 THEN x + ${source.builder.formatNumber(0)} END`;
  const rows = await source.query(
    `${buildSelect([value, "count(*)", source.totalWeight], selectRowsNearRanges(scalar, ranges))} GROUP BY 1`,
  );
  return rows
    .filter((row) => !Number.isNaN(row[0]))
    .map((row) => createTiedStatistics(row[0], row[1], row[2]))
    .sort(compareByMin);
}

/** The statistics and the checksum of each class. */
export async function queryClasses(
  scalar: ScalarQuery,
  request: ClassesPass,
): Promise<(IntervalStatistics & { checksum: number })[]> {
  const { source } = scalar;
  const { builder } = source;
  const { edges, shiftScales, within: { min, max } = FINITE_RANGE, final } = request;
  const classified = builder.buildFencedSubquery(
    ["*", `${builder.findInterval("x", edges)} AS region`],
    scalar.rows,
    [builder.isBetween("x", min, max), ...(final ? [] : source.positiveWeightConditions)],
  );
  // A zero-weight row may lie far outside its class's range, where its offset would overflow.
  const offset = source.maskZeroWeight(buildScaledOffset(builder, "x", shiftScales, "region"));
  const offsets = builder.buildFencedSubquery(["*", `${offset} AS d`], classified);
  const columns = ["region", ...buildMomentAggregates(source), source.buildChecksum()];
  const rows = await source.query(`${buildSelect(columns, offsets)} GROUP BY region`);
  const rowsByClass = new Map(rows.map((row) => [row[0], row]));
  return shiftScales.map((shiftScale, index) => {
    const row = rowsByClass.get(index);
    return {
      ...toIntervalStatistics(row ? parseMomentSums(row) : EMPTY_SUMS, shiftScale),
      checksum: row?.at(-1) ?? 0,
    };
  });
}

/** Bins of equal width in the offset's square root. Unlike a logarithm, it is cheap and correctly rounded, and therefore monotonic. */
function buildSquareRootBin({ builder }: Source, { bins }: BinnedRange): string {
  return `floor(sqrt(d + ${builder.formatNumber(Number.EPSILON)}) * ${builder.formatNumber(bins)})`;
}

function buildMomentAggregates(source: Source): string[] {
  return [
    "count(*)",
    source.totalWeight,
    "min(x)",
    "max(x)",
    source.buildWeightedSum("d"),
    source.buildWeightedSum("d * d"),
  ];
}

function parseMomentSums([, count, weight, min, max, sum, sumOfSquares]: number[]): MomentSums {
  return { count, weight, min, max, sum, sumOfSquares };
}

function compareByMin(first: IntervalStatistics, second: IntervalStatistics): number {
  return first.min - second.min;
}
