import * as Plot from "@observablehq/plot";
import type { PanelsScene } from "../scene/comparison.ts";
import { formatAxisTitle, MUTED_STYLE } from "./axes.ts";
import { arrangeInGrid, type Block, type Canvas, createFigure, createPlotBlock } from "./canvas.ts";
import { getClusterColors } from "./colors.ts";
import { createCaptionBlocks } from "./legend.ts";
import { createScatterMarks, createScatterScales } from "./scatter.ts";
import { truncateText } from "./text.ts";

const GAP = 14;
const MIN_PANEL_WIDTH = 190;

/** A small scatter for each method, all on the same axes. */
export function drawPanels({ panels }: PanelsScene, canvas: Canvas): SVGSVGElement {
  const [xTitle, yTitle] = panels[0].scene.axes.map((axis) => formatAxisTitle(axis, canvas.width - 50));
  const description = `The clusters that each method finds, on ${yTitle} against ${xTitle}`;
  return createFigure(canvas, description, [
    createPanelsBlock(panels, canvas),
    ...createCaptionBlocks(canvas, [`x: ${xTitle}`, `y: ${yTitle}`]),
  ]);
}

/** The panels in as few rows as fit. */
export function createPanelsBlock(panels: PanelsScene["panels"], canvas: Canvas): Block {
  const rows = Math.ceil(panels.length / Math.max(Math.floor(canvas.width / MIN_PANEL_WIDTH), 2));
  const columns = Math.ceil(panels.length / rows);
  const step = Math.floor((canvas.width + GAP) / columns);
  const panelCanvas = { ...canvas, width: step - GAP };
  const blocks = panels.map(({ name, detail, scene }) =>
    createPlotBlock(panelCanvas, {
      height: Math.round(Math.min(panelCanvas.width * 0.8, 320)) + 50,
      margin: 1,
      marginTop: 38,
      marginBottom: 12,
      ...createScatterScales(scene),
      marks: [
        Plot.frame({ strokeOpacity: 0.25, rx: 4 }),
        // All panels use one palette, so that equal results look equal.
        createScatterMarks(
          {
            ...scene,
            legend: { ...scene.legend, colors: getClusterColors(scene.legend.colors.length, false) },
          },
          panelCanvas,
        ),
        Plot.text([truncateText(name, panelCanvas.width)], {
          frameAnchor: "top-left",
          dy: -35,
          fontWeight: 600,
        }),
        Plot.text([truncateText(detail, panelCanvas.width)], {
          frameAnchor: "top-left",
          dy: -18,
          fontSize: 11,
          ...MUTED_STYLE,
        }),
      ],
    }),
  );
  return arrangeInGrid(canvas, blocks, columns, step);
}
