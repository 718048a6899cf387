import { ByteWriter, ParquetWriter } from "hyparquet-writer";
import { toStoredValue } from "../cells/cell.ts";
import type { Cell, ColumnType, ConvertedTable } from "../types.ts";

type SchemaElement = ParquetWriter["schema"][number];

const ROWS_PER_GROUP = 100_000;
const STRING_TYPE = { type: "BYTE_ARRAY", converted_type: "UTF8" } as const;
const PARQUET_TYPES: Record<ColumnType, Partial<SchemaElement>> = {
  integer: { type: "INT32" },
  number: { type: "DOUBLE" },
  bigint: { type: "INT64" },
  boolean: { type: "BOOLEAN" },
  date: { type: "INT64", converted_type: "TIMESTAMP_MILLIS" },
  text: STRING_TYPE,
  mixed: STRING_TYPE,
};

/** The schema of a flat table of nullable columns. */
export function createFlatSchema(columns: { name: string; type: ColumnType }[]): SchemaElement[] {
  const elements = columns.map(
    ({ name, type }): SchemaElement => ({ name, repetition_type: "OPTIONAL", ...PARQUET_TYPES[type] }),
  );
  return [{ name: "root", num_children: columns.length }, ...elements];
}

/** Returns and discards the bytes written so far. The writer's file offset is unchanged. */
export function drainWriter(writer: ByteWriter): Uint8Array {
  const bytes = writer.getBytes().slice();
  writer.index = 0;
  return bytes;
}

/** A new Parquet file, one row group at a time. */
export async function* createParquet({ names, types, batches }: ConvertedTable): AsyncGenerator<Uint8Array> {
  const writer = new ByteWriter();
  const schema = createFlatSchema(names.map((name, column) => ({ name, type: types[column] })));
  const parquet = new ParquetWriter({ writer, schema });
  let group: Cell[][] = [];
  const writeGroup = async (): Promise<void> => {
    const columnData = names.map((name, column) => ({
      name,
      data: group.map((cells) => toStoredValue(cells[column], types[column])),
    }));
    await parquet.write({ columnData, rowGroupSize: group.length });
    group = [];
  };
  for await (const rows of batches) {
    if (group.push(...rows) < ROWS_PER_GROUP) continue;
    await writeGroup();
    yield drainWriter(writer);
  }
  if (group.length > 0) await writeGroup();
  await parquet.finish();
  yield drainWriter(writer);
}
