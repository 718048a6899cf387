// Whether 1.234 is a thousand, and whether 01/02/2024 is in January.
import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatValue,
  type MessageArgument,
  option,
} from "../../diagnostics/diagnostic.ts";
import { inferKind } from "../cells/kind.ts";
import { parseNumber } from "../cells/number.ts";
import type { CellIssue, Notation, NumberParser } from "../cells/number-parser.ts";
import { parseDate } from "../cells/time.ts";
import type { Table } from "../open.ts";
import type { Cell, DecimalSeparator } from "../types.ts";
import { type ColumnSample, readFirstCells } from "./sample.ts";

const SEPARATOR_NAMES = { ".": "point", ",": "comma" } as const;

/** The notation of the first cell that is valid in only one. */
function findConfirmedNotation({ cells, kind }: ColumnSample): Notation | undefined {
  for (const cell of cells) {
    if (typeof cell !== "string" || (kind !== "date" && !/[.,]/.test(cell))) continue;
    const parsed: Partial<Record<Notation, number>> =
      (kind === "date" ? parseDate(cell) : parseNumber(cell)) ?? {};
    const notations: Notation[] = kind === "date" ? ["dmy", "mdy"] : [".", ","];
    const valid = notations.filter((notation) => !Number.isNaN(parsed[notation]));
    if (valid.length === 1) return valid[0];
  }
  return undefined;
}

/** The decimal separator of a table's numeric columns, if those that confirm one agree. */
function findSharedSeparator(columns: Cell[][]): DecimalSeparator | undefined {
  const samples = columns.map((cells) => ({ cells, kind: inferKind(cells.slice(0, 100)) }));
  const separators = new Set(samples.filter(({ kind }) => kind === "number").map(findConfirmedNotation));
  separators.delete(undefined);
  return separators.size === 1 ? ([...separators][0] as DecimalSeparator) : undefined;
}

/** Spreadsheets delimit with semicolons where the comma is the decimal separator. */
function getUsualSeparator({ reader }: Table): DecimalSeparator {
  return reader.delimiter?.startsWith(";") ? "," : ".";
}

/** The notation that the options give for a column of this kind. */
export function getRequestedNotation({ options }: Table, kind: string): Notation | undefined {
  if (kind === "date") return options.dateOrder;
  return options.decimal && (options.decimal === "comma" ? "," : ".");
}

/** For each column, the notation to try first, and whether it is the one that the table's other columns confirm. */
export async function inferNotations(
  table: Table,
  samples: ColumnSample[],
): Promise<{ notation: Notation; isTableNotation: boolean }[]> {
  const known = samples.map(
    (sample) => getRequestedNotation(table, sample.kind) ?? findConfirmedNotation(sample),
  );
  const needsOtherColumns = samples.some(
    ({ cells, kind }, position) =>
      !known[position] && kind !== "date" && cells.some((cell) => typeof cell === "string"),
  );
  const sharedSeparator = needsOtherColumns
    ? findSharedSeparator(await readFirstCells(table.reader, [...table.columnNames.keys()]))
    : undefined;
  return samples.map(({ kind }, position) => {
    const notation =
      known[position] ?? (kind === "date" ? "mdy" : (sharedSeparator ?? getUsualSeparator(table)));
    return { notation, isTableNotation: notation === sharedSeparator };
  });
}

/** For a column with ambiguous cells: a note on how they were read, or an error if nothing supports that reading. */
export function checkAmbiguousCells(
  table: Table,
  {
    parser,
    values,
    isTableNotation,
  }: { parser: NumberParser; values: Float64Array; isTableNotation: boolean },
  describeCell: (issue: CellIssue, fileName?: string) => MessageArgument,
): Diagnostic[] {
  const { confirmingCell, ambiguousCell, notation, kind } = parser;
  if (!ambiguousCell || getRequestedNotation(table, kind)) return [];
  const cell = describeCell(ambiguousCell);
  if (notation === "dmy" || notation === "mdy") {
    if (confirmingCell) return [];
    throw createInputError(
      "AMBIGUOUS_DATE",
    )`${cell} is ambiguous, as are the column's other dates. Set ${option("dateOrder", "dmy")} if the day comes first, or ${option("dateOrder", "mdy")}.`;
  }
  const isFraction = ambiguousCell.text.includes(notation);
  const isSupported = confirmingCell || isTableNotation || table.reader.delimiter?.startsWith(",");
  if (isFraction ? isSupported : confirmingCell && notation === getUsualSeparator(table)) return [];
  const readings = parseNumber(ambiguousCell.text) ?? { ".": Number.NaN, ",": Number.NaN };
  // Beside 987, a number such as 1.234 is more likely a thousand than a fraction.
  const isLargeInteger = (value: number): boolean => Number.isInteger(value) && Math.abs(value) >= 100;
  if (isSupported || (isFraction && !values.some(isLargeInteger))) {
    const alternative = option("decimal", SEPARATOR_NAMES[notation === "." ? "," : "."]);
    // A note can end up in a report that is shared, so it omits the directory.
    const baseName = table.name.replace(/^.*[/\\]/, "");
    return [
      createDiagnostic(
        "ASSUMED_DECIMAL_SEPARATOR",
      )`${describeCell(ambiguousCell, baseName)} is read as ${values[ambiguousCell.row]}. If that is wrong, set ${alternative}.`,
    ];
  }
  throw createInputError(
    "AMBIGUOUS_NUMBER",
  )`${cell} is ambiguous. Set ${option("decimal", "point")} for ${readings["."]}, or ${option("decimal", "comma")} for ${readings[","]}.`;
}

/** The remedy for a cell that is valid only in the notation that its column does not use. */
export function describeNotationConflict({ notation, kind, confirmingCell }: NumberParser): MessageArgument {
  const example = confirmingCell ? `, as in ${formatValue(confirmingCell.text)}` : "";
  const [property, optionName] =
    kind === "date" ? ["date order", "dateOrder"] : ["decimal separator", "decimal"];
  return [
    `The column's ${property} is ${formatValue(notation)}${example}. Use one throughout, and name it with `,
    option(optionName),
    ".",
  ];
}
