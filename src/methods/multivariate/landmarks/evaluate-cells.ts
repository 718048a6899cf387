import {
  computeSquaredDistance,
  type DenseMatrix,
  selectRows,
  sumValues,
} from "../../../math/dense-matrix.ts";
import { createNearestPointFinder } from "../../../neighbors/nearest-points.ts";
import { type Cell, listGroupMembers } from "./cells.ts";

/** Distinct rows, each with a cluster or a negative label for noise. */
export interface LabeledPoints extends DenseMatrix {
  labels: Int32Array;
}

/** How a set of cells labels the rows. */
export interface Evaluation {
  nearest: Int32Array;
  squaredDistances: Float64Array;
  radii?: number[];
  wrongRows: number[];
  errorRate: number;
}

export function selectLabeledRows(points: LabeledPoints, rows: ArrayLike<number>): LabeledPoints {
  return { ...selectRows(points, rows), labels: Int32Array.from(rows, (row) => points.labels[row]) };
}

/** Returns a function that labels the points as a model of the given cells would. With `margins`, it fits radii. */
export function createEvaluator(
  points: LabeledPoints,
  margins?: ArrayLike<number>,
): (cells: Cell[]) => Evaluation {
  const { values, rowCount, columnCount, labels, weights } = points;
  const findNearest = createNearestPointFinder(points);
  const totalWeight = weights ? sumValues(weights) : rowCount;
  return (cells) => {
    const means = new Float64Array(cells.length * columnCount);
    for (const [index, { mean }] of cells.entries()) means.set(mean, index * columnCount);
    const nearest = findNearest({ values: means, rowCount: cells.length, columnCount });
    const squaredDistances = new Float64Array(rowCount);
    for (let row = 0; row < rowCount; row++)
      squaredDistances[row] = computeSquaredDistance(values, row, means, nearest[row], columnCount);
    const radii =
      margins &&
      listGroupMembers(nearest, cells.length).map((rows, index) => {
        const { cluster } = cells[index];
        return fitRadius(points, squaredDistances, rows, cluster, margins[cluster]);
      });
    const wrongRows: number[] = [];
    let wrongWeight = 0;
    for (let row = 0; row < rowCount; row++) {
      const index = nearest[row];
      const isOutside = radii && squaredDistances[row] > radii[index] * radii[index];
      if (isOutside ? labels[row] < 0 : labels[row] === cells[index].cluster) continue;
      wrongRows.push(row);
      wrongWeight += weights ? weights[row] : 1;
    }
    return { nearest, squaredDistances, radii, wrongRows, errorRate: wrongWeight / totalWeight };
  };
}

/** The radius that best separates a cluster's rows from noise, among the `rows` nearest to one of its landmarks. */
function fitRadius(
  { labels, weights }: LabeledPoints,
  squaredDistances: Float64Array,
  rows: Int32Array,
  cluster: number,
  margin: number,
): number {
  let nearestNoise = Number.POSITIVE_INFINITY;
  for (const row of rows) if (labels[row] < 0) nearestNoise = Math.min(nearestNoise, squaredDistances[row]);
  let inner = 0;
  const contested: number[] = [];
  for (const row of rows) {
    if (labels[row] >= 0 && labels[row] !== cluster) continue;
    if (squaredDistances[row] < nearestNoise) inner = Math.max(inner, squaredDistances[row]);
    else contested.push(row);
  }
  contested.sort((a, b) => squaredDistances[a] - squaredDistances[b]);
  let outer = nearestNoise;
  for (let index = 0, gain = 0; index < contested.length; index++) {
    const row = contested[index];
    gain += (labels[row] < 0 ? -1 : 1) * (weights ? weights[row] : 1);
    if (gain <= 0) continue;
    gain = 0;
    inner = squaredDistances[row];
    outer = squaredDistances[contested[index + 1]] ?? Number.POSITIVE_INFINITY;
  }
  const innerRadius = Math.sqrt(inner);
  return innerRadius + Math.min((Math.sqrt(outer) - innerRadius) / 2, Math.max(margin, innerRadius / 4));
}
