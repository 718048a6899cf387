import { bisectRight } from "d3-array";
import { MISSING_LABEL } from "../../data/labels.ts";
import { getClasses } from "../../format/bounds.ts";
import type { Axis } from "../../histogram/axis.ts";
import { type Bin, type Binning, chooseBins, fillBins } from "../../histogram/bins.ts";
import type { Scale } from "../../histogram/choose-axis.ts";
import { sumBy } from "../../math/arrays.ts";
import { getClassEdges } from "../../math/interval-statistics.ts";
import { type ClassInterval, findClassIntervals } from "./class-intervals.ts";
import { type CutMark, formatIntervalLabels, markCuts } from "./cuts.ts";
import { type Fit, getRowLabels, type PlotData, predictColumns } from "./data.ts";
import { type Curves, traceFittedCurves } from "./densities.ts";
import { buildSceneLegend, getSampleCaptions, type SceneLegend } from "./legend.ts";

/** A bin, or the part of it that belongs to one cluster. */
export interface Bar extends ClassInterval {
  base: number;
  height: number;
  /** Whether it reaches the end of its bin. */
  isLast: boolean;
}

/** The figure of a one-column result. */
export interface HistogramScene {
  axis: Axis;
  unit: string;
  kind: "histogram";
  bars: Bar[];
  cuts: CutMark[];
  curves?: Curves;
  legend: SceneLegend;
  captions: string[];
}

/** The maximum by which a cluster's fraction of a bar's width is below its fraction of the rows. Halved in a tall bar. */
const MAX_WIDTH_DEFICIT = 0.6;
/** As a fraction of the axis: 3 pixels on a phone. */
const MIN_VISIBLE_WIDTH = 0.01;

/** The bins of a fitted column. `total` is the whole table's row count or weight, and `unit` says which. */
export function chooseFitBins(
  data: PlotData,
  fit: Fit,
  scale?: Scale,
): Binning & { unit: string; total: number } {
  const ends = (fit.noise > 0 ? undefined : fit.ranges)?.flat().filter(Number.isFinite);
  return {
    ...chooseBins(data, data.axisMetadata[0], { scale, extent: ends && [ends[0], ends[ends.length - 1]] }),
    unit: data.weights ? "Weight" : "Rows",
    total: sumBy((data.weights && fit.weights) || [...fit.sizes, fit.noise], Number),
  };
}

export function buildHistogramScene(data: PlotData, fit: Fit, scale?: Scale): HistogramScene {
  const binning = chooseFitBins(data, fit, scale);
  const { axis, unit, total } = binning;
  const classes = getClasses(fit, axis.isDate);
  const bins = fillBins(data, binning, { splits: getClassEdges(fit.cuts ?? [], classes.closed), total });
  const bars = fit.cuts ? divideBins(bins, fit, axis) : stackBinsByLabel(bins, data, fit);
  const curves = traceFittedCurves(fit, binning, total);
  return {
    kind: "histogram",
    axis,
    unit,
    bars,
    cuts: markCuts(classes, axis),
    curves,
    legend: buildSceneLegend(fit, formatIntervalLabels(classes)),
    captions: getSampleCaptions(data, fit),
  };
}

/** Divides each bin at its cuts. It is stacked instead if that would misrepresent its proportions, or hide a class. */
function divideBins(bins: Bin[], fit: Fit, axis: Axis): Bar[] {
  const intervals = findClassIntervals(fit, axis);
  const maxHeight = Math.max(...bins.map(({ height }) => height));
  const divisions = bins.map((bin) => {
    const { from, to, height } = bin;
    const labels = predictColumns(fit, [bin.parts.map(({ min }) => min)]);
    const parts = bin.parts.map((part, index) => ({ cluster: labels[index], height: part.height }));
    const bars = intervals
      .filter((interval) => interval.from < to && interval.to > from)
      .map((interval) => ({
        cluster: interval.cluster,
        from: Math.max(interval.from, from),
        to: Math.min(interval.to, to),
        base: 0,
        height,
        isLast: interval.to >= to,
      }));
    const getWidth = (label: number): number =>
      sumBy(bars, (bar) => (bar.cluster === label ? bar.to - bar.from : 0));
    const maxDeficit = height > maxHeight / 2 ? MAX_WIDTH_DEFICIT / 2 : MAX_WIDTH_DEFICIT;
    const isDivisible =
      parts.length > 1 &&
      parts.every(
        (part) => getWidth(part.cluster) / (to - from) > Math.max(part.height / height - maxDeficit, 0),
      );
    const visibleParts = parts.filter(
      ({ cluster }) => !isDivisible || getWidth(cluster) >= MIN_VISIBLE_WIDTH,
    );
    return { bin, parts, bars, isDivisible, visibleParts };
  });
  const visibleClusters = new Set(
    divisions.flatMap(({ visibleParts }) => visibleParts.map(({ cluster }) => cluster)),
  );
  return divisions.flatMap(({ bin, parts, bars, isDivisible }) =>
    isDivisible && parts.every(({ cluster }) => visibleClusters.has(cluster)) ? bars : stackParts(bin, parts),
  );
}

/** For a result without cuts, whose clusters and noise may interleave. */
function stackBinsByLabel(bins: Bin[], data: PlotData, fit: Fit): Bar[] {
  const labels = getRowLabels(fit, data);
  const minimums = bins.map(({ parts }) => parts[0].min);
  const weightsByLabel = bins.map(() => new Map<number, number>());
  labels.forEach((label, row) => {
    const weight = data.weights?.[row] ?? 1;
    const weights = weightsByLabel[bisectRight(minimums, data.columns[0][row]) - 1];
    if (label !== MISSING_LABEL && weight > 0) weights.set(label, (weights.get(label) ?? 0) + weight);
  });
  return bins.flatMap((bin, index) => {
    const entries = [...weightsByLabel[index]].sort(([first], [second]) => second - first);
    const factor = bin.height / sumBy(entries, ([, weight]) => weight);
    return stackParts(
      bin,
      entries.map(([cluster, weight]) => ({ cluster, height: weight * factor })),
    );
  });
}

function stackParts({ from, to }: Bin, parts: { cluster: number; height: number }[]): Bar[] {
  let top = 0;
  return parts.map(({ cluster, height }) => {
    const base = top;
    top += height;
    return { from, to, base, height: top, cluster, isLast: true };
  });
}
