// How one column differs between each cluster and the other rows. The effect size is Cliff's delta (Cliff 1993):
// P(member > other row) - P(member < other row). It uses only ranks, so neither skew nor an outlier changes it, and for
// a category it equals the difference of two proportions, so that both types of column share one scale.
import { executeOnColumn, MEMORY_BUDGET } from "../../backends/memory/column.ts";
import type { Column } from "../../kernels/column/column.ts";
import { findFirstIndex, sumBy } from "../../math/arrays.ts";
import { sumValues } from "../../math/dense-matrix.ts";
import { clamp } from "../../math/floats.ts";
import { createRandom } from "../../math/random.ts";
import { requestMoments, requestSummary } from "../../passes/class-statistics.ts";
import { requestQuantiles } from "../../passes/ranks.ts";
import type { PassGenerator } from "../../passes/request.ts";

/** NaN where there is no value. */
export interface NumericSummary {
  mean: number;
  median: number;
  /** The first and third quartiles. */
  quartiles: [number, number];
}

export interface NumericProfile extends NumericSummary {
  type: "numeric";
  name: string;
  /** From -1, if every member is below every other row, to 1. */
  effectSize: number;
  /** The summary of all rows. */
  overall: NumericSummary;
  categories?: undefined;
}

export interface CategoryFrequency {
  value: string;
  /** The fraction of the cluster, and of all rows, that has this value. */
  fraction: number;
  overallFraction: number;
}

export interface CategoricalProfile extends Partial<Record<keyof NumericSummary | "overall", undefined>> {
  type: "categorical";
  name: string;
  /** The first category's fraction in the cluster minus that in the other rows: from 0 to 1. */
  effectSize: number;
  /** The over-represented categories, most distinctive first. */
  categories: CategoryFrequency[];
}

export type ColumnProfile = NumericProfile | CategoricalProfile;

export interface NumericColumn {
  name: string;
  values: Column;
}

export interface CategoricalColumn {
  name: string;
  /** Indices into `categories`; -1 for a missing cell. */
  codes: Int32Array;
  categories: string[];
}

/** The rows of positive weight, sorted by group: the k clusters, and then the rows without a cluster. */
export interface RowGroups {
  rows: Int32Array;
  /** Group j is `rows` from `offsets[j]` up to `offsets[j + 1]`. */
  offsets: number[];
  /** In the order of `rows`. */
  weights?: Float64Array;
}

/** Ranks come from at most about this many rows, which leaves a standard error under 0.02 in an effect size. */
const MAX_RANKED_ROWS = 8192;
const MIN_RANKED_ROWS_PER_GROUP = 256;
const MAX_CATEGORIES = 5;

/** A profile for each cluster. */
export function profileNumericColumn({ name, values }: NumericColumn, groups: RowGroups): NumericProfile[] {
  const { rows, offsets, weights } = groups;
  const sorted = new Float64Array(rows.length);
  for (let index = 0; index < rows.length; index++) sorted[index] = values[rows[index]];
  const summarizeRange = (start: number, end: number): NumericSummary =>
    executeOnColumn(requestNumericSummary(), {
      values: sorted.subarray(start, end),
      weights: weights?.subarray(start, end),
    });
  const overall = summarizeRange(0, rows.length);
  return computeRankEffects(sorted, groups)
    .slice(0, -1)
    .map((effectSize, label) => ({
      type: "numeric",
      name,
      effectSize,
      ...summarizeRange(offsets[label], offsets[label + 1]),
      overall,
    }));
}

/** A profile for each cluster. */
export function profileCategoricalColumn(
  { name, codes, categories }: CategoricalColumn,
  { rows, offsets, weights }: RowGroups,
): CategoricalProfile[] {
  const sumWeights = (start: number, end: number, totals: Float64Array): number[] => {
    const present: number[] = [];
    for (let index = start; index < end; index++) {
      const code = codes[rows[index]];
      if (code < 0) continue;
      if (totals[code] === 0) present.push(code);
      totals[code] += weights ? weights[index] : 1;
    }
    return present;
  };
  const overall = new Float64Array(categories.length);
  sumWeights(0, rows.length, overall);
  const totalWeight = sumValues(overall);
  const inCluster = new Float64Array(categories.length);
  return offsets.slice(0, -2).map((start, label) => {
    const present = sumWeights(start, offsets[label + 1], inCluster);
    const clusterWeight = sumBy(present, (code) => inCluster[code]);
    const frequencies = present
      .map((code) => ({
        value: categories[code],
        fraction: inCluster[code] / clusterWeight,
        overallFraction: overall[code] / totalWeight,
      }))
      .filter(({ fraction, overallFraction }) => fraction > overallFraction * (1 + 1e-9))
      .sort((a, b) => b.fraction - b.overallFraction - (a.fraction - a.overallFraction))
      .slice(0, MAX_CATEGORIES);
    for (const code of present) inCluster[code] = 0;
    const [first] = frequencies;
    const effectSize = first
      ? toEffectSize(first.fraction - first.overallFraction, clusterWeight / totalWeight)
      : 0;
    return { type: "categorical", name, effectSize, categories: frequencies };
  });
}

function* requestNumericSummary(): PassGenerator<NumericSummary> {
  const column = yield* requestSummary(MEMORY_BUDGET);
  if (column.count === 0)
    return { mean: Number.NaN, median: Number.NaN, quartiles: [Number.NaN, Number.NaN] };
  const { mean } = yield* requestMoments(column);
  const [lower, median, upper] = (yield* requestQuantiles(column, [0.25, 0.5, 0.75])).values;
  return { mean, median, quartiles: [lower, upper] };
}

/** Cliff's delta of each group, from a stratified sample of `values`, which are in the order of `rows`. */
function computeRankEffects(values: Float64Array, groups: RowGroups): number[] {
  const sample = drawRankSample(values, groups);
  const sorted = sample.values.toSorted();
  const ranks = new Int32Array(sorted.length);
  const tieWeights = new Float64Array(sorted.length);
  for (let index = 0; index < ranks.length; index++) {
    const value = sample.values[index];
    ranks[index] = findFirstIndex(sorted.length, (rank) => sorted[rank] >= value);
    tieWeights[ranks[index]] += sample.weights[index];
  }
  const totalWeight = sumValues(tieWeights);
  // For each distinct value, the weight below it minus the weight above it.
  const dominance = new Float64Array(sorted.length);
  for (let rank = 0, weightBelow = 0; rank < sorted.length; weightBelow += tieWeights[rank++])
    dominance[rank] = 2 * weightBelow + tieWeights[rank] - totalWeight;
  return sample.offsets.slice(0, -1).map((start, group) => {
    let weight = 0;
    let sum = 0;
    for (let index = start; index < sample.offsets[group + 1]; index++) {
      weight += sample.weights[index];
      sum += sample.weights[index] * dominance[ranks[index]];
    }
    return toEffectSize(sum / weight / totalWeight, weight / totalWeight);
  });
}

/** Finite values of each group, weighted by the rows that they represent. */
function drawRankSample(
  values: Float64Array,
  { offsets, weights }: RowGroups,
): { values: Float64Array; weights: Float64Array; offsets: number[] } {
  const random = createRandom(1);
  const groupCount = offsets.length - 1;
  const maxRows = Math.max(Math.ceil(MAX_RANKED_ROWS / (groupCount - 1)), MIN_RANKED_ROWS_PER_GROUP);
  const capacity = Math.min(values.length, maxRows * groupCount);
  const [drawnValues, drawnWeights] = [new Float64Array(capacity), new Float64Array(capacity)];
  const drawnOffsets = [0];
  let count = 0;
  for (let group = 0; group < groupCount; group++) {
    const size = offsets[group + 1] - offsets[group];
    const stratumSize = Math.max(size / maxRows, 1);
    for (let draw = 0; draw < Math.min(size, maxRows); draw++) {
      const position =
        stratumSize > 1 ? Math.min(Math.floor((draw + random()) * stratumSize), size - 1) : draw;
      const index = offsets[group] + position;
      if (!Number.isFinite(values[index])) continue;
      drawnValues[count] = values[index];
      drawnWeights[count++] = stratumSize * (weights?.[index] ?? 1);
    }
    drawnOffsets.push(count);
  }
  return { values: drawnValues.subarray(0, count), weights: drawnWeights, offsets: drawnOffsets };
}

/** Converts a delta against all rows to one against the other rows, so that it does not depend on the cluster's size. */
function toEffectSize(deltaAgainstAll: number, clusterFraction: number): number {
  return clusterFraction > 0 && clusterFraction < 1 - 1e-9
    ? clamp(deltaAgainstAll / (1 - clusterFraction), -1, 1)
    : 0;
}
