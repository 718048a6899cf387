// JSON is edited as text, so that everything but the added members stays as it was written.
import { createInputError, type InputError } from "../../diagnostics/diagnostic.ts";
import { BOM, countLineFeeds } from "../io/text.ts";
import { MAX_JSON_DEPTH } from "../limits.ts";

/** The offsets of a value in a text, and its key if it is a member of an object. */
export interface Span {
  key?: string;
  start: number;
  end: number;
}

/** A key, which an array ignores, and a value as JSON. */
export type Member = [key: string, json: string];

const STRING = String.raw`"[^"\\]*(?:\\.[^"\\]*)*"`;
/** Python writes these for missing and infinite numbers, although JSON has no such literals. */
const NON_FINITE_LITERAL = new RegExp(`${STRING}|(NaN|-?Infinity)`, "g");
const LONG_INTEGER = new RegExp(String.raw`${STRING}|(?<![\d.eE+-])(-?\d{16,})(?![\d.eE])`, "g");
const [SPACE, QUOTE, COMMA, BACKSLASH, OPEN_BRACE, CLOSE_BRACE] = Array.from(' ",\\{}', (character) =>
  character.charCodeAt(0),
);
/** The bit that turns "[" into "{", and "]" into "}". */
const BRACE_BIT = 32;

/** A JSON text whose values are located by scanning, and parsed one span at a time. */
export class JsonText {
  readonly text: string;
  private readonly fileName: string;
  private readonly firstLine: number;

  constructor(text: string, fileName = "", firstLine = 1) {
    this.text = text;
    this.fileName = fileName;
    this.firstLine = firstLine;
  }

  /** Parses a span. With `exact`, integers that a double would round become strings. */
  parse({ start, end }: Span, exact = false, [prefix, suffix] = ["", ""]): unknown {
    let json = prefix + this.text.slice(start, end) + suffix;
    if (/NaN|Infinity/.test(json))
      json = json.replace(NON_FINITE_LITERAL, (match, literal) => (literal ? "null" : match));
    if (exact && /\d{16}/.test(json)) {
      json = json.replace(LONG_INTEGER, (match, digits) =>
        digits && !Number.isSafeInteger(Number(digits)) ? `"${digits}"` : match,
      );
    }
    try {
      return JSON.parse(json);
    } catch (error) {
      const { message } = error as Error;
      const reason = message
        .replace(/( in JSON)? at position.*| is not valid JSON$/s, "")
        .replace(/\s+/g, " ");
      throw this.createSyntaxError(start, reason, countLineFeeds(json, findErrorOffset(message, json)));
    }
  }

  /** The first offset from `start` that is not whitespace, a record separator or a byte order mark. */
  skipSpace(start: number): number {
    let offset = start;
    while (this.text.charCodeAt(offset) <= SPACE || this.text[offset] === BOM) offset++;
    return offset;
  }

  /** The span of the value that follows `offset`. Only its brackets and strings are checked. */
  findValue(offset: number): Span {
    const { text } = this;
    const start = this.skipSpace(offset);
    let depth = 0;
    let end = start;
    for (; end < text.length; end++) {
      const code = text.charCodeAt(end);
      if (code === QUOTE) {
        end = this.findStringEnd(end) - 1;
      } else if ((code | BRACE_BIT) === OPEN_BRACE) {
        if (++depth > MAX_JSON_DEPTH) {
          throw createInputError(
            "NESTING_LIMIT",
          )`${this.formatLocation(end)} exceeds the limit of ${MAX_JSON_DEPTH} levels of nesting. Flatten or remove that value.`;
        }
      } else if ((code | BRACE_BIT) === CLOSE_BRACE) {
        if (depth === 0) break;
        if (--depth === 0) return { start, end: end + 1 };
      } else if (depth === 0 && (code === COMMA || code <= SPACE)) {
        break;
      }
    }
    if (depth > 0 || end === start)
      throw this.createSyntaxError(end, depth > 0 ? "unexpected end" : "expected a value");
    return { start, end };
  }

  /** The elements or members of the array or object that starts at `open`. Returns the offset after its end. */
  *iterateChildren(open: number): Generator<Span, number> {
    const { text } = this;
    const closing = text[open] === "{" ? "}" : "]";
    let offset = this.skipSpace(open + 1);
    if (text[offset] === closing) return offset + 1;
    for (;;) {
      let key: string | undefined;
      if (closing === "}") {
        const start = this.skipSpace(offset);
        if (text[start] !== '"') throw this.createSyntaxError(start, "expected a key in double quotes");
        const end = this.findStringEnd(start);
        key = this.parse({ start, end }) as string;
        offset = this.skipPast(end, ":");
      }
      const span = this.findValue(offset);
      yield key === undefined ? span : { ...span, key };
      offset = this.skipSpace(span.end);
      if (text[offset] === closing) return offset + 1;
      offset = this.skipPast(offset, ",");
    }
  }

  /** The members of the object that starts at `open`, in written order. As in JSON.parse, the last of a name counts. */
  getMembers(open: number): Map<string, Span> {
    const children = this.text[open] === "{" ? this.iterateChildren(open) : [];
    return new Map(Array.from(children, (span) => [span.key as string, span]));
  }

  /** The elements of a document that is one array. */
  *iterateRootArray(): Generator<Span> {
    const end = this.skipSpace(yield* this.iterateChildren(this.skipSpace(0)));
    if (end < this.text.length) throw this.createSyntaxError(end, "unexpected text after the document");
  }

  /** The values that follow one another at the top level. */
  *iterateRoots(): Generator<Span> {
    for (let offset = this.skipSpace(0); offset < this.text.length;) {
      const span = this.findValue(offset);
      yield span;
      offset = this.skipSpace(span.end);
    }
  }

  findStringEnd(open: number): number {
    const { text } = this;
    for (let offset = open + 1; offset < text.length; offset++) {
      const code = text.charCodeAt(offset);
      if (code === QUOTE) return offset + 1;
      if (code === BACKSLASH) offset++;
    }
    throw this.createSyntaxError(open, "unterminated string");
  }

  createSyntaxError(offset: number, reason: string, extraLines = 0): InputError {
    return createInputError(
      "INVALID_JSON",
    )`${this.formatLocation(offset, extraLines)} is not valid JSON: ${reason}. Look for a comment, a trailing comma or a truncated end.`;
  }

  private skipPast(start: number, punctuation: string): number {
    const offset = this.skipSpace(start);
    if (this.text[offset] !== punctuation) throw this.createSyntaxError(offset, `expected "${punctuation}"`);
    return offset + 1;
  }

  private formatLocation(offset: number, extraLines = 0): string {
    return `${this.fileName}, line ${this.firstLine + countLineFeeds(this.text, offset) + extraLines}`;
  }
}

/** An engine's message gives a position, or else quotes the ten characters on either side of the error. */
function findErrorOffset(message: string, json: string): number {
  const position = /position (\d+)/.exec(message)?.[1];
  if (position !== undefined) return Number(position);
  const [, ellipsis, excerpt] = /, (\.{3})?"(.*)"(?:\.{3})? is not valid/s.exec(message) ?? [];
  return ellipsis ? json.indexOf(excerpt) + 10 : 0;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The text of an array or object with more children at its end, spaced as its first child is. */
export function appendChildren(text: string, children: Member[]): string {
  const json = new JsonText(text);
  const body = text.slice(0, -1).trimEnd();
  const firstChild = json.skipSpace(1);
  const isEmpty = body.length === 1;
  const isKeyed = text[0] === "{";
  const colon = isKeyed && !isEmpty && text.startsWith(": ", json.findStringEnd(firstChild)) ? ": " : ":";
  const isSpaced = isKeyed ? colon === ": " : text.includes(", ");
  const gap = isEmpty ? "" : text.slice(1, firstChild) || (isSpaced ? " " : "");
  const added = children.map(([key, value]) => (isKeyed ? JSON.stringify(key) + colon + value : value));
  return body + (isEmpty ? "" : ",") + gap + added.join(`,${gap}`) + text.slice(body.length);
}
