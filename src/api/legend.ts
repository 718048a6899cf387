import { createInputError, option } from "../diagnostics/diagnostic.ts";
import { type Classes, type Precision, type RoundedBound, roundBounds, snapCuts } from "../format/bounds.ts";
import { formatDate } from "../format/dates.ts";
import { isFixedNotation } from "../format/numbers.ts";
import { createBooleanSpec, createEnumSpec, createRule, type OptionRule } from "../options/spec.ts";
import { validateOptions } from "../options/validate.ts";
import { type ClassSource, resolveClassSource } from "./classes.ts";

/** One class of a legend. */
export interface LegendEntry {
  /** Such as "1.0 – <6.5". A bound without a sign belongs to the class. */
  label: string;
  /** The unrounded bounds. An outer class ends at the data's minimum or maximum or, if it is open, at an infinity. */
  from: number;
  to: number;
  /** The row count. A saved model and plain cuts have none. */
  count?: number;
}

export interface LegendOptions {
  /** As for `Intl.NumberFormat`. The default is the runtime's locale. */
  locale?: string | string[];
  /** As for `Intl.NumberFormat`. Digits are added where fewer would list a value in the wrong class. */
  format?: Intl.NumberFormatOptions;
  /** Whether the values are milliseconds since 1970. The default is true for a fit to `Date` objects. */
  dates?: boolean;
  /** For plain cuts, the side on which each class is closed. Default "left". */
  closed?: "left" | "right";
}

export const LEGEND_RULES: Record<keyof LegendOptions, OptionRule> = {
  locale: createRule(
    'a language tag, such as "de"',
    (value) => typeof value === "string" || Array.isArray(value),
  ),
  format: createRule(
    'options of Intl.NumberFormat, such as { style: "percent" }',
    (value) => typeof value === "object" && value !== null,
  ),
  dates: createBooleanSpec(),
  closed: createEnumSpec(["left", "right"]),
};

/** Integers in this range are formatted as years, without a thousands separator. */
const [MIN_YEAR, MAX_YEAR] = [1500, 2200];

/**
 * A label for each class of one column. The labels are distinct, mark the open end, and list every fitted value in
 * its own class.
 *
 * @example
 * legend(cluster([1, 2, 3, 10, 11, 12], { k: 2, method: "kmeans" })).map(({ label }) => label); // ["1 – <7", "7 – 12"]
 */
export function legend(
  source: Exclude<ClassSource, { sizes: unknown }>,
  options?: LegendOptions,
): LegendEntry[];
export function legend(
  source: Extract<ClassSource, { sizes: unknown }>,
  options?: LegendOptions,
): Required<LegendEntry>[];
export function legend(source: ClassSource, options?: LegendOptions): LegendEntry[];
export function legend(source: ClassSource, options: LegendOptions = {}): LegendEntry[] {
  validateOptions(LEGEND_RULES, options, '{ locale: "de" }');
  const { classes, sizes } = resolveClassSource(source, options);
  if (!classes)
    throw createInputError(
      "NO_CUTS",
    )`A legend needs the cuts of one column, but this model has none. Fit one column with a method that returns cuts.`;
  const ranges = classes.isExact ? undefined : classes.ranges;
  const [min = Number.NaN, max = Number.NaN] = [ranges?.[0][0], ranges?.at(-1)?.[1]];
  const bounds = [Number.isNaN(min) ? -Infinity : min, ...classes.cuts, Number.isNaN(max) ? Infinity : max];
  return formatClassLabels(classes, options).map((label, index) => ({
    label,
    from: bounds[index],
    to: bounds[index + 1],
    ...(sizes && { count: sizes[index] }),
  }));
}

/** The label of each class. */
export function formatClassLabels(classes: Classes, options: LegendOptions): string[] {
  const integerClasses = classes.isDate ? undefined : snapCuts(classes, 1);
  const { precision, createFormatter } = resolveFormat(options);
  const bounds = roundBounds(integerClasses ?? classes, precision, true);
  const formatBound = classes.isDate
    ? ({ value }: RoundedBound) => formatDate(value)
    : createFormatter(bounds);
  const texts = bounds.map((bound) => (Number.isNaN(bound.value) ? "" : formatBound(bound)));
  const isLeftClosed = classes.closed === "left";
  const lastIndex = classes.cuts.length;

  return texts.slice(1).map((to, index) => {
    const from = texts[index];
    const [min, max] = (!classes.isExact && classes.ranges?.[index]) || [Number.NaN];
    if (min === max) {
      // An inner class stays an interval, unless the interval contains only one integer.
      const isOneInteger = integerClasses && bounds[index + 1].value - bounds[index].value === 1;
      if (index === 0 || index === lastIndex)
        return formatBound({ ...bounds[index && index + 1], value: min });
      if (isOneInteger) return isLeftClosed ? from : to;
    }
    if (from === "") return to === "" ? "All values" : `${isLeftClosed ? "<" : "≤"}${to}`;
    if (to === "") return `${isLeftClosed ? "≥" : ">"}${from}`;
    return `${!isLeftClosed && index > 0 ? ">" : ""}${from} – ${isLeftClosed && index < lastIndex ? "<" : ""}${to}`;
  });
}

/** Separates the digits that `format` requests from its style, since `roundBounds` does the rounding. */
function resolveFormat({ locale, format = {} }: LegendOptions): {
  precision: Precision;
  createFormatter(bounds: RoundedBound[]): (bound: RoundedBound) => string;
} {
  const { minimumFractionDigits = 0, notation, style } = createNumberFormat(locale, format).resolvedOptions();
  const {
    maximumFractionDigits,
    maximumSignificantDigits,
    minimumSignificantDigits,
    roundingIncrement: _,
    ...styleOptions
  } = format as Intl.NumberFormatOptions;
  const percentShift = style === "percent" ? 2 : 0;
  const significantDigits =
    maximumSignificantDigits ?? minimumSignificantDigits ?? (notation === "standard" ? undefined : 2);
  const precision = {
    maxExponent: -percentShift - (maximumFractionDigits ?? minimumFractionDigits),
    significantDigits,
    isExplicit:
      (maximumSignificantDigits ?? (significantDigits ? undefined : maximumFractionDigits)) !== undefined,
  };
  const createFormatter = (bounds: RoundedBound[]) => {
    const values = bounds.map(({ value }) => value).filter(Number.isFinite);
    const isYears =
      style === "decimal" &&
      values.every((value) => Number.isInteger(value) && value >= MIN_YEAR && value <= MAX_YEAR);
    const formats = new Map<number | string, Intl.NumberFormat>();
    return ({ value, exponent }: RoundedBound): string => {
      const isScientific = !isFixedNotation(value) && notation === "standard";
      const decimalCount = Math.min(Math.max(-exponent - percentShift, minimumFractionDigits), 100);
      const hasSharedDecimals = !isScientific && significantDigits === undefined;
      const key = hasSharedDecimals ? decimalCount : String(isScientific);
      const numberFormat =
        formats.get(key) ??
        createNumberFormat(locale, {
          ...(isYears && { useGrouping: false }),
          ...styleOptions,
          ...(isScientific && { notation: "scientific" }),
          ...(hasSharedDecimals
            ? { minimumFractionDigits: decimalCount, maximumFractionDigits: 100 }
            : { minimumSignificantDigits, maximumSignificantDigits: 21, roundingPriority: "auto" }),
        });
      formats.set(key, numberFormat);
      return numberFormat.format(value + 0);
    };
  };
  return { precision, createFormatter };
}

function createNumberFormat(
  locale: LegendOptions["locale"],
  format: Intl.NumberFormatOptions,
): Intl.NumberFormat {
  try {
    return new Intl.NumberFormat(locale, format);
  } catch (error) {
    throw createInputError("INVALID_OPTION", {
      cause: error,
    })`Intl.NumberFormat rejects ${option("locale")} or ${option("format")}: ${(error as Error).message}`;
  }
}
