import type { DenseMatrix } from "../../math/dense-matrix.ts";
import type { Arena } from "../runtime.ts";
import type { CentersKernels } from "./interface.ts";
import { withArena } from "./kernels.ts";
import { GROUP_CENTERS, SUMS_HEADER_LENGTH, TILE_ROWS } from "./layout.ts";

/** Weighted sums over each cluster's rows, relative to its center. */
export interface ClusterSums {
  weights: Float64Array;
  /** Sums of squared distances. */
  squares: Float64Array;
  /** Sums of offsets: one row per cluster. */
  offsets: Float64Array;
}

type BufferName =
  "rows" | "tiles" | "weights" | "labels" | "gaps" | "distances" | "centers" | "groups" | "sums";

/**
 * Rows, centers and labels in kernel memory. The arrays that it returns are views, which are invalid after the arena
 * closes or allocates again.
 */
export class AssignmentBuffers {
  readonly arena: Arena<CentersKernels>;
  readonly featureCount: number;
  /** `featureCount`, rounded up to be even. */
  readonly stride: number;
  readonly addresses: Record<BufferName, number>;
  rowCount = 0;
  k = 0;
  private arePacked = false;

  constructor(arena: Arena<CentersKernels>, maxRows: number, featureCount: number, maxK: number) {
    const stride = featureCount + (featureCount & 1);
    const rowCapacity = maxRows + TILE_ROWS;
    const centerCapacity = maxK + GROUP_CENTERS;
    const { allocate } = arena;
    this.arena = arena;
    this.featureCount = featureCount;
    this.stride = stride;
    this.addresses = {
      rows: allocate(8 * rowCapacity * stride),
      tiles: allocate(4 * rowCapacity * (stride + 1)),
      weights: allocate(8 * rowCapacity),
      labels: allocate(4 * rowCapacity),
      gaps: allocate(4 * rowCapacity),
      distances: allocate(8 * rowCapacity),
      centers: allocate(8 * centerCapacity * stride),
      groups: allocate(centerCapacity * (4 + 12 * stride)),
      sums: allocate(8 * centerCapacity * (stride + SUMS_HEADER_LENGTH)),
    };
    this.viewFloat64(this.addresses.weights, maxRows).fill(1);
  }

  /** All rows, `stride` values apart. */
  get rows(): Float64Array {
    return this.viewFloat64(this.addresses.rows, this.rowCount * this.stride);
  }

  get weights(): Float64Array {
    return this.viewFloat64(this.addresses.weights, this.rowCount);
  }

  get labels(): Int32Array {
    return new Int32Array(this.arena.heap.i32.buffer, this.addresses.labels, this.rowCount);
  }

  /** After `assignLabels`, a lower bound on each row's distance to its second center minus that to its first. */
  get gaps(): Float32Array {
    return new Float32Array(this.arena.heap.f32.buffer, this.addresses.gaps, this.rowCount);
  }

  /** After `accumulateSums`, each row's squared distance from its center. */
  get distances(): Float64Array {
    return this.viewFloat64(this.addresses.distances, this.rowCount);
  }

  viewFloat64(address: number, length: number): Float64Array {
    return new Float64Array(this.arena.heap.f64.buffer, address, length);
  }

  getRow(index: number): Float64Array {
    return this.viewFloat64(this.addresses.rows + 8 * index * this.stride, this.featureCount);
  }

  /** Sets the centers from a row-major matrix. */
  setCenters(centers: Float64Array): void {
    this.k = centers.length / this.featureCount;
    this.writeRows(centers, this.k, this.addresses.centers);
    this.arena.kernels.packCenters(this.k, this.stride, this.addresses.centers, this.addresses.groups);
  }

  /** Call after writing `rowCount` new rows. */
  setRowCount(rowCount: number): void {
    this.rowCount = rowCount;
    this.arePacked = false;
  }

  /** Labels each row with its nearest center. */
  assignLabels(): void {
    const { rowCount, k, featureCount, stride, arena } = this;
    const { rows, tiles, centers, groups, labels, gaps } = this.addresses;
    if (!this.arePacked) arena.kernels.packRows(rowCount, stride, rows, tiles);
    this.arePacked = true;
    arena.kernels.assignNearest(rowCount, k, featureCount, rows, tiles, centers, groups, labels, gaps);
  }

  /** Gives a row labeled 2j or 2j + 1 the label of the nearer of those two centers. */
  assignWithinPairs(): void {
    const { rows, labels, centers } = this.addresses;
    this.arena.kernels.assignWithinPairs(this.rowCount, this.stride, rows, labels, centers);
  }

  /** Adds the rows to the cluster sums. Returns the weighted sum of the squared distances above `threshold`. */
  accumulateSums(threshold = Number.POSITIVE_INFINITY): number {
    const { rowCount, stride, arena } = this;
    const { rows, weights, labels, centers, sums, distances } = this.addresses;
    return arena.kernels.accumulateSums(
      rowCount,
      stride,
      rows,
      weights,
      labels,
      centers,
      sums,
      distances,
      threshold,
    );
  }

  assignAndAccumulate(centers: Float64Array): void {
    this.setCenters(centers);
    this.assignLabels();
    this.accumulateSums();
  }

  /** Moves the cluster sums into `target`, and resets them to zero. */
  takeSums(target = createClusterSums(this.k, this.featureCount)): ClusterSums {
    const { k, featureCount } = this;
    const { f64 } = this.arena.heap;
    const start = this.addresses.sums / 8;
    const recordLength = this.stride + SUMS_HEADER_LENGTH;
    for (let label = 0, index = start; label < k; label++, index += recordLength) {
      target.weights[label] = f64[index];
      target.squares[label] = f64[index + 1];
      for (let j = 0; j < featureCount; j++)
        target.offsets[label * featureCount + j] = f64[index + SUMS_HEADER_LENGTH + j];
    }
    f64.fill(0, start, start + k * recordLength);
    return target;
  }

  /** Copies a row-major matrix to an address, padding each row to the stride. */
  writeRows(values: Float64Array, rowCount: number, address: number): void {
    const { featureCount, stride } = this;
    const target = this.viewFloat64(address, rowCount * stride);
    if (stride === featureCount) {
      target.set(values.subarray(0, target.length));
      return;
    }
    for (let row = 0; row < rowCount; row++) {
      for (let j = 0; j < featureCount; j++) target[row * stride + j] = values[row * featureCount + j];
    }
  }
}

export function createClusterSums(k: number, featureCount: number): ClusterSums {
  return {
    weights: new Float64Array(k),
    squares: new Float64Array(k),
    offsets: new Float64Array(k * featureCount),
  };
}

/** Runs a callback with buffers that hold `matrix` and have capacity for `maxK` centers. */
export function withAssignmentBuffers<Result>(
  matrix: DenseMatrix,
  maxK: number,
  use: (buffers: AssignmentBuffers) => Result,
): Result {
  return withArena((arena) => {
    const buffers = new AssignmentBuffers(arena, matrix.rowCount, matrix.columnCount, maxK);
    buffers.writeRows(matrix.values, matrix.rowCount, buffers.addresses.rows);
    buffers.setRowCount(matrix.rowCount);
    if (matrix.weights) buffers.weights.set(matrix.weights.subarray(0, matrix.rowCount));
    return use(buffers);
  });
}
