import { getCutPosition, getSpan, SPACING_NAMES } from "../../histogram/axis.ts";
import { type Binning, chooseBins, fillBins } from "../../histogram/bins.ts";
import { clamp } from "../../math/floats.ts";
import type { HistogramBlock } from "../document.ts";
import type { Terminal } from "./terminal.ts";
import { truncateText } from "./text.ts";

/** The consecutive bars of one cluster. */
interface Segment {
  cluster: number;
  heights: number[];
}

interface CharacterBins extends Binning {
  /** One per character. */
  heights: number[];
  /** The offset of an axis position from the left edge, in characters. */
  getOffset(position: number): number;
}

const INDENT = "  ";
const LINE_COUNT = 7;
const [MIN_WIDTH, MAX_WIDTH] = [16, 72];
const MAX_BAR_WIDTH = 4;
const EIGHTH_BLOCKS = " ▁▂▃▄▅▆▇█";
/** More cut lines would hide the bars. */
const MAX_CUTS = 24;

/** A histogram with a line at each cut; empty if it does not fit. */
export function renderHistogram(block: HistogramBlock, terminal: Terminal): string[] {
  const { cuts } = block;
  const width = Math.min(terminal.width - 2 * INDENT.length - cuts.length, MAX_WIDTH);
  if (cuts.length > MAX_CUTS || width < MIN_WIDTH) return [];
  const bins = computeCharacterBins(block, width);
  const segments = splitAtCuts(bins, cuts);
  const maxHeight = Math.max(...bins.heights);
  const renderLevel = (level: number): string =>
    segments
      .map(({ cluster, heights }) =>
        terminal.getClusterStyle(cluster)(
          heights.map((height) => getBarCharacter(height / maxHeight, level)).join(""),
        ),
      )
      .join(terminal.dim("│"));
  const axis = segments.map(({ heights }) => "─".repeat(heights.length)).join("┼");
  const caption = [
    block.caption,
    SPACING_NAMES[bins.axis.spacing.kind],
    bins.axis.lowOutliers || bins.axis.highOutliers ? "outliers drawn nearer" : "",
  ]
    .filter(Boolean)
    .join(", ");
  return [
    ...Array.from({ length: LINE_COUNT }, (_, line) => renderLevel(LINE_COUNT - 1 - line)),
    terminal.dim(axis),
    renderTickLabels(segments, block, axis.length),
    ...(caption
      ? [
          terminal.dim(
            truncateText(`(${caption})`, axis.length + INDENT.length).padStart(
              (axis.length + caption.length) / 2 + 1,
            ),
          ),
        ]
      : []),
  ].map((line) => (INDENT + line).trimEnd());
}

function computeCharacterBins({ values, weights, isDate }: HistogramBlock, maxWidth: number): CharacterBins {
  const data = { columns: [values], rowCount: values.length, weights };
  const createBinning = (maxBinCount: number): Binning =>
    chooseBins(data, { label: "", isDate }, { maxBinCount });
  let binning = createBinning(maxWidth - 1);
  const [start, end] = getSpan(binning.axis);
  if (end - start > 1) binning = createBinning(Math.floor(maxWidth / (end - start)) - 3);
  const binCount = binning.edges.length - 1;
  const scale = binCount * clamp(Math.floor((maxWidth - 1) / (binCount * (end - start))), 1, MAX_BAR_WIDTH);
  const getOffset = (position: number): number => Math.round(position * scale) - Math.floor(start * scale);
  const heights = new Array<number>(getOffset(end)).fill(0);
  for (const { from, to, height } of fillBins(data, binning)) {
    const offset = Math.min(getOffset(from), heights.length - 1);
    heights.fill(height, offset, Math.max(getOffset(to), offset + 1));
  }
  return { ...binning, heights, getOffset };
}

/** Every cut has a bar on either side. */
function splitAtCuts({ heights, axis, getOffset }: CharacterBins, cuts: number[]): Segment[] {
  const starts = [
    0,
    ...cuts.map((cut) => clamp(getOffset(getCutPosition(axis, cut)), 1, heights.length - 1)),
  ];
  return starts.map((start, cluster) => ({ cluster, heights: heights.slice(start, starts[cluster + 1]) }));
}

/** `level` counts lines from the bottom. A nonempty bar is at least one eighth of a line high. */
function getBarCharacter(relativeHeight: number, level: number): string {
  const eighths = relativeHeight > 0 ? Math.max(1, Math.round(relativeHeight * LINE_COUNT * 8)) : 0;
  return EIGHTH_BLOCKS[clamp(eighths - 8 * level, 0, 8)];
}

/** The cuts, then the minimum and maximum, each only if it does not collide with an earlier label. */
function renderTickLabels(
  segments: Segment[],
  { cutLabels, endLabels }: HistogramBlock,
  width: number,
): string {
  let line = " ".repeat(width);
  const insertLabel = (text: string, center: number): void => {
    const start = clamp(center - (text.length >> 1), 0, width - text.length);
    const end = start + text.length;
    if (start >= 0 && line.slice(Math.max(0, start - 2), end + 2).trim() === "")
      line = line.slice(0, start) + text + line.slice(end);
  };
  let offset = -1;
  for (const { cluster, heights } of segments) {
    if (cluster > 0) insertLabel(cutLabels[cluster - 1], offset);
    offset += heights.length + 1;
  }
  insertLabel(endLabels[0], 0);
  insertLabel(endLabels[1], width);
  return line;
}
