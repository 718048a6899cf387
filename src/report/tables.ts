// Tables with one row or one column per cluster.

import { extent } from "d3-array";
import { NOISE_LABEL } from "../data/labels.ts";
import { getColumnNames } from "../format/columns.ts";
import { createDateFormatter, formatDuration } from "../format/dates.ts";
import {
  createDistinctFormatter,
  formatColumn,
  formatCount,
  formatMeans,
  formatPercent,
  MISSING_TEXT,
} from "../format/numbers.ts";
import { sumBy } from "../math/arrays.ts";
import type { Clustering } from "../models/clustering.ts";
import { type Cell, createTable, getCellText, type TableBlock, type TableColumn } from "./document.ts";

/** A result without its labels, which a SQL fit does not have. */
export type Fit = Omit<Clustering, "labels">;

export type RowCounts = Pick<Fit, "sizes" | "weights" | "noise" | "missing">;

const MAX_LISTED_SIZES = 7;
const MAX_CENTER_TABLE_SIZE = 40;

/** Formats cuts and ranges with enough digits to keep each value on its own side of a cut. */
export function createBoundFormatter(
  { cuts = [], ranges = [] }: Fit,
  isDate = false,
): (value: number) => string {
  const bounds = [...cuts, ...ranges.flat()];
  return isDate ? createDateFormatter(bounds) : createDistinctFormatter(bounds, 5);
}

export function createClusterCell(cluster: number): Cell {
  return cluster === NOISE_LABEL ? { text: "noise", style: "dim" } : { text: String(cluster), cluster };
}

/** Adds a row for the noise to a table with a row per cluster and the columns of `createSizeColumns`. */
export function addNoiseRow(table: TableBlock, counts: RowCounts): TableBlock {
  if (counts.noise === 0) return table;
  const texts: Record<string, string | undefined> = {
    Size: formatCount(counts.noise),
    Share: counts.weights ? undefined : formatPercent(counts.noise / getShareDenominator(counts)),
  };
  const cells = table.head.map((title): Cell => ({ text: texts[getCellText(title)] ?? "", style: "dim" }));
  return { ...table, rows: [...table.rows, cells.with(0, createClusterCell(NOISE_LABEL))] };
}

/** A result has no weight for its noise, so weighted shares are of the clustered rows. */
function getShareDenominator({ sizes, weights, noise }: RowCounts): number {
  return weights ? sumBy(weights, Number) : sumBy(sizes, Number) + noise;
}

export function createClusterColumn(k: number): TableColumn {
  return {
    title: "Cluster",
    cells: Array.from({ length: k }, (_, cluster) => createClusterCell(cluster)),
    isText: true,
  };
}

/** Each cluster's row count, weight and share. */
export function createSizeColumns(counts: RowCounts): TableColumn[] {
  const { sizes, weights } = counts;
  const total = getShareDenominator(counts);
  return [
    { title: "Size", cells: sizes.map(formatCount) },
    ...(weights ? [{ title: "Weight", cells: formatColumn(weights) }] : []),
    { title: "Share", cells: (weights ?? sizes).map((part) => formatPercent(part / total)) },
  ];
}

/** For one column: each class's legend label, range, size, mean and standard deviation. */
export function buildClassTable(
  fit: Fit,
  isDate = false,
  legendLabels?: string[],
  lastColumn?: TableColumn,
): TableBlock {
  const formatBound = createBoundFormatter(fit, isDate);
  const formatRange = ([min, max]: number[]): string => {
    if (Number.isNaN(min)) return MISSING_TEXT;
    return min === max ? formatBound(min) : `${formatBound(min)} to ${formatBound(max)}`;
  };
  const sds = fit.sds.flat();
  return createTable(
    "Clusters",
    createClusterColumn(fit.k),
    legendLabels && { title: "Legend", cells: legendLabels, isText: true },
    fit.ranges && { title: "Range", cells: fit.ranges.map(formatRange), isText: true },
    createSizeColumns(fit),
    { title: "Mean", cells: formatClusterMeans(fit, 0, isDate) },
    { title: "SD", cells: isDate ? sds.map(formatDuration) : formatColumn(sds, 3) },
    lastColumn,
  );
}

/** For many columns: each numeric column's mean in each cluster. Undefined if there are too many to read. */
export function buildCenterTable(fit: Fit, dates: readonly string[]): TableBlock | undefined {
  const columns = [...getColumnNames(fit).entries()].filter(
    ([, name]) => !fit.modes || !Object.hasOwn(fit.modes, name),
  );
  if (
    fit.k === 0 ||
    fit.k > MAX_CENTER_TABLE_SIZE ||
    columns.length === 0 ||
    columns.length > MAX_CENTER_TABLE_SIZE
  )
    return undefined;
  return {
    kind: "table",
    label: "Centers",
    head: ["Mean in cluster", ...createClusterColumn(fit.k).cells],
    rows: columns.map(([column, name]) => [name, ...formatClusterMeans(fit, column, dates.includes(name))]),
    textColumns: [0],
  };
}

/** "50/47/53", or the range of many sizes. */
export function formatSizes(sizes: readonly number[]): string {
  return sizes.length > MAX_LISTED_SIZES
    ? (extent(sizes) as number[]).map(formatCount).join(" to ")
    : sizes.map(formatCount).join("/");
}

function formatClusterMeans({ centers, sds }: Fit, column: number, isDate: boolean): string[] {
  const getCoordinate = (point: number | number[]): number => (Array.isArray(point) ? point[column] : point);
  const means = centers.map(getCoordinate);
  return isDate ? means.map(createDateFormatter(means)) : formatMeans(means, sds.map(getCoordinate));
}
