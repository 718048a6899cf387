// A row or a cell without a reference follows the one before it.
import { createElementPattern, parseColumnIndex } from "./xml.ts";

export interface RowElement {
  /** From 1. */
  rowNumber: number;
  prefix: string;
  attributes: string;
  content: string;
  xml: string;
}

export interface CellElement {
  column: number;
  /** The attributes "s" and "t". */
  style?: string;
  type?: string;
  /** The text of a lone value or inline string, still escaped. */
  simpleValue?: string;
  /** Any other content. */
  content?: string;
  /** The offset after the element, within its row's content. */
  end: number;
}

const PIECE_BYTES = 2 ** 16;
const TAG_START = "<".charCodeAt(0);
const ROW_START = /<(\w+:)?row(?=[\s/>])([^<>]*?)(\/?)>/g;
const CELL = createElementPattern("c");
/** How nearly every cell is written. One match replaces four. */
const SIMPLE_CELL =
  /<c r="([A-Z]+)\d+"(?: s="(\d+)")?(?: t="(\w+)")?>(?:<v>([^<]*)<\/v>|<is><t>([^<]*)<\/t><\/is>)<\/c>/y;
const ROW_NUMBER = /\sr=["'][A-Z]*(\d+)/;
const [COLUMN_LETTERS, STYLE, TYPE] = [/\sr=["']([A-Z]+)/, /\ss=["'](\d+)/, /\st=["'](\w+)/];

/** The rows of a sheet and, as text, what surrounds them. It is decoded in pieces, to save memory. */
export function* iterateSheet(sheet: Uint8Array): Generator<RowElement | string> {
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  let pending = "";
  let rowNumber = 0;
  for (let start = 0, end = 0; start < sheet.length; start = end) {
    // A piece ends before a tag, so that it splits neither a tag nor a character.
    const tagStart = sheet.indexOf(TAG_START, start + Math.max(PIECE_BYTES, pending.length));
    end = tagStart < 0 ? sheet.length : tagStart;
    pending += decoder.decode(sheet.subarray(start, end));
    let consumed = 0;
    for (;;) {
      ROW_START.lastIndex = consumed;
      const match = ROW_START.exec(pending);
      if (!match) break;
      const { 0: startTag, 1: prefix = "", 2: attributes, 3: isEmpty, index } = match;
      const endTag = isEmpty ? "" : `</${prefix}row>`;
      const contentEnd = pending.indexOf(endTag, index + startTag.length);
      if (contentEnd < 0) break;
      const content = pending.slice(index + startTag.length, contentEnd);
      const xml = pending.slice(index, contentEnd + endTag.length);
      if (index > consumed) yield pending.slice(consumed, index);
      rowNumber = Number((ROW_NUMBER.exec(attributes) ?? ROW_NUMBER.exec(content))?.[1] ?? rowNumber + 1);
      yield { rowNumber, prefix, attributes, content, xml };
      consumed = index + xml.length;
    }
    pending = pending.slice(consumed);
  }
  yield pending;
}

export function forEachCell(rowContent: string, visit: (cell: CellElement) => void): void {
  let column = -1;
  for (let end = 0; end < rowContent.length;) {
    SIMPLE_CELL.lastIndex = end;
    const simple = SIMPLE_CELL.exec(rowContent);
    if (simple) {
      column = parseColumnIndex(simple[1]);
      end = SIMPLE_CELL.lastIndex;
      visit({
        column,
        style: simple[2],
        type: simple[3],
        simpleValue: simple[4] ?? simple[5],
        content: undefined,
        end,
      });
      continue;
    }
    CELL.lastIndex = end;
    const [, , attributes, content] = CELL.exec(rowContent) ?? [];
    if (attributes === undefined) return;
    const letters = COLUMN_LETTERS.exec(attributes)?.[1];
    column = letters ? parseColumnIndex(letters) : column + 1;
    end = CELL.lastIndex;
    visit({
      column,
      style: STYLE.exec(attributes)?.[1],
      type: TYPE.exec(attributes)?.[1],
      simpleValue: undefined,
      content,
      end,
    });
  }
}
