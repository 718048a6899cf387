import { type MessageSyntax, renderMessage } from "../../diagnostics/diagnostic.ts";
import type { Block, Field, Text } from "../document.ts";
import { renderHistogram } from "./histogram.ts";
import { renderTable } from "./table.ts";
import type { Terminal } from "./terminal.ts";

/** The lines of each block, for `Terminal.print`. Figures are omitted, or replaced by their text equivalent. */
export function renderTerminal(
  blocks: readonly Block[],
  terminal: Terminal,
  syntax?: MessageSyntax,
): string[][] {
  const wrap = (text: Text, prefix?: string): string[] =>
    terminal.wrapParagraph(renderMessage({ parts: [...text] }, syntax), prefix);
  const renderFields = (fields: Field[]): string[] => {
    const labelWidth = Math.max(...fields.map(({ label }) => label.length)) + 2;
    return fields.flatMap(({ label, text, isStrong }) =>
      wrap(text, `${label}:`.padEnd(labelWidth)).map(isStrong ? terminal.bold : String),
    );
  };
  const renderBlock = (block: Block): string[][] => {
    switch (block.kind) {
      case "title":
        return [[...wrap([block.text]).map(terminal.bold), ...renderFields(block.fields)]];
      case "section": {
        const [first, ...rest] = renderBlocks(block.blocks);
        return first ? [[...wrap([block.heading]).map(terminal.bold), ...first], ...rest] : [];
      }
      case "paragraph":
        return [wrap(block.text).map(terminal.getStyle(block.style))];
      case "fields":
        return [renderFields(block.fields)];
      case "notes":
        return [block.notes.flatMap((note) => wrap(note, "Note: "))];
      case "figure":
        return renderBlocks(block.equivalent ?? []);
      case "table":
        return [renderTable(block, terminal)];
      case "histogram":
        return [renderHistogram(block, terminal)];
    }
  };
  /** Consecutive paragraphs have no empty line between them. */
  const renderBlocks = (siblings: readonly Block[]): string[][] => {
    const groups: string[][] = [];
    for (const [index, block] of siblings.entries()) {
      const lines = renderBlock(block);
      if (block.kind === "paragraph" && siblings[index - 1]?.kind === "paragraph")
        groups.at(-1)?.push(...lines[0]);
      else groups.push(...lines);
    }
    return groups;
  };
  return renderBlocks(blocks);
}
