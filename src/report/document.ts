// The document model. Blocks are plain data, which `renderTerminal` and `renderHtml` both lay out.

import { createParts, joinParts, type MessageArgument, type MessagePart } from "../diagnostics/diagnostic.ts";
import type { Canvas } from "../plot/draw/canvas.ts";
import type { Scene } from "../plot/scene/scene.ts";

/** Unescaped text. Each interface renders the option parts in its own syntax. */
export type Text = readonly MessagePart[];

/** A table cell. `cluster` gives it that cluster's color. */
export type Cell = string | { text: string; cluster?: number; style?: "strong" | "dim" };

export interface TableBlock {
  kind: "table";
  /** The accessible name. */
  label: string;
  head: Cell[];
  rows: Cell[][];
  /** Indices of the left-aligned columns. */
  textColumns: number[];
  /** The columns after the first form groups of this size, each titled by its first head cell. */
  groupSize?: number;
  /** The color of each cluster in the figures. */
  colors?: string[];
  /** HTML has these as each row's `data-key`, so that a page can add controls. */
  rowKeys?: string[];
}

export type Figure = Scene | { kind: "drawing"; draw(canvas: Canvas): SVGSVGElement };

/** A character histogram. Only the terminal draws it; HTML has a figure instead. */
export interface HistogramBlock {
  kind: "histogram";
  values: Float64Array;
  weights?: Float64Array;
  isDate: boolean;
  cuts: number[];
  cutLabels: string[];
  /** The minimum and the maximum. */
  endLabels: string[];
  caption?: string;
}

export interface Field {
  label: string;
  text: Text;
  isStrong?: boolean;
}

export type Block =
  | { kind: "title"; text: string; fields: Field[] }
  /** A terminal omits the heading of a section that has only figures. */
  | { kind: "section"; heading: string; blocks: Block[] }
  | { kind: "paragraph"; text: Text; style?: "strong" | "dim" }
  | { kind: "fields"; fields: Field[] }
  | { kind: "notes"; notes: Text[] }
  /** `equivalent` replaces the figure in a terminal and for a screen reader. */
  | { kind: "figure"; figure: Figure; caption?: string; equivalent?: Block[] }
  | TableBlock
  | HistogramBlock;

/** A value that a condition may have switched off. */
export type Optional<Value> = Value | false | undefined;

export interface TableColumn {
  title: Cell;
  cells: Cell[];
  isText?: boolean;
}

/** The items that are present, with nested lists flattened. */
export function listPresent<Item>(...items: Optional<Item | readonly Item[]>[]): Item[] {
  return items.flat().filter((item) => item !== false && item !== undefined) as Item[];
}

export function createSection(heading: string, ...blocks: Optional<Block | Block[]>[]): Block {
  return { kind: "section", heading, blocks: listPresent(...blocks) };
}

/** The sentences that are present, separated by spaces. */
export function createParagraph(...sentences: Optional<MessageArgument>[]): Block & { kind: "paragraph" } {
  const present = sentences.filter((sentence) => sentence !== false && sentence !== undefined);
  return { kind: "paragraph", text: createParts`${joinParts(present, " ")}` };
}

export function createField(label: string, text: MessageArgument, isStrong?: boolean): Field {
  return { label, text: createParts`${text}`, isStrong };
}

export function createSceneFigure(scene: Scene | undefined): Optional<Block> {
  return scene && { kind: "figure", figure: scene };
}

export function createNotes(notes: readonly { parts: Text }[]): Block {
  return { kind: "notes", notes: notes.map(({ parts }) => parts) };
}

/** A table of the columns that are present, which must be of equal length. */
export function createTable(
  label: string,
  ...optionalColumns: Optional<TableColumn | TableColumn[]>[]
): TableBlock {
  const columns = listPresent(...optionalColumns);
  return {
    kind: "table",
    label,
    head: columns.map(({ title }) => title),
    rows: columns[0].cells.map((_, row) => columns.map(({ cells }) => cells[row])),
    textColumns: columns.flatMap(({ isText }, index) => (isText ? [index] : [])),
  };
}

export function getCellText(cell: Cell): string {
  return typeof cell === "string" ? cell : cell.text;
}

/** Emphasizes a table row. */
export function markRow(cells: readonly Cell[]): Cell[] {
  return cells.map((cell) => ({ text: getCellText(cell), style: "strong" }));
}

/** "a", "a and b", "a, b and c". */
export function joinWithAnd(items: readonly string[]): string {
  return items.length > 1 ? `${items.slice(0, -1).join(", ")} and ${items.at(-1)}` : items.join("");
}
