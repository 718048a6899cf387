import * as v from "valibot";
import type { Dataset } from "../data/dataset.ts";
import { createNoValidRowsError } from "../data/read-column.ts";
import { createInputError, formatQuantity, option } from "../diagnostics/diagnostic.ts";
import { createIndexSchema, createPositiveSchema } from "./schemas.ts";
import type { OneHotStep, StepKind } from "./step.ts";

/** Each category adds a column, so only the most frequent ones get their own. */
const MAX_CATEGORIES = 30;
/** A category with a smaller fraction of the rows, or with fewer rows, is rare. */
const MIN_CATEGORY_FRACTION = 0.002;
const MIN_CATEGORY_ROWS = 2;

export const oneHotKind: StepKind<OneHotStep> = {
  createSchema: () => ({
    column: createIndexSchema(),
    categories: v.array(v.string()),
    scale: createPositiveSchema(),
  }),
  getOutputCount: ({ column, categories }, inputCount) =>
    column < inputCount && categories.length > 0 ? inputCount + categories.length - 1 : undefined,
  apply({ column, categories, scale }, data) {
    const { columns, names, rowCount } = data;
    const codes = columns[column];
    const indicators = categories.map(() => new Float64Array(rowCount));
    const indicatorByCategory = new Map(categories.map((category, index) => [category, indicators[index]]));
    const indicatorByCode = (data.categories?.[column] ?? []).map((category) =>
      indicatorByCategory.get(category),
    );
    for (let row = 0; row < rowCount; row++) {
      if (Number.isNaN(codes[row])) for (const indicator of indicators) indicator[row] = Number.NaN;
      else {
        const indicator = indicatorByCode[codes[row]];
        if (indicator) indicator[row] = scale;
      }
    }
    const isIndicator = data.isIndicator ?? columns.map(() => false);
    return {
      ...data,
      columns: columns.toSpliced(column, 1, ...indicators),
      names: names?.toSpliced(column, 1, ...categories.map((category) => `${names[column]} = ${category}`)),
      categories: data.categories?.toSpliced(column, 1, ...categories.map(() => undefined)),
      isIndicator: isIndicator.toSpliced(column, 1, ...categories.map(() => true)),
    };
  },
};

/**
 * The step for a column of categories. `scale` is one sd of a numeric column. Two rows in different categories are then
 * 2 * scale² apart in squared distance, as two rows of a numeric column are on average. A split along two equally
 * frequent categories gains 0.5 of that variance, which is less than the 0.64 of halving a normal column.
 */
export function fitOneHotStep(data: Dataset, column: number, scale: number): OneHotStep {
  const all = data.categories?.[column] ?? [];
  const { fractions, count } = computeCategoryFractions(data, column, all, data.weights);
  const minFraction = Math.max(MIN_CATEGORY_FRACTION, (MIN_CATEGORY_ROWS - 0.5) / count);
  const categories = all
    .map((category, code) => ({ category, fraction: fractions[code] }))
    .filter(({ fraction }) => fraction >= minFraction || (fraction > 0 && count <= MAX_CATEGORIES))
    .sort((a, b) => b.fraction - a.fraction || (a.category < b.category ? -1 : 1))
    .slice(0, MAX_CATEGORIES)
    .map(({ category }) => category)
    .sort();
  if (categories.length > 0) return { type: "oneHot", column, categories, scale };
  if (!fractions.some(Boolean)) throw createNoValidRowsError(data.rowCount);
  throw createInputError(
    "TOO_MANY_CATEGORIES",
  )`Column ${{ column: data.names?.[column] ?? "" }} has ${formatQuantity(all.length, "distinct value")} in ${formatQuantity(count, "row")}, and none is frequent, as in an identifier. Remove it from ${option("columns")} and ${option("categorical")}.`;
}

/** The fraction of a column's present cells in each of `categories`, and the number of those cells. */
export function computeCategoryFractions(
  data: Dataset,
  column: number,
  categories: string[],
  weights?: Float64Array,
): { fractions: number[]; count: number } {
  const codes = data.columns[column];
  const dictionary = data.categories?.[column] ?? [];
  const totals = new Float64Array(dictionary.length);
  let count = 0;
  for (let row = 0; row < data.rowCount; row++) {
    if (Number.isNaN(codes[row])) continue;
    totals[codes[row]] += weights ? weights[row] : 1;
    count++;
  }
  const total = totals.reduce((sum, weight) => sum + weight, 0);
  const totalByCategory = new Map(dictionary.map((category, code) => [category, totals[code]]));
  return {
    fractions: categories.map((category) => (totalByCategory.get(category) ?? 0) / total || 0),
    count,
  };
}
