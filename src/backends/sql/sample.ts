import type { Dataset } from "../../data/dataset.ts";
import { HASH_MODULUS } from "./dialect.ts";
import { buildCategory, isNumericType } from "./inputs.ts";
import { parseDouble, type Source } from "./source.ts";
import { buildSelect } from "./sql-builder.ts";

/** Rows in memory, as columns. */
export type Sample = Dataset & { columns: Float64Array[] };

/** Every usable row with positive weight. */
export async function fetchAllRows(source: Source): Promise<Sample> {
  const { builder, isWeighted } = source;
  const cells = [...listCells(source), ...(isWeighted ? ["w"] : [])];
  const order = builder.dialect.random ? ` ORDER BY ${cells.map((_, index) => index + 1).join(", ")}` : "";
  const sql = buildSelect(cells, source.usableRows, source.positiveWeightConditions) + order;
  return toSample(source, await source.queryCells(sql), isWeighted);
}

/**
 * Draws each usable row independently with `probability`, capped at 1. A row's sample weight is its own times
 * `weightScale` over that probability (Horvitz-Thompson), so the weights sum to about `weightScale` times the table's.
 */
export async function drawSample(
  source: Source,
  probability: string,
  weightScale: number,
  seed: number,
): Promise<Sample> {
  const { builder, isWeighted } = source;
  const candidates = builder.buildFencedSubquery(
    ["*", `${probability} AS probability`, `${buildUniformVariate(source, seed)} AS variate`],
    source.usableRows,
    source.positiveWeightConditions,
  );
  const weight = `${isWeighted ? "w * " : ""}${builder.formatNumber(weightScale)} / least(probability, 1)`;
  const sql = buildSelect([...listCells(source), weight], candidates, ["variate < probability"]);
  return toSample(source, await source.queryCells(sql), true);
}

/** The `probability` that draws about `rowCount` rows in proportion to their weights. */
export function buildWeightedProbability(
  { builder, isWeighted }: Source,
  rowCount: number,
  totalWeight: number,
): string {
  return `${isWeighted ? "w * " : ""}${builder.formatNumber(rowCount / totalWeight)}`;
}

/** A double in [0, 1) for each row. It hashes the row number, since duplicate rows must be drawn independently. */
function buildUniformVariate({ builder }: Source, seed: number): string {
  const { hash, random } = builder.dialect;
  if (random || !hash) return random ?? "random()";
  const position = `(${builder.toDouble("row_number() OVER ()")} + ${builder.formatNumber(seed * 2 ** 20)})`;
  return `${builder.toDouble(`${hash(position)} % ${HASH_MODULUS}`)} / ${builder.formatNumber(HASH_MODULUS)}`;
}

function listCells({ builder, columns, categoryColumns }: Source): string[] {
  return categoryColumns.map((column, index) => (column ? buildCategory(builder, column) : columns[index]));
}

function toSample(
  { options, categoryColumns }: Source,
  rows: readonly (readonly unknown[])[],
  hasWeights: boolean,
): Sample {
  const extractNumbers = (index: number): Float64Array =>
    Float64Array.from(rows, (row) => parseDouble(row[index]));
  const categories: Dataset["categories"] = [];
  const columns = categoryColumns.map((column, index) => {
    if (!column) return extractNumbers(index);
    const codes = new Map<string, number>();
    const values = Float64Array.from(rows, ({ [index]: cell }) => {
      if (cell === null) return Number.NaN;
      const text = String(isNumericType(column.type) ? Number(cell) : cell);
      if (!codes.has(text)) codes.set(text, codes.size);
      return codes.get(text) as number;
    });
    categories[index] = [...codes.keys()];
    return values;
  });
  return {
    names: [...options.columns],
    columns,
    rowCount: rows.length,
    weights: hasWeights ? extractNumbers(columns.length) : undefined,
    ...(categories.length > 0 && { categories: columns.map((_, index) => categories[index]) }),
  };
}
