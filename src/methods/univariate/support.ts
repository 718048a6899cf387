import {
  createInputError,
  formatQuantity,
  joinParts,
  type MessagePart,
  option,
} from "../../diagnostics/diagnostic.ts";
import { requestClasses } from "../../passes/class-statistics.ts";
import type { ColumnStatistics, PassGenerator } from "../../passes/request.ts";

/** Rejects a column with a value <= 0, or < 0 if `allowZero`. `subject` is the option that requires it. */
export function* requirePositive(
  column: ColumnStatistics,
  subject: MessagePart,
  allowZero = false,
): PassGenerator<void> {
  const minAllowed = allowZero ? 0 : Number.MIN_VALUE;
  if (column.min >= minAllowed) return;
  const [{ count }] = yield* requestClasses(column, [minAllowed]);
  const alternatives = column.min === 0 ? ["exponential", "headtail", "quantile"] : ["kmeans", "quantile"];
  throw createInputError(
    "OUTSIDE_SUPPORT",
  )`${subject} requires values ${allowZero ? ">=" : ">"} 0; received ${formatQuantity(count, "value")} ${allowZero ? "<" : "<="} 0 (minimum ${column.min}). Exclude those rows, or use ${joinParts(
    alternatives.map((name) => option("method", name)),
    " or ",
  )}.`;
}
