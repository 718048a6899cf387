// Programs write JSON Lines with the same scalar members on every line. A pattern validates such lines several times
// faster than JSON.parse builds their objects, and a column is then found by searching for its key.
import { parsePlainNumber } from "../cells/number.ts";
import type { Cell } from "../types.ts";

const STRING = String.raw`"[^"\\\x00-\x1f]*(?:\\(?:["\\/bfnrt]|u[\da-fA-F]{4})[^"\\\x00-\x1f]*)*"`;
const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?`;
const SCALAR = `(?:${NUMBER}|${STRING}|null|true|false)`;
const STRING_PATTERN = new RegExp(STRING, "y");
/** Beyond these, compiling or backtracking the pattern costs more than it saves. */
const MAX_KEYS = 100;
const MAX_CHUNK_LENGTH = 2 ** 18;
const [SPACE, QUOTE, COMMA, CLOSE_BRACE] = Array.from(' ",}', (character) => character.charCodeAt(0));

/** A function from a chunk to its line count; undefined unless every line has exactly `keys`, in order. */
export function createFlatLineCounter(keys: string[]): (text: string) => number | undefined {
  // Such keys could make the search for one key match inside another, or across a value.
  const isSearchable = keys.every((key) => /^[^,: ]/.test(key) && JSON.stringify(key) === `"${key}"`);
  if (keys.length === 0 || keys.length > MAX_KEYS || !isSearchable) return () => undefined;
  const members = keys.map((key) => `${RegExp.escape(JSON.stringify(key))}: ?${SCALAR}`);
  const pattern = new RegExp(String.raw`\{${members.join(", ?")}\}\r?\n`, "y");
  return (text) => {
    if (text.length > MAX_CHUNK_LENGTH) return undefined;
    let lineCount = 0;
    for (pattern.lastIndex = 0; pattern.lastIndex < text.length; lineCount++)
      if (!pattern.test(text)) return undefined;
    return lineCount;
  };
}

/** The values of `key` in lines that have been validated. */
export function extractFlatColumn(text: string, key: string): Cell[] {
  // Without its opening quote, which is frequent, the search skips further.
  const target = `${key}":`;
  const cells: Cell[] = [];
  for (
    let offset = text.indexOf(target);
    offset >= 0;
    offset = text.indexOf(target, offset + target.length)
  ) {
    if (text.charCodeAt(offset - 1) !== QUOTE) continue;
    const start = offset + target.length + Number(text.charCodeAt(offset + target.length) === SPACE);
    const json = text.slice(start, findScalarEnd(text, start));
    const number = parsePlainNumber(json);
    cells.push(Number.isNaN(number) ? JSON.parse(json) : number);
  }
  return cells;
}

function findScalarEnd(text: string, start: number): number {
  if (text.charCodeAt(start) === QUOTE) {
    STRING_PATTERN.lastIndex = start;
    STRING_PATTERN.test(text);
    return STRING_PATTERN.lastIndex;
  }
  let end = start;
  while (text.charCodeAt(end) !== COMMA && text.charCodeAt(end) !== CLOSE_BRACE) end++;
  return end;
}
