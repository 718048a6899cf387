// The paper's Figures 2 and 3, which explain its methods.
import * as Plot from "@observablehq/plot";
import erfc from "@stdlib/math-base-special-erfc";
import { pairs, range } from "d3-array";
import { randomNormal } from "d3-random";
import { cluster } from "../../api/cluster.ts";
import { formatPercent } from "../../format/numbers.ts";
import { type Axis, createPositionScale } from "../../histogram/axis.ts";
import { mapCuts } from "../../math/arrays.ts";
import { computeNormalQuantile } from "../../math/probit.ts";
import { createRandom } from "../../math/random.ts";
import { MARGIN_RIGHT } from "../draw/axes.ts";
import { arrangeSideBySide, type Block, type Canvas, createFigure } from "../draw/canvas.ts";
import { getClusterColors } from "../draw/colors.ts";
import { createCutMarks } from "../draw/histogram.ts";
import { drawScatter } from "../draw/scatter.ts";
import { estimateTextWidth } from "../draw/text.ts";
import { markCuts } from "../scene/cuts.ts";
import { readPlotData } from "../scene/data.ts";
import { buildScatterScene, projectData } from "../scene/scatter.ts";
import { createValuePlot, traceNormalDensity } from "./samples.ts";

const GROUP_SIZE = 80;
/** The distance of a tail's label from its cut, in standard deviations. */
const TAIL_LABEL_OFFSET = 0.55;
const Z_SCORE_AXIS: Axis = {
  label: "Standard deviations from the mean",
  spacing: { kind: "linear" },
  min: -3.2,
  max: 3.2,
};

/** Figure 2: Lloyd's algorithm on two groups, with arrows from its random starts to the centers that it finds. */
export function drawKMeans(seed: number, canvas: Canvas): SVGSVGElement {
  const random = createRandom(seed);
  const normal = randomNormal.source(random)();
  const rows = range(2 * GROUP_SIZE).map((row) =>
    row < GROUP_SIZE ? [3 + normal(), 3 + normal()] : [8 + normal(), 6 + normal()],
  );
  // Both initial centers come from one group, so that their movement is visible.
  const starts = [0, 1]
    .map((half) => rows[Math.floor(((half + random()) * GROUP_SIZE) / 2)])
    .sort(([x1, y1], [x2, y2]) => 5 * (x1 - x2) + 3 * (y1 - y2));
  const fit = cluster(rows, { method: "kmeans", init: starts, standardize: false });
  const scene = buildScatterScene(
    projectData({ ...readPlotData(rows, fit), axisMetadata: [{ label: "x" }, { label: "y" }] }, {}),
    fit,
  );
  const [scaleX, scaleY] = scene.axes.map(createPositionScale);
  const moves = starts.map(([x, y], index) => ({
    x1: scaleX(x),
    y1: scaleY(y),
    x2: scene.centers[index][0],
    y2: scene.centers[index][1],
  }));
  const overlay = [
    Plot.arrow(moves, { x1: "x1", y1: "y1", x2: "x2", y2: "y2", bend: 12, insetStart: 7, insetEnd: 13 }),
    Plot.dot(moves, { x: "x1", y: "y1", r: 7 }),
  ];
  return drawScatter(
    { ...scene, captions: ["Rings: the initial centers", ...scene.captions] },
    { ...canvas, height: 340 },
    overlay,
  );
}

/** Figure 3: the areas under the normal curve between whole sds, and between the cuts that make k of them equal. */
export function drawNormalAreas(k: number, canvas: Canvas): SVGSVGElement {
  const panels = [
    { title: "Areas between whole sds", cuts: [-2, -1, 0, 1, 2] },
    { title: `Cuts that give ${k} equal areas`, cuts: mapCuts(k, (j) => computeNormalQuantile(j / k)) },
  ];
  const blocks = [
    arrangeSideBySide(canvas, panels, ({ title, cuts }, panelCanvas) =>
      createAreasBlock(panelCanvas, title, cuts),
    ),
  ];
  return createFigure(canvas, "Areas under the normal distribution", blocks);
}

function createAreasBlock(canvas: Canvas, title: string, cuts: number[]): Block {
  const position = createPositionScale(Z_SCORE_AXIS);
  const pixelLength = canvas.width - 2 * MARGIN_RIGHT;
  const colors = getClusterColors(cuts.length + 1, true);
  const computeNormalCdf = (z: number): number => erfc(-z / Math.SQRT2) / 2;
  const areas = pairs([-Infinity, ...cuts, Infinity]).map(([low, high], index) => {
    const [from, to] = [
      position(Math.max(low, Z_SCORE_AXIS.min)),
      position(Math.min(high, Z_SCORE_AXIS.max)),
    ];
    const label = formatPercent(computeNormalCdf(high) - computeNormalCdf(low));
    const x = position(
      index === 0
        ? high - TAIL_LABEL_OFFSET
        : index === cuts.length
          ? low + TAIL_LABEL_OFFSET
          : (low + high) / 2,
    );
    return [
      Plot.areaY(traceNormalDensity(Z_SCORE_AXIS, 0, 1, [from, to]), {
        x: "x",
        y: "y",
        fill: colors[index],
        fillOpacity: 0.5,
      }),
      estimateTextWidth(label) < (to - from) * pixelLength + 6
        ? Plot.text([label], { x, y: Math.abs(x - 0.5) > 0.3 ? 0.2 : 0.08, fontSize: 11 })
        : null,
    ];
  });
  const curve = Plot.line(traceNormalDensity(Z_SCORE_AXIS, 0, 1), { x: "x", y: "y" });
  return createValuePlot(canvas, Z_SCORE_AXIS, 240, title, [
    areas,
    curve,
    createCutMarks(markCuts({ cuts, closed: "left", ranges: [] }, Z_SCORE_AXIS), Z_SCORE_AXIS, pixelLength),
  ]);
}
