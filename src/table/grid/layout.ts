import {
  createDiagnostic,
  createInputError,
  type Diagnostic,
  formatQuantity,
  formatValue,
  option,
} from "../../diagnostics/diagnostic.ts";
import { formatCell, isBlank, isFilled } from "../cells/cell.ts";
import { isNumber } from "../cells/number.ts";
import { findSummaryLabel } from "../totals/labels.ts";
import type { GridRow } from "./body.ts";
import { findTableStart, type TableStart } from "./header.ts";

/** The position of a table in a CSV file or a sheet. */
export interface Layout {
  fileName: string;
  locationUnit: "line" | "row";
  /** One name for each column; all empty if the file has no header. */
  header: string[];
  headerLine?: number;
  firstDataLine: number;
  /** Whether all of the first rows are labeled as totals. "Total" is then a category, as in official statistics. */
  isTotalACategory: boolean;
  /** Whether runs of spaces separate the cells, so that an empty cell leaves no trace. */
  isAligned?: boolean;
  /** Whether the words of a comment are cells. */
  isSpaceDelimited?: boolean;
  diagnostics: Diagnostic[];
}

/** How many rows `findLayout` needs, from the header on. */
export const LAYOUT_SAMPLE_ROWS = 200;

/** Infers the layout from a file's first rows, except for what the option `header` sets. */
export function findLayout(
  sample: GridRow[],
  fileName: string,
  locationUnit: Layout["locationUnit"],
  headerOption?: string,
): Layout {
  const rows = sample.filter(({ cells }) => cells.some(isFilled));
  if (rows.length === 0) throw createInputError("EMPTY_FILE")`${fileName} is empty.`;
  const start = headerOption
    ? findRequestedStart(rows, headerOption, fileName, locationUnit)
    : findTableStart(sample);
  const { header, firstDataLine } = start;
  const body = rows.filter(({ line }) => line >= firstDataLine);
  const names = header ? header.cells.map(formatCell) : new Array(getMedianCellCount(body)).fill("");
  // NumPy writes its header as a comment.
  names[0] = names[0].replace(names.length > 1 ? /^# (?=\S)(?!of )/ : /^# (?=\S+$)/, "");
  return {
    fileName,
    locationUnit,
    header: names,
    headerLine: header?.line,
    firstDataLine,
    isTotalACategory: body.every(({ cells }) => findSummaryLabel(cells)),
    diagnostics: [
      ...describeSkippedRows(rows, start, locationUnit),
      ...(headerOption ? [] : describeHeader(start, locationUnit)),
    ],
  };
}

export function getMedianCellCount(rows: GridRow[]): number {
  return rows.map(({ cells }) => cells.length).sort((a, b) => a - b)[rows.length >> 1] ?? 1;
}

function findRequestedStart(
  rows: GridRow[],
  headerOption: string,
  fileName: string,
  unit: string,
): TableStart {
  if (headerOption === "none") return { firstDataLine: 1 };
  const header = rows.find(({ line }) => line === Number(headerOption));
  if (header) return { header, firstDataLine: header.line + 1 };
  throw createInputError(
    "INVALID_OPTION",
  )`${option("header")} is ${headerOption}, but ${fileName} has nothing that starts on ${unit} ${headerOption}. Give the ${unit} of the column names, or none.`;
}

function describeSkippedRows(
  rows: GridRow[],
  { header, firstDataLine }: TableStart,
  unit: string,
): Diagnostic[] {
  const formatRow = ({ cells }: GridRow): string =>
    formatValue(
      cells
        .filter((cell) => !isBlank(cell))
        .map(formatCell)
        .join(", "),
    );
  const titles = rows.filter(({ line }) => line < (header?.line ?? firstDataLine));
  const notes = rows
    .filter(({ line }) => header && line > header.line && line < firstDataLine)
    .map(
      (row) =>
        createDiagnostic(
          "SKIPPED_DESCRIPTION",
        )`Skipped ${unit} ${row.line}, which describes the columns: ${formatRow(row)}.`,
    );
  if (titles.length === 0) return notes;
  return [
    createDiagnostic(
      "SKIPPED_TITLES",
    )`Skipped ${formatQuantity(titles.length, unit)} above the table, starting with ${formatRow(titles[0])}.`,
    ...notes,
  ];
}

function describeHeader({ header, firstDataLine }: TableStart, unit: string): Diagnostic[] {
  if (!header) {
    return [
      createDiagnostic(
        "NO_HEADER",
      )`Found no header, so the columns are column1, column2 and so on. If ${unit} ${firstDataLine} holds names, set ${option("header", firstDataLine)}.`,
    ];
  }
  if (!header.cells.every(isNumber)) return [];
  return [
    createDiagnostic(
      "NUMERIC_HEADER",
    )`Read ${unit} ${header.line} as column names. If it holds data, set ${option("header", "none")}.`,
  ];
}
