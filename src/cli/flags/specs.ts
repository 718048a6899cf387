// Derives flags from option specs.

import { type Command, Option } from "commander";
import { createInputError, formatValue } from "../../diagnostics/diagnostic.ts";
import { formatFlagName, toKebabCase } from "../../jobs/command-line.ts";
import { parseOptionText } from "../../jobs/option-text.ts";
import { JOB_OPTION_SPECS, type OwnJobOptions } from "../../jobs/options.ts";
import type { OptionSpec, OptionType } from "../../options/spec.ts";

const SHORT_FLAGS: Record<string, string | undefined> = { columns: "-c", method: "-m", out: "-o" };

/** Each occurrence of these is kept as typed. Splitting a column list requires the table's names. */
const REPEATABLE_OPTIONS = ["columns", "categorical", "where"];

const PLACEHOLDERS_BY_TYPE: Record<OptionType, string> = {
  number: "x",
  integer: "n",
  fraction: "fraction",
  boolean: "",
  enum: "name",
  string: "text",
  numberList: "x,y",
  columnList: "a,b",
  custom: "value",
};

const PLACEHOLDERS_BY_NAME: Record<string, string | undefined> = {
  k: "n",
  weights: "column",
  truth: "column",
  name: "column",
  where: "condition",
  out: "file",
  save: "model.json",
  plot: "file.svg",
  report: "file.html",
  map: "file.svg",
  geometry: "file",
  key: "column",
  by: "column",
};

/** Adds an option's flag to the current help group. A boolean also gets a hidden negation. */
export function addSpecFlag(
  command: Command,
  name: string,
  spec: Pick<OptionSpec, "type" | "help" | "choices">,
): void {
  const help = `${spec.help}${spec.choices ? `: ${spec.choices.join(", ")}` : ""}`;
  if (spec.type === "boolean") {
    command
      .option(`--${toKebabCase(name)}`, help)
      .addOption(new Option(`--no-${toKebabCase(name)}`).hideHelp());
    return;
  }
  const flag = formatFlagName(name);
  const usage = `${[SHORT_FLAGS[name], flag].filter(Boolean).join(", ")} <${PLACEHOLDERS_BY_NAME[name] ?? PLACEHOLDERS_BY_TYPE[spec.type]}>`;
  command.option(usage, help, (text: string, previous: unknown): unknown => {
    // Otherwise `--save --json` would write a file named "--json".
    if (spec.type === "string" && /^--[a-z]|^-[a-z]$/.test(text))
      throw createInputError(
        "INVALID_OPTION",
      )`${flag} must be followed by a value; received ${formatValue(text)}.`;
    return REPEATABLE_OPTIONS.includes(name)
      ? [...((previous ?? []) as string[]), text]
      : parseOptionText(name, spec, text);
  });
}

export function addJobFlags(
  command: Command,
  group: string,
  names: readonly (keyof OwnJobOptions)[],
): Command {
  command.optionsGroup(group);
  for (const name of names) addSpecFlag(command, name, JOB_OPTION_SPECS[name]);
  return command;
}

export function addLegendFlags(command: Command): Command {
  return addJobFlags(command, "Legend:", ["legend", "locale", "legendFormat"]);
}
