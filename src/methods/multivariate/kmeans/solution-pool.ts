import { computeSquaredDistance, type DenseMatrix, sumValues } from "../../../math/dense-matrix.ts";
import type { Solution } from "./sample-lloyd.ts";

const MAX_SOLUTIONS = 6;
/** Sampling error changes the ratio of two sums of squares by up to this, divided by sqrt(rows × k × features). */
const SAMPLING_ERROR_FACTOR = 6;
/** A smaller sample is the complete data, so its sampling error is no larger. */
const MIN_SAMPLE_ROWS = 4096;
/** Two solutions are distinct if a center differs by this many within-cluster sds. */
const MIN_DISTINCT_SDS = 0.5;

/** The distinct solutions within sampling error of the best, which a larger sample may rank differently. */
export class SolutionPool {
  /** Best first. */
  solutions: Solution[] = [];
  /** How often a new distinct solution was within sampling error of the best. */
  nearTieCount = 0;
  /** The maximum ratio of a member's `withinSS` to the best. */
  private readonly maxRatio: number;

  constructor({ rowCount, columnCount }: DenseMatrix, k: number) {
    this.maxRatio =
      1 + SAMPLING_ERROR_FACTOR / Math.sqrt(Math.max(rowCount, MIN_SAMPLE_ROWS) * k * columnCount);
  }

  get bestSS(): number {
    return this.solutions[0]?.withinSS ?? Number.POSITIVE_INFINITY;
  }

  addSolution(candidate: Solution): void {
    const { maxRatio } = this;
    if (candidate.withinSS > maxRatio * this.bestSS) return;
    const equivalent = this.solutions.find((solution) => areEquivalent(solution, candidate));
    if (equivalent && equivalent.withinSS <= candidate.withinSS) return;
    const ranked = [...this.solutions.filter((solution) => solution !== equivalent), candidate].sort(
      (a, b) => a.withinSS - b.withinSS,
    );
    this.solutions = ranked
      .slice(0, MAX_SOLUTIONS)
      .filter(({ withinSS }) => withinSS <= maxRatio * ranked[0].withinSS);
    if (!equivalent && this.solutions.length > 1) this.nearTieCount++;
  }
}

function areEquivalent(first: Solution, second: Solution): boolean {
  const featureCount = first.centers.length / first.weights.length;
  const maxSquare = MIN_DISTINCT_SDS ** 2 * (first.withinSS / sumValues(first.weights) / featureCount);
  const isCoveredBy = (source: Solution, target: Solution): boolean => {
    const isNear = (i: number, j: number): boolean =>
      computeSquaredDistance(source.centers, i, target.centers, j, featureCount) <= maxSquare;
    return source.weights.every((_, i) => isNear(i, i) || target.weights.some((_, j) => isNear(i, j)));
  };
  return isCoveredBy(first, second) && isCoveredBy(second, first);
}
