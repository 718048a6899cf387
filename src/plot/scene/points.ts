import { MISSING_LABEL } from "../../data/labels.ts";
import { type Axis, createClampedScale, getSpan } from "../../histogram/axis.ts";
import type { Column } from "../../kernels/column/column.ts";

/** The coordinates of the rows on the two axes of a scatter. */
export interface Projected {
  axes: [Axis, Axis];
  values: [Column, Column];
}

/** The rows of a scatter. In a large table, only the rows of small clusters are dots. */
export interface PointLayer {
  dots: { x: number; y: number; cluster: number }[];
  cells?: Cells;
  /** The number of labeled rows that lack a coordinate, as imputed rows do. */
  incompleteCount: number;
}

/** A grid over the span of both axes, row by row from the bottom. */
export interface Cells {
  columns: number;
  /** The number of data rows in each cell. */
  counts: Uint32Array;
  /** The majority label of each cell. */
  clusters: Int32Array;
}

/** Bounds the size of the figure, independent of the row count. */
export interface DetailLevel {
  maxDotCount: number;
  columns: number;
  rows: number;
}

/** A cluster of at most this many rows could vanish in the cells, or under a marker. */
export const MAX_SMALL_CLUSTER_SIZE = 30;

export function buildPointLayer(
  { axes, values: [xs, ys] }: Projected,
  labels: Int32Array,
  sizes: number[],
  { maxDotCount, columns, rows }: DetailLevel,
): PointLayer {
  const [scaleX, scaleY] = axes.map(createClampedScale);
  const getGridColumn = createCellIndexer(axes[0], columns);
  const getGridRow = createCellIndexer(axes[1], rows);
  const isBinned = labels.length > maxDotCount;
  const counts = new Uint32Array(isBinned ? columns * rows : 0);
  const clusters = new Int32Array(counts.length);
  const voteMargins = new Int32Array(counts.length);
  const dots: PointLayer["dots"] = [];
  let incompleteCount = 0;
  for (let row = 0; row < labels.length; row++) {
    const cluster = labels[row];
    if (cluster === MISSING_LABEL) continue;
    if (!Number.isFinite(xs[row]) || !Number.isFinite(ys[row])) incompleteCount++;
    else if (
      !isBinned ||
      (cluster >= 0 && sizes[cluster] <= MAX_SMALL_CLUSTER_SIZE && dots.length < maxDotCount)
    )
      dots.push({ x: scaleX(xs[row]), y: scaleY(ys[row]), cluster });
    else {
      const cell = getGridRow(ys[row]) * columns + getGridColumn(xs[row]);
      counts[cell]++;
      // The Boyer-Moore majority vote needs no count per cluster.
      if (voteMargins[cell] === 0) clusters[cell] = cluster;
      voteMargins[cell] += clusters[cell] === cluster ? 1 : -1;
    }
  }
  return { dots, cells: isBinned ? { columns, counts, clusters } : undefined, incompleteCount };
}

function createCellIndexer(axis: Axis, count: number): (value: number) => number {
  const getPosition = createClampedScale(axis);
  const [start, end] = getSpan(axis);
  const density = count / (end - start);
  return (value) => Math.min(Math.floor((getPosition(value) - start) * density), count - 1);
}
