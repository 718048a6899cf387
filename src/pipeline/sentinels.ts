import type { Dataset } from "../data/dataset.ts";
import { createDiagnostic, type Diagnostic, option } from "../diagnostics/diagnostic.ts";
import { findIndices } from "../math/arrays.ts";
import { listColumns } from "../preprocessing/feature-scaling.ts";
import { findSentinels } from "../statistics/sentinels.ts";

/** A note on values that probably mark missing data, unless the caller has set `missingValues`. */
export function diagnoseSentinels(data: Dataset, ranges?: { min: number; max: number }[]): Diagnostic[] {
  if (data.schema?.missingValues) return [];
  const sentinels = data.columns.map((column, index) =>
    data.categories?.[index] ? [] : findSentinels(column, ranges?.[index]),
  );
  const affected = findIndices(sentinels, ({ length }) => length > 0);
  if (affected.length === 0) return [];
  const values = [...new Set(sentinels.flat())];
  const subject = data.columns.length === 1 && !data.names ? "The data" : listColumns(affected, data.names);
  return [
    createDiagnostic(
      "LIKELY_SENTINEL",
    )`${subject} ${affected.length === 1 ? "contains" : "contain"} ${values.join(", ")}, far from the other values. If that marks missing data, set ${option("missingValues", values)}.`,
  ];
}
