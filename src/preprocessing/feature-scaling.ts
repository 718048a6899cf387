// Derives the scaled coordinates from column statistics. No row is read here, so every backend can use it.
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  joinParts,
  type MessageArgument,
  option,
} from "../diagnostics/diagnostic.ts";
import { findIndices } from "../math/arrays.ts";
import { clamp, computeUnitScale } from "../math/floats.ts";
import { getSampleSize } from "../math/interval-statistics.ts";
import type { Scaling } from "./scaling.ts";

/** The statistics of one column over the valid rows: those that are complete and have positive weight. */
export interface ColumnSummary {
  min: number;
  max: number;
  mean: number;
  /** With denominator n, not n - 1. */
  sd: number;
  /** A median and a median absolute deviation, which a sentinel value does not move. Default: the mean and the sd. */
  robustScale?: { middle: number; spread: number };
  /** Whether the column indicates one category. It is already scaled, so standardization skips it. */
  isIndicator?: boolean;
}

/** The statistics of the valid rows. */
export interface DatasetStatistics {
  columns: ColumnSummary[];
  names?: string[];
  /** The number of valid rows. */
  count: number;
  /** Their total weight. */
  weight: number;
  isWeighted: boolean;
}

/** The coordinates of a multivariate method. They are centered near 0 and of order 1, whatever the data's units. */
export interface FeatureScaling extends DatasetStatistics {
  scaling: Scaling;
  /** The number of scaled coordinates: the columns that are not constant. It is 0 if all rows are equal. */
  featureCount: number;
  /**
   * One scaled unit, in the units of the result: standardized units, or else the data's. Multiply a scaled distance
   * by it; subtract `featureCount * Math.log(unit)` from a scaled log density.
   */
  unit: number;
  /** The n of formulas such as n - 1 and BIC. A weight times `sampleSize / weight` is a number of rows. */
  sampleSize: number;
  /** About the columns. They precede the method's own diagnostics. */
  diagnostics: Diagnostic[];
}

export const MAX_COLUMNS = 10_000;

/** A robust scale below this fraction of the sd indicates extreme outliers. */
const MIN_ROBUST_TO_SD_RATIO = 1e-5;
/** If the robust scale of every column is below this in scaled coordinates, the coordinates are magnified. */
const MIN_SCALED_SPREAD = 1e-10;
/** The smallest normal double, whose reciprocal is finite. */
const MIN_DIVISOR = 2 ** -1022;
const MAX_LISTED_COLUMNS = 10;

/** Throws TOO_MANY_COLUMNS if `columnCount` exceeds the limit of `subject`. */
export function validateColumnCount(
  columnCount: number,
  maxCount = MAX_COLUMNS,
  subject: MessageArgument = "distcut",
): void {
  if (columnCount <= maxCount) return;
  throw createInputError(
    "TOO_MANY_COLUMNS",
  )`The data has ${formatQuantity(columnCount, "column")}, but ${subject} accepts at most ${formatQuantity(maxCount, "column")}. Select fewer, or check that rows and columns are not transposed.`;
}

/** Scales each column to sd 1 if `standardize`, and otherwise all columns by one power of two. */
export function fitFeatureScaling(statistics: DatasetStatistics, standardize: boolean): FeatureScaling {
  const { columns } = statistics;
  const sampleSize = getSampleSize(statistics);
  const isFeature = columns.map(({ min, max }) => min < max);
  const besselFactor = sampleSize > 1 ? Math.sqrt((sampleSize - 1) / sampleSize) : 1;
  const divisors = columns.map(({ sd, isIndicator }) =>
    standardize && !isIndicator ? clamp(sd / besselFactor, MIN_DIVISOR, Number.MAX_VALUE) : 1,
  );
  const findMaxSpread = (getSpread: (column: ColumnSummary) => number): number =>
    Math.max(
      0,
      ...columns.map((column, index) => (isFeature[index] ? getSpread(column) / divisors[index] : 0)),
    );

  const defaultZoom = standardize ? 1 : computeUnitScale(findMaxSpread(({ sd }) => sd));
  const maxRobustSpread = findMaxSpread(({ robustScale, sd }) => robustScale?.spread ?? sd);
  const zoom =
    maxRobustSpread * defaultZoom < MIN_SCALED_SPREAD ? computeUnitScale(maxRobustSpread) : defaultZoom;
  const scaling = {
    origins: columns.map(
      (column) =>
        (column.robustScale && hasExtremeOutliers(column) ? column.robustScale.middle : column.mean) + 0,
    ),
    factors: divisors.map((divisor, index) =>
      isFeature[index] ? Math.min(zoom / divisor, Number.MAX_VALUE) : 0,
    ),
  };
  const featureCount = isFeature.filter(Boolean).length;
  const diagnostics = featureCount === 0 ? [] : diagnoseColumns(statistics, standardize);
  return { ...statistics, scaling, featureCount, unit: 1 / zoom, sampleSize, diagnostics };
}

function hasExtremeOutliers({ robustScale, sd }: ColumnSummary): boolean {
  return robustScale !== undefined && robustScale.spread < MIN_ROBUST_TO_SD_RATIO * sd;
}

function diagnoseColumns({ columns, names }: DatasetStatistics, standardize: boolean): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const constant = findIndices(columns, ({ min, max, isIndicator }) => min === max && !isIndicator);
  if (constant.length > 0) {
    const verbs = constant.length === 1 ? "is constant, and was" : "are constant, and were";
    diagnostics.push(
      createDiagnostic("CONSTANT_COLUMNS")`${listColumns(constant, names)} ${verbs} excluded.`,
    );
  }
  const extreme = standardize ? findIndices(columns, hasExtremeOutliers) : [];
  if (extreme.length > 0) {
    diagnostics.push(
      createDiagnostic(
        "EXTREME_VALUES",
      )`${listColumns(extreme, names)} ${extreme.length === 1 ? "has" : "have"} values so extreme that standardization collapses the others. If they mark missing data, list them in ${option("missingValues")}.`,
    );
  }
  return diagnostics;
}

/** The subject of a sentence about columns, by name or else by index: `Columns "a", "b"`. */
export function listColumns(indices: number[], names: string[] | undefined): MessageArgument {
  const listed = indices
    .slice(0, MAX_LISTED_COLUMNS)
    .map((index) => (names ? { column: names[index] } : index));
  const remainder = indices.length - listed.length;
  return [
    indices.length === 1 ? "Column " : "Columns ",
    joinParts(listed),
    remainder ? ` and ${remainder} more` : "",
  ];
}
