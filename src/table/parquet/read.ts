import {
  type AsyncBuffer,
  type ColumnData,
  type FileMetaData,
  type ParquetParsers,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaElement,
} from "hyparquet";
import { compressors } from "hyparquet-compressors";
import { createInputError } from "../../diagnostics/diagnostic.ts";
import { createDecimalCell, MAX_EXACT_DIGITS } from "../cells/number.ts";
import { createTimestampCell, formatTimeOfDay } from "../cells/time.ts";
import { createCorruptFileError } from "../formats.ts";
import { getNodeZlib } from "../io/compression.ts";
import { SAMPLE_ROWS } from "../limits.ts";
import type { Batch, BatchOptions, Cell, Reader, Source } from "../types.ts";

type CellDecoder = (stored: Cell) => Cell;

const EXACT_PARSERS: Partial<ParquetParsers> = {
  timestampFromMicroseconds: (microseconds) => createTimestampCell(microseconds, 3),
  timestampFromNanoseconds: (nanoseconds) => createTimestampCell(nanoseconds, 6),
};
const zlib = getNodeZlib();
/** Node's zlib is several times faster than the portable decoders. */
const DECOMPRESSORS: typeof compressors = zlib
  ? {
      ...compressors,
      ZSTD: (input, length) =>
        zlib.zstdDecompressSync(input, {
          maxOutputLength: length + 1,
          chunkSize: length + zlib.constants.Z_MIN_CHUNK,
        }),
    }
  : compressors;
const SUBMILLISECOND_DIGITS = { MILLIS: 0, MICROS: 3, NANOS: 6 };

/** Opens a Parquet file. Only the requested columns are read, one row group at a time. */
export async function openParquet(source: Source): Promise<Reader> {
  const file: AsyncBuffer = {
    byteLength: source.size,
    slice: async (start, end = source.size) => (await source.slice(start, end)).buffer,
  };
  const throwInputError = (cause: unknown): never => {
    throw createCorruptFileError(source.name, "Parquet", cause);
  };
  const metadata = await parquetMetadataAsync(file).catch(throwInputError);
  const { children } = await Promise.try(parquetSchema, metadata).catch(throwInputError);
  const elements = children.map(({ element }) => element);
  const header = elements.map(({ name }) => name);
  if (new Set(header).size < header.length)
    throw createInputError(
      "DUPLICATE_COLUMN",
    )`${source.name} has two columns of the same name. Rename one of them.`;

  async function* readBatches(
    indices: number[],
    { exact = false, isSample }: BatchOptions = {},
  ): AsyncGenerator<Batch> {
    const decoders = new Map(elements.map((element) => [element, createDecoder(element, exact)]));
    // Without its logical type, the library returns a column's stored values.
    const schema = metadata.schema.map((element) =>
      decoders.get(element) ? { ...element, converted_type: undefined, logical_type: undefined } : element,
    );
    const names = indices.map((index) => header[index]);
    let rowStart = 0;
    for (const rowEnd of listBatchEnds(metadata, isSample)) {
      const stored = await readRowRange(
        { file, metadata: { ...metadata, schema }, rowStart, rowEnd },
        names,
        exact,
      ).catch(throwInputError);
      const columns = stored.map((cells, position) => {
        const decode = decoders.get(elements[indices[position]]);
        return decode
          ? Array.from(cells, (cell) => (cell === null || cell === undefined ? null : decode(cell)))
          : cells;
      });
      yield { rowCount: rowEnd - rowStart, columns, progress: rowEnd / Number(metadata.num_rows) };
      rowStart = rowEnd;
    }
  }

  return {
    header,
    locationUnit: "row",
    hasTypedCells: true,
    readBatches,
    async *rewrite(request) {
      yield* (await import("./rewrite.ts")).rewriteParquet(source, metadata, request);
    },
  };
}

/** The end of each non-empty row group. A sample's first batch is shorter, so that fewer pages are decoded. */
function listBatchEnds({ row_groups: groups }: FileMetaData, isSample?: boolean): number[] {
  const ends: number[] = [];
  for (const { num_rows: rowCount } of groups)
    if (rowCount > 0n) ends.push((ends.at(-1) ?? 0) + Number(rowCount));
  return isSample && ends[0] > SAMPLE_ROWS ? [SAMPLE_ROWS, ...ends] : ends;
}

/** A decoder for the types that the library would round twice, or return as bare numbers. */
function createDecoder(element: SchemaElement, exact: boolean): CellDecoder | undefined {
  const { logical_type: logicalType, converted_type: convertedType } = element;
  if (logicalType?.type === "TIME" && exact)
    return (stored) => formatTimeOfDay(BigInt(stored as number), SUBMILLISECOND_DIGITS[logicalType.unit]);
  const decimal =
    logicalType?.type === "DECIMAL" ? logicalType : convertedType === "DECIMAL" ? element : undefined;
  if (!decimal || (decimal.precision ?? 0) <= MAX_EXACT_DIGITS) return undefined;
  return (stored) =>
    createDecimalCell(
      stored instanceof Uint8Array ? decodeSignedInteger(stored) : BigInt(stored as bigint),
      decimal.scale ?? 0,
    );
}

function decodeSignedInteger(bigEndianBytes: Uint8Array): bigint {
  return BigInt.asIntN(8 * bigEndianBytes.length, BigInt(`0x0${bigEndianBytes.toHex()}`));
}

async function readRowRange(
  range: { file: AsyncBuffer; metadata: FileMetaData; rowStart: number; rowEnd: number },
  names: string[],
  exact: boolean,
): Promise<ArrayLike<Cell>[]> {
  if (names.length === 0) return [];
  const chunks = new Map<string, ColumnData[]>(names.map((name) => [name, []]));
  await parquetRead({
    ...range,
    compressors: DECOMPRESSORS,
    columns: [...chunks.keys()],
    // Bytes that are not marked as text would be corrupted as UTF-8.
    utf8: !exact && !range.metadata.schema.some(({ type, precision }) => type === "BYTE_ARRAY" && precision),
    ...(exact && { parsers: EXACT_PARSERS }),
    onChunk: (chunk) => chunks.get(chunk.columnName)?.push(chunk),
  });
  return names.map((name) => joinChunks(chunks.get(name) ?? [], range.rowStart, range.rowEnd));
}

/** The cells from `rowStart` to `rowEnd`. A single typed array stays one, so that it can be copied in bulk. */
function joinChunks(chunks: ColumnData[], rowStart: number, rowEnd: number): ArrayLike<Cell> {
  if (
    chunks.length === 1 &&
    chunks[0].rowStart === rowStart &&
    chunks[0].columnData.length === rowEnd - rowStart
  )
    return chunks[0].columnData;
  const cells = new Array<Cell>(rowEnd - rowStart);
  for (const { columnData, rowStart: chunkStart } of chunks) {
    const end = Math.min(chunkStart + columnData.length, rowEnd);
    for (let row = Math.max(chunkStart, rowStart); row < end; row++)
      cells[row - rowStart] = columnData[row - chunkStart];
  }
  return cells;
}
