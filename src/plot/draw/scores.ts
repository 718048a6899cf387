import * as Plot from "@observablehq/plot";
import { range } from "d3-array";
import { formatQuantity } from "../../diagnostics/diagnostic.ts";
import { type Axis, createPositionScale } from "../../histogram/axis.ts";
import { clamp } from "../../math/floats.ts";
import type { Candidate } from "../../models/clustering.ts";
import type { ScoresScene } from "../scene/scene.ts";
import {
  createBottomGuide,
  createBottomTitle,
  createLeftGuide,
  GRID_STYLE,
  MARGIN_RIGHT,
  MUTED_STYLE,
} from "./axes.ts";
import { type Block, type Canvas, createFigure, createPlotBlock } from "./canvas.ts";
import { CATEGORICAL_COLORS, getClusterColors, NOISE_COLOR } from "./colors.ts";
import { createCaptionBlocks, createSeriesBlock } from "./legend.ts";
import { getMaxTextWidth, truncateText } from "./text.ts";

type PositionedCandidate = Candidate & { position: number };

/** The number of model families that get their own color. */
const MAX_COLORED_SERIES_COUNT = 4;
const OTHER_SERIES_COLOR = NOISE_COLOR;
const RING_STYLE = { r: 8, stroke: "currentColor", strokeWidth: 1.5 };

/** The BIC of each candidate: against k if k was searched, and otherwise as a ranking. */
export function drawScores({ candidates, clusterCount }: ScoresScene, canvas: Canvas): SVGSVGElement {
  const scored = candidates.filter(({ bic }) => Number.isFinite(bic));
  const best = Math.min(...scored.map(({ bic }) => bic));
  // Differences of a few points are decisive, while the worst candidates differ by thousands.
  const axis: Axis = {
    label: "BIC above the best",
    spacing: { kind: "symlog", origin: 0, unit: 10 },
    min: 0,
    max: Math.max(10, ...scored.map(({ bic }) => 1.3 * (bic - best))),
  };
  // A prefix of all the names, such as "normal mixture, ", moves to the caption.
  const [prefix = ""] = scored[0].name.match(/^.*?, /) ?? [];
  const hasSeveralNames = scored.some(({ name }) => name !== scored[0].name);
  const commonPrefix = hasSeveralNames && scored.every(({ name }) => name.startsWith(prefix)) ? prefix : "";
  const positioned = scored.map((candidate) => ({
    ...candidate,
    name: candidate.name.slice(commonPrefix.length),
    position: createPositionScale(axis)(candidate.bic - best),
  }));
  const chosen = scored.find((candidate) => candidate.chosen);
  const isMerged = !!chosen && !!clusterCount && clusterCount < chosen.k;
  const xTitle = isMerged ? "Number of components" : "Number of clusters, k";
  const blocks = scored.some(({ k }) => k !== scored[0].k)
    ? createScoresByKBlocks(positioned, axis, xTitle, canvas)
    : [createRankingBlock(positioned, axis, canvas)];
  return createFigure(canvas, "The BIC of each candidate model", [
    ...blocks,
    ...createCaptionBlocks(canvas, [
      ...(commonPrefix ? [`Each is a ${commonPrefix.slice(0, -2)}`] : []),
      "Lower is better",
      `Ring: the chosen model${isMerged ? `, whose ${chosen.k} components form ${formatQuantity(clusterCount, "cluster")}` : ""}`,
      ...(chosen && chosen.bic > best ? ["A lower BIC alone does not show separate groups"] : []),
    ]),
  ]);
}

function createScoresByKBlocks(
  positioned: PositionedCandidate[],
  axis: Axis,
  xTitle: string,
  canvas: Canvas,
): Block[] {
  const names = [
    ...new Set(
      positioned
        .toSorted((first, second) => Number(second.chosen) - Number(first.chosen) || first.bic - second.bic)
        .map(({ name }) => name),
    ),
  ];
  const named = names.slice(0, MAX_COLORED_SERIES_COUNT);
  const colors = getClusterColors(named.length, false);
  const byK = positioned.toSorted((first, second) => first.k - second.k);
  const [minK, maxK] = [byK[0].k, byK[byK.length - 1].k];
  const ks = range(minK, maxK + 1, Math.ceil(((maxK - minK) * 32) / canvas.width));
  const height = canvas.height ?? Math.round(clamp(canvas.width * 0.42, 260, 320));
  const left = createLeftGuide(axis, height - 70, canvas.width);
  const channels = { x: "k", y: "position" };
  const createSeriesMarks = (name: string, rank: number): Plot.Markish => {
    const members = byK.filter((candidate) => candidate.name === name);
    const color = colors[rank] ?? OTHER_SERIES_COLOR;
    const isNamed = rank < MAX_COLORED_SERIES_COUNT;
    const mutedStyle = isNamed ? {} : { opacity: 0.4, strokeWidth: 1 };
    return [
      Plot.line(members, { ...channels, ...mutedStyle, stroke: color }),
      Plot.dot(members, { ...channels, ...mutedStyle, fill: color, r: isNamed ? 3.5 : 2.5 }),
    ];
  };
  const plot = createPlotBlock(canvas, {
    height,
    marginTop: 26,
    marginLeft: left.margin,
    marginRight: MARGIN_RIGHT,
    marginBottom: 44,
    x: { domain: [minK, maxK], inset: 16, axis: null },
    y: { domain: [0, 1], insetBottom: 12, axis: null },
    marks: [
      left.marks,
      Plot.axisX(ks, { text: String, tickSize: 4, strokeOpacity: 0.4, label: null, ...MUTED_STYLE }),
      createBottomTitle(xTitle),
      names.map(createSeriesMarks).reverse(),
      Plot.dot(
        byK.filter(({ chosen }) => chosen),
        { ...channels, ...RING_STYLE },
      ),
    ],
  });
  const others =
    names.length > MAX_COLORED_SERIES_COUNT
      ? [formatQuantity(names.length - MAX_COLORED_SERIES_COUNT, "other")]
      : [];
  return [plot, createSeriesBlock(canvas, [...named, ...others], [...colors, OTHER_SERIES_COLOR])];
}

function createRankingBlock(positioned: PositionedCandidate[], axis: Axis, canvas: Canvas): Block {
  const names = positioned.map(({ name }) => truncateText(name, canvas.width * 0.55));
  const marginLeft = getMaxTextWidth(names) + 16;
  const bottom = createBottomGuide(axis, canvas.width - marginLeft - MARGIN_RIGHT, { grid: true });
  const channels = { x: "position", y: (_: PositionedCandidate, index: number) => index };
  return createPlotBlock(canvas, {
    height: 28 * positioned.length + bottom.margin,
    marginTop: 0,
    marginLeft,
    marginRight: MARGIN_RIGHT,
    marginBottom: bottom.margin,
    x: { domain: [0, 1], axis: null },
    y: { domain: [positioned.length - 0.5, -0.5], axis: null },
    marks: [
      bottom.marks,
      Plot.ruleY(positioned, { x2: channels.x, y: channels.y, ...GRID_STYLE, strokeOpacity: 0.3 }),
      Plot.dot(positioned, { ...channels, fill: CATEGORICAL_COLORS[0], r: 4 }),
      Plot.dot(positioned, { ...channels, ...RING_STYLE, filter: "chosen" }),
      Plot.text(names, { y: channels.y, text: Plot.identity, frameAnchor: "left", dx: -marginLeft }),
    ],
  });
}
