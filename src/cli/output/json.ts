import { type Diagnostic, renderMessage } from "../../diagnostics/diagnostic.ts";
import { FLAG_SYNTAX } from "../../jobs/command-line.ts";
import { escapeControlCharacters } from "../../report/terminal/text.ts";

/** Indented JSON, with each array of primitives on one line and control characters escaped. */
export function formatJson(value: object): string {
  const text = JSON.stringify(value, null, 2).replace(/\[\n(?: *[^\s[{].*\n)*? *\]/g, (array) =>
    array.replace(/,\n */g, ", ").replace(/\n */g, ""),
  );
  return `${text.split("\n").map(escapeControlCharacters).join("\n")}\n`;
}

/** A result's `notes` and `diagnostics`, in flag syntax. */
export function formatDiagnostics(diagnostics: readonly Diagnostic[]): {
  notes: string[];
  diagnostics: Omit<Diagnostic, "parts">[];
} {
  const notes = diagnostics.map((diagnostic) => renderMessage(diagnostic, FLAG_SYNTAX));
  return { notes, diagnostics: diagnostics.map(({ code }, index) => ({ code, message: notes[index] })) };
}
