import { range } from "d3-array";
import { createPositionScale, getAxisValue } from "../../histogram/axis.ts";
import type { Binning } from "../../histogram/bins.ts";
import { sumBy } from "../../math/arrays.ts";
import { createLogDensity } from "../../models/density.ts";
import { createDistribution, isDistributionFamily } from "../../statistics/distributions.ts";
import type { Fit } from "./data.ts";

/** A position on the x-axis, and a position or a height on the y-axis. */
export type Point = [x: number, y: number];

/** The distribution that a method fitted, in the units of the histogram's bars. */
export interface Curves {
  /** Such as "the fitted mixture". */
  name: string;
  total: Point[];
  /** The components of a mixture. */
  components: Point[][];
}

type RealFunction = (value: number) => number;

const CURVE_SEGMENT_COUNT = 240;
const MAX_COMPONENT_CURVE_COUNT = 12;

/** Undefined for a method that fits no distribution, such as k-means. `total` is the sum of the bars' heights. */
export function traceFittedCurves(fit: Fit, binning: Binning, total: number): Curves | undefined {
  const logDensities = getLogDensities(fit);
  if (logDensities.length === 0 || !fit.ranges?.some(([min, max]) => min < max)) return undefined;
  const densities = logDensities.map((logDensity) => (value: number) => total * Math.exp(logDensity(value)));
  const traceCurve = (density: RealFunction): Point[] =>
    traceDensity(density, binning, fit.centers as number[]);
  const mixtureName = fit.k > 1 ? "mixture" : "distribution";
  return {
    name: `the fitted ${isDistributionFamily(fit.method) ? `${fit.method} distribution` : mixtureName}`,
    total: traceCurve((value) => sumBy(densities, (density) => density(value))),
    components:
      densities.length > 1 && densities.length <= MAX_COMPONENT_CURVE_COUNT ? densities.map(traceCurve) : [],
  };
}

/** A density as the expected height of a bin along the axis. It is also evaluated at `modes`, which may be narrow. */
export function traceDensity(density: RealFunction, { axis, edges }: Binning, modes: number[] = []): Point[] {
  const positions = [
    ...range(CURVE_SEGMENT_COUNT + 1).map((step) => step / CURVE_SEGMENT_COUNT),
    ...modes.map(createPositionScale(axis)).filter((position) => position > 0 && position < 1),
  ].sort((first, second) => first - second);
  const halfWidth = 0.5 / (edges.length - 1);
  return positions.map((position) => {
    const binWidth = getAxisValue(axis, position + halfWidth) - getAxisValue(axis, position - halfWidth);
    return [position, density(getAxisValue(axis, position)) * binWidth];
  });
}

/** The weighted log density of each component. */
function getLogDensities({
  method,
  model,
  parameters,
  logLikelihood,
  ranges = [],
  sizes,
  weights = sizes,
}: Fit): RealFunction[] {
  if (model.preprocessing?.length) return [];
  if (isDistributionFamily(method))
    return parameters ? [createDistribution(method, parameters).logDensity] : [];
  if (logLikelihood === undefined || !("cuts" in model)) return [];
  if ("densities" in model && model.densities) return model.densities.map(createLogDensity);
  // The model of a uniform mixture has no densities: each class is uniform over its range.
  const totalWeight = sumBy(weights, Number);
  return ranges.map(
    ([min, max], index) =>
      (value) =>
        min < max && value >= min && value <= max
          ? Math.log(weights[index] / totalWeight / (max - min))
          : -Infinity,
  );
}
