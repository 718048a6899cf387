import type { Engine, Field } from "../../backends/sql/index.ts";
import { buildDouble } from "../../backends/sql/inputs.ts";
import { parseDouble } from "../../backends/sql/source.ts";
import { buildSelect, type SqlBuilder } from "../../backends/sql/sql-builder.ts";
import { isConventionalSentinel, isSentinel } from "../../statistics/sentinels.ts";

interface ColumnSentinels {
  sentinels: number[];
  /** The range of the other values. */
  min: number;
  max: number;
}

/**
 * The sentinels of each numeric field of `table`, by the file reader's rule. It takes one scan, and one more for each
 * conventional value that it removes from the end of a column's range.
 */
export async function querySentinels(
  query: Engine["query"],
  builder: SqlBuilder,
  table: string,
  fields: Field[],
): Promise<ColumnSentinels[]> {
  const candidates = fields.map((): number[] => []);
  while (fields.length > 0) {
    const aggregates = fields.flatMap(({ name, type }, index) => {
      const double = buildDouble(builder, {
        expression: builder.quoteName(name),
        type,
        missingValues: candidates[index],
      });
      return ["min", "max"].map((aggregate) => `${aggregate}(${double}) FILTER (WHERE isfinite(${double}))`);
    });
    const [row] = await query(buildSelect(aggregates, table));
    const ranges = fields.map((_, index) => [parseDouble(row[2 * index]), parseDouble(row[2 * index + 1])]);
    if (!ranges.flat().some(isConventionalSentinel))
      return ranges.map(([min, max], index) => {
        const sentinels = candidates[index].filter((value) => isSentinel(value, min, max));
        const others = candidates[index].filter((value) => !sentinels.includes(value));
        return { sentinels, min: Math.min(min, ...others), max: Math.max(max, ...others) };
      });
    for (const [index, range] of ranges.entries())
      candidates[index].push(...new Set(range.filter(isConventionalSentinel)));
  }
  return [];
}
