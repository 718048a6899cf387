import { createDiagnostic, type Diagnostic, type MessageSyntax } from "../../diagnostics/diagnostic.ts";
import { createRule, isValidList, type OptionRule } from "../../options/spec.ts";
import { getDefaultDocument } from "../../plot/draw/canvas.ts";
import { drawScene } from "../../plot/draw/scene.ts";
import { toSVG } from "../../plot/draw/svg-file.ts";
import { DEFAULT_WIDTH, SCENE_RULES } from "../../plot/options.ts";
import type { Scene, SceneOptions } from "../../plot/scene/scene.ts";
import type { Block } from "../document.ts";
import { html, Markup } from "./markup.ts";
import { type FigureRenderer, renderCommand, renderHtml } from "./render.ts";
import { REPORT_CSS } from "./style.ts";

/** The options of `comparisonReport`. */
export interface ComparisonReportOptions extends SceneOptions {
  /** The name of the data, such as a file's. */
  title?: string;
  /** The command line that repeats the job. */
  command?: string;
  /** Sentences to list before the result's own notes. */
  notes?: string[];
}

const isString = (value: unknown): boolean => typeof value === "string";

export const STRING_RULE: OptionRule = createRule("a string", isString);

export const REPORT_RULES = {
  ...SCENE_RULES,
  title: STRING_RULE,
  command: STRING_RULE,
  notes: createRule("an array of strings", (value) => isValidList(value, isString)),
};

const PHONE_WIDTH = 350;

const LAYOUT_CSS = `
main { max-width: ${DEFAULT_WIDTH + 40}px; margin: 0 auto; padding: clamp(1.5rem, 6vw, 3.5rem) 20px 2.5rem; }
pre { user-select: all; }
footer { margin-top: 2.6rem; color: var(--soft); font-size: .8rem; }
.narrow { display: none; }
@media screen and (max-width: 560px) { .wide { display: none; } .narrow { display: block; } }
`;

/** A report runs no script, so each figure is drawn twice, and a media query selects the readable one. */
const renderAtBothWidths: FigureRenderer = (draw) => {
  const renderAtWidth = (width: number): Markup =>
    new Markup(draw({ document: getDefaultDocument(), width, legend: false }).outerHTML);
  return html`<figure><div class="wide">${renderAtWidth(DEFAULT_WIDTH)}</div><div class="narrow">${renderAtWidth(PHONE_WIDTH)}</div></figure>`;
};

/** Wraps a caller's `notes`. */
export function createCallerDiagnostics(notes: readonly string[] = []): Diagnostic[] {
  return notes.map((note) => createDiagnostic("CALLER_NOTE")`${note}`);
}

/** A self-contained HTML file. Its Content-Security-Policy blocks all requests and scripts. */
export function renderHtmlFile(
  blocks: readonly Block[],
  { command, syntax }: { command?: string; syntax?: MessageSyntax } = {},
): string {
  const title = blocks.find((block) => block.kind === "title")?.text;
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>${title}</title>
<style>${new Markup(REPORT_CSS + LAYOUT_CSS)}</style>
</head>
<body>
<main>
${renderHtml(blocks, { renderFigure: renderAtBothWidths, syntax })}
${command !== undefined && html`<section><h2>To repeat this</h2><pre><code>${renderCommand(command)}</code></pre></section>`}
<footer>Made with distcut</footer>
</main>
</body>
</html>
`.text;
}

/** A figure as a standalone SVG file. */
export function renderSvgFile(scene: Scene): string {
  return toSVG(drawScene(scene, { document: getDefaultDocument(), width: DEFAULT_WIDTH, legend: true }));
}
