import { Command } from "commander";
import { createInputError } from "../../diagnostics/diagnostic.ts";
import { runFitJob } from "../../jobs/fit.ts";
import { validateJobOptions } from "../../jobs/fit-options.ts";
import type { JobOptions } from "../../jobs/options.ts";
import { METHODS } from "../../methods/registry.ts";
import { resolveVariant } from "../../methods/resolve-options.ts";
import type { ReadOptions, Table } from "../../table/index.ts";
import { addFitFlags } from "../flags/fit.ts";
import { ADDED_COLUMN_FLAGS, addOutputFlags, getView } from "../flags/output.ts";
import { addReadFlags } from "../flags/read.ts";
import { addJobFlags, addLegendFlags } from "../flags/specs.ts";
import { formatExamplesHelp, formatMethodsHelp } from "../help.ts";
import { getInputPath, openInput, readInput, selectInputColumns } from "../input.ts";
import { addMapFlags, addOutputColumns, type MapFlags, readGeometry, requireMap } from "../map.ts";
import { checkDestinations } from "../output/destinations.ts";
import { createReportOutputs } from "../output/fit-outputs.ts";
import { formatJson } from "../output/json.ts";
import { checkLabeledTable, writeLabeledTable } from "../output/labeled-table.ts";
import { writeOutputs } from "../output/write.ts";
import { showProgress } from "../progress.ts";

type Flags = JobOptions & MapFlags & ReadOptions;

const EXAMPLES: [string, string][] = [
  ["Find the groups in one column, and their number", "distcut penguins.csv --columns flipper_length_mm"],
  [
    "A choropleth of a table joined to shapes",
    "distcut counties.csv -c rate -k 5 --geometry us.json --key fips --map rate.svg",
  ],
  ["Five round class breaks for a map", "distcut counties.csv -c rate -k 5 -m kmeans --round --legend"],
  [
    "Cluster all numeric columns, and evaluate the result",
    "distcut iris.csv -k 3 --truth species --report iris.html",
  ],
  [
    "Label a workbook, and keep the model",
    "distcut sales.xlsx -c price -k 4 --out labeled.xlsx --save model.json",
  ],
];

/** The default command: clusters a file's columns. */
export function createClusterCommand(): Command {
  const command = new Command("distcut")
    .description("Splits a file's rows into groups.")
    .argument("<file>", "CSV, TSV, JSON, JSON Lines, GeoJSON, TopoJSON, Parquet, Arrow or xlsx; - is stdin");
  addJobFlags(addFitFlags(command), "Fit:", ["each", "by", "truth", "stability", "threads"]);
  addOutputFlags(command, ["out", ...ADDED_COLUMN_FLAGS, "save", "plot", "map", "report", "json"]);
  addReadFlags(addLegendFlags(addMapFlags(command)));
  return command
    .addHelpText(
      "after",
      () => `${formatMethodsHelp(METHODS, command.createHelp())}\n${formatExamplesHelp(EXAMPLES)}`,
    )
    .action(clusterFile);
}

async function clusterFile(file: string, flags: Flags): Promise<void> {
  const selection = validateJobOptions(flags);
  const isComposite = flags.each || flags.by !== undefined;
  if (isComposite && (flags.plot ?? flags.map) !== undefined)
    throw createInputError(
      "CONFLICTING_OPTIONS",
    )`--plot and --map draw one fit, so they cannot be combined with --each or --by.`;
  checkDestinations(flags, flags.geometry === undefined ? [] : [flags.geometry], getInputPath(file));
  const geometry = await readGeometry(flags);
  const table = await openInput(file, flags);
  checkLabeledTable(table, flags, flags.each);
  if (isComposite) return fitMany(table, flags);
  const roles = await addOutputColumns(table, await selectInputColumns(table, flags), flags);
  // Rejects an option that the method lacks before the read, which can take long.
  resolveVariant(selection, roles.columns.length + roles.categorical.length);

  const input = await readInput(table, roles);
  const { report, ...labeling } = await runFitJob(input, flags, {
    view: getView(flags),
    geometry,
    onProgress: showProgress,
  });
  requireMap(flags, report.figures?.map, report.diagnostics);
  const writeTable = (path: string): Promise<void> => writeLabeledTable(input, labeling, path, flags);
  await writeOutputs({ ...createReportOutputs(report, input), writeTable }, flags);
}

async function fitMany(table: Table, flags: Flags): Promise<void> {
  const { runCompositeJob } = await import("../../jobs/composite.ts");
  const { createCompositeOutputs } = await import("../output/composite-outputs.ts");
  const input = await readInput(table, await selectInputColumns(table, flags));
  const { report, ...labeling } = await runCompositeJob(input, flags, { onProgress: showProgress });
  await writeOutputs(
    {
      ...createCompositeOutputs(report),
      formatModel: () => formatJson(labeling.model),
      writeTable: (path) => writeLabeledTable(input, labeling, path, flags),
    },
    flags,
  );
}
