import { createMemoryBackend } from "../backends/memory/multivariate.ts";
import type { Dataset } from "../data/dataset.ts";
import { createNoValidRowsError } from "../data/read-column.ts";
import { type MethodSelection, resolveVariant } from "../methods/resolve-options.ts";
import type { UnivariateFit } from "../methods/univariate/cut-fit.ts";
import type { Clustering } from "../models/clustering.ts";
import { executeSync } from "../passes/multivariate.ts";
import { clusterColumn } from "./cluster-column.ts";
import { fitMultivariate } from "./fit-multivariate.ts";

/** Runs the selected method on rows in memory. */
export function clusterDataset(data: Dataset, selection: MethodSelection): Clustering {
  if (data.rowCount === 0) throw createNoValidRowsError();
  return createClusterer(selection, data.columns.length)(data);
}

/** Resolves the options once, for any number of datasets with `columnCount` columns. */
export function createClusterer(
  selection: MethodSelection,
  columnCount: number,
): (data: Dataset) => Clustering {
  const { method } = selection;
  const { variantName, options } = resolveVariant(selection, columnCount);
  if (variantName === "univariate")
    return (data) => clusterColumn(data, method.univariate?.fit as UnivariateFit, options);
  return (data) => executeSync(fitMultivariate(method, options), createMemoryBackend(data)) as Clustering;
}
