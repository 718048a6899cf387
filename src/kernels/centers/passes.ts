// Passes over all rows of a table with the center kernels.
import { allocateOutput, defineBlockTask, shareInput } from "../block-tasks.ts";
import { type AffineScaling, type ColumnTable, countFeatures, withRowBlockReader } from "../row-blocks.ts";
import { type ClusterSums, createClusterSums } from "./assignment-buffers.ts";

/** What one assignment pass reads and writes. The output arrays must come from `allocateOutput`. */
export interface AssignmentRequest {
  centers: Float64Array;
  labels?: Int32Array;
  gaps?: Float32Array;
  /** The squared distance above which a row counts toward `outlierSS`. */
  outlierThreshold?: number;
}

export interface AssignmentSums extends ClusterSums {
  /** The weighted sum of the squared distances above `outlierThreshold`. */
  outlierSS: number;
}

interface AssignmentInput extends AssignmentRequest {
  scaling: AffineScaling;
  table: ColumnTable;
  rowsPerBlock: number;
  /** One record per block: weights, squares, offsets and `outlierSS`. */
  records?: Float64Array;
}

/** Enough blocks to balance 8 threads, and few enough that reducing their sums costs nothing. */
const MAX_BLOCKS = 32;
/** With fewer values, a block takes less time than a message to another thread. */
const MIN_BLOCK_VALUES = 131_072;

const runAssignmentBlocks = /* @__PURE__ */ defineBlockTask<AssignmentInput>("assign", (input, blocks) => {
  const { scaling, table, centers, labels, gaps, outlierThreshold, rowsPerBlock, records } = input;
  const k = centers.length / Math.max(countFeatures(scaling), 1);
  withRowBlockReader(scaling, table, k, (reader) => {
    reader.buffers.setCenters(centers);
    for (const block of blocks) {
      let outlierSS = 0;
      reader.forEachBlock(
        (buffers, start) => {
          buffers.assignLabels();
          if (records) outlierSS += buffers.accumulateSums(outlierThreshold);
          labels?.set(buffers.labels, start);
          gaps?.set(buffers.gaps, start);
        },
        block * rowsPerBlock,
        Math.min((block + 1) * rowsPerBlock, table.rowCount),
      );
      if (!records) continue;
      const recordLength = 2 * k + centers.length + 1;
      const record = records.subarray(block * recordLength, (block + 1) * recordLength);
      reader.buffers.takeSums(viewSums(record, k));
      record[recordLength - 1] = outlierSS;
    }
  });
});

/** Each row's nearest center, or -1 for a missing row. Without features, `centers` is `[0]`. */
export function assignNearestCenters(
  scaling: AffineScaling,
  table: ColumnTable,
  centers: Float64Array,
): Int32Array {
  const labels = allocateOutput<Int32Array>(Int32Array, table.rowCount);
  assignRows(scaling, table, { centers, labels });
  return labels;
}

/** Assigns every row to its nearest center, without summing. */
export function assignRows(scaling: AffineScaling, table: ColumnTable, request: AssignmentRequest): void {
  const { rowsPerBlock, blockCount } = planBlocks(table);
  runAssignmentBlocks({ ...request, scaling, table: shareTable(table), rowsPerBlock }, blockCount);
}

/** Assigns every row to its nearest center, and returns each cluster's sums. */
export function runAssignmentPass(
  scaling: AffineScaling,
  table: ColumnTable,
  request: AssignmentRequest,
): AssignmentSums {
  const k = request.centers.length / countFeatures(scaling);
  const { rowsPerBlock, blockCount } = planBlocks(table);
  const total = new Float64Array(2 * k + request.centers.length + 1);
  const records = allocateOutput<Float64Array>(Float64Array, blockCount * total.length);
  runAssignmentBlocks({ ...request, scaling, table: shareTable(table), rowsPerBlock, records }, blockCount);
  for (let start = 0; start < records.length; start += total.length) {
    for (let index = 0; index < total.length; index++) total[index] += records[start + index];
  }
  return { ...viewSums(total, k), outlierSS: total[total.length - 1] };
}

/** The weighted sums of the scaled coordinates, and the lower triangle of those of their products. */
export function sumCrossProducts(
  scaling: AffineScaling,
  table: ColumnTable,
): { sums: Float64Array; products: Float64Array } {
  return withRowBlockReader(scaling, table, 1, (reader) => {
    const { buffers } = reader;
    const { featureCount, stride, addresses, arena } = buffers;
    const productsAddress = arena.allocate(8 * stride * stride);
    buffers.setCenters(new Float64Array(featureCount));
    reader.forEachBlock(() => {
      buffers.assignLabels();
      buffers.accumulateSums();
      const { labels, rowCount } = buffers;
      for (let row = labels.indexOf(-1); row >= 0; row = labels.indexOf(-1, row + 1))
        buffers.getRow(row).fill(0);
      arena.kernels.accumulateCrossProducts(
        rowCount,
        stride,
        addresses.rows,
        addresses.weights,
        productsAddress,
      );
    });
    const padded = buffers.viewFloat64(productsAddress, stride * stride);
    const products = new Float64Array(featureCount ** 2).map(
      (_, index) => padded[Math.floor(index / featureCount) * stride + (index % featureCount)],
    );
    return { sums: buffers.takeSums(createClusterSums(1, featureCount)).offsets, products };
  });
}

/** The fixed blocks of a pass over `table`. They depend only on its dimensions. */
export function planBlocks({ rowCount, columns }: ColumnTable): { rowsPerBlock: number; blockCount: number } {
  const rowsPerBlock =
    1024 * Math.ceil(Math.max(rowCount / MAX_BLOCKS, MIN_BLOCK_VALUES / columns.length) / 1024);
  return { rowsPerBlock, blockCount: Math.ceil(rowCount / rowsPerBlock) };
}

/** The table as a block task's input. */
export function shareTable({ columns, rowCount, weights }: ColumnTable): ColumnTable {
  return { columns: columns.map(shareInput), rowCount, weights: weights && shareInput(weights) };
}

function viewSums(record: Float64Array, k: number): ClusterSums {
  return {
    weights: record.subarray(0, k),
    squares: record.subarray(k, 2 * k),
    offsets: record.subarray(2 * k, record.length - 1),
  };
}
