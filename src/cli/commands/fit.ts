import { Command } from "commander";
import { renderMessage } from "../../diagnostics/diagnostic.ts";
import { FLAG_SYNTAX } from "../../jobs/command-line.ts";
import { runDistributionJob, validateSingleColumn } from "../../jobs/distribution.ts";
import { validateJobOptions } from "../../jobs/fit-options.ts";
import type { JobOptions } from "../../jobs/options.ts";
import { buildDistributionDocument, type DistributionReport } from "../../report/distribution.ts";
import type { ReadOptions } from "../../table/index.ts";
import { addFitFlags } from "../flags/fit.ts";
import { addOutputFlags, getView, type OutputFlags } from "../flags/output.ts";
import { addReadFlags } from "../flags/read.ts";
import { formatExamplesHelp } from "../help.ts";
import { getInputPath, openInput, readInput, selectInputColumns } from "../input.ts";
import { checkDestinations } from "../output/destinations.ts";
import { formatDiagnostics } from "../output/json.ts";
import { writeOutputs } from "../output/write.ts";

type Flags = JobOptions & OutputFlags & ReadOptions;

const EXAMPLES: [string, string][] = [
  ["Which distribution do these rates follow?", "distcut fit counties.csv -c rate --report rate.html"],
  ["Cut the best one into five classes", "distcut counties.csv -c rate -k 5 -m distribution"],
];

/** `distcut fit`: ranks the distribution families on one column. */
export function createFitCommand(): Command {
  const command = new Command("fit")
    .description("Fits each distribution family to one column by maximum likelihood, and ranks them by BIC.")
    .argument("<file>", "the table to read; - is stdin");
  addFitFlags(command, (name) => ["columns", "weights", "missingValues"].includes(name));
  addReadFlags(addOutputFlags(command, ["plot", "report", "json"]));
  return command.addHelpText("after", formatExamplesHelp(EXAMPLES)).action(fitFile);
}

async function fitFile(file: string, flags: Flags): Promise<void> {
  validateJobOptions(flags);
  checkDestinations(flags, [getInputPath(file)]);
  const table = await openInput(file, flags);
  // Reading a text column as numbers reports its first cell.
  const roles = { ...(await selectInputColumns(table, flags)), categorical: [] };
  validateSingleColumn(roles);
  const report = await runDistributionJob(await readInput(table, roles), { view: getView(flags) });
  await writeOutputs(
    {
      buildDocument: () => buildDistributionDocument(report),
      buildJson: () => buildJson(report),
      scene: report.figures?.densities,
    },
    flags,
  );
}

function buildJson({ column, analysis, diagnostics }: DistributionReport): object {
  return {
    column,
    ...analysis,
    inapplicable: analysis.inapplicable.map(({ family, reason }) => ({
      family,
      code: reason.code,
      reason: renderMessage(reason, FLAG_SYNTAX),
    })),
    ...formatDiagnostics(diagnostics),
  };
}
