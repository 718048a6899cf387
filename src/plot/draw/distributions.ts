import * as Plot from "@observablehq/plot";
import { clamp } from "../../math/floats.ts";
import type { DistributionsScene, QQScene } from "../scene/distributions.ts";
import { type Canvas, createFigure } from "./canvas.ts";
import { CATEGORICAL_COLORS } from "./colors.ts";
import { clampCurve, createHistogramBlock } from "./histogram.ts";
import { createCaptionBlocks, createSeriesBlock } from "./legend.ts";
import { createScatterBlock } from "./scatter.ts";

export function drawQQ({ axes, points, captions }: QQScene, canvas: Canvas): SVGSVGElement {
  const height = canvas.height ?? Math.round(clamp(canvas.width * 0.6, 320, 440));
  const plot = createScatterBlock({ ...canvas, height }, axes, [
    Plot.line(
      [
        [0, 0],
        [1, 1],
      ],
      { strokeWidth: 1, strokeOpacity: 0.6 },
    ),
    Plot.dot(points, { r: 2.4, fill: CATEGORICAL_COLORS[0], fillOpacity: 0.8 }),
  ]);
  return createFigure(canvas, `Q-Q plot of ${axes[1].label}. ${axes[0].label} are on the x-axis`, [
    plot,
    ...createCaptionBlocks(canvas, captions),
  ]);
}

export function drawDistributions(
  { axis, unit, bins, curves }: DistributionsScene,
  canvas: Canvas,
): SVGSVGElement {
  const names = curves.map(({ name }) => name);
  const plot = createHistogramBlock(canvas, {
    axis,
    unit,
    bars: bins,
    barStyle: { fillOpacity: 0.2 },
    curve: curves[0]?.points,
    createMarks: (maxHeight) =>
      curves
        .map(({ points }, rank) =>
          Plot.line(clampCurve(points, maxHeight), {
            stroke: CATEGORICAL_COLORS[rank],
            strokeWidth: rank === 0 ? 2.5 : 1.4,
          }),
        )
        .reverse(),
  });
  return createFigure(canvas, `Histogram of ${axis.label}, with the fitted densities: ${names.join("; ")}`, [
    plot,
    ...(names.length > 0 ? [createSeriesBlock(canvas, names, CATEGORICAL_COLORS)] : []),
  ]);
}
