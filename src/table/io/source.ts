import { createInputError, InputError } from "../../diagnostics/diagnostic.ts";
import type { Source } from "../types.ts";
import { createDecompressor, findCompression, pipeThrough } from "./compression.ts";

/** Small enough that a chunk's cells are garbage-collected in the young generation. */
const CHUNK_BYTES = 2 ** 16;
const READ_BYTES = 2 ** 20;

/** Some bytes, and the fraction of the source read so far. */
export interface ByteChunk {
  bytes: Uint8Array;
  progress: number;
}

/** A File or Blob as a source. `name` gives the format of a Blob, which has no name of its own. */
export function createBlobSource(blob: Blob, name = (blob as File).name ?? "the file"): Source {
  return {
    name,
    size: blob.size,
    slice: async (start, end) => new Uint8Array(await blob.slice(start, end).arrayBuffer()),
  };
}

/** The source's content from start to end, decompressed. */
export async function* readChunks(source: Source): AsyncGenerator<ByteChunk> {
  const compression = findCompression(await source.slice(0, 4));
  if (!compression) return yield* readRawChunks(source);
  let progress = 0;
  async function* readCompressed(): AsyncGenerator<Uint8Array> {
    for await (const chunk of readRawChunks(source)) {
      progress = chunk.progress;
      yield chunk.bytes;
    }
  }
  try {
    for await (const bytes of pipeThrough(readCompressed(), await createDecompressor(compression)))
      yield { bytes, progress };
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw createInputError("CORRUPT_FILE", {
      cause,
    })`${source.name} is a corrupt or truncated ${compression} file. Download or compress it again.`;
  }
}

/** The first chunk of the decompressed content. */
export async function readFirstChunk(source: Source): Promise<Uint8Array> {
  for await (const { bytes } of readChunks(source)) return bytes;
  return new Uint8Array();
}

/** The stored bytes before offset `end`. */
export async function* readRawChunks(
  source: Source,
  end = source.size,
  chunkBytes = CHUNK_BYTES,
): AsyncGenerator<ByteChunk> {
  for (let start = 0; start < end; start += READ_BYTES) {
    const block = await source.slice(start, Math.min(start + READ_BYTES, end));
    for (let offset = 0; offset < block.length; offset += chunkBytes) {
      const bytes = block.subarray(offset, offset + chunkBytes);
      yield { bytes, progress: (start + offset + bytes.length) / end };
    }
  }
}

/** The parts as one array, which is a view if they are already contiguous. */
export function concatenateBytes(parts: Uint8Array[]): Uint8Array {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const [first, last] = [parts[0], parts[parts.length - 1]];
  const areAdjacent =
    parts.length === 2 && last.buffer === first.buffer && last.byteOffset === first.byteOffset + first.length;
  if (parts.length === 1 || areAdjacent) return new Uint8Array(first.buffer, first.byteOffset, length);
  const bytes = new Uint8Array(length);
  let offset = 0;
  for (const part of parts) {
    bytes.set(part, offset);
    offset += part.length;
  }
  return bytes;
}
