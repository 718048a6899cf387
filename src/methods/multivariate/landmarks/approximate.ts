// A landmarks model that reproduces given labels and holds no row: cells start coarse, and those involved in a
// wrong label are split, and then regrouped, until few such labels remain.
import { median, range } from "d3-array";
import type { DenseMatrix } from "../../../math/dense-matrix.ts";
import type { LandmarksModel } from "../../../models/landmarks.ts";
import { type Cell, createCell, listGroupMembers, splitCell } from "./cells.ts";
import { createEvaluator, type Evaluation, type LabeledPoints, selectLabeledRows } from "./evaluate-cells.ts";
import { regroupCells } from "./regroup.ts";

/** The fields of a landmarks model that do not depend on the preprocessing. */
export type LandmarkParameters = Pick<
  LandmarksModel,
  "kind" | "k" | "landmarks" | "clusters" | "sd" | "radii" | "strengths"
>;

export interface ApproximationOptions {
  /** For each cluster, how far beyond its rows a new row still belongs to it. Default: 0 if any row is noise, else no limit. */
  margins?: ArrayLike<number>;
  /** Each row's membership strength. */
  strengths?: Float64Array;
  /** The weighted fraction of wrong labels at which refinement stops. Default 0.002. */
  errorRate?: number;
  /** The landmark count at which it stops too. Default 1,000. */
  maxLandmarks?: number;
}

const INITIAL_CELL_COUNT = 128;
/** The first sample is expected to have this many wrong labels at the requested error rate. */
const INITIAL_SAMPLE_ERRORS = 40;
const MAX_INITIAL_SAMPLE_SIZE = 10_000;
const BANDWIDTH_SAMPLE_SIZE = 500;
/** A sample keeps at least this many rows of each cluster that has them. */
const MIN_CLUSTER_SAMPLE_SIZE = 24;
/** Above this error rate on all rows, the cells are refined again on a larger sample, down to this rate. */
const MAX_ERROR_RATE = 0.025;
/** On more rows, regrouping is too slow unless the error rate exceeds `MAX_ERROR_RATE`. */
const MAX_REGROUPED_ROWS = 3000;
/** Regrouping is not repeated if it leaves more than this fraction of the errors. */
const STALLED_ERROR_RATIO = 0.9;

/**
 * `points` must be distinct. A negative label is noise. `agreement` is the
 * weighted fraction of the points that the model labels as given.
 */
export function approximateLabels(
  points: DenseMatrix,
  labels: Int32Array,
  k: number,
  options: ApproximationOptions = {},
): { parameters: LandmarkParameters; agreement: number } {
  if (k === 0)
    return {
      parameters: { kind: "landmarks", k, landmarks: [], clusters: [], sd: 1, radii: [] },
      agreement: 1,
    };
  const { errorRate = 0.002, maxLandmarks = 1000, strengths } = options;
  const margins = options.margins ?? (labels.some((label) => label < 0) ? new Float64Array(k) : undefined);
  const all = { ...points, labels };
  const initialSize = Math.min(INITIAL_SAMPLE_ERRORS / errorRate, MAX_INITIAL_SAMPLE_SIZE);
  for (let sampleSize = initialSize; ; sampleSize *= 8) {
    const sample =
      points.rowCount > 2 * Math.max(sampleSize, k * MIN_CLUSTER_SAMPLE_SIZE)
        ? sampleEachCluster(all, k, sampleSize)
        : all;
    const refined = refineCells(sample, k, {
      margins,
      errorRate: sample.rowCount <= 2 * initialSize ? errorRate : MAX_ERROR_RATE,
      maxLandmarks,
    });
    const { cells } = refined;
    const evaluation = sample === all ? refined.evaluation : createEvaluator(all, margins)(cells);
    if (sample !== all && evaluation.errorRate > MAX_ERROR_RATE && cells.length < maxLandmarks) continue;
    const parameters: LandmarkParameters = {
      kind: "landmarks",
      k,
      landmarks: cells.map(({ mean }) => Array.from(mean)),
      clusters: cells.map(({ cluster }) => cluster),
      sd: estimateBandwidth(evaluation.squaredDistances),
      ...(margins && { radii: evaluation.radii }),
      ...(strengths && { strengths: averageStrengths(cells, evaluation.nearest, labels, strengths) }),
    };
    return { parameters, agreement: 1 - evaluation.errorRate };
  }
}

/** About `size` evenly spaced rows, with more of the small clusters. */
function sampleEachCluster(points: LabeledPoints, k: number, size: number): LabeledPoints {
  const { labels, rowCount } = points;
  // The last group is the noise.
  const groups = new Int32Array(rowCount);
  for (let row = 0; row < rowCount; row++) groups[row] = labels[row] < 0 ? k : labels[row];
  const rows: number[] = [];
  for (const members of listGroupMembers(groups, k + 1)) {
    const count = Math.min(
      Math.max(Math.floor((members.length * size) / rowCount), MIN_CLUSTER_SAMPLE_SIZE),
      members.length,
    );
    for (let index = 0; index < count; index++)
      rows.push(members[Math.floor((index * members.length) / count)]);
  }
  return selectLabeledRows(points, rows);
}

function refineCells(
  points: LabeledPoints,
  k: number,
  {
    margins,
    errorRate,
    maxLandmarks,
  }: { margins?: ArrayLike<number>; errorRate: number; maxLandmarks: number },
): { cells: Cell[]; evaluation: Evaluation } {
  const maxCellRows = (1.5 * points.rowCount) / INITIAL_CELL_COUNT;
  const subdivide = (cell: Cell, maxRows: number): Cell[] => {
    const halves = cell.rows.length > maxRows ? splitCell(points, cell) : [cell];
    return halves.length > 1 ? halves.flatMap((half) => subdivide(half, maxRows)) : halves;
  };
  let cells = listGroupMembers(points.labels, k).flatMap((rows, cluster) =>
    rows.length > 0 ? subdivide(createCell(points, cluster, rows), maxCellRows) : [],
  );
  const evaluateCells = createEvaluator(points, margins);
  let evaluation = evaluateCells(cells);
  while (evaluation.errorRate > errorRate && cells.length < maxLandmarks) {
    const isWrong = new Uint8Array(points.rowCount);
    const hasWrongRow = new Uint8Array(cells.length);
    for (const row of evaluation.wrongRows) isWrong[row] = hasWrongRow[evaluation.nearest[row]] = 1;
    // An evaluation costs more than a split, so cells are split several times while the error rate is high.
    const sizeRatio = Math.min((MAX_ERROR_RATE / evaluation.errorRate) ** 1.5, 1);
    const split = cells.flatMap((cell, index) =>
      hasWrongRow[index] || cell.rows.some((row) => isWrong[row])
        ? subdivide(cell, sizeRatio * (cell.rows.length - 1))
        : [cell],
    );
    const isSplit = split.length > cells.length;
    if (!isSplit && points.rowCount > MAX_REGROUPED_ROWS && evaluation.errorRate <= MAX_ERROR_RATE) break;
    const nextCells = isSplit
      ? split
      : regroupCells(points, cells, evaluation, margins, STALLED_ERROR_RATIO * errorRate);
    const next = evaluateCells(nextCells);
    const hasStalled = !isSplit && next.errorRate > STALLED_ERROR_RATIO * evaluation.errorRate;
    if (isSplit || next.errorRate < evaluation.errorRate) [cells, evaluation] = [nextCells, next];
    if (hasStalled) break;
  }
  return { cells, evaluation };
}

/** The median positive distance from a row to its landmark, over evenly spaced rows. */
function estimateBandwidth(squaredDistances: Float64Array): number {
  const rows = range(0, squaredDistances.length, Math.ceil(squaredDistances.length / BANDWIDTH_SAMPLE_SIZE));
  return Math.sqrt(median(rows, (row) => squaredDistances[row] || undefined) ?? 1);
}

/** For each landmark, the mean strength of its cluster's rows that are nearest to it. */
function averageStrengths(
  cells: Cell[],
  nearest: Int32Array,
  labels: Int32Array,
  strengths: Float64Array,
): number[] {
  const sums = new Float64Array(cells.length);
  const counts = new Int32Array(cells.length);
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] !== cells[nearest[row]].cluster) continue;
    sums[nearest[row]] += strengths[row];
    counts[nearest[row]]++;
  }
  return Array.from(sums, (sum, index) => (counts[index] > 0 ? sum / counts[index] : 1));
}
