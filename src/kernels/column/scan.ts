// Streams a column of any length and element type through the kernels, one chunk at a time.

import { sumBy } from "../../math/arrays.ts";
import { getHighWord, getNextUp } from "../../math/floats.ts";
import {
  type BinnedRange,
  type IntervalStatistics,
  type ShiftScale,
  toIntervalStatistics,
  type ValueRange,
} from "../../math/interval-statistics.ts";

import { Accumulators, type Region } from "./accumulators.ts";
import { type Column, copyRows } from "./column.ts";
import { getColumnKernels } from "./kernels.ts";
import { CHUNK_SIZE, PASS_DATA, SCRATCH, SLOTS, STRIDE, VALUES, WEIGHTS } from "./layout.ts";

/** A column in memory. */
export interface WeightedColumn {
  values: Column;
  weights?: Float64Array;
}

type ValueBounds = Pick<ValueRange, "min" | "max">;

const FINITE: ValueBounds = { min: -Number.MAX_VALUE, max: Number.MAX_VALUE };

/** The statistics of all values within the bounds. */
export function scanTotal(
  rows: WeightedColumn,
  shiftScale: ShiftScale,
  { min, max }: ValueBounds = FINITE,
): IntervalStatistics {
  const { kernels } = getColumnKernels();
  const accumulators = new Accumulators(PASS_DATA, [{ shiftScale }], 1, !!rows.weights);
  forEachChunk(rows, shiftScale.log, (valueCount, input) => {
    kernels.accumulateTotal(
      valueCount,
      input,
      !!rows.weights,
      min,
      max,
      accumulators.getRegionAddress(0),
      accumulators.getSlotAddress(0),
    );
  });
  return toIntervalStatistics(accumulators.readSums(0), shiftScale);
}

/** The statistics of each class. `labels`, if given, receives each row's class. */
export function scanClasses(
  rows: WeightedColumn,
  { edges, shiftScales, within }: { edges: number[]; shiftScales: ShiftScale[]; within?: ValueBounds },
  labels?: Int32Array,
): IntervalStatistics[] {
  const { kernels } = getColumnKernels();
  const { min, max } = within ?? FINITE;
  const regions = shiftScales.map((shiftScale) => ({ shiftScale }));
  const accumulators = new Accumulators(writeEdges(edges), regions, rows.values.length, !!rows.weights);
  forEachChunk(rows, shiftScales[0].log, (valueCount, input, start) => {
    kernels.locateRegions(valueCount, min, max, PASS_DATA, edges.length);
    kernels.accumulateSlots(
      valueCount,
      input,
      !!rows.weights,
      accumulators.getRegionAddress(0),
      accumulators.getSlotAddress(0),
      accumulators.replicaStride,
    );
    if (labels) copyLabels(labels, start);
  });
  return shiftScales.map((shiftScale, index) =>
    toIntervalStatistics(accumulators.readSums(index), shiftScale),
  );
}

/** The statistics of each non-empty bin. */
export function scanHistogram(rows: WeightedColumn, ranges: BinnedRange[]): IntervalStatistics[] {
  const { kernels } = getColumnKernels();
  const { min, max } = getBounds(ranges);
  const edges = getRangeEdges(ranges).slice(1, -1);
  const { knee = 0 } = ranges.length === 1 ? ranges[0] : {};
  const regions =
    knee > 0
      ? [createLogSpacedRegion(knee, ranges[0])]
      : ranges.flatMap((range): Region[] => [{ shiftScale: range.shiftScale }, range]).slice(1);
  const accumulators = new Accumulators(writeEdges(edges), regions, rows.values.length, !!rows.weights);
  forEachChunk(rows, ranges[0].shiftScale.log, (valueCount, input) => {
    if (ranges.length === 1) {
      kernels.binRange(valueCount, input, min, max, accumulators.getRegionAddress(0), knee);
    } else {
      kernels.locateRegions(valueCount, min, max, PASS_DATA, edges.length);
      kernels.binRegions(valueCount, input, accumulators.getRegionAddress(0));
    }
    kernels.accumulateSlots(
      valueCount,
      SCRATCH,
      !!rows.weights,
      0,
      accumulators.getSlotAddress(0),
      accumulators.replicaStride,
    );
  });

  const bins: IntervalStatistics[] = [];
  let slot = 0;
  for (const { shiftScale, bins: count } of ranges) {
    for (const end = slot + count; slot < end; slot++) {
      const sums = accumulators.readSums(slot);
      if (sums.count > 0) bins.push(toIntervalStatistics(sums, shiftScale));
    }
    // Skip the slot of the values between two ranges.
    slot++;
  }
  return bins;
}

/** A copy of the rows that lie in the ranges. */
export function scanSubset(
  rows: WeightedColumn,
  ranges: ValueRange[],
): WeightedColumn & { values: Float64Array } {
  const { kernels, heap } = getColumnKernels();
  const { min, max } = getBounds(ranges);
  // The bounds replace the outer edges. The first edge is kept so that the ranges have odd region indices.
  const edges = getRangeEdges(ranges).slice(0, -1);
  writeEdges(edges);
  const values = new Float64Array(sumBy(ranges, (range) => range.count));
  const weights = rows.weights && new Float64Array(values.length);
  let size = 0;
  forEachChunk(rows, false, (valueCount) => {
    kernels.locateRegions(valueCount, min, max, PASS_DATA, edges.length);
    const keptCount = kernels.compactOddRegions(valueCount, !!weights);
    if (keptCount === 0) return;
    copyRows(heap.f64, VALUES >> 3, (VALUES >> 3) + keptCount, values, size);
    if (weights) copyRows(heap.f64, WEIGHTS >> 3, (WEIGHTS >> 3) + keptCount, weights, size);
    size += keptCount;
  });
  return size === values.length ? { values, weights } : { values: values.subarray(0, size), weights };
}

/** For each value, the number of `edges` <= the value; -1 if it is missing. */
export function scanLabels(
  values: Column,
  edges: number[],
  labels: Int32Array = new Int32Array(values.length),
): Int32Array {
  const { kernels } = getColumnKernels();
  writeEdges(edges);
  forEachChunk({ values }, false, (valueCount, _measures, start) => {
    kernels.locateRegions(valueCount, FINITE.min, FINITE.max, PASS_DATA, edges.length);
    copyLabels(labels, start);
  });
  return labels;
}

/** A region whose bins have equal width in the high word of offset + knee. */
function createLogSpacedRegion(knee: number, { bins, density, shiftScale }: BinnedRange): Region {
  return {
    shiftScale,
    bins,
    density: bins / (getHighWord(bins / density + knee) - getHighWord(knee)),
  };
}

function forEachChunk(
  { values, weights }: WeightedColumn,
  log: boolean,
  visit: (valueCount: number, input: number, start: number) => void,
): void {
  const { kernels, heap } = getColumnKernels();
  for (let start = 0; start < values.length; start += CHUNK_SIZE) {
    const end = Math.min(start + CHUNK_SIZE, values.length);
    copyRows(values, start, end, heap.f64, VALUES >> 3);
    if (weights) copyRows(weights, start, end, heap.f64, WEIGHTS >> 3);
    let valueCount = end - start;
    while (valueCount % STRIDE !== 0) heap.f64[(VALUES >> 3) + valueCount++] = Number.NaN;
    if (log) kernels.computeLogs(valueCount);
    visit(valueCount, log ? SCRATCH : VALUES, start);
  }
}

function copyLabels(labels: Int32Array, start: number): void {
  const size = Math.min(CHUNK_SIZE, labels.length - start);
  labels.set(getColumnKernels().heap.i32.subarray(SLOTS >> 2, (SLOTS >> 2) + size), start);
}

/** Writes `edges` at PASS_DATA, and returns the next free address. */
function writeEdges(edges: number[]): number {
  const { heap, reserve } = getColumnKernels();
  const end = PASS_DATA + 16 * Math.ceil((edges.length + 1) / 2);
  reserve(end);
  heap.f64.set(edges, PASS_DATA >> 3);
  heap.f64[(PASS_DATA >> 3) + edges.length] = Number.POSITIVE_INFINITY;
  return end;
}

function getRangeEdges(ranges: ValueRange[]): number[] {
  const edges: number[] = [];
  for (const { min, max } of ranges) edges.push(min, getNextUp(max));
  return edges;
}

function getBounds(ranges: ValueRange[]): ValueBounds {
  return { min: ranges[0].min, max: ranges[ranges.length - 1].max };
}
