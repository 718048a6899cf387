import { eastAsianWidth } from "get-east-asian-width";

/** Control characters, line separators, and bidirectional overrides. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;

/** Replaces each character that a terminal would interpret by its escape, such as \u001b. */
export function escapeControlCharacters(text: string): string {
  return text.replace(
    UNPRINTABLE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Created on first use, since that takes as long as a small fit. For the same reason, this is not string-width. */
let segmenter: Intl.Segmenter | undefined;

/** The number of terminal columns that text takes. */
export function getDisplayWidth(text: string): number {
  if (/^[ -\u02ff\u2010-\u2027\u20a0-\u20bf\u2200-\u22ff\u2500-\u259f]*$/.test(text)) return text.length;
  segmenter ??= new Intl.Segmenter();
  let width = 0;
  for (const { segment } of segmenter.segment(text)) {
    // U+FE0F selects the emoji form, and a flag is two regional indicators.
    if (/\ufe0f|[\u{1f1e6}-\u{1f1ff}]/u.test(segment)) width += 2;
    else if (!/^[\p{Mn}\p{Cf}]+$/u.test(segment)) width += eastAsianWidth(segment.codePointAt(0) as number);
  }
  return width;
}

/** Text of at most `width` columns, ending in an ellipsis where it was longer. */
export function truncateText(text: string, width: number): string {
  if (getDisplayWidth(text) <= width) return text;
  const kept = Array.from(text.slice(0, 4 * width));
  while (getDisplayWidth(kept.join("")) >= width) kept.pop();
  return `${kept.join("")}…`;
}

/** Words in lines of at most `width` columns. A longer word is not broken. */
export function wrapText(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && getDisplayWidth(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines;
}
