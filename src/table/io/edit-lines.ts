import type { OnProgress, Source } from "../types.ts";
import { CARRIAGE_RETURN, encodeText, LINE_FEED, readLineBytes } from "./text.ts";

const DECODER = new TextDecoder("utf-8", { ignoreBOM: true });
const ENCODER = new TextEncoder();
const MAX_UTF8_BYTES_PER_CODE_UNIT = 3;

/** The output of `editLines`, which ends with the current line, without its line ending. */
export class LineBuffer {
  bytes = new Uint8Array();
  length = 0;
  lineStart = 0;
  private view = new DataView(this.bytes.buffer);

  getLine(): string {
    return DECODER.decode(this.bytes.subarray(this.lineStart, this.length));
  }

  replaceLine(text: string): void {
    this.length = this.lineStart;
    this.append(text);
  }

  append(text: string): void {
    this.reserve(MAX_UTF8_BYTES_PER_CODE_UNIT * text.length);
    const { bytes, length } = this;
    // A loop beats encodeInto on the few ASCII characters of a label.
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code > 0x7f) {
        this.length += ENCODER.encodeInto(text, bytes.subarray(length)).written;
        return;
      }
      bytes[length + index] = code;
    }
    this.length += text.length;
  }

  appendByte(byte: number): void {
    this.reserve(1);
    this.bytes[this.length++] = byte;
  }

  /** Starts a line with the input from `start` to the next CR or LF, and returns that offset. */
  copyLine(input: DataView, inputLength: number, start: number): number {
    this.reserve(inputLength - start);
    const { bytes, view } = this;
    const shift = this.length - start;
    let offset = start;
    while (offset < inputLength) {
      for (; offset + 4 <= inputLength; offset += 4) {
        const word = input.getInt32(offset, true);
        // Nonzero if one of the four bytes is below 14, as CR and LF are.
        if (((word - 0x0e0e0e0e) & ~word & 0x80808080) !== 0) break;
        view.setInt32(offset + shift, word, true);
      }
      const wordEnd = Math.min(offset + 4, inputLength);
      for (; offset < wordEnd; offset++) {
        const byte = input.getUint8(offset);
        if (byte === LINE_FEED || byte === CARRIAGE_RETURN) break;
        bytes[offset + shift] = byte;
      }
      if (offset < wordEnd) break;
    }
    this.lineStart = this.length;
    this.length = offset + shift;
    return offset;
  }

  /** Returns the content, and empties the buffer. */
  flush(): Uint8Array {
    const content = this.bytes.slice(0, this.length);
    this.length = 0;
    return content;
  }

  private reserve(byteCount: number): void {
    if (this.length + byteCount <= this.bytes.length) return;
    const bytes = new Uint8Array(2 * (this.length + byteCount));
    bytes.set(this.bytes.subarray(0, this.length));
    this.bytes = bytes;
    this.view = new DataView(bytes.buffer);
  }
}

/** Larger writes make fewer system calls. */
const OUTPUT_CHUNK_BYTES = 2 ** 20;

/** The source's bytes after `editLine` has seen each line. Lines are copied, never parsed, so nothing else changes. */
export function editLines(
  source: Source,
  encoding: string | undefined,
  editLine: (buffer: LineBuffer) => void,
  onProgress: OnProgress,
): AsyncIterable<Uint8Array> {
  async function* generateChunks(): AsyncGenerator<Uint8Array> {
    const buffer = new LineBuffer();
    for await (const { bytes, progress } of readLineBytes(source, encoding)) {
      editChunk(bytes, buffer, editLine);
      if (buffer.length < OUTPUT_CHUNK_BYTES) continue;
      yield buffer.flush();
      onProgress(progress);
    }
    yield buffer.flush();
  }
  return encodeText(generateChunks(), encoding);
}

function editChunk(bytes: Uint8Array, buffer: LineBuffer, editLine: (buffer: LineBuffer) => void): void {
  const input = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let offset = 0; offset < bytes.length;) {
    offset = buffer.copyLine(input, bytes.length, offset);
    editLine(buffer);
    if (offset === bytes.length) return;
    if (bytes[offset] === CARRIAGE_RETURN && bytes[offset + 1] === LINE_FEED)
      buffer.appendByte(bytes[offset++]);
    buffer.appendByte(bytes[offset++]);
  }
}
