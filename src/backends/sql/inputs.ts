// The table's columns as a model reads them.
import { getCategoricalColumns } from "../../preprocessing/registry.ts";
import type { PreprocessingStep } from "../../preprocessing/step.ts";
import type { ColumnType } from "./dialect.ts";
import type { SqlBuilder } from "./sql-builder.ts";

/** A column of a table or subquery. Without `type`, it is cast directly. */
export interface InputColumn {
  expression: string;
  type?: ColumnType;
  /** The values that count as NULL. */
  missingValues?: readonly number[];
}

export function isNumericType(type: ColumnType | undefined): boolean {
  return type === "number" || type === "decimal" || type === "money";
}

export function isDateType(type: ColumnType | undefined): boolean {
  return type === "date" || type === "timestamptz";
}

export function buildDouble(
  builder: SqlBuilder,
  { expression, type, missingValues = [] }: InputColumn,
): string {
  const double = builder.toDouble(expression, type);
  if (missingValues.length === 0) return double;
  // A REAL column holds the nearest float32 of a sentinel such as -999.9.
  const rounded = missingValues.map(Math.fround).filter((value) => value !== 0 && Number.isFinite(value));
  const sentinels = Array.from(new Set([...missingValues, ...rounded]), (value) =>
    builder.formatNumber(value),
  );
  return `(CASE WHEN ${double} NOT IN (${sentinels.join(", ")}) THEN ${double} END)`;
}

/** `double`, or NULL if it is not finite. */
export function maskNonFinite(builder: SqlBuilder, double: string): string {
  return `(CASE WHEN ${builder.isFinite(double)} THEN ${double} END)`;
}

/** A cell's category, or NULL if it is missing. Numbers stay doubles, since engines format them differently. */
export function buildCategory(builder: SqlBuilder, column: InputColumn): string {
  if (isNumericType(column.type)) return maskNonFinite(builder, buildDouble(builder, column));
  return ["", ...(column.missingValues ?? [])].reduce<string>(
    (text, missing) => `nullif(${text}, ${builder.formatString(String(missing))})`,
    builder.toText(column.expression),
  );
}

/** `results[i]` if the cell is `categories[i]`, `otherResult` for any other category, and NULL if it is missing. */
export function buildCategorySwitch(
  builder: SqlBuilder,
  column: InputColumn,
  categories: readonly string[],
  results: readonly string[],
  otherResult?: string,
): string {
  const category = buildCategory(builder, column);
  const isNumeric = isNumericType(column.type);
  const listNumberBranches = (double: string): string[] =>
    categories.flatMap((text, index) =>
      Number.isFinite(Number(text)) && String(Number(text)) === text
        ? `WHEN ${double} = ${builder.formatNumber(Number(text))} THEN ${results[index]}`
        : [],
    );
  const branches = isNumeric
    ? listNumberBranches(category)
    : categories.map(
        (text, index) => `WHEN ${category} = ${builder.formatString(text)} THEN ${results[index]}`,
      );
  // A column of unknown type may hold doubles, and the engine may format 7 as "7.0" or "7.0E0".
  if (!column.type && builder.dialect.hasTryCast) {
    const isFloatText = `${category} LIKE '%.%' OR ${category} LIKE '%E%'`;
    branches.push(
      ...listNumberBranches(
        `TRY_CAST(CASE WHEN ${isFloatText} THEN ${category} END AS ${builder.dialect.double})`,
      ),
    );
  }
  if (otherResult !== undefined) branches.push(`WHEN ${category} IS NOT NULL THEN ${otherResult}`);
  return branches.length > 0 ? `(CASE ${branches.join(" ")} END)` : "CAST(NULL AS INTEGER)";
}

/** The index of the cell's category as a double, which is `categories.length` for any other. */
export function buildCategoryIndex(
  builder: SqlBuilder,
  column: InputColumn,
  categories: readonly string[],
): string {
  const indices = categories.map((_, index) => String(index));
  return builder.toDouble(
    buildCategorySwitch(builder, column, categories, indices, String(categories.length)),
  );
}

/** The categories that `steps` encode, by the index of the raw column. */
export function getStepCategories(steps: readonly PreprocessingStep[] = []): Map<number, string[]> {
  const categoryLists = steps.flatMap((step) => (step.type === "oneHot" ? [step.categories] : [])).reverse();
  return new Map(getCategoricalColumns(steps).map((column, index) => [column, categoryLists[index]]));
}

/** The conditions that a row with finite cells must also meet, or else `steps` make it missing. */
export function listDomainConditions(
  builder: SqlBuilder,
  steps: readonly PreprocessingStep[] = [],
  doubles: string[],
): string[] {
  return steps.flatMap((step) => {
    if (step.type === "spherical")
      return builder.isBetween(`coalesce(${doubles[step.latitudeColumn]}, 0)`, -90, 90);
    // A preceding step other than these leaves no row of zeros.
    const keepsZeros = steps.every(({ type }) => type === "log" || type === "normalize");
    return step.type === "normalize" && keepsZeros
      ? `(${doubles.map((double) => `${double} <> 0`).join(" OR ")})`
      : [];
  });
}
