import { bisectRight, group, pairs, range, tickStep } from "d3-array";
import type { Dataset } from "../data/dataset.ts";
import { scanClasses } from "../kernels/column/scan.ts";
import { sumBy } from "../math/arrays.ts";
import { clamp, getNextUp } from "../math/floats.ts";
import { createShiftScale } from "../math/interval-statistics.ts";

import { type Axis, type Extent, getAxisValue, OUTLIER_OFFSET, withDomain } from "./axis.ts";
import { type AxisMetadata, chooseAxis, drawSortedSample, type Scale } from "./choose-axis.ts";

/** An axis divided into bins of equal length. */
export interface Binning {
  axis: Axis;
  /** The bin edges as values, from `axis.min` to `axis.max`. */
  edges: number[];
}

export interface BinningOptions {
  scale?: Scale;
  /** The extent of the whole table, if the values are a sample of it. */
  extent?: Extent;
  /** Default 90. */
  maxBinCount?: number;
}

type WeightedValues = Pick<Dataset, "columns" | "rowCount" | "weights">;

/** A bar of a histogram, between two positions on its axis. */
export interface Bin {
  from: number;
  to: number;
  /** The row count, or the total weight. */
  height: number;
  /** The minimum and height of each part between the splits inside the bin. */
  parts: { min: number; height: number }[];
}

/** Chooses the axis and the bins for the first column of `data`. */
export function chooseBins(
  { columns: [values], rowCount }: WeightedValues,
  metadata: AxisMetadata,
  { scale, extent, maxBinCount = 90 }: BinningOptions = {},
): Binning {
  const axis = chooseAxis(values, metadata, scale, extent);
  // Twice the Rice rule. An odd count centers a constant column.
  const binCount = Math.min(Math.max(4 * Math.cbrt(rowCount), 16) | 1, maxBinCount);
  const step = findResolution(axis, drawSortedSample(values));
  const edges = step
    ? createAlignedEdges(axis, step, binCount, maxBinCount)
    : createUniformEdges(axis, binCount);
  return { axis: { ...withDomain(axis, edges[0], edges[edges.length - 1]), step }, edges };
}

/**
 * The non-empty bins, including one for the outliers on each side. `total` rescales the sum of the heights, such as
 * from a sample to its table.
 */
export function fillBins(
  { columns, weights }: WeightedValues,
  { edges }: Binning,
  { splits = [], total }: { splits?: number[]; total?: number } = {},
): Bin[] {
  const count = edges.length - 1;
  const closed = edges.with(count, getNextUp(edges[count]));
  const allEdges = [...closed, ...splits].sort((first, second) => first - second);
  const shiftScales = new Array(allEdges.length + 1).fill(createShiftScale(0, 1, false));
  const pieces = scanClasses({ values: columns[0], weights }, { edges: allEdges, shiftScales });
  const factor = total === undefined ? 1 : total / sumBy(pieces, ({ weight }) => weight);
  const parts = pieces
    .filter(({ weight }) => weight > 0)
    .map(({ min, weight }) => ({ min, height: weight * factor }));
  return [...group(parts, ({ min }) => bisectRight(closed, min) - 1)].map(([index, binParts]) => {
    const isOutlier = index < 0 || index === count;
    const middle = isOutlier ? (index < 0 ? -OUTLIER_OFFSET : 1 + OUTLIER_OFFSET) : (index + 0.5) / count;
    const halfWidth = (isOutlier ? Math.min(1 / count, OUTLIER_OFFSET / 2) : 1 / count) / 2;
    return {
      from: middle - halfWidth,
      to: middle + halfWidth,
      height: sumBy(binParts, ({ height }) => height),
      parts: binParts,
    };
  });
}

function createUniformEdges(axis: Axis, count: number): number[] {
  return [
    axis.min,
    ...range(1, count).map((edge) => clamp(getAxisValue(axis, edge / count), axis.min, axis.max)),
    axis.max,
  ];
}

/** Bins that each span a whole number of steps, which prevents aliasing of rounded data. */
function createAlignedEdges(
  { min, max }: Axis,
  step: number,
  binCount: number,
  maxBinCount: number,
): number[] {
  const stepCount = Math.round((max - min) / step) + 1;
  const width = step * Math.max(Math.round(stepCount / binCount), Math.ceil(stepCount / maxBinCount));
  const start = min - step / 2;
  return range(Math.floor((max - start) / width) + 2).map((edge) => start + edge * width);
}

/** The step that the values are rounded to, if it is coarse enough to cause aliasing. */
function findResolution({ spacing, min, max }: Axis, sample: Float64Array): number | undefined {
  const distinct = [...new Set(sample)].filter((value) => value >= min && value <= max);
  const hasRoom = Number.isFinite(4 * Math.max(-min, max));
  if (spacing.kind !== "linear" || distinct.length < 2 || !hasRoom) return undefined;
  const gaps = pairs(distinct, (low, high) => high - low);
  const minGap = Math.min(...gaps);
  const dividesAllGaps = (step: number): boolean =>
    gaps.every((gap) => Math.abs(gap / step - Math.round(gap / step)) < 1e-3);
  return [minGap, tickStep(0, minGap, 2), tickStep(0, minGap, 10)].find(
    (step) => (max - min) / step < 1e4 && dividesAllGaps(step),
  );
}
