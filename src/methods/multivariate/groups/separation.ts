// Whether two components of a mixture are separated: the antimode test on the rows, along their Fisher discriminant.
import { runScorePass } from "../../../kernels/gaussians/passes.ts";
import { sumBy } from "../../../math/arrays.ts";
import { clamp } from "../../../math/floats.ts";
import {
  combineMatrices,
  computeCovarianceFromWhitening,
  factorizeCovariance,
  invertCovariance,
  multiplyVector,
  type PackedMatrix,
} from "../../../math/packed-matrix.ts";
import { computeDotProduct } from "../../../math/vectors.ts";
import { computeDenseMoments, type MixtureFit } from "../mixture/em.ts";
import { groupRowsByComponent } from "../mixture/moments.ts";
import type { DenseSample } from "../mixture/rows.ts";
import { BIN_COUNT, computeAntimodeEvidence } from "./antimode.ts";

/** The components of a mixture, with the rows for which each has the highest score. */
export interface ComponentGraph {
  members: number[][];
  /** The total weight of each component's members. */
  weights: number[];
  /** The mean log density of each component's members. */
  logDensities: number[];
  pairs: ComponentPair[];
  featureCount: number;
}

export interface ComponentPair {
  first: number;
  second: number;
  /** The distance between the means along the discriminant, in units of the mean of the two standard deviations. */
  distance: number;
  /** The log-likelihood ratio for an antimode between the means. */
  evidence: number;
}

/** Components farther apart than this are separated without a test. */
const MAX_TESTED_DISTANCE = 8;
/** The histogram extends this many standard deviations beyond each mean. */
const MARGIN_SDS = 1.25;

export function buildComponentGraph(rows: DenseSample, fit: MixtureFit): ComponentGraph {
  const { components } = fit;
  const { points } = rows;
  const members = groupRowsByComponent(components, rows.source);
  const scores = new Float64Array(points.rowCount);
  runScorePass(rows.source, components, ({ start, count, best }) =>
    scores.set(best.subarray(0, count), start),
  );
  const weights = members.map((indices) => sumBy(indices, (row) => points.weights[row]));
  const logDensities = members.map(
    (indices, j) => sumBy(indices, (row) => points.weights[row] * scores[row]) / (weights[j] || 1),
  );

  const moments = computeDenseMoments(rows, fit);
  const spreads = components.map(({ mean, whitening }, j) => ({
    mean,
    covariance: computeCovarianceFromWhitening(whitening, points.columnCount),
    sampleCovariance: moments[j].covariance,
  }));
  const pairs: ComponentPair[] = [];
  for (let first = 0; first < components.length; first++) {
    for (let second = 0; second < first; second++) {
      const axis = findDiscriminant(spreads[first], spreads[second], rows.varianceFloors);
      const distance = 2 / (axis.firstSd + axis.secondSd) || 0;
      let evidence = distance > MAX_TESTED_DISTANCE ? Number.POSITIVE_INFINITY : 0;
      if (distance > 0 && evidence === 0) {
        const histogram = new AxisHistogram(rows, axis);
        const counts = histogram.countRows([members[first], members[second]]);
        evidence = histogram.computeEvidence(counts);
        if (evidence > 1 && components.length > 2) {
          // The rows of two components narrow toward their common boundary, where other components take over. Those
          // rows may at most double a bin, so that a third cluster between the two does not connect them.
          const others = members.filter((_, j) => j !== first && j !== second);
          const otherCounts = histogram.countRows(others, true);
          const totals = counts.map((count, bin) => count + Math.min(otherCounts[bin], count));
          evidence = Math.min(evidence, histogram.computeEvidence(totals));
        }
      }
      pairs.push({ first, second, distance, evidence });
    }
  }
  return { members, weights, logDensities, pairs, featureCount: points.columnCount };
}

/** A linear function of a row that is 0 at the first mean and 1 at the second. */
interface Discriminant {
  origin: number[];
  direction: Float64Array;
  firstSd: number;
  secondSd: number;
  /** The mean of the two covariances, and the squared Mahalanobis distance between the means under it. */
  covariance: PackedMatrix;
  squaredDistance: number;
}

/** A component's mean and covariance, and the covariance of its rows, which a constrained model may understate. */
interface ComponentSpread {
  mean: number[];
  covariance: PackedMatrix;
  sampleCovariance: PackedMatrix;
}

function findDiscriminant(
  first: ComponentSpread,
  second: ComponentSpread,
  varianceFloors: number[],
): Discriminant {
  const covariance = combineMatrices([first.covariance, second.covariance], [0.5, 0.5]);
  const difference = new Float64Array(first.mean.length).map((_, i) => second.mean[i] - first.mean[i]);
  const solution = multiplyVector(invertCovariance(covariance, varianceFloors), difference);
  const squaredDistance = computeDotProduct(solution, difference);
  const direction = solution.map((entry) => entry / squaredDistance);
  const computeVariance = (matrix: PackedMatrix): number =>
    computeDotProduct(direction, multiplyVector(matrix, direction));
  const [firstSd, secondSd] = [first, second].map((spread) =>
    Math.sqrt(Math.max(computeVariance(spread.covariance), computeVariance(spread.sampleCovariance))),
  );
  return { origin: first.mean, direction, firstSd, secondSd, covariance, squaredDistance };
}

/** Bins of a discriminant that cover both components. */
class AxisHistogram {
  readonly #rows: DenseSample;
  readonly #axis: Discriminant;
  readonly #start: number;
  readonly #binsPerUnit: number;

  constructor(rows: DenseSample, axis: Discriminant) {
    this.#rows = rows;
    this.#axis = axis;
    this.#start = -MARGIN_SDS * axis.firstSd;
    this.#binsPerUnit = BIN_COUNT / (1 + MARGIN_SDS * (axis.firstSd + axis.secondSd));
  }

  /** The weight of the listed rows in each bin. With `isNearAxis`, only rows as close to the line through the means as members typically are. */
  countRows(rowLists: number[][], isNearAxis = false): Float64Array {
    const { values, columnCount, weights } = this.#rows.points;
    const { origin, direction, covariance, squaredDistance } = this.#axis;
    const whitening = isNearAxis ? factorizeCovariance(covariance, this.#rows.varianceFloors).whitening : [];
    // One standard deviation above the mean of a chi-squared variable.
    const maxSquare = columnCount - 1 + Math.sqrt(2 * (columnCount - 1));
    const offset = new Float64Array(columnCount);
    const counts = new Float64Array(BIN_COUNT);
    for (const rowList of rowLists) {
      for (const row of rowList) {
        let position = 0;
        for (let i = 0; i < columnCount; i++) {
          offset[i] = values[row * columnCount + i] - origin[i];
          position += direction[i] * offset[i];
        }
        const bin = Math.floor((position - this.#start) * this.#binsPerUnit);
        if (!(bin >= 0 && bin < BIN_COUNT)) continue;
        if (isNearAxis && isBeyond(whitening, offset, maxSquare + position * position * squaredDistance))
          continue;
        counts[bin] += weights[row];
      }
    }
    return counts;
  }

  computeEvidence(counts: Float64Array): number {
    const toBin = (position: number): number =>
      clamp(Math.round((position - this.#start) * this.#binsPerUnit), 1, BIN_COUNT - 1);
    return computeAntimodeEvidence(counts, toBin(0), toBin(1));
  }
}

/** Whether the squared Mahalanobis length of `offset` exceeds `maxSquare`. */
function isBeyond(whitening: PackedMatrix, offset: Float64Array, maxSquare: number): boolean {
  let square = 0;
  for (let i = 0, index = 0; i < offset.length && square <= maxSquare; i++) {
    let coordinate = 0;
    for (let j = 0; j <= i; j++) coordinate += whitening[index++] * offset[j];
    square += coordinate * coordinate;
  }
  return square > maxSquare;
}
