import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";

/** Whether `target` is missing, or older than one of the sources, which are files or directories. */
export function isStale(target: string, sources: string[]): boolean {
  const buildTime = statSync(target, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  return sources
    .flatMap(listFiles)
    .some((file) => !file.endsWith(".generated.ts") && statSync(file).mtimeMs >= buildTime);
}

function listFiles(path: string): string[] {
  return statSync(path).isDirectory()
    ? readdirSync(path).flatMap((name) => listFiles(join(path, name)))
    : [path];
}
