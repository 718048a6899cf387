interface ColumnSource {
  model: { columns?: string[]; vectorLengths?: number[] };
  centers: readonly (number | readonly number[])[];
}

/**
 * A name for each coordinate of a result's centers. A vector column gives "name[0]", "name[1]" and so on; unnamed data
 * gives "value", or "column 1", "column 2" and so on.
 */
export function getColumnNames({
  model: { columns, vectorLengths = [] },
  centers: [center],
}: ColumnSource): string[] {
  if (!columns) return Array.isArray(center) ? center.map((_, index) => `column ${index + 1}`) : ["value"];
  return columns.flatMap((name, column) =>
    vectorLengths[column]
      ? Array.from({ length: vectorLengths[column] }, (_, index) => `${name}[${index}]`)
      : name,
  );
}
