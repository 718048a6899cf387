import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import { type Cell, getCellText, type TableBlock } from "../document.ts";
import type { StyleFunction, Terminal } from "./terminal.ts";
import { escapeControlCharacters, getDisplayWidth, truncateText } from "./text.ts";

const GAP = "  ";
const MAX_ROWS = 256;
const MAX_CELL_WIDTH = 72;

/** An aligned table. Columns that exceed the terminal's width continue below, with the first column repeated. */
export function renderTable(table: TableBlock, terminal: Terminal): string[] {
  const { head, textColumns, groupSize } = table;
  const rows = table.rows.slice(0, MAX_ROWS);
  const omittedCount = table.rows.length - rows.length;
  const cells = groupSize ? mergeColumnGroups([head, ...rows], groupSize) : [head, ...rows];
  const texts = cells.map((line) =>
    line.map((cell) => truncateText(escapeControlCharacters(getCellText(cell)), MAX_CELL_WIDTH)),
  );
  const widths = texts[0].map((_, column) =>
    texts.reduce((maxWidth, line) => Math.max(maxWidth, getDisplayWidth(line[column])), 0),
  );
  const getCellStyle = (cell: Cell, isHead: boolean): StyleFunction => {
    if (typeof cell === "string") return isHead ? terminal.dim : String;
    return cell.cluster === undefined
      ? terminal.getStyle(cell.style)
      : terminal.getClusterStyle(cell.cluster);
  };
  const renderCell = (line: number, column: number): string => {
    const text = getCellStyle(cells[line][column], line === 0)(texts[line][column]);
    const padding = " ".repeat(widths[column] - getDisplayWidth(texts[line][column]));
    return GAP + (textColumns.includes(column) ? text + padding : padding + text);
  };
  const lines = paginateColumns(widths, terminal.width).flatMap((columns, page) => [
    ...(page > 0 ? [""] : []),
    ...texts.map((_, line) =>
      columns
        .map((column) => renderCell(line, column))
        .join("")
        .trimEnd(),
    ),
  ]);
  return omittedCount > 0 ? [...lines, `${GAP}… and ${formatQuantity(omittedCount, "more row")}`] : lines;
}

/** Merges each group into one column, so that a cell that is alone in its group spans it. */
function mergeColumnGroups(lines: Cell[][], groupSize: number): Cell[][] {
  const unspannedTexts = lines
    .map((line) => line.slice(1).map(getCellText))
    .filter((texts) => !texts.includes(""));
  const width = Math.max(...unspannedTexts.flat().map((text) => text.length));
  return lines.map(([first, ...rest]) => [
    first,
    ...Array.from({ length: rest.length / groupSize }, (_, index) => {
      const group = rest.slice(index * groupSize, (index + 1) * groupSize);
      const texts = group.map(getCellText).filter((text) => text !== "");
      const style = typeof group[0] === "string" ? undefined : group[0].style;
      return { text: GAP + texts.map((text) => text.padStart(width)).join(" "), style };
    }),
  ]);
}

/** Splits the column indices into pages of at most `maxWidth` characters. Each page starts with column 0. */
function paginateColumns(widths: number[], maxWidth: number): number[][] {
  const pages = [[0]];
  let usedWidth = GAP.length + widths[0];
  for (let column = 1; column < widths.length; column++) {
    const columnWidth = GAP.length + widths[column];
    if (usedWidth + columnWidth > maxWidth && column > 1) {
      pages.push([0]);
      usedWidth = GAP.length + widths[0];
    }
    pages[pages.length - 1].push(column);
    usedWidth += columnWidth;
  }
  return pages;
}
