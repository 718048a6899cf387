import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Browser, chromium } from "playwright-core";

const CHROMIUM_NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** These disable the browser's own network requests. */
const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** The path of the first of `names` that is on the PATH. */
export function findExecutable(names: string[]): string | undefined {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return directories.flatMap((directory) => names.map((name) => join(directory, name))).find(existsSync);
}

/** Launches the browser that $CHROMIUM names, or else the one on the PATH. */
export function launchChromium(): Promise<Browser> {
  const executablePath = process.env.CHROMIUM ?? findExecutable(CHROMIUM_NAMES);
  if (!executablePath)
    throw new Error("Chromium is not on the PATH. Install it, or set CHROMIUM to its path.");
  return chromium.launch({ executablePath, args: CHROMIUM_FLAGS });
}
