import { describeClusters } from "../../api/describe-clusters.ts";
import { predict } from "../../api/predict.ts";
import type { Data } from "../../data/dataset.ts";
import type { ClusterProfile } from "../../evaluation/profiles.ts";
import { METHODS } from "../../methods/registry.ts";
import { createRule } from "../../options/spec.ts";
import { validateOptions } from "../../options/validate.ts";
import { type Fit, listDateColumns } from "../../plot/scene/data.ts";
import { buildFitFigures } from "../figures.ts";
import { buildFitDocument } from "../fit.ts";
import { hasProfiles } from "../profiles.ts";
import type { Truth } from "../truth.ts";
import {
  type ComparisonReportOptions,
  createCallerDiagnostics,
  REPORT_RULES,
  renderHtmlFile,
} from "./file.ts";

/** The options of `report`. */
export interface ReportOptions extends ComparisonReportOptions {
  /** The agreement of the clusters with known classes. */
  truth?: Truth;
}

const RULES = {
  ...REPORT_RULES,
  truth: createRule(
    "an object with a name and the evaluation that evaluate() returned",
    (value) => typeof Object(value).name === "string" && Array.isArray(Object(value).evaluation?.confusion),
  ),
};

/**
 * A result as one self-contained HTML file: the summary, figures, clusters, evaluation and notes.
 *
 * @example
 * writeFileSync("prices.html", report(prices, fit, { title: "Prices, 2025" }));
 */
export function report(data: Data, fit: Fit, options: ReportOptions = {}): string {
  validateOptions(RULES, options, '{ title: "Prices" }');
  const { title, truth, notes, command } = options;
  const profiles = createProfiles(data, fit, options);
  const figures = buildFitFigures(data, fit, options, profiles);
  const blocks = buildFitDocument({
    title,
    fit,
    truth,
    figures,
    profiles,
    methodDescription: `${fit.method}, ${METHODS[fit.method].description}`,
    dates: listDateColumns(fit, options.dates),
    diagnostics: [...createCallerDiagnostics(notes), ...fit.diagnostics],
  });
  return renderHtmlFile(blocks, { command });
}

function createProfiles(data: Data, fit: Fit, { weights }: ReportOptions): ClusterProfile[] | undefined {
  // `buildFitFigures` rejects an invalid `fit`.
  if (!fit?.model || !hasProfiles(fit)) return undefined;
  const { columns, missingValues } = fit.model;
  const categorical = fit.modes && Object.keys(fit.modes);
  const profiles = describeClusters(data, fit.labels ?? predict(fit.model, data), {
    columns,
    categorical,
    missingValues,
    weights,
  });
  // A sample of the rows may miss a cluster.
  return profiles.length === fit.k ? profiles : undefined;
}
