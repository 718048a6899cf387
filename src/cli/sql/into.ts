import { formatTableReference } from "../../backends/sql/source.ts";
import { createInputError, option, value } from "../../diagnostics/diagnostic.ts";
import type { RowSelection } from "./context.ts";
import type { Database } from "./database.ts";

/** Validates `--into` before the fit. Returns a builder of the statement, which takes an expression for each of `labelNames`. */
export async function planLabeledTable(
  { engine }: Database,
  { builder, from, condition, columnTypes }: RowSelection,
  into: string,
  labelNames: string[],
): Promise<(expressions: string[]) => string> {
  const duplicate = labelNames.find((name) =>
    Object.keys(columnTypes).some((other) => other.toLowerCase() === name.toLowerCase()),
  );
  if (duplicate !== undefined)
    throw createInputError(
      "COLUMN_EXISTS",
    )`The table already has a column ${{ column: duplicate }}. Name the label column with ${option("name")}.`;
  const table = formatTableReference(builder, into);
  const exists = await engine.describe(`SELECT * FROM ${table}`).then(
    () => true,
    () => false,
  );
  if (exists)
    throw createInputError(
      "TABLE_EXISTS",
    )`${option("into")} must name a new table; ${value(into)} exists, and is never replaced.`;
  // If the table is created in the meantime, the engine rejects this statement.
  return (expressions) => {
    const columns = expressions.map(
      (expression, index) =>
        `${condition ? `CASE WHEN ${condition} THEN ${expression} END` : expression} AS ${builder.quoteName(labelNames[index])}`,
    );
    return `CREATE TABLE ${table} AS SELECT source.*, ${columns.join(", ")} FROM ${formatTableReference(builder, from)} AS source`;
  };
}
