import { clamp } from "../math/floats.ts";
import type { Progress } from "../options/fit-options.ts";
import { escapeControlCharacters, truncateText } from "../report/terminal/text.ts";

/** A job that ends sooner shows no bar. */
const PROGRESS_DELAY_MS = 400;
const FRAME_INTERVAL_MS = 80;
const BAR_WIDTH = 24;

let lastDrawTime = Number.NEGATIVE_INFINITY;
let isShown = false;

/**
 * Draws a bar on stderr, if that is a terminal. It uses no timer, so it advances during a
 * synchronous fit; and it changes no terminal mode, so Ctrl-C needs no handler.
 */
export function showProgress({ stage, done }: Progress): void {
  const now = 1000 * process.uptime();
  if (now < PROGRESS_DELAY_MS || now - lastDrawTime < FRAME_INTERVAL_MS || done >= 1) return;
  const { stderr } = process;
  if (!stderr.isTTY || process.env.TERM === "dumb") return;
  const filledWidth = Math.round(clamp(done, 0, 1) * BAR_WIDTH);
  const bar = "█".repeat(filledWidth).padEnd(BAR_WIDTH, "░");
  const line = `${bar} ${String(Math.floor(100 * done)).padStart(2)}% ${escapeControlCharacters(stage)}`;
  stderr.write(`\r${truncateText(line, (stderr.columns || 80) - 1)}\x1b[K`);
  lastDrawTime = now;
  isShown = true;
}

/** A listener for work that reports only the completed fraction. */
export function createProgressListener(stage: string): (fraction: number) => void {
  return (fraction) => showProgress({ stage, done: fraction });
}

/** Removes the bar, before anything else is printed. */
export function clearProgress(): void {
  if (isShown) process.stderr.write("\r\x1b[K");
  isShown = false;
}
