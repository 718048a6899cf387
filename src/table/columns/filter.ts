import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatValue,
  option,
} from "../../diagnostics/diagnostic.ts";
import { isMissingText } from "../cells/cell.ts";
import { parseNumber } from "../cells/number.ts";
import { parseDuration, parseIsoDate } from "../cells/time.ts";
import { suggestName } from "../names.ts";
import type { Table } from "../open.ts";
import { type OnProgress, ROW_STATE } from "../types.ts";
import { type ParsedNumbers, type ParsedTable, type ParsedText, parseColumns } from "./parse.ts";
import { type ColumnReference, resolveColumn } from "./reference.ts";
import { sampleColumns } from "./sample.ts";
import { type Comparison, type Filter, listComparisons, parseWhere } from "./where.ts";

type RowPredicate = (row: number) => boolean;

/** A comparison on a resolved column. `number` is the value, unless the cells are compared as text. */
interface BoundComparison extends Comparison {
  reference: ColumnReference;
  number?: number;
}

/** NaN, for a missing cell, passes only "!=". */
const COMPARATORS: Record<Comparison["operator"], <Value>(cell: Value, value: Value) => boolean> = {
  "=": (cell, value) => cell === value,
  "!=": (cell, value) => cell !== value,
  "<": (cell, value) => cell < value,
  "<=": (cell, value) => cell <= value,
  ">": (cell, value) => cell > value,
  ">=": (cell, value) => cell >= value,
};

export interface FilteredTable extends ParsedTable {
  /** ROW_STATE.filtered for each row that fails the option `where`. */
  states: Uint8Array;
  filterDiagnostics: Diagnostic[];
}

/** Parses the columns, followed by those that `where` compares, and evaluates `where`. */
export async function parseAndFilter(
  table: Table,
  numberColumns: ColumnReference[],
  textColumns: ColumnReference[],
  onProgress?: OnProgress,
): Promise<FilteredTable> {
  const filter = parseWhere(table.options.where ?? []);
  const comparisons = new Map<Comparison, BoundComparison>();
  for (const comparison of listComparisons(filter))
    comparisons.set(comparison, await bindComparison(table, comparison));
  const listReferences = (isNumeric: boolean): ColumnReference[] =>
    [...comparisons.values()]
      .filter(({ number }) => (number !== undefined) === isNumeric)
      .map(({ reference }) => reference);
  const parsed = await parseColumns(
    table,
    [...numberColumns, ...listReferences(true)],
    [...textColumns, ...listReferences(false)],
    onProgress,
  );
  const filterDiagnostics: Diagnostic[] = [];
  const compile = (node: Filter): RowPredicate => {
    if (!("operands" in node))
      return compileComparison(comparisons.get(node) as BoundComparison, parsed, filterDiagnostics);
    const predicates = node.operands.map(compile);
    return node.operator === "and"
      ? (row) => predicates.every((predicate) => predicate(row))
      : (row) => predicates.some((predicate) => predicate(row));
  };
  const states = new Uint8Array(parsed.rows.locations.rowCount);
  if (comparisons.size > 0) {
    const isKept = compile(filter);
    for (let row = 0; row < states.length; row++) if (!isKept(row)) states[row] = ROW_STATE.filtered;
  }
  return { ...parsed, states, filterDiagnostics };
}

async function bindComparison(table: Table, comparison: Comparison): Promise<BoundComparison> {
  const { column, operator, value } = comparison;
  const reference = resolveColumn(table, column);
  const [{ kind }] = await sampleColumns(table, [reference.index]);
  if (kind === "text" || kind === "boolean" || kind === "empty") return { ...comparison, reference };
  const readings = parseNumber(value);
  const plainNumber = Number.isNaN(readings?.["."]) ? readings?.[","] : readings?.["."];
  const number =
    kind === "date" ? parseIsoDate(value) : (parseDuration(value)?.value ?? plainNumber ?? Number.NaN);
  if (!Number.isNaN(number)) return { ...comparison, reference, number };
  // An equality can select an empty cell, or a word such as "Total" among years.
  if (value === "" || (kind !== "date" && operator.match(/^!?=$/))) return { ...comparison, reference };
  throw createInputError(
    "INVALID_FILTER",
  )`${option("where")} compares the column ${{ column: reference.name }} with ${formatValue(value)}, which must be ${kind === "date" ? "a date such as 2024-03-31" : "a number"}.`;
}

function compileComparison(
  { operator, value, reference: { name }, number }: BoundComparison,
  parsed: ParsedTable,
  diagnostics: Diagnostic[],
): RowPredicate {
  const compare = COMPARATORS[operator];
  if (number !== undefined) {
    const { values } = parsed.numbers.find((column) => column.name === name) as ParsedNumbers;
    return (row) => compare(values[row], number);
  }
  const { codes, encoder } = parsed.text.find((column) => column.name === name) as ParsedText;
  const { categories } = encoder;
  const text = value.trim().normalize();
  const isEquality = operator === "=" || operator === "!=";
  // Spreadsheets write TRUE, pandas True and JSON true.
  const fold = (category: string): string =>
    /^(true|false)$/i.test(category) ? category.toLowerCase() : category;
  const isMissingValue = isMissingText(text);
  if (isEquality && !isMissingValue && !categories.map(fold).includes(fold(text))) {
    diagnostics.push(
      createDiagnostic(
        "UNMATCHED_FILTER_VALUE",
      )`${option("where")} compares the column ${{ column: name }} with ${formatValue(text)}, which no row has.${suggestName(text, categories.slice(0, 10_000))}`,
    );
  }
  const results = categories.map((category) => compare(fold(category), fold(text)));
  const missingResult = isEquality && isMissingValue === (operator === "=");
  return (row) => (Number.isNaN(codes[row]) ? missingResult : results[codes[row]]);
}
