import {
  scanClasses,
  scanHistogram,
  scanSubset,
  scanTotal,
  type WeightedColumn,
} from "../../kernels/column/scan.ts";
import { findFirstIndex, sumBy } from "../../math/arrays.ts";
import { computeUnitScale } from "../../math/floats.ts";
import {
  createTiedStatistics,
  type IntervalStatistics,
  type ShiftScale,
  type ValueRange,
} from "../../math/interval-statistics.ts";
import type { PassBudget, PassGenerator, PassRequest } from "../../passes/request.ts";

/** A pass in memory is cheap, so many small passes are faster than a few large ones. */
export const MEMORY_BUDGET: PassBudget = { bins: 64, values: 256, canSample: true };

/** Later passes run on a copy of the requested rows once those are within both limits. */
const MAX_SUBSET_FRACTION = 1 / 4;
const MAX_SUBSET_ROWS = 4_000_000;

/** A column whose weights, if any, are validated. */
export interface ValidatedColumn extends WeightedColumn {
  /** Whether some weight is zero. */
  hasZeroWeights?: boolean;
}

/** Runs a pass generator on a column in memory. */
export function executeOnColumn<Result>(generator: PassGenerator<Result>, rows: ValidatedColumn): Result {
  const positiveWeightRows = rows.hasZeroWeights
    ? mapValues(rows, (value, weight) => (weight > 0 ? value : Number.NaN))
    : rows;
  const executePass = createPassExecutor(positiveWeightRows);
  let executeOnDistances: typeof executePass | undefined;

  let step = generator.next();
  while (!step.done) {
    const request = step.value;
    const { around } = request;
    if (request.pass === "classes" && request.final) {
      const cachedClasses = rows.hasZeroWeights ? undefined : request.known;

      step = generator.next(cachedClasses ?? scanClasses(rows, request));
    } else if (around === undefined) {
      step = generator.next(executePass(request));
    } else {
      executeOnDistances ??= createPassExecutor(
        mapValues(positiveWeightRows, (value) => Math.abs(value - around)),
      );
      step = generator.next(executeOnDistances(request));
    }
  }
  return step.value;
}

/** Returns a function that answers requests on `allRows`. It ignores `around` and `final`. */
export function createPassExecutor(allRows: WeightedColumn): (request: PassRequest) => IntervalStatistics[] {
  let subset: { ranges: ValueRange[]; rows: WeightedColumn } | undefined;

  const getRowsContaining = (ranges: ValueRange[]): WeightedColumn =>
    subset && containsRanges(subset.ranges, ranges) ? subset.rows : allRows;
  const narrowRows = (ranges: ValueRange[]): WeightedColumn => {
    const rows = getRowsContaining(ranges);
    const count = sumBy(ranges, (range) => range.count);
    if (count > Math.min(rows.values.length * MAX_SUBSET_FRACTION, MAX_SUBSET_ROWS)) return rows;
    subset = { ranges, rows: scanSubset(rows, ranges) };
    return subset.rows;
  };

  return (request) => {
    switch (request.pass) {
      case "summary":
        return [scanTotal(allRows, guessShiftScale(allRows))];
      case "histogram":
        return scanHistogram(narrowRows(request.ranges), request.ranges);
      case "values":
        return aggregateDistinctValues(scanSubset(getRowsContaining(request.ranges), request.ranges));
      case "classes": {
        const { edges, shiftScales, within } = request;
        const rows = within ? narrowRows([within]) : allRows;
        return edges.length === 0 ? [scanTotal(rows, shiftScales[0], within)] : scanClasses(rows, request);
      }
    }
  };
}

/** Shifts by the first finite value, which is well conditioned unless that value is an outlier. */
function guessShiftScale({ values }: WeightedColumn): ShiftScale {
  const origin = values.find(Number.isFinite) ?? 0;
  return { origin, scale: computeUnitScale(Math.abs(origin)), log: false };
}

function containsRanges(outer: ValueRange[], inner: ValueRange[]): boolean {
  return inner.every(
    ({ min, max }) => outer[findFirstIndex(outer.length, (index) => outer[index].max >= max)]?.min <= min,
  );
}

/** Sorts `values` in place. */
function aggregateDistinctValues({
  values,
  weights,
}: WeightedColumn & { values: Float64Array }): IntervalStatistics[] {
  const unsorted = weights && values.slice();
  values.sort();
  const ties: IntervalStatistics[] = [];
  for (let start = 0, end = 1; start < values.length; start = end++) {
    while (end < values.length && values[end] === values[start]) end++;
    ties.push(createTiedStatistics(values[start] + 0, end - start, end - start));
  }
  if (!weights || !unsorted) return ties;
  for (const tie of ties) tie.weight = 0;
  unsorted.forEach((value, row) => {
    ties[findFirstIndex(ties.length, (index) => ties[index].min >= value)].weight += weights[row];
  });
  return ties;
}

function mapValues(
  { values, weights }: WeightedColumn,
  map: (value: number, weight: number) => number,
): WeightedColumn {
  const mapped = new Float64Array(values);
  for (let row = 0; row < mapped.length; row++) mapped[row] = map(mapped[row], weights ? weights[row] : 1);
  return { values: mapped, weights };
}
