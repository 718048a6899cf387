// Reads new data in the way that a model's training data was read.
import type { Dataset } from "../data/dataset.ts";
import { findFirstCell, isIterable, toCells } from "../data/read-column.ts";
import {
  convertColumns,
  type RawColumn,
  readWeights,
  type Selection,
  selectColumn,
  selectItems,
} from "../data/read-dataset.ts";
import { type NamedSource, openSource, type UnnamedSource } from "../data/source.ts";
import { attachWeights } from "../data/weights.ts";
import { createInputError, formatQuantity, option } from "../diagnostics/diagnostic.ts";
import { applySteps, getCategoricalColumns, getInputCount } from "../preprocessing/registry.ts";
import { getModelKind, type Model } from "./registry.ts";

type ModelSelection = Pick<Selection, "columns" | "weights">;

/** The number of raw columns that `model` reads, with each vector expanded. */
export function getModelInputCount(model: Model): number {
  return getInputCount(model.preprocessing, getModelKind(model).getColumnCount(model));
}

/** The indices into `model.columns` of the columns that hold categories. */
export function getCategoricalInputs({ preprocessing, vectorLengths }: Model): number[] {
  const sourceIndices = vectorLengths?.flatMap((length, index) => new Array<number>(length || 1).fill(index));
  return getCategoricalColumns(preprocessing).map((column) => sourceIndices?.[column] ?? column);
}

/** The raw columns that `model` reads, in the data's units: by name if both have names, and otherwise by position. */
export function readModelInput(model: Model, data: unknown, selection: ModelSelection = {}): Dataset {
  return readModelSource(model, openSource(data), selection);
}

/** `readModelInput` for an open source. */
export function readModelSource(
  model: Model,
  source: NamedSource | UnnamedSource,
  { columns, weights }: ModelSelection = {},
): Dataset {
  const inputCount = getModelInputCount(model);
  const categorical = getCategoricalInputs(model);
  const selectors =
    columns ??
    (source.names && (model.columns ?? source.getDefaultColumns?.().filter((name) => name !== weights)));
  if (source.names && !selectors) {
    throw createInputError(
      "MISSING_OPTION",
    )`The model has no column names, so objects require the option ${option("columns")}: the names or accessors that it was fitted with.`;
  }
  const rawColumns = selectors
    ? selectors.map((selector, index) => ({
        ...selectColumn(source, selector),
        vectorLength: model.vectorLengths?.[index] || undefined,
      }))
    : splitItems(source.items as unknown[], inputCount, categorical.length > 0);
  const isCategorical = (index: number): boolean =>
    (selectors ? categorical : getCategoricalColumns(model.preprocessing)).includes(index);
  const dataset = convertColumns(
    rawColumns.map((raw, index) => ({ ...raw, isCategorical: isCategorical(index) })),
    model.missingValues,
  );
  if (dataset.columns.length !== inputCount) {
    throw createInputError(
      "COLUMN_COUNT_MISMATCH",
    )`The model requires ${formatQuantity(inputCount, "column")}; received ${dataset.columns.length}. Pass the same columns, in the same order.`;
  }
  const hasWeights = weights !== undefined && (source.names || typeof weights !== "string");
  return hasWeights ? attachWeights(dataset, readWeights(source, weights)) : dataset;
}

/** The label of each row of raw columns from `readModelInput`. */
export function labelDataset(model: Model, data: Dataset): Int32Array {
  return getModelKind(model).predictLabels(model, applySteps(model.preprocessing, data));
}

function splitItems(items: unknown[], inputCount: number, hasCategories: boolean): RawColumn[] {
  const first = findFirstCell(items);
  // A list without a row does not show its column count.
  const isBlank =
    !isIterable(first) && items.every((item) => item === null || item === undefined || Number.isNaN(item));
  if (isBlank) return new Array(inputCount).fill(selectItems(items));
  if (!hasCategories || !isIterable(first)) return [selectItems(items)];
  return Array.from(toCells(first), (_, index) => ({
    cells: items.map((item) => (item as unknown[] | undefined)?.[index]),
    locateCell: (row) => `data[${row}][${index}]`,
  }));
}
