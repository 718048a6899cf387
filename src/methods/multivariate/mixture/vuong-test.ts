import { runScorePass } from "../../../kernels/gaussians/passes.ts";
import { appendBackground } from "../../../models/gaussians.ts";
import { hasLowerBic, type MixtureFit } from "./em.ts";
import type { DenseSample } from "./rows.ts";

/** The z-score required for significance. */
const MIN_Z_SCORE = 3;

/**
 * Vuong's (1989) test of whether `first` fits better than `second`. On non-Gaussian clusters, such as rings, a search
 * finds partitions whose small total gain is the sum of large gains and losses on individual rows.
 */
export function isSignificantlyBetter(rows: DenseSample, first: MixtureFit, second: MixtureFit): boolean {
  if (!hasLowerBic(first, second)) return false;
  const differences = new Float64Array(rows.points.rowCount);
  runScorePass(rows.source, appendBackground(first.components, first.noiseScore), ({ start, count, best }) =>
    differences.set(best.subarray(0, count), start),
  );
  runScorePass(
    rows.source,
    appendBackground(second.components, second.noiseScore),
    ({ start, count, best }) => {
      for (let i = 0; i < count; i++) differences[start + i] -= best[i];
    },
  );
  const { weights } = rows.points;
  // The variance uses only negative differences, so that a small distant cluster can be significant.
  const squares =
    2 * differences.reduce((sum, difference, row) => sum + weights[row] * Math.min(difference, 0) ** 2, 0);
  return !((second.bic - first.bic) / 2 <= MIN_Z_SCORE * Math.sqrt(squares));
}
