import { type AffineScaling, type ColumnTable, gatherRows } from "../kernels/row-blocks.ts";
import { type DenseMatrix, sumValues } from "../math/dense-matrix.ts";
import type { Random } from "../math/random.ts";

/** The rows to sample from. */
export interface SampleSource {
  data: ColumnTable;
  scaling: AffineScaling;
  featureCount: number;
  /** The number of valid rows: those that are complete and have a positive weight. */
  count: number;
  /** Their indices, unless every row is valid. */
  validRows?: Int32Array;
}

/** Distinct rows in scaled coordinates. Their weights sum to the total weight of the data. */
export interface WeightedSample extends DenseMatrix {
  weights: Float64Array;
  /** Whether it represents every valid row exactly. */
  isComplete: boolean;
}

/** The high word of -0, which must hash as 0 does. */
const NEGATIVE_ZERO = 1 << 31;

/**
 * Every valid row or, if there are more than `maxRows`, a stratified sample of that size in proportion to weight.
 * Equal rows are merged, so an integer weight and that many copies give the same sample.
 */
export function sampleRows(source: SampleSource, maxRows: number, random: Random): WeightedSample {
  const { data, validRows, count } = source;
  if (count > maxRows && data.weights)
    return sampleByImportance(source, getValidWeights(source), maxRows, random);
  const rows = new Int32Array(Math.min(count, maxRows));
  const weights = new Float64Array(rows.length);
  const stratumSize = count / rows.length;
  for (let i = 0; i < rows.length; i++) {
    const index = stratumSize > 1 ? Math.min(Math.floor((i + random()) * stratumSize), count - 1) : i;
    rows[i] = validRows ? validRows[index] : index;
    weights[i] = data.weights ? data.weights[rows[i]] : stratumSize;
  }
  return buildSample(source, rows, weights, count <= maxRows);
}

/**
 * One row from each of `drawCount` strata of equal total `samplingWeights`, which has an entry for every row. Each is
 * weighted by its inverse probability, so that sums over the sample estimate those over the data.
 */
export function sampleByImportance(
  source: SampleSource,
  samplingWeights: Float64Array | Float32Array,
  drawCount: number,
  random: Random,
): WeightedSample {
  const total = sumValues(samplingWeights);
  const lastRow = samplingWeights.findLastIndex((weight) => weight > 0);
  const rows = new Int32Array(drawCount);
  const weights = new Float64Array(drawCount);
  let row = -1;
  let cumulative = 0;
  for (let draw = 0; draw < drawCount; draw++) {
    const target = ((draw + random()) / drawCount) * total;
    while (cumulative <= target && row < lastRow) cumulative += samplingWeights[++row];
    rows[draw] = row;
    weights[draw] = ((source.data.weights?.[row] ?? 1) / samplingWeights[row]) * (total / drawCount);
  }
  return buildSample(source, rows, weights, false);
}

/**
 * Moves the distinct rows to the front, in place and in order, each with the total weight of its copies.
 * `distinctIndices`, if given, receives the new index of each row.
 */
export function mergeEqualRows(
  { values, rowCount, columnCount, weights }: Required<DenseMatrix>,
  distinctIndices?: Int32Array,
): Required<DenseMatrix> {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * rowCount * columnCount);
  const shift = Math.clz32(rowCount) - 1;
  const slots = new Int32Array(2 ** (32 - shift)).fill(-1);
  let distinctCount = 0;
  for (let row = 0; row < rowCount; row++) {
    let slot = hashWords(words, 2 * row * columnCount, 2 * columnCount) >>> shift;
    while (slots[slot] >= 0 && !areRowsEqual(values, slots[slot], row, columnCount))
      slot = (slot + 1) % slots.length;
    if (distinctIndices) distinctIndices[row] = slots[slot] >= 0 ? slots[slot] : distinctCount;
    if (slots[slot] >= 0) {
      weights[slots[slot]] += weights[row];
      continue;
    }
    if (distinctCount < row)
      values.copyWithin(distinctCount * columnCount, row * columnCount, (row + 1) * columnCount);
    weights[distinctCount] = weights[row];
    slots[slot] = distinctCount++;
  }
  return {
    values: values.subarray(0, distinctCount * columnCount),
    rowCount: distinctCount,
    columnCount,
    weights: weights.subarray(0, distinctCount),
  };
}

function buildSample(
  { scaling, data, featureCount }: SampleSource,
  rows: Int32Array,
  weights: Float64Array,
  isComplete: boolean,
): WeightedSample {
  const values = new Float64Array(rows.length * featureCount);
  gatherRows(scaling, data, rows, values);
  return {
    ...mergeEqualRows({ values, rowCount: rows.length, columnCount: featureCount, weights }),
    isComplete,
  };
}

/** The row weights, with 0 for a missing row. */
function getValidWeights({ data, validRows }: SampleSource): Float64Array {
  const weights = data.weights as Float64Array;
  if (!validRows) return weights;
  const validWeights = new Float64Array(data.rowCount);
  for (let i = 0; i < validRows.length; i++) validWeights[validRows[i]] = weights[validRows[i]];
  return validWeights;
}

function hashWords(words: Int32Array, start: number, length: number): number {
  let hash = 0;
  for (let index = start; index < start + length; index++) {
    const word = words[index] === NEGATIVE_ZERO ? 0 : words[index];
    hash = Math.imul(hash ^ (hash >>> 15) ^ word, 0x9e3779b1);
  }
  return hash;
}

function areRowsEqual(values: Float64Array, first: number, second: number, columnCount: number): boolean {
  for (let j = 0; j < columnCount; j++) {
    if (values[first * columnCount + j] !== values[second * columnCount + j]) return false;
  }
  return true;
}
