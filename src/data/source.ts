// Gives every supported shape of data one interface: a column's raw cells by name.
import {
  createInputError,
  formatValue,
  type InputError,
  joinParts,
  type MessageArgument,
} from "../diagnostics/diagnostic.ts";
import { formatSuggestion } from "../diagnostics/suggest.ts";
import type { ColumnarTable } from "./dataset.ts";
import { findFirstCell, isIterable, toCells } from "./read-column.ts";

/** Objects, an object of columns, or a table. */
export interface NamedSource extends Pick<ColumnarTable, "dateColumns" | "missingValues"> {
  /** For objects, the properties of the first one. */
  names: string[];
  /** The cells of a column, as an array or a typed array. Throws UNKNOWN_COLUMN if there is none of that name. */
  getCells(name: string): unknown[];
  /** The columns to use if the caller names none. Objects have no default. */
  getDefaultColumns?(): readonly string[];
  /** The rows, if the data is objects. */
  items?: unknown[];
}

/** One column of values, or rows of values. */
export interface UnnamedSource {
  names?: undefined;
  items: unknown[];
}

const MAX_LISTED_NAMES = 20;

/** Recognizes the shape of `data`. An iterator is consumed. */
export function openSource(data: unknown): NamedSource | UnnamedSource {
  if (typeof data !== "object" || data === null || data instanceof Promise) {
    throw new TypeError(
      `The data must be a list of numbers, rows or objects, or an object of columns; received ${data instanceof Promise ? "a promise" : formatValue(data)}.`,
    );
  }
  const table = data as ColumnarTable;
  if (typeof table.getChild === "function" && table.schema?.fields) {
    const { dateColumns, missingValues } = table;
    const names = table.schema.fields.map(({ name }) => name);
    const source = openColumns(names, (name) => table.getChild(name));
    return { ...source, getDefaultColumns: () => table.defaultColumns ?? names, dateColumns, missingValues };
  }
  if (!isIterable(data))
    return openColumns(Object.keys(data), (name) => (data as Record<string, unknown>)[name]);
  const items = toCells(data);
  const first = findFirstCell(items);
  if (typeof first !== "object" || first instanceof Date || Array.isArray(first) || ArrayBuffer.isView(first))
    return { items };
  const names = Object.keys(first as object);
  const getCells = (name: string): unknown[] => {
    if (!items.some((item) => Object.hasOwn(Object(item), name) || (name in Object(item) && !(name in {}))))
      throw createMissingColumnError(name, names);
    const objects = items as (Record<string, unknown> | undefined)[];
    // A typed array avoids boxing each number.
    const numbers = new Float64Array(items.length);
    for (let row = 0; row < items.length; row++) {
      const cell = objects[row]?.[name] ?? Number.NaN;
      if (typeof cell !== "number") return objects.map((item) => item?.[name]);
      numbers[row] = cell;
    }
    return numbers as unknown as unknown[];
  };
  return { names, items, getCells };
}

function openColumns(names: string[], getColumn: (name: string) => unknown): NamedSource {
  const getCells = (name: string): unknown[] => {
    if (!names.includes(name)) throw createMissingColumnError(name, names);
    const column = getColumn(name);
    if (isIterable(column)) return toCells(column);
    throw new TypeError(`Column ${formatValue(name)} must be a list; received ${formatValue(column)}.`);
  };
  return { names, getDefaultColumns: () => names, getCells };
}

/** The error for a column name that is not among `names`. */
export function createMissingColumnError(
  name: string,
  names: string[],
  subject: MessageArgument = "The data has no",
): InputError {
  const listed = joinParts(names.slice(0, MAX_LISTED_NAMES).map((column) => ({ column })));
  const known =
    names.length > 0
      ? ["The columns are ", listed, names.length > MAX_LISTED_NAMES ? ", …" : "."]
      : "It has no column names.";
  return createInputError(
    "UNKNOWN_COLUMN",
  )`${subject} column ${{ column: name }}.${formatSuggestion(name, names)} ${known}`;
}
