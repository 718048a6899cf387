import { createInputError, formatQuantity, value } from "../../diagnostics/diagnostic.ts";
import { validateOptions } from "../../options/validate.ts";
import type { Canvas } from "../../plot/draw/canvas.ts";
import { drawKMeans, drawNormalAreas } from "../../plot/paper/methods.ts";
import { drawOverlap } from "../../plot/paper/overlap.ts";
import { drawClusteredSample, drawSamples } from "../../plot/paper/samples.ts";
import type { SampleFit, Study } from "../../simulation/types.ts";
import type { Block } from "../document.ts";
import { buildStudyDocument, type StudyFigures } from "../study.ts";
import { renderHtmlFile, STRING_RULE } from "./file.ts";

/**
 * A simulation as one self-contained HTML file: the paper's Figures 1 to 4 and its tables, recomputed, and each
 * method's overlap against the group size. `command` is the command line that repeats it.
 *
 * @example
 * writeFileSync("paper.html", paperReport(simulate()));
 */
export function paperReport(study: Study, options: { command?: string } = {}): string {
  validateOptions({ command: STRING_RULE }, options, '{ command: "distcut paper" }');
  if (!Array.isArray(study?.overlaps))
    throw createInputError(
      "INVALID_ARGUMENT",
    )`study must be the result of simulate(); received ${value(study)}.`;
  return renderHtmlFile(buildStudyDocument(study, "bands", createStudyFigures(study)), options);
}

function createStudyFigures({ settings, samples: allSamples, overlaps }: Study): StudyFigures {
  const samples = allSamples.filter(({ design }) => design === "bands");
  const sample = samples[samples.length >> 1];
  const uniformFit = sample.fits.find(({ method }) => method === "uniform") as SampleFit;
  const createFigure = (draw: (canvas: Canvas) => SVGSVGElement, caption?: string): Block => ({
    kind: "figure",
    figure: { kind: "drawing", draw },
    caption,
  });
  return {
    overlap: createFigure((canvas) => drawOverlap(overlaps, canvas)),
    paper: [
      createFigure(
        (canvas) => drawClusteredSample(sample, uniformFit, settings, canvas),
        `Figure 1. Bands of ${formatQuantity(sample.size, "value")} each, clustered by the uniform distribution under them.`,
      ),
      createFigure(
        (canvas) => drawKMeans(settings.seed, canvas),
        "Figure 2. K-means moves two random initial centers to the centers of two groups.",
      ),
      createFigure(
        (canvas) => drawNormalAreas(settings.centers.length, canvas),
        "Figure 3. Areas under the normal distribution. The normal method cuts where they are equal.",
      ),
      createFigure(
        (canvas) => drawSamples(samples.slice(-2), settings, canvas),
        "Figure 4. Linearly separable samples, and normal distributions with their groups' centers.",
      ),
    ],
  };
}
