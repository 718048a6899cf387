import type { Help } from "commander";
import type { Method } from "../methods/method.ts";

/** A titled list of terms and descriptions, in commander's layout. */
export function formatHelpList(
  title: string,
  items: [term: string, description: string][],
  help: Help,
): string {
  const termWidth = Math.max(...items.map(([term]) => term.length));
  help.prepareContext({ helpWidth: process.stdout.columns });
  const lines = items.map(([term, description]) => help.formatItem(term, termWidth, description, help));
  return [`\n${title}`, ...lines].join("\n");
}

export function formatMethodsHelp(methods: Record<string, Method>, help: Help): string {
  return formatHelpList(
    "Methods (* also on many columns):",
    Object.entries(methods)
      .filter(([name]) => name !== "custom")
      .map(([name, { description, multivariate }]) => [multivariate ? `${name} *` : name, description]),
    help,
  );
}

export function formatExamplesHelp(examples: [purpose: string, command: string][]): string {
  return `\nExamples:\n${examples.map(([purpose, command]) => `  # ${purpose}\n  ${command}`).join("\n\n")}`;
}
