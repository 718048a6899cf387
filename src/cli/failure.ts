import { CommanderError } from "commander";
import { InputError, renderMessage } from "../diagnostics/diagnostic.ts";
import { FLAG_SYNTAX } from "../jobs/command-line.ts";
import { createTerminal } from "../report/terminal/terminal.ts";
import { clearProgress } from "./progress.ts";
import { redactPasswords } from "./sql/secrets.ts";

/** Prints an error's message, and returns the exit code. DISTCUT_DEBUG adds the error's code and stack trace. */
export function reportFailure(error: unknown): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  clearProgress();
  const terminal = createTerminal(process.stderr);
  terminal.print([terminal.wrapParagraph(`distcut: ${getErrorMessage(error)}`)]);
  if (process.env.DISTCUT_DEBUG) console.error(error);
  return 1;
}

function getErrorMessage(error: unknown): string {
  if (error instanceof CommanderError) return formatUsageError(redactPasswords(error.message));
  if (error instanceof InputError) return renderMessage(error, FLAG_SYNTAX);
  const message = error instanceof Error ? error.message : String(error);
  // V8 gives these errors no code.
  if (/allocation failed|Invalid (typed )?array length|Invalid string length/i.test(message))
    return "There is not enough memory for this job. Use fewer columns, or run it in DuckDB with distcut sql.";
  return message;
}

/** Commander's "error: unknown option '--x'\n(Did you mean --y?)", as sentences. */
function formatUsageError(message: string): string {
  const [, problem, hint] = /^(?:error: )?(.*?)\.?(?:\n\((.*)\))?$/s.exec(message) as RegExpExecArray;
  return `${problem[0].toUpperCase()}${problem.slice(1)}. ${hint ?? "See --help."}`;
}
