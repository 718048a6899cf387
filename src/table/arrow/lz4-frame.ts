// Feather files use LZ4 frames by default. Their blocks refer back to earlier ones, which the Parquet codec for
// single blocks cannot follow. Format: github.com/lz4/lz4/tree/dev/doc.

const MAGIC_NUMBER = 0x184d2204;
const FLAG = { dictionaryId: 1, contentSize: 8, blockChecksum: 16 };
const UNCOMPRESSED_BLOCK = 2 ** 31;
const MIN_MATCH_LENGTH = 4;

export function decompressLz4Frame(input: Uint8Array, outputLength: number): Uint8Array {
  const view = new DataView(input.buffer, input.byteOffset, input.length);
  if (view.getUint32(0, true) !== MAGIC_NUMBER) throw new Error("not an LZ4 frame");
  const flags = input[4];
  const output = new Uint8Array(outputLength);
  let offset = 7 + (flags & FLAG.contentSize ? 8 : 0) + (flags & FLAG.dictionaryId ? 4 : 0);
  let written = 0;

  const copyLiterals = (length: number): void => {
    output.set(input.subarray(offset, offset + length), written);
    offset += length;
    written += length;
  };
  /** A length of 15 continues in further bytes, until one is below 255. */
  const readLength = (nibble: number): number => {
    let length = nibble;
    for (let byte = nibble === 15 ? 255 : 0; byte === 255; length += byte) byte = view.getUint8(offset++);
    return length;
  };

  for (let header = view.getUint32(offset, true); header !== 0; header = view.getUint32(offset, true)) {
    offset += 4;
    const blockEnd = offset + (header % UNCOMPRESSED_BLOCK);
    if (header >= UNCOMPRESSED_BLOCK) copyLiterals(blockEnd - offset);
    while (offset < blockEnd) {
      const token = view.getUint8(offset++);
      copyLiterals(readLength(token >> 4));
      if (offset >= blockEnd) break;
      const distance = view.getUint16(offset, true);
      offset += 2;
      const end = written + readLength(token & 15) + MIN_MATCH_LENGTH;
      if (distance === 0 || distance > written || end > outputLength) throw new Error("invalid LZ4 match");
      for (; written < end; written++) output[written] = output[written - distance];
    }
    if (flags & FLAG.blockChecksum) offset += 4;
  }
  if (written !== outputLength) throw new Error("truncated LZ4 frame");
  return output;
}
