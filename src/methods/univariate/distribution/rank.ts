import { getSampleSize } from "../../../math/interval-statistics.ts";
import { requestMoments } from "../../../passes/class-statistics.ts";
import type { ColumnStatistics, PassGenerator } from "../../../passes/request.ts";
import { DISTRIBUTION_FAMILIES, type DistributionFamily } from "../../../statistics/distributions.ts";
import { estimateLaplace } from "../laplace.ts";
import { estimateLogistic } from "../logistic.ts";
import { sortByBic } from "../mixture/candidate-set.ts";
import { estimateWeibull } from "../weibull.ts";
import {
  computeCriteria,
  createEstimate,
  estimateFromLogMoments,
  estimateFromMoments,
} from "./likelihood.ts";

/** The maximum-likelihood fit of one family. */
export interface FamilyFit {
  family: DistributionFamily;
  /** The maximum-likelihood estimates: an sd has divisor n. */
  parameters: Record<string, number>;
  logLikelihood: number;
  /** -2 log-likelihood + parameter count * log n. Lower is better. */
  bic: number;
}

/** Below this ratio of sd to mean, the logs retain fewer than 4 digits of the column's variation. */
const MIN_COEFFICIENT_OF_VARIATION = 1e-10;

/** Whether the families that are fitted to the logs apply to a column with these statistics. */
export function canFitLogs({ min, mean, sd }: Pick<ColumnStatistics, "min" | "mean" | "sd">): boolean {
  return min > 0 && sd > MIN_COEFFICIENT_OF_VARIATION * mean;
}

/** Fits each family whose support contains the column, and sorts the fits by ascending BIC. */
export function* rankFamilies(column: ColumnStatistics): PassGenerator<FamilyFit[]> {
  const moments = yield* requestMoments(column);
  const estimates = estimateFromMoments(moments);
  estimates.laplace = createEstimate("laplace", yield* estimateLaplace(column));
  estimates.logistic = yield* estimateLogistic(column);
  if (canFitLogs(moments)) {
    const logs = yield* requestMoments(column, true);
    Object.assign(estimates, estimateFromLogMoments(moments.mean, logs));
    estimates.weibull = yield* estimateWeibull(column, logs.mean);
  }
  return sortByBic(
    DISTRIBUTION_FAMILIES.flatMap((family) => {
      const estimate = estimates[family];
      return estimate
        ? { family, parameters: estimate.parameters, ...computeCriteria(estimate, getSampleSize(column)) }
        : [];
    }),
  );
}
