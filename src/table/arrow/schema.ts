import { type DataType, field, float64, int32, type Schema, utf8 } from "@uwdata/flechette";
import type { AddedColumn } from "../types.ts";

export const ADDED_COLUMN_TYPES: Record<AddedColumn["type"], () => DataType> = {
  integer: int32,
  number: float64,
  text: utf8,
};

/** Schemas that would hide the added columns. Their readers fall back on the file's own schema. */
const STALE_SCHEMA_KEYS = [
  "org.apache.spark.sql.parquet.row.metadata",
  "parquet.avro.schema",
  "avro.schema",
  "iceberg.schema",
];
const PANDAS_TYPES = {
  integer: { pandas_type: "int32", numpy_type: "Int32" },
  number: { pandas_type: "float64", numpy_type: "float64" },
  text: { pandas_type: "unicode", numpy_type: "object" },
};

/** An Arrow schema with more fields, and with its metadata updated to match. */
export function extendArrowSchema(schema: Schema, columns: AddedColumn[]): Schema {
  const entries = [...(schema.metadata ?? [])].flatMap(([key, value]): [string, string][] => {
    const updated = updateMetadataValue(key, value, columns);
    return updated === undefined ? [] : [[key, updated]];
  });
  const fields = columns.map(({ name, type }) => field(name, ADDED_COLUMN_TYPES[type]()));
  return { ...schema, fields: [...schema.fields, ...fields], metadata: new Map(entries) };
}

/** The value of a metadata entry once `columns` are added; undefined if the entry must be removed. */
export function updateMetadataValue(key: string, value: string, columns: AddedColumn[]): string | undefined {
  if (STALE_SCHEMA_KEYS.includes(key)) return undefined;
  if (key !== "pandas") return value;
  try {
    return extendPandasMetadata(value, columns);
  } catch {
    // pandas reads a file without this entry, but not one with a malformed entry.
    return undefined;
  }
}

/** pandas casts every column name to the type of each level of `column_indexes`, and parses it as a tuple if there are several. */
function extendPandasMetadata(json: string, columns: AddedColumn[]): string {
  const metadata = JSON.parse(json);
  const levels: { pandas_type: string }[] = metadata.column_indexes ?? [];
  metadata.column_indexes = levels.map((level) =>
    level.pandas_type === "unicode"
      ? level
      : { ...level, ...PANDAS_TYPES.text, metadata: { encoding: "UTF-8" } },
  );
  for (const { name, type } of columns) {
    const label = levels.length > 1 ? `(${JSON.stringify(name)}${', ""'.repeat(levels.length - 1)})` : name;
    metadata.columns.push({ name: label, field_name: name, ...PANDAS_TYPES[type], metadata: null });
  }
  return JSON.stringify(metadata);
}
