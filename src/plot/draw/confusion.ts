import * as Plot from "@observablehq/plot";
import { cross, range, sum } from "d3-array";
import { NOISE_LABEL } from "../../data/labels.ts";
import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import type { Evaluation } from "../../evaluation/evaluate.ts";
import { formatCount, formatPercent } from "../../format/numbers.ts";
import { clamp } from "../../math/floats.ts";
import { MUTED_STYLE } from "./axes.ts";
import { type Canvas, createFigure, createPlotBlock } from "./canvas.ts";
import { CATEGORICAL_COLORS, NOISE_COLOR } from "./colors.ts";
import { createCaptionBlocks } from "./legend.ts";
import { getMaxTextWidth, truncateDistinctly, truncateText } from "./text.ts";

/** The figure shows only this many of the largest classes and clusters. */
const MAX_CATEGORY_COUNT = 40;
const [MATCHED_COLOR, MISMATCHED_COLOR] = [CATEGORICAL_COLORS[0], CATEGORICAL_COLORS[5]];
/** The index of the row and of the column of totals. */
const TOTAL = -1;

/** Classes are rows and clusters are columns. The classes are in the order of their clusters, so matches form a diagonal. */
export function drawConfusion(evaluation: Evaluation, canvas: Canvas): SVGSVGElement {
  const { confusion, classes, clusters, matching } = evaluation;
  const classSizes = confusion.map((counts) => sum(counts));
  const clusterSizes = clusters.map((_, column) => sum(confusion, (counts) => counts[column]));
  const columns = findLargestIndices(clusterSizes);
  const getRank = (row: number): number => (matching.includes(row) ? matching.indexOf(row) : clusters.length);
  const rows = findLargestIndices(classSizes).sort((first, second) => getRank(first) - getRank(second));
  const classNames = truncateDistinctly(
    rows.map((row) => String(classes[row])),
    canvas.width / 3,
  );
  const getClusterName = (column: number): string =>
    clusters[column] === NOISE_LABEL ? "Noise" : truncateText(String(clusters[column]), 60);
  const cells = cross(rows, columns, (row, column) => ({
    row,
    column,
    count: confusion[row][column],
  })).filter(({ count }) => count > 0);

  const marginLeft = Math.max(getMaxTextWidth(classNames) + 10, 44);
  const totalWidth = getMaxTextWidth(["Total", formatCount(sum(classSizes))]) + 10;
  const cellWidth = Math.min((canvas.width - marginLeft - totalWidth) / columns.length, 104);
  const cellHeight = clamp(cellWidth * 0.6, 15, 44);
  const fitsInCell = (counts: number[]): boolean => getMaxTextWidth(counts.map(formatCount)) + 4 <= cellWidth;
  const hasCounts = fitsInCell(cells.map(({ count }) => count));
  const labelStride = Math.ceil((getMaxTextWidth(columns.map(getClusterName)) + 4) / cellWidth);
  const channels = { x: "column", y: "row" };
  const totalStyle = { frameAnchor: "right", dx: totalWidth, ...MUTED_STYLE } as const;
  const plot = createPlotBlock(canvas, {
    width: marginLeft + cellWidth * columns.length + totalWidth,
    height: 44 + cellHeight * (rows.length + 1),
    marginLeft,
    marginRight: totalWidth,
    marginTop: 40,
    marginBottom: 4,
    x: { type: "band", domain: columns, axis: null, padding: 0, round: false },
    y: { type: "band", domain: [...rows, TOTAL], axis: null, padding: 0, round: false },
    color: { type: "identity" },
    opacity: { type: "identity" },
    marks: [
      Plot.frame({ fill: "currentColor", fillOpacity: 0.04, r: 4, insetBottom: cellHeight }),
      Plot.cell(cells, {
        ...channels,
        inset: 1,
        r: 3,
        fill: ({ row, column }) =>
          matching[column] === row
            ? MATCHED_COLOR
            : clusters[column] === NOISE_LABEL
              ? NOISE_COLOR
              : MISMATCHED_COLOR,
        // The maximum opacity keeps text in currentColor legible.
        fillOpacity: ({ row, count }) =>
          0.16 + (hasCounts ? 0.46 : 0.84) * Math.sqrt(count / classSizes[row]),
      }),
      hasCounts
        ? Plot.text(cells, { ...channels, text: ({ count }) => formatCount(count), fontWeight: 600 })
        : null,
      fitsInCell(clusterSizes)
        ? Plot.text(columns, {
            x: Plot.identity,
            y: () => TOTAL,
            text: (column) => formatCount(clusterSizes[column]),
            ...MUTED_STYLE,
          })
        : null,
      Plot.text([...rows, TOTAL], {
        y: Plot.identity,
        text: (row) => formatCount(classSizes[row] ?? sum(classSizes)),
        ...totalStyle,
      }),
      Plot.text(["Total"], { ...totalStyle, frameAnchor: "top-right", lineAnchor: "bottom", dy: -5 }),
      Plot.axisX(
        columns.filter((_, index) => index % labelStride === 0),
        { anchor: "top", text: getClusterName, tickSize: 0, label: null, tickPadding: 5 },
      ),
      Plot.axisY({
        text: (_, index) => classNames[index] ?? "Total",
        tickSize: 0,
        tickPadding: 8,
        label: null,
      }),
      Plot.text(["Cluster"], { frameAnchor: "top", dy: -38, ...MUTED_STYLE }),
      Plot.text(["Class"], {
        frameAnchor: "top-left",
        textAnchor: "end",
        lineAnchor: "bottom",
        dx: -8,
        dy: -5,
        ...MUTED_STYLE,
      }),
    ],
  });
  const isPartial = rows.length < classes.length || columns.length < clusters.length;
  const captions = [
    "Blue: matched · Orange: misclassified",
    ...(isPartial
      ? [
          `Of ${formatQuantity(classes.length, "class", "classes")} and ${formatQuantity(clusters.length, "cluster")}, the largest`,
        ]
      : []),
  ];
  const describeClass = (row: number): string => {
    const counts = cells
      .filter((cell) => cell.row === row)
      .map(
        ({ column, count }) =>
          `${formatCount(count)} in ${clusters[column] === NOISE_LABEL ? "noise" : `cluster ${clusters[column]}`}`,
      );
    return `${classes[row]}, ${formatQuantity(classSizes[row], "row")}: ${counts.join(", ")}.`;
  };
  const summary = `Confusion table of ${formatQuantity(sum(classSizes), "row")}, ${formatPercent(evaluation.overlap)} misclassified.`;
  return createFigure(canvas, [summary, ...rows.map(describeClass)].join(" "), [
    plot,
    ...createCaptionBlocks(canvas, captions),
  ]);
}

/** The indices of the largest sizes, ascending. */
function findLargestIndices(sizes: number[]): number[] {
  return range(sizes.length)
    .sort((first, second) => sizes[second] - sizes[first])
    .slice(0, MAX_CATEGORY_COUNT)
    .sort((first, second) => first - second);
}
