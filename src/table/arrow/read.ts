import {
  type Batch as ArrowBatch,
  type Table as ArrowTable,
  CompressionType,
  type DataType,
  setCompressionCodec,
  Type,
  tableFromIPC,
} from "@uwdata/flechette";
import { decompressZstd } from "hyparquet-compressors";
import { createDecimalCell } from "../cells/number.ts";
import { createDurationCell, createTimestampCell, formatTimeOfDay } from "../cells/time.ts";
import { createCorruptFileError } from "../formats.ts";
import { checkByteLimit, MAX_BYTES, SAMPLE_ROWS } from "../limits.ts";
import type { Batch, BatchOptions, Cell, Reader, Source } from "../types.ts";
import { decompressLz4Frame } from "./lz4-frame.ts";
import { rewriteArrow } from "./write.ts";

const FORMAT_NAME = "Arrow IPC";
const ROWS_PER_BATCH = 2 ** 16;

/** Opens an Arrow IPC file or stream, which is held in memory. */
export async function openArrow(source: Source): Promise<Reader> {
  checkByteLimit(source.name, source.size, MAX_BYTES.arrow, "Save it as Parquet, which has no size limit.");
  const bytes = await source.slice(0, source.size);
  const table = decodeTable(bytes, source.name);

  function* readBatches(indices: number[], { exact = false, isSample }: BatchOptions = {}): Generator<Batch> {
    const decoders = indices.map((index) => createDecoder(table.schema.fields[index].type, exact));
    const maxRows = isSample ? SAMPLE_ROWS : ROWS_PER_BATCH;
    let rowsRead = 0;
    for (const [batchIndex, { length }] of table.children[0].data.entries()) {
      for (let start = 0; start < length; start += maxRows) {
        const rowCount = Math.min(maxRows, length - start);
        const columns = indices.map((index, position) =>
          readCells(table.children[index].data[batchIndex], start, rowCount, decoders[position]),
        );
        rowsRead += rowCount;
        yield { rowCount, columns, progress: rowsRead / table.numRows };
      }
    }
  }

  return {
    header: table.schema.fields.map(({ name }) => name),
    locationUnit: "row",
    hasTypedCells: true,
    *readBatches(indices, options) {
      // Values are decoded lazily, so a corrupt buffer fails only here.
      try {
        yield* readBatches(indices, options);
      } catch (cause) {
        throw createCorruptFileError(source.name, FORMAT_NAME, cause);
      }
    },
    rewrite: ({ columns }) => rewriteArrow(table, columns, bytes[0] === 0xff ? "stream" : "file"),
  };
}

function decodeTable(bytes: Uint8Array, fileName: string): ArrowTable {
  const encode = (): never => {
    throw new Error("Arrow output is not compressed.");
  };
  setCompressionCodec(CompressionType.LZ4_FRAME, { decode: decompressLz4Frame, encode });
  // The copy aligns the buffer for typed arrays.
  setCompressionCodec(CompressionType.ZSTD, { decode: (input) => decompressZstd(input).slice(), encode });
  try {
    // These options return values as they are stored, so that they can be written back unchanged.
    const table = tableFromIPC(bytes, { useBigInt: true, useBigIntTimestamp: true, useDecimalInt: true });
    if (table.numCols === 0) throw new Error("it has no columns");
    return table;
  } catch (cause) {
    throw createCorruptFileError(fileName, FORMAT_NAME, cause);
  }
}

function readCells(
  batch: ArrowBatch<Cell>,
  start: number,
  rowCount: number,
  decode?: (stored: Cell) => Cell,
): Cell[] {
  const cells = new Array<Cell>(rowCount);
  for (let row = 0; row < rowCount; row++) {
    const stored = batch.at(start + row);
    cells[row] = decode && stored !== null ? decode(stored) : stored;
  }
  return cells;
}

function createDecoder(type: DataType, exact: boolean): ((stored: Cell) => Cell) | undefined {
  // A unit counts from seconds to nanoseconds in steps of 1000.
  const toNanoseconds = (stored: Cell, unit: number): bigint =>
    BigInt(stored as bigint) * 1000n ** BigInt(3 - unit);
  switch (type.typeId) {
    case Type.Date:
      return (stored) => new Date(Number(stored));
    case Type.Decimal:
      return (stored) => createDecimalCell(BigInt(stored as bigint), type.scale);
    case Type.Duration:
      return (stored) => createDurationCell(Number(toNanoseconds(stored, type.unit)) / 1e6);
    case Type.Time:
      return (stored) => formatTimeOfDay(toNanoseconds(stored, type.unit), 6);
    case Type.Timestamp:
      return (stored) => {
        const cell = createTimestampCell(toNanoseconds(stored, type.unit), 6);
        return exact ? cell : new Date(cell);
      };
    case Type.Dictionary:
      return createDecoder(type.dictionary, exact);
    default:
      return undefined;
  }
}
