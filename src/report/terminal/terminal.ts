import { escapeControlCharacters, wrapText } from "./text.ts";

/** Adds an ANSI style to text, or returns it unchanged where color is disabled. */
export type StyleFunction = (text: string) => string;

/** An output stream and its capabilities. */
export interface Terminal {
  /** In characters. */
  width: number;
  bold: StyleFunction;
  dim: StyleFunction;
  getStyle(style: "strong" | "dim" | undefined): StyleFunction;
  getClusterStyle(label: number): StyleFunction;
  /** Escapes control characters and, on a TTY, wraps the text with a hanging `prefix`. */
  wrapParagraph(text: string, prefix?: string): string[];
  /** Prints groups of lines, separated by empty lines. */
  print(groups: string[][]): void;
}

/** The members of a Node stream that a terminal uses. */
interface OutputStream {
  isTTY: boolean;
  columns: number;
  hasColors(): boolean;
  write(text: string): unknown;
}

const PIPE_WIDTH = 100;
const MAX_PARAGRAPH_WIDTH = 100;
/** Blue, yellow, cyan, magenta, green, red: adjacent colors stay distinct under color-vision deficiency. */
const CLUSTER_COLOR_CODES = [34, 33, 36, 35, 32, 31];

/** Color is enabled only on a TTY, and never under NO_COLOR. */
export function createTerminal(stream: OutputStream): Terminal {
  const hasColor = stream.isTTY && !process.env.NO_COLOR && stream.hasColors();
  const width = (stream.isTTY && stream.columns) || PIPE_WIDTH;
  const createStyle =
    (openCode: number, closeCode: number): StyleFunction =>
    (text) =>
      hasColor && text.trim() ? `\x1b[${openCode}m${text}\x1b[${closeCode}m` : text;
  const [bold, dim] = [createStyle(1, 22), createStyle(2, 22)];
  return {
    width,
    bold,
    dim,
    getStyle: (style) => (style ? { strong: bold, dim }[style] : String),
    getClusterStyle: (label) =>
      label < 0 ? dim : createStyle(CLUSTER_COLOR_CODES[label % CLUSTER_COLOR_CODES.length], 39),
    wrapParagraph(text, prefix = "") {
      const escaped = escapeControlCharacters(text);
      const lines = stream.isTTY
        ? wrapText(escaped, Math.min(width, MAX_PARAGRAPH_WIDTH) - prefix.length)
        : [escaped];
      return lines.map((line, index) => (index === 0 ? prefix : " ".repeat(prefix.length)) + line);
    },
    print(groups) {
      const nonEmpty = groups.filter((lines) => lines.length > 0);
      if (nonEmpty.length > 0) stream.write(`${nonEmpty.map((lines) => lines.join("\n")).join("\n\n")}\n`);
    },
  };
}
