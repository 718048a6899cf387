// A workbook is edited as text, so that everything else stays as it was, byte for byte.

const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));
const ENCODED_TEXT = /<!\[CDATA\[(.*?)\]\]>|&(#x?)?(\w+);|_x([\dA-Fa-f]{4})_/gs;
/** What XML cannot hold or would normalize, and what Excel would take for its own escape, _x0001_. */
const UNSAFE_CHARACTER = /[&<>"\r\ufffe\uffff]|[^\t\n\P{Cc}]|_(?=x[\dA-Fa-f]{4}_)/gu;

/** A pattern for the opening tags of that name. It captures the namespace prefix. */
export function createTagPattern(name: string): RegExp {
  return new RegExp(String.raw`<(\w+:)?${name}(?:\s+[\w:]+\s*=\s*(?:"[^"]*"|'[^']*'))*\s*/?>`, "g");
}

export function findTags(xml: string, name: string): string[] {
  return xml.match(createTagPattern(name)) ?? [];
}

/** An attribute's value in an opening tag. `name` may be a pattern. */
export function getAttribute(tag: string, name: string): string | undefined {
  const value = new RegExp(String.raw`\s${name}\s*=\s*(["'])(.*?)\1`, "s").exec(tag)?.[2];
  return value && unescapeXml(value);
}

/**
 * A pattern for whole elements of a name that does not nest. It captures the prefix, the attributes and the content.
 * An unclosed element runs to the end, which keeps the search linear in corrupt XML.
 */
export function createElementPattern(name: string): RegExp {
  return new RegExp(String.raw`<(\w+:)?${name}(?=[\s/>])([^<>]*?)(?:/>|>(.*?)(?:</\1${name}>|$))`, "gs");
}

/** The content of the first element of that name. */
export function getElementContent(xml: string, name: string): string {
  return createElementPattern(name).exec(xml)?.[3] ?? "";
}

export function escapeXml(text: string): string {
  return text.replace(UNSAFE_CHARACTER, (character) => {
    const code = character.charCodeAt(0);
    return /[&<>"\r]/.test(character)
      ? `&#${code};`
      : `_x${code.toString(16).toUpperCase().padStart(4, "0")}_`;
  });
}

export function unescapeXml(text: string): string {
  if (!/[&<_]/.test(text)) return text;
  return text.replace(ENCODED_TEXT, (match, cdata, radix, name, hexCode) => {
    if (name === undefined) return cdata ?? String.fromCharCode(Number.parseInt(hexCode, 16));
    const codePoint = Number.parseInt(name, radix === "#" ? 10 : 16);
    return radix && codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : (ENTITIES.get(name) ?? match);
  });
}

/** A cell that holds `text` as an inline string, which cannot be a formula. */
export function formatTextCell(attributes: string, text: string, prefix = ""): string {
  const space = /^\s|\s$/.test(text) ? ' xml:space="preserve"' : "";
  return `<${prefix}c${attributes} t="inlineStr"><${prefix}is><${prefix}t${space}>${escapeXml(text)}</${prefix}t></${prefix}is></${prefix}c>`;
}

/** The zero-based index of the column in a reference such as "AB12". */
export function parseColumnIndex(reference: string): number {
  let number = 0;
  for (let index = 0; reference.charCodeAt(index) > 64; index++)
    number = number * 26 + reference.charCodeAt(index) - 64;
  return number - 1;
}

export function formatColumnLetters(index: number): string {
  return (
    (index >= 26 ? formatColumnLetters(Math.floor(index / 26) - 1) : "") +
    String.fromCharCode(65 + (index % 26))
  );
}
