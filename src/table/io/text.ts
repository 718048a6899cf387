// Text in any encoding is transcoded to UTF-8 on input, and back on output.
import { createInputError, type InputError, option, value } from "../../diagnostics/diagnostic.ts";
import { checkByteLimit, MAX_BYTES } from "../limits.ts";
import type { Source } from "../types.ts";
import { type ByteChunk, concatenateBytes, readChunks } from "./source.ts";

/** The byte order mark. It stays in decoded text, so that it is written back. */
export const BOM = "\ufeff";
export const LINE_FEED = 10;
export const CARRIAGE_RETURN = 13;

const UTF8_DECODER = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
const UTF8_ENCODER = new TextEncoder();

/** Some text, and the fraction of the source read so far. */
export interface TextChunk {
  text: string;
  progress: number;
}

/** The name of the encoding that `label` or a byte order mark gives; undefined for UTF-8. */
export async function resolveEncoding(firstBytes: Uint8Array, label?: string): Promise<string | undefined> {
  if (label === undefined && !(firstBytes[0] >= 0xfe)) return undefined;
  const { getBOMEncoding, normalizeEncoding } = await import("@exodus/bytes/encoding-browser.js");
  const encoding = label === undefined ? (getBOMEncoding(firstBytes) ?? "utf-8") : normalizeEncoding(label);
  if (encoding === null || encoding === "replacement") {
    throw createInputError(
      "INVALID_OPTION",
    )`${option("encoding")} must be a name such as utf-8, utf-16le, windows-1252 or shift_jis; received ${value(label)}.`;
  }
  return encoding === "utf-8" ? undefined : encoding;
}

function createEncodingError({ name }: Source, encoding: string): InputError {
  return createInputError(
    "INVALID_ENCODING",
  )`${name} is not valid ${encoding} text. Set ${option("encoding")}: Excel saves CSV as windows-1252 in western languages.`;
}

/** The source's content as UTF-8. A chunk may end inside a character. */
export async function* readUtf8Chunks(source: Source, encoding?: string): AsyncGenerator<ByteChunk> {
  if (encoding === undefined) return yield* readChunks(source);
  const { TextDecoder } = await import("@exodus/bytes/encoding-browser.js");
  const decoder = new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  const transcode = (bytes?: Uint8Array): Uint8Array => {
    try {
      return UTF8_ENCODER.encode(decoder.decode(bytes, { stream: bytes !== undefined }));
    } catch {
      throw createEncodingError(source, encoding);
    }
  };
  for await (const { bytes, progress } of readChunks(source)) yield { bytes: transcode(bytes), progress };
  yield { bytes: transcode(), progress: 1 };
}

export function decodeUtf8(bytes: Uint8Array, source: Source): string {
  try {
    return UTF8_DECODER.decode(bytes);
  } catch {
    throw createEncodingError(source, "utf-8");
  }
}

/** UTF-8 chunks of whole lines. The last chunk is whatever follows the last line ending. */
export async function* readLineBytes(source: Source, encoding?: string): AsyncGenerator<ByteChunk> {
  let pending: Uint8Array[] = [];
  let pendingLength = 0;
  for await (const { bytes, progress } of readUtf8Chunks(source, encoding)) {
    // A final CR may be the first half of CRLF, so it waits for the next chunk.
    const end = bytes.lastIndexOf(LINE_FEED) + 1 || bytes.subarray(0, -1).lastIndexOf(CARRIAGE_RETURN) + 1;
    if (end > 0) {
      yield { bytes: concatenateBytes([...pending, bytes.subarray(0, end)]), progress };
      pending = [];
      pendingLength = 0;
    }
    pending.push(bytes.subarray(end));
    pendingLength += bytes.length - end;
    checkByteLimit(`A line of ${source.name}`, pendingLength, MAX_BYTES.row, "Put one row on each line.");
  }
  yield { bytes: concatenateBytes(pending), progress: 1 };
}

/** The same chunks, decoded. */
export async function* readLineText(source: Source, encoding?: string): AsyncGenerator<TextChunk> {
  for await (const { bytes, progress } of readLineBytes(source, encoding))
    yield { text: decodeUtf8(bytes, source), progress };
}

/** `text` with each lone CR replaced by LF, which preserves offsets. */
export function replaceLoneCarriageReturns(text: string): string {
  return text.includes("\r") ? text.replace(/\r(?!\n)/g, "\n") : text;
}

/** The number of line feeds before offset `end`. */
export function countLineFeeds(text: string, end = text.length): number {
  let count = 0;
  for (let index = text.indexOf("\n"); index >= 0 && index < end; index = text.indexOf("\n", index + 1))
    count++;
  return count;
}

/** Strings, or UTF-8 chunks of whole characters, as bytes in `encoding`. */
export async function* encodeText(
  chunks: AsyncIterable<string | Uint8Array> | Iterable<string>,
  encoding?: string,
): AsyncGenerator<Uint8Array> {
  const encode = encoding && (await import("./encoder.ts")).createEncoder(encoding);
  for await (const chunk of chunks) {
    if (typeof chunk === "string") yield encode ? encode(chunk) : UTF8_ENCODER.encode(chunk);
    else yield encode ? encode(UTF8_DECODER.decode(chunk)) : chunk;
  }
}
