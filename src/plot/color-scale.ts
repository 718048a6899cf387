import { bisectLeft, bisectRight } from "d3-array";
import * as chromatic from "d3-scale-chromatic";
import { type ClassSource, type ResolvedSource, resolveClassSource } from "../api/classes.ts";
import { LEGEND_RULES, type LegendOptions } from "../api/legend.ts";
import { NOISE_LABEL } from "../data/labels.ts";
import { createInputError, option, value } from "../diagnostics/diagnostic.ts";
import { formatSuggestion } from "../diagnostics/suggest.ts";
import { createBooleanSpec, createNumberSpec, createRule, type OptionRule } from "../options/spec.ts";
import { validateOptions } from "../options/validate.ts";
import { interpolateColors, NOISE_COLOR, resolveClusterColors } from "./draw/colors.ts";

/** The ColorBrewer schemes of each type (Brewer, Harrower and Pennsylvania State University). The first is the default. */
export const SCHEME_NAMES = {
  sequential:
    "YlGnBu Blues Greens Greys Oranges Purples Reds BuGn BuPu GnBu OrRd PuBu PuBuGn PuRd RdPu YlGn YlOrBr YlOrRd".split(
      " ",
    ),
  diverging: "RdBu BrBG PiYG PRGn PuOr RdGy RdYlBu RdYlGn Spectral".split(" "),
  categorical: "Dark2 Accent Paired Pastel1 Pastel2 Set1 Set2 Set3".split(" "),
};

type SchemeType = keyof typeof SCHEME_NAMES;

export interface ColorScaleOptions extends Pick<LegendOptions, "closed"> {
  /**
   * A ColorBrewer scheme such as "Blues"; "sequential", "diverging" or "categorical" for the default of that type; or
   * one color for each class. The default is sequential for one column, and otherwise categorical.
   */
  scheme?: string | readonly string[];
  reverse?: boolean;
  /** The value at the neutral color of a diverging scheme. The default is 0 if the cuts span it, or else the middle class. */
  center?: number;
  /** Default "#cccccc". */
  missingColor?: string;
}

/** Maps a value of the classified column to a color. For a fit without cuts, it maps a label. */
export interface ColorScale {
  (value: number | bigint | Date | null | undefined): string;
  /** The color of each class. */
  colors: string[];
  missingColor: string;
  noiseColor: string;
  /** The color of a label, including the missing and noise labels. */
  getLabelColor(label: number): string;
}

/** Excludes quotes, angle brackets and `url(...)`, since a color is written into an SVG attribute. */
const CSS_COLOR = /^(#[\da-f]{3,8}|[a-z]+|(rgba?|hsla?|hwb|(ok)?(lab|lch)|color|var)\([\w\s.,%/+-]*\))$/i;
export const isColor = (color: unknown): boolean => typeof color === "string" && CSS_COLOR.test(color);
/** The eighth color of Dark2 is gray, which stands for noise. */
const MAX_DARK2_COUNT = 7;

export const COLOR_RULES: Record<keyof ColorScaleOptions, OptionRule> = {
  scheme: createRule(
    'the name of a scheme, such as "Blues", or an array of CSS colors',
    (scheme) => typeof scheme === "string" || (Array.isArray(scheme) && scheme.every(isColor)),
  ),
  reverse: createBooleanSpec(),
  center: createNumberSpec(undefined),
  missingColor: createRule('a CSS color, such as "#cccccc"', isColor),
  closed: LEGEND_RULES.closed,
};

/**
 * A color scale for a result, a saved model or the cuts from `breaks`.
 *
 * @example
 * const color = createColorScale(cluster(rates, { k: 5 }), { scheme: "Blues" });
 * color(0.08); // "#bdd7e7"
 */
export function createColorScale(source: ClassSource, options: ColorScaleOptions = {}): ColorScale {
  validateOptions(COLOR_RULES, options, '{ scheme: "Blues" }');
  return buildColorScale(resolveClassSource(source, options), options);
}

export function buildColorScale(source: ResolvedSource, options: ColorScaleOptions): ColorScale {
  const { classes } = source;
  const { missingColor = "#cccccc" } = options;
  const colors = selectColors(source, options);
  const getLabelColor = (label: number): string =>
    label === NOISE_LABEL ? NOISE_COLOR : (colors[label] ?? missingColor);
  const bisect = classes?.closed === "right" ? bisectLeft : bisectRight;
  const getColor = (cell: unknown): string => {
    const number = cell === null || cell === "" ? Number.NaN : Number(cell);
    if (!Number.isFinite(number) || source.model?.missingValues?.includes(number)) return missingColor;
    return getLabelColor(classes ? bisect(classes.cuts, number) : number);
  };
  return Object.assign(getColor, { colors, missingColor, noiseColor: NOISE_COLOR, getLabelColor });
}

function selectColors(
  { k, classes }: ResolvedSource,
  { scheme, reverse, center }: ColorScaleOptions,
): string[] {
  const applyReverse = (colors: readonly string[]): string[] => (reverse ? colors.toReversed() : [...colors]);
  if (typeof scheme === "object") return applyReverse(resolveClusterColors(scheme, k, "scheme") ?? []);
  const defaultType = center === undefined ? (classes ? "sequential" : "categorical") : "diverging";
  const [type, name] = findScheme(scheme ?? defaultType, k);
  if (center !== undefined && (type !== "diverging" || !classes))
    throw createInputError(
      "CONFLICTING_OPTIONS",
    )`${option("center")} needs a diverging ${option("scheme")} and the cuts of one column.`;
  const palettes = (chromatic as Record<string, unknown>)[`scheme${name}`];
  if (type === "categorical") {
    const palette = palettes as string[];
    return applyReverse(k <= palette.length ? palette.slice(0, k) : interpolateColors(palette, k));
  }
  const getPalette = (count: number): string[] => {
    const bySize = palettes as string[][];
    return applyReverse(bySize[count] ?? interpolateColors(bySize[count < 3 ? 3 : bySize.length - 1], count));
  };
  const cuts = classes?.cuts ?? [];
  const neutralValue = center ?? (cuts[0] <= 0 && cuts[cuts.length - 1] >= 0 ? 0 : undefined);
  if (type === "sequential" || neutralValue === undefined) return getPalette(k);
  // Take a symmetric palette, and drop the colors that the shorter side has no class for.
  const lowerCount = bisectRight(cuts, neutralValue);
  const upperCount = cuts.length - bisectLeft(cuts, neutralValue);
  const sideCount = Math.max(lowerCount, upperCount);
  const palette = getPalette(2 * sideCount + k - lowerCount - upperCount);
  return palette.slice(sideCount - lowerCount, sideCount - lowerCount + k);
}

function findScheme(scheme: string, k: number): [SchemeType, name: string] {
  for (const [type, names] of Object.entries(SCHEME_NAMES) as [SchemeType, string[]][]) {
    if (scheme === type) return [type, type === "categorical" && k > MAX_DARK2_COUNT ? "Paired" : names[0]];
    const name = names.find((candidate) => candidate.toLowerCase() === scheme.toLowerCase());
    if (name) return [type, name];
  }
  const known = Object.entries(SCHEME_NAMES).flat(2);
  throw createInputError(
    "INVALID_OPTION",
  )`${option("scheme")} must be "sequential", "diverging", "categorical" or a ColorBrewer scheme such as "Blues"; received ${value(scheme)}.${formatSuggestion(scheme, known)}`;
}
