// Every color has sufficient contrast on white and on near-black, so one palette serves both themes.

import { range } from "d3-array";
import { createInputError, option } from "../../diagnostics/diagnostic.ts";

/** Indigo to gold. Lightness is monotonic, so the order is visible with color blindness and in grayscale. */
const ORDERED_COLORS = ["#5b49c2", "#2f7fc6", "#1ca5a2", "#6fc25b", "#edc32f"];

/** Six of Okabe and Ito's colors, with a lighter blue; three of Paul Tol's; and a lavender. Gray is reserved for noise. */
export const CATEGORICAL_COLORS = [
  "#1f7fc4",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#56b4e9",
  "#d55e00",
  "#999933",
  "#aa4499",
  "#9a7fd6",
  "#44aa99",
];

export const NOISE_COLOR = "#8b949e";

/** A color for each of k clusters. Categorical colors repeat after 10; the cluster numbers distinguish them. */
export function getClusterColors(k: number, isOrdered: boolean): string[] {
  if (!isOrdered) return range(k).map((cluster) => CATEGORICAL_COLORS[cluster % CATEGORICAL_COLORS.length]);
  // The ends of the ramp are too far apart for one or two classes.
  return k <= 2
    ? [interpolateColors(ORDERED_COLORS, 6)[1], ORDERED_COLORS[4]].slice(0, k)
    : interpolateColors(ORDERED_COLORS, k);
}

/** The first k of the caller's colors, if the caller passed any as the option `optionName`. */
export function resolveClusterColors(
  colors: readonly string[] | undefined,
  k: number,
  optionName = "colors",
): string[] | undefined {
  if (colors && colors.length < k)
    throw createInputError(
      "INVALID_OPTION",
    )`${option(optionName)} must have a color for each of the ${k} classes; received ${colors.length}.`;
  return colors?.slice(0, k);
}

/** `count` evenly spaced colors on the piecewise linear ramp through `stops`. All colors are "#rrggbb". */
export function interpolateColors(stops: readonly string[], count: number): string[] {
  return range(count).map((index) => {
    const position = (stops.length - 1) * (count > 1 ? index / (count - 1) : 0.5);
    const [from, to] = [Math.floor(position), Math.ceil(position)].map((stop) => parseChannels(stops[stop]));
    const channels = from.map((start, channel) => Math.round(start + (to[channel] - start) * (position % 1)));
    return `#${channels.map((channel) => channel.toString(16).padStart(2, "0")).join("")}`;
  });
}

function parseChannels(color: string): number[] {
  return [1, 3, 5].map((offset) => Number.parseInt(color.slice(offset, offset + 2), 16));
}

/** White or near-black, whichever has more contrast on a color from `getClusterColors`. */
export function getTextColor(color: string): string {
  const [red, green, blue] = parseChannels(color).map((channel) => (channel / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.22 ? "#111" : "#fff";
}
