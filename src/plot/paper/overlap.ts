import * as Plot from "@observablehq/plot";
import { groups, ticks } from "d3-array";
import { formatCount } from "../../format/numbers.ts";
import { STUDY_METHOD_NAMES } from "../../format/study.ts";
import type { OverlapSummary } from "../../simulation/types.ts";
import { createBottomTitle, createValueGuide, MARGIN_RIGHT, MUTED_STYLE } from "../draw/axes.ts";
import { arrangeSideBySide, type Block, type Canvas, createFigure, createPlotBlock } from "../draw/canvas.ts";
import { getClusterColors } from "../draw/colors.ts";
import { createCaptionBlocks, createSeriesBlock } from "../draw/legend.ts";

const TITLES = { bands: "Overlap on bands", normal: "Overlap on normal groups" };
const COLORS = getClusterColors(3, false);

/** The horizontal offset between methods at one group size, in pixels. */
const SERIES_OFFSET = 9;

/** Each method's overlap against the size of the groups, for each design. */
export function drawOverlap(overlaps: OverlapSummary[], canvas: Canvas): SVGSVGElement {
  const top = Math.max(1, ...overlaps.flatMap(({ high, published = 0 }) => [105 * high, 105 * published]));
  const panels = arrangeSideBySide(
    canvas,
    groups(overlaps, ({ design }) => design),
    ([design, summaries], panelCanvas) => createOverlapBlock(panelCanvas, TITLES[design], summaries, top),
  );
  const hasPublished = overlaps.some(({ published }) => published !== undefined);
  const captions = [
    "Dots: the mean",
    "Bars: 95% of the runs",
    ...(hasPublished ? ["Crosses: the paper's figures"] : []),
  ];
  const blocks = [
    panels,
    createSeriesBlock(canvas, Object.values(STUDY_METHOD_NAMES), COLORS),
    ...createCaptionBlocks(canvas, captions),
  ];
  return createFigure(canvas, "Each method's overlap against the size of the groups", blocks);
}

function createOverlapBlock(canvas: Canvas, title: string, summaries: OverlapSummary[], top: number): Block {
  const left = createValueGuide(ticks(0, top, 5), title, 12, "%");
  const sizes = [...new Set(summaries.map(({ size }) => size))].sort((first, second) => first - second);
  const createPercentAccessor = (field: "mean" | "low" | "high" | "published") => (summary: OverlapSummary) =>
    100 * (summary[field] ?? Number.NaN);
  const methods = Object.keys(STUDY_METHOD_NAMES).map((name, index) => {
    const members = summaries
      .filter(({ method }) => method === name)
      .sort((first, second) => first.size - second.size);
    const channels = { x: "size", dx: (index - 1) * SERIES_OFFSET };
    const stroke = COLORS[index];
    return [
      Plot.ruleX(members, {
        ...channels,
        y1: createPercentAccessor("low"),
        y2: createPercentAccessor("high"),
        stroke,
        strokeWidth: 5,
        strokeOpacity: 0.28,
      }),
      Plot.line(members, { ...channels, y: createPercentAccessor("mean"), stroke }),
      Plot.dot(members, { ...channels, y: createPercentAccessor("mean"), fill: stroke, r: 3.5 }),
      Plot.dot(members, {
        ...channels,
        y: createPercentAccessor("published"),
        symbol: "times",
        r: 3.5,
        strokeWidth: 1.25,
      }),
    ];
  });
  return createPlotBlock(canvas, {
    height: 290,
    marginTop: 26,
    marginLeft: left.margin,
    marginRight: MARGIN_RIGHT,
    marginBottom: 44,
    x: { type: "point", domain: sizes, padding: 0.3, axis: null },
    y: { domain: [0, top], axis: null },
    marks: [
      left.marks,
      Plot.axisX({ text: formatCount, tickSize: 0, tickPadding: 8, label: null, ...MUTED_STYLE }),
      createBottomTitle("Values in a group"),
      methods,
    ],
  });
}
