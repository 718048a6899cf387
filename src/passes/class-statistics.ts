import { sumBy } from "../math/arrays.ts";
import { clamp, computeFiniteWidth, computeUnitScale, interpolate } from "../math/floats.ts";
import {
  type IntervalStatistics,
  isWellConditioned,
  type ShiftScale,
  transformValue,
} from "../math/interval-statistics.ts";
import type { ClassesPass, ColumnStatistics, PassBudget, PassGenerator } from "./request.ts";

/** Maximum number of times that a pass is repeated with a better conditioned `ShiftScale`. */
const MAX_REPEATS = 3;

/** The count, weight and range of the column. Its moments may be ill conditioned: see `requestMoments`. */
export function* requestSummary(budget: PassBudget): PassGenerator<ColumnStatistics> {
  const [whole] = yield { pass: "summary" };
  return createColumnStatistics(whole, budget, false);
}

/** The statistics of `column`, or of its logs, with a well-conditioned mean and sd. */
export function* requestMoments(column: ColumnStatistics, log = false): PassGenerator<IntervalStatistics> {
  if (column.shiftScale.log === log && isWellConditioned(column)) return column;
  const [whole] = yield* requestClasses(column, [], log);
  return whole;
}

/** The statistics of the values from `min` to `max`. */
export function* requestSubrange(
  column: ColumnStatistics,
  min: number,
  max: number,
): PassGenerator<ColumnStatistics> {
  const [subrange] = yield* requestClasses({ ...column, min, max, partial: true }, []);
  return createColumnStatistics(subrange, column.budget, true);
}

/**
 * The statistics of each class between `edges`, with a well-conditioned mean and sd (of the logs if `log`).
 */
export function* requestClasses(
  column: ColumnStatistics,
  edges: number[],
  log = false,
): PassGenerator<IntervalStatistics[]> {
  const request = createClassesPass(column, edges, log);
  return yield* repeatUntilWellConditioned(request, yield request);
}

/** The classes of a result, whose counts include zero-weight rows. `cachedClasses` can replace the pass. */
export function* requestFinalClasses(
  column: ColumnStatistics,
  edges: number[],
  cachedClasses?: IntervalStatistics[],
): PassGenerator<IntervalStatistics[]> {
  const request = createClassesPass(column, edges, false, cachedClasses);
  const allRowClasses = yield {
    ...request,
    final: true,
    known: cachedClasses?.every(isWellConditioned) ? cachedClasses : undefined,
  };
  if (sumBy(allRowClasses, (interval) => interval.count) === column.count)
    return yield* repeatUntilWellConditioned(request, allRowClasses);
  // A zero-weight row may hold a sentinel value, so it must not affect the shift, the scale or the moments.
  const weightedClasses = yield* repeatUntilWellConditioned(request, yield request);
  return allRowClasses.map(({ count, min, max }, index) => ({ ...weightedClasses[index], count, min, max }));
}

function createClassesPass(
  column: ColumnStatistics,
  edges: number[],
  log: boolean,
  cachedClasses?: IntervalStatistics[],
): ClassesPass {
  const shiftScales = [column.min, ...edges].map((low, index) => {
    const { min, max } = cachedClasses?.[index] ?? { min: low, max: edges[index] ?? column.max };
    return createCenteredShiftScale(
      clamp(min, column.min, column.max),
      clamp(max, column.min, column.max),
      log,
    );
  });
  return { pass: "classes", edges, shiftScales, within: column.partial ? column : undefined };
}

/**
 * Repeats the pass while a class is narrow relative to its `ShiftScale`, as happens next to a sentinel value.
 */
function* repeatUntilWellConditioned(
  request: ClassesPass,
  classes: IntervalStatistics[],
): PassGenerator<IntervalStatistics[]> {
  for (let repeat = 0; repeat < MAX_REPEATS && !classes.every(isWellConditioned); repeat++) {
    const shiftScales = classes.map((interval) => {
      if (isWellConditioned(interval)) return interval.shiftScale;
      const centered = createCenteredShiftScale(interval.min, interval.max, interval.shiftScale.log);
      return repeat === 0 ? centered : { ...centered, origin: interval.mean };
    });
    classes = yield { ...request, shiftScales };
  }
  return classes;
}

function createColumnStatistics(
  { count, weight, min, max, mean, sd, relativeMean, shiftScale }: IntervalStatistics,
  budget: PassBudget,
  partial: boolean,
): ColumnStatistics {
  // Explicit fields: spreading an object of doubles takes as long as a whole pass over a short column.
  return { count, weight, min, max, mean, sd, relativeMean, shiftScale, budget, partial };
}

function createCenteredShiftScale(min: number, max: number, log: boolean): ShiftScale {
  const low = transformValue(min, log);
  const high = transformValue(max, log);
  const scale = computeUnitScale(computeFiniteWidth(low, high) || Math.abs(low));
  // An origin with few significant bits keeps sums of integers exact.
  return { origin: Math.trunc(interpolate(low, high, 0.5) * scale * 16) / 16 / scale, scale, log };
}
