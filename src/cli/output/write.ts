import { basename, isAbsolute } from "node:path";
import { FLAG_SYNTAX, formatCommandLine } from "../../jobs/command-line.ts";
import type { Scene } from "../../plot/scene/scene.ts";
import type { Block } from "../../report/document.ts";
import { renderTerminal } from "../../report/terminal/render.ts";
import { createTerminal, type Terminal } from "../../report/terminal/terminal.ts";
import { writeAtomically } from "../../table/node/index.ts";
import type { OutputFlags } from "../flags/output.ts";
import { clearProgress } from "../progress.ts";
import { isStdout, writesFileToStdout } from "./destinations.ts";
import { formatJson } from "./json.ts";

/** A job's result, in each form that a flag can request. Only the requested forms are built. */
export interface JobOutputs {
  /** The summary and the report. */
  buildDocument(): Block[];
  buildJson(): object;
  formatModel?(): string;
  writeTable?(path: string): Promise<void>;
  /** The figure of `--plot`. */
  scene?: Scene;
  /** The figure of `--map`. */
  map?: Scene;
  /** Replaces the report that `buildDocument` gives. */
  renderReport?(command: string): Promise<string>;
  /** Lines that follow the summary. */
  renderFooter?(terminal: Terminal): string[][];
  /** The command line in the report. Default: this process's. */
  command?: string;
}

const OUTPUT_NAMES = {
  map: "the map",
  out: "the labeled rows",
  save: "the model",
  plot: "the figure",
  report: "the report",
};

/** Writes the requested files, then prints the summary or the JSON. */
export async function writeOutputs(outputs: JobOutputs, flags: OutputFlags): Promise<void> {
  // Render first, so that a rendering error leaves no file written.
  const files = await renderFiles(outputs, flags);
  if (flags.out !== undefined) await outputs.writeTable?.(flags.out);
  clearProgress();
  for (const [path, content] of files) await writeAtomically(isStdout(path) ? "-" : path, content);

  if (flags.json) return writeAtomically("-", formatJson(outputs.buildJson()));
  const terminal = createTerminal(writesFileToStdout(flags) ? process.stderr : process.stdout);
  terminal.print([
    ...renderTerminal(outputs.buildDocument(), terminal, FLAG_SYNTAX),
    ...(outputs.renderFooter?.(terminal) ?? []),
    listWrittenFiles(flags).flatMap((line) => terminal.wrapParagraph(line)),
  ]);
}

/** A command line for a report. Reports are shared, so an absolute path is reduced to its file name. */
export function formatReportCommand(args: readonly string[]): string {
  const removeDirectory = (argument: string): string => {
    const [, flag = "", path] = /^(--[\w-]+=|-o)?(.*)$/s.exec(argument) as RegExpExecArray;
    return isAbsolute(path) && !path.startsWith("/dev/") ? flag + (basename(path) || path) : argument;
  };
  return formatCommandLine(args.map(removeDirectory));
}

/** The plotting library takes longer to load than most jobs take to run, so it is imported on demand. */
async function renderFiles(
  outputs: JobOutputs,
  { save, plot, map, report }: OutputFlags,
): Promise<[string, string][]> {
  const files: [path: string, content: string][] = [];
  if (save && outputs.formatModel) files.push([save, outputs.formatModel()]);
  if (!plot && !map && !report) return files;
  const { renderHtmlFile, renderSvgFile } = await import("../../report/html/file.ts");
  if (plot && outputs.scene) files.push([plot, renderSvgFile(outputs.scene)]);
  if (map && outputs.map) files.push([map, renderSvgFile(outputs.map)]);
  if (report) {
    const command = outputs.command ?? formatReportCommand(process.argv.slice(2));
    const html = await outputs.renderReport?.(command);
    files.push([report, html ?? renderHtmlFile(outputs.buildDocument(), { command, syntax: FLAG_SYNTAX })]);
  }
  return files;
}

function listWrittenFiles(flags: OutputFlags): string[] {
  return Object.entries(OUTPUT_NAMES).flatMap(([flag, name]) => {
    const path = flags[flag as keyof typeof OUTPUT_NAMES];
    return path === undefined || isStdout(path) ? [] : [`Wrote ${name} to ${path}.`];
  });
}
