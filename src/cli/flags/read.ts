import type { Command } from "commander";
import { READ_OPTION_SPECS, type ReadOptions } from "../../table/index.ts";
import { addSpecFlag } from "./specs.ts";

export function addReadFlags(command: Command): Command {
  command.optionsGroup("Reading the file:");
  for (const [name, spec] of Object.entries(READ_OPTION_SPECS)) addSpecFlag(command, name, spec);
  return command;
}

/** The read options among a command's flags. `missingValues` is an option of the fit too. */
export function getReadOptions(flags: ReadOptions): ReadOptions {
  const names = [...Object.keys(READ_OPTION_SPECS), "missingValues"];
  return Object.fromEntries(Object.entries(flags).filter(([name]) => names.includes(name)));
}
