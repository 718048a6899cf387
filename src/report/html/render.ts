import { formatQuantity, type MessageSyntax, renderMessage } from "../../diagnostics/diagnostic.ts";
import type { Canvas } from "../../plot/draw/canvas.ts";
import { getTextColor } from "../../plot/draw/colors.ts";
import { drawScene } from "../../plot/draw/scene.ts";
import { type Block, type Cell, type Field, listPresent, type TableBlock, type Text } from "../document.ts";
import { type HtmlContent, html, type Markup } from "./markup.ts";

/** Draws a figure at the width that the document has for it. */
export type FigureRenderer = (draw: (canvas: Canvas) => SVGSVGElement) => Markup;

export interface HtmlOptions {
  renderFigure: FigureRenderer;
  /** Default: library syntax. */
  syntax?: MessageSyntax;
}

const MAX_TABLE_ROWS = 200;
const MAX_TABLE_COLUMNS = 43;
/** A longer cell may wrap. */
const MAX_UNWRAPPED_LENGTH = 28;

export function renderHtml(blocks: readonly Block[], options: HtmlOptions): Markup {
  return html`${blocks.map((block) => renderBlock(block, options))}`;
}

/** A command line that can break anywhere but inside a flag. */
export function renderCommand(command: string): HtmlContent {
  return command
    .split(/(?<= )(--?[a-z][a-z-]*)(?= |$)/)
    .map((piece, index) => (index % 2 ? html`<span class="flag">${piece}</span>` : piece));
}

function renderBlock(block: Block, options: HtmlOptions): HtmlContent {
  const renderText = (text: Text): string => renderMessage({ parts: [...text] }, options.syntax);
  const renderFields = (fields: Field[]): Markup =>
    html`<dl>${fields.map(({ label, text, isStrong }) => html`<dt>${label}</dt><dd${renderClasses(isStrong && "strong")}>${renderText(text)}</dd>`)}</dl>`;
  switch (block.kind) {
    case "title":
      return html`<header><h1>${block.text}</h1>${renderFields(block.fields)}</header>`;
    case "section":
      return html`<section><h2>${block.heading}</h2>${renderHtml(block.blocks, options)}</section>`;
    case "paragraph":
      return html`<p${renderClasses(block.style)}>${renderText(block.text)}</p>`;
    case "fields":
      return renderFields(block.fields);
    case "notes":
      return (
        block.notes.length > 0 &&
        html`<section><h2>Notes</h2><ul>${block.notes.map((note) => html`<li>${renderText(note)}</li>`)}</ul></section>`
      );
    case "figure": {
      const { figure, caption, equivalent } = block;
      return [
        caption !== undefined && html`<p class="caption">${caption}</p>`,
        options.renderFigure((canvas) =>
          figure.kind === "drawing"
            ? figure.draw(canvas)
            : drawScene(figure, { ...canvas, legend: figure.kind === "map" }),
        ),
        equivalent && html`<details><summary>As text</summary>${renderHtml(equivalent, options)}</details>`,
      ];
    }
    case "table":
      return renderTable(block);
    case "histogram":
      return undefined;
  }
}

function renderClasses(...names: (string | false | undefined)[]): HtmlContent {
  const present = listPresent(...names);
  return present.length > 0 && html` class="${present.join(" ")}"`;
}

/** A table that scrolls horizontally, by keyboard too. */
function renderTable({
  label,
  head,
  rows,
  textColumns,
  groupSize,
  colors = [],
  rowKeys,
}: TableBlock): HtmlContent {
  const renderCell = (cell: Cell, column: number, isHead: boolean): Markup => {
    const {
      text,
      cluster = -1,
      style,
    } = typeof cell === "string" ? ({ text: cell } as Exclude<Cell, string>) : cell;
    const classes = renderClasses(
      textColumns.includes(column) && "text",
      text.length > MAX_UNWRAPPED_LENGTH && "long",
      groupSize !== undefined && column > 0 && (column - 1) % groupSize === 0 && "group-start",
      style,
    );
    const content = colors[cluster] ? renderChip(text, colors[cluster]) : text;
    return isHead ? html`<th scope="col"${classes}>${content}</th>` : html`<td${classes}>${content}</td>`;
  };
  const renderRow = (cells: Cell[], isHead: boolean, key?: string): Markup =>
    html`<tr${key !== undefined && html` data-key="${key}"`}>${cells.slice(0, MAX_TABLE_COLUMNS).map((cell, column) => renderCell(cell, column, isHead))}</tr>`;
  const renderOmission = (count: number, noun: string): HtmlContent =>
    count > 0 && html`<p>This table omits its last ${formatQuantity(count, noun)}.</p>`;
  const body = rows.slice(0, MAX_TABLE_ROWS).map((cells, row) => renderRow(cells, false, rowKeys?.[row]));
  return [
    html`<div class="scroll" role="region" tabindex="0" aria-label="${label}"><table${renderClasses(groupSize !== undefined && "grouped")}><thead>${renderRow(head, true)}</thead><tbody>${body}</tbody></table></div>`,
    renderOmission(rows.length - MAX_TABLE_ROWS, "row"),
    renderOmission(head.length - MAX_TABLE_COLUMNS, "column"),
  ];
}

/** A cluster's number on its color. It is SVG, because a strict Content-Security-Policy blocks style attributes. */
function renderChip(text: string, color: string): Markup {
  const width = text.length < 3 ? 20 : 28;
  return html`<svg class="chip" width="${width}" height="20"><rect width="${width}" height="20" rx="10" fill="${color}"/><text x="${width / 2}" y="14" fill="${getTextColor(color)}">${text}</text></svg>`;
}
