import type { Data, Dataset } from "../data/dataset.ts";
import { listRowsByCode } from "../data/group-rows.ts";
import { MISSING_LABEL } from "../data/labels.ts";
import { readCategories } from "../data/read-column.ts";
import { selectColumn } from "../data/read-dataset.ts";
import { selectRows } from "../data/select-rows.ts";
import { openSource } from "../data/source.ts";
import { createInputError } from "../diagnostics/diagnostic.ts";
import type { RowOf } from "../methods/option-types.ts";
import { computeOutlierScores } from "../models/atypicality.ts";
import type { ColumnsModel, GroupsModel, SavedModel } from "../models/composite.ts";
import { labelDataset, readModelSource } from "../models/input.ts";
import { parseModel } from "../models/parse.ts";
import { getModelKind, type Model } from "../models/registry.ts";
import { COMMON_OPTIONS } from "../options/common.ts";
import type { CommonOptions } from "../options/fit-options.ts";
import { validateOptions } from "../options/validate.ts";
import { applySteps } from "../preprocessing/registry.ts";

/** The options of `predict`, `probabilities` and `scoreOutliers`. */
export interface PredictOptions<Row = never> {
  /** The names or accessors to read in place of the model's own column names. */
  columns?: CommonOptions<string, Row>["columns"];
}

type RowValues = Int32Array | Float64Array;

/** A function of the rows under one model. */
interface RowFunction<Values extends RowValues> {
  compute(model: Model, data: Dataset): Values;
  /** `length` values for rows that no model covers. */
  createMissing(length: number): Values;
  /** The number of values for each row. Default 1. */
  getStride?(model: Model): number;
}

const createNaNs = (length: number): Float64Array => new Float64Array(length).fill(Number.NaN);

/**
 * The cluster of each row: `MISSING_LABEL` for a missing row or an unseen group, and `NOISE_LABEL` for noise. Named data
 * is matched to the model's columns by name, and other data by position. A model of `clusterEachColumn` gives an
 * object of labels by column name.
 *
 * @example
 * predict(fit.model, [5, NaN]); // Int32Array [0, -1]
 */
export function predict<Input extends Data>(
  model: Model | GroupsModel,
  data: Input,
  options?: PredictOptions<RowOf<Input>>,
): Int32Array;
export function predict<Input extends Data>(
  model: ColumnsModel,
  data: Input,
  options?: PredictOptions<RowOf<Input>>,
): Record<string, Int32Array>;
export function predict<Input extends Data>(
  model: SavedModel,
  data: Input,
  options?: PredictOptions<RowOf<Input>>,
): Int32Array | Record<string, Int32Array>;
export function predict(model: SavedModel, data: Data, options?: object): unknown {
  return applyModel(model, data, options, {
    compute: labelDataset,
    createMissing: (length) => new Int32Array(length).fill(MISSING_LABEL),
  });
}

/**
 * The probability that each row belongs to each cluster: row i's for cluster j is at index `i * k + j`. A row sums to
 * 1; it is all 0 for noise, and NaN if it is missing. For a model of `clusterByGroup`, k is the largest of any group.
 */
export function probabilities<Input extends Data>(
  model: Model | GroupsModel,
  data: Input,
  options?: PredictOptions<RowOf<Input>>,
): Float64Array;
export function probabilities<Input extends Data>(
  model: ColumnsModel,
  data: Input,
  options?: PredictOptions<RowOf<Input>>,
): Record<string, Float64Array>;
export function probabilities<Input extends Data>(
  model: SavedModel,
  data: Input,
  options?: PredictOptions<RowOf<Input>>,
): Float64Array | Record<string, Float64Array>;
export function probabilities(model: SavedModel, data: Data, options?: object): unknown {
  return applyModel(model, data, options, {
    compute: (member, rows) =>
      getModelKind(member).predictProbabilities(member, applySteps(member.preprocessing, rows)),
    createMissing: createNaNs,
    getStride: ({ k }) => k,
  });
}

/**
 * For each row, the estimated fraction of the training rows that are more typical: from 0 to 1, or NaN if it is missing.
 * About 5% of new rows from the training distribution score above 0.95.
 */
export function scoreOutliers<Input extends Data>(
  model: Model | GroupsModel,
  data: Input,
  options?: PredictOptions<RowOf<Input>>,
): Float64Array;
export function scoreOutliers<Input extends Data>(
  model: ColumnsModel,
  data: Input,
  options?: PredictOptions<RowOf<Input>>,
): Record<string, Float64Array>;
export function scoreOutliers<Input extends Data>(
  model: SavedModel,
  data: Input,
  options?: PredictOptions<RowOf<Input>>,
): Float64Array | Record<string, Float64Array>;
export function scoreOutliers(model: SavedModel, data: Data, options?: object): unknown {
  return applyModel(model, data, options, { compute: scoreDataset, createMissing: createNaNs });
}

function scoreDataset(model: Model, data: Dataset): Float64Array {
  const { training } = model;
  if (!training) {
    throw createInputError(
      "NO_TRAINING_SUMMARY",
    )`Outlier scores require a summary of the training data, which this model (format version ${model.version}) lacks. Refit the model.`;
  }
  return computeOutlierScores(model, training, data);
}

function applyModel<Values extends RowValues>(
  saved: SavedModel,
  data: Data,
  options: unknown,
  rowFunction: RowFunction<Values>,
): Values | Record<string, Values> {
  const model = parseModel<SavedModel>(saved);
  const { columns } = validateOptions<PredictOptions>(
    { columns: COMMON_OPTIONS.columns },
    options,
    '{ columns: ["x"] }',
  );
  const source = openSource(data);
  if (model.kind === "columns") {
    return Object.fromEntries(
      model.models.map((member, index) => {
        const name = model.columns[index];
        return [
          name,
          rowFunction.compute(
            member,
            readModelSource(member, source, { columns: [columns?.[index] ?? name] }),
          ),
        ];
      }),
    );
  }
  if (model.kind !== "groups") return rowFunction.compute(model, readModelSource(model, source, { columns }));
  const rows = readModelSource(model.models[0], source, { columns });
  const { cells } = source.names || rows.rowCount > 0 ? selectColumn(source, model.by) : { cells: [] };
  return applyByGroup(model, rows, cells, rowFunction);
}

function applyByGroup<Values extends RowValues>(
  { groups, models }: GroupsModel,
  data: Dataset,
  groupCells: unknown[],
  { compute, createMissing, getStride = () => 1 }: RowFunction<Values>,
): Values {
  const stride = models.reduce((largest, member) => Math.max(largest, getStride(member)), 0);
  const result = createMissing(data.rowCount * stride);
  const modelByGroup = new Map(groups.map((group, index) => [group, models[index]]));
  const { codes, categories } = readCategories(groupCells);
  for (const [code, rows] of listRowsByCode(codes, categories.length, data.rowCount).entries()) {
    const member = modelByGroup.get(categories[code]);
    if (!member) continue;
    const values = compute(member, selectRows(data, rows));
    const memberStride = getStride(member);
    for (let i = 0; i < rows.length; i++) {
      const padding = Number.isNaN(values[i * memberStride]) ? Number.NaN : 0;
      for (let j = 0; j < stride; j++)
        result[rows[i] * stride + j] = j < memberStride ? values[i * memberStride + j] : padding;
    }
  }
  return result;
}
