import {
  createDiagnostic,
  createInputError,
  createParts,
  type Diagnostic,
  formatQuantity,
  formatValue,
  type MessageArgument,
  option,
} from "../../diagnostics/diagnostic.ts";
import { hasUnitSuffix } from "../cells/number.ts";
import type { CellIssue, CellLog } from "../cells/number-parser.ts";
import type { Table } from "../open.ts";
import { type FileRows, ROW_STATE } from "../types.ts";
import { checkAmbiguousCells, describeNotationConflict } from "./notation.ts";
import type { ParsedNumbers } from "./parse.ts";

const MAX_LISTED_TEXTS = 5;
/** Status flags that are also units: seconds, days, billions, Celsius, Fahrenheit and pence. */
const UNIT_LIKE_FLAG = / ([sdbcfp])$/;
const EXPECTED_VALUES: Record<string, string> = {
  date: "a date such as 2024-03-31",
  duration: "a duration such as 2:30:00",
  vector: "a list of numbers as long as the column's first",
};

type Rows = Pick<FileRows, "locations" | "states">;

interface Context extends Rows {
  table: Table;
  column: ParsedNumbers;
  describeCell(issue: CellIssue): MessageArgument;
}

/** "sales.csv, line 12". */
export function formatFileLocation({ name, reader }: Table, location: number): string {
  return `${name}, ${reader.locationUnit} ${location}`;
}

/** Throws if the data rows of a column may have been misread. Otherwise returns the notes on how they were read. */
export function validateColumn(
  table: Table,
  column: ParsedNumbers,
  { locations, states }: Rows,
): Diagnostic[] {
  const describeCell = ({ row, text }: CellIssue, name = table.name): MessageArgument =>
    createParts`${formatFileLocation({ ...table, name }, locations.getLocation(row))}, column ${{ column: column.name }}: ${formatValue(text)}`;
  const context = { table, column, locations, states, describeCell };
  checkInvalidCells(context);
  checkUnits(context);
  return [...createColumnNotes(context), ...checkAmbiguousCells(table, column, describeCell)];
}

function checkInvalidCells(context: Context): void {
  const { invalidCells, kind } = context.column.parser;
  const { count, issues } = invalidCells.summarize(context.states);
  if (count === 0) return;
  const others =
    count > 1 ? ` (nor ${count === 2 ? "is" : "are"} ${formatQuantity(count - 1, "later cell")})` : "";
  throw createInputError(
    "INVALID_CELL",
  )`${context.describeCell(issues[0])} is not ${EXPECTED_VALUES[kind] ?? "a number"}${others}. ${suggestRemedy(context, issues[0], count)}`;
}

function suggestRemedy(
  { table, column, locations }: Context,
  { row, text }: CellIssue,
  count: number,
): MessageArgument {
  const { parser } = column;
  if (row === parser.conflictingCell?.row) return describeNotationConflict(parser);
  if (/^[-\d.]+(\s+[-\d.]+)+$/.test(text))
    return createParts`If spaces separate the columns, set ${option("delimiter", "space")}.`;
  if (hasUnitSuffix(text)) return "Write the column in one unit, without suffixes.";
  if (parser.kind === "text" && count > 3) return "The column holds text. Choose a numeric one.";
  const headerHint =
    row === 0 && table.reader.hasInferredHeader
      ? createParts` If that row holds the column names, set ${option("header", locations.getLocation(0))}.`
      : "";
  return ["Correct the cell, empty it, or choose other columns.", headerHint];
}

function checkUnits({ table, column: { parser, values }, states, describeCell }: Context): void {
  if (parser.cellsByUnit.size === 0 && parser.annotatedCells.rows.length === 0) return;
  const countDataCells = (predicate: (value: number) => boolean): number =>
    values.reduce(
      (count, value, row) => count + Number(states[row] === ROW_STATE.data && predicate(value)),
      0,
    );
  const unitCells = [...parser.cellsByUnit.values()].flatMap((log) =>
    log.summarize(states).issues.slice(0, 1),
  );
  // "5 s" and "3 d" are flags among bare numbers, but units where every number has one.
  const annotated = parser.annotatedCells.summarize(states);
  const flags = annotated.issues.map(({ text }) => UNIT_LIKE_FLAG.exec(text)?.[1]);
  const otherFlagIndex = flags.findIndex((flag) => flag !== flags[0]);
  if (otherFlagIndex > 0 && flags.every(Boolean) && annotated.count === countDataCells(Number.isFinite))
    unitCells.push(annotated.issues[0], annotated.issues[otherFlagIndex]);
  const [first, second] = unitCells;
  if (second) {
    throw createInputError(
      "MIXED_UNITS",
    )`${describeCell(second)} has a different unit from ${formatValue(first.text)}. Use one unit in the column.`;
  }
  // Zero is the same with and without a percent sign.
  const percentRows = parser.cellsByUnit.get("%")?.rows ?? [];
  const percentCount = percentRows.filter((row) => states[row] === ROW_STATE.data && values[row]).length;
  if (percentCount > 0 && percentCount < countDataCells(Boolean)) {
    const alternative = table.format === "xlsx" ? createParts`, or set ${option("percent", "stored")}` : "";
    throw createInputError(
      "MIXED_UNITS",
    )`${describeCell(first)} has a percent sign, but other numbers in the column have none. Write them all one way${alternative}.`;
  }
}

function createColumnNotes({ table, column, states }: Context): Diagnostic[] {
  const { parser, values } = column;
  const subject = createParts`Column ${{ column: column.name }}`;
  const notes: Diagnostic[] = [];
  const addCountNote = (code: string, log: CellLog, explanation: MessageArgument): void => {
    const { count, issues } = log.summarize(states);
    const texts = [...new Set(issues.map(({ text }) => text))];
    const examples =
      texts.slice(0, MAX_LISTED_TEXTS).map(formatValue).join(", ") +
      (texts.length > MAX_LISTED_TEXTS ? ", …" : "");
    if (count > 0)
      notes.push(
        createDiagnostic(code)`${subject} has ${formatQuantity(count, "cell")} (${examples}) ${explanation}.`,
      );
  };
  const [percentCell] = parser.cellsByUnit.get("%")?.summarize(states).issues ?? [];
  if (percentCell) {
    notes.push(
      createDiagnostic(
        "PERCENT_COLUMN",
      )`${subject} is read in percent: ${formatValue(percentCell.text)} is ${values[percentCell.row]}.`,
    );
  }
  if (parser.kind === "date")
    notes.push(
      createDiagnostic("DATE_COLUMN")`${subject} holds dates, read as milliseconds since 1970 in UTC.`,
    );
  if (parser.kind === "duration")
    notes.push(createDiagnostic("DURATION_COLUMN")`${subject} holds durations, read as hours: 2:30 is 2.5.`);
  addCountNote("MISSING_CELLS", parser.missingCells, "read as missing");
  const keepHint = table.options.missingValues
    ? ""
    : createParts`; ${option("missingValues", [])} keeps such values`;
  addCountNote("SENTINEL_CELLS", column.sentinelCells, ["with a sentinel value, read as missing", keepHint]);
  addCountNote(
    "ANNOTATED_NUMBERS",
    parser.annotatedCells,
    "with a bound or a flag, read as the number alone",
  );
  if (column.isBottomCoded)
    addCountNote(
      "ANNOTATED_NUMBERS",
      parser.trailingMinusCells,
      "with a lower bound, read as the positive number",
    );
  else addCountNote("TRAILING_MINUS", parser.trailingMinusCells, "with a trailing minus, read as negative");
  return notes;
}
