import { computeClusterMoments } from "../../kernels/centers/moments.ts";
import type { Column } from "../../kernels/column/column.ts";
import { computeFiniteWidth, computeUnitScale } from "../../math/floats.ts";
import type { ClusterSummary } from "../../passes/cluster-summary.ts";
import type { FeatureMatrix } from "../../preprocessing/feature-matrix.ts";

/** Each cluster's size, and its mean and sd in every column. Rows with a negative label are excluded. */
export function summarizeClusters(
  { data, columns }: FeatureMatrix,
  labels: Int32Array,
  k: number,
): ClusterSummary[] {
  if (k === 0) return [];
  const anchorRows = findFirstMembers(labels, data.weights, k);
  const robustScales = columns.map(({ robustScale, sd }) => computeUnitScale(robustScale?.spread ?? sd));
  const clusters: ClusterSummary[] = computeClusterMoments(data, labels, anchorRows, robustScales);
  // At the robust scale, the squares overflow in a cluster that holds a sentinel value among others.
  if (clusters.some(({ weight, sds }) => weight > 0 && !sds.every(Number.isFinite))) {
    const rangeScales = columns.map(({ min, max }) => computeUnitScale(computeFiniteWidth(min, max)));
    const coarse = computeClusterMoments(data, labels, anchorRows, rangeScales);
    clusters.forEach((cluster, label) => {
      const selectFinite = (key: "means" | "sds"): number[] =>
        cluster.sds.map((sd, column) => (Number.isFinite(sd) ? cluster : coarse[label])[key][column]);
      Object.assign(cluster, { means: selectFinite("means"), sds: selectFinite("sds") });
    });
  }
  if (columns.length === 1) addRanges(clusters, data.columns[0], labels);
  return clusters;
}

/** The first row of positive weight in each cluster. Sums are taken around it, so that an offset costs no precision. */
function findFirstMembers(labels: Int32Array, weights: Float64Array | undefined, k: number): number[] {
  const members = new Array<number>(k).fill(-1);
  for (let row = 0, foundCount = 0; row < labels.length && foundCount < k; row++) {
    if (labels[row] < 0 || members[labels[row]] >= 0 || weights?.[row] === 0) continue;
    members[labels[row]] = row;
    foundCount++;
  }
  return members;
}

function addRanges(clusters: ClusterSummary[], column: Column, labels: Int32Array): void {
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] < 0) continue;
    const cluster = clusters[labels[row]];
    cluster.range ??= [column[row], column[row]];
    cluster.range[0] = Math.min(cluster.range[0], column[row]);
    cluster.range[1] = Math.max(cluster.range[1], column[row]);
  }
}
