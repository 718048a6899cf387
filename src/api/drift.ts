import type { Data, Dataset } from "../data/dataset.ts";
import { MISSING_LABEL } from "../data/labels.ts";
import { createDiagnostic, type Diagnostic } from "../diagnostics/diagnostic.ts";
import { findIndices } from "../math/arrays.ts";
import { isCompositeModel, type SavedModel } from "../models/composite.ts";
import { labelDataset, readModelInput } from "../models/input.ts";
import { parseModel } from "../models/parse.ts";
import type { Model } from "../models/registry.ts";
import { type ColumnDistribution, MAX_DISTRIBUTION_ROWS } from "../models/training.ts";
import { listColumns } from "../preprocessing/feature-scaling.ts";
import { computeCategoryFractions } from "../preprocessing/one-hot.ts";

/** How new rows differ from a model's training rows. */
export interface Drift {
  /** The fraction of the labeled rows in each cluster, now and in training. The remainder is noise. */
  fractions: number[];
  trainingFractions: number[];
  /**
   * For each column, the largest difference between the two fractions of cells below a training quantile (the
   * Kolmogorov-Smirnov distance) or in a category, from 0 to 1.
   */
  columns: { name: string; distance: number; hasDrifted: boolean }[];
  /** One DRIFT diagnostic that names the drifted columns, if there are any. */
  diagnostics: Diagnostic[];
}

/** A smaller distance is not reported, however significant. It is that of a normal column shifted by half its sd. */
const MIN_DISTANCE = 0.2;
/** The probability of a false alarm in any column. */
const SIGNIFICANCE_LEVEL = 0.001;

/** Compares `data` with the training data of `model`. Undefined for a model that has no training summary. */
export function measureDrift(model: Model, data: Data, labels?: Int32Array): Drift | undefined {
  const parsed = parseModel<SavedModel>(model);
  if (isCompositeModel(parsed) || !parsed.training) return undefined;
  const { training } = parsed;
  const dataset = readModelInput(parsed, data);
  const counts = new Array<number>(parsed.k).fill(0);
  let labeledCount = 0;
  for (const label of labels ?? labelDataset(parsed, dataset)) {
    if (label !== MISSING_LABEL) labeledCount++;
    if (label >= 0) counts[label]++;
  }
  const columns = (training.columns ?? []).map((distribution, index) => {
    const { fractions, count } = computeFractions(dataset, index, distribution);
    const distance =
      count > 0
        ? Math.max(0, ...fractions.map((fraction, i) => Math.abs(fraction - distribution.fractions[i])))
        : 0;
    // The two-sample Kolmogorov-Smirnov bound, with a Bonferroni correction for the number of columns.
    const variance = 1 / count + 1 / Math.min(training.sampleSize, MAX_DISTRIBUTION_ROWS);
    const criticalDistance = Math.sqrt(
      (variance * Math.log((2 * dataset.columns.length) / SIGNIFICANCE_LEVEL)) / 2,
    );
    const name = dataset.names?.[index] ?? parsed.columns?.[index] ?? `column ${index + 1}`;
    return { name, distance, hasDrifted: distance > Math.max(MIN_DISTANCE, criticalDistance) };
  });
  const drifted = findIndices(columns, ({ hasDrifted }) => hasDrifted).sort(
    (a, b) => columns[b].distance - columns[a].distance,
  );
  const subject = listColumns(
    drifted,
    columns.map(({ name }) => name),
  );
  return {
    fractions: counts.map((count) => count / labeledCount || 0),
    trainingFractions: training.fractions,
    columns,
    diagnostics:
      drifted.length === 0
        ? []
        : [
            createDiagnostic(
              "DRIFT",
            )`${subject} ${drifted.length === 1 ? "has" : "have"} drifted from the training data, so the labels may be wrong. Check the units, or refit the model.`,
          ],
  };
}

function computeFractions(
  data: Dataset,
  column: number,
  distribution: ColumnDistribution,
): { fractions: number[]; count: number } {
  if ("categories" in distribution) return computeCategoryFractions(data, column, distribution.categories);
  const values = data.columns[column];
  const countBelow = (threshold: number): number => {
    let count = 0;
    for (let row = 0; row < values.length; row++)
      if (values[row] < threshold && values[row] > Number.NEGATIVE_INFINITY) count++;
    return count;
  };
  const count = countBelow(Number.POSITIVE_INFINITY);
  return { fractions: distribution.thresholds.map((threshold) => countBelow(threshold) / count), count };
}
