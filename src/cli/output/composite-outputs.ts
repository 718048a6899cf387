import { buildCompositeDocument, type CompositeReport } from "../../report/composite.ts";
import { formatDiagnostics } from "./json.ts";
import type { JobOutputs } from "./write.ts";

/** The outputs of `--each` and `--by`, and of applying their models. */
export function createCompositeOutputs(report: CompositeReport): JobOutputs {
  const { by, members, diagnostics } = report;
  const listFits = () =>
    members.map(([name, { model, ...fit }]) => [
      name,
      { ...fit, ...(fit.diagnostics && formatDiagnostics(fit.diagnostics)) },
    ]);
  return {
    buildDocument: () => buildCompositeDocument(report),
    buildJson: () => ({ by, fits: Object.fromEntries(listFits()), ...formatDiagnostics(diagnostics) }),
  };
}
