import { Command } from "commander";
import { createInputError } from "../../diagnostics/diagnostic.ts";
import { assignModelColumns, getModelReadOptions, runApplyJob } from "../../jobs/apply.ts";
import { validateJobOptions } from "../../jobs/fit-options.ts";
import type { JobOptions } from "../../jobs/options.ts";
import { isCompositeModel } from "../../models/composite.ts";
import { type ApplyReport, buildApplyDocument } from "../../report/apply.ts";
import type { ReadOptions } from "../../table/index.ts";
import { ADDED_COLUMN_FLAGS, addOutputFlags } from "../flags/output.ts";
import { addReadFlags } from "../flags/read.ts";
import { addJobFlags, addSpecFlag } from "../flags/specs.ts";
import { formatExamplesHelp } from "../help.ts";
import { getInputPath, openInput, readInput } from "../input.ts";
import { addMapFlags, addOutputColumns, type MapFlags, readGeometry, requireMap } from "../map.ts";
import { readModel } from "../model-file.ts";
import { createCompositeOutputs } from "../output/composite-outputs.ts";
import { checkDestinations } from "../output/destinations.ts";
import { formatDiagnostics } from "../output/json.ts";
import { checkLabeledTable, writeLabeledTable } from "../output/labeled-table.ts";
import { type JobOutputs, writeOutputs } from "../output/write.ts";

type Flags = JobOptions & MapFlags & ReadOptions;

const EXAMPLES: [string, string][] = [
  ["Fit once", "distcut 2023.csv -c price -k 4 --save model.json"],
  ["Label other rows with the same classes", "distcut apply model.json 2024.csv --out labeled.csv"],
  [
    "In a pipe, where the column has another name",
    "cat new.csv | distcut apply model.json - -c cost --out -",
  ],
];

/** `distcut apply`: labels new rows with a saved model. */
export function createApplyCommand(): Command {
  const command = new Command("apply")
    .description("Labels a file's rows with a saved model, and counts the rows in each cluster.")
    .argument("<model>", "a file from --save")
    .argument("<file>", "the rows to label; - is stdin")
    .optionsGroup("Columns:");
  addSpecFlag(command, "columns", {
    type: "columnList",
    help: "the columns to use, in the model's order (default: the model's own)",
  });
  addSpecFlag(command, "by", { type: "string", help: "the column of groups (default: the model's own)" });
  addSpecFlag(command, "missingValues", {
    type: "numberList",
    help: "more numbers that mean missing, or none (default: detected)",
  });
  addJobFlags(command, "Columns:", ["truth"]);
  addOutputFlags(command, ["out", ...ADDED_COLUMN_FLAGS, "map", "json"]);
  addReadFlags(addJobFlags(addMapFlags(command), "Legend:", ["locale", "legendFormat"]));
  return command.addHelpText("after", formatExamplesHelp(EXAMPLES)).action(applyModel);
}

async function applyModel(modelPath: string, file: string, flags: Flags): Promise<void> {
  validateJobOptions(flags);
  const model = await readModel(modelPath, "The model is the first argument: distcut apply MODEL.json FILE.");
  checkDestinations(flags, [modelPath, flags.geometry ?? []].flat(), getInputPath(file));
  if (flags.map !== undefined && isCompositeModel(model))
    throw createInputError(
      "CONFLICTING_OPTIONS",
    )`--map draws one fit, but ${modelPath} has ${model.models.length}.`;
  const geometry = await readGeometry(flags);
  const table = await openInput(file, { ...getModelReadOptions(model), ...flags });
  checkLabeledTable(table, flags, model.kind === "columns");
  const roles = await assignModelColumns(table, model, flags);
  const input = await readInput(
    table,
    flags.map === undefined ? roles : await addOutputColumns(table, roles, flags),
  );
  const { report, ...labeling } = await runApplyJob(input, model, modelPath, { options: flags, geometry });
  if (!("members" in report)) requireMap(flags, report.map, report.diagnostics);
  const outputs = "members" in report ? createCompositeOutputs(report) : createApplyOutputs(report);
  await writeOutputs(
    { ...outputs, writeTable: (path) => writeLabeledTable(input, labeling, path, flags) },
    flags,
  );
}

function createApplyOutputs(report: ApplyReport): JobOutputs {
  const { result, drift, diagnostics, truth } = report;
  return {
    map: report.map,
    buildDocument: () => buildApplyDocument(report),
    buildJson: () => ({
      ...result,
      drift: drift && { ...drift, diagnostics: undefined },
      ...formatDiagnostics(diagnostics),
      evaluation: truth?.evaluation,
      separability: truth?.separability,
    }),
  };
}
