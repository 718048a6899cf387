import { findIndices } from "../math/arrays.ts";

/** The statistics of one cluster, with an entry for every column, before scaling. */
export interface ClusterSummary {
  /** The row count, including rows of weight 0. */
  count: number;
  weight: number;
  /** NaN if `weight` is 0. */
  means: number[];
  /** With denominator n, not n - 1. */
  sds: number[];
  /** The minimum and maximum, if there is one column. */
  range?: [number, number];
}

/** Means that differ by less than this many standard deviations of their clusters count as equal. */
const TIE_TOLERANCE = 1e-9;

/** The indices of the clusters with positive weight, in lexicographic order of their means. */
export function orderByCenter(clusters: Pick<ClusterSummary, "weight" | "means" | "sds">[]): number[] {
  return findIndices(clusters, ({ weight }) => weight > 0).sort((a, b) => {
    const [first, second] = [clusters[a], clusters[b]];
    for (let column = 0; column < first.means.length; column++) {
      const difference = first.means[column] - second.means[column];
      if (Math.abs(difference) > TIE_TOLERANCE * Math.min(first.sds[column], second.sds[column]))
        return difference;
    }
    return 0;
  });
}
