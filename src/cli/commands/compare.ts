import { Command } from "commander";
import { renderMessage } from "../../diagnostics/diagnostic.ts";
import { FLAG_SYNTAX } from "../../jobs/command-line.ts";
import { runCompareJob } from "../../jobs/compare.ts";
import { validateJobOptions } from "../../jobs/fit-options.ts";
import type { JobOptions } from "../../jobs/options.ts";
import { CLUSTER_METHODS } from "../../methods/registry.ts";
import { buildComparisonDocument, type ComparisonReport } from "../../report/comparison.ts";
import type { ReadOptions } from "../../table/index.ts";
import { addFitFlags } from "../flags/fit.ts";
import { addOutputFlags, getView, type OutputFlags } from "../flags/output.ts";
import { addReadFlags } from "../flags/read.ts";
import { addJobFlags } from "../flags/specs.ts";
import { formatExamplesHelp } from "../help.ts";
import { getInputPath, openInput, readInput, selectInputColumns } from "../input.ts";
import { checkDestinations } from "../output/destinations.ts";
import { formatDiagnostics } from "../output/json.ts";
import { writeOutputs } from "../output/write.ts";
import { showProgress } from "../progress.ts";

type Flags = JobOptions & OutputFlags & ReadOptions;

const EXAMPLES: [string, string][] = [
  ["Which classes suit this column?", "distcut compare counties.csv -c rate -k 5 --plot methods.svg"],
  ["Which method recovers the species?", "distcut compare penguins.csv --truth species"],
];

/** `distcut compare`: every method that applies, side by side. */
export function createCompareCommand(): Command {
  const command = new Command("compare")
    .description(
      "Runs every method that applies, with one k: by default the number of true classes, or else what auto finds.",
    )
    .argument("<file>", "the table to read; - is stdin");
  addFitFlags(command, (name) => name in CLUSTER_METHODS.commonOptions);
  addJobFlags(command, "Fit:", ["methods", "truth"]);
  addReadFlags(addOutputFlags(command, ["plot", "report", "json"]));
  return command.addHelpText("after", formatExamplesHelp(EXAMPLES)).action(compareOnFile);
}

async function compareOnFile(file: string, flags: Flags): Promise<void> {
  validateJobOptions(flags);
  checkDestinations(flags, [getInputPath(file)]);
  const table = await openInput(file, flags);
  const input = await readInput(table, await selectInputColumns(table, flags));
  const report = await runCompareJob(input, flags, { view: getView(flags), onProgress: showProgress });
  await writeOutputs(
    {
      buildDocument: () => buildComparisonDocument(report),
      buildJson: () => buildJson(report),
      scene: report.scene,
    },
    flags,
  );
}

function buildJson({ comparison, diagnostics }: ComparisonReport): object {
  return {
    ...comparison,
    methods: comparison.methods.map((method) => ({ ...method, ...formatDiagnostics(method.diagnostics) })),
    skipped: comparison.skipped.map(({ name, code, parts }) => ({
      name,
      code,
      reason: renderMessage({ parts }, FLAG_SYNTAX),
    })),
    ...formatDiagnostics(diagnostics),
  };
}
