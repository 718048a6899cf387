import { clamp, computeFiniteWidth, getNextUp } from "../../../math/floats.ts";
import {
  createShiftScale,
  type IntervalStatistics,
  type ValueRange,
} from "../../../math/interval-statistics.ts";
import type { ClassesPass, PassBudget, PassGenerator, PassRequest } from "../../../passes/request.ts";
import { TableChangedError } from "../errors.ts";
import { assertUnchanged, verifyChecksum } from "../table-statistics.ts";
import { queryClasses, queryDistinctValues, queryHistogram } from "./passes.ts";
import { createScalarQuery, type ScalarQuery } from "./scalar-query.ts";

/** Each pass is a table scan, so a few large passes are faster than many small ones. */
export const SQL_BUDGET: PassBudget = { bins: 8192, values: 50_000 };

/** An origin with few bits keeps the sums of integers exact. */
const ORIGIN_STEPS = 2 ** 20;

/** Executes each requested pass as a query. `summary` is the response to a summary pass. */
export async function executeColumnPasses<Result>(
  passes: PassGenerator<Result>,
  scalar: ScalarQuery,
  summary: IntervalStatistics,
): Promise<Result> {
  let step = passes.next();
  while (!step.done) {
    const request = step.value;
    const { around } = request;
    step = passes.next(
      await (around === undefined
        ? executePass(request, scalar, summary)
        : executePassOnDistances(request, scalar, summary, around)),
    );
  }
  return step.value;
}

/** The statistics of all values of `scalar`, which lie approximately in [`low`, `high`]. */
export async function summarizeScalar(
  scalar: ScalarQuery,
  low: number,
  high: number,
): Promise<IntervalStatistics> {
  const [summary] = await queryVerifiedClasses(
    { pass: "classes", edges: [], shiftScales: [createShiftScale(low, high, false)] },
    scalar,
  );
  return summary;
}

async function executePass(
  request: PassRequest,
  scalar: ScalarQuery,
  summary: IntervalStatistics,
): Promise<IntervalStatistics[]> {
  switch (request.pass) {
    case "summary":
      return [summary];
    case "histogram":
      return verifyRangeCounts(request.ranges, await queryHistogram(scalar, request.ranges));
    case "values":
      return verifyRangeCounts(request.ranges, await queryDistinctValues(scalar, request.ranges));
    case "classes":
      return queryVerifiedClasses(request.final ? shiftOriginsTowardMean(request, summary) : request, scalar);
  }
}

/** Executes a pass on the absolute distances from `center`. */
async function executePassOnDistances(
  request: PassRequest,
  scalar: ScalarQuery,
  summary: IntervalStatistics,
  center: number,
): Promise<IntervalStatistics[]> {
  const { source, statistics, rows } = scalar;
  const distances = createScalarQuery(
    source,
    statistics,
    `abs(x - ${source.builder.formatNumber(center)})`,
    rows,
  );
  if (request.pass !== "summary") return executePass(request, distances, summary);
  return [
    await summarizeScalar(
      distances,
      0,
      Math.max(computeFiniteWidth(center, summary.max), computeFiniteWidth(summary.min, center)),
    ),
  ];
}

/**
 * Moves each class's origin to its point nearest the column mean. Heavy-tailed rows concentrate there, so sums around
 * the class midpoint would be ill-conditioned and need another scan.
 */
function shiftOriginsTowardMean(request: ClassesPass, { min, max, mean }: IntervalStatistics): ClassesPass {
  const { edges, known } = request;
  if (known) return request;
  const shiftScales = request.shiftScales.map((shiftScale, index) => {
    const nearest = clamp(clamp(mean, edges[index - 1] ?? min, edges[index] ?? max), min, max);
    const origin = Math.round(nearest * shiftScale.scale * ORIGIN_STEPS) / ORIGIN_STEPS / shiftScale.scale;
    return Number.isFinite(origin) ? { ...shiftScale, origin } : shiftScale;
  });
  return { ...request, shiftScales };
}

async function queryVerifiedClasses(
  request: ClassesPass,
  scalar: ScalarQuery,
): Promise<IntervalStatistics[]> {
  const { source, statistics } = scalar;
  const { final, known, within } = request;
  if (known && statistics.fittedCount === statistics.usableCount) {
    await verifyChecksum(source, statistics);
    return known;
  }
  const intervals = await queryClasses(scalar, request);
  if (!within) assertUnchanged(statistics, intervals, final ? "usable" : "fitted");
  else if (intervals.every((interval) => interval.count === 0)) throw new TableChangedError();
  return intervals;
}

/**
 * Returns `intervals` if they hold exactly the rows that earlier passes counted in `ranges`. A range may be split into
 * adjacent parts, each of which carries the count of the entire range.
 */
function verifyRangeCounts(ranges: ValueRange[], intervals: IntervalStatistics[]): IntervalStatistics[] {
  let nextIndex = 0;
  let rowCount = 0;
  for (const [index, { min, max, count }] of ranges.entries()) {
    if (rowCount === 0 && intervals[nextIndex]?.min !== min) throw new TableChangedError();
    while (nextIndex < intervals.length && intervals[nextIndex].min <= max)
      rowCount += intervals[nextIndex++].count;
    if (rowCount === count && intervals[nextIndex - 1].max === max) rowCount = 0;
    else if (ranges[index + 1]?.min !== getNextUp(max)) throw new TableChangedError();
  }
  return intervals;
}
