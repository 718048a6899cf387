// The paper's Figures 1 and 4: simulated samples, and the distributions behind them.
import * as Plot from "@observablehq/plot";
import { extent, range } from "d3-array";
import { sampleRowIndices } from "../../data/select-rows.ts";
import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import { type Axis, createPositionScale, getAxisValue } from "../../histogram/axis.ts";
import { predictCutLabels } from "../../models/cuts.ts";
import { createLogDensity } from "../../models/density.ts";
import type { Sample, SampleFit, StudySettings } from "../../simulation/types.ts";
import { createBottomGuide, createTopTitle, MARGIN_RIGHT } from "../draw/axes.ts";
import { arrangeSideBySide, type Block, type Canvas, createFigure, createPlotBlock } from "../draw/canvas.ts";
import { getClusterColors } from "../draw/colors.ts";
import { createCutMarks } from "../draw/histogram.ts";
import { createCaptionBlocks, createSeriesBlock } from "../draw/legend.ts";
import { markCuts } from "../scene/cuts.ts";

const MAX_DOT_COUNT = 900;

/** Figure 1: a sample, colored by the clusters that one method finds. Rings mark misclassified values. */
export function drawClusteredSample(
  sample: Sample,
  { cuts }: SampleFit,
  settings: StudySettings,
  canvas: Canvas,
): SVGSVGElement {
  const axis = createSampleAxis([sample], settings);
  const colors = getClusterColors(cuts.length + 1, true);
  const labels = predictCutLabels({ cuts, closed: "left" }, sample.values);
  const dots = computeDots(sample, axis);
  const plot = createValuePlot(canvas, axis, 280, "Observation", [
    Plot.dot(dots, { x: "x", y: "y", r: 2.6, fill: ({ row }) => colors[labels[row]], fillOpacity: 0.85 }),
    Plot.dot(dots, { x: "x", y: "y", r: 6, filter: ({ row, group }) => labels[row] !== group }),
    createCutMarks(
      markCuts({ cuts, closed: "left", ranges: [] }, axis),
      axis,
      canvas.width - 2 * MARGIN_RIGHT,
    ),
  ]);
  const names = colors.map((_, cluster) => `Cluster ${cluster + 1}`);
  const blocks = [
    plot,
    createSeriesBlock(canvas, names, colors),
    ...createCaptionBlocks(canvas, ["Rings: misclassified values"]),
  ];
  return createFigure(canvas, "A simulated sample, cut into clusters", blocks);
}

/** Figure 4: samples of different sizes by their true groups, over normal densities with the groups' centers. */
export function drawSamples(samples: Sample[], settings: StudySettings, canvas: Canvas): SVGSVGElement {
  const axis = createSampleAxis(samples, settings);
  const colors = getClusterColors(settings.centers.length, true);
  const top = arrangeSideBySide(canvas, samples, (sample, panelCanvas) =>
    createValuePlot(panelCanvas, axis, 220, `${formatQuantity(sample.size, "value")} in a group`, [
      Plot.dot(computeDots(sample, axis), {
        x: "x",
        y: "y",
        r: 2.2,
        fill: ({ group }) => colors[group],
        fillOpacity: 0.85,
      }),
    ]),
  );
  const curves = settings.centers.map((center, group) => {
    const points = traceNormalDensity(axis, center, settings.spread);
    return [
      Plot.areaY(points, { x: "x", y: "y", fill: colors[group], fillOpacity: 0.3 }),
      Plot.line(points, { x: "x", y: "y", stroke: colors[group] }),
    ];
  });
  const names = colors.map((_, group) => `Group ${group + 1}`);
  const blocks = [
    top,
    createValuePlot(canvas, axis, 190, "Normal densities with the same centers", curves),
    createSeriesBlock(canvas, names, colors),
  ];
  return createFigure(canvas, "Simulated samples, and normal densities with their groups' centers", blocks);
}

/** A plot with values on the x-axis, and heights from 0 to 1 without a y-axis. */
export function createValuePlot(
  canvas: Canvas,
  axis: Axis,
  height: number,
  title: string,
  marks: Plot.Markish[],
): Block {
  const bottom = createBottomGuide(axis, canvas.width - 2 * MARGIN_RIGHT);
  return createPlotBlock(canvas, {
    height,
    margin: MARGIN_RIGHT,
    marginTop: 42,
    marginBottom: bottom.margin,
    x: { domain: [0, 1], axis: null },
    y: { domain: [0, 1], axis: null },
    color: { type: "identity" },
    marks: [
      marks,
      Plot.ruleY([0], { strokeOpacity: 0.4 }),
      bottom.marks,
      createTopTitle(title, MARGIN_RIGHT, 25),
    ],
  });
}

/** A normal density along an axis, with a peak of 1. */
export function traceNormalDensity(
  axis: Axis,
  location: number,
  scale: number,
  [from, to] = [0, 1],
): { x: number; y: number }[] {
  const logDensity = createLogDensity({ family: "normal", weight: 1, location, scale });
  const steps = Math.ceil(120 * (to - from));
  return range(steps + 1).map((step) => {
    const x = from + ((to - from) * step) / steps;
    return { x, y: Math.exp(logDensity(getAxisValue(axis, x)) - logDensity(location)) };
  });
}

function createSampleAxis(samples: Sample[], { centers, spread }: StudySettings): Axis {
  const values = [centers[0] - 3 * spread, centers[centers.length - 1] + 3 * spread].concat(
    ...samples.map((sample) => sample.values),
  );
  const [min, max] = extent(values) as [number, number];
  return { label: "Value", spacing: { kind: "linear" }, min, max };
}

function computeDots(
  { values, size }: Sample,
  axis: Axis,
): { x: number; y: number; row: number; group: number }[] {
  const position = createPositionScale(axis);
  return Array.from(sampleRowIndices(values.length, MAX_DOT_COUNT), (row) => ({
    x: position(values[row]),
    y: 0.05 + (0.92 * (row % size)) / size,
    row,
    group: Math.floor(row / size),
  }));
}
