import { deserializeTCompactProtocol, readVarInt } from "hyparquet/src/thrift.js";
import { ByteWriter } from "hyparquet-writer";

// A footer is a Thrift struct. Decoding and encoding it would round its statistics and drop what the library
// does not know, so its lists are spliced as bytes.

/** Thrift's numbers for the types that a footer and a row group have as fields. */
const [STOP, FALSE, BINARY, LIST, STRUCT] = [0, 2, 8, 9, 12];
const LONG_LIST_MARKER = 15;

type Cursor = { view: DataView; offset: number };

/** The encoded elements of the list of structs in field `id` of an encoded struct. */
export function getListElements(struct: Uint8Array, id: number): Uint8Array[] {
  return findList(struct, id)?.elements ?? [];
}

/** An encoded struct with the elements of one list replaced; unchanged if it lacks that list. */
export function replaceListElements(
  struct: Uint8Array,
  id: number,
  transform: (elements: Uint8Array[]) => Uint8Array[],
): Uint8Array {
  const list = findList(struct, id);
  if (!list) return struct;
  const elements = transform(list.elements);
  const writer = new ByteWriter();
  writer.appendBytes(struct.subarray(0, list.start));
  writer.appendUint8((Math.min(elements.length, LONG_LIST_MARKER) << 4) | STRUCT);
  if (elements.length >= LONG_LIST_MARKER) writer.appendVarInt(elements.length);
  for (const element of elements) writer.appendBytes(element);
  writer.appendBytes(struct.subarray(list.end));
  return writer.getBytes();
}

export function createCursor(bytes: Uint8Array): Cursor {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

function findList(
  struct: Uint8Array,
  fieldId: number,
): { start: number; end: number; elements: Uint8Array[] } | undefined {
  const cursor = createCursor(struct);
  for (let id = 0; struct[cursor.offset] !== STOP;) {
    const header = struct[cursor.offset++];
    const type = header & 15;
    id = header >> 4 ? id + (header >> 4) : readVarInt(cursor) >> 1;
    const start = cursor.offset;
    const elements = type === LIST ? readElements(struct, cursor) : skipValue(cursor, type);
    if (id === fieldId) return { start, end: cursor.offset, elements };
  }
  return undefined;
}

function readElements(struct: Uint8Array, cursor: Cursor): Uint8Array[] {
  const shortLength = struct[cursor.offset++] >> 4;
  return Array.from({ length: shortLength === LONG_LIST_MARKER ? readVarInt(cursor) : shortLength }, () => {
    const start = cursor.offset;
    deserializeTCompactProtocol(cursor);
    return struct.subarray(start, cursor.offset);
  });
}

function skipValue(cursor: Cursor, type: number): [] {
  if (type === STRUCT) deserializeTCompactProtocol(cursor);
  else if (type > FALSE) {
    const length = readVarInt(cursor);
    if (type === BINARY) cursor.offset += length;
  }
  return [];
}
