import type { Comparison } from "../../api/compare.ts";
import type { Data } from "../../data/dataset.ts";
import { createInputError, value } from "../../diagnostics/diagnostic.ts";
import { validateOptions } from "../../options/validate.ts";
import { buildComparisonScene } from "../../plot/scene/scene.ts";
import { buildComparisonDocument } from "../comparison.ts";
import {
  type ComparisonReportOptions,
  createCallerDiagnostics,
  REPORT_RULES,
  renderHtmlFile,
} from "./file.ts";

/**
 * A comparison as one self-contained HTML file: the best method, the methods side by side, and their scores.
 *
 * @example
 * writeFileSync("methods.html", comparisonReport(prices, compare(prices, { k: 5 })));
 */
export function comparisonReport(
  data: Data,
  comparison: Comparison,
  options: ComparisonReportOptions = {},
): string {
  validateOptions(REPORT_RULES, options, '{ title: "Prices" }');
  if (!Array.isArray(comparison?.methods))
    throw createInputError(
      "INVALID_ARGUMENT",
    )`comparison must be the result of compare(); received ${value(comparison)}.`;
  const blocks = buildComparisonDocument({
    title: options.title,
    comparison,
    diagnostics: [...createCallerDiagnostics(options.notes), ...comparison.diagnostics],
    scene: buildComparisonScene(data, comparison.methods, options),
  });
  return renderHtmlFile(blocks, { command: options.command });
}
