import tCdf from "@stdlib/stats-base-dists-t-cdf";
import { executeOnColumn, MEMORY_BUDGET } from "../backends/memory/column.ts";
import type { Values } from "../data/dataset.ts";
import { MISSING_LABEL, NOISE_LABEL } from "../data/labels.ts";
import { isIterable, readColumn, validateLength } from "../data/read-column.ts";
import { createInputError, formatQuantity, formatValue } from "../diagnostics/diagnostic.ts";
import type { Column } from "../kernels/column/column.ts";
import { findIndices } from "../math/arrays.ts";
import { getSampleSd, type IntervalStatistics } from "../math/interval-statistics.ts";
import { requestMoments, requestSummary } from "../passes/class-statistics.ts";
import type { PassGenerator } from "../passes/request.ts";
import { computeShiftedMoments, readGroups } from "./groups.ts";
import type { Label, Labels } from "./labels.ts";

/** One cluster's two-sided one-sample t-test. With fewer than 2 values, `sd`, `t` and `p` are NaN. */
export interface MeanTest {
  n: number;
  mean: number;
  /** The sample sd. */
  sd: number;
  t: number;
  df: number;
  p: number;
}

/**
 * Tests each cluster's mean against `means[j]`, as in the paper's Table 4. If the clusters were fitted to
 * these values, the p-values are descriptive only.
 */
export function meanTests(values: Values, labels: Values, means: Values): MeanTest[] {
  const [column, clusters, expected] = Object.entries({ values, labels, means }).map(([name, list]) => {
    if (!isIterable(list))
      throw new TypeError(`${name} must be an iterable of numbers; received ${formatValue(list)}.`);
    return readColumn(list, (row) => `${name}[${row}]`);
  });
  validateLength("labels", clusters.length, column.length);
  const [invalidIndex] = findIndices(expected, (mean) => !Number.isFinite(mean));
  if (invalidIndex !== undefined)
    throw createInputError(
      "INVALID_ARGUMENT",
    )`means[${invalidIndex}] must be a finite number; received ${expected[invalidIndex]}.`;

  return groupValuesByLabel(column, clusters, expected.length).map((groupValues, index) => {
    const group = executeOnColumn(requestColumnMoments(), { values: groupValues });
    const { count: n, mean } = group;
    const sd = n > 1 ? getSampleSd(group) : Number.NaN;
    const t = ((mean - expected[index]) / sd) * Math.sqrt(n);
    const df = Math.max(n - 1, 0);
    return { n, mean, sd, t, df, p: 2 * tCdf(-Math.abs(t), df) };
  });
}

/** Welch's two-sided t-test for the groups `a` and `b`. If either has fewer than 2 values, `t`, `df` and `p` are NaN. */
export interface MeanComparison {
  a: Label;
  b: Label;
  /** The mean of `a` minus the mean of `b`. */
  difference: number;
  t: number;
  /** The Welch-Satterthwaite degrees of freedom. */
  df: number;
  /** Not adjusted for multiple comparisons. */
  p: number;
}

const MAX_COMPARED_GROUPS = 1000;

/**
 * Welch's test for each pair of groups, with labels in ascending order. Missing values, missing labels and noise are
 * excluded. If the groups were fitted to these values, the p-values are descriptive only.
 *
 * @example
 * compareMeans([1, 2, 3, 4, 5, 6], [0, 0, 0, 1, 1, 1]); // [{ a: 0, b: 1, difference: -3, t: -3.674, df: 4, p: 0.0213 }]
 */
export function compareMeans(values: Values, labels: Labels): MeanComparison[] {
  const { groups, scales } = readGroups(values, labels, undefined, { maxGroups: MAX_COMPARED_GROUPS });
  if (scales.length !== 1)
    throw createInputError("TOO_MANY_COLUMNS")`values must be one column; received ${scales.length} columns.`;
  const summaries = groups.map(({ label, size, columns }) => {
    const { origin, offset, squares } = computeShiftedMoments(columns[0]);
    return { label, size, origin, offset, varianceOfMean: squares / (size - 1) / size };
  });
  return summaries.flatMap((a, index) =>
    summaries.slice(index + 1).map((b) => {
      const difference = a.origin - b.origin + (a.offset - b.offset);
      const variance = a.varianceOfMean + b.varianceOfMean;
      const t = difference / Math.sqrt(variance);
      // The degrees of freedom are undefined for two constant groups, where any value gives the same p.
      const fraction = variance === 0 ? 0.5 : a.varianceOfMean / variance;
      const df = 1 / (fraction ** 2 / (a.size - 1) + (1 - fraction) ** 2 / (b.size - 1));
      return {
        a: a.label,
        b: b.label,
        difference: difference / scales[0],
        t,
        df,
        p: 2 * tCdf(-Math.abs(t), df),
      };
    }),
  );
}

function* requestColumnMoments(): PassGenerator<IntervalStatistics> {
  return yield* requestMoments(yield* requestSummary(MEMORY_BUDGET));
}

function groupValuesByLabel(values: Column, labels: Column, k: number): number[][] {
  const groupValues = Array.from({ length: k }, (): number[] => []);
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    if (label === MISSING_LABEL || label === NOISE_LABEL || Number.isNaN(label)) continue;
    if (!groupValues[label]) {
      throw createInputError(
        "LABEL_OUT_OF_RANGE",
      )`labels[${row}] must be an index into means, which has ${formatQuantity(k, "value")}; received ${label}.`;
    }
    groupValues[label].push(values[row]);
  }
  return groupValues;
}
