// Whether a value is the sum or the mean of others, and how likely such a match is by chance.
import { Aggregate } from "./aggregate.ts";

/** Rows that summarize other rows. */
export interface SummaryMatch {
  kind: "sum" | "mean" | "subtotals";
  /** The first one identifies the match across columns. */
  rows: number[];
  /** The estimated probability of so close a match in ordinary data, weighted by CENTRAL_MATCH_PENALTY. */
  chance: number;
  /** The number of nonzero values in a sum that matches without rounding; otherwise 0. */
  exactTermCount: number;
  /** Rows between a total and the table's edge, which are neither in the total nor a sum or mean. */
  outerRows: number[];
}

/**
 * A sum larger than every term needs a dominant row, which few tables have. Every table has rows near its mean, so a
 * match inside the data's range must be this much less likely to keep the rate of false positives equally low.
 */
const CENTRAL_MATCH_PENALTY = 100;
/** The relative error that summation in another order, or printing to 15 digits, can cause. */
const FLOAT_TOLERANCE = 1e-12;
/** A few values can share a small divisor by chance, so only a coarse grid counts. */
const MAX_GRID_MULTIPLE = 100;
const MAX_SAMPLE_SIZE = 1000;

/** The largest power of ten that divides `value`: 0.01 for 12.25, and 100 for 1200. */
function getLastDigitUnit(value: number): number {
  const [significand, exponent] = Number(Math.abs(value).toPrecision(13)).toExponential().split("e");
  return 10 ** (Number(exponent) - Math.max(significand.length - 2, 0));
}

function computeGcd(a: number, b: number): number {
  return b === 0 ? a : computeGcd(b, a % b);
}

/** Tests the values of one column. */
export class ColumnMatcher {
  readonly values: Float64Array;
  readonly aggregate: Aggregate;
  /** The unit to which the cells are rounded. */
  readonly resolution: number;
  /** A multiple of the resolution, if the values lie on a coarser grid such as 0.25 or a unit price. */
  private readonly gridStep: number;
  private readonly sample: number[] = [];
  private readonly columnCount: number;

  /** `columnCount` is the number of columns that are tested, each of which could match by chance. */
  constructor(values: Float64Array, columnCount: number) {
    this.values = values;
    this.aggregate = new Aggregate().addAll(values);
    this.columnCount = columnCount;
    const stride = Math.ceil(values.length / MAX_SAMPLE_SIZE);
    for (let row = 0; row < values.length; row += stride)
      if (Number.isFinite(values[row])) this.sample.push(values[row]);
    const units = this.sample.filter(Boolean).slice(0, 100).map(getLastDigitUnit);
    // The lower quartile ignores both trailing zeros and a mean that has more decimals.
    this.resolution = units.sort((a, b) => a - b)[(units.length - 1) >> 2] ?? 1;
    const multiples = this.sample.map((value) => Math.round(Math.abs(value) / this.resolution));
    this.gridStep = this.resolution * (multiples.filter(Number.isSafeInteger).reduce(computeGcd, 0) || 1);
  }

  /** The spacing of the values that `value` could have had. */
  getGridStep(value: number): number {
    return Math.abs(value) < MAX_GRID_MULTIPLE * this.gridStep ? this.gridStep : this.resolution;
  }

  /** Half a unit for the total, and three standard deviations of the terms' uniform rounding errors. */
  getSumTolerance({ termCount, absoluteSum }: Aggregate): number {
    return this.resolution * (0.5 + 3 * Math.sqrt(termCount / 12)) + FLOAT_TOLERANCE * absoluteSum;
  }

  isExactSum(value: number, terms: Aggregate): boolean {
    return Math.abs(value - terms.sum) <= FLOAT_TOLERANCE * terms.absoluteSum;
  }

  /** The chance that `value` is this close to the sum of `terms`; undefined if it is not within their rounding. */
  matchSum(value: number, terms: Aggregate): number | undefined {
    const difference = Math.abs(value - terms.sum);
    if (terms.termCount < 2 || !value || difference > this.getSumTolerance(terms) + getOwnRounding(value))
      return undefined;
    const width = 2 * difference + Math.max(this.getGridStep(value), FLOAT_TOLERANCE * terms.absoluteSum);
    // Large values often come in pairs, so only the part beyond the largest term is evidence.
    const excess = Math.abs(value) - terms.maxMagnitude;
    if (excess <= 0) return this.estimateCentralChance(value, width);
    // In a doubling series, each value is nearly the sum of those before it.
    return excess === terms.maxMagnitude ? 1 : width / excess;
  }

  /** The same for the mean of `terms`. */
  matchMean(value: number, terms: Aggregate): number | undefined {
    const difference = Math.abs(value - terms.mean);
    const tolerance = this.getSumTolerance(terms) / terms.count;
    if (terms.termCount < 3 || !value || difference > tolerance + getOwnRounding(value)) return undefined;
    // A regular grid is symmetric, and has a point at its mean.
    if (Math.abs((terms.min + terms.max) / 2 - terms.mean) <= tolerance + this.resolution)
      return Number.POSITIVE_INFINITY;
    return this.estimateCentralChance(
      value,
      2 * difference + Math.min(this.resolution, getLastDigitUnit(value)),
    );
  }

  /** The probability of an interval of `width` at `value`, from a k-nearest-neighbor density estimate. */
  private estimateCentralChance(value: number, width: number): number {
    // Repeats of the value are ordinary data, or were imputed with the mean.
    if (this.values.indexOf(value) !== this.values.lastIndexOf(value)) return Number.POSITIVE_INFINITY;
    const distances = Float64Array.from(this.sample, (other) => Math.abs(other - value)).sort();
    const k = Math.min(Math.ceil(Math.sqrt(distances.length)), distances.length - 1);
    const density = k / (2 * distances.length * distances[k]);
    return CENTRAL_MATCH_PENALTY * this.columnCount * width * density;
  }
}

/** A summary may be printed with fewer decimals than its terms. */
function getOwnRounding(value: number): number {
  return Math.min(getLastDigitUnit(value), 1) / 2;
}
