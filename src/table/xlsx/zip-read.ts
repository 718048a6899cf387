// fflate's unzipSync cannot use Node's zlib, which is four times faster. Offsets: PKWARE's APPNOTE.TXT, section 4.3.
import { inflateSync } from "fflate";
import { getNodeZlib } from "../io/compression.ts";

export interface ZipDirectoryEntry {
  name: string;
  size: number;
  /** Decompresses the entry. Throws if it is corrupt. */
  extract(): Uint8Array;
}

const SIGNATURE = { end: 0x06054b50, zip64Locator: 0x07064b50, entry: 0x02014b50 };
const END_RECORD_BYTES = 22;
const ZIP64_LOCATOR_BYTES = 20;
const ZIP64_EXTRA_ID = 1;
/** Stands for a value that is in the entry's Zip64 extra field. */
const ZIP64_MARKER = 0xffffffff;
const STORED_METHOD = 0;

/** The entries of an archive's central directory. Throws if it is corrupt. */
export function readZipDirectory(bytes: Uint8Array): ZipDirectoryEntry[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const readUint16 = (offset: number): number => view.getUint16(offset, true);
  const readUint32 = (offset: number): number => view.getUint32(offset, true);
  const readUint64 = (offset: number): number => Number(view.getBigUint64(offset, true));
  let end = bytes.length - END_RECORD_BYTES;
  while (end >= 0 && readUint32(end) !== SIGNATURE.end) end--;
  if (end < 0) throw new Error("it is not a complete zip archive");
  const locator = end - ZIP64_LOCATOR_BYTES;
  const isZip64 = locator >= 0 && readUint32(locator) === SIGNATURE.zip64Locator;
  const entries: ZipDirectoryEntry[] = [];
  let offset = isZip64 ? readUint64(readUint64(locator + 8) + 48) : readUint32(end + 16);
  while (readUint32(offset) === SIGNATURE.entry) {
    const nameEnd = offset + 46 + readUint16(offset + 28);
    const extraEnd = nameEnd + readUint16(offset + 30);
    let extra = nameEnd;
    while (extra < extraEnd && readUint16(extra) !== ZIP64_EXTRA_ID) extra += 4 + readUint16(extra + 2);
    let wideCount = 0;
    const [size, compressedSize, header] = [24, 20, 42]
      .map((field) => readUint32(offset + field))
      .map((value) => (value === ZIP64_MARKER ? readUint64(extra + 4 + 8 * wideCount++) : value));
    const [method, checksum] = [readUint16(offset + 10), readUint32(offset + 16)];
    const extract = (): Uint8Array => {
      const start = header + 30 + readUint16(header + 26) + readUint16(header + 28);
      const stored = bytes.subarray(start, start + compressedSize);
      const content = method === STORED_METHOD ? stored : inflate(stored, size);
      if (content.length !== size || (size > 0 && (getNodeZlib()?.crc32(content) ?? checksum) !== checksum))
        throw new Error("checksum mismatch");
      return content;
    };
    entries.push({ name: new TextDecoder().decode(bytes.subarray(offset + 46, nameEnd)), size, extract });
    offset = extraEnd + readUint16(offset + 32);
  }
  return entries;
}

/** The output is bounded by `size`, whatever the stream holds. */
function inflate(deflated: Uint8Array, size: number): Uint8Array {
  const zlib = getNodeZlib();
  if (!zlib) return inflateSync(deflated, { out: new Uint8Array(size) });
  return zlib.inflateRawSync(deflated, {
    maxOutputLength: size + 1,
    chunkSize: size + zlib.constants.Z_MIN_CHUNK,
  });
}
