import { createInputError } from "../../diagnostics/diagnostic.ts";
import { concatenateBytes } from "../io/source.ts";
import { decodeUtf8, readUtf8Chunks } from "../io/text.ts";
import { checkByteLimit, MAX_BYTES } from "../limits.ts";
import type { ResolvedReadOptions } from "../options.ts";
import type { Reader, Source } from "../types.ts";
import { openJsonDocument } from "./document.ts";
import { openJsonLines } from "./lines.ts";
import { JsonText } from "./syntax.ts";

/** Opens any JSON format. The content decides which, since all of them are saved with the extension .json. */
export async function openJson(source: Source, options: ResolvedReadOptions): Promise<Reader> {
  const { encoding } = options;
  if (await hasRecordOnEachLine(source, encoding)) return openJsonLines(source, encoding);
  const json = new JsonText(await readWholeText(source, encoding), source.name);
  if (json.skipSpace(0) === json.text.length) throw createInputError("EMPTY_FILE")`${source.name} is empty.`;
  return openJsonDocument(json, source.name, options);
}

/** Whether the first line is a complete value, and more follows it. */
async function hasRecordOnEachLine(source: Source, encoding?: string): Promise<boolean> {
  const decoder = new TextDecoder();
  let text = "";
  let lineEnd = -1;
  for await (const { bytes } of readUtf8Chunks(source, encoding)) {
    const decoded = decoder.decode(bytes, { stream: true });
    const chunk = text === "" ? decoded.trimStart() : decoded;
    if (lineEnd < 0 && /[\r\n]/.test(chunk)) lineEnd = text.length + chunk.search(/[\r\n]/);
    text += chunk;
    if (text.length > MAX_BYTES.row) return false;
    if (lineEnd >= 0 && text.slice(lineEnd).trim() !== "") return isCompleteValue(text.slice(0, lineEnd));
  }
  return false;
}

function isCompleteValue(text: string): boolean {
  try {
    const json = new JsonText(text);
    json.parse({ start: json.skipSpace(0), end: text.length });
    return true;
  } catch {
    return false;
  }
}

async function readWholeText(source: Source, encoding?: string): Promise<string> {
  const checkSize = (size: number): void =>
    checkByteLimit(
      source.name,
      size,
      MAX_BYTES.json,
      "Save it as JSON Lines, CSV or Parquet, which have no size limit.",
    );
  checkSize(source.size);
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const { bytes } of readUtf8Chunks(source, encoding)) {
    chunks.push(bytes);
    size += bytes.length;
    checkSize(size);
  }
  return decodeUtf8(concatenateBytes(chunks.splice(0)), source);
}
