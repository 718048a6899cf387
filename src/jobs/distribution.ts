import { analyzeDistribution } from "../api/fit-distributions.ts";
import { createInputError, option } from "../diagnostics/diagnostic.ts";
import type { DistributionReport } from "../report/distribution.ts";
import { formatNames } from "../table/index.ts";
import type { JobContext } from "./fit.ts";
import type { ColumnRoles, JobInput } from "./input.ts";
import { runWithFileLocations } from "./locate-errors.ts";

export function validateSingleColumn({ columns }: ColumnRoles): void {
  if (columns.length > 1)
    throw createInputError(
      "TOO_MANY_COLUMNS",
    )`A distribution is fitted to 1 column; received ${formatNames(columns)}. Select one, such as ${option("columns", [columns[0]])}.`;
}

/** Fits and ranks the distribution families on the input's one column. */
export async function runDistributionJob(
  input: JobInput,
  { view }: JobContext = {},
): Promise<DistributionReport> {
  const { title, data, columns, weights, tableData } = input;
  validateSingleColumn(input.roles);
  const analysis = await runWithFileLocations(input, () => analyzeDistribution(data, { columns, weights }));
  return {
    title,
    column: columns[0],
    rowCount: tableData.rowCount - analysis.missing,
    analysis,
    figures:
      view &&
      (await import("../report/figures.ts")).buildDistributionFigures(data, analysis.fits, {
        columns,
        weights,
        scale: view.scale,
      }),
    diagnostics: [...input.diagnostics, ...analysis.diagnostics],
  };
}
