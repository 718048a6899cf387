import { realpathSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { createInputError } from "../../diagnostics/diagnostic.ts";
import { toKebabCase } from "../../jobs/command-line.ts";
import { checkDestination, isSameFile } from "../../table/node/index.ts";
import { ADDED_COLUMN_FLAGS, type OutputFlags } from "../flags/output.ts";

const PATH_FLAGS = ["out", "save", "plot", "map", "report"] as const;
type PathFlag = (typeof PATH_FLAGS)[number];

/** Any other extension is probably a typo, which could overwrite a file of that type. */
const EXTENSIONS: Partial<Record<PathFlag, string[]>> = {
  save: [".json"],
  plot: [".svg"],
  map: [".svg"],
  report: [".html", ".htm"],
};

export function isStdout(path: string | undefined): boolean {
  return path === "-" || path === "/dev/stdout";
}

/** Whether stdout carries a file, so that the summary must go to stderr. */
export function writesFileToStdout(flags: OutputFlags): boolean {
  return PATH_FLAGS.some((flag) => isStdout(flags[flag]));
}

/**
 * Checks that every output is writable, and that none would overwrite another or one of `inputPaths`. Only `--out`
 * may overwrite `tablePath`; `planFileOutput` checks that this loses nothing.
 */
export function checkDestinations(flags: OutputFlags, inputPaths: string[] = [], tablePath?: string): void {
  const columnFlag = ADDED_COLUMN_FLAGS.find((name) => flags[name] !== undefined);
  if (flags.out === undefined && columnFlag)
    throw createInputError(
      "OUT_REQUIRED",
    )`--${toKebabCase(columnFlag)} applies to the labeled file. Add --out FILE, or --out - for stdout.`;
  const destinations: [flag: string, path: string][] = flags.json ? [["json", "-"]] : [];
  for (const flag of PATH_FLAGS) {
    const path = flags[flag];
    if (path === undefined) continue;
    if (path === "") throw createInputError("INVALID_OPTION")`--${flag} must be followed by a file name.`;
    checkDestination(path);
    for (const inputPath of tablePath === undefined || flag === "out"
      ? inputPaths
      : [...inputPaths, tablePath])
      checkDestination(path, inputPath);
    checkExtension(flag, path);
    const conflict = destinations.find(([, other]) => isSameDestination(path, other));
    if (conflict)
      throw createInputError(
        "OUTPUT_CONFLICT",
      )`--${conflict[0]} and --${flag} would both write to ${isStdout(path) ? "stdout" : path}. Change one of them.`;
    destinations.push([flag, path]);
  }
}

function checkExtension(flag: PathFlag, path: string): void {
  const expected = EXTENSIONS[flag];
  const extension = extname(path).toLowerCase();
  if (!expected || extension === "" || expected.includes(extension)) return;
  throw createInputError(
    "OUTPUT_EXTENSION",
  )`--${flag} writes a ${expected[0]} file, but ${path} ends in ${extension}. Change the file name.`;
}

function isSameDestination(path: string, other: string): boolean {
  if (isStdout(path) || isStdout(other)) return isStdout(path) && isStdout(other);
  // The default file systems of macOS and Windows are case-insensitive.
  const normalizePath = (each: string): string =>
    join(realpathSync(dirname(each)), basename(each)).toLowerCase();
  return isSameFile(path, other) || normalizePath(path) === normalizePath(other);
}
