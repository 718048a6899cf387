import type { Data, Dataset, Values } from "../../data/dataset.ts";
import { createNoValidRowsError, validateLength } from "../../data/read-column.ts";
import type { Selection } from "../../data/read-dataset.ts";
import { createInputError, option, value } from "../../diagnostics/diagnostic.ts";
import { getColumnNames } from "../../format/columns.ts";
import type { AxisMetadata } from "../../histogram/choose-axis.ts";
import type { Column } from "../../kernels/column/column.ts";
import type { Clustering } from "../../models/clustering.ts";
import { labelDataset, readModelInput } from "../../models/input.ts";

/** A result to draw. A result from SQL has no labels; its data is then treated as a random sample of the table. */
export type Fit = Omit<Clustering, "labels"> & { labels?: Int32Array };

/** The fitted columns, in the data's units. */
export interface PlotData extends Dataset {
  /** The axis metadata of each column. */
  axisMetadata: AxisMetadata[];
}

/** How to read the data. */
export interface PlotDataOptions {
  /** The accessor functions of the fit. A model stores column names, but cannot store functions. */
  // biome-ignore lint/suspicious/noExplicitAny: the row type is the caller's.
  columns?: readonly (string | ((row: any, index: number) => unknown))[];
  /** The weights of the fit. A histogram then shows weight instead of row counts. */
  weights?: Values | string;
  /** The columns that hold milliseconds since 1970. Columns of `Date` objects are detected. */
  dates?: string[];
}

export function readPlotData(
  data: Data,
  fit: Fit,
  { columns, weights, dates }: PlotDataOptions = {},
): PlotData {
  if (fit?.model?.format !== "distcut" || !fit.sizes)
    throw createInputError(
      "INVALID_RESULT",
    )`fit must be one result of cluster(); received ${value(fit)}. The data is the first argument, and the result the second.`;
  const dataset = readModelInput(fit.model, data, { columns: columns as Selection["columns"], weights });
  if (dataset.rowCount === 0) throw createNoValidRowsError();
  if (fit.labels) validateLength("The result", fit.labels.length, dataset.rowCount);
  const names = dataset.names ?? (fit.model.columns && getColumnNames(fit));
  const dateNames = listDateColumns(fit, dates);
  const axisMetadata = dataset.columns.map((_, index) => ({
    label: names?.[index] ?? (dataset.columns.length > 1 ? `Column ${index + 1}` : "Value"),
    isDate:
      dataset.schema?.dateColumns?.includes(index) ||
      (dateNames.length > 0 && dateNames.includes(getColumnNames(fit)[index])),
    categories: dataset.categories?.[index],
  }));
  return { ...dataset, names, axisMetadata };
}

/** The names of the fitted columns that held dates, and those in `dates`. */
export function listDateColumns(fit: Fit, dates: string[] = []): string[] {
  const names = getColumnNames(fit);
  const unknown = dates.find((name) => !names.includes(name));
  if (unknown !== undefined)
    throw createInputError(
      "UNKNOWN_COLUMN",
    )`${option("dates")} names ${{ column: unknown }}, but the clustered columns are ${value(names)}.`;
  return names.filter((name, index) => dates.includes(name) || fit.model.dateColumns?.includes(index));
}

/** The result's labels or, for a result from SQL, the model's labels for the sample. */
export function getRowLabels(fit: Fit, data: Dataset): Int32Array {
  return fit.labels ?? labelDataset(fit.model, data);
}

/** The model's labels for rows of raw numeric columns. */
export function predictColumns({ model }: Fit, columns: Column[]): Int32Array {
  return labelDataset(model, { columns, rowCount: columns[0].length });
}
