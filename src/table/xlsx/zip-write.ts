import { Zip, ZipDeflate, type ZipInputFile } from "fflate";
import { getNodeZlib } from "../io/compression.ts";
import { checkByteLimit } from "../limits.ts";

/** A file of an archive, whole or in pieces. */
export type ZipEntry = Uint8Array | string | Iterable<string> | AsyncIterable<string>;

/** An archive without the Zip64 extension stores sizes in 32 bits. */
const MAX_ENTRY_BYTES = 4000 * 2 ** 20;
const DEFLATE_METHOD = 8;

type Deflater = ZipInputFile & { push(bytes: Uint8Array, isFinal: boolean): void | Promise<void> };

/** A zip archive of these entries, produced as their pieces arrive. */
export async function* createZip(entries: Record<string, ZipEntry>): AsyncGenerator<Uint8Array> {
  const output: Uint8Array[] = [];
  const zip = new Zip((error, bytes) => {
    if (error) throw error;
    output.push(bytes);
  });
  for (const [path, entry] of Object.entries(entries)) {
    const file = createDeflater(path);
    zip.add(file);
    let size = 0;
    for await (const piece of typeof entry === "string" || entry instanceof Uint8Array ? [entry] : entry) {
      const bytes = typeof piece === "string" ? new TextEncoder().encode(piece) : piece;
      size += bytes.length;
      checkByteLimit("The sheet", size, MAX_ENTRY_BYTES, "Write CSV or Parquet.");
      await file.push(bytes, false);
      yield* output.splice(0);
    }
    await file.push(new Uint8Array(), true);
  }
  zip.end();
  yield* output;
}

/** Node's zlib is faster than fflate, and compresses one piece in its thread pool while the next is generated. */
function createDeflater(filename: string): Deflater {
  const zlib = getNodeZlib();
  if (!zlib) return new ZipDeflate(filename, { level: 1 });
  let pending: Promise<void> | undefined;
  const file: Deflater = {
    filename,
    compression: DEFLATE_METHOD,
    size: 0,
    crc: 0,
    async push(bytes, isFinal) {
      file.size += bytes.length;
      if (bytes.length > 0) file.crc = zlib.crc32(bytes, file.crc);
      await pending;
      // A piece that ends with a sync flush can be followed by another in the same stream.
      const options = {
        level: 1,
        chunkSize: 2 ** 20,
        finishFlush: isFinal ? zlib.constants.Z_FINISH : zlib.constants.Z_SYNC_FLUSH,
      };
      pending = new Promise((resolve, reject) => {
        zlib.deflateRaw(bytes, options, (error, deflated) =>
          error ? reject(error) : resolve(file.ondata?.(null, deflated, isFinal)),
        );
      });
      if (isFinal) await pending;
    },
  };
  return file;
}
