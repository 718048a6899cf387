import * as Plot from "@observablehq/plot";
import { getSpan } from "../../histogram/axis.ts";
import type { ClassInterval } from "../scene/class-intervals.ts";
import type { StripsScene } from "../scene/comparison.ts";
import { createBottomGuide, MARGIN_RIGHT, MUTED_STYLE } from "./axes.ts";
import { type Canvas, createFigure, createPlotBlock } from "./canvas.ts";
import { getClusterColors, NOISE_COLOR } from "./colors.ts";
import { createBarMark } from "./histogram.ts";
import { getMaxTextWidth, truncateText } from "./text.ts";

const HISTOGRAM_HEIGHT = 110;
const STRIP_HEIGHT = 17;
/** In pixels, including the 1-pixel gap. */
const MIN_INTERVAL_WIDTH = 4;

/** Below this width, each name is above its strip. */
const NARROW_LAYOUT_WIDTH = 520;

/** A histogram, and under it a strip for each method that shows its classes on the same axis. */
export function drawStrips({ axis, bins, unit, strips }: StripsScene, canvas: Canvas): SVGSVGElement {
  const isNarrow = canvas.width < NARROW_LAYOUT_WIDTH;
  const names = strips.map(({ name }) => truncateText(name, canvas.width / (isNarrow ? 2 : 4)));
  const marginLeft = isNarrow ? MARGIN_RIGHT : getMaxTextWidth([...names, unit]) + 14;
  const marginRight = isNarrow
    ? MARGIN_RIGHT
    : Math.max(getMaxTextWidth(strips.map(({ detail }) => detail)) + 12, MARGIN_RIGHT);
  const pixelLength = canvas.width - marginLeft - marginRight;
  const shared = {
    marginLeft,
    marginRight,
    marginTop: 0,
    x: { domain: getSpan(axis), axis: null },
    color: { type: "identity" },
  } as const;

  const maxHeight = Math.max(...bins.map(({ height }) => height));
  const histogram = createPlotBlock(canvas, {
    ...shared,
    height: HISTOGRAM_HEIGHT,
    marginBottom: 1,
    y: { domain: [0, maxHeight], axis: null },
    marks: [
      createBarMark(bins, maxHeight, HISTOGRAM_HEIGHT, pixelLength, { fillOpacity: 0.38 }),
      Plot.ruleY([0], { strokeOpacity: 0.4 }),
      isNarrow
        ? null
        : Plot.text([unit], { frameAnchor: "bottom-left", dx: -marginLeft, dy: -2, ...MUTED_STYLE }),
    ],
  });

  const step = STRIP_HEIGHT + (isNarrow ? 25 : 8);
  const getStripBottom = (strip: number): number => (strip + 1) * step;
  const intervals = strips.flatMap(({ intervals, k }, strip) => {
    const colors = getClusterColors(k, true);
    return widenIntervals(intervals, MIN_INTERVAL_WIDTH / pixelLength).map(({ from, to, cluster }) => ({
      from,
      to: Math.max(to - 1 / pixelLength, (from + to) / 2),
      y: getStripBottom(strip),
      fill: colors[cluster] ?? NOISE_COLOR,
    }));
  });
  const getLabelY = (_: unknown, strip: number): number =>
    getStripBottom(strip) - STRIP_HEIGHT / 2 - (isNarrow ? 18 : 0);
  const bottom = createBottomGuide(axis, pixelLength);
  const rows = createPlotBlock(canvas, {
    ...shared,
    height: strips.length * step + 5 + bottom.margin,
    marginBottom: bottom.margin,
    y: { type: "identity", axis: null },
    marks: [
      Plot.rect(intervals, {
        x1: "from",
        x2: "to",
        y1: (interval) => interval.y - STRIP_HEIGHT,
        y2: "y",
        fill: "fill",
        r: 1.5,
      }),
      Plot.text(names, {
        y: getLabelY,
        text: Plot.identity,
        frameAnchor: "left",
        dx: isNarrow ? 0 : -marginLeft,
        fontWeight: 500,
      }),
      Plot.text(strips, {
        y: getLabelY,
        text: "detail",
        frameAnchor: "right",
        dx: isNarrow ? 0 : marginRight,
        ...MUTED_STYLE,
      }),
      bottom.marks,
    ],
  });
  return createFigure(canvas, `The classes that each method makes of ${axis.label}`, [histogram, rows]);
}

/** Moves the edges of adjacent intervals so that each is at least `minWidth` wide, if there is room for that. */
function widenIntervals(intervals: ClassInterval[], minWidth: number): ClassInterval[] {
  const edges = [...intervals.map(({ from }) => from), intervals[intervals.length - 1].to];
  const count = intervals.length;
  if (count * minWidth > (edges[count] - edges[0]) / 2) return intervals;
  for (let index = 1; index < count; index++)
    edges[index] = Math.max(edges[index], edges[index - 1] + minWidth);
  for (let index = count - 1; index > 0; index--)
    edges[index] = Math.min(edges[index], edges[index + 1] - minWidth);
  return intervals.map(({ cluster }, index) => ({ cluster, from: edges[index], to: edges[index + 1] }));
}
