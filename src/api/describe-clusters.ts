import type { Data } from "../data/dataset.ts";
import { findFirstCell, validateLength } from "../data/read-column.ts";
import { readSource } from "../data/read-dataset.ts";
import { type NamedSource, openSource } from "../data/source.ts";
import { InputError } from "../diagnostics/diagnostic.ts";
import { encodeClusters, type Label, type Labels } from "../evaluation/labels.ts";
import { type ClusterProfile, type ProfileColumn, profileClusters } from "../evaluation/profiles.ts";
import { COMMON_OPTIONS } from "../options/common.ts";
import type { CommonOptions, PreprocessingOptions } from "../options/fit-options.ts";
import { PREPROCESSING_OPTIONS } from "../options/preprocessing.ts";
import { validateOptions } from "../options/validate.ts";

/** By default every scalar column is described, and one of text or booleans is categorical. */
export type DescribeOptions = Pick<CommonOptions, "columns" | "weights" | "missingValues"> &
  Pick<PreprocessingOptions, "categorical">;

/**
 * For each cluster, a short name and the columns that distinguish it from the other rows. The columns need not be
 * those that were clustered.
 *
 * @example
 * describeClusters(customers, fit.labels)[0].name; // "high spend, low visits, plan = business"
 */
export function describeClusters(
  data: Data,
  labels: Iterable<number>,
  options?: DescribeOptions,
): ClusterProfile[];
export function describeClusters(
  data: Data,
  labels: Labels,
  options?: DescribeOptions,
): ClusterProfile<Label>[];
export function describeClusters(
  data: Data,
  labels: Labels,
  options?: DescribeOptions,
): ClusterProfile<Label>[] {
  const { columns, weights, missingValues } = COMMON_OPTIONS;
  const rules = { columns, weights, missingValues, categorical: PREPROCESSING_OPTIONS.categorical };
  const selection = validateOptions<DescribeOptions>(rules, options, '{ columns: ["x"] }');
  const source = openSource(data);
  const dataset = readSource(source, source.names ? selectColumns(source, selection) : selection);
  const { codes, names } = encodeClusters(labels);
  validateLength("labels", codes.length, dataset.rowCount);
  const profileColumns = dataset.columns.map((values, index): ProfileColumn => {
    const name = dataset.names?.[index] ?? (dataset.columns.length === 1 ? "value" : `column ${index}`);
    const categories = dataset.categories?.[index];
    if (!categories) return { name, values };
    return {
      name,
      categories,
      codes: new Int32Array(values.length).map((_, row) => (values[row] >= 0 ? values[row] : -1)),
    };
  });
  return profileClusters(profileColumns, codes, names.length, dataset.weights).map((profile) => ({
    ...profile,
    label: names[profile.label],
  }));
}

function selectColumns(source: NamedSource, selection: DescribeOptions): DescribeOptions {
  const { columns = listDefaultColumns(source, selection), categorical = [] } = selection;
  const textColumns = columns.filter(
    (column) => typeof column === "string" && isCategory(source.getCells(column)),
  );
  return { ...selection, columns, categorical: [...new Set([...categorical, ...(textColumns as string[])])] };
}

/** A table's own default columns exclude identifiers and text, so its text columns are added. */
function listDefaultColumns(source: NamedSource, { weights }: DescribeOptions): string[] {
  const defaults = source.getDefaultColumns?.() ?? source.names;
  return source.names.filter((name) => {
    if (name === weights) return false;
    if (!defaults.includes(name)) return isReadableCategory(source, name);
    const cells = source.getCells(name);
    const first = findFirstCell(cells);
    return (Object(first) !== first || first instanceof Date) && !isRowNumber(cells);
  });
}

function isReadableCategory(source: NamedSource, name: string): boolean {
  try {
    return isCategory(source.getCells(name));
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function isCategory(cells: unknown[]): boolean {
  return ["string", "boolean"].includes(typeof findFirstCell(cells));
}

/** Consecutive integers from 0 or 1. In sorted data they would distinguish every cluster. */
function isRowNumber(cells: unknown[]): boolean {
  const start = cells[0];
  return (
    cells.length > 10 && (start === 0 || start === 1) && cells.every((cell, row) => cell === start + row)
  );
}
