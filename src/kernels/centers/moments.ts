import { allocateOutput, defineBlockTask, shareInput } from "../block-tasks.ts";
import { copyRows } from "../column/column.ts";
import type { ColumnTable } from "../row-blocks.ts";
import { withArena } from "./kernels.ts";
import { MOMENT_SLOTS } from "./layout.ts";
import { planBlocks, shareTable } from "./passes.ts";

/** One cluster's row count and weight, and its mean and population sd in each column. */
export interface ClusterMoments {
  count: number;
  weight: number;
  means: number[];
  sds: number[];
}

interface MomentsInput {
  table: ColumnTable;
  labels: Int32Array;
  anchorRows: number[];
  scales: number[];
  /** Each task block sums this many column pairs over all rows, so no partial sums need reducing. */
  pairsPerBlock: number;
  output: Float64Array;
}

const CHUNK_ROWS = 1024;

const runMomentBlocks = /* @__PURE__ */ defineBlockTask<MomentsInput>("moments", (input, blocks) => {
  const { table, labels, anchorRows, scales, pairsPerBlock, output } = input;
  const { columns, rowCount, weights } = table;
  const k = anchorRows.length;
  const pitch = 8 * Math.min(CHUNK_ROWS, rowCount);
  withArena(({ kernels, heap, allocate }) => {
    const [pair, chunkWeights, chunkLabels, moments] = [2 * pitch, pitch, pitch, 8 * output.length].map(
      allocate,
    );
    const { f64, i32 } = heap;
    const slots = f64.subarray(moments / 8, moments / 8 + output.length);
    f64.fill(1, chunkWeights / 8, (chunkWeights + pitch) / 8);
    for (const block of blocks) {
      const firstColumn = 2 * pairsPerBlock * block;
      const endColumn = Math.min(firstColumn + 2 * pairsPerBlock, columns.length);
      for (let column = firstColumn; column < endColumn; column++) {
        for (let label = 0; label < k; label++)
          slots[getSlotIndex(label, column, k)] = columns[column][Math.max(anchorRows[label], 0)] / 2;
      }
      for (let start = 0; start < rowCount; start += CHUNK_ROWS) {
        const end = Math.min(start + CHUNK_ROWS, rowCount);
        i32.set(labels.subarray(start, end), chunkLabels >>> 2);
        if (weights) copyRows(weights, start, end, f64, chunkWeights >>> 3);
        for (let first = firstColumn; first < endColumn; first += 2) {
          const second = Math.min(first + 1, columns.length - 1);
          copyRows(columns[first], start, end, f64, pair >>> 3);
          copyRows(columns[second], start, end, f64, (pair + pitch) >>> 3);
          const target = moments + 8 * getSlotIndex(0, first, k);
          kernels.accumulateMoments(
            end - start,
            pair,
            pitch,
            chunkWeights,
            chunkLabels,
            scales[first],
            scales[second],
            target,
          );
        }
      }
      const firstSlot = getSlotIndex(0, firstColumn, k);
      output.set(slots.subarray(firstSlot, getSlotIndex(0, endColumn + (endColumn & 1), k)), firstSlot);
    }
  });
});

/**
 * The moments of each cluster, ignoring rows with a negative label. Cluster j is summed relative to its member
 * `anchorRows[j]`, and column c in units of 1 / `scales[c]`, so that neither an offset nor a scale loses precision.
 */
export function computeClusterMoments(
  table: ColumnTable,
  labels: Int32Array,
  anchorRows: number[],
  scales: number[],
): ClusterMoments[] {
  const k = anchorRows.length;
  const pairCount = Math.ceil(table.columns.length / 2);
  const pairsPerBlock = Math.ceil(pairCount / planBlocks(table).blockCount);
  const output = allocateOutput<Float64Array>(Float64Array, getSlotIndex(0, 2 * pairCount, k));
  runMomentBlocks(
    {
      table: shareTable(table),
      labels: shareInput(labels.subarray()),
      anchorRows,
      scales,
      pairsPerBlock,
      output,
    },
    Math.ceil(pairCount / pairsPerBlock),
  );
  return anchorRows.map((_, label) => {
    const header = getSlotIndex(label, 0, k);
    const cluster: ClusterMoments = {
      count: output[header + 2],
      weight: output[header + 3],
      means: [],
      sds: [],
    };
    scales.forEach((scale, column) => {
      const slot = getSlotIndex(label, column, k);
      const offset = output[slot + 4] / cluster.weight;
      const variance = Math.max(output[slot + 6] / cluster.weight - offset * offset, 0);
      cluster.means.push(2 * (output[slot] + offset / scale));
      cluster.sds.push(2 * (Math.sqrt(variance) / scale));
    });
    return cluster;
  });
}

/** The index of a cluster's origin in one column. Moments are stored for two columns at a time. */
function getSlotIndex(label: number, column: number, k: number): number {
  return ((column >> 1) * k + label) * MOMENT_SLOTS + (column & 1);
}
