// Selects the plane on which a scatter shows many columns.
import { createFeatureMatrix } from "../../backends/memory/feature-matrix.ts";
import type { Dataset } from "../../data/dataset.ts";
import { createInputError, createParts, option, value } from "../../diagnostics/diagnostic.ts";
import { formatSuggestion } from "../../diagnostics/suggest.ts";
import type { AxisMetadata } from "../../histogram/choose-axis.ts";
import type { Column } from "../../kernels/column/column.ts";
import { findIndices, sumBy } from "../../math/arrays.ts";
import { clamp } from "../../math/floats.ts";
import { createRandom } from "../../math/random.ts";
import { findLatitudeColumn } from "../../preprocessing/metric.ts";
import { applySteps } from "../../preprocessing/registry.ts";
import { getFeatureColumns } from "../../preprocessing/scaling.ts";
import type { PreprocessingStep } from "../../preprocessing/step.ts";
import { computePrincipalComponents } from "../../statistics/pca.ts";
import { sampleRows } from "../../statistics/sampling.ts";
import type { PlotData } from "./data.ts";

/** The sum of `weights[j] * (features[j] - origins[j])`, where the features are the preprocessed columns. */
export interface LinearForm {
  weights: number[];
  origins: number[];
}

/** One axis of a scatter: a raw column in the data's units, or a linear form of the features. */
export type Direction = AxisMetadata & { values: Column } & (
    | { column: number; form?: never }
    | { column?: never; form: LinearForm }
  );

/** The columns that a scatter shows. The default is the only two numeric columns, or else the first two principal axes. */
export interface View {
  /** The column on the x-axis, by name or index. */
  x?: string | number;
  /** The column on the y-axis, by name or index. */
  y?: string | number;
}

/** The properties of a model that determine the default plane. */
export interface FeatureSpace {
  preprocessing?: PreprocessingStep[];
  /** A feature with the factor 0 does not affect the labels. */
  scaling?: { factors: number[] };
  /** The direction that was cut. It replaces the first principal axis, so that the cuts can be drawn. */
  axis?: number[];
}

const PCA_SAMPLE_CELL_COUNT = 200_000;
const PCA_ITERATIONS = 40;
/** The fraction of a category's band over which its rows are spread. */
const JITTER_WIDTH = 0.7;

export function choosePlane(data: PlotData, view: View, space: FeatureSpace): [Direction, Direction] {
  const [x, y] = (["x", "y"] as const).map((name) =>
    view[name] === undefined ? undefined : findColumnIndex(data, name, view[name]),
  );
  const numericColumns = findIndices(data.columns, (_, column) => !data.categories?.[column]);
  const createColumnPlane = (preferredColumns: number[]): [Direction, Direction] => {
    const candidates = [...preferredColumns, ...numericColumns, ...data.columns.keys()];
    const xColumn = x ?? candidates.find((column) => column !== y) ?? 0;
    const yColumn = y ?? candidates.find((column) => column !== xColumn) ?? 0;
    return [createColumnDirection(data, xColumn, 1), createColumnDirection(data, yColumn, 2)];
  };
  if (x !== undefined || y !== undefined || numericColumns.length <= 2)
    return createColumnPlane(findLatitudeColumn(data.names) === 0 ? [1, 0] : []);

  const features = applySteps(space.preprocessing, data);
  const standardize = !space.preprocessing?.some(({ type }) => type === "normalize");
  const matrix = createFeatureMatrix(features, { standardize });
  const factors = matrix.scaling.factors.map((factor, index) =>
    space.scaling?.factors[index] === 0 ? 0 : factor,
  );
  const scaling = { ...matrix.scaling, factors };
  const featureColumns = getFeatureColumns(scaling);
  if (featureColumns.length <= 2)
    return createColumnPlane(numericColumns.length === data.columns.length ? featureColumns : []);

  const random = createRandom(1);
  const sampleSize = Math.round(clamp(PCA_SAMPLE_CELL_COUNT / featureColumns.length, 200, 10_000));
  const sample = sampleRows({ ...matrix, scaling, featureCount: featureColumns.length }, sampleSize, random);
  const { axis: cutAxis } = space;
  const scaledCutAxis =
    cutAxis && Float64Array.from(featureColumns, (index) => cutAxis[index] / factors[index]);
  const { axes, variances, totalVariance } = computePrincipalComponents(sample, cutAxis ? 1 : 2, random, {
    iterations: PCA_ITERATIONS,
    orthogonalTo: scaledCutAxis && [scaledCutAxis.map((entry, _, entries) => entry / Math.hypot(...entries))],
  });
  const directions = axes.map((axis, rank) => {
    // Clusters are numbered along the first column, so this sign orders them from left to right.
    const sign = axis[0] < 0 ? -1 : 1;
    const weights = factors.map(() => 0);
    for (const [index, column] of featureColumns.entries())
      weights[column] = sign * axis[index] * factors[column];
    const name = cutAxis ? "Orthogonal principal axis" : `Principal axis ${rank + 1}`;
    const label = `${name} (${Math.round((100 * variances[rank]) / totalVariance)}% of the variance)`;
    return createLinearDirection(features, label, { weights, origins: scaling.origins });
  });
  if (cutAxis)
    directions.unshift(
      createLinearDirection(features, "Position along the axis that was cut", {
        weights: cutAxis,
        origins: cutAxis.map(() => 0),
      }),
    );
  return directions as [Direction, Direction];
}

export function evaluateForm({ weights, origins }: LinearForm, features: ArrayLike<number>): number {
  return sumBy(weights, (weight, index) => (weight === 0 ? 0 : weight * (features[index] - origins[index])));
}

function createLinearDirection({ columns, rowCount }: Dataset, label: string, form: LinearForm): Direction {
  const values = new Float64Array(rowCount);
  for (const index of findIndices(form.weights, Boolean)) {
    const [column, weight, origin] = [columns[index], form.weights[index], form.origins[index]];
    for (let row = 0; row < rowCount; row++) values[row] += weight * (column[row] - origin);
  }
  return { label, values, form };
}

function createColumnDirection({ columns, axisMetadata }: PlotData, column: number, seed: number): Direction {
  const random = createRandom(seed);
  const addJitter = (code: number): number => code + JITTER_WIDTH * (random() - 0.5);
  const values = axisMetadata[column].categories
    ? Float64Array.from(columns[column], addJitter)
    : columns[column];
  return { ...axisMetadata[column], values, column };
}

function findColumnIndex(
  { names = [], columns }: Dataset,
  optionName: string,
  column: string | number,
): number {
  const index = typeof column === "number" ? column : names.indexOf(column);
  if (index >= 0 && index < columns.length) return index;
  const byName = names.length > 0 ? createParts`one of the clustered columns, ${value(names)}, or ` : "";
  throw createInputError(
    "UNKNOWN_COLUMN",
  )`${option(optionName)} must be ${byName}an index from 0 to ${columns.length - 1}; received ${value(column)}.${formatSuggestion(String(column), names)}`;
}
