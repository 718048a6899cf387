import { Table as ArrowTable, tableFromIPC, tableToIPC } from "@uwdata/flechette";
import type { FileMetaData } from "hyparquet";
import { deserializeTCompactProtocol } from "hyparquet/src/thrift.js";
import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { serializeTCompactProtocol } from "hyparquet-writer/src/thrift.js";
import { extendArrowSchema, updateMetadataValue } from "../arrow/schema.ts";
import { getAddedCell } from "../cells/cell.ts";
import { readRawChunks } from "../io/source.ts";
import type { AddedColumn, RewriteRequest, Source } from "../types.ts";
import { createFlatSchema, drainWriter } from "./create.ts";
import { createCursor, getListElements, replaceListElements } from "./footer.ts";

/** Thrift field ids in a footer, and in a row group. */
const [SCHEMA, ROW_GROUPS, KEY_VALUES, COLUMN_ORDERS] = [2, 4, 5, 7];
const COLUMNS = 1;
/** A file ends with its footer's length and "PAR1". */
const TRAILER_BYTES = 8;
const COPY_CHUNK_BYTES = 2 ** 20;

type ThriftFields = Record<`field_${number}`, unknown>;

/** The file's own bytes, then the added columns, then a footer that lists both. No existing value is decoded. */
export async function* rewriteParquet(
  source: Source,
  metadata: FileMetaData,
  { columns, onProgress }: RewriteRequest,
): AsyncGenerator<Uint8Array> {
  const footerStart = source.size - TRAILER_BYTES - metadata.metadata_length;
  for await (const { bytes, progress } of readRawChunks(source, footerStart, COPY_CHUNK_BYTES)) {
    yield bytes;
    onProgress(progress);
  }

  // The added columns are written as a separate file that starts where the existing data ends.
  const writer = new ByteWriter();
  const parquet = new ParquetWriter({ writer, schema: createFlatSchema(columns) });
  drainWriter(writer);
  writer.offset = footerStart;
  let firstRow = 0;
  for (const group of metadata.row_groups) {
    const rowCount = Number(group.num_rows);
    const columnData = columns.map((column) => {
      const data = new Array(rowCount);
      for (let row = 0; row < rowCount; row++) data[row] = getAddedCell(column, firstRow + row);
      return { name: column.name, data, offsetIndex: false, statistics: false };
    });
    // One page for each row group, and no statistics: no reader can skip a group by its labels.
    if (rowCount > 0) await parquet.write({ columnData, rowGroupSize: rowCount, pageSize: 0 });
    firstRow += rowCount;
    yield drainWriter(writer);
  }
  await parquet.finish();
  const ending = drainWriter(writer);

  const originalFooter = await source.slice(footerStart, source.size - TRAILER_BYTES);
  const footer = mergeFooters(originalFooter, ending.subarray(0, -TRAILER_BYTES), metadata, columns);
  writer.appendBytes(footer);
  writer.appendUint32(footer.length);
  writer.appendBytes(ending.subarray(-4));
  yield drainWriter(writer);
}

function mergeFooters(
  original: Uint8Array,
  added: Uint8Array,
  metadata: FileMetaData,
  columns: AddedColumn[],
): Uint8Array {
  const addedGroups = getListElements(added, ROW_GROUPS);
  let footer = replaceListElements(original, SCHEMA, ([root, ...elements]) => [
    updateStruct(root, ({ field_5: childCount }) => ({ field_5: Number(childCount) + columns.length })),
    ...elements,
    ...getListElements(added, SCHEMA).slice(1),
  ]);
  footer = replaceListElements(footer, ROW_GROUPS, (groups) =>
    groups
      .filter((_, index) => metadata.row_groups[index].num_rows > 0n)
      .map((group, index) =>
        replaceListElements(group, COLUMNS, (chunks) => [
          ...chunks,
          ...getListElements(addedGroups[index], COLUMNS),
        ]),
      ),
  );
  footer = replaceListElements(footer, KEY_VALUES, (entries) =>
    entries.flatMap((entry, index) => {
      const { key = "", value } = metadata.key_value_metadata?.[index] ?? {};
      if (!value) return [entry];
      const updated =
        key === "ARROW:schema"
          ? extendEncodedSchema(value, columns)
          : updateMetadataValue(key, value, columns);
      if (updated === undefined) return [];
      return [updated === value ? entry : updateStruct(entry, () => ({ field_2: updated }))];
    }),
  );
  return replaceListElements(footer, COLUMN_ORDERS, (orders) => [
    ...orders,
    ...getListElements(added, COLUMN_ORDERS),
  ]);
}

/** pandas and Polars store an Arrow schema for the types that Parquet lacks. It must list every column. */
function extendEncodedSchema(base64: string, columns: AddedColumn[]): string {
  const schema = extendArrowSchema(tableFromIPC(Uint8Array.fromBase64(base64)).schema, columns);
  return (tableToIPC(new ArrowTable(schema, []), { format: "stream" }) as Uint8Array).toBase64();
}

function updateStruct(struct: Uint8Array, getChanges: (fields: ThriftFields) => ThriftFields): Uint8Array {
  const fields = deserializeTCompactProtocol(createCursor(struct));
  const writer = new ByteWriter();
  serializeTCompactProtocol(writer, { ...fields, ...getChanges(fields) });
  return writer.getBytes();
}
