// Many fits in one call, saved as one model.
import type { Data, Dataset } from "../data/dataset.ts";
import { listRowsByCode } from "../data/group-rows.ts";
import { MISSING_LABEL } from "../data/labels.ts";
import { createNoValidRowsError, readCategories } from "../data/read-column.ts";
import { readSource, selectColumn } from "../data/read-dataset.ts";
import { selectRows } from "../data/select-rows.ts";
import { openSource } from "../data/source.ts";
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  formatValue,
  InputError,
  type MessageArgument,
  option,
  value,
} from "../diagnostics/diagnostic.ts";
import type { ClusterOptionsFor } from "../methods/option-types.ts";
import { CLUSTER_METHODS } from "../methods/registry.ts";
import { selectMethod } from "../methods/resolve-options.ts";
import type { Clustering, ColumnClustering } from "../models/clustering.ts";
import type { ColumnsModel, GroupsModel } from "../models/composite.ts";
import { MODEL_VERSION } from "../models/header.ts";
import { createClusterer } from "../pipeline/cluster-dataset.ts";
import { resolveTransforms } from "../pipeline/preprocess.ts";

/** The result of `clusterEachColumn`. */
export interface ColumnsClustering {
  fits: Record<string, ColumnClustering>;
  model: ColumnsModel;
}

/** The result of `clusterByGroup`. */
export interface GroupsClustering<Key = unknown> {
  /** Each row's cluster within its group; `MISSING_LABEL` if the row or its group is missing. */
  labels: Int32Array;
  /** The result for each value of `by`, in order of first appearance. Its labels are those of the group's rows. */
  fits: Map<Key, Clustering>;
  model: GroupsModel;
  notes: string[];
  diagnostics: Diagnostic[];
}

/**
 * Clusters each column on its own, with the same options.
 *
 * @example
 * clusterEachColumn({ age, income }, { method: "quantile", k: 4 }).fits.age.cuts;
 */
export function clusterEachColumn<Input extends Data, Name extends string = string>(
  data: Input,
  options?: ClusterOptionsFor<Input, Name>,
): ColumnsClustering {
  const selection = selectMethod(options, CLUSTER_METHODS);
  const { categorical, transform, onProgress } = selection.options;
  if (categorical?.length)
    throw createInputError(
      "UNSUPPORTED_OPTION",
    )`${option("categorical")} cannot be used when each column is clustered on its own.`;
  // A row needs a weight if any one column has a value, as it does under `impute`.
  const dataset = readSource(openSource(data), { ...selection.options, impute: true });
  const { names = [], schema = {} } = dataset;
  if (!schema.columns || schema.vectorLengths) {
    throw createInputError(
      "INVALID_DATA",
    )`Clustering each column requires named columns of numbers: objects, an object of columns, or a table.`;
  }
  if (typeof transform === "object") resolveTransforms(dataset, transform);
  const fits = names.map((name, index) => {
    onProgress?.({ stage: name, done: index / names.length });
    const { dateColumns, ...rest } = schema;
    const column: Dataset = {
      ...dataset,
      columns: [dataset.columns[index]],
      names: [name],
      schema: { ...rest, columns: [name], ...(dateColumns?.includes(index) && { dateColumns: [0] }) },
    };
    const overrides = {
      onProgress: undefined,
      transform: typeof transform === "object" ? transform[name] : transform,
    };
    const clusterColumn = createClusterer(
      { ...selection, options: { ...selection.options, ...overrides } },
      1,
    );
    return addErrorContext(
      () => clusterColumn(column),
      () => ["Column ", { column: name }],
    ) as ColumnClustering;
  });
  onProgress?.({ stage: "done", done: 1 });
  return {
    fits: Object.fromEntries(names.map((name, index) => [name, fits[index]])),
    model: {
      format: "distcut",
      version: MODEL_VERSION,
      kind: "columns",
      columns: names,
      models: fits.map(({ model }) => model),
    },
  };
}

/**
 * Clusters the rows of each value of the column `by` separately, with the same options.
 *
 * @example
 * clusterByGroup(rows, { by: "region", columns: ["price"], method: "quantile", k: 4 }).fits.get("north").cuts;
 */
export function clusterByGroup<Input extends Data, Name extends string = string>(
  data: Input,
  options: ClusterOptionsFor<Input, Name> & { by: Name },
): GroupsClustering {
  const { by, ...clusterOptions } = Object(options);
  if (typeof by !== "string")
    throw createInputError(
      "INVALID_OPTION",
    )`${option("by")} must be the name of a column; received ${value(by)}.`;
  const selection = selectMethod(clusterOptions, CLUSTER_METHODS);
  const { onProgress } = selection.options;
  const source = openSource(data);
  const { cells } = selectColumn(source, by);
  const dataset = readSource(source, selection.options, by);
  const { codes, categories } = readCategories(cells);
  const clusterGroup = createClusterer(
    { ...selection, options: { ...selection.options, onProgress: undefined } },
    dataset.columns.length,
  );

  const labels = new Int32Array(dataset.rowCount).fill(MISSING_LABEL);
  const fits = new Map<unknown, Clustering>();
  const model: GroupsModel = {
    format: "distcut",
    version: MODEL_VERSION,
    kind: "groups",
    by,
    ...(dataset.schema?.columns && { columns: dataset.schema.columns }),
    groups: [],
    models: [],
  };
  const emptyGroups: string[] = [];
  let groupedCount = 0;
  for (const [code, rows] of listRowsByCode(codes, categories.length, dataset.rowCount).entries()) {
    onProgress?.({ stage: "clustering the groups", done: groupedCount / dataset.rowCount });
    groupedCount += rows.length;
    try {
      const fit = addErrorContext(
        () => clusterGroup(selectRows(dataset, rows)),
        () => ["Group ", value(categories[code])],
        rows,
      );
      for (let i = 0; i < rows.length; i++) labels[rows[i]] = fit.labels[i];
      fits.set(cells[rows[0]], fit);
      model.groups.push(categories[code]);
      model.models.push(fit.model);
    } catch (error) {
      if (!(error instanceof InputError && error.code === "NO_VALID_ROWS")) throw error;
      emptyGroups.push(categories[code]);
    }
  }
  if (fits.size === 0) throw createNoValidRowsError(dataset.rowCount);

  const diagnostics: Diagnostic[] = [];
  if (groupedCount < dataset.rowCount) {
    diagnostics.push(
      createDiagnostic(
        "MISSING_GROUP",
      )`${formatQuantity(dataset.rowCount - groupedCount, "row")} without a value in ${{ column: by }} got no label.`,
    );
  }
  if (emptyGroups.length > 0) {
    diagnostics.push(
      createDiagnostic(
        "EMPTY_GROUPS",
      )`${formatQuantity(emptyGroups.length, "group")} without a complete row got no model: ${formatValue(emptyGroups)}.`,
    );
  }
  onProgress?.({ stage: "done", done: 1 });
  return { labels, fits, model, notes: diagnostics.map(({ message }) => message), diagnostics };
}

/** Runs `fit`, and prefixes an `InputError` with its subject. `rows` maps the fit's row indices to the data's. */
function addErrorContext(
  fit: () => Clustering,
  getSubject: () => MessageArgument,
  rows?: Int32Array,
): Clustering {
  try {
    return fit();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const parts = error.parts.map((part) =>
      rows && typeof part === "object" && "row" in part ? { row: rows[part.row] } : part,
    );
    throw createInputError(error.code)`${getSubject()}: ${parts}`;
  }
}
