// The increasing transforms of one column.
import * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";
import { sampleRowIndices } from "../data/select-rows.ts";
import type { Column } from "../kernels/column/column.ts";
import { findFirstIndex } from "../math/arrays.ts";
import { computeUnitScale, interpolate } from "../math/floats.ts";
import { createFiniteSchema, createIndexSchema, createPositiveSchema } from "./schemas.ts";
import type { LogStep, RankStep, StepKind } from "./step.ts";

export type MonotoneStep = LogStep | RankStep;

/** Quantiles are estimated from at most this many rows, with a standard error below 0.004 in probability. */
const MAX_QUANTILE_ROWS = 20_000;
/** A rank step interpolates over this many intervals of equal probability, so its error is below 1 / 64. */
const RANK_INTERVAL_COUNT = 64;
/** In a column with zeros or negative values, the logarithm is linear below this quantile of the magnitudes. */
const LINEAR_QUANTILE = 0.05;

/** The conventional bound of moderate skewness. */
const HIGH_SKEWNESS = 1;

export const logKind: StepKind<LogStep> = {
  createSchema: () => ({ column: createIndexSchema(), threshold: createPositiveSchema() }),
  getOutputCount: ({ column }, inputCount) => (column < inputCount ? inputCount : undefined),
  apply: applyMonotoneStep,
};

export const rankKind: StepKind<RankStep> = {
  createSchema: () => ({
    column: createIndexSchema(),
    knots: v.array(createFiniteSchema()),
    ranks: v.array(createFiniteSchema()),
  }),
  getOutputCount({ column, knots, ranks }, inputCount) {
    const isAscending = knots.every((knot, index) => index === 0 || knot > knots[index - 1]);
    const isValid = column < inputCount && knots.length > 0 && knots.length === ranks.length && isAscending;
    return isValid ? inputCount : undefined;
  },
  apply: applyMonotoneStep,
};

/** A log step for a column of `data`. On positive values it is the exact logarithm, plus a constant. */
export function fitLogStep(data: Dataset, column: number): LogStep {
  const values = data.columns[column];
  let min = Number.POSITIVE_INFINITY;
  for (let row = 0; row < values.length; row++)
    if (values[row] < min && Number.isFinite(values[row]) && data.weights?.[row] !== 0) min = values[row];
  if (min <= 0) {
    const magnitudes = sampleValues(data, column).values.map(Math.abs).filter(Boolean).sort();
    min = magnitudes[Math.floor(LINEAR_QUANTILE * magnitudes.length)];
  }
  // A power of two divides exactly, and discloses no cell.
  return { type: "log", column, threshold: Number.isFinite(min) ? 2 ** Math.floor(Math.log2(min)) : 1 };
}

/** A log step if the column has no negative value, is highly skewed, and is less than half as skewed after it. */
export function selectLogStep(data: Dataset, column: number): LogStep | undefined {
  const { values, weights } = sampleValues(data, column);
  const skewness = computeSkewness(values, weights);
  if (values.some((value) => value < 0) || !(skewness > HIGH_SKEWNESS)) return undefined;
  const step = fitLogStep(data, column);
  const logSkewness = computeSkewness(
    values.map((value) => transformValue(step, value)),
    weights,
  );
  return Math.abs(logSkewness) < skewness / 2 ? step : undefined;
}

function computeSkewness(values: Float64Array, weights: number[]): number {
  const scale = computeUnitScale(values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0));
  const totalWeight = weights.reduce((sum, weight) => sum + weight, 0);
  const computeMoment = (origin: number, power: number): number =>
    values.reduce((sum, value, i) => sum + weights[i] * (value * scale - origin) ** power, 0) / totalWeight;
  const mean = computeMoment(0, 1);
  return computeMoment(mean, 3) / computeMoment(mean, 2) ** 1.5;
}

/** A step that maps a column of `data` to its weighted mid-ranks, from 0 to 1. */
export function fitRankStep(data: Dataset, column: number): RankStep {
  const { values, weights } = sampleValues(data, column);
  const order = Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
  const totalWeight = weights.reduce((sum, weight) => sum + weight, 0);
  const step: RankStep = { type: "rank", column, knots: [], ranks: [] };
  for (let i = 0, weightBelow = 0, nextQuantile = 0; i < order.length;) {
    const value = values[order[i]];
    let tiedWeight = 0;
    while (i < order.length && values[order[i]] === value) tiedWeight += weights[order[i++]];
    const quantile = (RANK_INTERVAL_COUNT * (weightBelow + tiedWeight)) / totalWeight;
    if (quantile >= nextQuantile || i === order.length) {
      step.knots.push(value + 0);
      step.ranks.push((weightBelow + tiedWeight / 2) / totalWeight);
      // After many ties the rank jumps, so the next value needs a knot too.
      nextQuantile = tiedWeight * RANK_INTERVAL_COUNT > totalWeight ? 0 : Math.floor(quantile) + 1;
    }
    weightBelow += tiedWeight;
  }
  return step.knots.length > 0 ? step : { ...step, knots: [0], ranks: [0.5] };
}

/** The transform of one finite value. */
export function transformValue(step: MonotoneStep, value: number): number {
  if (step.type === "rank") return interpolateKnots(step.knots, step.ranks, value);
  const ratio = Math.abs(value) / step.threshold;
  if (ratio < 1) return value / step.threshold;
  const logRatio = Number.isFinite(ratio)
    ? Math.log(ratio)
    : Math.log(Math.abs(value)) - Math.log(step.threshold);
  return Math.sign(value) * (1 + logRatio);
}

/** The inverse of `transformValue`. */
export function invertValue(step: MonotoneStep, transformed: number): number {
  if (step.type === "rank") return interpolateKnots(step.ranks, step.knots, transformed);
  const magnitude = Math.abs(transformed);
  if (magnitude < 1) return transformed * step.threshold;
  return (
    Math.sign(transformed) * Math.min(Math.exp(magnitude - 1 + Math.log(step.threshold)), Number.MAX_VALUE)
  );
}

function interpolateKnots(inputs: number[], outputs: number[], value: number): number {
  const upper = findFirstIndex(inputs.length, (index) => inputs[index] > value);
  if (upper === 0 || upper === inputs.length) return outputs[Math.max(upper - 1, 0)];
  const fraction = (value / 2 - inputs[upper - 1] / 2) / (inputs[upper] / 2 - inputs[upper - 1] / 2);
  return interpolate(outputs[upper - 1], outputs[upper], fraction);
}

function applyMonotoneStep(step: MonotoneStep, data: Dataset): Dataset {
  const input = data.columns[step.column];
  const output = new Float64Array(data.rowCount);
  for (let row = 0; row < output.length; row++)
    output[row] = Number.isFinite(input[row]) ? transformValue(step, input[row]) : Number.NaN;
  return { ...data, columns: data.columns.with(step.column, output) };
}

/** The finite values with positive weight in a sample of the rows. */
function sampleValues(data: Dataset, column: number): { values: Float64Array; weights: number[] } {
  const source: Column = data.columns[column];
  const getWeight = (row: number): number => data.weights?.[row] ?? 1;
  const rows = sampleRowIndices(
    data.rowCount,
    MAX_QUANTILE_ROWS,
    (row) => Number.isFinite(source[row]) && getWeight(row) > 0,
  );
  return { values: Float64Array.from(rows, (row) => source[row]), weights: Array.from(rows, getWeight) };
}
