import * as Plot from "@observablehq/plot";
import { sum, ticks } from "d3-array";
import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import { formatCompact } from "../../format/numbers.ts";
import { clamp } from "../../math/floats.ts";
import type { DendrogramScene } from "../scene/dendrogram.ts";
import { createValueGuide, MARGIN_RIGHT, MUTED_STYLE } from "./axes.ts";
import { type Canvas, createFigure, createPlotBlock } from "./canvas.ts";
import { createLegendBlocks } from "./legend.ts";
import { getMaxTextWidth } from "./text.ts";

/** The spacing of the leaves that their rotated labels need, in pixels. */
const MIN_LABELED_LEAF_SPACING = 11;

export function drawDendrogram(
  { branches, leafSizes, cutHeight, legend }: DendrogramScene,
  canvas: Canvas,
): SVGSVGElement {
  const height = canvas.height ?? Math.round(clamp(canvas.width * 0.5, 280, 380));
  const maxHeight = 1.03 * Math.max(0, ...branches.map(({ parentHeight }) => parentHeight)) || 1;
  const left = createValueGuide(ticks(0, maxHeight, height / 60), "Merge height", 12);
  const { colors } = legend;
  const isTruncated = leafSizes.some((size) => size > 1);
  const hasLabels =
    isTruncated && (canvas.width - left.margin - MARGIN_RIGHT) / leafSizes.length >= MIN_LABELED_LEAF_SPACING;
  const labels = hasLabels ? leafSizes.map((size) => formatCompact(size, size < 1e5 ? 5 : 3)) : [];
  const plot = createPlotBlock(canvas, {
    height,
    marginTop: 26,
    marginLeft: left.margin,
    marginRight: MARGIN_RIGHT,
    marginBottom: getMaxTextWidth(labels) + 6,
    x: { domain: [-0.7, leafSizes.length - 0.3], axis: null },
    y: { domain: [0, maxHeight], axis: null },
    color: { type: "identity" },
    marks: [
      left.marks,
      Plot.link(branches, {
        x1: "x",
        y1: "height",
        x2: "parentX",
        y2: "parentHeight",
        curve: "step-before",
        stroke: ({ cluster }) => colors[cluster] ?? "currentColor",
        strokeWidth: 1.5,
      }),
      cutHeight === undefined
        ? null
        : Plot.ruleY([cutHeight], { strokeOpacity: 0.55, strokeDasharray: "3 3" }),
      Plot.text(labels, {
        x: (_, index) => index,
        y: 0,
        text: Plot.identity,
        rotate: -90,
        textAnchor: "end",
        dy: 4,
        fontSize: 10,
        ...MUTED_STYLE,
      }),
    ],
  });
  const rows = formatQuantity(sum(leafSizes), "row");
  const captions = [
    ...(cutHeight === undefined ? [] : [`Dashed line: the cut into ${colors.length} clusters`]),
    ...(isTruncated
      ? [
          `${formatQuantity(leafSizes.length, "subtree")} of ${rows}${hasLabels ? ", with their row counts" : ""}`,
        ]
      : []),
  ];
  return createFigure(
    canvas,
    `Dendrogram of ${rows}, colored by ${formatQuantity(colors.length, "cluster")}`,
    [plot, ...createLegendBlocks(canvas, legend, captions)],
  );
}
