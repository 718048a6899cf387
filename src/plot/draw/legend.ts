import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import type { SceneLegend } from "../scene/legend.ts";
import type { Swatch } from "../scene/swatches.ts";
import { MUTED_STYLE } from "./axes.ts";
import { arrangeInGrid, type Block, type Canvas, createElement, createTextBlock } from "./canvas.ts";
import { getTextColor, NOISE_COLOR } from "./colors.ts";
import { estimateTextWidth, getMaxTextWidth, truncateText, wrapText } from "./text.ts";

/** A longer legend would be larger than the plot. */
const MAX_LEGEND_ENTRY_COUNT = 16;
const BADGE_WIDTH = 24;

/** A cluster's number on a disc of its color, centered on the origin. */
export function createBadge(canvas: Canvas, cluster: number | string, color: string): SVGElement {
  const number = { y: 3.6, fill: getTextColor(color), "font-size": 10, "font-weight": 600 };
  return createElement(
    canvas,
    "g",
    {},
    createElement(canvas, "circle", { r: 8.5, fill: color }),
    createElement(canvas, "text", number, String(cluster)),
  );
}

/** The blocks under a plot: the legend, unless `canvas.legend` is false, and the captions. */
export function createLegendBlocks(canvas: Canvas, legend: SceneLegend, captions: string[]): Block[] {
  const { colors } = legend;
  const clusters = colors.length <= MAX_LEGEND_ENTRY_COUNT ? legend.clusters : [];
  const noise =
    legend.noiseCount > 0 ? [{ label: "Noise", detail: formatQuantity(legend.noiseCount, "row") }] : [];
  const entries = canvas.legend ? [...clusters, ...noise] : [];
  const createSymbol = (index: number): SVGElement =>
    index < clusters.length
      ? createBadge(canvas, index, colors[index])
      : createElement(canvas, "circle", { r: 4.5, fill: NOISE_COLOR });
  const list = entries.length > 0 ? [createListBlock(canvas, entries, createSymbol)] : [];
  return [...list, ...createCaptionBlocks(canvas, captions)];
}

/** The captions on one line if they fit, and otherwise on one line each. */
export function createCaptionBlocks(canvas: Canvas, captions: string[]): Block[] {
  const joined = captions.join(" · ");
  const lines =
    captions.length > 0 && estimateTextWidth(joined) <= canvas.width
      ? [joined]
      : captions.flatMap((caption) => wrapText(caption, canvas.width));
  return lines.map((line) =>
    createTextBlock(canvas, line, { "fill-opacity": MUTED_STYLE.fillOpacity, "font-size": 11 }),
  );
}

/** A legend of series: a colored dot and a name for each. */
export function createSeriesBlock(canvas: Canvas, names: string[], colors: string[]): Block {
  const entries = names.map((label) => ({ label, detail: "" }));
  return createListBlock(canvas, entries, (index) =>
    createElement(canvas, "circle", { cx: 3, r: 4.5, fill: colors[index] }),
  );
}

/** A map legend, in as many columns as fit, or in one. */
export function createSwatchBlock(canvas: Canvas, swatches: Swatch[], isVertical = false): Block {
  const outline = { stroke: "currentColor", "stroke-opacity": 0.3, "stroke-width": 0.7 };
  const createSymbol = (index: number): SVGElement =>
    createElement(canvas, "rect", {
      x: -8,
      y: -7,
      width: 17,
      height: 14,
      rx: 2,
      fill: swatches[index].color,
      ...outline,
    });
  return createListBlock(canvas, swatches, createSymbol, { separator: "", isVertical });
}

/** The width at which a vertical legend truncates nothing. */
export function measureLegendWidth(swatches: Swatch[], title = ""): number {
  return (
    getMaxTextWidth([title, ...swatches.map(({ label, detail }) => `${label} ${detail}`)]) + BADGE_WIDTH + 8
  );
}

/** The legend as accessible text. */
export function describeSwatches(swatches: Swatch[]): string {
  return `Classes: ${swatches.map(({ label, detail }) => `${label} ${detail}`.trim()).join("; ")}`;
}

function createListBlock(
  canvas: Canvas,
  entries: SceneLegend["clusters"],
  createSymbol: (index: number) => SVGElement,
  { separator = "· ", isVertical = false } = {},
): Block {
  const entryWidth =
    getMaxTextWidth(entries.map(({ label, detail }) => `${label} ${separator}${detail}`)) + BADGE_WIDTH + 8;
  const rows = isVertical
    ? entries.length
    : Math.ceil(entries.length / Math.max(Math.floor(canvas.width / entryWidth), 1));
  const blocks = entries.map(({ label, detail }, index): Block => {
    const mark = createElement(canvas, "g", { transform: "translate(9,16)" }, createSymbol(index));
    // Some viewers drop a space at the start of a tspan.
    const mutedAttributes = { dx: label ? 4 : 0, "fill-opacity": MUTED_STYLE.fillOpacity };
    const count = createElement(
      canvas,
      "tspan",
      mutedAttributes,
      label && detail ? separator + detail : detail,
    );
    const name = truncateText(label, canvas.width - BADGE_WIDTH - estimateTextWidth(detail));
    const text = createElement(
      canvas,
      "text",
      { x: BADGE_WIDTH, y: 20, "text-anchor": "start" },
      name,
      count,
    );
    return { node: createElement(canvas, "g", {}, mark, text), height: 23 };
  });
  const list = arrangeInGrid(canvas, blocks, Math.ceil(entries.length / rows), entryWidth);
  return { ...list, height: list.height + 6 };
}
