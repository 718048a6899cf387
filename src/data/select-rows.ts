import type { Column } from "../kernels/column/column.ts";
import type { Dataset } from "./dataset.ts";

/** The fractional part of the golden ratio. Its multiples are equidistributed, and align with no period in the data. */
const GOLDEN_FRACTION = 0.6180339887498949;

/** A weighted sample is drawn from this many times as many rows. */
const WEIGHTED_OVERSAMPLING = 16;

/** At most `maxCount` ascending row indices that pass `isEligible`: one from each of as many equal strata. */
export function sampleRowIndices(
  rowCount: number,
  maxCount: number,
  isEligible?: (row: number) => boolean,
): Int32Array {
  const count = Math.min(rowCount, maxCount);
  const rows = new Int32Array(count);
  const stride = rowCount / count;
  let eligibleCount = 0;
  for (let i = 0, phase = 0; i < count; i++) {
    const start = Math.floor(i * stride);
    const row = stride > 1 ? start + Math.floor(phase * (Math.floor((i + 1) * stride) - start)) : i;
    if (!isEligible || isEligible(row)) rows[eligibleCount++] = row;
    phase += phase + GOLDEN_FRACTION < 1 ? GOLDEN_FRACTION : GOLDEN_FRACTION - 1;
  }
  if (!isEligible || count === rowCount || 2 * eligibleCount >= count) return rows.subarray(0, eligibleCount);
  // Most rows are ineligible, so sample from a list of the others.
  const all: number[] = [];
  for (let row = 0; row < rowCount; row++) if (isEligible(row)) all.push(row);
  return sampleRowIndices(all.length, maxCount).map((index) => all[index]);
}

/** At most `maxCount` row indices that stand for `data` without weights: systematic sampling, in proportion to weight. */
export function sampleRowsByWeight(
  { columns, rowCount, weights }: Dataset,
  maxCount: number,
  acceptsIncomplete = false,
): Int32Array {
  const isEligible = (row: number): boolean => {
    let presentCount = 0;
    for (const column of columns) if (Number.isFinite(column[row])) presentCount++;
    return presentCount >= (acceptsIncomplete ? 1 : columns.length) && weights?.[row] !== 0;
  };
  if (!weights) return sampleRowIndices(rowCount, maxCount, rowCount > maxCount ? isEligible : undefined);
  const candidates = sampleRowIndices(rowCount, WEIGHTED_OVERSAMPLING * maxCount, isEligible);
  const totalWeight = candidates.reduce((sum, row) => sum + weights[row], 0);
  const rows = new Int32Array(Math.min(maxCount, candidates.length));
  for (let i = 0, next = 0, cumulativeWeight = 0; i < rows.length; i++) {
    const target = ((i + 0.5) / rows.length) * totalWeight;
    while (cumulativeWeight < target && next < candidates.length)
      cumulativeWeight += weights[candidates[next++]];
    rows[i] = candidates[Math.max(next - 1, 0)];
  }
  return rows;
}

/** The values at `rows`, copied into `selected`. */
export function selectValues(
  column: Column,
  rows: Int32Array,
  selected: Float64Array = new Float64Array(rows.length),
): Float64Array {
  for (let i = 0; i < rows.length; i++) selected[i] = column[rows[i]];
  return selected;
}

/** A copy of the listed rows of `data`. */
export function selectRows(data: Dataset, rows: Int32Array): Dataset {
  return {
    ...data,
    columns: data.columns.map((column) => selectValues(column, rows)),
    rowCount: rows.length,
    weights: data.weights && selectValues(data.weights, rows),
  };
}
