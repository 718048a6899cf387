import { type ClassSource, type ResolvedSource, resolveClassSource } from "../../api/classes.ts";
import { formatClassLabels, type LegendOptions } from "../../api/legend.ts";
import { formatCount } from "../../format/numbers.ts";
import { buildColorScale, type ColorScale, type ColorScaleOptions } from "../color-scale.ts";

export interface LegendSceneOptions extends LegendOptions, ColorScaleOptions {
  /** The name of each class, in place of its interval or number. */
  labels?: readonly string[];
}

/** One line of a map legend. */
export interface Swatch {
  color: string;
  label: string;
  /** The row count, if it is known. */
  detail: string;
}

export interface LegendScene {
  kind: "legend";
  swatches: Swatch[];
}

export function buildLegendScene(source: ClassSource, options: LegendSceneOptions = {}): LegendScene {
  const resolved = resolveClassSource(source, options);
  const hasMissing = !!resolved.missing || options.missingColor !== undefined;
  return {
    kind: "legend",
    swatches: buildSwatches(resolved, buildColorScale(resolved, options), options, hasMissing),
  };
}

export function buildSwatches(
  { classes, sizes, noise }: ResolvedSource,
  { colors, noiseColor, missingColor }: ColorScale,
  options: LegendSceneOptions,
  hasMissing: boolean,
): Swatch[] {
  const intervals = classes && formatClassLabels(classes, options);
  return [
    ...colors.map((color, index) => ({
      color,
      label: options.labels?.[index] ?? intervals?.[index] ?? `Cluster ${index}`,
      detail: sizes ? `(${formatCount(sizes[index])})` : "",
    })),
    ...(noise ? [{ color: noiseColor, label: "Noise", detail: `(${formatCount(noise)})` }] : []),
    ...(hasMissing ? [{ color: missingColor, label: "No data", detail: "" }] : []),
  ];
}
