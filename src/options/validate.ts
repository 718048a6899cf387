import { createInputError, joinParts, option, value } from "../diagnostics/diagnostic.ts";
import { findNearestNames } from "../diagnostics/suggest.ts";
import type { OptionRule } from "./spec.ts";

/**
 * Returns `options` if each has a rule and passes it. An undefined value counts as absent. `example` is a valid
 * options object, and `aliases` maps other tools' names to ours, both for error messages.
 */
export function validateOptions<Options extends object = object>(
  rules: Record<string, OptionRule>,
  options: unknown,
  example: string,
  aliases: Record<string, string> = {},
): Options {
  if (options === undefined) return {} as Options;
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw createInputError(
      "INVALID_OPTION",
    )`The options must be an object, such as ${example}; received ${value(options)}.`;
  }
  for (const [name, received] of Object.entries(options)) {
    if (!Object.hasOwn(rules, name)) {
      const knownNames = Object.keys(rules);
      const similar = findNearestNames(Object.hasOwn(aliases, name) ? aliases[name] : name, knownNames);
      const hint =
        similar.length > 0
          ? [
              "Did you mean ",
              joinParts(
                similar.map((other) => option(other)),
                " or ",
              ),
              "?",
            ]
          : ["The options are ", joinParts(knownNames.map((other) => option(other))), "."];
      throw createInputError("UNKNOWN_OPTION")`Unknown option ${value(name)}. ${hint}`;
    }
    validateOption(name, rules[name], received);
  }
  return options as Options;
}

/** Throws unless `received` is undefined or passes `rule`. */
export function validateOption(name: string, rule: OptionRule, received: unknown): void {
  if (received === undefined || rule.isValid(received)) return;
  throw createInputError(
    "INVALID_OPTION",
  )`${option(name)} must be ${rule.expected}; received ${value(received)}.`;
}
