import { LEGEND_RULES } from "../api/legend.ts";
import { isIterable } from "../data/read-column.ts";
import { COMMON_OPTIONS } from "../options/common.ts";
import {
  createBooleanSpec,
  createEnumSpec,
  createIntegerSpec,
  createRule,
  type OptionRule,
} from "../options/spec.ts";
import { validateOptions } from "../options/validate.ts";
import { COLOR_RULES, isColor } from "./color-scale.ts";
import { type Canvas, getDefaultDocument } from "./draw/canvas.ts";
import { PROJECTION_NAMES } from "./map/projection-names.ts";
import type { MapSceneOptions } from "./map/scene.ts";
import type { DendrogramSceneOptions } from "./scene/dendrogram.ts";
import type { DistributionSceneOptions } from "./scene/distributions.ts";
import type { ProfilesSceneOptions } from "./scene/profiles.ts";
import type { FitSceneOptions, SceneOptions } from "./scene/scene.ts";
import type { LegendSceneOptions } from "./scene/swatches.ts";

/** The options of every figure. */
export interface FigureOptions {
  /** In pixels. Default 720. */
  width?: number;
  /** A heading inside the figure. */
  title?: string;
  /** The default is the page's document or, in Node, one from linkedom. */
  document?: Document;
}

/** The options of `plotComparison`. */
export interface ComparisonPlotOptions extends FigureOptions, SceneOptions {}

/** The options of `plot`. */
export interface PlotOptions extends FigureOptions, FitSceneOptions {
  /** The height without the title and legend, in pixels. The default depends on `width`. */
  height?: number;
  /** Whether to list the clusters under the plot, if there are at most 16. Default true. */
  legend?: boolean;
}

/** The options of `plotLegend`. */
export interface LegendPlotOptions extends FigureOptions, LegendSceneOptions {}

/** The options of `plotMap`. */
export interface MapOptions extends FigureOptions, MapSceneOptions {
  /** The maximum height without the title and legend, in pixels. */
  height?: number;
  /** Whether to draw the legend under the map. Default true. */
  legend?: boolean;
}

/** The options of `plotQQ` and `plotDistributions`. */
export interface DistributionPlotOptions
  extends FigureOptions,
    DistributionSceneOptions,
    Pick<PlotOptions, "height"> {}

/** The options of `plotProfiles`. */
export interface ProfilesPlotOptions extends FigureOptions, ProfilesSceneOptions {}

/** The options of `plotDendrogram`. */
export interface DendrogramOptions
  extends FigureOptions,
    DendrogramSceneOptions,
    Pick<PlotOptions, "height" | "legend"> {}

export const DEFAULT_WIDTH = 720;

const isString = (value: unknown): boolean => typeof value === "string";
const isStringArray = (value: unknown): boolean => Array.isArray(value) && value.every(isString);
const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;

const createPixelRule = (min: number): OptionRule =>
  createRule(
    `a number of pixels from ${min} to 10000`,
    (value) => typeof value === "number" && value >= min && value <= 10_000,
  );

const COLUMN_RULE = createRule(
  "a column name or index",
  (value) => isString(value) || Number.isInteger(value),
);

export const SCENE_RULES: Record<keyof SceneOptions, OptionRule> = {
  x: COLUMN_RULE,
  y: COLUMN_RULE,
  scale: createEnumSpec(["auto", "linear", "log"]),
  columns: COMMON_OPTIONS.columns,
  dates: createRule("an array of column names", isStringArray),
  weights: COMMON_OPTIONS.weights,
};

export const FIGURE_RULES: Record<keyof FigureOptions, OptionRule> = {
  width: createPixelRule(240),
  title: createRule("a string", isString),
  document: createRule("a DOM document", (value) => typeof Object(value).createElementNS === "function"),
};

export const PLOT_RULES: Record<keyof PlotOptions, OptionRule> = {
  ...FIGURE_RULES,
  ...SCENE_RULES,
  colors: createRule("an array of CSS colors", (value) => Array.isArray(value) && value.every(isColor)),
  height: createPixelRule(140),
  legend: createBooleanSpec(),
};

export const LEGEND_PLOT_RULES: Record<keyof LegendPlotOptions, OptionRule> = {
  ...FIGURE_RULES,
  ...LEGEND_RULES,
  ...COLOR_RULES,
  width: createPixelRule(80),
  labels: createRule("an array of strings", isStringArray),
};

export const MAP_RULES: Record<keyof MapOptions, OptionRule> = {
  ...LEGEND_PLOT_RULES,
  ...FIGURE_RULES,
  height: PLOT_RULES.height,
  legend: PLOT_RULES.legend,
  keys: createRule("an array with the key of each row", isIterable),
  featureKey: createRule(
    "a property name or a function",
    (value) => isString(value) || typeof value === "function",
  ),
  object: createRule("the name of a TopoJSON object", isString),
  projection: createEnumSpec(PROJECTION_NAMES),
  data: createRule("data as for predict()", isObject),
  basemap: createRule("parsed GeoJSON or TopoJSON", isObject),
};

export const DISTRIBUTION_RULES: Record<keyof DistributionPlotOptions, OptionRule> = {
  ...FIGURE_RULES,
  height: PLOT_RULES.height,
  scale: SCENE_RULES.scale,
  columns: COMMON_OPTIONS.columns,
  weights: COMMON_OPTIONS.weights,
  missingValues: COMMON_OPTIONS.missingValues,
};

export const PROFILES_RULES: Record<keyof ProfilesPlotOptions, OptionRule> = {
  ...FIGURE_RULES,
  maxColumns: createIntegerSpec(1),
  colors: PLOT_RULES.colors,
};

export const DENDROGRAM_RULES: Record<keyof DendrogramOptions, OptionRule> = {
  ...FIGURE_RULES,
  height: PLOT_RULES.height,
  legend: PLOT_RULES.legend,
  maxLeaves: createRule(
    "an integer from 2 to 1000",
    (value) => Number.isInteger(value) && Number(value) >= 2 && Number(value) <= 1000,
  ),
};

/** Validates the options against `rules`, and returns their canvas. */
export function createCanvas(
  options: Omit<PlotOptions, keyof SceneOptions>,
  rules: Record<string, OptionRule>,
): Canvas {
  validateOptions(rules, options, "{ width: 500 }");
  const { document = getDefaultDocument(), width = DEFAULT_WIDTH, height, legend = true, title } = options;
  return { document, width, height, legend, title };
}
