import type { BinnedRange, IntervalStatistics, ShiftScale, ValueRange } from "../math/interval-statistics.ts";

/**
 * A computation that does not access the data. It yields a request for each pass, which an executor runs in
 * memory or in SQL. Responses exclude missing rows and zero-weight rows.
 */
export type PassGenerator<Result> = Generator<PassRequest, Result, IntervalStatistics[]>;

/**
 * A request for one pass over a column. The response is a list of `IntervalStatistics` in ascending order.
 */
export type PassRequest = (SummaryPass | HistogramPass | ValuesPass | ClassesPass) & {
  /** If set, the pass runs on |x - around| instead of x. */
  around?: number;
  /** Lets the executor run the pass on a sample of the rows, which must be the same in each such pass. */
  allowsSample?: boolean;
  /** Lets the executor divide the ranges of a histogram or values pass into bins of its own choice. */
  allowsAnyBins?: boolean;
};

/**
 * Requests one interval for the column. The executor guesses the `ShiftScale`, so the moments may be ill
 * conditioned.
 */
export interface SummaryPass {
  pass: "summary";
}

/** Requests one interval for each non-empty bin. */
export interface HistogramPass {
  pass: "histogram";
  /** Ascending and disjoint. */
  ranges: BinnedRange[];
}

/** Requests one interval for each distinct value in `ranges`. */
export interface ValuesPass {
  pass: "values";
  ranges: ValueRange[];
}

/**
 * Requests one interval for each class, including empty ones. A value's class is the number of `edges` <= the
 * value.
 */
export interface ClassesPass {
  pass: "classes";
  edges: number[];
  /** One for each class. */
  shiftScales: ShiftScale[];
  /** Excludes the values outside this range. Its `count` is an upper bound. */
  within?: ValueRange;
  /** Marks the classes of the result: zero-weight rows are counted and labeled too. */
  final?: boolean;
  /**
   * The response as computed from earlier passes. The executor may return it unless a row has zero weight.
   */
  known?: IntervalStatistics[];
}

/** An executor's preferred amount of work per pass. Table scans favor fewer and larger passes. */
export interface PassBudget {
  /** Minimum bin count of a histogram pass. */
  bins: number;
  /** Up to this row count, fetching the values is faster than binning them. */
  values: number;
  /** Whether a pass with `allowsSample` is cheap on a column of any size. */
  canSample?: boolean;
}

/** The statistics of the values that a method is fitted to: the whole column, or its trimmed range. */
export interface ColumnStatistics extends IntervalStatistics {
  budget: PassBudget;
  /** Whether the column has values outside `min` to `max`. */
  partial: boolean;
}

/** Runs `generator` with `fields` added to each of its requests. */
export function* extendRequests<Result>(
  generator: PassGenerator<Result>,
  fields: Pick<PassRequest, "around" | "allowsSample" | "allowsAnyBins">,
): PassGenerator<Result> {
  let step = generator.next();
  while (!step.done) step = generator.next(yield { ...step.value, ...fields });
  return step.value;
}
