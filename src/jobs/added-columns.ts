// The columns that are appended to the input when it is written back.

import { MISSING_LABEL } from "../data/labels.ts";
import { createInputError, option } from "../diagnostics/diagnostic.ts";
import type { GroupsModel, SavedModel } from "../models/composite.ts";
import type { Model } from "../models/registry.ts";
import type { AddedColumn } from "../table/index.ts";
import type { JobInput } from "./input.ts";
import type { JobOptions } from "./options.ts";

/** The rows' labels under a model. */
export interface Labeling {
  model: SavedModel;
  /** By column name, for a model with one fit per column. */
  labels: Int32Array | Record<string, Int32Array>;
  /** The legend label or the profile of each cluster. Default: the legend of the model. */
  classLabels?: string[];
}

interface RowLabeling extends Labeling {
  model: Model | GroupsModel;
  labels: Int32Array;
}

export const DEFAULT_LABEL_COLUMN = "cluster";

export async function buildAddedColumns(
  input: JobInput,
  labeling: Labeling,
  options: JobOptions,
): Promise<AddedColumn[]> {
  const { model, labels } = labeling;
  const { name = DEFAULT_LABEL_COLUMN } = options;
  if (model.kind !== "columns") return buildLabelColumns(input, labeling as RowLabeling, name, options);
  const columnsByFit = model.columns.map((column, index) => {
    const member = { model: model.models[index], labels: (labels as Record<string, Int32Array>)[column] };
    return buildLabelColumns(input, member, `${column}_${name}`, options);
  });
  return (await Promise.all(columnsByFit)).flat();
}

async function buildLabelColumns(
  input: JobInput,
  labeling: RowLabeling,
  name: string,
  options: JobOptions,
): Promise<AddedColumn[]> {
  const { model, labels, classLabels } = labeling;
  const members = model.kind === "groups" ? model.models : [model];
  const columns: AddedColumn[] = [{ name, type: "integer", values: labels }];
  const addTextColumn = (suffix: string, listTexts: (member: Model) => string[]): void => {
    const values = model.kind === "groups" ? numberAcrossGroups(input, model, labels) : labels;
    columns.push({ name: name + suffix, type: "text", values, categories: members.flatMap(listTexts) });
  };
  if (options.classLabel) {
    if (!classLabels && members.some(({ kind }) => kind !== "cuts"))
      throw createInputError(
        "NO_CUTS",
      )`${option("classLabel")} requires the cuts of one column, or the profiles of a new fit to several.`;
    const { legend } = await import("../api/legend.ts");
    const legendOptions = { locale: options.locale, format: options.legendFormat };
    addTextColumn(
      "_label",
      (member) => classLabels ?? legend(member, legendOptions).map(({ label }) => label),
    );
  }
  if (options.color) {
    const { listClassColors } = await import("./map.ts");
    addTextColumn("_color", (member) => listClassColors(member, options));
  }
  if (!options.probabilities && !options.outlierScore) return columns;
  const { probabilities, scoreOutliers } = await import("../api/predict.ts");
  if (options.probabilities) {
    const matrix = probabilities(model, input.data);
    const k = matrix.length / labels.length;
    for (let cluster = 0; cluster < k; cluster++) {
      const values = new Float64Array(labels.length);
      for (let row = 0; row < values.length; row++) values[row] = matrix[row * k + cluster];
      columns.push({ name: `${name}_p${cluster}`, type: "number", values });
    }
  }
  if (options.outlierScore)
    columns.push({ name: `${name}_outlier_score`, type: "number", values: scoreOutliers(model, input.data) });
  return columns;
}

/** Each row's index among the clusters of all groups. */
function numberAcrossGroups(
  { data }: JobInput,
  { by, groups, models }: GroupsModel,
  labels: Int32Array,
): Int32Array {
  const offsets = new Map<unknown, number>();
  let clusterCount = 0;
  for (const [index, group] of groups.entries()) {
    offsets.set(group, clusterCount);
    clusterCount += models[index].k;
  }
  return labels.map((label, row) =>
    label < 0 ? MISSING_LABEL : label + (offsets.get(data[by][row]) as number),
  );
}
