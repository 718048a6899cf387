import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import type { ProfilesScene } from "../scene/profiles.ts";
import { MUTED_STYLE } from "./axes.ts";
import { arrangeSideBySide, type Block, type Canvas, createElement, createFigure } from "./canvas.ts";

import { createBadge, createCaptionBlocks } from "./legend.ts";
import { getMaxTextWidth, truncateDistinctly, truncateText, wrapText } from "./text.ts";

const LINE_HEIGHT = 16;
const ROW_HEIGHT = 19;
const TITLE_INDENT = 24;
/** The width of the bars, from an effect size of -1 to 1, as a fraction of a panel. */
const BAR_FRACTION = 0.28;

/** A panel for each cluster, with a bar for the effect size of each distinctive column. */
export function drawProfiles({ panels, clusterCount, colors }: ProfilesScene, canvas: Canvas): SVGSVGElement {
  const detailWidth = getMaxTextWidth(panels.flatMap(({ bars }) => bars.map(({ detail }) => detail)));
  const description = panels.map(({ label, name, detail }) => `${label}: ${name}, ${detail}`).join("; ");
  return createFigure(canvas, `The most distinctive columns of each cluster. ${description}`, [
    arrangeSideBySide(canvas, panels, (panel, panelCanvas) =>
      createPanelBlock(panelCanvas, panel, colors[panel.index], detailWidth),
    ),
    ...createCaptionBlocks(canvas, [
      "Bars: lower (left) or higher (right) than the other rows, as Cliff's delta from −1 to 1",
      "Numbers: the median or frequency in the cluster vs in all rows",
      ...(panels.length < clusterCount
        ? [`The ${panels.length} largest of ${formatQuantity(clusterCount, "cluster")}`]
        : []),
    ]),
  ]);
}

function createPanelBlock(
  canvas: Canvas,
  panel: ProfilesScene["panels"][number],
  color: string,
  detailWidth: number,
): Block {
  const { width } = canvas;
  const mutedAttributes = { "fill-opacity": MUTED_STYLE.fillOpacity, "font-size": 11 };
  const createText = (text: string, x: number, y: number, attributes = {}): SVGElement =>
    createElement(canvas, "text", { x, y, "text-anchor": "start", ...attributes }, truncateText(text, width));
  const isShortLabel = /^\d{1,2}$/.test(panel.label);
  // Bold text is about 10% wider.
  const titleLines = wrapText(
    isShortLabel ? panel.name : `${panel.label}: ${panel.name}`,
    (width - TITLE_INDENT) / 1.1,
  ).slice(0, 3);
  const top = LINE_HEIGHT * (titleLines.length + 1) + 6;
  const halfWidth = (BAR_FRACTION * width) / 2;
  const zero = width - 0.92 * detailWidth - 6 - halfWidth;
  const labels = truncateDistinctly(
    panel.bars.map(({ label }) => label),
    zero - halfWidth - 4,
  );
  const rows = panel.bars.flatMap(({ effectSize, detail }, index) => {
    const y = top + index * ROW_HEIGHT;
    const track = { x: zero - halfWidth, y: y + 3, width: 2 * halfWidth, height: ROW_HEIGHT - 6, rx: 2 };
    const bar = {
      x: zero + Math.min(effectSize, 0) * halfWidth,
      width: Math.abs(effectSize) * halfWidth,
      fill: color,
    };
    return [
      createText(labels[index], 0, y + 13.5),
      createElement(canvas, "rect", { ...track, "fill-opacity": 0.06 }),
      createElement(canvas, "rect", { ...track, ...bar }),
      createText(detail, width, y + 13.5, { ...mutedAttributes, "text-anchor": "end" }),
    ];
  });
  const height = top + panel.bars.length * ROW_HEIGHT;
  const node = createElement(
    canvas,
    "g",
    { "aria-label": "profile" },
    createElement(
      canvas,
      "g",
      { transform: "translate(9,10)" },
      createBadge(canvas, isShortLabel ? panel.label : "", color),
    ),
    ...titleLines.map((line, index) =>
      createText(line, TITLE_INDENT, 14 + index * LINE_HEIGHT, { "font-weight": 600 }),
    ),
    createText(panel.detail, TITLE_INDENT, top - 8, mutedAttributes),
    ...rows,
    createElement(canvas, "line", {
      x1: zero,
      x2: zero,
      y1: top,
      y2: height,
      stroke: "currentColor",
      "stroke-opacity": 0.5,
    }),
  );
  return { node, height: height + 6 };
}
