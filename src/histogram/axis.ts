import { clamp, computeFiniteWidth, interpolate } from "../math/floats.ts";

/** The minimum and maximum of some values. */
export type Extent = [min: number, max: number];

/** How an axis spaces its values. "symlog" is linear within `unit` of `origin`, and logarithmic on both sides beyond. */
export type Spacing = { kind: "linear" | "log" } | { kind: "symlog"; origin: number; unit: number };

/** Maps values to positions: 0 at `min` and 1 at `max`. */
export interface Axis {
  label: string;
  spacing: Spacing;
  min: number;
  max: number;
  /** The extent of the outliers below `min`. They share one position beyond an axis break. */
  lowOutliers?: Extent;
  highOutliers?: Extent;
  /** The resolution of rounded values, and the minimum distance between ticks. */
  step?: number;
  /** Whether the values are milliseconds since 1970. */
  isDate?: boolean;
  /** The category at each integer value, if the column is categorical. */
  categories?: string[];
}

/** The title suffix for each spacing. A linear axis has none. */
export const SPACING_NAMES: Record<Spacing["kind"], string> = {
  linear: "",
  log: "log scale",
  symlog: "log-like scale",
};

/** The distance of the outlier positions from the ends of the axis. */
export const OUTLIER_OFFSET = 0.1;

/** The transform under which the spacing is linear. */
export function createLinearizer(spacing: Spacing): (value: number) => number {
  if (spacing.kind !== "symlog") return spacing.kind === "log" ? Math.log : (value) => value;
  const { origin, unit } = spacing;
  return (value) => {
    const distance = value < origin ? computeFiniteWidth(value, origin) : computeFiniteWidth(origin, value);
    const ratio = distance / unit;
    const linearized = Number.isFinite(ratio) ? Math.asinh(ratio) : Math.log(distance) - Math.log(unit / 2);
    return value < origin ? -linearized : linearized;
  };
}

/** The function from a value to its position. */
export function createPositionScale({ spacing, min, max }: Axis): (value: number) => number {
  const linearize = createLinearizer(spacing);
  // Halve the coordinates where their difference would overflow.
  const factor = Number.isFinite(linearize(max) - linearize(min)) ? 1 : 0.5;
  const start = linearize(min) * factor;
  const width = linearize(max) * factor - start;
  return (value) => (linearize(value) * factor - start) / width;
}

/** As {@link createPositionScale}, but outliers map to their position beyond the break. */
export function createClampedScale(axis: Axis): (value: number) => number {
  const position = createPositionScale(axis);
  const below = axis.lowOutliers ? -OUTLIER_OFFSET : 0;
  const above = axis.highOutliers ? 1 + OUTLIER_OFFSET : 1;
  return (value) => (value < axis.min ? below : value > axis.max ? above : position(value));
}

/** The value at a position. */
export function getAxisValue({ spacing, min, max }: Axis, position: number): number {
  const linearize = createLinearizer(spacing);
  const linearized = interpolate(linearize(min), linearize(max), position);
  if (spacing.kind !== "symlog") return spacing.kind === "log" ? Math.exp(linearized) : linearized;
  const growth = Math.exp(Math.abs(linearized) + Math.log(spacing.unit / 2));
  return spacing.origin + Math.sign(linearized) * growth * -Math.expm1(-2 * Math.abs(linearized));
}

/** A copy of the axis with the domain `min` to `max`. */
export function withDomain(axis: Axis, min: number, max: number): Axis {
  const minValue = axis.spacing.kind === "log" ? Number.MIN_VALUE : -Number.MAX_VALUE;
  return { ...axis, min: Math.max(min, minValue), max: Math.min(max, Number.MAX_VALUE) };
}

/** The positions that a drawing of the axis must cover. */
export function getSpan({ lowOutliers, highOutliers }: Axis): Extent {
  return [lowOutliers ? -1.3 * OUTLIER_OFFSET : 0, highOutliers ? 1 + 1.3 * OUTLIER_OFFSET : 1];
}

/** The position of a cut. One among the outliers maps to the break, and one beyond all values to the end. */
export function getCutPosition(axis: Axis, cut: number): number {
  if (axis.lowOutliers && cut < axis.min)
    return cut > axis.lowOutliers[0] ? -OUTLIER_OFFSET / 2 : getSpan(axis)[0];
  if (axis.highOutliers && cut > axis.max)
    return cut <= axis.highOutliers[1] ? 1 + OUTLIER_OFFSET / 2 : getSpan(axis)[1];
  return createPositionScale(axis)(clamp(cut, axis.min, axis.max));
}
