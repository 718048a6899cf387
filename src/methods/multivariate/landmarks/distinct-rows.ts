// What the methods with exact labels share: they run on the distinct rows, so that duplicates cost nothing.
import { MISSING_LABEL, NOISE_LABEL } from "../../../data/labels.ts";
import {
  createDiagnostic,
  createInputError,
  formatQuantity,
  option,
} from "../../../diagnostics/diagnostic.ts";
import { gatherRows } from "../../../kernels/row-blocks.ts";
import type { DenseMatrix } from "../../../math/dense-matrix.ts";
import { type LandmarksModel, landmarksKind } from "../../../models/landmarks.ts";
import type { FeatureMatrix } from "../../../preprocessing/feature-matrix.ts";
import { mergeEqualRows } from "../../../statistics/sampling.ts";
import type { FitContext, MethodTags, ModelFit } from "../../method.ts";
import { type ApproximationOptions, approximateLabels } from "./approximate.ts";

/** The distinct valid rows in scaled coordinates. `weights` is absent if each is 1. */
export interface DistinctRows extends DenseMatrix {
  /** For each row of the data, its distinct row, or -1 if it is missing or has weight 0. */
  indices: Int32Array;
}

export const EXACT_LABEL_TAGS = {
  hasExactLabels: true,
  metrics: ["cosine", "haversine"],
  maxRowsInCompare: 20_000,
} as const satisfies Partial<MethodTags>;

/** The limit on rows * compared rows * columns in a neighbor search: roughly 10 minutes. */
const MAX_SEARCH_COST = 4e12;
/** About 4 GB of working memory on two columns. */
const MAX_SEARCH_ROWS = 20_000_000;
/** Refinement of the model stops at this fraction of wrong labels. */
const TARGET_ERROR_RATE = 0.01;
const MIN_AGREEMENT = 0.97;

export function collectDistinctRows({
  data,
  scaling,
  validRows,
  count,
  featureCount,
}: FeatureMatrix): DistinctRows {
  const rows = validRows ?? new Int32Array(count);
  if (!validRows) for (let row = 0; row < count; row++) rows[row] = row;
  const values = new Float64Array(count * featureCount);
  gatherRows(scaling, data, rows, values);
  const weights = new Float64Array(count).fill(1);
  if (data.weights) for (let index = 0; index < count; index++) weights[index] = data.weights[rows[index]];
  const validIndices = new Int32Array(count);
  const distinct = mergeEqualRows(
    { values, rowCount: count, columnCount: featureCount, weights },
    validIndices,
  );
  const indices = validRows ? new Int32Array(data.rowCount).fill(-1) : validIndices;
  if (validRows) for (let index = 0; index < count; index++) indices[validRows[index]] = validIndices[index];
  return {
    ...distinct,
    weights: data.weights || distinct.rowCount < count ? distinct.weights : undefined,
    indices,
  };
}

/** Throws TOO_MANY_ROWS if an exact neighbor search may not finish in reasonable time. */
export function validateSearchSize({ rowCount, columnCount }: DenseMatrix, method: string): void {
  // A k-d tree compares a row with about 20 * 2^columnCount others, and at worst with all.
  const rowsPerColumn = MAX_SEARCH_COST / columnCount;
  const limit = Math.max(Math.sqrt(rowsPerColumn), rowsPerColumn / (20 * 2 ** columnCount));
  const maxRows = Math.min(Number(limit.toPrecision(2)), MAX_SEARCH_ROWS);
  if (rowCount <= maxRows) return;
  throw createInputError(
    "TOO_MANY_ROWS",
  )`The data has ${formatQuantity(rowCount, "distinct row")}, but on ${formatQuantity(columnCount, "column")} ${option("method", method)} accepts at most ${formatQuantity(maxRows, "row")}. Use ${option("method", "kmeans")}, or fewer rows or columns.`;
}

/** The fit for the labels of the distinct rows, where a negative label is noise. Rows of weight 0 are labeled by the model. */
export function buildExactFit(
  features: FeatureMatrix,
  distinct: DistinctRows,
  clusters: { k: number; labels: Int32Array } & Omit<ApproximationOptions, "errorRate">,
  context: FitContext,
): ModelFit & { labels: Int32Array; agreement: number } {
  const { data, scaling } = features;
  const { indices } = distinct;
  context.reportProgress("building the model", 0.85);
  // Agreement counts rows, whatever their weights.
  const points = data.weights ? { ...distinct, weights: countCopies(distinct) } : distinct;
  const approximation = approximateLabels(points, clusters.labels, clusters.k, {
    ...clusters,
    errorRate: TARGET_ERROR_RATE,
    maxLandmarks: Number.POSITIVE_INFINITY,
  });
  const model = { ...approximation.parameters, scaling };
  const labels = data.hasZeroWeights
    ? landmarksKind.predictLabels(model as LandmarksModel, data)
    : new Int32Array(data.rowCount).fill(MISSING_LABEL);
  let labeledCount = 0;
  for (let row = 0; row < labels.length; row++) {
    if (indices[row] >= 0)
      labels[row] = clusters.labels[indices[row]] < 0 ? NOISE_LABEL : clusters.labels[indices[row]];
    if (labels[row] !== MISSING_LABEL) labeledCount++;
  }
  const agreement = 1 - ((1 - approximation.agreement) * features.count) / labeledCount;
  if (agreement < MIN_AGREEMENT) {
    context.addDiagnostic(
      createDiagnostic(
        "LOW_AGREEMENT",
      )`The saved model reproduces ${Math.floor(100 * agreement)}% of the labels, because it stores only means of at least 3 rows.`,
    );
  }
  const fit = { model, labels, agreement };
  if (!clusters.strengths) return fit;
  const strengths = new Float64Array(labels.length);
  for (let row = 0; row < labels.length; row++) {
    if (indices[row] >= 0) strengths[row] = clusters.strengths[indices[row]];
    else if (labels[row] === MISSING_LABEL) strengths[row] = Number.NaN;
  }
  return { ...fit, strengths };
}

function countCopies({ rowCount, indices }: DistinctRows): Float64Array {
  const counts = new Float64Array(rowCount);
  for (let row = 0; row < indices.length; row++) if (indices[row] >= 0) counts[indices[row]]++;
  return counts;
}
