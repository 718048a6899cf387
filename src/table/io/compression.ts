import { createInputError } from "../../diagnostics/diagnostic.ts";

export type Compression = "gzip" | "zstd";

/** Node's zlib, or undefined in a browser. */
export function getNodeZlib(): typeof import("node:zlib") | undefined {
  return globalThis.process?.getBuiltinModule?.("node:zlib");
}

/** The compression whose magic number the bytes start with. */
export function findCompression(bytes: Uint8Array): Compression | undefined {
  if (bytes[0] === 0x1f && bytes[1] === 0x8b) return "gzip";
  return [0x28, 0xb5, 0x2f, 0xfd].every((byte, index) => bytes[index] === byte) ? "zstd" : undefined;
}

/** DecompressionStream is not used: it rejects a gzip file of several members, as `cat` and bgzip produce. */
export async function createDecompressor(compression: Compression): Promise<GenericTransformStream> {
  const zlib = getNodeZlib();
  if (zlib) {
    const stream = compression === "gzip" ? zlib.createGunzip() : zlib.createZstdDecompress();
    return process.getBuiltinModule("node:stream").Duplex.toWeb(stream) as GenericTransformStream;
  }
  if (compression === "zstd")
    throw createInputError("UNSUPPORTED_FORMAT")`A browser cannot read a zstd file. Decompress it first.`;
  const gunzip = new (await import("fflate")).Gunzip();
  return new TransformStream<Uint8Array, Uint8Array>({
    start(controller) {
      gunzip.ondata = (bytes) => bytes.length > 0 && controller.enqueue(bytes);
    },
    transform: (bytes) => gunzip.push(bytes),
    flush: () => gunzip.push(new Uint8Array(), true),
  });
}

/** The output of a compression or decompression stream that is fed `chunks`. */
export async function* pipeThrough(
  chunks: AsyncIterable<Uint8Array>,
  transform: GenericTransformStream,
): AsyncGenerator<Uint8Array> {
  const writer = transform.writable.getWriter();
  const reader = transform.readable.getReader();
  const writeAll = async (): Promise<void> => {
    for await (const chunk of chunks) await writer.write(chunk);
    await writer.close();
  };
  // A failure on either side reaches the caller through the reader.
  writeAll().catch((error) => writer.abort(error).catch(() => {}));
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } finally {
    reader.cancel().catch(() => {});
  }
}
