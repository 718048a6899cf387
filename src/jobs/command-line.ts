// Flag syntax, for the command's messages and for the command line that the page offers to copy.

import { formatValue, type MessageSyntax } from "../diagnostics/diagnostic.ts";

/** The flags that are not an option's name in kebab case. `--probabilities` is an output flag. */
const RENAMED_FLAGS = new Map([
  ["k", "-k"],
  ["keys", "--key"],
  ["probabilities", "--quantiles"],
]);
/** The options whose items are separate arguments, since an item may contain a comma. */
const REPEATED_OPTIONS = ["where"];
const MAX_LISTED_ITEMS = 6;

/** Renders options as the flags that the command accepts. */
export const FLAG_SYNTAX: MessageSyntax = {
  formatOption: (name, value) =>
    value === undefined
      ? formatFlagName(name)
      : formatOptionArguments({ [name]: value })
          .map(quoteShellArgument)
          .join(" "),
  formatValue: (value) =>
    Array.isArray(value) && value.length > 0
      ? value
          .slice(0, MAX_LISTED_ITEMS)
          .map(formatValue)
          .join(typeof value[0] === "string" ? ", " : ",") + (value.length > MAX_LISTED_ITEMS ? ",…" : "")
      : formatValue(value),
};

/** "--min-size" for "minSize". */
export function formatFlagName(name: string): string {
  return RENAMED_FLAGS.get(name) ?? `--${toKebabCase(name)}`;
}

export function toKebabCase(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}

/** The arguments that set these job or read options. Undefined values are omitted. */
export function formatOptionArguments(options: object): string[] {
  return Object.entries(options).flatMap(([name, value]) => {
    if (value === undefined) return [];
    if (typeof value === "boolean") return [`--${value ? "" : "no-"}${toKebabCase(name)}`];
    const flag = formatFlagName(name);
    if (REPEATED_OPTIONS.includes(name)) return [value].flat().flatMap((item) => [flag, item]);
    return [flag, formatFlagValue(name, value)];
  });
}

function formatFlagValue(name: string, value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  if (name === "legendFormat") return JSON.stringify(value);
  if (!Array.isArray(value))
    return Object.entries(value)
      .map((entry) => entry.join("="))
      .join(",");
  if (value.length === 0) return "none";
  return value.join(name === "k" ? "-" : Array.isArray(value[0]) ? "/" : ",");
}

/** Quotes an argument for a POSIX shell, if necessary. */
export function quoteShellArgument(argument: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(argument) ? argument : `'${argument.replaceAll("'", `'\\''`)}'`;
}

/** The shell command that runs distcut with these arguments. */
export function formatCommandLine(args: readonly string[]): string {
  return ["distcut", ...args].map(quoteShellArgument).join(" ");
}
