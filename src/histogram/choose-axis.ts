// Selects an axis that resolves the central values, whatever the tails are.
import { quantileSorted } from "d3-array";
import { createNoValidRowsError } from "../data/read-column.ts";
import { sampleRowIndices } from "../data/select-rows.ts";
import { DAY_MS } from "../format/dates.ts";
import type { Column } from "../kernels/column/column.ts";
import { scanTotal } from "../kernels/column/scan.ts";
import { getNextDown, getNextUp } from "../math/floats.ts";
import { createShiftScale, type ValueRange } from "../math/interval-statistics.ts";
import { findRoundestNumber } from "../math/roundest.ts";
import { type Axis, createLinearizer, type Extent, type Spacing, withDomain } from "./axis.ts";

/** The spacing of an axis. "auto" selects "log" for heavy tails. */
export type Scale = "auto" | "linear" | "log";

const SAMPLE_ROW_COUNT = 4096;
const LINEAR: Spacing = { kind: "linear" };
const LOG: Spacing = { kind: "log" };

/** The tails are heavy if the central 80% of the rows occupy less than this fraction of a linear axis. */
const MIN_CENTRAL_FRACTION = 0.15;
/** The same threshold for the lower half of non-negative values. */
const MIN_LOWER_HALF_FRACTION = 0.12;

/** Values beyond a gap are outliers if the gap exceeds this multiple of the inlier range. */
const OUTLIER_GAP_RATIO = { linear: 8, log: 2, symlog: 2 };

/** The properties of an axis that come from its column. */
export type AxisMetadata = Pick<Axis, "label" | "isDate" | "categories">;

/** The axis for these values. `extent`, where given, is that of a table of which they are a sample. */
export function chooseAxis(
  values: Column,
  metadata: AxisMetadata,
  scale: Scale = "auto",
  extent?: Extent,
): Axis {
  const finiteRange = findRangeWithin(values, -Number.MAX_VALUE, Number.MAX_VALUE);
  if (finiteRange.count === 0) throw createNoValidRowsError();
  const [min, max] = extent ?? [finiteRange.min, finiteRange.max];
  if (min === max) {
    const padding = metadata.isDate ? 2 * DAY_MS : Math.abs(min) / 2 || 1;
    return withDomain({ ...metadata, spacing: LINEAR, min, max }, min - padding, max + padding);
  }
  const sample = [min, ...drawSortedSample(values), max];
  const [inlierMin, inlierMax] = findInlierExtent(sample, LINEAR);
  const inliers = sample.filter((value) => value >= inlierMin && value <= inlierMax);
  const spacing = scale === "linear" || metadata.isDate ? LINEAR : chooseSpacing(inliers, scale === "log");
  const representable = spacing.kind === "log" ? sample.filter((value) => value > 0) : sample;
  return addAxisBreaks(values, { ...metadata, spacing, min, max }, findInlierExtent(representable, spacing));
}

/** Up to `SAMPLE_ROW_COUNT` finite values, ascending. */
export function drawSortedSample(values: Column): Float64Array {
  return Float64Array.from(sampleRowIndices(values.length, SAMPLE_ROW_COUNT), (row) => values[row])
    .filter(Number.isFinite)
    .sort();
}

function chooseSpacing(sorted: number[], isRequested: boolean): Spacing {
  const getQuantile = (probability: number): number => quantileSorted(sorted, probability) as number;
  /** The fraction of the axis between two quantiles. */
  const computeAxisFraction = (spacing: Spacing, from = 0.1, to = 0.9): number => {
    const getCoordinate = (probability: number): number =>
      createLinearizer(spacing)(getQuantile(probability)) / 2;
    return (getCoordinate(to) - getCoordinate(from)) / (getCoordinate(1) - getCoordinate(0));
  };
  const isPositive = sorted[0] > 0;
  const isHeavyTailed =
    computeAxisFraction(LINEAR) < MIN_CENTRAL_FRACTION ||
    (sorted[0] >= 0 && computeAxisFraction(LINEAR, 0, 0.5) < MIN_LOWER_HALF_FRACTION);
  // The logarithms of such close values lose precision.
  const isNarrow = isPositive && sorted[0] > (1 - 1e-6) * getQuantile(1);
  if (!isRequested && !isHeavyTailed) return LINEAR;
  if (
    isPositive &&
    !isNarrow &&
    (isRequested ||
      computeAxisFraction(LOG) >= Math.max(MIN_CENTRAL_FRACTION, 1.2 * computeAxisFraction(LINEAR)))
  )
    return LOG;
  const [low, high] = [getQuantile(0.1), getQuantile(0.9)];
  const symlog = createSymlogSpacing(
    findRoundestNumber(low - (high - low) / 4, high, getQuantile(0.5)),
    sorted,
  );
  return isRequested || computeAxisFraction(symlog) >= 2 * computeAxisFraction(LINEAR) ? symlog : LINEAR;
}

function createSymlogSpacing(origin: number, values: number[]): Spacing {
  const distances = Float64Array.from(values, (value) => Math.abs(value - origin))
    .filter(Boolean)
    .sort();
  // About one standard deviation of a normal center. A smaller unit would make one mode look like two.
  const unit = Math.min(distances[Math.floor((2 / 3) * (distances.length - 1))], Number.MAX_VALUE);
  return { kind: "symlog", origin, unit };
}

/** The extent without outliers, which are at most 5% of the distinct values at each end. */
function findInlierExtent(sorted: number[], spacing: Spacing): Extent {
  const distinct = [...new Set(sorted)];
  const linearized = distinct.map((value) => createLinearizer(spacing)(value) / 2);
  let low = distinct.length < 5 ? 0 : Math.ceil(distinct.length / 20);
  let high = distinct.length - 1 - low;
  const isInlierGap = (gap: number): boolean =>
    gap <= OUTLIER_GAP_RATIO[spacing.kind] * (linearized[high] - linearized[low]);
  for (;;) {
    if (isInlierGap(linearized[low] - linearized[low - 1])) low--;
    else if (isInlierGap(linearized[high + 1] - linearized[high])) high++;
    else return [distinct[low], distinct[high]];
  }
}

/** The sample may omit some inliers, so the exact ends are scanned within a fence around its extent. */
function addAxisBreaks(values: Column, axis: Axis, [low, high]: Extent): Axis {
  if (low === axis.min && high === axis.max) return axis;
  const margin = (high - low) * 2;
  const lowFence =
    axis.spacing.kind === "log" ? Math.max(low * (low / high), Number.MIN_VALUE) : low - margin;
  const inliers = findRangeWithin(values, Math.max(lowFence, axis.min), Math.min(high + margin, axis.max));
  const [min, max] = [Math.min(inliers.min, low), Math.max(inliers.max, high)];
  const below = findRangeWithin(values, axis.min, getNextDown(min));
  const above = findRangeWithin(values, getNextUp(max), axis.max);
  return {
    ...withDomain(axis, min, max),
    ...(axis.min < min && { lowOutliers: [axis.min, Math.max(below.max, axis.min)] }),
    ...(axis.max > max && { highOutliers: [Math.min(above.min, axis.max), axis.max] }),
  };
}

function findRangeWithin(values: Column, min: number, max: number): ValueRange {
  return scanTotal({ values }, createShiftScale(0, 1, false), { min, max });
}
