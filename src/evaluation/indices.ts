import type { Data } from "../data/dataset.ts";
import { sumBy } from "../math/arrays.ts";
import {
  applyDistanceFactors,
  computeShiftedMoments,
  countRows,
  type LabeledGroup,
  readGroups,
  type ScoreOptions,
} from "./groups.ts";
import type { Labels } from "./labels.ts";

/** A group's mean in each column, as `origin` and `offset`, whose sum would lose precision. */
type Centroid = ReturnType<typeof computeShiftedMoments>[];

/**
 * The Calinski-Harabasz index: the variance between the groups over the variance within them. The higher,
 * the better. It is NaN unless there are at least two groups, and more rows than groups.
 */
export function calinskiHarabasz(data: Data, labels: Labels, options?: ScoreOptions): number {
  const groups = applyDistanceFactors(readGroups(data, labels, options));
  const rowCount = countRows(groups);
  if (groups.length < 2) return Number.NaN;
  const centers = groups.map(({ columns }) => columns.map(computeShiftedMoments));
  const within = sumBy(centers, (center) => sumBy(center, ({ squares }) => squares));
  const between = sumBy(centers[0], (_, column) => {
    const means = centers.map((center) => subtractCentroids(center, centers[0], column));
    const mean = sumBy(groups, ({ size }, index) => size * means[index]) / rowCount;
    return sumBy(groups, ({ size }, index) => size * (means[index] - mean) ** 2);
  });
  return between / (groups.length - 1) / (within / (rowCount - groups.length));
}

/**
 * The Davies-Bouldin index: the mean, over the groups, of the worst ratio of two groups' radii to the
 * distance between their centers. The lower, the better. It is NaN for a single group.
 */
export function daviesBouldin(data: Data, labels: Labels, options?: ScoreOptions): number {
  const groups = applyDistanceFactors(readGroups(data, labels, options));
  if (groups.length < 2) return Number.NaN;
  const centers = groups.map(({ columns }) => columns.map(computeShiftedMoments));
  const radii = groups.map((group, index) => computeMeanRadius(group, centers[index]));
  const maxRatios = groups.map(() => 0);
  for (let a = 0; a < groups.length; a++) {
    for (let b = 0; b < a; b++) {
      const squared = sumBy(
        centers[a],
        (_, column) => subtractCentroids(centers[a], centers[b], column) ** 2,
      );
      const ratio = squared > 0 ? (radii[a] + radii[b]) / Math.sqrt(squared) : Number.POSITIVE_INFINITY;
      maxRatios[a] = Math.max(maxRatios[a], ratio);
      maxRatios[b] = Math.max(maxRatios[b], ratio);
    }
  }
  return sumBy(maxRatios, (ratio) => ratio) / groups.length;
}

function subtractCentroids(first: Centroid, second: Centroid, column: number): number {
  return first[column].origin - second[column].origin + (first[column].offset - second[column].offset);
}

function computeMeanRadius({ size, columns }: LabeledGroup, center: Centroid): number {
  const squares = new Float64Array(size);
  columns.forEach((values, column) => {
    const { origin, offset } = center[column];
    for (let row = 0; row < size; row++) squares[row] += (values[row] - origin - offset) ** 2;
  });
  let sum = 0;
  for (let row = 0; row < size; row++) sum += Math.sqrt(squares[row]);
  return sum / size;
}
