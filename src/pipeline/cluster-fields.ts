// Builds the result's fields from the cluster summaries. No row is read here, so every backend can use it.
import { sumBy } from "../math/arrays.ts";
import { getSampleSize } from "../math/interval-statistics.ts";
import type { Clustering } from "../models/clustering.ts";
import type { ClusterSummary } from "../passes/cluster-summary.ts";
import type { FeatureScaling } from "../preprocessing/feature-scaling.ts";

/** The fields of a result that follow from its clusters alone. */
export type ClusterFields = Pick<
  Clustering,
  "k" | "sizes" | "weights" | "centers" | "sds" | "ranges" | "withinSS" | "explained"
>;

/** Sizes, centers and sums of squares. With one column, each center is a number. */
export function buildClusterFields(
  { columns, isWeighted }: FeatureScaling,
  clusters: ClusterSummary[],
  sumsOfSquares: Pick<Clustering, "withinSS" | "explained">,
): ClusterFields {
  const isUnivariate = (clusters[0]?.means ?? columns).length === 1;
  const toPoint = (coordinates: number[]): number | number[] => (isUnivariate ? coordinates[0] : coordinates);
  return {
    k: clusters.length,
    sizes: clusters.map(({ count }) => count),
    ...(isWeighted && { weights: clusters.map(({ weight }) => weight) }),
    centers: clusters.map(({ means }) => toPoint(means)),
    sds: clusters.map((cluster) => toPoint(computeSampleSds(cluster))),
    ...(isUnivariate && { ranges: clusters.map(({ range }) => range ?? [Number.NaN, Number.NaN]) }),
    ...sumsOfSquares,
  };
}

/** The variance of noise rows counts as unexplained, so that labeling rows as noise earns nothing. */
export function computeSumsOfSquares(
  { columns, scaling, unit, weight }: FeatureScaling,
  clusters: ClusterSummary[],
  hasNoise: boolean,
): Pick<Clustering, "withinSS" | "explained"> {
  // Lengths are divided by the largest sd before squaring, since the squares of sentinel values overflow.
  const factors = scaling.factors.map((factor) => factor * unit);
  const maxSd = Math.max(...columns.map(({ sd }, column) => sd * factors[column]));
  const sumSquares = (lengths: number[], divisor: number): number =>
    sumBy(lengths, (length, column) => ((length * factors[column]) / divisor) ** 2);
  const nonEmpty = clusters.filter((cluster) => cluster.weight > 0);
  const sumWithin = (divisor: number): number =>
    sumBy(nonEmpty, (cluster) => cluster.weight * sumSquares(cluster.sds, divisor));
  const sumBetween = (): number =>
    sumBy(
      nonEmpty,
      (cluster) =>
        cluster.weight *
        sumSquares(
          cluster.means.map((mean, j) => mean - columns[j].mean),
          maxSd,
        ),
    );
  const total =
    weight *
    sumSquares(
      columns.map(({ sd }) => sd),
      maxSd,
    );
  const explained = hasNoise ? sumBetween() / total : 1 - sumWithin(maxSd) / total;
  return { withinSS: sumWithin(1), explained: nonEmpty.length > 1 ? Math.max(0, explained) : 0 };
}

function computeSampleSds(cluster: ClusterSummary): number[] {
  const n = getSampleSize(cluster);
  return cluster.sds.map((sd) => (n > 1 ? sd * Math.sqrt(n / (n - 1)) : sd));
}
