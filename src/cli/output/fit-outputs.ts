import { buildFitDocument, type FitReport, type FitRows } from "../../report/fit.ts";
import { formatDiagnostics, formatJson } from "./json.ts";
import type { JobOutputs } from "./write.ts";

/** The outputs of a fit, whether it ran on a file or in a database. `rows` may be a sample. */
export function createReportOutputs(report: FitReport, rows?: FitRows): JobOutputs {
  const { fit, legend, profiles, truth, diagnostics, figures } = report;
  return {
    buildDocument: () => buildFitDocument(report, rows),
    buildJson: () => ({
      ...fit,
      ...formatDiagnostics(diagnostics),
      legend,
      profiles,
      stability: report.stability,
      evaluation: truth?.evaluation,
      separability: truth?.separability,
    }),
    formatModel: () => formatJson(fit.model),
    scene: figures?.scene,
    map: figures?.map,
  };
}
