// The figures that check fitted distributions against one column.
import { range } from "d3-array";
import { type DistributionFit, fitDistributions } from "../../api/fit-distributions.ts";
import type { Data } from "../../data/dataset.ts";
import { createNoValidRowsError } from "../../data/read-column.ts";
import { readDataset, type Selection } from "../../data/read-dataset.ts";
import { createInputError, value } from "../../diagnostics/diagnostic.ts";
import { formatFixed, formatNumber } from "../../format/numbers.ts";
import { type Axis, createClampedScale, getAxisValue, withDomain } from "../../histogram/axis.ts";
import { type Bin, chooseBins, fillBins } from "../../histogram/bins.ts";
import { chooseAxis, type Scale } from "../../histogram/choose-axis.ts";
import { findFirstIndex, findIndices, sumBy } from "../../math/arrays.ts";
import {
  createDistribution,
  type DistributionFamily,
  isDistributionFamily,
} from "../../statistics/distributions.ts";
import type { Fit, PlotData, PlotDataOptions } from "./data.ts";
import { type Point, traceDensity } from "./densities.ts";

/** An entry of `fitDistributions`, or the result of a method that cuts a distribution. */
export type DistributionSource = Pick<DistributionFit, "family" | "parameters"> | Fit;

export interface DistributionSceneOptions extends Pick<PlotDataOptions, "weights"> {
  scale?: Scale;
  /** The column to draw, if the data has several. */
  columns?: PlotDataOptions["columns"];
  missingValues?: readonly number[];
}

/** Observed against fitted quantiles, on two equal axes. Points are in axis positions. */
export interface QQScene {
  kind: "qq";
  axes: [Axis, Axis];
  points: Point[];
  captions: string[];
}

/** A histogram, and the densities of the best fits in the units of its bars. */
export interface DistributionsScene {
  kind: "distributions";
  axis: Axis;
  unit: string;
  bins: Bin[];
  curves: { name: string; points: Point[] }[];
}

const MAX_QQ_POINT_COUNT = 500;
/** More curves could not be told apart. */
const MAX_CURVE_COUNT = 4;
const PADDING = 0.03;

export function buildQQScene(
  data: Data,
  source: DistributionSource | undefined,
  options: DistributionSceneOptions = {},
): QQScene {
  const column = readColumn(data, options);
  const { family, parameters } = resolveDistribution(source ?? fitColumn(column)[0]);
  const { quantile } = createDistribution(family, parameters);
  const quantiles = selectOrderStatistics(column)
    .map(({ probability, observed }): Point => [quantile(probability), observed])
    .filter(([fitted]) => Number.isFinite(fitted));
  const [{ label }] = column.axisMetadata;
  const unpadded = chooseAxis(quantiles.flat(), { label }, options.scale);
  const axis = withDomain(unpadded, getAxisValue(unpadded, -PADDING), getAxisValue(unpadded, 1 + PADDING));
  const getPosition = createClampedScale(axis);
  const parameterList = Object.entries(parameters).map(
    ([name, parameter]) => `${name} = ${formatNumber(parameter)}`,
  );
  return {
    kind: "qq",
    axes: [{ ...axis, label: `Quantiles of the fitted ${family} distribution` }, axis],
    points: quantiles.map((point) => point.map(getPosition) as Point),
    captions: [parameterList.join(", "), "Line: a perfect fit"],
  };
}

export function buildDistributionsScene(
  data: Data,
  fits: readonly DistributionFit[] | undefined,
  options: DistributionSceneOptions = {},
): DistributionsScene {
  const column = readColumn(data, options);
  const bestFits = (fits ?? fitColumn(column)).slice(0, MAX_CURVE_COUNT);
  const binning = chooseBins(column, column.axisMetadata[0], { scale: options.scale });
  const bins = fillBins(column, binning);
  const total = sumBy(bins, ({ height }) => height);
  const curves = bestFits.map((fit) => {
    const { family, parameters } = resolveDistribution(fit);
    const { logDensity } = createDistribution(family, parameters);
    const bicDifference = fit.bic - bestFits[0].bic;
    return {
      name:
        bicDifference > 0
          ? `${family}, BIC +${formatFixed(bicDifference, bicDifference < 10 ? 1 : 0)}`
          : family,
      points: traceDensity((x) => total * Math.exp(logDensity(x)), binning),
    };
  });
  return {
    kind: "distributions",
    axis: binning.axis,
    unit: column.weights ? "Weight" : "Rows",
    bins,
    curves,
  };
}

function readColumn(data: Data, options: DistributionSceneOptions): PlotData {
  const dataset = readDataset(data, options as Selection);
  if (dataset.columns.length !== 1)
    throw createInputError(
      "TOO_MANY_COLUMNS",
    )`The data must have 1 column; received ${dataset.columns.length}.`;
  return { ...dataset, axisMetadata: [{ label: dataset.names?.[0] ?? "Value" }] };
}

function fitColumn({ columns, weights }: PlotData): DistributionFit[] {
  return fitDistributions(columns[0], { weights });
}

function resolveDistribution(source: DistributionSource): {
  family: DistributionFamily;
  parameters: Record<string, number>;
} {
  const { method, family = method, parameters } = Object(source);
  if (isDistributionFamily(family) && parameters) return { family, parameters };
  throw createInputError(
    "INVALID_RESULT",
  )`The distribution must be an entry of fitDistributions(), or the result of a method that cuts a distribution; received ${value(family ?? source)}.`;
}

/** The order statistics with Hazen's plotting positions. A subset is evenly spaced in log-odds, which keeps both tails. */
function selectOrderStatistics({
  columns: [values],
  weights,
}: PlotData): { probability: number; observed: number }[] {
  const rows =
    weights &&
    findIndices(values, (cell, row) => Number.isFinite(cell) && weights[row] > 0).sort(
      (first, second) => values[first] - values[second],
    );
  const sorted = rows
    ? Float64Array.from(rows, (row) => values[row])
    : Float64Array.from(values).filter(Number.isFinite).sort();
  const count = sorted.length;
  if (count === 0) throw createNoValidRowsError(values.length);
  let total = 0;
  const midRanks = sorted.map((_, index) => {
    const weight = rows ? weights[rows[index]] : 1;
    total += weight;
    return total - weight / 2;
  });
  const findRank = (step: number): number => {
    const logOdds = Math.log(2 * count) * ((2 * step) / (MAX_QQ_POINT_COUNT - 1) - 1);
    return Math.min(
      findFirstIndex(count, (index) => midRanks[index] >= total / (1 + Math.exp(-logOdds))),
      count - 1,
    );
  };
  const ranks =
    count <= MAX_QQ_POINT_COUNT
      ? range(count)
      : [...new Set([0, ...range(MAX_QQ_POINT_COUNT).map(findRank), count - 1])];
  return ranks.map((rank) => ({ probability: midRanks[rank] / total, observed: sorted[rank] }));
}
