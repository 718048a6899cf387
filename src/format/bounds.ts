// Rounds class bounds for display. Legends, figures and summaries all use this, so that they agree.
import { computeFiniteWidth, getNextDown, getNextUp } from "../math/floats.ts";
import { createDecimal } from "../math/roundest.ts";
import { DAY_MS, formatDate } from "./dates.ts";
import {
  createCompactFormatter,
  formatFixed,
  isFixedNotation,
  MAX_COMPACT_DIGITS,
  MAX_SHARED_MAGNITUDE_RATIO,
} from "./numbers.ts";

/** The classes of one column. */
export interface Classes {
  cuts: readonly number[];
  closed: "left" | "right";
  /** The minimum and maximum of each class; NaN for an empty one. Absent if the data is unknown. */
  ranges?: readonly (readonly [number, number])[];
  /** Whether the values are milliseconds since 1970. */
  isDate?: boolean;
  /** Whether the cuts are the caller's own, and are therefore never rounded. */
  isExact?: boolean;
}

/** A bound as it is displayed: a multiple of 10^`exponent` or, for a date, of `DATE_STEPS[-exponent]`. */
export interface RoundedBound {
  value: number;
  exponent: number;
}

export interface Precision {
  /** The coarsest precision, as the exponent of the last digit. The default is 0. */
  maxExponent?: number;
  /** The coarsest precision of each bound separately, in place of `maxExponent`. */
  significantDigits?: number;
  /** Whether the caller chose the precision. Digits are then added only to keep every value in its class. */
  isExplicit?: boolean;
}

/** A bound to display as a number from `low` to `high`. */
interface Bound {
  value: number;
  low: number;
  high: number;
  /** The width of the narrower adjacent class. */
  width: number;
}

const DATE_STEPS = [DAY_MS, 60_000, 1000, 1];
/** The maximum rounding error, as a fraction of the class width: one pixel of a class that is 100 wide. */
const TOLERANCE = 0.01;
/** The step from minutes to days is large, so dates get more. */
const DATE_TOLERANCE = 0.05;
/** Without the data, any rounding could move a value to another class. */
const UNKNOWN_DATA_TOLERANCE = 1e-6;
/** A number with more significant digits than this was computed, not recorded, and is too long to display. */
const MAX_RECORDED_DIGITS = 10;

/** The classes of a result or, as `{ model }`, of a saved model. */
export function getClasses(
  fit: Partial<Pick<Classes, "cuts" | "ranges">> & {
    model: Partial<Pick<Classes, "cuts" | "closed">> & { method: string; dateColumns?: readonly number[] };
  },
  isDate?: boolean,
): Classes {
  const { model, ranges, cuts = model.cuts ?? [] } = fit;
  return {
    cuts,
    ranges,
    closed: model.closed ?? "left",
    isDate: isDate ?? (!("axis" in model) && model.dateColumns?.includes(0)),
    isExact: model.method === "manual" && cuts.length > 0,
  };
}

/** The text of each cut. `isCompact` abbreviates large numbers, as 1.34M, where few digits are needed. */
export function formatCuts(classes: Classes, isCompact = false): string[] {
  if (classes.isDate) return roundBounds(classes).map(({ value }) => formatDate(value));
  const isExtreme = !classes.cuts.every(isFixedNotation);
  if (isExtreme || (isCompact && classes.cuts.some((cut) => Math.abs(cut) >= 1e5))) {
    const values = roundBounds(classes, { significantDigits: 3 }).map(({ value }) => value);
    if (isExtreme || values.every((value) => hasAtMostDigits(value, MAX_COMPACT_DIGITS)))
      return values.map(createCompactFormatter(values));
  }
  return roundBounds(classes)
    .map(({ value, exponent }) => formatFixed(value, -exponent))
    .map((text) => (isCompact ? text.replace("-", "−") : text));
}

/**
 * Rounds the cuts to the fewest digits that keep every value in its class. With `includeEnds`, the result also has
 * the minimum first and the maximum last, which are NaN where an outer class is empty.
 */
export function roundBounds(
  classes: Classes,
  precision: Precision = {},
  includeEnds = false,
): RoundedBound[] {
  const { isDate, isExact, ranges, closed } = classes;
  const { maxExponent = 0, significantDigits, isExplicit } = precision;
  const allBounds = listBounds(
    isDate ? (snapCuts(classes, DAY_MS) ?? snapCuts(classes, 1) ?? classes) : classes,
  );
  const bounds = includeEnds ? allBounds : allBounds.slice(1, -1);
  const round = isDate ? roundDate : roundDecimal;
  const roundNearest = closed === "left" ? Math.round : (scaled: number): number => -Math.round(-scaled);

  const getTolerance = (isRecorded: boolean, isNearest: boolean): number => {
    if (isExact) return 0;
    if (isExplicit && isNearest) return 0.49;
    if (!ranges) return isDate ? DATE_TOLERANCE : isRecorded ? 0 : UNKNOWN_DATA_TOLERANCE;
    return isDate ? DATE_TOLERANCE : TOLERANCE;
  };
  /** NaN if the precision is insufficient. */
  const roundBound = ({ value, low, high, width }: Bound, exponent: number): number => {
    const isRecorded = hasAtMostDigits(value, MAX_RECORDED_DIGITS);
    // A bound that is itself a data value rounds away from its class, unless more digits would display it exactly.
    const isDirected = !isRecorded || isDate || isExplicit || significantDigits !== undefined;
    const toInteger =
      isDirected && value === high ? Math.floor : isDirected && value === low ? Math.ceil : roundNearest;
    const rounded = round(value, exponent, toInteger);
    const isValid =
      rounded >= low &&
      rounded <= high &&
      Math.abs(rounded - value) <=
        getTolerance(isRecorded, rounded === round(value, exponent, roundNearest)) * width;
    return isValid || rounded === value ? rounded : Number.NaN;
  };
  const findExponent = (group: Bound[], start: number): number => {
    let exponent = start;
    while (group.some((bound) => Number.isNaN(roundBound(bound, exponent)))) exponent--;
    return exponent;
  };

  const finite = bounds.filter(({ value }) => Number.isFinite(value));
  const widths = finite.map(({ width }) => width);
  const isShared =
    significantDigits === undefined &&
    finite.every(({ value }) => isFixedNotation(value) || isFixedNotation(Math.min(...widths))) &&
    finite.every(({ value }) => Math.abs(value) < 1e15) &&
    Math.max(...widths) <= MAX_SHARED_MAGNITUDE_RATIO * Math.min(...widths);
  // Without the data, rounding to a day could move that whole day to another class.
  const dateExponent = ranges ? 0 : -1;
  const sharedExponent =
    isDate || isShared ? findExponent(finite, isDate ? dateExponent : maxExponent) : undefined;
  return bounds.map((bound) => {
    if (!Number.isFinite(bound.value)) return { value: Number.NaN, exponent: 0 };
    const digitsExponent = splitDecimal(bound.value)[1] + 1 - (significantDigits ?? 1);
    const isUnbounded = significantDigits !== undefined || !isFixedNotation(bound.value);
    const exponent =
      sharedExponent ??
      findExponent([bound], isUnbounded ? digitsExponent : Math.min(digitsExponent, maxExponent));
    return { value: roundBound(bound, exponent) + 0, exponent };
  });
}

/**
 * Moves each cut to the multiple of `step` that divides such multiples identically: x < 2001.5 is x < 2002.
 * Undefined if the data is not known to consist of such multiples, or if two cuts would coincide.
 */
export function snapCuts(classes: Classes, step: number): Classes | undefined {
  const isMultiple = (value: number): boolean => Number.isNaN(value) || Number.isSafeInteger(value / step);
  if (classes.isExact || !classes.ranges?.length || !classes.ranges.flat().every(isMultiple))
    return undefined;
  const toInteger = classes.closed === "left" ? Math.ceil : Math.floor;
  const cuts = listBounds(classes)
    .slice(1, -1)
    .map(({ value, low, high, width }) => {
      const nearest = step * Math.round(value / step);
      // In a wide class one step is negligible, and the bound is rounded like any other.
      const isNegligible = !classes.isDate && step < TOLERANCE * width && nearest >= low && nearest <= high;
      return isNegligible ? nearest : step * toInteger(value / step);
    });
  return new Set(cuts).size === cuts.length ? { ...classes, cuts } : undefined;
}

/** The minimum, the cuts and the maximum. */
function listBounds({ cuts, closed, ranges = [], isExact }: Classes): Bound[] {
  const ends = isExact ? [] : ranges;
  const values = [ends[0]?.[0] ?? Number.NaN, ...cuts, ends.at(-1)?.[1] ?? Number.NaN];
  return values.map((value, index) => {
    const below = ends.findLast(([min], label) => label < index && !Number.isNaN(min))?.[1] ?? -Infinity;
    const above = ends.find(([min], label) => label >= index && !Number.isNaN(min))?.[0] ?? Infinity;
    const isCut = index > 0 && index <= cuts.length;
    const widths = [
      computeFiniteWidth(values[index - 1], value),
      computeFiniteWidth(value, values[index + 1]),
    ].filter((width) => width > 0);
    return {
      value,
      low: isCut && closed === "left" && below > -Infinity ? getNextUp(below) : below,
      high: isCut && closed === "right" && above < Infinity ? getNextDown(above) : above,
      width: widths.length > 0 ? Math.min(...widths) : Math.abs(value),
    };
  });
}

/** Rounds in decimal, since division by a power of 10 is inexact. */
function roundDecimal(value: number, exponent: number, toInteger: (scaled: number) => number): number {
  const [mantissa, magnitude] = splitDecimal(value);
  if (value === 0 || magnitude - exponent >= 15) return value;
  // 15 digits remove the error of a midpoint such as 0.07949999999999999.
  const scaled = Number(Number(`${mantissa}e${magnitude - exponent}`).toPrecision(15));
  return createDecimal(toInteger(scaled), exponent);
}

function roundDate(time: number, exponent: number, toInteger: (scaled: number) => number): number {
  const step = DATE_STEPS[-exponent];
  return step ? step * toInteger(time / step) : time;
}

function splitDecimal(value: number): [mantissa: string, exponent: number] {
  const [mantissa, exponent] = value.toExponential().split("e");
  return [mantissa, Number(exponent)];
}

function hasAtMostDigits(value: number, digitCount: number): boolean {
  return Number(value.toPrecision(digitCount)) === value;
}
