import { measureDrift } from "../api/drift.ts";
import { predict } from "../api/predict.ts";
import { MISSING_LABEL, NOISE_LABEL } from "../data/labels.ts";
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  option,
} from "../diagnostics/diagnostic.ts";
import type { Clustering } from "../models/clustering.ts";
import {
  type ColumnsModel,
  type GroupsModel,
  isCompositeModel,
  type SavedModel,
} from "../models/composite.ts";
import { getCategoricalInputs, getModelInputCount } from "../models/input.ts";
import type { Model } from "../models/registry.ts";
import type { GeoData } from "../plot/map/features.ts";
import type { ApplyReport } from "../report/apply.ts";
import type { CompositeMember, CompositeReport } from "../report/composite.ts";
import { formatNames, hasColumn, type ReadOptions, type Table } from "../table/index.ts";
import type { Labeling } from "./added-columns.ts";
import { mergeDiagnostics } from "./composite.ts";
import { assignColumnRoles, type ColumnRoles, type JobInput } from "./input.ts";
import { runWithFileLocations } from "./locate-errors.ts";
import type { JobOptions } from "./options.ts";
import { createTruthEvaluator } from "./truth.ts";

/** Its `model` has the input's column names. */
export interface ApplyJobResult extends Labeling {
  report: ApplyReport | CompositeReport;
}

/** The defaults under which a file is read as the model's training data was. */
export function getModelReadOptions(model: SavedModel): ReadOptions {
  if (model.version === 1) return { percent: "stored", missingValues: [] };
  const { missingValues } = getFirstMember(model);
  // The model applies its own sentinels, and the reader detects new ones unless that was disabled.
  return { percent: model.percent, missingValues: missingValues?.length === 0 ? [] : undefined };
}

/** Selects the requested columns, else the model's own, else the table's numeric ones. */
export async function assignModelColumns(
  table: Table,
  model: SavedModel,
  options: JobOptions,
): Promise<ColumnRoles> {
  const advice = ["Name the columns, in the model's order, with ", option("columns"), "."];
  const absentColumns = model.columns?.filter((name) => !hasColumn(table, name)) ?? [];
  if (!options.columns && absentColumns.length > 0)
    throw createInputError(
      "MODEL_COLUMN_NOT_FOUND",
    )`${table.name} lacks the model's ${formatNames(absentColumns)}; it has ${formatNames(table.columnNames)}. ${advice}`;
  if (options.by !== undefined && model.kind !== "groups")
    throw createInputError(
      "UNSUPPORTED_OPTION",
    )`${option("by")} applies only to a model that was fitted with it.`;
  if (options.truth !== undefined && isCompositeModel(model))
    throw createInputError(
      "UNSUPPORTED_OPTION",
    )`${option("truth")} requires a model of one fit; this one has ${model.models.length}.`;
  const by = model.kind === "groups" ? (options.by ?? model.by) : undefined;
  const roles = await assignColumnRoles(table, { ...options, by, columns: options.columns ?? model.columns });
  const member = getFirstMember(model);
  const columnCount = model.kind === "columns" ? model.columns.length : getModelInputCount(member);
  if (roles.columns.length !== columnCount) {
    const modelColumns = model.columns ? ` (${formatNames(model.columns)})` : "";
    throw createInputError(
      "COLUMN_COUNT_MISMATCH",
    )`The model was fitted to ${formatQuantity(columnCount, "column")}${modelColumns}; received ${roles.columns.length} (${formatNames(roles.columns)}). ${advice}`;
  }
  const categorical = getCategoricalInputs({ ...member, vectorLengths: undefined }).map(
    (index) => roles.columns[index],
  );
  return { ...roles, categorical };
}

/** Labels the input with a saved model. `modelName` is the name of its file; the last argument styles its map. */
export async function runApplyJob(
  input: JobInput,
  savedModel: SavedModel,
  modelName: string,
  { options = {}, geometry }: { options?: JobOptions; geometry?: GeoData } = {},
): Promise<ApplyJobResult> {
  const { title, data, columns } = input;
  const evaluateLabels = await createTruthEvaluator(input);
  if (isCompositeModel(savedModel)) return applyCompositeModel(input, savedModel, modelName);
  const model = renameColumns(savedModel, columns);
  const labels = await runWithFileLocations(input, () => predict(model, data));
  const { truth, diagnostics } = evaluateLabels(labels);
  const { method, k, sizes, missing, noise } = countLabels(model, labels);
  const drift = measureDrift(model, data, labels);
  const counted = { model, labels, k, sizes, missing, noise } as Clustering;
  const mapping = input.roles.hasMap
    ? await (await import("./map.ts")).buildJobMap(input, counted, options, geometry)
    : undefined;
  const report = {
    map: mapping?.map,
    title,
    modelName,
    columns,
    truth,
    drift,
    result: { method, k, sizes, missing, noise },
    diagnostics: [
      ...input.diagnostics,
      ...diagnostics,
      ...(drift?.diagnostics ?? []),
      ...(mapping?.diagnostics ?? []),
    ],
  };
  return { labels, model, report };
}

async function applyCompositeModel(
  input: JobInput,
  saved: ColumnsModel | GroupsModel,
  modelName: string,
): Promise<ApplyJobResult> {
  const { title, data, columns, tableData } = input;
  const { by } = input.roles;
  const models = saved.models.map((member, index) =>
    renameColumns(member, by === undefined ? [columns[index]] : columns),
  );
  const model = { ...saved, columns, models, ...(by !== undefined && { by }) };
  const labels = await runWithFileLocations(input, () => predict(model, data));
  const { members, diagnostics } =
    labels instanceof Int32Array
      ? countGroups(input, model as GroupsModel, labels)
      : countColumns(input, models, labels);
  const report = {
    title,
    modelName,
    columns,
    by,
    rowCount: tableData.rowCount,
    members,
    diagnostics: [...input.diagnostics, ...diagnostics],
  };
  return { model, labels, report };
}

type MemberCounts = Pick<CompositeReport, "members" | "diagnostics">;

function countColumns(
  { data, columns }: JobInput,
  models: Model[],
  labels: Record<string, Int32Array>,
): MemberCounts {
  return {
    members: columns.map((name, index) => [name, countLabels(models[index], labels[name])]),
    diagnostics: columns.flatMap(
      (name, index) => measureDrift(models[index], data, labels[name])?.diagnostics ?? [],
    ),
  };
}

function countGroups(
  { data, columns }: JobInput,
  { by, groups, models }: GroupsModel,
  labels: Int32Array,
): MemberCounts {
  const rowsByGroup = Map.groupBy(labels.keys(), (row) => data[by][row]);
  const drifts: Parameters<typeof mergeDiagnostics>[0] = [];
  const members: MemberCounts["members"] = groups.map((group, index) => {
    const rows = rowsByGroup.get(group) ?? [];
    rowsByGroup.delete(group);
    const groupLabels = Int32Array.from(rows, (row) => labels[row]);
    const groupData = Object.fromEntries(columns.map((name) => [name, rows.map((row) => data[name][row])]));
    if (rows.length > 0) drifts.push([group, measureDrift(models[index], groupData, groupLabels) ?? {}]);
    return [group, countLabels(models[index], groupLabels)];
  });
  const unseenGroups = [...rowsByGroup.keys()].map((group) => String(group ?? ""));
  const unseenCount = formatQuantity([...rowsByGroup.values()].flat().length, "row");
  const note: Diagnostic = createDiagnostic(
    "UNSEEN_GROUPS",
  )`${unseenCount} got no label, since the model has no fit for ${{ column: by }} = ${formatNames(unseenGroups)}.`;
  return {
    members,
    diagnostics: [...mergeDiagnostics(drifts, "group"), ...(unseenGroups.length > 0 ? [note] : [])],
  };
}

function getFirstMember(model: SavedModel): Model {
  return isCompositeModel(model) ? model.models[0] : model;
}

/** The reader expands a vector into scalar columns. */
function renameColumns({ vectorLengths, ...model }: Model, columns: string[]): Model {
  return { ...model, columns };
}

function countLabels(model: Model, labels: Int32Array): CompositeMember {
  const counts = new Float64Array(model.k - NOISE_LABEL);
  for (let row = 0; row < labels.length; row++) counts[labels[row] - NOISE_LABEL]++;
  const sizes = Array.from(counts.subarray(-NOISE_LABEL));
  return {
    model,
    method: model.method,
    k: model.k,
    sizes,
    missing: counts[MISSING_LABEL - NOISE_LABEL],
    noise: counts[0],
  };
}
