import { createInputError, formatValue, option } from "../diagnostics/diagnostic.ts";
import type { Column } from "../kernels/column/column.ts";
import type { ColumnSelector, CommonOptions, PreprocessingOptions } from "../options/fit-options.ts";
import type { Dataset, InputSchema } from "./dataset.ts";
import {
  type CellLocator,
  createNoValidRowsError,
  findFirstCell,
  isIterable,
  maskMissingValues,
  readCategories,
  readColumn,
  readVectors,
  toCells,
  validateLength,
} from "./read-column.ts";
import { createMissingColumnError, type NamedSource, openSource, type UnnamedSource } from "./source.ts";
import { attachWeights } from "./weights.ts";

/** The options that decide what is read. */
export interface Selection
  extends Pick<CommonOptions<string, unknown>, "columns" | "weights" | "missingValues">,
    Pick<PreprocessingOptions, "categorical" | "impute"> {}

/** One column of the caller's data, before conversion. */
export interface RawColumn {
  name?: string;
  cells: unknown[];
  locateCell: CellLocator;
  isCategorical?: boolean;
  isDate?: boolean;
  /** The length of its vectors, if that is known in advance. */
  vectorLength?: number;
}

/** Reads the selected columns and the weights of any shape of data. */
export function readDataset(data: unknown, selection: Selection = {}): Dataset {
  return readSource(openSource(data), selection);
}

/** `readDataset` for an open source. `excludedName` is a column that is not selected by default. */
export function readSource(
  source: NamedSource | UnnamedSource,
  selection: Selection,
  excludedName?: string,
): Dataset {
  const { weights, missingValues, categorical = [] } = selection;
  let { columns } = selection;
  if (source.names && (categorical.length > 0 || excludedName !== undefined)) {
    columns ??= source.getDefaultColumns?.().filter((name) => name !== weights && name !== excludedName);
  }
  if (categorical.length > 0) columns = [...new Set([...(columns ?? []), ...categorical])];
  const rawColumns = selectColumns(source, { columns, weights }).map((raw) => ({
    ...raw,
    isCategorical: categorical.includes(raw.name as string),
    isDate: source.names && source.dateColumns?.includes(raw.name as string),
  }));
  const dataset = convertColumns(rawColumns, missingValues);
  if (source.names && source.missingValues?.length)
    dataset.schema = {
      ...dataset.schema,
      missingValues: [...new Set([...source.missingValues, ...(missingValues ?? [])])],
    };
  return weights === undefined
    ? dataset
    : attachWeights(dataset, readWeights(source, weights), selection.impute);
}

/** The columns that `columns` selects, or by default all but the weights. There is at least one. */
export function selectColumns(
  source: NamedSource | UnnamedSource,
  { columns, weights }: Selection,
): RawColumn[] {
  if (!source.names && !columns) return [selectItems(source.items)];
  const selectors =
    columns ?? (source as NamedSource).getDefaultColumns?.().filter((name) => name !== weights);
  if (!selectors) {
    throw createInputError(
      "MISSING_OPTION",
    )`The data is a list of objects, so ${option("columns")} is required, as in ${option("columns", source.names?.slice(0, 1))}.`;
  }
  if (selectors.length === 0) throw createNoValidRowsError();
  return selectors.map((selector) => selectColumn(source, selector));
}

/** The column that a name or an accessor function selects. */
export function selectColumn(
  source: NamedSource | UnnamedSource,
  selector: ColumnSelector<string, unknown>,
): RawColumn {
  const { items } = source;
  if (typeof selector === "function") {
    if (!items)
      throw createInputError(
        "INVALID_OPTION",
      )`An accessor function requires a list of rows or objects as data.`;
    const cells = Array.from(items, (item, row) =>
      item === null || item === undefined ? null : selector(item, row),
    );
    return { cells, locateCell: (row) => `The accessor's value for data[${row}]` };
  }
  if (!source.names) {
    if (findFirstCell(source.items) === undefined) throw createNoValidRowsError(source.items.length);
    throw createMissingColumnError(selector, []);
  }
  return {
    name: selector,
    cells: source.getCells(selector),
    locateCell: (row) => (items ? `data[${row}].${selector}` : `data[${formatValue(selector)}][${row}]`),
  };
}

/** Unnamed data as one column, of values or of vectors. */
export function selectItems(items: unknown[]): RawColumn {
  return { cells: items, locateCell: (row) => `data[${row}]` };
}

export function readWeights(
  source: NamedSource | UnnamedSource,
  weights: NonNullable<Selection["weights"]>,
): Column {
  if (isIterable(weights)) return readColumn(weights, (row) => `weights[${row}]`);
  const { cells, locateCell } = selectColumn(source, weights);
  return readColumn(cells, locateCell);
}

/** Converts raw columns to numbers: categories to codes, and vectors to one column for each coordinate. */
export function convertColumns(rawColumns: RawColumn[], missingValues?: readonly number[]): Dataset {
  const rowCount = rawColumns[0]?.cells.length;
  const columns: Column[] = [];
  const names: string[] = [];
  const categories: (string[] | undefined)[] = [];
  const vectorLengths: number[] = [];
  const dateColumns: number[] = [];
  for (const [index, raw] of rawColumns.entries()) {
    const { name = `column ${index + 1}`, cells, locateCell } = raw;
    validateLength(`Column ${formatValue(name)}`, cells.length, rowCount);
    const first = findFirstCell(cells);
    const vectorLength =
      raw.vectorLength ?? (isIterable(first) && !raw.isCategorical ? toCells(first).length : undefined);
    vectorLengths.push(vectorLength ?? 0);
    if (raw.isCategorical) {
      const encoded = readCategories(cells, missingValues);
      categories[columns.length] = encoded.categories;
      columns.push(encoded.codes);
      names.push(name);
      continue;
    }
    if (vectorLength === 0) throw createNoValidRowsError(rowCount);
    const parts = vectorLength
      ? readVectors(cells, vectorLength, locateCell)
      : [readColumn(cells, locateCell)];
    const firstCells = isIterable(first) ? toCells(first) : [first];
    for (const [coordinate, part] of parts.entries()) {
      if (raw.isDate || firstCells[coordinate] instanceof Date) dateColumns.push(columns.length);
      columns.push(missingValues ? maskMissingValues(part, missingValues) : part);
      names.push(vectorLength ? `${name}[${coordinate}]` : name);
    }
  }
  const isNamed = rawColumns.every(({ name }) => name !== undefined);
  const schema: InputSchema = {
    ...(isNamed && { columns: rawColumns.map(({ name }) => name as string) }),
    ...(isNamed && vectorLengths.some(Boolean) && { vectorLengths }),
    ...(dateColumns.length > 0 && { dateColumns }),
    ...(missingValues && { missingValues: Array.from(missingValues) }),
  };
  return {
    columns,
    rowCount,
    schema,
    ...(rawColumns.some(({ name }) => name !== undefined) && { names }),
    ...(categories.length > 0 && { categories: Array.from(columns, (_, index) => categories[index]) }),
  };
}
