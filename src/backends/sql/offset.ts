// Shifted and scaled values for moment sums. Where an engine traps overflow and underflow, offsets are limited to
// magnitudes that can be squared: adding and subtracting a threshold rounds anything far below it to 0.
import type { ShiftScale } from "../../math/interval-statistics.ts";
import type { SqlBuilder } from "./sql-builder.ts";

/** Far below the smallest scaled spread that counts as well-conditioned, and its square is a normal double. */
const FLUSH_THRESHOLD = 2 ** -400;

/** Sums of squares of larger values could overflow without scaling. */
export const MAX_UNSCALED_VALUE = 1e100;

/** `double`, shifted and scaled by the entry of `shiftScales` at the integer `index`. */
export function buildScaledOffset(
  builder: SqlBuilder,
  double: string,
  shiftScales: ShiftScale[],
  index = "0",
): string {
  const lookUp = (getValue: (shiftScale: ShiftScale) => number): string =>
    builder.getItem(shiftScales.map(getValue), index);
  const value = flushToZero(
    builder,
    shiftScales[0].log ? `ln(${double})` : double,
    lookUp(({ scale }) => (scale > 0 ? FLUSH_THRESHOLD / scale : 0)),
  );
  const computeShift = ({ origin, scale }: ShiftScale): number =>
    Math.abs(origin * scale) < FLUSH_THRESHOLD ? 0 : origin * scale;
  return `(${value} * ${lookUp(({ scale }) => scale)} - ${lookUp(computeShift)})`;
}

/** `double - origin`. The result is unspecified if either exceeds `MAX_UNSCALED_VALUE`. */
export function buildUnscaledOffset(builder: SqlBuilder, double: string, origin: string): string {
  if (!builder.dialect.trapsRange) return `${double} - ${origin}`;
  const conditions = [double, origin].map((value) =>
    builder.isBetween(value, -MAX_UNSCALED_VALUE, MAX_UNSCALED_VALUE),
  );
  const offset = flushToZero(builder, `${double} - ${origin}`, builder.formatNumber(FLUSH_THRESHOLD));
  return `CASE WHEN ${conditions.join(" AND ")} THEN ${offset} END`;
}

function flushToZero(builder: SqlBuilder, double: string, threshold: string): string {
  return builder.dialect.trapsRange ? `(${double} + ${threshold} - ${threshold})` : double;
}
