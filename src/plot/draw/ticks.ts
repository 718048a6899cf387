import { range, ticks } from "d3-array";
import { createDateFormatter } from "../../format/dates.ts";
import { createCompactFormatter, formatCompact } from "../../format/numbers.ts";
import { type Axis, createPositionScale, type Extent, OUTLIER_OFFSET } from "../../histogram/axis.ts";
import { createDecimal } from "../../math/roundest.ts";
import { createDateTickFormatter, listDateTickCandidates } from "./date-ticks.ts";
import { estimateTextWidth, FONT_SIZE, removeOverlappingLabels, truncateText } from "./text.ts";

export interface Tick {
  position: number;
  label: string;
}

/** Ticks whose labels fit an axis that is `pixelLength` long from position 0 to 1. */
export function computeTicks(axis: Axis, pixelLength: number, direction: "x" | "y"): Tick[] {
  const getPosition = createPositionScale(axis);
  const getLabelSize = ({ label }: Tick): number =>
    (direction === "x" ? estimateTextWidth(label) + 14 : 2 * FONT_SIZE) / pixelLength;
  if (axis.categories) {
    const maxWidth = direction === "x" ? Math.max(pixelLength / axis.categories.length - 14, 50) : 110;
    const categoryTicks = axis.categories
      .slice(0, pixelLength)
      .map((category, code) => ({ position: getPosition(code), label: truncateText(category, maxWidth) }));
    return removeOverlappingLabels(categoryTicks, getLabelSize);
  }
  const targetCount = Math.max(Math.round(pixelLength / (direction === "x" ? 80 : 55)), 3);
  const candidates = listTickCandidates(axis, targetCount).map((values) => {
    const inside = values.filter((value) => value >= axis.min && value <= axis.max);
    const format = (axis.isDate ? createDateTickFormatter : createCompactFormatter)(inside);
    return inside.map((value) => ({ position: getPosition(value), label: format(value) }));
  });
  const hasRoom = (candidate: Tick[]): boolean =>
    candidate.length <= 1.4 * targetCount &&
    removeOverlappingLabels(candidate, getLabelSize).length === candidate.length;
  return removeOverlappingLabels(
    [...createOutlierTicks(axis), ...(candidates.find(hasRoom) ?? candidates[candidates.length - 1])],
    getLabelSize,
  );
}

/** Candidate tick lists, from dense to sparse. */
function listTickCandidates({ spacing, min, max, step = 0, isDate }: Axis, targetCount: number): number[][] {
  if (isDate) return listDateTickCandidates(min, max, targetCount);
  // d3 finds no round step among subnormal numbers.
  if (max - min < 1e-300) return [[min, max]];
  if (spacing.kind === "linear" || (spacing.kind === "log" && max < 8 * min)) {
    // Divide by 10 where the width overflows, since d3 then returns no ticks.
    const factor = Number.isFinite(max - min) ? 1 : 10;
    const maxTickCount = Math.ceil(Math.min(targetCount, (max - min) / step));
    return range(maxTickCount, 0, -1).map((count) =>
      ticks(min / factor, max / factor, count).map((tick) => tick * factor),
    );
  }
  const { origin, unit } = spacing.kind === "symlog" ? spacing : { origin: 0, unit: min };
  const exponents = range(
    Math.floor(Math.log10(unit)),
    Math.log10(Math.min(Math.max(max - origin, origin - min), 1e308)) + 1,
  );
  const listPowerTicks = (multiples: number[], every: number): number[] => [
    origin,
    ...exponents
      .filter((exponent) => exponent % every === 0)
      .flatMap((exponent) => multiples.map((multiple) => createDecimal(multiple, exponent)))
      .filter((distance) => distance >= unit / 2)
      .flatMap((distance) => [origin + distance, origin - distance]),
  ];
  return [
    listPowerTicks([1, 2, 5], 1),
    listPowerTicks([1, 3], 1),
    ...[1, 2, 3, 5, 10, 20, 50, 100].map((every) => listPowerTicks([1], every)),
  ];
}

function createOutlierTicks({ lowOutliers, highOutliers, isDate }: Axis): Tick[] {
  const format = ([min, max]: Extent, nearest: number, sign: string): string => {
    if (isDate) return `${min < max ? sign : ""}${createDateFormatter([nearest])(nearest)}`;
    const digits = Number(nearest.toPrecision(5)) === nearest ? 5 : 2;
    return `${min < max ? sign : digits === 5 ? "" : "≈"}${formatCompact(nearest, digits)}`;
  };
  return [
    ...(lowOutliers ? [{ position: -OUTLIER_OFFSET, label: format(lowOutliers, lowOutliers[1], "≤") }] : []),
    ...(highOutliers
      ? [{ position: 1 + OUTLIER_OFFSET, label: format(highOutliers, highOutliers[0], "≥") }]
      : []),
  ];
}
