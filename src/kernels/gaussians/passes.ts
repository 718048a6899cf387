// Passes over columns with the Gaussian kernels, one chunk at a time.
import { allocateOutput, defineBlockTask } from "../block-tasks.ts";
import { shareTable } from "../centers/passes.ts";
import { type Column, copyRows } from "../column/column.ts";
import { getGaussianKernels } from "./kernels.ts";
import {
  BEST,
  CHUNK_ROWS,
  EXP_LN2,
  EXP_LOG2E,
  EXP_MIN_ARGUMENT,
  EXP_ROUNDER,
  EXP_SERIES,
  EXP_TERMS,
  LABELS,
  LANE_BYTES,
  TOTALS,
  VALUES,
  WEIGHTS,
} from "./layout.ts";
import { getRecordLength } from "./scalar.ts";

/** Columns with their scaling. A column with factor 0 only marks missing rows. */
export interface ColumnSource {
  columns: Column[];
  rowCount: number;
  weights?: Float64Array;
  origins: number[];
  factors: number[];
  /** The maximum magnitude of a scaled coordinate. */
  maxCoordinate: number;
  /** Restricts an E step to every `of`th chunk, starting at `index`. */
  batch?: { index: number; of: number };
}

/** A row's score is constant - |whitening (row - mean)|² / 2. */
export interface PackedGaussian {
  constant: number;
  mean: number[];
  /** A packed lower triangle or diagonal. */
  whitening: number[];
}

/** Weighted sums of the offsets from some origin, and of their products, packed as a whitening is. */
export interface RawMoments {
  weight: number;
  sums: number[];
  products: number[];
}

/** The scored rows from `start`. The arrays are views of kernel memory, valid only during the visit. */
export interface ScoredChunk {
  start: number;
  count: number;
  /** NaN for a missing row. */
  weights: Float64Array;
  labels: Int32Array;
  best: Float64Array;
  /** Row i's score for component j is at `j * SCORE_STRIDE + i`. */
  scores: Float64Array;
}

/** The result of an E step. */
export interface Expectation {
  logLikelihood: number;
  /** For each component, about its mean. */
  moments: RawMoments[];
  /** Whether each component has the highest score for some row. */
  isUsed: Uint8Array;
}

interface PassInput {
  source: ColumnSource;
  components: PackedGaussian[];
  chunksPerBlock: number;
  /** One record per block. It starts with the block's log-likelihood. */
  records: Float64Array;
}

export const SCORE_STRIDE = LANE_BYTES >> 3;

const MAX_BLOCKS = 16;
/** With fewer multiplications, a block takes less time than a message to another thread. */
const MIN_BLOCK_COST = 3e6;
/** Limits the memory of the per-block moments. */
const MAX_RECORD_VALUES = 4e6;

/** The moments follow the log-likelihood in each record. */
const runExpectationBlocks = /* @__PURE__ */ defineBlockTask<
  PassInput & { hasDenseMoments: boolean; isUsed: Uint8Array }
>(
  "gaussian-expectation",
  ({ source, components, chunksPerBlock, records, hasDenseMoments, isUsed }, blocks) => {
    const { moments, momentLength } = prepareMemory(components, hasDenseMoments);
    const { kernels, heap } = getGaussianKernels();
    const sums = heap.f64.subarray(moments >> 3, (moments >> 3) + components.length * momentLength);
    for (const block of blocks) {
      let logLikelihood = 0;
      for (const start of listChunkStarts(source, block, chunksPerBlock)) {
        const count = scoreChunk(source, start);
        kernels.exponentiateScores(count);
        logLikelihood += sumLogDensities(heap.f64, heap.i32, count, isUsed);
        kernels.accumulateMoments(count);
      }
      records[block * (1 + sums.length)] = logLikelihood;
      records.set(sums, block * (1 + sums.length) + 1);
      sums.fill(0);
    }
  },
);

/** The second entry of a record is 1 if the block has a tie. */
const runLabelBlocks = /* @__PURE__ */ defineBlockTask<PassInput & { labels: Int32Array }>(
  "gaussian-labels",
  ({ source, components, chunksPerBlock, records, labels }, blocks) => {
    const views = prepareScoreViews(components);
    const { kernels, heap } = getGaussianKernels();
    const isUsed = new Uint8Array(components.length);
    for (const block of blocks) {
      for (const start of listChunkStarts(source, block, chunksPerBlock)) {
        const chunk = { start, count: scoreChunk(source, start), ...views };
        copyLabels(chunk, labels);
        kernels.exponentiateScores(chunk.count);
        records[2 * block + 1] ||= Number(hasTie(heap.f64, chunk, components.length));
        records[2 * block] += sumLogDensities(heap.f64, heap.i32, chunk.count, isUsed);
      }
    }
  },
);

/** Scores every row under every component. `visit` must not start another pass. */
export function runScorePass(
  source: ColumnSource,
  components: PackedGaussian[],
  visit: (chunk: ScoredChunk) => void,
): void {
  const views = prepareScoreViews(components);
  for (let start = 0; start < source.rowCount; start += CHUNK_ROWS)
    visit({ start, count: scoreChunk(source, start), ...views });
}

/** The log-likelihood of the rows, and each component's responsibility-weighted sums. */
export function runExpectationPass(
  source: ColumnSource,
  components: PackedGaussian[],
  hasDenseMoments: boolean,
): Expectation {
  const featureCount = components[0].mean.length;
  const momentLength = getRecordLength(featureCount, hasDenseMoments);
  const recordLength = 1 + components.length * momentLength;
  const { input, blockCount } = planPass(source, components, recordLength);
  const isUsed = allocateOutput<Uint8Array>(Uint8Array, components.length);
  runExpectationBlocks({ ...input, hasDenseMoments, isUsed }, blockCount);
  const totals = sumRecords(input.records, recordLength);
  const moments = components.map((_, j): RawMoments => {
    const start = 1 + j * momentLength;
    return {
      weight: totals[start],
      sums: copyToArray(totals, start + 1, start + 1 + featureCount),
      products: copyToArray(totals, start + 1 + featureCount, start + momentLength),
    };
  });
  return { logLikelihood: totals[0], moments, isUsed };
}

/** Each row's best component or -1, the log-likelihood, and whether any row ties between components. */
export function runLabelPass(
  source: ColumnSource,
  components: PackedGaussian[],
): { labels: Int32Array; logLikelihood: number; hasTie: boolean } {
  const { input, blockCount } = planPass(source, components, 2);
  const labels = allocateOutput<Int32Array>(Int32Array, source.rowCount);
  runLabelBlocks({ ...input, labels }, blockCount);
  const [logLikelihood, tieCount] = sumRecords(input.records, 2);
  return { labels, logLikelihood, hasTie: tieCount > 0 };
}

/** The blocks depend only on the dimensions, so results are independent of the thread count. */
function planPass(
  source: ColumnSource,
  components: PackedGaussian[],
  recordLength: number,
): { input: PassInput; blockCount: number } {
  const chunkCount = Math.ceil(source.rowCount / CHUNK_ROWS / (source.batch?.of ?? 1));
  const cost = chunkCount * CHUNK_ROWS * components.length * (components[0].whitening.length + 20);
  const maxBlocks = Math.min(MAX_BLOCKS, cost / MIN_BLOCK_COST, MAX_RECORD_VALUES / recordLength);
  const chunksPerBlock = Math.ceil(chunkCount / Math.max(Math.floor(maxBlocks), 1));
  const blockCount = Math.ceil(chunkCount / chunksPerBlock) || 1;
  const records = allocateOutput<Float64Array>(Float64Array, blockCount * recordLength);
  const shared = blockCount > 1 ? { ...source, ...shareTable(source) } : source;
  return { input: { source: shared, components, chunksPerBlock, records }, blockCount };
}

function listChunkStarts(
  { rowCount, batch = { index: 0, of: 1 } }: ColumnSource,
  block: number,
  chunksPerBlock: number,
): number[] {
  const starts: number[] = [];
  for (let chunk = block * chunksPerBlock; chunk < (block + 1) * chunksPerBlock; chunk++) {
    const start = (chunk * batch.of + batch.index) * CHUNK_ROWS;
    if (start < rowCount) starts.push(start);
  }
  return starts;
}

/** Adds all records into the first, in block order. */
function sumRecords(records: Float64Array, recordLength: number): Float64Array {
  for (let start = recordLength; start < records.length; start += recordLength)
    for (let index = 0; index < recordLength; index++) records[index] += records[start + index];
  return records;
}

function prepareScoreViews(components: PackedGaussian[]): Omit<ScoredChunk, "start" | "count"> {
  const { scores } = prepareMemory(components, false);
  const { f64, i32 } = getGaussianKernels().heap;
  return {
    weights: f64.subarray(WEIGHTS >> 3),
    labels: i32.subarray(LABELS >> 2),
    best: f64.subarray(BEST >> 3),
    scores: f64.subarray(scores >> 3),
  };
}

/** Copies the chunk's labels into `allLabels`, with -1 for a missing row. */
export function copyLabels({ start, count, weights, labels }: ScoredChunk, allLabels: Int32Array): void {
  for (let row = 0; row < count; row++) allLabels[start + row] = weights[row] >= 0 ? labels[row] : -1;
}

/** After exponentiation, a tie is a second ratio of 1. A row whose scores all overflow has no ratio of 1. */
function hasTie(f64: Float64Array, { count, weights, labels, scores }: ScoredChunk, k: number): boolean {
  for (let row = 0; row < count; row++) {
    const total = f64[(TOTALS >> 3) + row];
    if ((total >= 1 && total < 2) || !(weights[row] >= 0)) continue;
    if (total < 1) return true;
    for (let j = labels[row] + 1; j < k; j++) if (scores[j * SCORE_STRIDE + row] === 1) return true;
  }
  return false;
}

/** Also sets the weight of missing rows to 0, and marks the labels in use. */
function sumLogDensities(f64: Float64Array, i32: Int32Array, count: number, isUsed: Uint8Array): number {
  let sum = 0;
  // Rows of weight 1 share one logarithm.
  let product = 1;
  for (let row = 0; row < count; row++) {
    const weight = f64[(WEIGHTS >> 3) + row];
    if (!(weight > 0)) {
      f64[(WEIGHTS >> 3) + row] = 0;
      continue;
    }
    isUsed[i32[(LABELS >> 2) + row]] = 1;
    sum += weight * f64[(BEST >> 3) + row];
    if (weight === 1 && product < 1e300) product *= f64[(TOTALS >> 3) + row];
    else sum += weight * Math.log(f64[(TOTALS >> 3) + row]);
  }
  return sum + Math.log(product);
}

function scoreChunk(
  { columns, rowCount, weights, origins, factors, maxCoordinate }: ColumnSource,
  start: number,
): number {
  const { kernels, heap } = getGaussianKernels();
  const end = Math.min(start + CHUNK_ROWS, rowCount);
  if (weights) copyRows(weights, start, end, heap.f64, WEIGHTS >> 3);
  else heap.f64.fill(1, WEIGHTS >> 3, (WEIGHTS >> 3) + CHUNK_ROWS);
  let lane = VALUES;
  for (let index = 0; index < columns.length; index++) {
    copyRows(columns[index], start, end, heap.f64, lane >> 3);
    kernels.scaleColumn(end - start, lane, origins[index], factors[index], maxCoordinate);
    if (factors[index] > 0) lane += LANE_BYTES;
  }
  kernels.computeScores(end - start);
  return end - start;
}

/** Allocates the buffers, writes the components and zeroes their moments. */
function prepareMemory(
  components: PackedGaussian[],
  hasDenseMoments: boolean,
): { scores: number; moments: number; momentLength: number } {
  const { kernels, heap, reserve } = getGaussianKernels();
  const k = components.length;
  const featureCount = components[0].mean.length;
  const recordLength = 1 + featureCount + components[0].whitening.length;
  const momentLength = getRecordLength(featureCount, hasDenseMoments);
  // The scratch follows the values, since a column that is left out may land on its first lane.
  const scratch = VALUES + featureCount * LANE_BYTES;
  const scores = scratch + (featureCount + 1) * LANE_BYTES;
  const parameters = scores + k * LANE_BYTES;
  const moments = parameters + 8 * k * recordLength;
  reserve(moments + 8 * k * momentLength);
  kernels.configureBuffers(
    featureCount,
    k,
    components[0].whitening.length > featureCount,
    hasDenseMoments,
    scores,
    scratch,
    parameters,
    moments,
  );

  const { f64 } = heap;
  writeExpConstants(f64);
  let position = parameters >> 3;
  for (const { constant, mean, whitening } of components) {
    f64[position++] = constant;
    for (let index = 0; index < featureCount; index++) f64[position++] = mean[index];
    for (let index = 0; index < whitening.length; index++) f64[position++] = whitening[index];
  }
  f64.fill(0, position, position + k * momentLength);
  return { scores, moments, momentLength };
}

function copyToArray(f64: Float64Array, start: number, end: number): number[] {
  const list: number[] = [];
  for (let position = start; position < end; position++) list.push(f64[position]);
  return list;
}

function writeExpConstants(f64: Float64Array): void {
  f64[EXP_MIN_ARGUMENT >> 3] = -100;
  f64[EXP_LOG2E >> 3] = Math.LOG2E;
  f64[EXP_LN2 >> 3] = Math.LN2;
  f64[EXP_ROUNDER >> 3] = 1.5 * 2 ** 52;
  for (let term = 0, factorial = 1; term < EXP_TERMS; factorial *= ++term) {
    f64[(EXP_SERIES >> 3) + term] = 1 / factorial;
  }
}
