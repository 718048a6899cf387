// The executor of `cluster` on one column. It adds labels, sampled passes and two shortcuts to `executeOnColumn`, which
// stays small because it is in the `breaks` bundle.
import type { Column } from "../../kernels/column/column.ts";
import { scanClasses, scanLabels, scanTotal, type WeightedColumn } from "../../kernels/column/scan.ts";
import { findFirstIndex } from "../../math/arrays.ts";
import {
  createShiftScale,
  createTiedStatistics,
  type IntervalStatistics,
  toIntervalStatistics,
  type ValueRange,
} from "../../math/interval-statistics.ts";
import type { ClassesPass, PassGenerator, PassRequest } from "../../passes/request.ts";
import { createPassExecutor, executeOnColumn, type ValidatedColumn } from "./column.ts";

/** The row count of sampled passes, which estimate a mean to about 1% of its sd. */
const SAMPLE_SIZE = 8192;
/** The shortcuts are faster from this row count. */
const MIN_SHORTCUT_ROWS = 16_384;
/** A class is dominant if it has this fraction of a sample of this size. */
const MIN_DOMINANT_FRACTION = 0.9;
const DOMINANCE_SAMPLE_SIZE = 128;
/** Loops run in blocks, because V8 boxes the doubles of a loop that it compiles while the loop is running. */
const BLOCK_ROWS = 2048;
/** The number of bins into which a pass divides a range of a sorted column. */
const SORTED_BIN_COUNT = 24;

/** Runs a pass generator on a column in memory, and returns its result with each row's final class. */
export function executeWithLabels<Result>(
  generator: PassGenerator<Result>,
  rows: ValidatedColumn,
): { result: Result; labels: Int32Array } {
  const { values, weights } = rows;
  const shortcutValues =
    values instanceof Float64Array && !weights && values.length >= MIN_SHORTCUT_ROWS ? values : undefined;
  let isSorted: boolean | undefined;
  const getSortedValues = (): Float64Array | undefined => {
    isSorted ??= !!shortcutValues && isFiniteAndAscending(shortcutValues);
    return isSorted ? shortcutValues : undefined;
  };
  let executeOnSample: ReturnType<typeof createPassExecutor> | undefined;
  const labels = new Int32Array(values.length);
  let hasLabels = false;

  const executeFinalPass = (request: ClassesPass): IntervalStatistics[] => {
    if (hasLabels) labels.fill(0);
    hasLabels = true;
    const sorted = getSortedValues();
    if (sorted) return labelSortedValues(sorted, request, labels);
    if (request.known && !rows.hasZeroWeights) {
      scanLabels(values, request.edges, labels);
      return request.known;
    }
    return (
      (shortcutValues && labelAroundDominantClass(shortcutValues, request, labels)) ??
      scanClasses(rows, request, labels)
    );
  };
  const intercept = (request: PassRequest): IntervalStatistics[] | undefined => {
    if (request.pass === "classes" && request.final) return executeFinalPass(request);
    if (request.allowsSample) {
      executeOnSample ??= createPassExecutor(sampleRows(rows));
      return executeOnSample(request);
    }
    if (!request.allowsAnyBins || !("ranges" in request) || request.around !== undefined) return undefined;
    const sorted = getSortedValues();
    return sorted && request.ranges.flatMap((range) => binSortedValues(sorted, range));
  };
  return { result: executeOnColumn(interceptRequests(generator, intercept), rows), labels };
}

/** Yields only the requests for which `intercept` has no response. */
function* interceptRequests<Result>(
  generator: PassGenerator<Result>,
  intercept: (request: PassRequest) => IntervalStatistics[] | undefined,
): PassGenerator<Result> {
  let step = generator.next();
  while (!step.done) step = generator.next(intercept(step.value) ?? (yield step.value));
  return step.value;
}

function sampleRows({ values, weights }: WeightedColumn): WeightedColumn {
  const sampledValues = sampleColumn(values, SAMPLE_SIZE);
  if (!weights) return { values: sampledValues };
  const sampledWeights = sampleColumn(weights, SAMPLE_SIZE);
  return {
    values: sampledValues.map((value, row) => (sampledWeights[row] > 0 ? value : Number.NaN)),
    weights: sampledWeights,
  };
}

/** Samples at multiples of the golden ratio, which cover sorted and periodic data evenly. */
function sampleColumn(column: Column, size: number): Float64Array {
  const sample = new Float64Array(size);
  for (let index = 0; index < size; index++) {
    const position = index * 0.6180339887498949;
    sample[index] = column[Math.floor((position - Math.floor(position)) * column.length)];
  }
  return sample;
}

function isFiniteAndAscending(values: Float64Array): boolean {
  for (let start = 1; start < values.length; start += BLOCK_ROWS)
    if (!isAscending(values, start, Math.min(start + BLOCK_ROWS, values.length))) return false;
  return Number.isFinite(values[0]) && Number.isFinite(values[values.length - 1]);
}

/** Whether each row in [start, end) is at least the previous row. */
function isAscending(values: Float64Array, start: number, end: number): boolean {
  let previous = values[start - 1];
  for (let row = start; row < end; row++) {
    if (!(values[row] >= previous)) return false;
    previous = values[row];
  }
  return true;
}

function labelSortedValues(
  sorted: Float64Array,
  { edges, shiftScales, known }: ClassesPass,
  labels: Int32Array,
): IntervalStatistics[] {
  const starts = [0, ...edges.map((edge) => findFirstIndex(sorted.length, (row) => sorted[row] >= edge))];
  return starts.map((start, label) => {
    labels.fill(label, start, starts[label + 1]);
    return (
      known?.[label] ?? scanTotal({ values: sorted.subarray(start, starts[label + 1]) }, shiftScales[label])
    );
  });
}

/** Bins of about equal count. A tied value that spans the end of a bin becomes a bin of its own. */
function binSortedValues(sorted: Float64Array, { min, max }: ValueRange): IntervalStatistics[] {
  const findStart = (value: number): number => findFirstIndex(sorted.length, (row) => sorted[row] >= value);
  const findEnd = (value: number): number => findFirstIndex(sorted.length, (row) => sorted[row] > value);
  const [rangeStart, rangeEnd] = [findStart(min), findEnd(max)];
  const binSize = Math.ceil((rangeEnd - rangeStart) / SORTED_BIN_COUNT);
  const bins: IntervalStatistics[] = [];
  for (let start = rangeStart, end = start; start < rangeEnd; start = end) {
    const first = sorted[start];
    end = start + binSize < rangeEnd ? findStart(sorted[start + binSize]) : rangeEnd;
    if (end === start) end = findEnd(first);
    const last = sorted[end - 1];
    bins.push(
      first === last
        ? createTiedStatistics(first + 0, end - start, end - start)
        : scanTotal({ values: sorted.subarray(start, end) }, createShiftScale(first, last, false)),
    );
  }
  return bins;
}

/**
 * If one class has nearly all rows, as on a heavy tail, sums it in registers and sends only the other rows through the
 * kernels. `labels` must be zeroed. Returns undefined if no class is dominant.
 */
function labelAroundDominantClass(
  values: Float64Array,
  request: ClassesPass,
  labels: Int32Array,
): IntervalStatistics[] | undefined {
  const { edges, shiftScales } = request;
  const sampledLabels = scanLabels(sampleColumn(values, DOMINANCE_SAMPLE_SIZE), edges).sort();
  const label = sampledLabels[DOMINANCE_SAMPLE_SIZE / 2];
  const sampledCount = sampledLabels.lastIndexOf(label) - sampledLabels.indexOf(label) + 1;
  if (label < 0 || sampledCount < MIN_DOMINANT_FRACTION * DOMINANCE_SAMPLE_SIZE) return undefined;

  const { origin, scale } = shiftScales[label];
  const low = edges[label - 1] ?? -Number.MAX_VALUE;
  const high = edges[label] ?? Number.POSITIVE_INFINITY;
  const state = Float64Array.of(
    Number.POSITIVE_INFINITY,
    Number.NEGATIVE_INFINITY,
    0,
    0,
    low,
    high,
    scale,
    origin * scale,
  );
  const otherRows: number[] = [];
  for (let start = 0; start < values.length; start += BLOCK_ROWS)
    accumulateInterval(values, start, Math.min(start + BLOCK_ROWS, values.length), state, otherRows);
  const [min, max, sum, sumOfSquares] = state;
  const otherValues = new Float64Array(otherRows.length);
  otherRows.forEach((row, index) => {
    otherValues[index] = values[row];
  });
  const otherLabels = new Int32Array(otherRows.length);
  const classes = scanClasses({ values: otherValues }, request, otherLabels);
  if (label > 0) labels.fill(label);
  otherRows.forEach((row, index) => {
    labels[row] = otherLabels[index];
  });
  const count = values.length - otherRows.length;
  const sums = { count, weight: count, min: min + 0, max: max + 0, sum, sumOfSquares };
  return classes.with(label, toIntervalStatistics(sums, shiftScales[label]));
}

/**
 * Adds the values of rows [start, end) that lie in [low, high) to `state`, and appends the other rows to `otherRows`.
 * `state` is [min, max, sum, sum of squares, low, high, scale, scaled origin].
 */
function accumulateInterval(
  values: Float64Array,
  start: number,
  end: number,
  state: Float64Array,
  otherRows: number[],
): void {
  const scale = state[6];
  const origin = state[7];
  let min = state[0];
  let max = state[1];
  let sum = 0;
  let sumOfSquares = 0;
  for (let row = start; row < end; row++) {
    const value = values[row];
    if (!(value >= min && value <= max)) {
      if (!(value >= state[4] && value < state[5])) {
        otherRows.push(row);
        continue;
      }
      min = Math.min(min, value);
      max = Math.max(max, value);
    }
    const offset = value * scale - origin;
    sum += offset;
    sumOfSquares += offset * offset;
  }
  state[0] = min;
  state[1] = max;
  state[2] += sum;
  state[3] += sumOfSquares;
}
