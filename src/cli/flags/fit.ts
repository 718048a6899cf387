import type { Command } from "commander";
import { FIT_OPTION_SPECS, toJobOptionName } from "../../jobs/fit-options.ts";
import { METHODS } from "../../methods/registry.ts";
import { getOwnOptions } from "../../methods/resolve-options.ts";
import { addSpecFlag } from "./specs.ts";

/** Help for the flags whose syntax or default differs from the library's. */
const FLAG_HELP: Record<string, string | undefined> = {
  k: "the number of clusters, auto, or a range to search such as 2-6",
  columns: "the columns to use, by name or number (default: the numeric ones)",
  standardize: "scale each column to sd 1, the default on several; --no-standardize turns it off",
  missingValues: "the numbers that mean missing, such as -9999, or none (default: detected)",
  transform: "auto, none, log or rank, or one per column such as price=log,age=none",
  init: "run Lloyd's algorithm from random, kmeans++ or centers such as 1,5 or 1,2/5,6",
};

/** The help of an option that more methods have does not list them. */
const MAX_LISTED_METHODS = 4;

/** Adds the flags of the fit options for which `isIncluded` holds. */
export function addFitFlags(command: Command, isIncluded: (name: string) => boolean = () => true): Command {
  if (isIncluded("method"))
    addSpecFlag(command.optionsGroup("Fit:"), "method", {
      type: "enum",
      help: "one of the methods below (default: auto)",
    });
  const ownersByOption = Map.groupBy(
    Object.entries(METHODS).flatMap(([method, definition]) =>
      Object.keys(getOwnOptions(definition)).map((name) => ({ name: toJobOptionName(name), method })),
    ),
    ({ name }) => name,
  );
  for (const [name, spec] of Object.entries(FIT_OPTION_SPECS)) {
    if (!isIncluded(name)) continue;
    const owners = ownersByOption.get(name)?.map(({ method }) => method);
    const scope = owners && owners.length <= MAX_LISTED_METHODS ? `${owners.join(", ")}: ` : "";
    const help = scope + (FLAG_HELP[name] ?? spec.help);
    const choices = FLAG_HELP[name] ? undefined : spec.choices;
    addSpecFlag(command.optionsGroup(owners ? "Method options:" : "Fit:"), name, { ...spec, help, choices });
  }
  return command;
}
