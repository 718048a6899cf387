import { findMatchingNames, findNameIndex } from "../names.ts";
import type { Table } from "../open.ts";

/** A column of a table, or one element of a list column. */
export interface ColumnReference {
  /** The table's own spelling: "price" or "embedding[3]". */
  name: string;
  index: number;
  element?: number;
}

const ELEMENT_NAME = /^(.+)\[(\d+)\]$/s;

function findElement({ columnNames }: Table, query: string): ColumnReference | undefined {
  const [, listQuery, element] = ELEMENT_NAME.exec(query) ?? [];
  if (!listQuery || findMatchingNames(query, columnNames).length > 0) return undefined;
  const [listName] = findMatchingNames(listQuery, columnNames);
  if (listName === undefined) return undefined;
  return { name: `${listName}[${element}]`, index: columnNames.indexOf(listName), element: Number(element) };
}

/** The column that `query` names, in any case and spacing, or numbers from 1. */
export function resolveColumn(table: Table, query: string): ColumnReference {
  const exactIndex = table.columnIndices.get(query);
  if (exactIndex !== undefined) return { name: query, index: exactIndex };
  const element = findElement(table, query);
  if (element) return element;
  const index = findNameIndex(query, table.columnNames, "column", table.name);
  return { name: table.columnNames[index], index };
}

/** The table's own spelling of the column that `query` names or numbers. */
export function findColumn(table: Table, query: string): string {
  return resolveColumn(table, query).name;
}

/** Whether `query` matches the name of a column. */
export function hasColumn(table: Table, query: string): boolean {
  return findMatchingNames(query, table.columnNames).length > 0 || findElement(table, query) !== undefined;
}
