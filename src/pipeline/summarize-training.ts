import { createFeatureMatrix } from "../backends/memory/feature-matrix.ts";
import { summarizeClusters } from "../backends/memory/summarize-clusters.ts";
import type { Dataset } from "../data/dataset.ts";
import { sampleRowIndices, sampleRowsByWeight, selectRows, selectValues } from "../data/select-rows.ts";
import type { Column } from "../kernels/column/column.ts";
import { findIndices, sumBy } from "../math/arrays.ts";
import { clamp, interpolate } from "../math/floats.ts";
import { computeFence, computeTrainingAtypicality, requiresNormals } from "../models/atypicality.ts";
import { getModelKind, type Model } from "../models/registry.ts";
import {
  ATYPICALITY_PROBABILITIES,
  type ColumnDistribution,
  MAX_DISTRIBUTION_ROWS,
  type TrainingSummary,
} from "../models/training.ts";
import type { ClusterSummary } from "../passes/cluster-summary.ts";
import { computeCategoryFractions } from "../preprocessing/one-hot.ts";
import { applySteps } from "../preprocessing/registry.ts";

/**
 * The sample is 1 / 1000 of the rows within these bounds, so that it costs little beside the fit. At the lower bound,
 * the fraction of new rows above the 0.95 quantile has a standard error of 0.007.
 */
const MIN_SAMPLE_SIZE = 1000;
const MAX_SAMPLE_SIZE = 10_000;
const MIN_COLUMN_ROWS = 10;
const COLUMN_PROBABILITIES = [0.1, 0.25, 0.5, 0.75, 0.9];
/** A cluster's sd is at least this fraction of the pooled sd, so that a class of equal values has a finite density. */
const MIN_SD_RATIO = 0.1;

/**
 * Adds the property `training` to `model`. `data` has raw rows: all of them, or a sample. `clusters` describes all rows.
 * The summary takes about 0.3 ms, ten times a small fit, so only its sample is copied now and the rest is computed on
 * first access, such as by `JSON.stringify`.
 */
export function attachTraining<Fitted extends Model>(
  model: Fitted,
  data: Dataset | undefined,
  clusters: ClusterSummary[],
  noiseCount = 0,
): Fitted {
  const parameters = { ...model };
  const acceptsIncomplete = model.preprocessing?.some(({ type }) => type === "impute");
  const sampleSize = clamp(Math.round((data?.rowCount ?? 0) / 1000), MIN_SAMPLE_SIZE, MAX_SAMPLE_SIZE);
  const isWhole = data && data.rowCount <= sampleSize && !data.weights;
  let sample = isWhole
    ? { ...data, columns: data.columns.map((column) => column.slice()) }
    : data && selectRows(data, sampleRowsByWeight(data, sampleSize, acceptsIncomplete));
  let summary: { training?: TrainingSummary } | undefined;
  return Object.defineProperty(model, "training", {
    enumerable: true,
    configurable: true,
    get() {
      summary ??= { training: summarizeTraining(parameters, sample, clusters, noiseCount) };
      sample = undefined;
      return summary.training;
    },
    set(training) {
      summary = { training };
    },
  });
}

/** Without `rows`, as for one column in a database, they are simulated and their distribution is not recorded. */
function summarizeTraining(
  model: Model,
  rows: Dataset | undefined,
  clusters: ClusterSummary[],
  noiseCount: number,
): TrainingSummary | undefined {
  const labeledCount = sumBy(clusters, ({ count }) => count) + noiseCount;
  const fractions = clusters.map(({ count }) => count / labeledCount);
  const sample = rows ?? simulateRows(clusters);
  const modelInput = applySteps(model.preprocessing, sample);
  const normals = requiresNormals(model)
    ? fitNormals(model.preprocessing ? summarizeSample(model, modelInput) : clusters)
    : undefined;
  const values = sortFiniteValues(
    computeTrainingAtypicality(model, modelInput, { fractions, normals }, labeledCount),
  );
  if (values.length === 0) return undefined;
  const ignoredColumns =
    "scaling" in model ? findIndices(model.scaling.factors, (factor) => factor === 0) : [];
  const fences = ignoredColumns.map((column) => {
    const sorted = sortFiniteValues(modelInput.columns[column]);
    return { column, ...computeFence(sorted[0], sorted[sorted.length - 1]) };
  });
  const oneHotSteps = model.preprocessing?.filter((step) => step.type === "oneHot") ?? [];
  const describeColumn = (column: Column, index: number): ColumnDistribution => {
    const categories = oneHotSteps.find((step) => step.column === index)?.categories;
    return categories
      ? {
          categories: [...categories],
          fractions: computeCategoryFractions(sample, index, categories).fractions,
        }
      : describeNumbers(column);
  };
  return {
    fractions,
    sampleSize: values.length,
    ...(rows && values.length >= MIN_COLUMN_ROWS && { columns: sample.columns.map(describeColumn) }),
    ...(normals && { normals }),
    ...(fences.length > 0 && { fences }),
    atypicality: ATYPICALITY_PROBABILITIES.map(
      (probability) => values[Math.round(probability * (values.length - 1))] + 0,
    ),
  };
}

/** Rows with the moments of `clusters` in their first column. Each class is logistic, which is near normal. */
function simulateRows(clusters: ClusterSummary[]): Dataset {
  const totalWeight = sumBy(clusters, ({ weight }) => weight);
  const values = clusters.flatMap(({ weight, means: [mean], sds: [sd] }) => {
    const length = Math.round((MIN_SAMPLE_SIZE * weight) / totalWeight);
    return Array.from(
      { length },
      (_, i) => mean + sd * (Math.sqrt(3) / Math.PI) * Math.log((i + 0.5) / (length - i - 0.5)),
    );
  });
  return { columns: [values], rowCount: values.length };
}

function fitNormals(clusters: ClusterSummary[]): TrainingSummary["normals"] {
  const nonEmpty = clusters.filter(({ weight }) => weight > 0);
  const totalWeight = sumBy(nonEmpty, ({ weight }) => weight);
  const minSds = nonEmpty[0].means.map((firstMean, j) => {
    const pooledSd = sumBy(nonEmpty, ({ weight, sds }) => (weight / totalWeight) * sds[j]);
    const meanGap = sumBy(
      nonEmpty,
      ({ means }) => Math.abs(means[j] / 2 - firstMean / 2) / nonEmpty.length ** 2,
    );
    return MIN_SD_RATIO * (pooledSd || meanGap || Math.abs(firstMean)) || 1;
  });
  return clusters.map((cluster) => {
    const { means, sds } = cluster.weight > 0 ? cluster : nonEmpty[0];
    return {
      means: means.map((mean) => mean + 0),
      sds: sds.map((sd, j) => clamp(sd, minSds[j], Number.MAX_VALUE)),
    };
  });
}

function summarizeSample(model: Model, modelInput: Dataset): ClusterSummary[] {
  const labels = getModelKind(model).predictLabels(model, modelInput);
  return summarizeClusters(createFeatureMatrix(modelInput, { standardize: true }), labels, model.k);
}

/** Each threshold lies between two distinct values, so it is no cell of the data and splits no tie. */
function describeNumbers(column: Column): ColumnDistribution {
  const values = sortFiniteValues(
    column.length > MAX_DISTRIBUTION_ROWS
      ? selectValues(column, sampleRowIndices(column.length, MAX_DISTRIBUTION_ROWS))
      : column,
  );
  const distribution = { thresholds: [] as number[], fractions: [] as number[] };
  const addThreshold = (index: number): void => {
    const threshold = interpolate(values[index - 1], values[index], 0.5) + 0;
    if (!(threshold > (distribution.thresholds.at(-1) ?? Number.NEGATIVE_INFINITY))) return;
    distribution.thresholds.push(threshold);
    distribution.fractions.push(index / values.length);
  };
  for (const probability of COLUMN_PROBABILITIES) {
    const quantile = values[Math.floor(probability * values.length)];
    const [start, end] = [values.indexOf(quantile), values.lastIndexOf(quantile) + 1];
    if (start > 0) addThreshold(start);
    if (end > start + 1 && end < values.length) addThreshold(end);
  }
  return distribution;
}

function sortFiniteValues(values: Column): Float64Array {
  const finite = new Float64Array(values.length);
  let count = 0;
  for (let i = 0; i < values.length; i++) if (Number.isFinite(values[i])) finite[count++] = values[i];
  return finite.subarray(0, count).sort();
}
