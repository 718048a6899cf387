import { createInputError, type Diagnostic, value } from "../diagnostics/diagnostic.ts";
import { decodeCategories } from "./cells/categories.ts";
import { loadColumns } from "./columns/read.ts";
import { resolveColumn } from "./columns/reference.ts";
import { sampleColumns } from "./columns/sample.ts";
import { selectColumns } from "./columns/select.ts";
import { describeSparseColumns } from "./columns/sparse.ts";
import { createBlobSource } from "./io/source.ts";
import { findNameIndex } from "./names.ts";
import { openTable, type Table } from "./open.ts";
import type { ReadOptions } from "./options.ts";

export interface ReadTableOptions extends ReadOptions {
  /** The only columns to read, which are then the default ones. Default: every column. */
  columns?: readonly string[];
}

/** The data rows of a file. `cluster` and `predict` accept it as data. */
export interface DataTable {
  rowCount: number;
  /** A list column is expanded to "name[0]", "name[1]" and so on. */
  columnNames: string[];
  /** The columns that `cluster` uses unless it is given `columns`. */
  defaultColumns: string[];
  dateColumns: string[];
  /** The sentinel values that were read as missing. */
  missingValues: number[];
  /** What was skipped or assumed. */
  notes: string[];
  diagnostics: Diagnostic[];
  /** As in an Arrow table. */
  schema: { fields: { name: string }[] };
  /** A column: numbers with NaN, or text with null, for missing cells. Throws if a numeric column has an invalid cell. */
  getChild(name: string): Float64Array | (string | null)[];
}

/** Reads a Blob or File. */
export async function readBlobTable(
  blob: Blob,
  { columns, ...options }: ReadTableOptions = {},
): Promise<DataTable> {
  if (!(blob instanceof Blob))
    throw createInputError(
      "INVALID_SOURCE",
    )`The source must be a Blob or a File, or in Node a path; received ${value(blob)}.`;
  return readDataTable(await openTable(createBlobSource(blob), options), columns);
}

export async function readDataTable(table: Table, requested?: readonly string[]): Promise<DataTable> {
  const { columns: columnNames } = await selectColumns(table, requested ?? table.columnNames);
  const samples = await sampleColumns(
    table,
    columnNames.map((name) => resolveColumn(table, name).index),
  );
  const categorical = columnNames.filter((_, position) =>
    ["text", "boolean"].includes(samples[position].kind),
  );
  const textNames = new Set(categorical);
  const request = { numbers: columnNames.filter((name) => !textNames.has(name)), text: categorical };
  const defaults = requested
    ? { columns: columnNames, diagnostics: [] }
    : await selectColumns(table, undefined, { prefetch: request }).catch((error) => {
        // A table without default columns is still of use to a caller who names some.
        if (!["NO_NUMERIC_COLUMNS", "ONLY_IDENTIFIERS"].includes(error.code)) throw error;
        return { columns: [], diagnostics: [] };
      });
  const { data, validationResults } = await loadColumns(table, request);
  const getters = new Map<string, () => Float64Array | (string | null)[]>();
  for (const column of data.text) getters.set(column.name, () => decodeCategories(column));
  for (const [index, { name, values }] of data.numbers.entries()) {
    const result = validationResults[index];
    if (result instanceof Error && requested) throw result;
    getters.set(name, () => {
      if (result instanceof Error) throw result;
      return values;
    });
  }
  const diagnostics = [
    ...defaults.diagnostics,
    ...data.diagnostics,
    ...validationResults.flatMap((result) => (result instanceof Error ? [] : result)),
    ...(requested ? describeSparseColumns(data.numbers) : []),
  ];
  return {
    rowCount: data.rowCount,
    columnNames,
    defaultColumns: defaults.columns,
    dateColumns: data.numbers.filter(({ isDate }) => isDate).map(({ name }) => name),
    missingValues: data.missingValues,
    notes: diagnostics.map(({ message }) => message),
    diagnostics,
    schema: { fields: columnNames.map((name) => ({ name })) },
    getChild(query) {
      const name = getters.has(query)
        ? query
        : columnNames[findNameIndex(query, columnNames, "column", table.name)];
      return (getters.get(name) as () => Float64Array)();
    },
  };
}
