import { allocateOutput } from "../kernels/block-tasks.ts";
import { packTiles } from "../kernels/screening/kernels.ts";
import type { DenseMatrix } from "../math/dense-matrix.ts";

/**
 * A balanced k-d tree in flat arrays. `values` and `weights` are copies in tree order, in which leaf i holds the
 * `leafSize` rows from `i * leafSize`. Nodes are in preorder: a node with m leaves has its first `m >> 1` leaves
 * under `node + 1`, and the others under `node + 2 * (m >> 1)`.
 */
export interface KdTree extends DenseMatrix {
  /** The input index of each row. */
  order: Int32Array;
  leafSize: number;
  leafCount: number;
  /** For each node, the minimum and maximum of each column, interleaved. */
  boxes: Float64Array;
  /** Each leaf in the layout of the screening kernel. Absent on few columns, where screening does not pay. */
  tiles?: Float32Array;
}

const MIN_SCREENED_COLUMNS = 5;
/** The split column of a node is the one with the largest variance over about this many rows. */
const SPLIT_SAMPLE_SIZE = 32;

/** Indexes at least one row, on any number of columns. */
export function buildKdTree({ values, rowCount, columnCount, weights }: DenseMatrix): KdTree {
  const isScreened = columnCount >= MIN_SCREENED_COLUMNS;
  // Boxes prune less as columns are added, so larger leaves amortize the traversal.
  const leafSize = isScreened ? 64 : 24;
  const leafCount = Math.ceil(rowCount / leafSize);
  const order = allocateOutput<Int32Array>(Int32Array, rowCount);
  for (let row = 0; row < rowCount; row++) order[row] = row;
  const tree: KdTree = {
    values: allocateOutput<Float64Array>(Float64Array, rowCount * columnCount),
    rowCount,
    columnCount,
    weights: undefined,
    order,
    leafSize,
    leafCount,
    boxes: allocateOutput<Float64Array>(Float64Array, (2 * leafCount - 1) * 2 * columnCount),
    tiles: undefined,
  };
  tree.values.set(values.subarray(0, rowCount * columnCount));
  buildNode(tree, 0, 0, leafCount);
  if (weights) tree.weights = toTreeOrder(tree, weights);
  if (isScreened) tree.tiles = packTiles(tree, leafSize);
  return tree;
}

function toTreeOrder({ order }: KdTree, values: Float64Array): Float64Array {
  const ordered = allocateOutput<Float64Array>(Float64Array, order.length);
  for (let row = 0; row < order.length; row++) ordered[row] = values[order[row]];
  return ordered;
}

/** Fills `results` with one value per node: `reduceLeaf` over the rows of a leaf, and `combine` above the leaves. */
export function reduceNodes<Results extends Int32Array | Float64Array>(
  { leafCount, leafSize, rowCount }: KdTree,
  results: Results,
  reduceLeaf: (start: number, end: number) => number,
  combine: (left: number, right: number) => number,
): Results {
  const reduceNode = (node: number, firstLeaf: number, count: number): number => {
    const half = count >> 1;
    results[node] =
      count === 1
        ? reduceLeaf(firstLeaf * leafSize, Math.min((firstLeaf + 1) * leafSize, rowCount))
        : combine(
            reduceNode(node + 1, firstLeaf, half),
            reduceNode(node + 2 * half, firstLeaf + half, count - half),
          );
    return results[node];
  };
  reduceNode(0, 0, leafCount);
  return results;
}

/** The squared distance from a row of `values` to a node's box. `x + |x|` is `2 * max(x, 0)` without a branch. */
export function measureRowToBox(
  { columnCount, boxes }: KdTree,
  node: number,
  values: Float64Array,
  row: number,
): number {
  let sum = 0;
  for (let column = 0, box = 2 * node * columnCount; column < columnCount; column++, box += 2) {
    const value = values[row * columnCount + column];
    const below = boxes[box] - value;
    const above = value - boxes[box + 1];
    const gap = below + Math.abs(below) + (above + Math.abs(above));
    sum += gap * gap;
  }
  return sum / 4;
}

/** The squared distance between a node's box and another in the same layout. */
export function measureBoxToBox({ columnCount, boxes }: KdTree, node: number, box: Float64Array): number {
  let sum = 0;
  for (let index = 0, offset = 2 * node * columnCount; index < box.length; index += 2, offset += 2) {
    const below = boxes[offset] - box[index + 1];
    const above = box[index] - boxes[offset + 1];
    const gap = below + Math.abs(below) + (above + Math.abs(above));
    sum += gap * gap;
  }
  return sum / 4;
}

function buildNode(tree: KdTree, node: number, firstLeaf: number, leafCount: number): void {
  const { values, columnCount, leafSize, boxes } = tree;
  const start = firstLeaf * leafSize;
  const end = Math.min(start + leafCount * leafSize, tree.rowCount);
  const boxLength = 2 * columnCount;
  const box = node * boxLength;
  if (leafCount === 1) {
    for (let column = 0; column < columnCount; column++) {
      let min = values[start * columnCount + column];
      let max = min;
      for (let row = start + 1; row < end; row++) {
        const value = values[row * columnCount + column];
        if (value < min) min = value;
        if (value > max) max = value;
      }
      boxes[box + 2 * column] = min;
      boxes[box + 2 * column + 1] = max;
    }
    return;
  }
  const half = leafCount >> 1;
  partitionRows(tree, findSplitColumn(tree, start, end), start, end - 1, start + half * leafSize);
  buildNode(tree, node + 1, firstLeaf, half);
  buildNode(tree, node + 2 * half, firstLeaf + half, leafCount - half);
  for (let index = box; index < box + boxLength; index += 2) {
    const [left, right] = [index + boxLength, index + 2 * half * boxLength];
    boxes[index] = Math.min(boxes[left], boxes[right]);
    boxes[index + 1] = Math.max(boxes[left + 1], boxes[right + 1]);
  }
}

function findSplitColumn({ values, columnCount }: KdTree, start: number, end: number): number {
  const step = Math.ceil((end - start) / SPLIT_SAMPLE_SIZE);
  let bestColumn = 0;
  let maxScatter = 0;
  for (let column = 0; column < columnCount; column++) {
    const origin = values[start * columnCount + column];
    let count = 0;
    let sum = 0;
    let squares = 0;
    for (let row = start; row < end; row += step, count++) {
      const offset = values[row * columnCount + column] - origin;
      sum += offset;
      squares += offset * offset;
    }
    const scatter = squares - (sum * sum) / count;
    if (scatter > maxScatter) {
      maxScatter = scatter;
      bestColumn = column;
    }
  }
  return bestColumn;
}

/** Floyd-Rivest selection: moves rows so that those before `rank` are no larger in `column` than the others. */
function partitionRows(tree: KdTree, column: number, first: number, last: number, rank: number): void {
  const { values, columnCount, order } = tree;
  let low = first;
  let high = last;
  while (low < high) {
    const count = high - low + 1;
    if (count > 600) {
      // An evenly spaced sample, gathered around `rank`, gives a pivot near the target even on sorted input.
      const sampleCount = Math.floor(count ** (2 / 3) / 2);
      const sampleStart = rank - Math.floor((sampleCount * (rank - low)) / count);
      const sampleEnd = Math.min(sampleStart + sampleCount - 1, high);
      for (let row = sampleStart; row <= sampleEnd; row++)
        swapRows(
          values,
          order,
          columnCount,
          row,
          low + Math.floor(((row - sampleStart) * count) / sampleCount),
        );
      partitionRows(tree, column, sampleStart, sampleEnd, rank);
    }
    const pivot = values[rank * columnCount + column];
    let left = low;
    let right = high;
    while (left <= right) {
      while (values[left * columnCount + column] < pivot) left++;
      while (values[right * columnCount + column] > pivot) right--;
      if (left <= right) swapRows(values, order, columnCount, left++, right--);
    }
    if (right < rank) low = left;
    if (rank < left) high = right;
  }
}

function swapRows(values: Float64Array, order: Int32Array, columnCount: number, a: number, b: number): void {
  const index = order[a];
  order[a] = order[b];
  order[b] = index;
  for (let column = 0; column < columnCount; column++) {
    const value = values[a * columnCount + column];
    values[a * columnCount + column] = values[b * columnCount + column];
    values[b * columnCount + column] = value;
  }
}
