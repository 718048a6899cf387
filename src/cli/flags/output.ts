import type { Command } from "commander";
import type { View } from "../../jobs/fit.ts";
import type { OwnJobOptions } from "../../jobs/options.ts";
import { addJobFlags, addSpecFlag } from "./specs.ts";

/** The flags that require `--out`. */
export const ADDED_COLUMN_FLAGS = ["name", "classLabel", "color", "probabilities", "outlierScore"] as const;

/** A path of "-" is stdout. */
export interface OutputFlags extends Pick<OwnJobOptions, (typeof ADDED_COLUMN_FLAGS)[number]> {
  out?: string;
  save?: string;
  plot?: string;
  map?: string;
  report?: string;
  json?: boolean;
}

const OUTPUT_HELP: Partial<Record<keyof OutputFlags, string>> = {
  out: "write the input with a column of labels; - is stdout",
  save: "save the model, for distcut apply",
  plot: "draw a figure",
  map: "draw a map: of the file's own geometry, its longitude and latitude, or --geometry",
  report: "write a self-contained report",
  json: "print the result as JSON",
};

export function addOutputFlags(command: Command, names: readonly (keyof OutputFlags)[]): Command {
  for (const name of names) {
    const help = OUTPUT_HELP[name];
    if (help)
      addSpecFlag(command.optionsGroup("Output:"), name, {
        type: name === "json" ? "boolean" : "string",
        help,
      });
    else addJobFlags(command, "Output:", [name as keyof OwnJobOptions]);
  }
  return command;
}

/** The default view, if an output has figures. */
export function getView({ plot, map, report }: OutputFlags): View | undefined {
  return (plot ?? map ?? report) === undefined ? undefined : { isOverviewOnly: report === undefined };
}
