import {
  Table as ArrowTable,
  bool,
  Column,
  columnFromArray,
  type DataType,
  int64,
  TimeUnit,
  tableFromColumns,
  tableToIPC,
  timestamp,
  utf8,
} from "@uwdata/flechette";
import { getAddedCell, toStoredValue } from "../cells/cell.ts";
import type { AddedColumn, Cell, ColumnType, ConvertedTable } from "../types.ts";
import { ADDED_COLUMN_TYPES, extendArrowSchema } from "./schema.ts";

type ArrowBatches = Column<Cell>["data"][number][];

const ARROW_TYPES: Record<ColumnType, () => DataType> = {
  ...ADDED_COLUMN_TYPES,
  bigint: int64,
  boolean: bool,
  date: () => timestamp(TimeUnit.MILLISECOND, "UTC"),
  mixed: utf8,
};

/** A new, uncompressed Arrow IPC file. */
export async function* createArrow({ names, types, batches }: ConvertedTable): AsyncGenerator<Uint8Array> {
  const columnBatches: ArrowBatches[] = names.map(() => []);
  for await (const rows of batches) {
    types.forEach((type, column) => {
      const cells = rows.map((row) => toStoredValue(row[column], type));
      columnBatches[column].push(...columnFromArray(cells, ARROW_TYPES[type]()).data);
    });
  }
  const table = tableFromColumns(
    names.map((name, column): [string, Column<Cell>] => [name, new Column(columnBatches[column])]),
  );
  yield tableToIPC(table, { format: "file" }) as Uint8Array;
}

/** The table's own buffers with the added columns, in the same record batches. */
export async function* rewriteArrow(
  table: ArrowTable,
  columns: AddedColumn[],
  format: "file" | "stream",
): AsyncGenerator<Uint8Array> {
  const { data, offsets } = table.children[0];
  const added = columns.map((column) => {
    const type = ADDED_COLUMN_TYPES[column.type]();
    const batches = data.flatMap(({ length }, index) => {
      const cells = Array.from({ length }, (_, row) => getAddedCell(column, offsets[index] + row));
      return length > 0 ? columnFromArray(cells, type).data : [];
    });
    return new Column(batches, type);
  });
  const existing = table.children.map(
    (child) =>
      new Column(
        child.data.filter(({ length }) => length > 0),
        child.type,
      ),
  );
  yield tableToIPC(new ArrowTable(extendArrowSchema(table.schema, columns), [...existing, ...added]), {
    format,
  }) as Uint8Array;
}
