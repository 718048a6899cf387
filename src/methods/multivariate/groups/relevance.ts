// A column that is unimodal and independent of all others cannot separate groups, and only adds noise to distances.
import { findIndices } from "../../../math/arrays.ts";
import { type DenseMatrix, extractColumn, sumValues } from "../../../math/dense-matrix.ts";
import { computeGammaQuantile } from "../../../math/gamma.ts";
import type { Random } from "../../../math/random.ts";
import { computePrincipalComponents } from "../../../statistics/pca.ts";
import { BIN_COUNT, computeAntimodeEvidence } from "./antimode.ts";

/** With fewer columns, an irrelevant one does little harm. */
const MIN_COLUMNS = 3;
/** The limit on rows times squared columns, at which the pairwise tests take about a second. */
const MAX_TEST_COST = 6e8;
/** Dependence is tested on the table of each pair's quartiles, whose chi-squared statistic has 9 degrees of freedom. */
const CLASS_COUNT = 4;
/** The probability that an irrelevant column is kept. */
const SIGNIFICANCE_LEVEL = 0.005;
/** For one column. The log of the column count is added to it (Bonferroni). */
const CRITICAL_ANTIMODE_EVIDENCE = 2.5;
/** Fewer rejected columns do little harm, and may be weakly relevant. */
const MIN_REJECTED_FRACTION = 0.25;
/** The fraction of each tail that the histogram of a column omits. */
const TAIL_FRACTION = 0.005;

/** The indices of the columns that may separate groups. */
export function findRelevantColumns(points: Required<DenseMatrix>, random: Random): number[] {
  const { columnCount, weights } = points;
  const allColumns = [...new Array(columnCount).keys()];
  if (columnCount < MIN_COLUMNS || points.rowCount * columnCount ** 2 > MAX_TEST_COST) return allColumns;
  const columns = allColumns.map((column) => extractColumn(points, column));
  const sortedColumns = columns.map((column) => column.toSorted());
  // Quartiles of the values show monotonic dependence, and those of the absolute deviations show rings and shells.
  const classes = columns.map((column, index) => {
    const median = sortedColumns[index][column.length >> 1];
    const deviations = column.map((value) => Math.abs(value - median));
    return [
      classifyByQuartile(column, sortedColumns[index]),
      classifyByQuartile(deviations, deviations.toSorted()),
    ];
  });
  const criticalValue = computeChiSquaredQuantile(SIGNIFICANCE_LEVEL / 2 / (columnCount - 1));
  const isRelevant = allColumns.map(() => false);
  for (const first of allColumns) {
    for (let second = 0; second < first; second++) {
      if (isRelevant[first] && isRelevant[second]) continue;
      if (
        classes[first].some(
          (own, index) => computeChiSquared(own, classes[second][index], weights) > criticalValue,
        )
      )
        isRelevant[first] = isRelevant[second] = true;
    }
  }
  for (const column of allColumns)
    isRelevant[column] ||=
      measureMultimodality(columns[column], sortedColumns[column], weights) >
      CRITICAL_ANTIMODE_EVIDENCE + Math.log(columnCount);
  const rejected = findIndices(isRelevant, (flag) => !flag);
  if (rejected.length < MIN_REJECTED_FRACTION * columnCount) return allColumns;
  return hasJointDependence(
    points,
    rejected.map((column) => columns[column]),
    random,
  )
    ? allColumns
    : findIndices(isRelevant, Boolean);
}

function classifyByQuartile(column: Float64Array, sorted: Float64Array): Uint8Array {
  const [lower, median, upper] = [1, 2, 3].map(
    (index) => sorted[Math.floor((index * sorted.length) / CLASS_COUNT)],
  );
  const classes = new Uint8Array(column.length);
  for (let row = 0; row < column.length; row++)
    classes[row] =
      Number(column[row] >= lower) + Number(column[row] >= median) + Number(column[row] >= upper);
  return classes;
}

function computeChiSquared(first: Uint8Array, second: Uint8Array, weights: Float64Array): number {
  const table = new Float64Array(CLASS_COUNT * CLASS_COUNT);
  for (let row = 0; row < first.length; row++) table[CLASS_COUNT * first[row] + second[row]] += weights[row];
  const [rowTotals, columnTotals] = [new Float64Array(CLASS_COUNT), new Float64Array(CLASS_COUNT)];
  table.forEach((count, cell) => {
    rowTotals[Math.floor(cell / CLASS_COUNT)] += count;
    columnTotals[cell % CLASS_COUNT] += count;
  });
  const total = sumValues(table);
  return table.reduce((sum, count, cell) => {
    const expected = (rowTotals[Math.floor(cell / CLASS_COUNT)] * columnTotals[cell % CLASS_COUNT]) / total;
    return expected > 0 ? sum + (count - expected) ** 2 / expected : sum;
  }, 0);
}

/** The value that the statistic exceeds with this probability under independence. */
function computeChiSquaredQuantile(tailProbability: number): number {
  return 2 * computeGammaQuantile(1 - tailProbability, (CLASS_COUNT - 1) ** 2 / 2);
}

function measureMultimodality(column: Float64Array, sorted: Float64Array, weights: Float64Array): number {
  const tailCount = Math.floor(TAIL_FRACTION * sorted.length);
  const [min, max] = [sorted[tailCount], sorted[sorted.length - 1 - tailCount]];
  const counts = new Float64Array(BIN_COUNT);
  for (let row = 0; row < column.length; row++) {
    if (column[row] >= min && column[row] <= max)
      counts[Math.min(Math.floor(((column[row] - min) / (max - min)) * BIN_COUNT), BIN_COUNT - 1)] +=
        weights[row];
  }
  return computeAntimodeEvidence(counts);
}

/** Whether many weak correlations lift the first eigenvalue of the columns above that of independent ones. */
function hasJointDependence(
  { rowCount, weights }: Required<DenseMatrix>,
  columns: Float64Array[],
  random: Random,
): boolean {
  const columnCount = columns.length;
  if (columnCount < MIN_COLUMNS) return false;
  const values = new Float64Array(rowCount * columnCount);
  columns.forEach((column, index) => {
    // Ranks make the null distribution independent of the columns' tails.
    const order = Array.from(column.keys()).sort((a, b) => column[a] - column[b]);
    for (let rank = 0; rank < rowCount; rank++) values[order[rank] * columnCount + index] = rank;
  });
  const { variances, totalVariance } = computePrincipalComponents(
    { values, rowCount, columnCount, weights },
    1,
    random,
    { iterations: 20 },
  );
  return (
    variances[0] > (totalVariance / columnCount) * computeNoiseEigenvalue(sumValues(weights), columnCount)
  );
}

/** The 99% quantile of the first eigenvalue of independent columns with variance 1, by the Tracy-Widom law (Johnstone, 2001). */
export function computeNoiseEigenvalue(sampleSize: number, columnCount: number): number {
  const root = Math.sqrt(sampleSize) + Math.sqrt(columnCount);
  return (
    (root * root + 2.02 * root * Math.cbrt(1 / Math.sqrt(sampleSize) + 1 / Math.sqrt(columnCount))) /
    sampleSize
  );
}
