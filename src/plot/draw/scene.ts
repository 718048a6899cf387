import type { Scene } from "../scene/scene.ts";
import { type Canvas, createFigure } from "./canvas.ts";
import { drawConfusion } from "./confusion.ts";
import { drawDendrogram } from "./dendrogram.ts";
import { drawDistributions, drawQQ } from "./distributions.ts";
import { drawHistogram } from "./histogram.ts";
import { createSwatchBlock, describeSwatches } from "./legend.ts";
import { drawMap } from "./map.ts";
import { drawPanels } from "./panels.ts";
import { drawProfiles } from "./profiles.ts";
import { drawScatter } from "./scatter.ts";
import { drawScores } from "./scores.ts";
import { drawStrips } from "./strips.ts";

export function drawScene(scene: Scene, canvas: Canvas): SVGSVGElement {
  switch (scene.kind) {
    case "histogram":
      return drawHistogram(scene, canvas);
    case "scatter":
      return drawScatter(scene, canvas);
    case "strips":
      return drawStrips(scene, canvas);
    case "scores":
      return drawScores(scene, canvas);
    case "confusion":
      return drawConfusion(scene.evaluation, canvas);
    case "map":
      return drawMap(scene, canvas);
    case "legend":
      return createFigure(canvas, describeSwatches(scene.swatches), [
        createSwatchBlock(canvas, scene.swatches, true),
      ]);
    case "qq":
      return drawQQ(scene, canvas);
    case "distributions":
      return drawDistributions(scene, canvas);
    case "profiles":
      return drawProfiles(scene, canvas);
    case "dendrogram":
      return drawDendrogram(scene, canvas);
    case "panels":
      return drawPanels(scene, canvas);
  }
}
