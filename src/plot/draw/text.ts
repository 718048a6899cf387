// Node cannot measure text, so layouts use an upper estimate for common system fonts.

export const FONT_SIZE = 12;

/** The estimated width in pixels. */
export function estimateTextWidth(text: string): number {
  let ems = 0;
  for (const character of text) {
    if (/[ .,:;'|!()ijlftr]/.test(character)) ems += 0.36;
    else if (/[mwMW%@]|[^\0-\u2e7f]/u.test(character)) ems += 1;
    else ems += /[A-Z]/.test(character) ? 0.72 : 0.62;
  }
  return ems * FONT_SIZE;
}

/** The width of the widest text. */
export function getMaxTextWidth(texts: string[]): number {
  return Math.ceil(Math.max(0, ...texts.map(estimateTextWidth)));
}

/** The text on one line, without characters that XML forbids, elided in the middle to fit `width`. */
export function truncateText(text: string, width: number): string {
  const line = text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]+/gu, " ");
  if (estimateTextWidth(line) <= width) return line;
  const characters = [...line];
  const truncateTo = (count: number): string =>
    `${characters.slice(0, Math.ceil(count * 0.6)).join("")}…${characters.slice(characters.length - Math.floor(count * 0.4)).join("")}`;
  let count = Math.min(characters.length, Math.floor(width / 4));
  while (count > 1 && estimateTextWidth(truncateTo(count)) > width) count--;
  return truncateTo(count);
}

/** Truncates texts to `width`. Those that would become equal lose their common prefix instead. */
export function truncateDistinctly(texts: string[], width: number): string[] {
  const truncated = texts.map((text) => truncateText(text, width));
  return texts.map((text, index) => {
    const collisions = texts.filter(
      (other, otherIndex) => other !== text && truncated[otherIndex] === truncated[index],
    );
    if (collisions.length === 0) return truncated[index];
    let length = 0;
    while (collisions.every((other) => other[length] === text[length])) length++;
    return truncateText(`…${text.slice(text.slice(0, length).search(/[\p{L}\p{N}]{0,4}$/u))}`, width);
  });
}

/** The text broken at spaces into lines of at most `width` pixels. */
export function wrapText(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const extended = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && estimateTextWidth(extended) <= width) lines[lines.length - 1] = extended;
    else lines.push(word);
  }
  return lines;
}

/** The labels, in order of priority, that do not overlap an earlier one. `getSize` is in the units of `position`. */
export function removeOverlappingLabels<Label extends { position: number }>(
  labels: Label[],
  getSize: (label: Label) => number,
): Label[] {
  const kept: Label[] = [];
  for (const label of labels) {
    const isDisjoint = (other: Label): boolean =>
      Math.abs(other.position - label.position) >= (getSize(other) + getSize(label)) / 2;
    if (kept.every(isDisjoint)) kept.push(label);
  }
  return kept;
}
