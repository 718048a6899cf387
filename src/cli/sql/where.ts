import type { Field } from "../../backends/sql/index.ts";
import { buildDouble, isDateType, isNumericType, maskNonFinite } from "../../backends/sql/inputs.ts";
import type { SqlBuilder } from "../../backends/sql/sql-builder.ts";
import { createInputError, option, value } from "../../diagnostics/diagnostic.ts";
import { parseNumber } from "../../jobs/option-text.ts";
import type { Filter } from "../../table/index.ts";
import { parseIsoDate } from "../../table/index.ts";

/** `--where` as a SQL condition on the table `source`. As in a file, an empty cell passes only != and = "". */
export function buildCondition(
  builder: SqlBuilder,
  filter: Filter,
  findField: (name: string) => Field,
): string {
  if ("operands" in filter) {
    const operands = filter.operands.map((operand) => buildCondition(builder, operand, findField));
    return `(${operands.join(` ${filter.operator.toUpperCase()} `)})`;
  }
  const { operator, value: text } = filter;
  const { name, type } = findField(filter.column);
  const expression = `source.${builder.quoteName(name)}`;
  const isDate = isDateType(type);
  const isDouble = isDate || isNumericType(type);
  const cell = isDouble
    ? maskNonFinite(builder, buildDouble(builder, { expression, type }))
    : `nullif(trim(${builder.toText(expression)}), '')`;
  if (text === "") return `${cell} IS ${operator === "=" ? "" : "NOT "}NULL`;
  const number = Number(isDate ? parseIsoDate(text) : parseNumber(text));
  if (isDouble && Number.isNaN(number))
    throw createInputError(
      "INVALID_FILTER",
    )`${option("where")} must compare ${{ column: name }} with ${isDate ? "a date such as 2024-03-31" : "a number"}; received ${value(text)}.`;
  const isOrdering = operator !== "=" && operator !== "!=";
  const [left, right] =
    isDouble || (isOrdering && !Number.isNaN(number))
      ? [isDouble ? cell : builder.toDouble(cell), builder.formatNumber(number)]
      : [cell, builder.formatString(type === "boolean" ? text.toLowerCase() : text)];
  return operator === "!=" ? `${left} IS DISTINCT FROM ${right}` : `${left} ${operator} ${right}`;
}
