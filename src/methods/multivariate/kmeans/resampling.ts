// Decides from a pass over all rows whether the sample omitted a small or distant cluster.
import { sumValues } from "../../../math/dense-matrix.ts";
import type { AssignmentPassResult } from "./lloyd.ts";

/** The expected number of draws below which a cluster is poorly estimated. */
const MIN_DRAWS_PER_CLUSTER = 10;
/** Outliers matter once their sum of squares is this fraction of a mean cluster's. */
const MIN_OUTLIER_FRACTION = 0.2;

/** The squared distance above which a row is an outlier: six sds above the mean of a normal cluster's chi-square. */
export function computeOutlierThreshold(meanSquare: number, featureCount: number): number {
  return meanSquare * (1 + 6 * Math.sqrt(2 / featureCount) + 10 / featureCount);
}

/** Whether centers from a sample of `drawCount` rows may have missed a cluster. */
export function needsResampling(
  { weights, centers, withinSS, outlierSS }: AssignmentPassResult,
  drawCount: number,
): boolean {
  if (!(withinSS > 0)) return false;
  return (
    outlierSS > (MIN_OUTLIER_FRACTION * withinSS) / centers.length ||
    Math.min(...weights) < (MIN_DRAWS_PER_CLUSTER / drawCount) * sumValues(weights)
  );
}
